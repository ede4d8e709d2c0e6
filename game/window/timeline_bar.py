"""The bar along the bottom: the states in time, and the buttons that play them."""

import math

from imgui_bundle import ImVec2, imgui, imgui_ctx

from divesim.game.window import menu_bar, theme, widgets
from divesim.game.window.commands import SPEEDS, Command, Menu
from divesim.game.window.player import Player
from divesim.game.window.widgets import Box, icon, printable

HEIGHT, TRACK = 78, 24
BUTTONS = {  # the icon for each command, by its name
    "start": "backward_fast",
    "previous_frame": "backward_step",
    "play": "play",
    "next_frame": "forward_step",
    "end": "forward_fast",
    "reverse": "arrow_left_long",
    "loop": "repeat",
}
MARKED = ("takeoff", "entry")


class TimelineBar:
    def __init__(
        self, player: Player, menus: dict[str, Menu], commands: dict[str, Command]
    ) -> None:
        self._player, self._menus, self._commands = player, menus, commands

    def draw(self, box: Box) -> None:
        with widgets.docked("timeline", box, widgets.UNSCROLLED):
            self._track()
            self._buttons()
            if imgui.get_content_region_avail().x > 640:
                self._pickers()

    def _track(self) -> None:
        player, timeline = self._player, self._player.timeline
        x, y = imgui.get_cursor_screen_pos()
        box = Box(x, y, imgui.get_content_region_avail().x, TRACK)
        span = timeline.end - timeline.start or 1.0

        def at(moment: float, down: float) -> ImVec2:
            return box.at((moment - timeline.start) / span, down)

        imgui.invisible_button("track", ImVec2(box.width, box.height))
        pointed = timeline.start + span * (imgui.get_mouse_pos().x - box.x) / box.width
        if imgui.is_item_active():
            player.scrub(pointed)
        elif imgui.is_item_hovered():
            imgui.set_tooltip(printable(f"{pointed:.2f} s  {player.state_at(pointed)}".strip()))

        pen, ink = imgui.get_window_draw_list(), imgui.get_color_u32
        for name, start, end in player.states or [("", timeline.start, timeline.end)]:
            low, high = at(start, 0), at(end, 1) - ImVec2(1, 0)
            present = name and start <= timeline.time < end
            pen.add_rect_filled(low, high, ink(theme.CHOSEN if present else theme.CONTROL), 3)
            _label(printable(name), low, high, ink(theme.TEXT if present else theme.DIM))
        for event in player.motion.events:
            if event.kind in MARKED:
                tip, wing = at(event.time, 1) - ImVec2(0, 4), ImVec2(4, 0)
                foot = tip + ImVec2(0, 7)
                pen.add_triangle_filled(tip, foot + wing, foot - wing, ink(theme.GOLD))
        head, foot = at(timeline.time, 0), at(timeline.time, 1)
        pen.add_rect_filled(head - ImVec2(1, 2), foot + ImVec2(1, 2), ink(theme.TEXT))
        pen.add_circle_filled(head - ImVec2(0, 2), 4.5, ink(theme.TEXT))

    def _buttons(self) -> None:
        timeline = self._player.timeline
        for name, picture in BUTTONS.items():
            main = name == "play"
            shown = "pause" if main and self._player.playing else picture
            menu_bar.switch(self._commands[name], f"{icon(shown)}###{name}", 44 if main else 30)
            imgui.same_line(0, 12 if name in ("end", "loop") else 4)
        if widgets.button(f"{abs(timeline.speed):g}×###speed", "Speed (+ and -)", width=56):
            imgui.open_popup("speeds")
        with imgui_ctx.begin_popup("speeds") as popup:
            for speed in reversed(SPEEDS) if popup else ():
                if imgui.menu_item(f"{speed:g}×", "", speed == abs(timeline.speed))[0]:
                    timeline.speed = math.copysign(speed, timeline.speed)
        imgui.same_line(0, 12)
        imgui.text(f"{timeline.time:.3f}")
        imgui.same_line(0, 4)
        imgui.text_disabled(f"/ {timeline.end:.2f} s")

    def _pickers(self) -> None:
        labels = {
            "camera": f"{icon('video')}  {self._player.director.shot.capitalize()}###camera",
            "overlays": f"{icon('layer_group')}  Overlays",
        }
        widgets.to_the_right(widgets.width_of(*labels.values()))
        for name, label in labels.items():
            if widgets.button(label):
                imgui.open_popup(name)
            corner = ImVec2(imgui.get_item_rect_max().x, imgui.get_item_rect_min().y - 4)
            imgui.set_next_window_pos(corner, pivot=ImVec2(1, 1))
            with imgui_ctx.begin_popup(name) as popup:
                if popup:
                    menu_bar.items(self._menus[name])
            imgui.same_line()


def _label(name: str, low: ImVec2, high: ImVec2, ink: int) -> None:
    """Draw as much of a state's name as fits, centred in its stretch of the track."""
    imgui.push_font(None, theme.SMALL)
    for text in (name, *(f"{name[:count]}…" for count in range(len(name) - 2, 1, -1))):
        size = imgui.calc_text_size(text)
        if size.x + 4 <= high.x - low.x:
            imgui.get_window_draw_list().add_text((low + high - size) * 0.5, ink, text)
            break
    imgui.pop_font()
