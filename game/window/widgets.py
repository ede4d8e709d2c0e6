"""Small pieces that several panels use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from imgui_bundle import ImVec2, ImVec4, icons_fontawesome_6, imgui, imgui_ctx

from divesim.game.window import theme

T = TypeVar("T")
_Flags = imgui.WindowFlags_
FIXED = _Flags.no_title_bar | _Flags.no_resize | _Flags.no_move
UNSCROLLED = _Flags.no_scrollbar | _Flags.no_scroll_with_mouse
# The screen is cleared to the panels' colour, which in software is far cheaper than painting it.
_DOCKED = FIXED | _Flags.no_background | _Flags.no_bring_to_front_on_focus
_DOCKED |= _Flags.no_focus_on_appearing


class Box(NamedTuple):
    """A rectangle in points, from the window's top left."""

    x: float
    y: float
    width: float
    height: float

    def at(self, across: float, down: float, inset: float = 0) -> ImVec2:
        """Return the point at these shares of the box, less a margin."""
        x = self.x + inset + across * (self.width - 2 * inset)
        return ImVec2(x, self.y + inset + down * (self.height - 2 * inset))

    def top(self, height: float) -> tuple["Box", "Box"]:
        """Split the box into its top `height` and the rest."""
        rest = self._replace(y=self.y + height, height=self.height - height)
        return self._replace(height=height), rest

    def left(self, width: float) -> tuple["Box", "Box"]:
        return self._replace(width=width), self._replace(x=self.x + width, width=self.width - width)


def icon(name: str) -> str:
    return getattr(icons_fontawesome_6, f"ICON_FA_{name.upper()}")


def printable(text: object) -> str:
    """Make text safe for ImGui.

    A file's name may not be valid Unicode, and ImGui hides whatever follows ## in a label.
    """
    return str(text).encode(errors="replace").decode().replace("##", "# #")


@contextmanager
def docked(name: str, box: Box, flags: int = 0) -> Iterator[None]:
    imgui.set_next_window_pos(box.at(0, 0))
    imgui.set_next_window_size(ImVec2(box.width, box.height))
    with imgui_ctx.begin(name, None, _DOCKED | flags):
        yield


def heading(text: str, size: float = theme.HEADING, tint: ImVec4 = theme.TEXT) -> None:
    imgui.push_font(theme.bold(), size)
    imgui.text_colored(tint, printable(text))
    imgui.pop_font()


def note(text: str, tint: ImVec4 = theme.DIM) -> None:
    """Draw text, wrapped to the panel's width."""
    with imgui_ctx.push_style_color(imgui.Col_.text, tint):
        imgui.text_wrapped(printable(text))


def button(label: str, tip: str = "", lit: bool = False, width: float = 0) -> bool:
    resting, hovered = (theme.CHOSEN, theme.BRIGHT) if lit else (theme.CONTROL, theme.HOVERED)
    with (
        imgui_ctx.push_style_color(imgui.Col_.button, resting),
        imgui_ctx.push_style_color(imgui.Col_.button_hovered, hovered),
    ):
        pressed = imgui.button(label, ImVec2(width, 0))
    if tip:
        imgui.set_item_tooltip(tip)
    return pressed


def tabs(labels: dict[T, str], chosen: T) -> T:
    """Draw a row of equal buttons with one lit, and return the key of the chosen one."""
    width = (imgui.get_content_region_avail().x + 4) / len(labels) - 4
    for key, label in labels.items():
        if button(f"{label}###{key}", lit=key == chosen, width=width):
            chosen = key
        imgui.same_line(0, 4)
    imgui.new_line()
    return chosen


def entered() -> bool:
    """Tell whether the last text field has just been left with Enter."""
    return imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter)


def width_of(*labels: str) -> float:
    """Return the width of a row of buttons."""
    style = imgui.get_style()
    around = 2 * style.frame_padding.x + style.item_spacing.x
    words = (imgui.calc_text_size(label, hide_text_after_double_hash=True) for label in labels)
    return sum(size.x + around for size in words) - style.item_spacing.x


def to_the_right(width: float) -> None:
    """Put the next things, of this width, at the end of the present line."""
    imgui.same_line()
    spare = imgui.get_content_region_avail().x - width
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(spare, 0))


@contextmanager
def disabled(condition: bool) -> Iterator[None]:
    imgui.begin_disabled(condition)
    yield
    imgui.end_disabled()


def visible(rows: Sequence[T]) -> Iterator[T]:
    """Yield the rows that are in view, from a long list of rows of equal height."""
    clipper = imgui.ListClipper()
    clipper.begin(len(rows))
    while clipper.step():
        yield from rows[clipper.display_start : clipper.display_end]
