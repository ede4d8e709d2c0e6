"""The scenes, against what physics says of them."""

import json

import av
import numpy as np
import pytest
from scipy.integrate import solve_ivp

from divesim.engine.math.quaternions import matrices
from divesim.engine.motion import kinematics
from divesim.engine.motion.figures import world_points
from divesim.engine.runtime.errors import BadInput
from divesim.game.crash.framing import corners
from divesim.game.formats.recordings import read_recording, write_recording

PELVIS, CHEST, HEAD = range(3)
SPEED = 13.41


@pytest.fixture
def changed(read):
    return lambda base, text: read(f'extends = "{base}"\n{text}', "mine.toml")


def forward(motion, segment):
    x = motion.performers[0].position[:, segment, 0]
    return x.max() - x[0]


def peak(motion, channel, column):
    return motion.channels[channel].values[:, motion.channels[channel].columns.index(column)].max()


def velocity(motion):
    return kinematics.rate(motion.time, kinematics.mass_centre(motion.performers[0]))


def test_the_belts_stop_the_occupant_short_of_the_dashboard(performed):
    crash = performed("crash")
    assert abs(velocity(crash)[-1, 0]) < 0.2 * SPEED
    assert crash.performers[0].position[:, [CHEST, HEAD], 0].max() < 0.5
    assert peak(crash, "acceleration", "vehicle") == pytest.approx(np.pi / 2 * SPEED / 0.981, 0.01)
    assert 5e3 < peak(crash, "tension", "shoulder") < 11e3


def test_a_slower_crash_is_gentler(performed, changed):
    full, half, none = (
        performed("crash"),
        changed("crash", "speed = 6.7"),
        changed("crash", "speed = 0"),
    )
    assert 0.3 < peak(half, "tension", "shoulder") / peak(full, "tension", "shoulder") < 0.6
    assert 0.3 < forward(half, CHEST) / forward(full, CHEST) < 0.7
    assert forward(none, HEAD) < 0.01
    assert none.channels["tension"].values.max() < 150


def test_each_belt_that_is_removed_lets_more_of_the_body_go(performed, changed):
    both = performed("crash")
    lap, none = (changed("crash", f'without = ["{x}"]') for x in ("belt.shoulder", "belt"))
    assert forward(lap, HEAD) > 1.3 * forward(both, HEAD)
    assert forward(none, PELVIS) > 2.5 * forward(both, PELVIS)
    assert peak(none, "acceleration", "chest") > 1.5 * peak(both, "acceleration", "chest")
    assert not [prop for prop in none.props if "belt" in prop.name]


def test_a_load_limiter_trades_force_for_distance(performed, changed):
    limited = changed("crash", "[belt.shoulder]\nlimit = 4400")
    assert peak(limited, "tension", "shoulder") == pytest.approx(4400)
    assert forward(limited, CHEST) > 1.2 * forward(performed("crash"), CHEST)


def test_with_nothing_to_hold_it_the_body_keeps_the_speed_that_the_vehicle_loses(changed):
    free = changed("crash", 'without = ["belt", "panel"]\nhips = [0, 0, 2]')
    assert velocity(free)[-2] == pytest.approx([SPEED, 0, -9.81 * 0.199], abs=0.02)


def test_a_belt_is_drawn_as_long_as_its_tension_makes_it(performed):
    crash = performed("crash")
    belt = next(prop for prop in crash.props if prop.name == "shoulder belt")
    length = (belt.size * belt.stretch)[..., 0].sum(axis=1)
    assert 35e3 * (length.max() - length[0]) == pytest.approx(
        peak(crash, "tension", "shoulder"), 0.02
    )


@pytest.mark.parametrize("speed", [50, 35])
def test_the_parachutist_slows_as_a_point_mass_with_that_drag_does(changed, speed):
    jump = changed("parachute", f"speed = {speed}")

    def falling(_, state):
        *v, come = state
        fast, opened = np.hypot(*v), 0.01 + 0.99 * min(come / 14.5, 1) ** 2
        area = 0.75 * np.pi * 3.05**2 * opened + 0.6  # m², with the body's
        return [*(-1.2 * area * fast / 2 / (78.7 + 4) * np.array(v) - (0, 9.81)), fast]

    expected = solve_ivp(falling, (0, 0.4), [0.867 * speed, -0.498 * speed, 0], rtol=1e-6).y[:2, -1]
    assert np.linalg.norm(velocity(jump)[-1]) == pytest.approx(np.hypot(*expected), rel=0.03)


def test_the_canopy_opens_and_its_lines_reach_the_risers(performed):
    jump = performed("parachute")
    props = {prop.name: prop for prop in jump.props}
    assert jump.time[-1] == pytest.approx(0.4)
    assert jump.size(props["canopy"], 0)[0, 0] < 0.5
    assert jump.size(props["canopy"], 0.4)[0, 0] == pytest.approx(6.1 * 2 / 3, 0.02)
    gaps = corners(props["lines"])[:, :, None] - corners(props["left riser"])[:, None]
    assert np.linalg.norm(gaps, axis=-1).min(axis=(1, 2)).max() < 0.03


def test_the_head_swings_forward_on_vertebrae_that_turn_and_shift(performed, changed):
    neck = performed("head-neck").performers[0].original
    assert not np.ptp(neck.position[:, 0], axis=0).any()
    assert (np.degrees(kinematics.bends(neck)).max(axis=0)[1:] > 3).all()
    joints, children = neck.skeleton.joints[1:], np.arange(1, 9)
    shifts = np.linalg.norm(
        world_points(neck, children, joints) - world_points(neck, children - 1, joints), axis=-1
    )
    assert 1e-3 < shifts.max() < 5e-3

    def nod(motion):
        return -np.degrees(np.arcsin(matrices(motion.performers[0].orientation)[:, HEAD, 2, 0]))

    full = nod(performed("head-neck")).max()
    assert 60 < full < 85
    assert 0.4 < nod(changed("head-neck", "speed = 7")).max() / full < 0.7
    assert nod(changed("head-neck", "direction = [-1, 0, 0]")).min() < -45


def test_another_body_takes_the_seat(read):
    small = read('extends = "crash"', "mine.toml", diver="slight-woman")
    assert small.performers[0].mass.sum() < 55
    assert forward(small, PELVIS) < 0.15


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("speed = -1", ":2: speed"),
        ('without = ["belt.knee"]', ":2: .*nothing inherited is called 'knee'"),
        ("[panel.roof]\nface = [[0, 1], [0, 1]]", ":3: .*0.01 m apart"),
        ('without = ["vehicle"]', "needs a vehicle"),
        ("[belt.lap]\nto = { at = [-0.17, -0.32, 0.12] }", "three points in one line"),
    ],
)
def test_a_faulty_scene_is_explained(changed, text, message):
    with pytest.raises(BadInput, match=message):
        changed("crash", text)


def test_scenes_are_listed_and_a_dive_of_the_same_name_wins(divesim, home):
    rows = json.loads(divesim("list", "scenes", "--json").out)
    assert [row["name"] for row in rows] == ["crash", "head-neck", "parachute"]
    (home / "content" / "dives").mkdir(parents=True)
    (home / "content" / "dives" / "crash.toml").write_text('extends = "307C-10m"')
    assert divesim("export", "crash", "-o", home / "dive.motion").status == 0
    assert read_recording(home / "dive.motion").title.startswith("307C")


def test_a_recording_keeps_what_stretches(performed, tmp_path):
    jump = performed("parachute")
    write_recording(tmp_path / "jump.motion", jump)
    back = read_recording(tmp_path / "jump.motion")
    assert back.setting == jump.setting
    for before, after in zip(jump.props, back.props, strict=True):
        assert (corners(before) == corners(after)).all()


def test_a_film_of_a_scene_is_in_slow_motion(divesim, tmp_path):
    film = tmp_path / "neck.mp4"
    assert divesim("render", "head-neck", "-o", film, "--size", "64x48").status == 0
    with av.open(film) as opened:
        assert opened.duration / 1e6 > 2.9
