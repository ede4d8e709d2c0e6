"""The event loop, which ends in the same ways on every system."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

import pyglet

TERMINATE_CANCEL = 0  # Cocoa's NSTerminateCancel


def run(tick: Callable[[float], None], interval: float) -> None:
    """Call `tick` with the seconds since its last call, until `pyglet.app.exit()` or Ctrl-C."""
    loop: Any = pyglet.app.event_loop
    interruptions: list[KeyboardInterrupt] = []
    report = sys.unraisablehook
    last = loop.clock.time()

    def timed_tick(_: float) -> None:
        """Measure the time here, because pyglet's own figure is inexact after a slow frame."""
        nonlocal last
        before, last = last, loop.clock.time()
        tick(last - before)

    def lost(what: Any) -> None:
        """End the loop if a KeyboardInterrupt was dropped.

        Python drops an exception in a callback from C, and on an M1 Mac the whole loop is one.
        """
        if not isinstance(what.exc_value, KeyboardInterrupt):
            return report(what)
        interruptions.append(what.exc_value)
        loop.exit()

    if pyglet.compat_platform == "darwin":
        _quit_by_closing()
    # The tick takes the place of pyglet's own redraw, so that the loop can be given an interval.
    # With none, an M1 Mac wakes every 0.1 ms and keeps a core busy.
    loop._redraw_windows = timed_tick
    sys.unraisablehook = lost
    try:
        loop.run(interval)
    finally:
        sys.unraisablehook = report
        loop.clock.unschedule(timed_tick)
        del loop._redraw_windows
    if interruptions:
        raise interruptions[0]


@cache
def _quit_by_closing() -> None:
    """Make Cmd+Q and the Dock's Quit close the windows, where Cocoa would end the process."""
    cocoa = import_module("pyglet.app.cocoa")

    def applicationShouldTerminate_(_delegate: Any, _sender: Any) -> int:
        for window in list(pyglet.app.windows):
            window.dispatch_event("on_close")
        return TERMINATE_CANCEL

    add_method = cocoa._AppDelegate_Implementation._AppDelegate.method
    add_method(cocoa.cocoapy.NSUIntegerEncoding + b"@")(applicationShouldTerminate_)
    # Set anew, in case Cocoa noted which methods the delegate had.
    platform: Any = pyglet.app.platform_event_loop
    platform.NSApp.setDelegate_(None)
    platform.NSApp.setDelegate_(platform.appdelegate)
