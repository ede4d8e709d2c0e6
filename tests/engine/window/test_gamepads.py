"""pyglet's own Controller, on a device whose controls the test moves."""

from unittest.mock import Mock

import pyglet
import pytest
from pyglet.event import EventDispatcher

from divesim.engine.window.gamepads import Gamepads


def test_a_gamepad_that_comes_and_goes_gives_single_presses_and_steps(monkeypatch):
    from pyglet.input import base
    from pyglet.input.controller import Relation

    class Manager(base.ControllerManager, EventDispatcher):
        def get_controllers(self):
            return []

    class Device(base.Device):
        def get_controls(self):
            return [button, down, stick]

    button, down, stick = base.Button("a"), base.Button("b"), base.AbsoluteAxis("y", -100, 100)
    mapping = {"a": Relation("button", 0), "dpdown": Relation("button", 1)}
    pad = base.Controller(Device(None, "pad"), mapping | {"lefty": Relation("axis", 0)})
    manager, seen = Manager(), []
    monkeypatch.setattr(pyglet.input, "ControllerManager", lambda: manager)
    gamepads = Gamepads(lambda: seen.append("press"), seen.append)

    manager.dispatch_event("on_connect", pad)
    for control, value in [(button, 1), (button, 0), (down, 1), (down, 0)]:
        control.value = value
    for value in (-40, -70, -55, -90):  # up, with a tremble
        stick.value = value
    assert seen == ["press", 1, -1]

    pad.close()
    manager.dispatch_event("on_disconnect", pad)
    manager.dispatch_event("on_connect", pad)
    stick.value, button.value = -100, 1
    assert seen[3:] == [-1, "press"] and gamepads


@pytest.mark.parametrize("direct_input_works", [True, False])
def test_a_failure_of_xinput_costs_at_most_the_gamepads(monkeypatch, caplog, direct_input_works):
    pad = Mock()

    def load():
        if pyglet.options.win32_disable_xinput and direct_input_works:
            return Mock(get_controllers=lambda: [pad])
        raise AttributeError("function 'XInputGetStateEx' not found")

    monkeypatch.setattr(pyglet.input, "ControllerManager", load)
    monkeypatch.setattr(pyglet.options, "win32_disable_xinput", False)
    monkeypatch.setattr(pyglet, "compat_platform", "win32")
    Gamepads(print, print)
    assert pad.open.called == direct_input_works
    assert ("use the keyboard" in caplog.text) != direct_input_works
