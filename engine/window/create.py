"""Opening a window that has an OpenGL 3.3 core context."""

from typing import Any

import pyglet

from divesim.engine.render.context import NoDriver
from divesim.engine.runtime.errors import Failure
from divesim.engine.runtime.stopping import keeping_handlers

SCREEN_SHARE = 0.92  # of a screen's height, beyond which a window's frame may not fit


def monitors(instead: str) -> list[Any]:
    """List the monitors, main one first. `instead` tells a user with no display what else to do."""
    try:
        display = pyglet.display.get_display()
        main = display.get_default_screen()
        return sorted(display.get_screens(), key=lambda each: (each.x, each.y) != (main.x, main.y))
    except Exception as error:  # each platform raises its own kind
        raise Failure(
            f"There is no display for a window ({error}). Run this on a desktop, or {instead}."
        ) from error


def fill_monitor(title: str, monitor: Any) -> Any:
    """Open a window that covers this monitor."""
    return _open(caption=title, fullscreen=True, screen=monitor)


def create_window(title: str, size: tuple[int, int], instead: str) -> Any:
    """Open a window that can be resized. `size` is in points."""
    screen = monitors(instead)[0]
    width, height = min(size[0], screen.width), min(size[1], screen.height)
    window = _open(width=width, height=height, caption=title, resizable=True, file_drops=True)
    # macOS measures a screen in points. The others use pixels, which a scaled window may exceed.
    if pyglet.compat_platform != "darwin" and window.height > SCREEN_SHARE * screen.height:
        window.maximize()
    return window


def _open(**settings: Any) -> Any:
    try:
        kind = pyglet.window.Window  # imported first, or it would make a second shadow window
        gl: Any = pyglet.gl  # whose Config is abstract until it is imported
        # No depth buffer: the renderer has its own.
        config = gl.Config(double_buffer=True, major_version=3, minor_version=3)
        if pyglet.compat_platform == "win32" and not gl.current_context:
            # Windows gives a core context only to a program that already has some context. It is
            # made here and not on import, so that a missing driver is reported clearly.
            pyglet.options.shadow_window = True
            gl._create_shadow_window()
        with keeping_handlers():  # on macOS, pyglet's first window takes over Ctrl-C and `kill`
            return kind(config=config, **settings)
    except Exception as error:  # each platform raises its own kind
        raise NoDriver(error) from error
