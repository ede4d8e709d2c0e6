"""OpenGL contexts, with a window or without one."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import moderngl

from divesim.engine.runtime.errors import Failure


class NoDriver(Failure):
    def __init__(self, cause: Exception) -> None:
        super().__init__(
            f"Drawing needs an OpenGL 3.3 driver, and none would start ({cause}). On Debian or "
            "Ubuntu, run `sudo apt-get install libegl1 libgl1 libgl1-mesa-dri`; elsewhere, "
            "install or update your graphics driver."
        )


def _create(**settings: Any) -> moderngl.Context:
    try:
        context = moderngl.create_context(require=330, **settings)
    except Exception as error:  # the loaders raise plain Exception
        raise NoDriver(error) from error
    context.gc_mode = "context_gc"  # dropped objects are released by `gc()`, once a frame
    return context


def window_context() -> moderngl.Context:
    """Return the context of the window that has just been opened."""
    return _create()


@contextmanager
def headless_context() -> Iterator[moderngl.Context]:
    # Linux's default backend needs an X display; the other systems have no EGL.
    backend = {"backend": "egl"} if sys.platform == "linux" else {}
    context = _create(standalone=True, **backend)
    try:
        yield context
    finally:
        context.release()
