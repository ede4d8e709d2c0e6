"""pyglet's own Cocoa event loop, as an M1 Mac runs it, over a pretend Objective-C runtime."""

import ctypes
import itertools
import runpy
import signal
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock

import pyglet
import pytest

from divesim.engine.runtime.stopping import keeping_handlers, stoppable
from divesim.engine.window import create, loop

INTERVAL = 0.25


class Subclass:
    """An Objective-C class, which keeps the methods that it is given."""

    def __init__(self, *_):
        self.methods = {}

    def method(self, _encoding):
        return lambda function: self.methods.setdefault(function.__name__, function)


class Mac:
    """`NSApp.run` fires the timer through a callback from C, and `terminate:` asks the delegate."""

    def __init__(self, cocoa):
        self.cocoa, self.terminated = cocoa, False
        self.application = cocoa.NSApplication.sharedApplication()
        self.application.isRunning.return_value = False
        self.application.run, self.application.terminate_ = self._run, self._terminate
        self.window = Mock()

    @property
    def timer_interval(self):
        start = self.cocoa.NSTimer.scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_
        return start.call_args.args[0]

    def _run(self):
        self.application.stop_.reset_mock()
        for _ in range(20):
            ctypes.CFUNCTYPE(None)(pyglet.app.platform_event_loop.nsapp_step)()
            if self.application.stop_.called:
                return
        pytest.fail("the loop did not end")

    def _terminate(self, sender):
        methods = self.cocoa._AppDelegate_Implementation._AppDelegate.methods
        ask = methods.get("applicationShouldTerminate_", lambda *_: True)
        self.terminated = bool(ask(None, sender))


@pytest.fixture
def mac(monkeypatch):
    runtime = MagicMock(ObjCSubclass=Subclass)
    runtime.cocoapy.NSUIntegerEncoding, runtime.PyObjectEncoding = b"Q", b"{PyObject=@}"
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin", runtime)
    cocoa = SimpleNamespace(**runpy.run_path(Path(pyglet.__file__).parent / "app" / "cocoa.py"))
    monkeypatch.setitem(sys.modules, "pyglet.app.cocoa", cocoa)
    mac = Mac(cocoa)
    monkeypatch.setattr(pyglet.window.Window, "_enable_event_queue", True)
    monkeypatch.setattr(pyglet.app, "windows", [mac.window])
    monkeypatch.setattr(pyglet.app, "event_loop", cocoa.CocoaAlternateEventLoop())
    pyglet.app.event_loop.clock = pyglet.clock.Clock(itertools.count().__next__)
    with keeping_handlers():
        monkeypatch.setattr(pyglet.app, "platform_event_loop", cocoa.CocoaPlatformEventLoop())
    monkeypatch.setattr(pyglet, "compat_platform", "darwin")
    loop._quit_by_closing.cache_clear()
    return mac


def test_the_timer_fires_no_faster_than_the_tick_and_nothing_else_draws(mac):
    for _ in range(2):  # as a show starts it again
        tick = Mock(side_effect=lambda _: pyglet.app.exit())
        loop.run(tick, INTERVAL)
        assert tick.call_count == 1 and mac.timer_interval == INTERVAL
    assert not mac.window.draw.called


def test_a_tick_is_given_the_whole_time_since_the_last_however_late_it_is(mac):
    now, given = [0.0], []
    pyglet.app.event_loop.clock = clock = pyglet.clock.Clock(lambda: now[0])
    clock.schedule(lambda _: now.append(now.pop() + 0.93))  # other work, between the ticks

    def tick(seconds):
        given.append(seconds)
        if len(given) == 5:
            pyglet.app.exit()

    loop.run(tick, INTERVAL)
    assert given[1:] == pytest.approx([0.93] * 4)


def test_cmd_q_asks_the_window_to_close_and_leaves_the_process_running(mac):
    def tick(_):
        mac.application.terminate_(None)
        pyglet.app.exit()

    loop.run(tick, INTERVAL)
    mac.window.dispatch_event.assert_called_once_with("on_close")
    assert not mac.terminated


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_and_kill_unwind_the_program(mac, monkeypatch, number):
    # pyglet makes its platform's loop, which takes the signals, as the first window opens.
    monkeypatch.setattr(pyglet.window, "Window", lambda **_: mac.cocoa.CocoaPlatformEventLoop())
    with pytest.raises(SystemExit) as ended, stoppable():
        create.fill_monitor("", None)
        loop.run(lambda _: signal.raise_signal(number), INTERVAL)
    assert ended.value.code == 128 + number
    assert not mac.terminated and not mac.window.dispatch_event.called
