"""The window: its loop, and where each panel goes."""

import gc
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import moderngl
from imgui_bundle import imgui

from divesim.engine.render.context import window_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.engine.window import loop
from divesim.engine.window.create import create_window
from divesim.engine.window.governor import QualityGovernor
from divesim.engine.window.gui import Gui
from divesim.game.api.sources import Request
from divesim.game.viewing.cameras import CAMERAS
from divesim.game.viewing.overlays import OVERLAYS
from divesim.game.viewing.style import Style
from divesim.game.window import (
    browser,
    commands,
    dialogs,
    menu_bar,
    plot_panel,
    scorecard,
    settings,
    theme,
    timeline_bar,
    viewport,
    widgets,
)
from divesim.game.window.commands import Command
from divesim.game.window.editors import Editors
from divesim.game.window.first_start import compiling_on_two_cores
from divesim.game.window.settings import Settings, Side
from divesim.game.window.ui_state import UiState
from divesim.game.window.viewer import Viewer
from divesim.game.window.widgets import Box

MOST_FRAMES = 240  # a second, where the driver ignores vsync
PROGRESS = 0.2  # s between frames in which only a progress bar moves
SIDE_WIDTH = 320  # points
PANEL_SHARE = 0.42  # of a small window's width or height, the most that one panel takes


def open_window(
    request: Request, quality: Quality | None = None, style: Style | None = None
) -> None:
    """Run the window until the user closes it. A bad request raises before it opens."""
    with ExitStack() as stack:
        with compiling_on_two_cores():
            viewer = stack.enter_context(closing(Viewer(request)))
        viewer.player.director.style = style
        remembered = settings.load()
        size = remembered.size
        instead = "film the dive with `divesim render DIVE -o dive.mp4`"
        window = stack.enter_context(closing(create_window("DiveSim", size, instead)))
        app = stack.enter_context(closing(App(window, viewer, remembered, quality)))
        gc.freeze()  # or each full collection walks the libraries, and stalls for several frames
        loop.run(app.tick, 1 / MOST_FRAMES)


class App:
    def __init__(
        self, window: Any, viewer: Viewer, remembered: Settings, quality: Quality | None
    ) -> None:
        self._context = window_context()
        self._governor = QualityGovernor(tuple(Quality))
        # --quality holds for this run only.
        self._remembered_quality, self._option = remembered.quality, quality
        remembered.quality = quality or remembered.quality
        renderer = Renderer(self._context, settings.SMALLEST, remembered.quality or Quality.LOW)
        gui = Gui(window, self._context, self._on_chord)
        theme.apply()
        ui = self.ui = UiState(window, gui, renderer, viewer, remembered)
        if remembered.camera in CAMERAS:
            ui.player.director.cut_to(remembered.camera)
        ui.player.overlays.shown = remembered.overlays = remembered.overlays & set(OVERLAYS)
        ui.player.timeline.loop = remembered.loop

        self._menus = commands.menus(ui)
        self._menus["help"] = [[Command("Keys and mouse", "F1", self._toggle_help)]]
        every = [each for menu in self._menus.values() for group in menu for each in group]
        self._commands = {command.name: command for command in every if command.name}
        self._chords = {chord: command for command in every for chord in command.keys.split()}
        self._browser = browser.Browser(ui)
        edit = Editors(ui)
        self._editors = {"Athlete": edit.athlete, "Board": edit.board, "Technique": edit.technique}
        self._plots = plot_panel.PlotPanel(ui)
        self._timeline = timeline_bar.TimelineBar(ui.player, self._menus, self._commands)
        self._last_news: object = None
        self._undrawn = 0.0  # s
        window.set_minimum_size(*settings.SMALLEST)
        window.push_handlers(self)

    def tick(self, seconds: float) -> None:
        """Update, and draw only if something could look different, so a pause costs nothing."""
        ui, viewer = self.ui, self.ui.viewer
        viewer.update(seconds)
        background = viewer.background
        shown = viewer.player.motion, viewer.player.overlays.ghost
        told = viewer.faults, background.notice, background.trouble, [*background.tasks]
        news = (
            viewer.busy,
            viewer.player.scoring,
            viewer.content.library.revision,
            *told,
            *map(id, shown),
        )
        if news != self._last_news:
            self._last_news = news
            ui.gui.wake(linger=0)
        self._undrawn += seconds
        due = viewer.busy or ui.gui.needs_redraw or (background.tasks and self._undrawn > PROGRESS)
        if due and min(ui.window.get_framebuffer_size()) > 0:  # minimised, it may have no pixels
            ui.window.draw(min(self._undrawn, PROGRESS))
            self._undrawn = 0.0
            if ui.window.caption != (title := self._title()):
                ui.window.set_caption(title)
        viewer.work_ahead()

    def close(self) -> None:
        remembered = self.ui.settings
        remembered.camera = self.ui.player.director.shot
        if remembered.quality == self._option is not None:
            remembered.quality = self._remembered_quality
        settings.store(remembered)
        self.ui.gui.close()

    # pyglet's events. One that returns True keeps pyglet's own handler from running.

    def on_refresh(self, seconds: float) -> None:
        ui = self.ui
        with ui.gui.frame(seconds):
            picture = self._panels()
            if dialog := ui.dialog:
                ui.dialog = dialogs.show(dialog)
            self._draw(picture)

    def on_resize(self, width: int, height: int) -> None:
        window = self.ui.window
        if not window.fullscreen and width and height:
            self.ui.settings.size = round(width / window.scale), round(height / window.scale)

    def on_file_drop(self, _x: int, _y: int, paths: list[str]) -> None:
        """Open a dropped file, and a second one as its ghost."""
        for path, as_ghost in zip(paths, (False, True), strict=False):
            self.ui.viewer.open(Path(path), as_ghost)

    def on_close(self) -> bool:
        commands.leave(self.ui)
        return True

    def _on_chord(self, chord: str) -> None:
        command = self._chords.get(chord)
        if chord == "Escape":
            commands.escape(self.ui)
        elif self.ui.dialog and chord not in ("F1", "Ctrl+Q"):
            return
        elif chord.isdigit():
            self.ui.search(chord)
        elif command and command.enabled():
            command.run()

    def _toggle_help(self) -> None:
        if isinstance(self.ui.dialog, menu_bar.KeyList):
            self.ui.dismiss()
        else:
            self.ui.ask(menu_bar.KeyList(self._menus))

    def _title(self) -> str:
        player = self.ui.player
        name = player.motion.title.partition(": ")[0] or self.ui.viewer.name
        paused = "" if player.moving else f"paused at {player.timeline.time:.3f} s"
        parts = [name, player.state, player.director.shot, paused]
        return widgets.printable(" | ".join(["DiveSim", *filter(None, parts)]))

    def _panels(self) -> Box:
        """Draw the open panels, and return the room that is left for the picture."""
        shown = self.ui.settings
        rest = whole = Box(0, 0, *imgui.get_io().display_size)
        widest, tallest = PANEL_SHARE * whole.width, PANEL_SHARE * whole.height
        box, rest = rest.top(menu_bar.HEIGHT)
        menu_bar.draw(self._menus, self._commands, box)
        rest, box = rest.top(rest.height - timeline_bar.HEIGHT)
        self._timeline.draw(box)
        if shown.browsing:
            box, rest = rest.left(min(browser.WIDTH, widest))
            self._browser.draw(box)
        if shown.side:
            rest, box = rest.left(rest.width - min(SIDE_WIDTH, widest))
            self._side(shown.side, box)
        if shown.plotting:
            rest, box = rest.top(rest.height - min(plot_panel.HEIGHT, tallest))
            self._plots.draw(box)
        else:
            self._plots.forget()
        viewport.draw(self.ui.viewer, rest)
        return rest

    def _side(self, name: Side, box: Box) -> None:
        viewer = self.ui.viewer
        with widgets.docked(name, box):
            title, _ = commands.SIDES[name]
            widgets.heading(title)
            if name == "Score":
                scorecard.draw(viewer.player.motion.report, pending=bool(viewer.player.scoring))
            elif viewer.setup:
                self._editors[name](viewer.setup)
            else:
                widgets.note("A file holds only poses. Choose a dive to change it.")

    def _draw(self, box: Box) -> None:
        ui, renderer, scale = self.ui, self.ui.renderer, self.ui.gui.scale
        screen: moderngl.Framebuffer = self._context.screen
        width, height = ui.window.get_framebuffer_size()
        screen.scissor = screen.viewport = (0, 0, width, height)
        screen.clear(*theme.PANEL)
        left, top, right, bottom = (round(scale * at) for at in (*box.at(0, 0), *box.at(1, 1)))
        size = max(right - left, 1), max(bottom - top, 1)
        self._governor.note(renderer.take_cost())
        if size != renderer.size:
            renderer.resize(size)
            self._governor.reconsider()
        renderer.origin = (left, height - bottom)
        level = ui.settings.quality or Quality(self._governor.level)
        if level != renderer.quality:
            renderer.set_quality(level)
        renderer.timed = not ui.settings.quality
        ui.viewer.draw(renderer)
