"""Safe file access: reads with a size limit, and atomic writes that never replace an input."""

import errno
import itertools
import os
import platform
import re
import shutil
import stat
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from divesim.engine.runtime.errors import BadInput, Failure, printable

ABANDONED = 24 * 3600  # s without a change, for a partial file whose writer cannot be looked up
_PARTIAL = re.compile(
    r"\.partial-((?P<machine>[0-9a-f]{8})-(?P<process>[0-9]{1,9})-)?[0-9a-f]{12}(\.[^.]*)?"
)


class _Guard(NamedTuple):
    output: Path | None
    target: Path | None  # the file that the output would replace
    inputs: set[Path]

    def check(self, path: Path) -> None:
        """Refuse the output if it is this input."""
        if self.output and self.target and _is_same(path, self.target):
            writable(self.output, [path])


_guards: ContextVar[tuple[_Guard, ...]] = ContextVar("guards", default=())


@contextmanager
def guarding(output: Path | None = None) -> Iterator[set[Path]]:
    """Track and yield the set of files that the block reads. `replacing` will not overwrite them.

    If `output` is given, it is refused as early as possible: now if it cannot be written,
    or else as soon as it is read as an input. Blocks may be nested, and each thread has its own.
    """
    target = output and writable(output)
    guard = _Guard(output, target if target and target.exists() else None, set())
    token = _guards.set((*_guards.get(), guard))
    try:
        yield guard.inputs
    except Failure:  # a reader may have turned the refusal into another error
        for path in guard.inputs:
            guard.check(path)
        raise
    finally:
        _guards.reset(token)


def note_input(path: Path) -> None:
    """Tell the `guarding` blocks that a file is being read."""
    guards = _guards.get()
    for guard in guards:
        guard.inputs.add(path.absolute())
    for guard in guards:  # afterwards, as a reader may catch the refusal and go on
        guard.check(path)


def readable(path: Path, most_bytes: int) -> Path:
    """Record a file as an input, check it, and return its path.

    Raises OSError if it is too large, or is a pipe or a device, which may never end.
    """
    note_input(path)
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "it is not an ordinary file")
    if status.st_size > most_bytes:
        power = min((most_bytes.bit_length() - 1) // 10, 3)
        limit = f"{most_bytes / 1024**power:g} {('bytes', 'kB', 'MB', 'GB')[power]}"
        raise OSError(errno.EFBIG, f"it is too large; the limit is {limit}")
    return path


def name_of(path: Path) -> str:
    """Return the file's stem as printable text, since a file name may hold any bytes."""
    return printable(path.stem.encode(errors="surrogateescape").decode(errors="replace"))


def writable(path: Path, inputs: Iterable[Path] = ()) -> Path:
    """Return the real file that `path` names, or raise BadInput if it must not be written.

    It must not be one of `inputs`, under any name.
    """
    target = Path(os.path.realpath(path))  # a link keeps pointing at the new file
    try:
        nearest = next((each for each in (target, *target.parents) if each.exists()), target.parent)
        if nearest != target:
            why = "" if nearest.is_dir() else "part of that path is not a folder"
        elif not target.is_file():
            why = "it is a folder" if target.is_dir() else "it is not an ordinary file"
        elif any(_is_same(each, target) for each in inputs):
            why = "it is one of the input files; choose another name"
        else:  # checked here, since a read-only file would not stop a rename
            why = "" if os.access(target, os.W_OK) else "it is read-only"
    except OSError as error:
        why = str(error.strerror)
    if why:
        raise BadInput(f"cannot write {path}: {why}")
    return target


@contextmanager
def replacing(path: Path, cache: bool = False) -> Iterator[Path]:
    """Yield a hidden file beside `path`, which replaces it if the block ends normally.

    If replacing fails, the new file is kept under another name, which the Failure gives. A `cache`
    file can be rebuilt, so it is not kept, and it may replace a file that was read.
    """
    guards = () if cache else _guards.get()
    target = writable(path, (each for guard in guards for each in guard.inputs))
    owner = f"{_machine()}-{os.getpid()}"
    temporary = target.with_name(f".partial-{owner}-{os.urandom(6).hex()}{path.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _clear_leftovers(target.parent)
        temporary.touch(exist_ok=False)  # not `mkstemp`, whose files only their owner can read
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error

    finished = False
    try:
        yield temporary
        with suppress(OSError):  # there is no older file, or its file system has no modes
            shutil.copymode(target, temporary)
        finished = not cache
        temporary.replace(target)
    except OSError as error:  # on Windows, a player that has the old film open is enough
        kept = f"; the result is kept as {_set_aside(temporary, target)}" if finished else ""
        raise Failure(f"cannot write {path}: {error.strerror or error}{kept}") from error
    finally:
        if not finished:
            with suppress(OSError):  # a later write clears it
                temporary.unlink()


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:  # either is missing
        return False


def _set_aside(temporary: Path, target: Path) -> Path:
    """Move a finished file to the first free name such as `dive-2.mp4`, and return its path."""
    names = (target.with_stem(f"{target.stem}-{number}") for number in itertools.count(2))
    try:
        return temporary.rename(next(name for name in names if not os.path.lexists(name)))
    except OSError:
        return temporary


def _machine() -> str:
    """Return a tag for this computer, since a process id means nothing on another."""
    return f"{zlib.crc32(platform.node().encode(errors='replace')):08x}"


def _clear_leftovers(folder: Path) -> None:
    """Delete the partial files of processes that were killed."""
    for path in folder.glob(".partial-*"):
        if found := _PARTIAL.fullmatch(path.name):
            import psutil  # imported only when there is a leftover, to save time

            with suppress(OSError):  # it is another user's, or has just gone
                if found["machine"] == _machine():
                    abandoned = not psutil.pid_exists(int(found["process"]))
                else:
                    abandoned = time.time() - path.stat().st_mtime > ABANDONED
                if abandoned:
                    path.unlink()
