"""Opening and saving files: what each dialog asks, and what is done with the answer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from divesim.engine.runtime.errors import Failure
from divesim.engine.runtime.jobs import Job, ThreadJob
from divesim.game.api.sources import READERS
from divesim.game.content.saving import Exists
from divesim.game.formats.recordings import write_recording
from divesim.game.rendering import film
from divesim.game.window import dialogs, theme, widgets
from divesim.game.window.dialogs import Dialog, FileDialog
from divesim.game.window.open_content import Kind
from divesim.game.window.ui_state import UiState
from divesim.game.window.viewer import Viewer

WIDEST = {".mp4": 1920, ".gif": 640}  # pixels; a video is otherwise as large as the window


def open_file(ui: UiState, as_ghost: bool = False) -> None:
    def chosen(path: Path) -> None:
        ui.settings.folder = path.parent
        ui.viewer.open(path, as_ghost)

    title = "Open a file as a ghost" if as_ghost else "Open a file"
    ui.ask(FileDialog(title, _folder(ui), (*READERS, ".toml"), chosen))


def save_as(ui: UiState, what: str, suffixes: Sequence[str], write: Callable[[Path], None]) -> None:
    """Ask where to save, and write the file in a thread, as a long motion takes seconds."""

    def begin(path: Path) -> None:
        if (purpose := f"saving {path}") in ui.viewer.background.tasks:
            raise Failure(f"{path.name} is still being saved; save it again in a moment")
        _start(ui, purpose, "Saving", ThreadJob(partial(write, path)), path)

    _ask_where(ui, what, suffixes, begin)


def save_screenshot(ui: UiState) -> None:
    player = ui.player

    def write(path: Path) -> None:
        if path.suffix.lower() == ".svg":
            size, moment = ui.renderer.size, player.timeline.time
            film.draw_svg(player.motion, path, size, moment, player.director, player.overlays)
        else:
            player.draw(ui.renderer, math.inf)  # anew, as the last frame has the dialog over it
            film.screenshot(ui.renderer, path)
        ui.viewer.background.say(f"Saved {path}")

    player.timeline.paused = True
    _ask_where(ui, "a screenshot", (".png", ".svg"), write)


def save_recording(ui: UiState) -> None:
    ui.player.work_on_marks(math.inf)  # they are part of it
    save_as(ui, "a recording", (".motion",), partial(write_recording, motion=ui.player.motion))


def save_video(ui: UiState) -> None:
    background, player = ui.viewer.background, ui.player

    def write(path: Path) -> None:
        size = ui.window.get_framebuffer_size()
        shrink = min(WIDEST[path.suffix.lower()] / max(size), 1)
        width, height = (round(shrink * side) for side in size)
        looks: dict[str, Any] = {"director": player.director, "overlays": player.overlays}
        looks["speed"] = abs(player.timeline.speed)
        # A capture's own skeleton is most of what would be copied, and is not drawn.
        drawn = tuple(replace(each, original=None) for each in player.motion.performers)
        work = partial(
            film.render, replace(player.motion, performers=drawn), path, (width, height), **looks
        )
        _start(ui, "video", "Filming", Job(work), path)

    if "video" in background.tasks:
        background.say("One video is being made already")
    else:
        _ask_where(ui, "a video", tuple(WIDEST), write)


def save_content(ui: UiState, kind: Kind) -> None:
    ui.ask(_NameDialog(ui.viewer, kind))


def _ask_where(
    ui: UiState, what: str, suffixes: Sequence[str], then: Callable[[Path], None]
) -> None:
    def chosen(path: Path) -> None:
        ui.settings.folder = path.parent
        with ui.viewer.background.reporting():
            then(path)

    folder = _folder(ui)
    name = dialogs.free_name(folder, ui.viewer.name, suffixes[0])
    ui.ask(FileDialog(f"Save {what}", folder, suffixes, chosen, name))


def _start(ui: UiState, purpose: str, verb: str, job: Job | ThreadJob, path: Path) -> None:
    background = ui.viewer.background
    background.start(purpose, f"{verb} {path.name}", job, lambda _: background.say(f"Saved {path}"))


def _folder(ui: UiState) -> Path:
    folder = ui.settings.folder
    return folder if folder and folder.is_dir() else Path.cwd()


class _NameDialog:
    def __init__(self, viewer: Viewer, kind: Kind) -> None:
        self.title = f"Save the {kind}"
        self._viewer, self._kind = viewer, kind
        self._name = viewer.choice[kind].name
        self._problem = ""
        self._focus = True

    def draw(self) -> Dialog | None:
        entered, self._name = dialogs.field("A name", self._name, self._focus)
        self._focus = entered
        if self._problem:
            widgets.note(self._problem, theme.RED)
        else:
            widgets.note("A new name goes in your content folder, as does a built-in one.")
        agreed = dialogs.answer("Save")
        if agreed or entered:
            return self._save()
        return None if agreed is False else self

    def _save(self) -> Dialog | None:
        try:
            self._viewer.save(self._kind, self._name)
        except Exists as exists:
            return dialogs.replace_it(exists.path, self._overwrite, self)
        except Failure as failure:
            self._problem = str(failure)
            return self
        return None

    def _overwrite(self) -> None:
        with self._viewer.background.reporting():
            self._viewer.save(self._kind, self._name, overwrite=True)
