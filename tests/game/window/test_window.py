"""The real window, on an X server that the test starts, driven as a person would drive it."""

import json
import os
import re
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image, ImageGrab

from divesim.game.content import BUILT_IN
from divesim.game.formats.recordings import read_recording

VIEW = [sys.executable, "-m", "divesim", "view", "403B"]
PATIENCE = 120  # s; a first run compiles kernels and shaders
SIZE = (800, 480)
PICTURE = np.s_[130:340, :800]  # clear of the cards above and the messages below
TRACK = 424  # the timeline's y

needs_x = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


class Desktop:
    def __init__(self, *arguments, server=(), folder=None):
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "900x540x24", "-noreset", *server]
        self.server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.name = ":" + self.server.stdout.readline().strip()
        self.env = {**os.environ, "DISPLAY": self.name}
        self.program = subprocess.Popen(
            [*VIEW, *arguments], env=self.env, cwd=folder, stderr=subprocess.PIPE, text=True
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in (self.program, self.server):
            process.terminate()
            process.communicate()

    def do(self, words):
        command = ["xdotool", *words.split()]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def title(self):
        return self.do("search --name DiveSim getwindowname")

    def screen(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.name)).astype(int)

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.program.poll() is None, self.program.stderr.read()
            assert time.monotonic() < deadline, f"still {self.title()!r}"
            time.sleep(0.1)

    def shows(self, pattern):
        """The title names what has been drawn."""
        self.wait(lambda: re.search(pattern, self.title()))

    def moves(self, words):
        """Gives the picture at the moment to which this input takes a paused timeline."""
        before = self.title()
        self.do(words)
        self.wait(lambda: (title := self.title()) != before and "paused" in title)
        return self.screen()[PICTURE]

    def moment(self):
        return float(re.search(r"paused at (\S+)", self.title())[1])

    def changes_the_picture(self, words):
        before = self.screen()[PICTURE]
        self.do(words)
        self.wait(lambda: differing(self.screen()[PICTURE], before) > 5000)

    def patch(self, *colours):
        """Where the screen has these of the panels' colours, as rows of y and x."""
        codes = self.screen() @ (1 << 16, 1 << 8, 1)
        return np.argwhere(np.isin(codes, [int(colour, 16) for colour in colours]))


def differing(one, other):
    return (np.abs(one - other).max(axis=2) > 12).sum()


def pick_a_dive(desk):
    desk.do("key 1 0 1 b space 1 0 m Return Home space")
    desk.shows("101B from 10m.*paused")
    desk.do("key Down space")
    desk.shows("101C from .*paused")
    desk.do("key ctrl+f m i n e mousemove 120 155 click 1 key Escape space")
    desk.shows("103B from 10m.*paused")


def scrub_back_through_the_splash(desk):
    desk.do("key Home c")
    desk.shows("Stance . wide . paused at 0.000")
    while "Entry" not in desk.title():
        calm = desk.moves("key shift+Right")
    entry = desk.moment()
    desk.moves("key End")
    x = round(12 + (SIZE[0] - 24) * (entry + 0.7) / desk.moment())

    splash = desk.moves(f"mousemove {x} {TRACK} mousedown 1")
    assert "Under water" in desk.title() and differing(splash, calm) > 100
    desk.moves(f"mousemove {x + 150} {TRACK}")
    assert differing(desk.moves(f"mousemove {x} {TRACK}"), splash) == 0
    desk.moves(f"mousemove {x - 150} {TRACK}")
    desk.do("mouseup 1")
    assert desk.moment() < entry
    while "Entry" not in desk.title():
        again = desk.moves("key shift+Right")
    assert differing(again, calm) == 0
    desk.moves("key Left")
    assert 0 < entry - desk.moment() < 0.005


def go_round_the_styles(desk):
    def paper():
        return (desk.screen()[PICTURE] == 255).all(axis=2).mean()

    desk.do("key v")
    desk.wait(lambda: paper() > 0.3)
    desk.do("key v v")
    desk.wait(lambda: paper() < 0.05)


def follow_the_diver_and_move_the_camera(desk):
    desk.moves("key Home")
    red, green, blue = np.moveaxis(desk.screen(), 2, 0)
    y, x = np.median(np.argwhere((red > 2 * green + 40) & (blue > 2 * green + 40)), axis=0)
    desk.do(f"mousemove {x:.0f} {y:.0f} click 1")
    desk.shows("follow")
    desk.changes_the_picture("mousemove 500 200 mousedown 1 mousemove 560 230")
    desk.changes_the_picture("mouseup 1 click --repeat 4 --delay 10 5")
    desk.changes_the_picture("mousedown 3 mousemove 500 200")
    desk.do("mouseup 3")


def click_in_the_pool(desk):
    while "overhead" not in desk.title():
        desk.moves("key c")
    still = desk.moves(f"mousemove 40 {TRACK} click 1")
    desk.moves("key Home")
    desk.do("mousemove 560 300 click 1 mousemove 480 160 click 1")
    assert differing(desk.moves(f"mousemove 40 {TRACK} click 1"), still) > 20


def edit_the_file_and_break_it(desk, mine):
    mine.write_text('# mine\nextends = "105B-10m"\n')
    desk.shows("105B from 10m")
    mine.write_text('# mine\nextends = "105B-10m"\nfrum = "3m"\n')
    desk.wait(lambda: len(desk.patch("5c1616")) > 5000)
    assert "105B" in desk.title()
    mine.write_text('# mine\nextends = "403B-10m"\n')
    desk.shows("403B from 10m")
    desk.wait(lambda: not len(desk.patch("5c1616")))


def save_files(desk, folder):
    desk.do("key F12 s t i l l Return")
    desk.wait((folder / "still.png").exists)
    with Image.open(folder / "still.png") as still:
        assert still.width == SIZE[0] and np.asarray(still).std() > 10
    desk.do("key ctrl+r Return")
    desk.wait((folder / "mine.motion").exists)
    assert read_recording(folder / "mine.motion").report["number"] == "403B"


def change_the_technique_and_save_it(desk, mine):
    text = mine.read_text()
    desk.moves("key Home")  # from just before a frame, a step is too short to show in the title
    for panel in "bpadst":
        desk.moves(f"key {panel} Right")
    desk.do("mousemove 730 185 mousedown 1 mousemove 735 185 mouseup 1 key b")
    desk.moves("key ctrl+s Return Return Escape Right")
    assert mine.read_text() == text

    def replaced():
        # All but the dialog is dimmed, so what is lit is its button, under the pointer or not.
        if len(lit := desk.patch("17608a", "1d75a8")) and desk.screen()[2, 2].sum() < 60:
            desk.do("mousemove {1:.0f} {0:.0f} click 1".format(*np.median(lit, axis=0)))
        return mine.read_text() != text

    desk.do("key ctrl+s Return")
    desk.wait(replaced)
    assert mine.read_text().startswith("# mine") and "shoulder_abduction" in mine.read_text()


@needs_x
def test_keys_and_mouse_drive_the_window(home, tmp_path):
    files = {
        "settings/window.json": json.dumps({"size": SIZE}),
        "content/dives/mine.toml": 'extends = "103B-10m"\n',
        "content/divers/default.toml": 'extends = "default"\nskin = "#ff00ff"\n',
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True)
        (home / name).write_text(text)
    mine = home / "content/dives/mine.toml"

    with Desktop("--quality", "low", folder=tmp_path) as desk:
        desk.shows("403B from 10m")
        desk.do("search --name DiveSim windowmove 0 0 mousemove 600 200 key space")
        pick_a_dive(desk)
        scrub_back_through_the_splash(desk)
        follow_the_diver_and_move_the_camera(desk)
        go_round_the_styles(desk)
        click_in_the_pool(desk)
        edit_the_file_and_break_it(desk, mine)
        save_files(desk, tmp_path)
        change_the_technique_and_save_it(desk, mine)

        desk.do("key F1 F1 search --name DiveSim windowsize 900 540")
        desk.wait(lambda: desk.screen()[-1, -1].any())
        desk.do("key Escape")
        assert desk.program.wait(PATIENCE) == 0
        assert "Traceback" not in desk.program.stderr.read()

    kept = json.loads((home / "settings/window.json").read_text())
    assert (kept["size"], kept["side"], kept["camera"]) == ([900, 540], "Technique", "overhead")
    assert kept["plotting"] and kept["quality"] is None


@needs_x
def test_the_caption_says_when_a_dive_failed(home):
    def reddish():
        red, green, _ = desk.screen()[122:142, 20:400].transpose(2, 0, 1)  # its fourth line
        return ((red > 200) & (red - green > 80)).sum()

    (dives := home / "content" / "dives").mkdir(parents=True)
    other = (BUILT_IN / "dives" / "201A-10m.toml").read_text("utf-8")
    (dives / "403B-10m.toml").write_text(other.replace("201A", "403B"), "utf-8")
    (home / "settings").mkdir()
    (home / "settings" / "window.json").write_text(json.dumps({"size": SIZE}))
    with Desktop("--quality", "low") as desk:
        desk.shows("403B from 10m")
        desk.do("search --name DiveSim windowmove 0 0 mousemove 600 200 key space")
        desk.wait(lambda: reddish() > 200)
        (dives / "403B-10m.toml").write_bytes((BUILT_IN / "dives" / "403B-10m.toml").read_bytes())
        desk.wait(lambda: reddish() < 100)


@needs_x
def test_a_display_without_opengl_says_what_to_install():
    with Desktop(server=("-extension", "GLX")) as desk:
        assert desk.program.wait(PATIENCE) == 1
        message = desk.program.stderr.read()
    assert "OpenGL 3.3" in message
    assert "Traceback" not in message


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_points_to_render(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    run = subprocess.run(VIEW, capture_output=True, text=True, timeout=PATIENCE)
    assert run.returncode == 1
    assert "divesim render" in run.stderr
    assert "Traceback" not in run.stderr
