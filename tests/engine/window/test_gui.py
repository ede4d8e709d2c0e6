"""Dear ImGui's input, fed the events that pyglet sends on each system. Nothing is painted."""

from contextlib import closing
from unittest.mock import Mock

import pyglet
import pytest
from imgui_bundle import imgui, imgui_ctx

from divesim.engine.window import gui as module
from divesim.engine.window.gui import Gui, key

pytestmark = pytest.mark.windows

HIGH, LOW = "\ud83d", "\ude00"  # the halves of 😀


class Form:
    """One text field that has the keyboard."""

    def __init__(self, gui, window):
        self.gui, self.window, self.text, self.wheel = gui, window, "", [0, 0]
        self.frame(focus=True)
        self.typed()

    def typed(self):
        for _ in range(30):
            self.frame()
        return self.text

    def frame(self, focus=False):
        with self.gui.frame(0.1), imgui_ctx.begin("form"):
            if focus:
                imgui.set_keyboard_focus_here()
            _, self.text = imgui.input_text("name", self.text)
            self.wheel[0] += imgui.get_io().mouse_wheel_h
            self.wheel[1] += imgui.get_io().mouse_wheel


@pytest.fixture
def form(monkeypatch):
    def painter(_context):
        imgui.get_io().backend_flags |= imgui.BackendFlags_.renderer_has_textures
        return Mock()

    monkeypatch.setattr(module, "Painter", painter)
    window = Mock(get_framebuffer_size=lambda: (800, 480), scale=1, height=480)
    with closing(Gui(window, None, Mock())) as gui:
        yield Form(gui, window)


@pytest.fixture
def mac(form, monkeypatch):
    monkeypatch.setattr(key, "MOD_ACCEL", key.MOD_COMMAND)
    imgui.get_io().config_mac_osx_behaviors = True
    return form


def test_cmd_v_pastes_once_for_each_press_though_macos_reports_no_release(mac):
    mac.window.get_clipboard_text.return_value = "ab"
    for presses, text in ((2, "abab"), (1, "ababab")):
        mac.gui.on_key_press(key.LCOMMAND, key.MOD_COMMAND)
        for _ in range(presses):
            mac.gui.on_key_press(key.V, key.MOD_COMMAND)
        assert mac.typed() == text
        mac.gui.on_key_release(key.LCOMMAND, 0)


def test_a_key_let_go_while_cmd_is_held_does_not_repeat_for_ever(mac):
    mac.gui.on_text("reverse")
    mac.typed()
    mac.gui.on_key_press(key.BACKSPACE, 0)
    mac.frame()
    mac.gui.on_key_press(key.LCOMMAND, key.MOD_COMMAND)
    mac.gui.on_key_release(key.LCOMMAND, 0)
    assert mac.typed() == "revers"


def test_a_key_with_no_symbol_types_its_letter(mac):
    mac.gui.on_text("ä")
    assert mac.gui.on_key_press(None, 0)
    mac.gui.on_key_release(None, 0)
    assert mac.typed() == "ä"


@pytest.mark.parametrize(
    ("events", "text"),
    [
        (["a", HIGH, LOW, "b"], "a😀b"),
        (["😀"], "😀"),
        ([HIGH, "a", LOW, "b"], "ab"),
        ([HIGH, HIGH, LOW], "😀"),
    ],
    ids=["pair", "whole", "strays", "stray then pair"],
)
def test_surrogates_are_joined_and_strays_dropped(form, events, text):
    for each in events:
        form.gui.on_text(each)
    assert form.typed() == text


def test_half_an_emoji_is_not_pasted(mac):
    mac.window.get_clipboard_text.return_value = f"a{HIGH}"
    mac.gui.on_key_press(key.LCOMMAND, key.MOD_COMMAND)
    mac.gui.on_key_press(key.V, key.MOD_COMMAND)
    assert mac.typed() == "a"


@pytest.mark.parametrize(("system", "left_and_up"), [("linux", (-1, 2)), ("darwin", (1, -2))])
def test_the_wheel_turns_the_same_way_on_every_system(form, monkeypatch, system, left_and_up):
    monkeypatch.setattr(pyglet, "compat_platform", system)
    form.gui.on_mouse_scroll(0, 0, *left_and_up)
    form.typed()
    assert form.wheel == [1, 2]
