"""The picture's part of the window: the mouse on it, and the cards laid over it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import ImVec2, ImVec4, imgui, imgui_ctx

from divesim.engine.runtime.jobs import ThreadJob
from divesim.game.motion.origin import failures_of
from divesim.game.window import theme, widgets
from divesim.game.window.viewer import Viewer
from divesim.game.window.widgets import Box, icon, printable

TURN_PER_POINT = 0.006  # rad
ZOOM_PER_NOTCH = 0.9
CARD_WIDTH, MOST_FAULTS = 560, 3
_Flags = imgui.WindowFlags_
_CARD = widgets.FIXED | _Flags.always_auto_resize | _Flags.no_focus_on_appearing


def draw(viewer: Viewer, box: Box) -> None:
    with (
        imgui_ctx.push_style_var(imgui.StyleVar_.window_padding, ImVec2(0, 0)),
        widgets.docked("stage", box, widgets.UNSCROLLED),
    ):
        _mouse(viewer, box)
    if box.width > 360 and box.height > 240:
        _caption(viewer, box)
    _messages(viewer, box)


def _mouse(viewer: Viewer, box: Box) -> None:
    io, director, buttons = imgui.get_io(), viewer.player.director, imgui.ButtonFlags_
    flags = buttons.mouse_button_left | buttons.mouse_button_right | buttons.mouse_button_middle
    released = imgui.invisible_button("picture", ImVec2(box.width, box.height), flags)
    across, down = io.mouse_delta
    if imgui.is_item_active() and not imgui.is_item_activated():
        if io.key_shift or not imgui.is_mouse_down(0):
            director.pan(across / box.height, -down / box.height)
        elif imgui.is_mouse_dragging(0):
            director.orbit(-TURN_PER_POINT * across, TURN_PER_POINT * down)
    if imgui.is_item_hovered() and io.mouse_wheel:
        director.dolly(ZOOM_PER_NOTCH**io.mouse_wheel)
    if released and imgui.is_mouse_released(0) and not any(imgui.get_mouse_drag_delta(0)):
        x, y = io.mouse_pos
        if name := viewer.player.click((x - box.x) / box.width, (y - box.y) / box.height):
            viewer.background.say(f"Following {name}")


@contextmanager
def _card(name: str, box: Box, corner: ImVec2, tint: ImVec4, flags: int = 0) -> Iterator[None]:
    imgui.set_next_window_pos(box.at(corner.x, corner.y, theme.PADDING), pivot=corner)
    with (
        imgui_ctx.push_style_color(imgui.Col_.window_bg, tint),
        imgui_ctx.begin(name, None, _CARD | flags),
    ):
        imgui.push_text_wrap_pos(min(CARD_WIDTH, box.width - 3 * theme.PADDING))
        yield
        imgui.pop_text_wrap_pos()


def _caption(viewer: Viewer, box: Box) -> None:
    player, motion = viewer.player, viewer.player.motion
    title, _, words = (motion.title or viewer.name).partition(": ")
    edited = any(item.draft for item in viewer.choice.values())
    facts = [motion.performers[player.director.performer].name, "edited" * edited, player.state]
    with _card("caption", box, ImVec2(0, 0), theme.GLASS, _Flags.no_inputs):
        widgets.heading(title)
        if words:
            imgui.text(printable(words[0].upper() + words[1:]))
        if facts := [fact for fact in facts if fact not in ("", title)]:
            imgui.text_disabled(printable(" · ".join(facts)))
        for failure in failures_of(motion)[:MOST_FAULTS]:
            imgui.text_colored(theme.RED, printable(failure))
        if ghost := player.overlays.ghost:
            who = [ghost.title.partition(": ")[0], ghost.performers[0].name]
            imgui.text_colored(theme.ACCENT, printable(f"{icon('ghost')}  {' · '.join(who)}"))

    entry, score = motion.first("entry"), motion.report.get("score")
    if entry and score is not None and player.timeline.time > entry.time and box.width > 560:
        with _card("score", box, ImVec2(1, 0), theme.GLASS, _Flags.no_inputs):
            widgets.heading(f"{score:.2f}", 26, theme.GOLD)


def _messages(viewer: Viewer, box: Box) -> None:
    background, faults = viewer.background, viewer.faults
    if not (faults or background.trouble or background.tasks or background.notice):
        return
    tint = theme.ALARM if faults or background.trouble else theme.RAISED
    with _card("messages", box, ImVec2(0.5, 1), tint):
        if faults:
            widgets.heading("A file is broken. Its last good version stays in use.", theme.BODY)
            for fault in faults[:MOST_FAULTS]:
                imgui.text(printable(fault))
            if faults[MOST_FAULTS:]:
                imgui.text(f"And {len(faults) - MOST_FAULTS} more: run `divesim check`.")
        if background.trouble:
            imgui.text(printable(background.trouble))
            if widgets.button("Dismiss"):
                background.trouble = ""
        for purpose, task in list(background.tasks.items()):
            if isinstance(task.job, ThreadJob):
                imgui.text(printable(f"{task.label}…"))
                continue
            imgui.text(printable(task.label))
            waited = f"{time.monotonic() - task.began:.0f} s"
            imgui.progress_bar(task.job.share, ImVec2(min(300, box.width / 2), 0), waited)
            imgui.same_line()
            if widgets.button(f"Cancel##{purpose}"):
                background.cancel(purpose)
        if background.notice:
            imgui.text(printable(background.notice))
