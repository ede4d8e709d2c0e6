"""Dialogs, drawn in the window itself so that they need no other program."""

import itertools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from imgui_bundle import ImVec2, imgui, imgui_ctx

from divesim.game.window import theme, widgets
from divesim.game.window.widgets import button, icon, printable

WIDTH, MARGIN, BUTTON = 520, 18, 110


class Dialog(Protocol):
    title: str

    def draw(self) -> "Dialog | None":
        """Draw the dialog, and return what to show next: itself, another dialog or None."""


def show(dialog: Dialog) -> Dialog | None:
    size = imgui.get_io().display_size
    imgui.open_popup("dialog")
    imgui.get_current_context().dim_bg_ratio = 1  # a fade would stop when the window idles
    imgui.set_next_window_pos(size * 0.5, pivot=ImVec2(0.5, 0.5))
    imgui.set_next_window_size_constraints(ImVec2(WIDTH + 2 * MARGIN, 0), size * 0.96)
    with (
        imgui_ctx.push_style_var(imgui.StyleVar_.window_padding, ImVec2(MARGIN, MARGIN)),
        imgui_ctx.begin_popup_modal(
            "dialog", widgets.FIXED | imgui.WindowFlags_.always_auto_resize
        ),
    ):
        imgui.internal.bring_window_to_display_front(imgui.internal.get_current_window())
        widgets.heading(dialog.title)
        imgui.spacing()
        following = dialog.draw()
        if following is not dialog:
            imgui.close_current_popup()
    return following


def field(hint: str, text: str, focus: bool) -> tuple[bool, str]:
    """Draw a text field, and return whether Enter was pressed and the text."""
    if focus:
        imgui.set_keyboard_focus_here()
    imgui.set_next_item_width(WIDTH)
    _, text = imgui.input_text_with_hint("##field", hint, printable(text))
    return widgets.entered(), text


def answer(verb: str) -> bool | None:
    """Draw a dialog's buttons. Returns True for the verb, False for Cancel, or else None."""
    imgui.spacing()
    imgui.dummy(ImVec2(0, 0))
    widgets.to_the_right(2 * BUTTON + imgui.get_style().item_spacing.x)
    cancelled = button("Cancel", width=BUTTON)
    imgui.same_line()
    if button(verb, lit=True, width=BUTTON):
        return True
    return False if cancelled or imgui.is_key_pressed(imgui.Key.escape) else None


@dataclass
class Question:
    """A confirmation dialog. Only a click says yes, so that a stray Enter destroys nothing."""

    title: str
    text: str
    verb: str
    then: Callable[[], None]
    otherwise: Dialog | None = None

    def draw(self) -> Dialog | None:
        widgets.note(self.text, theme.TEXT)
        if agreed := answer(self.verb):
            self.then()
            return None
        return self if agreed is None else self.otherwise


def replace_it(path: Path, then: Callable[[], None], otherwise: Dialog) -> Question:
    return Question("Replace the file?", f"{path} is there already.", "Replace", then, otherwise)


class FileDialog:
    """A file dialog: for saving if it is given a name to suggest, and otherwise for opening."""

    def __init__(
        self,
        title: str,
        folder: Path,
        suffixes: Sequence[str],
        then: Callable[[Path], None],
        name: str = "",
    ) -> None:
        self.title, self._suffixes, self._then = title, suffixes, then
        self._saving = bool(name)
        self._name = name
        self._focus = True
        self._enter(folder)

    def draw(self) -> Dialog | None:
        if button(icon("arrow_up"), "The folder above"):
            self._enter(self._folder.parent)
        imgui.same_line()
        imgui.align_text_to_frame_padding()
        widgets.note(str(self._folder))
        chosen = self._listing()
        entered, self._name = field("A name or a path", self._name, self._focus)
        self._focus = entered
        if self._problem:
            widgets.note(self._problem, theme.RED)
        else:
            widgets.note(f"Ends in {', '.join(self._suffixes)}")
        agreed = answer("Save" if self._saving else "Open")
        if (agreed or entered or chosen) and self._name.strip():
            return self._accept()
        return None if agreed is False else self

    def _enter(self, folder: Path) -> None:
        self._folder, self._problem = Path(os.path.normpath(folder.absolute())), ""
        try:
            paths = [path for path in self._folder.iterdir() if not path.name.startswith(".")]
        except FileNotFoundError:  # saving makes it
            paths = []
        except OSError as error:
            paths, self._problem = [], f"Cannot read this folder: {error.strerror}"
        rows = [(not os.path.isdir(path), path) for path in paths]  # noqa: PTH112
        wanted = (row for row in rows if not row[0] or row[1].suffix.lower() in self._suffixes)
        self._rows = sorted(wanted, key=lambda row: (row[0], row[1].name.casefold()))

    def _listing(self) -> bool:
        """Draw the folder's files, and return whether one was double-clicked."""
        chosen, rows = False, self._rows
        with (
            imgui_ctx.push_style_color(imgui.Col_.child_bg, theme.PANEL),
            imgui_ctx.begin_child("files", ImVec2(WIDTH, 230), imgui.ChildFlags_.borders),
        ):
            for is_file, path in widgets.visible(rows):
                label = f"{icon('file' if is_file else 'folder')}  {printable(path.name)}"
                flags = imgui.SelectableFlags_.allow_double_click
                if imgui.selectable(label, path.name == self._name, flags)[0]:
                    twice = imgui.is_mouse_double_clicked(imgui.MouseButton_.left)
                    if is_file:
                        self._name, chosen = path.name, twice
                    elif twice:
                        self._enter(path)
        return chosen

    def _accept(self) -> Dialog | None:
        # Unlike Path's, these functions of os.path raise nothing, whatever was typed.
        path = self._folder / os.path.expanduser(self._name.strip())  # noqa: PTH111
        self._focus = True
        if os.path.isdir(path):  # noqa: PTH112
            self._enter(path)
            self._name = ""
            return self
        if self._saving and path.suffix.lower() not in self._suffixes:
            path = path.with_name(path.name + self._suffixes[0])
        exists = os.path.lexists(path)
        if self._saving and exists:
            return replace_it(path, lambda: self._then(path), self)
        if self._saving or exists:
            self._then(path)
            return None
        self._problem = f"There is no file {path}"
        return self


def free_name(folder: Path, stem: str, suffix: str) -> str:
    names = (f"{stem}{f'-{count}' * (count > 1)}{suffix}" for count in itertools.count(1))
    return next(name for name in names if not os.path.lexists(folder / name))
