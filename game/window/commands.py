"""The window's commands. The menus, the keys and the help are made from them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

import pyglet

from divesim.engine.render.quality import Quality
from divesim.game.viewing.cameras import CAMERAS
from divesim.game.viewing.overlays import OVERLAYS
from divesim.game.viewing.style import Style
from divesim.game.window import files
from divesim.game.window.desk import Desk
from divesim.game.window.dialogs import Question
from divesim.game.window.settings import Side
from divesim.game.window.viewer import COMING

SPEEDS = (0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
SIDE_KEYS = dict(zip(get_args(Side), "ADTS", strict=True))


@dataclass(frozen=True)
class Command:
    label: str
    keys: str  # chords, with spaces between; a menu shows the first
    run: Callable[[], Any]
    checked: Callable[[], bool] = lambda: False
    enabled: Callable[[], bool] = lambda: True


Menu = list[list[Command]]  # in groups


def menus(desk: Desk) -> dict[str, Menu]:
    return {
        "File": _file(desk),
        "Play": _play(desk),
        "Camera": _camera(desk),
        "Overlays": _overlays(desk),
        "View": _view(desk),
    }


def escape(desk: Desk) -> None:
    """Close the innermost thing that is open or running or, with none left, quit."""
    background = desk.viewer.background
    if desk.dismiss():
        return
    if "solve" in background.tasks:
        background.cancel("solve")
    elif desk.settings.browsing:
        desk.settings.browsing = False
    elif desk.window.fullscreen:
        _toggle_full_screen(desk)
    else:
        leave(desk)


def leave(desk: Desk) -> None:
    viewer = desk.viewer
    losses = [f"Changes to the {d.kind} {d.name} are not saved." for d in viewer.bench.drafts()]
    for purpose, task in viewer.background.tasks.items():
        if purpose not in COMING:
            losses.append(f"{task.label} is not finished.")
    if losses:
        desk.ask(Question("Quit DiveSim?", "\n".join(losses), "Quit", pyglet.app.exit))
    else:
        pyglet.app.exit()


def _file(desk: Desk) -> Menu:
    viewer = desk.viewer

    def of_a_dive(label: str, keys: str, run: Callable[[], None]) -> Command:
        return Command(label, keys, run, enabled=lambda: viewer.setup is not None)

    return [
        [
            Command("Find a dive", "Ctrl+F /", desk.search),
            Command("Next dive", "Down Pagedown", partial(viewer.step_through_dives, 1)),
            Command("Previous dive", "Up Pageup", partial(viewer.step_through_dives, -1)),
            Command("Open a file…", "Ctrl+O", partial(files.open_file, desk)),
        ],
        [
            of_a_dive("Solve again", "F5", viewer.solve_again),
            of_a_dive("Save the dive…", "Ctrl+S", partial(files.save_content, desk, "dive")),
            of_a_dive("Save the diver…", "", partial(files.save_content, desk, "diver")),
            of_a_dive("Save the pool…", "", partial(files.save_content, desk, "pool")),
        ],
        [
            Command("Save a screenshot…", "F12", partial(files.save_screenshot, desk)),
            Command("Save a video…", "Ctrl+M", partial(files.save_video, desk)),
            Command("Save a recording…", "Ctrl+R", partial(files.save_recording, desk)),
        ],
        [Command("Quit", "Ctrl+Q", partial(leave, desk))],
    ]


def _play(desk: Desk) -> Menu:
    player = desk.player  # not its timeline, which is replaced at each rerun

    def change_speed(step: int) -> None:
        timeline = player.timeline
        index = min(max(SPEEDS.index(abs(timeline.speed)) + step, 0), len(SPEEDS) - 1)
        timeline.speed = SPEEDS[index] if timeline.speed > 0 else -SPEEDS[index]

    def reverse() -> None:
        player.timeline.speed *= -1
        player.timeline.paused = False

    def loop() -> None:
        desk.settings.loop = player.timeline.loop = not player.timeline.loop

    return [
        [
            Command("Play or pause", "Space", player.toggle_pause),
            Command("Reverse", "J", reverse, lambda: player.timeline.speed < 0),
            Command("Loop", "L", loop, lambda: player.timeline.loop),
            Command("Faster", "+ =", partial(change_speed, 1)),
            Command("Slower", "-", partial(change_speed, -1)),
        ],
        [
            Command("Next frame", "Right", lambda: player.timeline.step(1)),
            Command("Previous frame", "Left", lambda: player.timeline.step(-1)),
            Command("Next state", "Shift+Right", partial(player.step_through_states, 1)),
            Command("Previous state", "Shift+Left", partial(player.step_through_states, -1)),
            Command("To the start", "Home R", player.restart),
            Command("To the end", "End", lambda: player.scrub(player.timeline.end)),
        ],
    ]


def _camera(desk: Desk) -> Menu:
    director = desk.player.director

    def shot(name: str) -> Command:
        cut = partial(director.cut_to, name)
        return Command(name.capitalize(), "", cut, lambda: director.shot == name)

    def next_shot() -> None:
        director.cut_to(CAMERAS[(CAMERAS.index(director.shot) + 1) % len(CAMERAS)])

    def drawn() -> Style:
        return director.style_for(desk.player.motion)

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


def _overlays(desk: Desk) -> Menu:
    overlays = desk.player.overlays

    def overlay(name: str) -> Command:
        toggle = partial(overlays.shown.symmetric_difference_update, {name})
        return Command(OVERLAYS[name], "", toggle, lambda: name in overlays.shown)

    def timed() -> bool:
        return overlays.timed(desk.player.motion)

    clock = Command("Clock", "", lambda: setattr(overlays, "clock", not timed()), timed)
    banish = partial(desk.player.haunt, None)
    return [
        [*map(overlay, OVERLAYS), clock],
        [
            Command("Ghost of a dive or diver…", "", desk.search),
            Command("Ghost of a file…", "", partial(files.open_file, desk, as_ghost=True)),
            Command("Remove the ghost", "", banish, enabled=lambda: overlays.ghost is not None),
        ],
    ]


def _view(desk: Desk) -> Menu:
    settings = desk.settings

    def setting(label: str, keys: str, field: str, value: object, otherwise: object) -> Command:
        def chosen() -> bool:
            return getattr(settings, field) == value

        def toggle() -> None:
            setattr(settings, field, otherwise if chosen() else value)

        return Command(label, keys, toggle, chosen)

    return [
        [
            setting("Browse", "B", "browsing", True, False),
            *(setting(side, key, "side", side, None) for side, key in SIDE_KEYS.items()),
            setting("Plots", "P", "plotting", True, False),
        ],
        [
            setting("Automatic quality", "", "quality", None, None),
            *(setting(f"{q.capitalize()} quality", "", "quality", q, q) for q in Quality),
        ],
        [
            Command(
                "Full screen",
                "F11",
                partial(_toggle_full_screen, desk),
                lambda: desk.window.fullscreen,
            )
        ],
    ]


def _toggle_full_screen(desk: Desk) -> None:
    """Toggle full screen between frames, because that recreates the window."""
    window = desk.window
    pyglet.clock.schedule_once(lambda _: window.set_fullscreen(not window.fullscreen), 0)
