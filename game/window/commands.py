"""The window's commands. The menus, the keys and the help are made from them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyglet

from divesim.engine.render.quality import Quality
from divesim.game.viewing.cameras import CAMERAS
from divesim.game.viewing.overlays import OVERLAYS
from divesim.game.viewing.style import Style
from divesim.game.window import files
from divesim.game.window.dialogs import Question
from divesim.game.window.settings import Side
from divesim.game.window.ui_state import UiState
from divesim.game.window.viewer import COMING

SPEEDS = (0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
MENU_TITLES = {
    "file": "File",
    "play": "Play",
    "camera": "Camera",
    "overlays": "Overlays",
    "view": "View",
    "help": "Help",
}
# Each side panel's title and key, by the name that the settings file stores.
SIDES: dict[Side, tuple[str, str]] = {
    "Athlete": ("Athlete", "A"),
    "Board": ("Board", "D"),
    "Technique": ("Technique", "T"),
    "Score": ("Score", "S"),
}


@dataclass(frozen=True)
class Command:
    label: str
    keys: str  # chords, with spaces between; a menu shows the first
    run: Callable[[], Any]
    checked: Callable[[], bool] = lambda: False
    enabled: Callable[[], bool] = lambda: True
    name: str = ""  # by which a button finds it; the label is only shown


Menu = list[list[Command]]  # in groups


def menus(ui: UiState) -> dict[str, Menu]:
    return {
        "file": _file(ui),
        "play": _play(ui),
        "camera": _camera(ui),
        "overlays": _overlays(ui),
        "view": _view(ui),
    }


def escape(ui: UiState) -> None:
    """Close the innermost thing that is open or running or, with none left, quit."""
    background = ui.viewer.background
    if ui.dismiss():
        return
    if "solve" in background.tasks:
        background.cancel("solve")
    elif ui.settings.browsing:
        ui.settings.browsing = False
    elif ui.window.fullscreen:
        _toggle_full_screen(ui)
    else:
        leave(ui)


def leave(ui: UiState) -> None:
    viewer = ui.viewer
    losses = [f"Changes to the {d.kind} {d.name} are not saved." for d in viewer.content.drafts()]
    for purpose, task in viewer.background.tasks.items():
        if purpose not in COMING:
            losses.append(f"{task.label} is not finished.")
    if losses:
        ui.ask(Question("Quit DiveSim?", "\n".join(losses), "Quit", pyglet.app.exit))
    else:
        pyglet.app.exit()


def _file(ui: UiState) -> Menu:
    viewer = ui.viewer

    def of_a_dive(label: str, keys: str, run: Callable[[], None]) -> Command:
        return Command(label, keys, run, enabled=lambda: viewer.setup is not None)

    return [
        [
            Command("Find a dive", "Ctrl+F /", ui.search),
            Command("Next dive", "Down Pagedown", partial(viewer.step_through_dives, 1)),
            Command("Previous dive", "Up Pageup", partial(viewer.step_through_dives, -1)),
            Command("Open a file…", "Ctrl+O", partial(files.open_file, ui)),
        ],
        [
            of_a_dive("Solve again", "F5", viewer.solve_again),
            of_a_dive("Save the dive…", "Ctrl+S", partial(files.save_content, ui, "dive")),
            of_a_dive("Save the diver…", "", partial(files.save_content, ui, "diver")),
            of_a_dive("Save the pool…", "", partial(files.save_content, ui, "pool")),
        ],
        [
            Command("Save a screenshot…", "F12", partial(files.save_screenshot, ui)),
            Command("Save a video…", "Ctrl+M", partial(files.save_video, ui)),
            Command("Save a recording…", "Ctrl+R", partial(files.save_recording, ui)),
        ],
        [Command("Quit", "Ctrl+Q", partial(leave, ui))],
    ]


def _play(ui: UiState) -> Menu:
    player = ui.player  # not its timeline, which is replaced at each rerun

    def change_speed(step: int) -> None:
        timeline = player.timeline
        index = min(max(SPEEDS.index(abs(timeline.speed)) + step, 0), len(SPEEDS) - 1)
        timeline.speed = SPEEDS[index] if timeline.speed > 0 else -SPEEDS[index]

    def reverse() -> None:
        player.timeline.speed *= -1
        player.timeline.paused = False

    def loop() -> None:
        ui.settings.loop = player.timeline.loop = not player.timeline.loop

    return [
        [
            Command("Play or pause", "Space", player.toggle_pause, name="play"),
            Command("Reverse", "J", reverse, lambda: player.timeline.speed < 0, name="reverse"),
            Command("Loop", "L", loop, lambda: player.timeline.loop, name="loop"),
            Command("Faster", "+ =", partial(change_speed, 1)),
            Command("Slower", "-", partial(change_speed, -1)),
        ],
        [
            Command("Next frame", "Right", lambda: player.timeline.step(1), name="next_frame"),
            Command(
                "Previous frame", "Left", lambda: player.timeline.step(-1), name="previous_frame"
            ),
            Command("Next state", "Shift+Right", partial(player.step_through_states, 1)),
            Command("Previous state", "Shift+Left", partial(player.step_through_states, -1)),
            Command("To the start", "Home R", player.restart, name="start"),
            Command("To the end", "End", lambda: player.scrub(player.timeline.end), name="end"),
        ],
    ]


def _camera(ui: UiState) -> Menu:
    director = ui.player.director

    def shot(name: str) -> Command:
        cut = partial(director.cut_to, name)
        return Command(name.capitalize(), "", cut, lambda: director.shot == name)

    def next_shot() -> None:
        director.cut_to(CAMERAS[(CAMERAS.index(director.shot) + 1) % len(CAMERAS)])

    def drawn() -> Style:
        return director.style_for(ui.player.motion)

    def style(each: Style) -> Command:
        choose = partial(setattr, director, "style", each)
        return Command(f"{each.capitalize()} style", "", choose, lambda: drawn() == each)

    def next_style() -> None:
        styles = list(Style)
        director.style = styles[(styles.index(drawn()) + 1) % len(styles)]

    return [
        [*map(shot, CAMERAS), Command("Next camera", "C", next_shot)],
        [*map(style, Style), Command("Next style", "V", next_style)],
    ]


def _overlays(ui: UiState) -> Menu:
    overlays = ui.player.overlays

    def overlay(name: str) -> Command:
        toggle = partial(overlays.shown.symmetric_difference_update, {name})
        return Command(OVERLAYS[name], "", toggle, lambda: name in overlays.shown)

    def timed() -> bool:
        return overlays.timed(ui.player.motion)

    clock = Command("Clock", "", lambda: setattr(overlays, "clock", not timed()), timed)
    remove_ghost = partial(ui.player.set_ghost, None)
    return [
        [*map(overlay, OVERLAYS), clock],
        [
            Command("Ghost of a dive or diver…", "", ui.search),
            Command("Ghost of a file…", "", partial(files.open_file, ui, as_ghost=True)),
            Command(
                "Remove the ghost", "", remove_ghost, enabled=lambda: overlays.ghost is not None
            ),
        ],
    ]


def _view(ui: UiState) -> Menu:
    settings = ui.settings

    def setting(
        label: str, keys: str, field: str, value: object, otherwise: object, name: str = ""
    ) -> Command:
        def chosen() -> bool:
            return getattr(settings, field) == value

        def toggle() -> None:
            setattr(settings, field, otherwise if chosen() else value)

        return Command(label, keys, toggle, chosen, name=name)

    return [
        [
            setting("Browse", "B", "browsing", True, False, "browse"),
            *(
                setting(title, key, "side", side, None, side.lower())
                for side, (title, key) in SIDES.items()
            ),
            setting("Plots", "P", "plotting", True, False, "plots"),
        ],
        [
            setting("Automatic quality", "", "quality", None, None),
            *(setting(f"{q.capitalize()} quality", "", "quality", q, q) for q in Quality),
        ],
        [
            Command(
                "Full screen",
                "F11",
                partial(_toggle_full_screen, ui),
                lambda: ui.window.fullscreen,
            )
        ],
    ]


def _toggle_full_screen(ui: UiState) -> None:
    """Toggle full screen between frames, because that recreates the window."""
    window = ui.window
    pyglet.clock.schedule_once(lambda _: window.set_fullscreen(not window.fullscreen), 0)
