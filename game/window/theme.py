"""The panels' colours, letters and spacing, chosen by eye. Sizes are in points."""

from pathlib import Path

import imgui_bundle
from imgui_bundle import ImVec2, ImVec4, imgui, implot

from divesim.engine.math.colours import rgb

FONTS = Path(imgui_bundle.__file__).parent / "assets" / "fonts"
SMALL, BODY, HEADING, HUGE = 13.0, 15.0, 19.0, 44.0
PADDING = 12


def colour(code: str, opacity: float = 1.0) -> ImVec4:
    red, green, blue = rgb(code).tolist()
    return ImVec4(red, green, blue, opacity)


PANEL, RAISED, CONTROL, HOVERED = map(colour, ("131922", "1b2330", "263141", "334259"))
TEXT, DIM = colour("e8edf4"), colour("93a1b5")
ACCENT, CHOSEN, BRIGHT, GOLD, RED = map(colour, ("4cc2f1", "17608a", "1d75a8", "ffc857", "ff8a80"))
GLASS, ALARM, CLEAR = colour("0b1017", 0.86), colour("5c1616"), colour("000000", 0)
SHEEN = colour("ffffff", 0.07)
LINES = (ACCENT, GOLD, RED, *map(colour, ("7fdc9a", "c39bff", "ff9ed2")))  # of a plot

_COLOURS = (
    (TEXT, "text input_text_cursor check_mark"),
    (DIM, "text_disabled scrollbar_grab_active"),
    (RAISED, "window_bg popup_bg"),
    (CONTROL, "frame_bg button separator border"),
    (HOVERED, "frame_bg_hovered frame_bg_active button_hovered header_hovered"),
    (HOVERED, "scrollbar_grab scrollbar_grab_hovered"),
    (CHOSEN, "button_active header header_active checkbox_selected_bg"),
    (CHOSEN, "text_selected_bg"),
    (ACCENT, "plot_histogram"),
    (colour("000000", 0.5), "modal_window_dim_bg"),
    (CLEAR, "menu_bar_bg scrollbar_bg nav_cursor slider_grab slider_grab_active"),
)


def apply() -> None:
    for face in ("Regular", "Bold"):
        _add_font(FONTS / "Roboto" / f"Roboto-{face}.ttf")
    style = imgui.get_style()
    style.font_size_base = BODY
    style.window_padding = ImVec2(PADDING, 10)
    style.frame_padding = ImVec2(8, 5)
    style.item_spacing = ImVec2(8, 6)
    style.window_rounding = style.popup_rounding = style.child_rounding = 6
    style.frame_rounding = style.grab_rounding = 4
    style.window_border_size = 0
    style.separator_text_border_size = 1
    style.separator_text_padding = ImVec2(0, 6)
    style.scrollbar_size, style.grab_min_size = 10, 1
    for value, names in _COLOURS:
        for name in names.split():
            style.set_color_(getattr(imgui.Col_, name), value)

    plots = implot.get_style()
    plots.plot_padding = ImVec2(2, 2)
    plots.fit_padding = ImVec2(0, 0.15)
    plots.legend_padding = plots.legend_inner_padding = ImVec2(4, 2)
    plots.plot_border_size = plots.minor_alpha = 0
    plots.major_tick_len = plots.minor_tick_len = ImVec2(0, 0)
    for name, value in {
        "frame_bg": CLEAR,
        "plot_bg": CLEAR,
        "legend_bg": CLEAR,
        "legend_border": CLEAR,
        "axis_text": DIM,
        "axis_grid": CONTROL,
    }.items():
        plots.set_color_(getattr(implot.Col_, name), value)


def bold() -> imgui.ImFont:
    return imgui.get_io().fonts.fonts[1]


def _add_font(path: Path) -> None:
    fonts = imgui.get_io().fonts
    fonts.add_font_from_file_ttf(str(path), BODY)
    icons = imgui.ImFontConfig()
    icons.merge_mode = True
    fonts.add_font_from_file_ttf(str(FONTS / "Font_Awesome_6_Free-Solid-900.otf"), SMALL, icons)
