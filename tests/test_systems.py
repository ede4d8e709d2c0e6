"""The real command from end to end, where operating systems differ.

These run on any system, and `.ci/windows` runs them on the Windows build. Run as a script, this
file is `divesim` with a watcher that saves one frame of its window and then closes it.
"""

import ctypes
import itertools
import json
import os
import shutil
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from divesim.game.cli import main

pytestmark = pytest.mark.windows

windows_only = pytest.mark.skipif(os.name != "nt", reason="only Windows behaves this way")
PATIENCE = 300  # s; a first run compiles kernels and shaders
FILM = ("--size", "160x90", "--speed", "4", "--quality", "low")


@pytest.fixture(autouse=True, scope="module")
def _desktop():
    """Wine starts its desktop on first use. Started by a command, it would keep its pipes open."""
    if os.name == "nt":
        ctypes.windll.user32.GetDesktopWindow()


@pytest.fixture
def folder(tmp_path):
    """A working folder whose name has a space, and letters from more than one code page."""
    (path := tmp_path / "Zoë's Μπλε 跳水").mkdir()
    return path


def run(folder, *arguments, frame=None):
    """Run the command in a process of its own, which must end with no traceback.

    One that opens a window needs `frame`, the number of the frame to save as `frame.png`.
    """
    command = [sys.executable, __file__, *arguments]
    if frame and sys.platform == "linux":
        if not shutil.which("xvfb-run"):
            pytest.skip("needs Xvfb")
        command = ["xvfb-run", "--auto-servernum", "-s", "-screen 0 1600x1000x24", *command]
    env = os.environ | {"DBUS_SESSION_BUS_ADDRESS": "unix:path=none"}  # not the real desktop's
    if frame:
        env["FRAME_TO_SAVE"] = str(frame)
    ended = subprocess.run(
        command,
        cwd=folder,
        env=env,
        input="",
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    assert "Traceback" not in ended.stderr, ended.stderr
    return ended


def output_of(folder, *arguments, frame=None):
    """What the command printed. It must succeed."""
    ended = run(folder, *arguments, frame=frame)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def frames_of(film):
    import av

    with av.open(str(film)) as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


def assert_is_a_picture(pixels):
    """A blank frame fails this, and so do flat panels with some text on them."""
    colours, counts = np.unique(pixels.reshape(-1, 3), axis=0, return_counts=True)
    assert len(colours) > 1000 and counts.max() < 0.5 * counts.sum()
    red, _, blue = np.moveaxis(pixels.astype(int), 2, 0)
    assert (blue > red + 30).mean() > 0.05, "there is neither sky nor water"


def test_a_dive_is_simulated_and_reported_through_a_pipe(folder):
    report = json.loads(output_of(folder, "simulate", "307C", "--json"))
    under_water = (report["finish_angle"] - report["entry_angle"]) / 360
    assert report["somersaults"] + under_water == pytest.approx(3.5, abs=0.05)
    assert abs(report["finish_angle"]) < 10 and min(report["marks"]) >= 7
    assert "3½" in output_of(folder, "simulate", "307C")


def test_a_film_is_written_and_plays(folder):
    output_of(folder, "render", "307C", "-o", "Sprung für 跳水.mp4", *FILM)
    (film,) = folder.iterdir()
    frames = frames_of(film)
    assert film.name == "Sprung für 跳水.mp4" and len(frames) > 20
    assert_is_a_picture(frames[0])
    assert np.abs(frames[0].astype(int) - frames[len(frames) // 2]).mean() > 5


@windows_only
def test_a_film_is_kept_when_a_player_has_the_old_one_open(folder):
    (old := folder / "dive.mp4").write_bytes(b"old")
    with old.open("rb"):
        ended = run(folder, "render", "307C", "-o", old.name, *FILM)
    assert ended.returncode == 1 and "dive-2.mp4" in ended.stderr
    assert {path.name for path in folder.iterdir()} == {"dive.mp4", "dive-2.mp4"}
    assert old.read_bytes() == b"old" and len(frames_of(folder / "dive-2.mp4")) > 20


def test_an_export_is_read_back_and_not_written_over(folder):
    output_of(folder, "export", "307C", "-o", "Zoë.bvh")
    before = (folder / "Zoë.bvh").read_bytes()
    output_of(folder, "export", "Zoë.bvh", "-o", "Zoë.glb")
    assert (folder / "Zoë.glb").read_bytes().startswith(b"glTF")
    alias = "ZOË.bvh" if (folder / "ZOË.bvh").exists() else "Zoë.bvh"  # where case does not count
    assert "input" in run(folder, "export", "Zoë.bvh", "-o", alias).stderr
    assert (folder / "Zoë.bvh").read_bytes() == before


def test_the_window_draws_its_first_frame(folder):
    told = json.loads(output_of(folder, "view", "307C", frame=1))
    assert told["core profile"]
    assert_is_a_picture(np.asarray(Image.open(folder / "frame.png")))


@pytest.mark.skipif(sys.platform == "linux", reason="the tests of shows have an X server")
def test_a_show_starts(folder):
    """It runs in a second process, and asks the system for gamepads, sound and no sleep."""
    options = "--windowed", "--size", "480x270", "--quality", "low"
    assert json.loads(output_of(folder, "show", *options, frame=60))["core profile"]
    assert_is_a_picture(np.asarray(Image.open(folder / "frame.png")))


@windows_only
def test_an_emoji_is_typed_as_windows_sends_it():
    from imgui_bundle import imgui

    from divesim.engine.render.context import window_context
    from divesim.engine.window.create import create_window
    from divesim.engine.window.gui import Gui

    text, wm_char = "", 0x0102
    with (
        closing(create_window("Typing", (320, 200), "")) as window,
        closing(Gui(window, window_context(), lambda _: None)) as gui,
    ):
        for frame in range(20):
            if frame == 5:  # the field has the keyboard by now
                for unit in memoryview("ä🤿".encode("utf-16-le")).cast("H"):
                    ctypes.windll.user32.PostMessageW(window._hwnd, wm_char, unit, 0)
            window.dispatch_events()
            with gui.frame(0.02):
                if frame == 0:
                    imgui.set_keyboard_focus_here()
                _, text = imgui.input_text("Name", text)
    assert text == "ä🤿"


def save_frame(number):
    """Save this frame of the window once it is drawn, counting from 1, and close the window.

    It is read from the framebuffer, because a screenshot of OpenGL under Wine is black.
    """
    import pyglet

    def watch(_):
        (window,) = pyglet.app.windows
        gl, flip = pyglet.gl, window.flip
        drawn = itertools.count(1)

        def save():
            if next(drawn) != number:
                return flip()
            size = window.get_framebuffer_size()
            pixels, profile = (gl.GLubyte * (4 * size[0] * size[1]))(), gl.GLint()
            gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
            gl.glReadPixels(0, 0, *size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
            Image.frombytes("RGB", size, bytes(pixels), "raw", "RGBX", 0, -1).save("frame.png")
            gl.glGetIntegerv(gl.GL_CONTEXT_PROFILE_MASK, profile)
            core = bool(profile.value & gl.GL_CONTEXT_CORE_PROFILE_BIT)
            print(json.dumps({"core profile": core}), flush=True)
            flip()
            pyglet.clock.schedule_once(lambda _: window.dispatch_event("on_close"), 0)

        window.flip = save

    pyglet.clock.schedule_once(watch, 0)


# A show's own process imports this script again, under the second name.
if __name__ in ("__main__", "__mp_main__") and "FRAME_TO_SAVE" in os.environ:
    save_frame(int(os.environ["FRAME_TO_SAVE"]))
if __name__ == "__main__":
    main()
