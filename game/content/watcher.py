"""Noticing saved files while the window runs."""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Generic, TypeVar

from divesim.engine.runtime.closing import Closing
from divesim.engine.runtime.errors import BadInput
from divesim.game.content.files import toml_files
from divesim.game.content.finder import Finder
from divesim.game.content.spec import Kind

QUIET = 80  # ms with no event, after which a save is over
LONGEST_BURST = 500  # ms
FOLDER_CHECK = 250  # ms between looks for folders that have come or gone

T = TypeVar("T")


class Live(Generic[T]):
    """The last good version of some content, and what is wrong with it now."""

    def __init__(self, load: Callable[[], T]) -> None:
        self._load = load
        self.value = load()
        self.error = ""

    def reload(self) -> bool:
        """Load the content again, and return whether its value changed."""
        before = self.value
        try:
            self.value, self.error = self._load(), ""
        except BadInput as fault:
            self.error = str(fault)
        return self.value != before


class Watcher(Closing):
    """Watches a finder's folders, and the files that it has opened by path, from a thread.

    Events only wake it. What changed comes from comparing the files' stamps, so it does not
    matter how an editor saves, nor whether the folder was there before.
    """

    def __init__(self, finder: Finder, kinds: Collection[Kind]) -> None:
        self._finder = finder
        self._kinds = {folder / kind.folder(): kind for folder in finder.folders for kind in kinds}
        self._stamps = _stamps(self._files())
        self._errors: dict[Path, str] = {}
        self._changes: SimpleQueue[Path] = SimpleQueue()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="content watcher", daemon=True)
        self._thread.start()

    @property
    def errors(self) -> list[str]:
        """The error messages of files that were saved broken and are not yet mended."""
        return list(self._errors.values())

    def poll(self) -> set[Path]:
        """Return the files saved, added or removed since the last call, and refresh the finder."""
        changed = {self._changes.get() for _ in range(self._changes.qsize())}
        if changed:
            self._finder.refresh()
            suspects, self._errors = sorted(changed | self._errors.keys()), {}
            for path in suspects:
                if (kind := self._kinds.get(path.parent)) and path.exists():
                    try:
                        self._finder.files(kind).read(path)
                    except BadInput as fault:
                        self._errors[path] = str(fault)
        return changed

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._closing.is_set():
            for _ in self._wakings():
                before, self._stamps = self._stamps, _stamps(self._files())
                for path in {path for path, _ in before.items() ^ self._stamps.items()}:
                    self._changes.put(path)

    def _wakings(self) -> Iterator[None]:
        """Yield when the watch begins and after each burst of events, until the folders change."""
        from watchfiles import watch

        folders, fresh = self._folders(), True
        try:
            for events in watch(
                *folders,
                watch_filter=None,
                debounce=LONGEST_BURST,
                step=QUIET,
                stop_event=self._closing,
                rust_timeout=FOLDER_CHECK,
                yield_on_timeout=True,
                recursive=False,
            ):
                if events or fresh:
                    yield
                fresh = False
                # A folder that is deleted and made again may get the same inode, and no watch.
                if self._folders() != folders or any(Path(path) in folders for _, path in events):
                    return
        except (OSError, RuntimeError):  # a folder has just gone, or the system has no watches left
            self._closing.wait(FOLDER_CHECK / 1000)
            yield

    def _directories(self) -> set[Path]:
        return {*self._kinds, *(path.parent for path in self._finder.opened)}

    def _files(self) -> list[Path]:
        files = [path for directory in self._directories() for path in toml_files(directory)]
        self._link_targets = {
            path.resolve().parent for path in files if path.is_symlink() and path.exists()
        }
        return files

    def _folders(self) -> dict[Path, int]:
        """Return the folders to watch that exist, with their inodes."""
        stamps = _stamps([each.resolve() for each in self._directories() | self._link_targets])
        return {folder: stamp[0] for folder, stamp in stamps.items()}


def _stamps(paths: list[Path]) -> dict[Path, tuple[int, int, int]]:
    stamps = {}
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_ino, status.st_mtime_ns, status.st_size
    return stamps
