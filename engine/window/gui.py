"""Dear ImGui in a pyglet window. Panels are laid out in points, whatever the screen."""

import codecs
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import moderngl
import pyglet
from imgui_bundle import imgui, implot
from pyglet.window import key, mouse

from divesim.engine.window.painter import Painter

ROOMY, CRAMPED = (1600, 900), (800, 480)  # points; panels grow or shrink beyond these
TOOLTIP = 0.6  # s within which a tooltip appears under a resting pointer
SETTLING = 3  # frames that a panel takes to open, find its size and get the keyboard

_Key = imgui.Key
_EDITING = {
    key.LEFT: _Key.left_arrow,
    key.RIGHT: _Key.right_arrow,
    key.UP: _Key.up_arrow,
    key.DOWN: _Key.down_arrow,
    key.NUM_ENTER: _Key.enter,
    **{
        getattr(key, name.upper()): getattr(_Key, name)
        for name in ("tab", "backspace", "delete", "enter", "escape", "home", "end", *"acvxyz")
    },
}
_MODIFIERS = {
    _Key.mod_ctrl: (key.LCTRL, key.RCTRL),
    _Key.mod_shift: (key.LSHIFT, key.RSHIFT),
    _Key.mod_super: (key.LCOMMAND, key.RCOMMAND),
}
_EDITING |= {symbol: held for held, symbols in _MODIFIERS.items() for symbol in symbols}
_ARROWS = {key.MOTION_LEFT: "Left", key.MOTION_RIGHT: "Right"}
_BUTTONS = {mouse.LEFT: 0, mouse.RIGHT: 1, mouse.MIDDLE: 2}


class Gui:
    """The ImGui layer of a window. Keys go to the active text field, or else to `on_chord`.

    A chord is spelled as in a menu: "Space", "F1", "Ctrl+S", "Shift+Left", "+" or "3".
    """

    def __init__(
        self, window: Any, context: moderngl.Context, on_chord: Callable[[str], None]
    ) -> None:
        self._window, self._on_chord = window, on_chord
        imgui.create_context()
        implot.create_context()
        self._io = imgui.get_io()
        self._io.set_ini_filename(None)
        self._io.config_input_text_cursor_blink = False  # an idle window draws nothing
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda _: _whole(window.get_clipboard_text())
        platform.platform_set_clipboard_text_fn = lambda _, text: window.set_clipboard_text(text)
        self._painter = Painter(context)
        # Each entry is a chord (or "") and the call that tells ImGui. One queue keeps the order.
        self._input: deque[tuple[str, Callable[[], None]]] = deque()
        self._held = 0  # frames to wait before delivering more input
        self._dragging = False
        self._utf16 = codecs.getincrementaldecoder("utf-16-le")("ignore")
        self._owed, self._settled = SETTLING, 0.0
        window.push_handlers(self)

    @property
    def scale(self) -> float:
        """The number of pixels per point."""
        width, height = self._window.get_framebuffer_size()
        roomy, cramped = (min(width / w, height / h) for w, h in (ROOMY, CRAMPED))
        return min(max(self._window.scale, int(4 * roomy) / 4), cramped)

    @property
    def needs_redraw(self) -> bool:
        """Whether another frame could look different."""
        waiting = bool(self._input) or _imgui_is_behind()
        return waiting or self._owed > 0 or time.monotonic() < self._settled

    def wake(self, linger: float = 0.0) -> None:
        """Request the few frames that panels need to settle, and more for `linger` seconds."""
        self._settled, self._owed = max(self._settled, time.monotonic() + linger), SETTLING

    def expect_text(self, typed: str = "") -> None:
        """Queue `typed` for a text field about to open, and hold later input until it has."""
        self._held = SETTLING
        self._input.appendleft(("", partial(self._io.add_input_characters_utf8, typed)))

    @contextmanager
    def frame(self, seconds: float) -> Iterator[None]:
        size, scale = self._window.get_framebuffer_size(), self.scale
        self._io.display_size = imgui.ImVec2(size[0] / scale, size[1] / scale)
        self._io.display_framebuffer_scale = imgui.ImVec2(scale, scale)
        self._io.delta_time = max(seconds, 1e-4)
        self._owed -= 1
        self._deliver()
        imgui.new_frame()
        yield
        imgui.render()
        self._painter.paint(imgui.get_draw_data(), size)

    def close(self) -> None:
        implot.destroy_context()
        imgui.destroy_context()

    def _deliver(self) -> None:
        """Deliver queued input, pausing after a click, Enter or Escape.

        Those may open or close a text field, which changes where the next input goes.
        """
        if self._held and not _imgui_is_behind():
            self._held -= 1
        while self._input and not self._held:
            chord = self._input[0][0]
            # No text field has a use for a function key, so those always count.
            counts = chord and (not self._io.want_text_input or re.fullmatch(r"F\d+", chord))
            if counts and _imgui_is_behind():
                return
            _, to_imgui = self._input.popleft()
            self.wake()
            self._on_chord(chord) if counts else to_imgui()

    def _tell(self, function: Callable[..., None], *arguments: Any, chord: str = "") -> None:
        self._input.append((chord, partial(function, *arguments)))

    def _key(self, symbol: int | None, down: bool) -> None:
        if symbol in _EDITING:
            self._io.add_key_event(_EDITING[symbol], down)
            if down and _EDITING[symbol] in (_Key.enter, _Key.escape):
                self._held = SETTLING

    def _release_keys(self) -> None:
        """Release all but the modifiers."""
        for each in _EDITING.values():
            if each not in _MODIFIERS:
                self._io.add_key_event(each, False)

    def _button(self, button: int, down: bool) -> None:
        self._io.add_mouse_button_event(button, down)
        self._held = int(not down)

    # pyglet's events. Signs and digits are read as text, which follows the keyboard's layout, and
    # Left and Right as motions, which repeat.

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        if symbol is None:  # as for ä on macOS, which still comes as text
            return True
        chord = key.symbol_string(symbol).title()
        if modifiers & key.MOD_ACCEL:
            chord = f"Ctrl+{chord}"
        if symbol in (key.LEFT, key.RIGHT) or _EDITING.get(symbol) in _MODIFIERS:
            chord = ""
        self._tell(self._key, symbol, True, chord=chord)
        if modifiers & key.MOD_COMMAND:  # macOS reports no release while Cmd is held
            self._tell(self._release_keys)
        return True  # otherwise pyglet closes the window at Escape

    def on_key_release(self, symbol: int | None, _modifiers: int) -> None:
        self._tell(self._key, symbol, False)

    def on_text(self, text: str) -> None:
        # Windows sends an emoji as two surrogates in turn. The first waits for the second.
        text = self._utf16.decode(text.encode("utf-16-le", "surrogatepass"))
        chord = "" if text.isalpha() or text.isspace() else text
        self._tell(self._io.add_input_characters_utf8, text, chord=chord)

    def on_text_motion(self, motion: int, held: str = "") -> None:
        if motion in _ARROWS:
            self._tell(lambda: None, chord=held + _ARROWS[motion])

    def on_text_motion_select(self, motion: int) -> None:
        self.on_text_motion(motion, "Shift+")

    def on_mouse_motion(self, x: float, y: float, *_: float) -> None:
        scale = self.scale
        self._tell(self._io.add_mouse_pos_event, x / scale, (self._window.height - y) / scale)
        self.wake(TOOLTIP)

    on_mouse_drag = on_mouse_enter = on_mouse_motion

    def on_mouse_press(self, x: float, y: float, button: int, _: int, down: bool = True) -> None:
        self.on_mouse_motion(x, y)
        self._dragging = down
        if button in _BUTTONS:
            self._tell(self._button, _BUTTONS[button], down)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_press(x, y, button, modifiers, down=False)

    def on_mouse_scroll(self, _x: float, _y: float, across: float, notches: float) -> None:
        # ImGui counts left and up. pyglet counts right and up, but left and down on macOS.
        sign = -1 if pyglet.compat_platform == "darwin" else 1
        self._tell(self._io.add_mouse_wheel_event, -sign * across, sign * notches)

    def on_mouse_leave(self, *_: float) -> None:
        if not self._dragging:
            self._tell(self._io.add_mouse_pos_event, -imgui.FLT_MAX, -imgui.FLT_MAX)

    def on_deactivate(self) -> None:
        self._io.clear_input_keys()  # their releases go to another window

    def on_resize(self, *_: int) -> None:
        self.wake()

    on_expose = on_resize


def _whole(text: str) -> str:
    """Drop any half of a surrogate pair, which Windows allows and ImGui refuses."""
    return text.encode(errors="ignore").decode()


def _imgui_is_behind() -> bool:
    """Return whether ImGui still has input queued.

    It spreads quick input over frames, so that a press and its release both count.
    """
    return imgui.get_current_context().input_events_queue.size() > 0
