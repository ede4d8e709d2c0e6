"""The supervisor process, which runs the show in another process and restarts it.

It loads none of the simulation, so little can go wrong with it.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path

from divesim.engine.render.quality import Quality
from divesim.engine.runtime.watchdog import Heartbeat, keep_alive
from divesim.game.content import folders

LOG_SIZE = 1_000_000  # bytes in each of two files


@dataclass(frozen=True)
class ShowOptions:
    """The options of `divesim show`."""

    name: str
    content: list[Path] | None
    pool: str | None
    seed: int | None
    rounds: int | None
    quality: Quality | None
    monitor: int
    window: tuple[int, int] | None  # its size; with none, the show fills the monitor
    mute: bool
    fresh: bool


def folder() -> Path:
    """Return the folder that holds each show's record, and the logs."""
    return folders.settings() / "shows"


def supervise(options: ShowOptions) -> None:
    with _logged("restarts.log"):
        keep_alive(partial(_work, options))


def _work(options: ShowOptions, heartbeat: Heartbeat) -> None:
    logging.basicConfig(format="%(message)s")
    with _logged("show.log"):
        from divesim.game.show.screen import present

        present(options, heartbeat)


@contextmanager
def _logged(name: str) -> Iterator[None]:
    """Log to this file. Each process has its own, since Windows cannot rename an open file."""
    handler: logging.Handler = logging.NullHandler()
    with suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(folder() / name, "a", LOG_SIZE, 1, "utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        handler.close()
