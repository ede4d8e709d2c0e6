"""The menus along the top, the switches for the panels, and the list of keys."""

from imgui_bundle import ImVec2, imgui, imgui_ctx

from divesim.game.window import theme, widgets
from divesim.game.window.commands import MENU_TITLES, Command, Menu
from divesim.game.window.widgets import Box, icon

HEIGHT = 35
SWITCHES = {  # the icon for each command, by its name
    "browse": "magnifying_glass",
    "athlete": "person",
    "board": "ruler_horizontal",
    "technique": "sliders",
    "score": "medal",
    "plots": "chart_line",
}
GESTURES = {
    "Drag": "Orbit",
    "Right drag, Shift+drag": "Pan",
    "Wheel": "Zoom",
    "Click a performer": "Follow",
    "Click the water": "Splash",
    "Ctrl+click a slider": "Type a value",
    "Drop a file": "Open it",
    "A digit": "Find or solve a number",
    "Escape": "Back out, then quit",
}


def draw(menus: dict[str, Menu], commands: dict[str, Command], box: Box) -> None:
    with (
        imgui_ctx.push_style_var(imgui.StyleVar_.window_min_size, ImVec2(0, 0)),
        widgets.docked("menus", box._replace(y=5, height=HEIGHT - 5), imgui.WindowFlags_.menu_bar),
        imgui_ctx.begin_menu_bar(),
    ):
        with imgui_ctx.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(14, 8)):
            for name, groups in menus.items():
                with imgui_ctx.begin_menu(MENU_TITLES[name]) as menu:
                    if menu:
                        items(groups)
        _switches(commands)


def items(groups: Menu) -> None:
    for group in groups:
        if group is not groups[0]:
            imgui.separator()
        for command in group:
            key = _spelled(command.keys.partition(" ")[0])
            if imgui.menu_item(command.label, key, command.checked(), command.enabled())[0]:
                command.run()


def switch(command: Command, label: str, width: float = 0) -> None:
    """Draw a command as a button, which is lit while the command is checked."""
    tip = f"{command.label} ({_spelled(command.keys)})"
    with widgets.disabled(not command.enabled()):
        if widgets.button(label, tip, command.checked(), width):
            command.run()


def _switches(commands: dict[str, Command]) -> None:
    labels = {
        name: f"{icon(picture)}  {commands[name].label}" for name, picture in SWITCHES.items()
    }
    if widgets.width_of(*labels.values()) > imgui.get_content_region_avail().x:
        labels = {name: icon(picture) for name, picture in SWITCHES.items()}
    width = widgets.width_of(*labels.values())
    if width <= imgui.get_content_region_avail().x:
        imgui.set_cursor_pos_x(imgui.get_window_width() - theme.PADDING - width)
        for name, label in labels.items():
            switch(commands[name], label)


def _spelled(keys: str) -> str:
    return keys.replace(" ", ", ").replace("Pageup", "PgUp").replace("Pagedown", "PgDn")


class KeyList:
    title = "Keys and mouse"

    def __init__(self, menus: dict[str, Menu]) -> None:
        def rows(*names: str) -> dict[str, str]:
            commands = (each for name in names for group in menus[name] for each in group)
            return {_spelled(c.keys): c.label.rstrip("…") for c in commands if c.keys}

        self._columns = [rows("play", "camera"), rows("file"), rows("view", "help"), GESTURES]

    def draw(self) -> "KeyList | None":
        columns = self._columns
        flags = imgui.TableFlags_.sizing_fixed_fit
        with (
            imgui_ctx.push_style_var(imgui.StyleVar_.cell_padding, ImVec2(10, 2)),
            imgui_ctx.begin_table("keys", 4, flags) as table,
        ):
            for pair in (columns[:2], columns[2:]) if table else ():
                for part in (dict.keys, dict.values):
                    imgui.table_next_column()
                    for rows in pair:
                        for text in part(rows):
                            tint = theme.ACCENT if part is dict.keys else theme.TEXT
                            imgui.text_colored(tint, text)
                        imgui.spacing()
        imgui.dummy(ImVec2(0, 0))
        widgets.to_the_right(110)
        return None if widgets.button("Close", lit=True, width=110) else self
