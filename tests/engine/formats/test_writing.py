"""Seeded properties of random skeletons in random motion."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.formats import joints, tables
from divesim.engine.formats.bvh_poses import read
from divesim.engine.formats.bvh_text import parse
from divesim.engine.formats.keyframes import Deviation, compressed, every_frame
from divesim.engine.math.quaternions import angle
from divesim.engine.motion import Motion, Performer
from divesim.engine.motion.figures import Y_UP, leaves, transformed, world_points

SEEDS = range(20)


def posed(skeleton, translations, rotations):
    """Each joint's place and turn, from its own in its parent's axes, by SciPy."""
    places, turns = [], []
    for parent, move, turn in zip(skeleton.parents, translations, rotations, strict=True):
        places.append(move if parent < 0 else places[parent] + turns[parent].apply(move))
        turns.append(turn if parent < 0 else turns[parent] * turn)
    orientation = np.stack([turn.as_quat(scalar_first=True) for turn in turns], axis=1)
    return Performer("it", skeleton, np.stack(places, axis=1), orientation)


def tumbler(seed, time):
    """Some joints are still, some swing or spin, some jitter, and a few slide."""
    random = np.random.default_rng(seed)
    count = random.integers(1, 16)
    parents = (-1, *(int(random.integers(max(at - 3, 0), at)) for at in range(1, count)))
    offsets = random.normal(0, 0.2, (count, 3))
    rest = offsets.copy()
    for joint, parent in enumerate(parents[1:], start=1):
        rest[joint] += rest[parent]
    names = tuple(f"joint{at}" for at in range(count))
    skeleton = Skeleton(names, parents, rest, rest, rest + random.normal(0, 0.1, (count, 3)))

    def wave(size):
        return size * np.sin(np.outer(time, random.uniform(0, 5, 3)) + random.uniform(0, 7, 3))

    moves = [x + wave(random.choice([0, 0, 0, 0.1]) if at else 3) for at, x in enumerate(offsets)]
    turns = []
    for swing, spin, jitter in random.choice(
        [(0, 0, 0), (1, 0, 0), (1, 9, 0), (1, 0, 0.01)], count
    ):
        vector = wave(swing) + random.normal(0, jitter, (len(time), 3)) + random.normal(size=3)
        turns.append(Rotation.from_rotvec(vector + np.outer(time, (spin, 0, 0))))
    return posed(skeleton, moves, turns)


def written(path, time, *performers):
    path.write_text("".join(tables.bvh(Motion(time, performers))), "utf-8")
    motion = read(path)
    return motion.time, [transformed(each, Y_UP.T, 0.01) for each in motion.performers]


def ends(performer):
    skeleton = performer.skeleton
    return world_points(performer, leaves(skeleton), skeleton.tips[leaves(skeleton)])


@pytest.mark.parametrize("seed", SEEDS)
def test_bvh_comes_back_within_a_hundredth_of_a_millimetre(tmp_path, seed):
    time = np.arange(60) / 30
    before = tumbler(seed, time)
    found, [after] = written(tmp_path / "a.bvh", time, before)
    order = [after.skeleton.names.index(name) for name in before.skeleton.names]
    assert found == pytest.approx(time, abs=1e-7)
    assert np.abs(after.position[:, order] - before.position).max() < 1e-5
    assert angle(after.orientation[:, order], before.orientation).max() < 1e-5
    assert np.abs(ends(after).sum(axis=1) - ends(before).sum(axis=1)).max() < 1e-4


@pytest.mark.parametrize("miss", [0, 1e-9, 1e-5, 1e-3, 0.05])
def test_bvh_angles_run_on_through_gimbal_lock(tmp_path, miss):
    """Three somersaults and two twists, while the tilt rises to a right angle and stays there."""
    time = np.linspace(0, 1, 401)
    tilt = np.interp(time, (0, 0.4, 0.6, 1), (0, 1, 1, 0)) * (np.pi / 2 - miss)
    turn = Rotation.from_euler("YXZ", np.c_[6 * np.pi * time, tilt, 4 * np.pi * time])
    origin = np.zeros((1, 3))
    rod = Skeleton(("rod",), (-1,), origin, origin, np.ones((1, 3)))
    before = posed(rod, [np.zeros((401, 3))], [turn])
    _, [after] = written(tmp_path / "a.bvh", time, before)
    assert np.abs(ends(after) - ends(before)).max() < 2e-4
    angles = parse(tmp_path / "a.bvh").values[:, 3:]
    assert np.abs(np.diff(angles, axis=0)).max() < 90
    if miss > 1e-4:
        assert angles[-1] == pytest.approx([1080, 0, 720], abs=1e-3)


def test_bvh_holds_several_performers_at_even_times(tmp_path):
    time = 5 + np.cumsum(np.random.default_rng(0).uniform(0.005, 0.015, 100))
    first, second = tumbler(1, time), tumbler(2, time)
    second = Performer("No {2}", second.skeleton, second.position, second.orientation)
    even, after = written(tmp_path / "a.bvh", time, first, second)
    assert [each.name for each in after] == ["it", "No__2_"]
    assert even[-1] == pytest.approx(np.ptp(time)) and after[1].skeleton.names[0] == "joint0"
    wanted = np.interp(even + time[0], time, second.position[:, 0, 0])
    assert after[1].position[:, 0, 0] == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("seed", SEEDS)
def test_compression_keeps_its_bound_and_reports_its_error(seed):
    random = np.random.default_rng(seed)
    time = np.cumsum(random.uniform(0.002, 0.008, 400))
    before = tumbler(seed, time)
    tolerance = Deviation(
        np.radians(random.choice([0.5, 3, 40])), random.choice([0.002, 0.0127, 0.5])
    )
    animation, reported = compressed(time, before, tolerance)

    moves = [
        np.column_stack([np.interp(time, time[frames], axis) for axis in values.T])
        for frames, values in animation.translations
    ]
    turns = [
        Slerp(time[frames], Rotation.from_quat(values, scalar_first=True))(time)
        if len(frames) > 1
        else Rotation.from_quat(values.repeat(len(time), axis=0), scalar_first=True)
        for frames, values in animation.rotations
    ]
    after = posed(before.skeleton, moves, turns)
    misses = np.hstack([after.position - before.position, ends(after) - ends(before)])
    worst = angle(after.orientation, before.orientation).max(), np.linalg.norm(misses, axis=2).max()
    assert worst[0] <= tolerance.angle and worst[1] <= tolerance.distance
    assert reported == pytest.approx(worst, abs=1e-6)
    assert animation.keys < every_frame(before).keys
    for _, values in animation.rotations:
        assert (np.vecdot(values[1:], values[:-1]) >= 0.5).all()  # at most 120 degrees apart


@pytest.mark.parametrize("seed", SEEDS)
def test_joints_that_are_left_stay_in_place(tmp_path, seed):
    time = np.arange(20) / 30
    before = tumbler(seed, time)
    names = before.skeleton.names
    removed = {
        *joints.motionless(before),
        *np.random.default_rng(seed).choice(len(names), 3).tolist(),
    }
    fewer = joints.without(before, joints.kept_ancestors(before.skeleton, removed))
    _, [after] = written(tmp_path / "a.bvh", time, fewer)
    assert set(after.skeleton.names) == set(names) - {names[at] for at in removed - {0}}
    kept = [names.index(name) for name in after.skeleton.names]
    assert np.abs(after.position - before.position[:, kept]).max() < 1e-5
