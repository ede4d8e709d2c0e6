"""Other people's programs read what is exported. Each test skips where its program is absent.

docs/formats.md says how to install them.
"""

import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from divesim.engine.formats.keyframes import Deviation
from divesim.engine.formats.vrml import controls, writing
from divesim.engine.motion import Motion
from divesim.game.api.sources import Request, motion_of
from divesim.game.formats.export import Choices, export

OUTSIDE = Path(__file__).parents[2] / "outside"
X_ITE = (OUTSIDE / "node_modules" / "x_ite" / "dist" / "x_ite.min.js").as_uri()
SIZE = 320, 240
RED, GREEN = 0, 1
THINNED = Choices(Deviation(np.radians(3), 0.0127), remove=["hand*", "chest"], scenery=False)


def program(name, *packages):
    """In CI nothing may be absent, so that no check goes unnoticed."""
    found = shutil.which(name)
    if not found or not all((OUTSIDE / "node_modules" / each).is_dir() for each in packages):
        absent = f"this needs {', '.join([name, *packages])}"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(absent)
    return found


def output(*command):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture
def files(performed, parade, tmp_path):
    """Writes a dive in its pool, a thinned one, odd names on bones, and one frame of one point."""
    point = tmp_path / "point.bvh"
    point.write_text("ROOT a {\n}\nMOTION\nFrames: 0\nFrame Time: 0\n")
    odd = replace(parade.performers[0], name='7 "x" \\ <#é>')
    jobs = [
        (performed("103B-3m"), Choices(scenery=True)),
        (performed("5253B"), THINNED),
        (replace(parade, performers=(odd, parade.performers[1])), Choices(scenery=True)),
        (motion_of(Request(str(point))), Choices()),
    ]

    def write(suffix):
        for at, (motion, choices) in enumerate(jobs):
            export(motion, path := tmp_path / f"{at}{suffix}", choices)
            yield path

    return write


def test_the_khronos_validator_finds_no_errors_or_warnings(files):
    node = program("node", "gltf-validator")
    reports = json.loads(output(node, OUTSIDE / "validate.js", *files(".glb")).stdout)
    assert len(reports) == 4
    for report in reports:
        assert [each for each in report["issues"]["messages"] if each["severity"] < 2] == []
        assert report["info"]["animationCount"] == 1 and report["info"]["hasSkins"]


@pytest.mark.parametrize("suffix", [".wrl", ".x3d"])
def test_castle_game_engine_reads_every_route_of_a_world(files, suffix):
    converter = program("tovrmlx3d")
    for path in files(suffix):
        done = output(converter, path)
        assert done.stderr == ""  # its status is 0 even for a broken file
        assert done.stdout.count("ROUTE ") == path.read_text("utf-8").count("ROUTE ") > 10


def test_assimp_reads_a_bvh_file(performed, tmp_path):
    export(performed("5253B"), tmp_path / "a.bvh")
    said = output(program("assimp"), "info", tmp_path / "a.bvh").stdout
    assert re.search(r"Animation Channels:\s+15\b", said)


class Browser:
    def __init__(self, process):
        self._process = process

    def __call__(self, *call):
        print(json.dumps(call), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def open(self, page):
        self("open", page.as_uri())
        self("wait", "X3D.getBrowser().currentScene.routes.length")
        self("wait", f"{self.node('Playhead')}.value_changed > 0")

    def node(self, name):
        return f"X3D.getBrowser().currentScene.getNamedNode('{name}')"

    def watch(self, expression, frames=12):
        """Its value in each of the next frames."""
        return self(
            "run",
            f"""(async () => {{
              const seen = [];
              while (seen.length < {frames}) {{
                await new Promise(requestAnimationFrame);
                seen.push({expression});
              }}
              return seen;
            }})()""",
        )

    def click(self, x, y):
        self("move", x, y)
        self("click", x, y)
        self.watch("0", frames=2)

    def press(self, label):
        across = controls.PITCH * (controls.BUTTONS.index(label) - len(controls.BUTTONS) // 2)
        self.click((SIZE[0] + across * SIZE[1]) / 2, (1 - controls.ROW) * SIZE[1] / 2)

    def picture(self, path):
        self("screenshot", str(path))
        return np.asarray(Image.open(path).convert("RGB"), int)

    def viewpoint(self):
        return self("run", "X3D.getBrowser().activeViewpoint.description")


@pytest.fixture(scope="module")
def browser():
    node, chromium = program("node", "puppeteer-core", "x_ite"), program("chromium")
    command = [node, OUTSIDE / "browser.js", chromium, *map(str, SIZE)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        yield Browser(run)


@pytest.fixture(scope="module")
def walk(performed, parade):
    """A diver who glides along at 1 cm/s for ten minutes, beside red bones that stand still."""
    time, [diver], bones = (
        np.array([0.0, 600.0]),
        performed("5253B").performers,
        parade.performers[0],
    )
    start = diver.position[0] - diver.position[0].min(axis=0)
    glide = np.stack([start, start + np.array([6, 0, 0])])
    diver = replace(diver, name="Al", position=glide, orientation=diver.orientation[[0, 0]])
    diver = replace(diver, colour="#00ff00")
    aside = bones.position[[0, 0]] * 3 + (4, 2, 0)
    bones = replace(bones, name="Bo", position=aside, orientation=bones.orientation[[0, 0]])
    return Motion(time, (diver, bones))


@pytest.mark.parametrize("suffix", [".html", ".wrl"])
def test_a_browser_plays_a_world_and_obeys_its_controls(browser, walk, tmp_path, suffix):
    """The page holds the X3D world. It is given a local copy of its player."""
    export(walk, path := tmp_path / f"walk{suffix}", Choices(scenery=False))
    page = path.read_text("utf-8").replace(writing.PLAYER, X_ITE)
    if suffix == ".wrl":
        page = re.sub(
            'data:[^"]*', path.name, writing.PAGE.format(title="", player=X_ITE, world="")
        )
    (tmp_path / "page.html").write_text(page, "utf-8")
    browser.open(tmp_path / "page.html")
    hips, clock = f"{browser.node('P1_Al_humanoid_root')}.translation.z", browser.node("Clock")

    def pace():
        """Of the hips, as a share of their speed in the motion, by the world's own clock."""
        far, long = np.median(np.diff(browser.watch(f"[{hips}, {clock}.time]"), axis=0), axis=0)
        return far / long / 0.01

    assert 0.5 < pace() < 2
    browser.press("Pause")
    assert pace() == 0
    browser.press("Reverse")
    browser.press("Pause")
    assert -2 < pace() < -0.5
    browser.press("Reverse")
    browser.press("Slow")
    assert 0.12 < pace() < 0.5
    browser.press("Pause")
    browser.press("Reset")
    assert browser("run", f"{browser.node('Playhead')}.value_changed") == 0

    def pixels(channel):
        """The rows and columns where that colour is far stronger than both others."""
        picture = browser.picture(tmp_path / "world.png")
        return np.argwhere(picture[..., channel] > 2.5 * np.delete(picture, channel, 2).max(2) + 30)

    assert len(pixels(GREEN)) > 40  # the diver's path
    browser.press("Paths")
    assert len(pixels(GREEN)) == 0
    red = pixels(RED)
    thickest = (np.abs(red[:, None] - red).max(axis=2) <= 1).sum(axis=1).argmax()
    browser.click(*(red[thickest, ::-1] + 0.5).tolist())
    assert browser.viewpoint() == "Follow Bo"
    browser.press("Eyes")
    assert browser.viewpoint() == "Eyes of Bo"
    assert [line for line in browser("errors") if "GL Driver" not in line] == []
