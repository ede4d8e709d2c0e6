"""Charts through the command line, and the ones that are shipped."""

import json
from itertools import combinations

import esper
import numpy as np
import pytest
from PIL import Image

from divesim.engine.water.particles import Particles
from divesim.game.api.sources import Request, motion_of
from divesim.game.motion.performers import diver_of
from divesim.game.viewing.cameras import CAMERAS
from divesim.game.viewing.replay import Replay

POOL = 'setting = "pool"'


def test_the_football_play_has_two_teams_who_never_run_through_each_other(performed):
    play = performed("football")
    suits = [diver_of(each).suit for each in play.performers]
    assert sorted(map(suits.count, set(suits))) == [11, 11]
    for one, other in combinations(play.performers, 2):
        assert np.linalg.norm(one.position[:, 0] - other.position[:, 0], axis=1).min() > 0.6
    runner = play.performers[1].position[100:450, 0, 2]  # through a sprint, a bend and a stop
    assert np.ptp(runner) < 0.2
    ball = play.props[0].position[:, 0]
    assert ball[:, 2].min() > 0.05 and ball[:, 2].max() > 5 and ball[-1, 0] > 50 * 0.9144
    assert np.linalg.norm(np.diff(ball, axis=0), axis=1).max() < 25 / 50


def test_the_display_needs_no_solving_and_its_dives_splash(home):
    display = motion_of(Request("display"))
    assert not list(home.rglob("*.toml"))
    entries = [event for event in display.events if event.kind == "entry"]
    assert len({event.performer for event in entries}) == 6
    assert len([event for event in display.events if event.kind == "surface"]) == 6
    with Replay(display, 0) as replay:
        replay.timeline.seek(entries[0].time + 0.3)
        replay.frame(patience=np.inf)
        assert esper.component_for_entity(replay.water, Particles).count > 1000


def test_a_recording_of_a_chart_exports_as_the_chart_does(divesim, write, tmp_path):
    chart = write(
        '{ time = 0, at = [0, 0], clip = "run" }, { time = 1, at = [5, 0] }',
        head='title = "Run"\nsetting = "field"\nball.keys = [{ time = 0, holder = "A" }]',
    )
    assert divesim("export", chart, "-o", kept := tmp_path / "kept.motion").status == 0
    for suffix in ("wrl", "x3d", "glb"):
        first, second = tmp_path / f"first.{suffix}", tmp_path / f"second.{suffix}"
        assert divesim("export", chart, "-o", first).status == 0
        assert divesim("export", kept, "-o", second).status == 0
        assert first.read_bytes() == second.read_bytes()


def test_every_camera_shows_the_field(divesim, write, tmp_path):
    chart = write("{ time = 0, at = [0, 0] }, { time = 1, at = [1, 0] }", head='setting = "field"')
    for camera in CAMERAS:
        options = ("--camera", camera, "--size", "96x54", "--quality", "low")
        assert divesim("render", chart, "-o", tmp_path / "a.png", *options).status == 0
        red, green, blue = np.asarray(Image.open(tmp_path / "a.png"), int).T[:3]
        assert np.mean(green > np.maximum(red, blue) + 20) > 0.1, camera


def test_a_new_chart_plays_a_new_clip(divesim, write):
    divesim("new", "chart", "mine")
    divesim("new", "clip", "bow")
    listed = [row["name"] for row in json.loads(divesim("list", "charts", "--json").out)]
    assert listed == ["display", "football", "mine"]
    assert len(motion_of(Request("mine")).performers) == 2
    head = motion_of(Request(str(write('{ time = 0, clip = "bow" }')))).performers[0].position[:, 2]
    assert head[:, 2].min() < head[0, 2] - 0.2


@pytest.mark.parametrize(
    ("head", "key", "line", "words"),
    [
        ("", '{ time = 2, clip = "runn" }', 6, "did you mean"),
        ("", '{ time = 2, clip = "lost.bvh" }', 6, "no file 'lost.bvh'"),
        ("", "{ time = 2, at = [1] }", 6, "[x, y]"),
        ("", "{ time = 0.5 }", 6, "times must rise"),
        ("", "{ time = 2, lane = 1 }", 6, "starts a dive"),
        ("", '{ time = 2, clip = "307C" }', 6, 'needs setting = "pool"'),
        (POOL, '{ time = 2, clip = "307C", at = [0, 0] }', 6, "takes no at"),
        (POOL, '{ time = 2, clip = "307C", lane = 1.4 }', 6, "within 1.25 m"),
        (POOL, '{ time = 2, clip = "103B-3m" }', 6, 'needs from = "3m"'),
        (POOL, '{ time = 2, gesture = "307C" }', 6, "cannot be a gesture"),
        ('pool = "arena"', "", 1, 'needs setting = "pool"'),
        ('ball.keys = [{ time = 0, holder = "Z" }]', "", 1, "no performer is called 'Z'"),
        (
            'ball.keys = [{ time = 0, at = [0, 0] }, { time = 1, holder = "A", flight = 2 }]',
            "",
            1,
            "would start before",
        ),
        ("clip.x = { loop = true, key = [{ time = 0 }, { time = 1 }] }", "", 1, "needs a length"),
    ],
)
def test_a_fault_names_its_line(divesim, write, tmp_path, head, key, line, words):
    chart = write(f"{{ time = 1 }},\n{key}", head=head)
    for result in divesim("check", chart), divesim("export", chart, "-o", tmp_path / "a.csv"):
        assert result.status == 2
        assert result.err.startswith(f"{chart}:{line}: ") and words in result.err


def test_too_long_a_crowd_is_refused_before_it_is_composed(divesim, tmp_path):
    crowd = "".join(f'[[performer]]\nname = "{n}"\nkeys = [{{ time = 600 }}]\n' for n in range(40))
    (chart := tmp_path / "crowd.toml").write_text(crowd)
    result = divesim("export", chart, "-o", tmp_path / "a.csv")
    assert result.status == 2 and "the limit for so many is 500 s" in result.err
