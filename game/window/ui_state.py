"""The state that the panels and the commands share."""

from dataclasses import dataclass
from typing import Any

from imgui_bundle import imgui

from divesim.engine.render.renderer import Renderer
from divesim.engine.window.gui import Gui
from divesim.game.window.dialogs import Dialog
from divesim.game.window.player import Player
from divesim.game.window.settings import Settings
from divesim.game.window.viewer import Viewer


@dataclass
class UiState:
    window: Any
    gui: Gui
    renderer: Renderer
    viewer: Viewer
    settings: Settings
    dialog: Dialog | None = None
    searching: bool = False  # the browser is to clear its search and take the keyboard

    @property
    def player(self) -> Player:
        return self.viewer.player

    def ask(self, dialog: Dialog) -> None:
        self.dismiss()
        self.dialog = dialog
        self.gui.expect_text()

    def dismiss(self) -> bool:
        """Close the dialog or the menu that is open, if there is one."""
        self.dialog = None
        if is_open := imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
            imgui.internal.close_popup_to_level(0, True)
        return is_open

    def search(self, typed: str = "") -> None:
        self.settings.browsing = self.searching = True
        self.gui.expect_text(typed)
