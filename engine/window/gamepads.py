"""Gamepads, which may be plugged in and pulled out at any time."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pyglet

log = logging.getLogger(__name__)

PUSHED, CENTRED = 0.6, 0.3  # of a stick's travel; the gap keeps a trembling thumb from repeating


class Gamepads:
    """Turns gamepad input into calls: any button calls `press`, and a pad or stick calls `step`.

    `step` is given 1 for down or right, and -1 for up or left.
    """

    def __init__(self, press: Callable[[], None], step: Callable[[int], None]) -> None:
        self._press, self._step = press, step
        self._pushed: set[tuple[Any, str]] = set()
        try:
            self._manager = _controller_manager()
            self._manager.push_handlers(self)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)
        except FileNotFoundError:  # a Linux machine that has no input devices at all
            pass
        except Exception as error:  # each system raises its own kind, and the keyboard still works
            log.warning("Gamepads will not work on this system (%s): use the keyboard.", error)

    # pyglet's events.

    def on_connect(self, controller: Any) -> None:
        with suppress(pyglet.input.DeviceException, OSError):
            controller.open()
            controller.set_handlers(self)  # not pushed: one that comes back may be the same object

    def on_disconnect(self, controller: Any) -> None:
        self._pushed = {held for held in self._pushed if held[0] is not controller}

    def on_button_press(self, _controller: Any, _button: str) -> None:
        self._press()

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        self.on_stick_motion(controller, "dpad", vector)

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        travel = max(vector.x, -vector.y, key=abs)
        if abs(travel) < CENTRED:
            self._pushed.discard((controller, stick))
        elif abs(travel) > PUSHED and (controller, stick) not in self._pushed:
            self._pushed.add((controller, stick))
            self._step(1 if travel > 0 else -1)


def _controller_manager() -> Any:
    """Load pyglet's gamepad support. If Windows' XInput fails to load, use DirectInput alone."""
    try:
        return pyglet.input.ControllerManager()
    except Exception:
        if pyglet.compat_platform != "win32":
            raise
        pyglet.options.win32_disable_xinput = True
        return pyglet.input.ControllerManager()
