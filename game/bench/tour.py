"""For `divesim bench actions`: does what a user does, and prints each action's longest frame.

It runs in a folder that the benchmark has filled.
"""

import gc
import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil
import pyglet

from divesim.engine.render.quality import Quality
from divesim.engine.window import loop
from divesim.engine.window.create import create_window
from divesim.game.api.sources import FIRST_DIVE, Request
from divesim.game.viewing.cameras import CAMERAS
from divesim.game.viewing.overlays import OVERLAYS
from divesim.game.viewing.style import Style
from divesim.game.window import files
from divesim.game.window.app import MOST_FRAMES, App
from divesim.game.window.settings import Settings
from divesim.game.window.ui_state import UiState
from divesim.game.window.viewer import Viewer

FRAMES = 2  # that are timed after an action's work has ended
Tour = Iterator[tuple[str, Callable[[], object]]]  # each action's name, and the action


def dive(ui: UiState) -> Tour:
    viewer = ui.viewer
    for name in ("403B", "105B-3m", FIRST_DIVE):
        yield "open", partial(viewer.choose, "dive", name)
    for mass in (66, 67, 65):
        diver = viewer.choice["diver"].value.model_copy(update={"mass": mass})
        yield "slider", partial(viewer.edit, "diver", diver)
    yield from _study(ui)


def pool(ui: UiState) -> Tour:
    yield "open", partial(ui.viewer.choose, "pool", "long")
    yield from dive(ui)


def capture(ui: UiState) -> Tour:
    yield "open", partial(ui.viewer.open, Path("long.bvh"))
    yield from _study(ui)


def chart(ui: UiState) -> Tour:
    yield "open", partial(ui.viewer.choose, "chart", "crowd.toml")
    yield from _study(ui)


def content(ui: UiState) -> Tour:
    yield "browse", ui.search
    for letter in "reverse 3m":
        yield "search", partial(ui.gui.on_text, letter)
    yield "open", partial(ui.viewer.step_through_dives, 1)
    library = ui.viewer.content.library
    revision = library.revision
    Path("content/divers/new.toml").write_text('extends = "default"\n')
    while library.revision == revision:
        yield "reload", ui.gui.wake


def _study(ui: UiState) -> Tour:
    player, director, gui = ui.player, ui.player.director, ui.gui
    while player.scoring:
        yield "marking", gui.wake
    yield "play", gui.wake
    for share in (0.9, 0.2, 0.5):
        yield "scrub", partial(player.timeline.seek, share * player.timeline.end)
    for name in (*CAMERAS, director.shot):
        yield "camera", partial(director.cut_to, name)
    for shown in (*({name} for name in OVERLAYS), set()):
        yield "overlay", partial(setattr, player.overlays, "shown", shown)
    for ghost in (player.motion, None):
        yield "overlay", partial(player.set_ghost, ghost)
    for style in (Style.OUTLINE, Style.SIDE, None):
        yield "style", partial(setattr, director, "style", style)
    for plotting in (True, False):
        yield "plots", partial(setattr, ui.settings, "plotting", plotting)
    for save in (files.save_screenshot, files.save_recording):
        yield "save", partial(save, ui)
        yield "save", partial(gui.on_key_press, pyglet.window.key.ENTER, 0)
        yield "save", partial(gui.on_key_release, pyglet.window.key.ENTER, 0)


def _frames(ui: UiState, tour: Tour) -> Iterator[str]:
    """Run each action once the last has finished, and yield its name for each frame after it."""
    viewer = ui.viewer
    while viewer.player.scoring:
        yield ""
    for name, action in tour:
        action()
        yield name
        while viewer.background.tasks or ui.gui.needs_redraw:
            yield name
        yield from [name] * FRAMES
        assert not viewer.background.trouble


def main(tour: Callable[[UiState], Tour]) -> None:
    longest: dict[str, float] = {}  # ms
    resident = []
    settings = Settings()
    with (
        closing(Viewer(Request(FIRST_DIVE))) as viewer,
        closing(create_window("DiveSim", settings.size, "unset DISPLAY")) as window,
        closing(App(window, viewer, settings, Quality.LOW)) as app,
    ):
        frames = _frames(app.ui, tour(app.ui))

        def tick(seconds: float) -> None:
            began = time.perf_counter()
            name = next(frames, None)
            app.tick(seconds)
            resident.append(psutil.Process().memory_info().rss / 1e6)
            if name:
                longest[name] = max(longest.get(name, 0), 1000 * (time.perf_counter() - began))
            elif name is None:
                pyglet.app.exit()

        gc.freeze()
        loop.run(tick, 1 / MOST_FRAMES)
    print(json.dumps({"longest": longest, "resident": max(resident)}))


if __name__ == "__main__":
    main(globals()[sys.argv[1]])
