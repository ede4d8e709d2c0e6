"""What a chart's performers and its ball do."""

import numpy as np
import pytest

from divesim.engine.math.quaternions import angle, inverse, multiply, rotate
from divesim.engine.motion.figures import world_points
from divesim.game.api.sources import Request, motion_of
from divesim.game.athlete.joints import SEGMENTS

HAND, FOOT = SEGMENTS.index("hand_r"), SEGMENTS.index("foot_l")
NOD = """
[clip.nod]
loop = true
length = 0.8
key = [{ time = 0 }, { time = 0.4, pose = { neck_flexion = 40 } }]
[clip.bowed]
pose = { neck_flexion = 60 }
"""


def hips(motion, who=0):
    performer = motion.performers[who]
    return world_points(performer, slice(1), performer.skeleton.joints[:1])[:, 0]


def headings(motion):
    x, y, _ = rotate(motion.performers[0].orientation[:, 0], (0, 1, 0)).T
    return np.degrees(np.unwrap(np.arctan2(-x, y)))


def neck(motion):
    turns = motion.performers[0].orientation
    return np.degrees(angle(turns[:, 1], turns[:, 2]))


def test_a_performer_is_at_each_key_on_time_and_waits_between_equal_ones(play):
    keys = {0: [0, 0], 1: [0, 0], 3: [4, 1], 4.5: [4, 5], 6: [-1, 5]}
    text = ",".join(f"{{ time = {time}, at = {at} }}" for time, at in keys.items())
    motion = play(text, head='units = "yards"\norigin = [10, 0]')
    for time, at in (keys | {0.5: [0, 0]}).items():
        assert motion.sample(hips(motion), time)[:2] / 0.9144 - (10, 0) == pytest.approx(
            at, abs=1e-6
        )


def test_headings_turn_the_short_way_and_else_follow_the_path(play):
    turning = play(
        '{ time = 0, heading = 170, clip = "bowed" }, { time = 2, heading = -150 }', head=NOD
    )
    assert headings(turning)[[0, 50, 100]] == pytest.approx([170, 190, 210], abs=0.5)
    corner = play(
        '{ time = 0, at = [0, 0], clip = "bowed" }, '
        "{ time = 3, at = [3, 0] }, { time = 6, at = [3, 3] }",
        head=NOD,
    )
    x, y, _ = np.gradient(hips(corner), axis=0).T
    assert headings(corner) == pytest.approx(np.degrees(np.arctan2(y, x)), abs=0.1)
    assert headings(corner)[150] == pytest.approx(45)


def test_a_loop_repeats_and_does_not_restart_at_a_key_that_keeps_it(play):
    once = play('{ time = 0, clip = "nod" }, { time = 3 }', head=NOD)
    again = play('{ time = 0, clip = "nod" }, { time = 1.1, clip = "nod" }, { time = 3 }', head=NOD)
    assert neck(again) == pytest.approx(neck(once))
    assert neck(once)[[0, 20, 40, 60, 140]] == pytest.approx([0, 40, 0, 40, 40], abs=0.1)


def test_a_change_of_clip_blends_for_as_long_as_its_key_says(play):
    keys = '{ time = 0, clip = "bowed" }, { time = 1, clip = "still", blend = 1 }, { time = 3 }'
    bent = neck(play(keys, head=NOD + "[clip.still]"))
    assert bent[[50, 75, 100]] == pytest.approx([60, 30, 0], abs=0.01)
    assert np.abs(np.diff(bent)).max() < 2


def test_a_gesture_moves_only_its_own_joints_and_ends(play):
    keys = "{ time = 0, at = [0, 0] }, { time = 1%s }, { time = 2%s }, { time = 4, at = [5, 0] }"
    motion = play(keys % ("", ""), keys % (', gesture = "wave"', ', gesture = "none"'))
    apart = np.linalg.norm(np.subtract(*(each.position for each in motion.performers)), axis=-1)
    assert apart[75, HAND] > 0.8
    assert apart[:, FOOT].max() < 1e-9 and apart[:50].max() < 1e-9 and apart[120:].max() < 1e-9


@pytest.mark.parametrize(
    ("clip", "end", "heading", "steps_a_minute"),
    [
        ("walk", [2.4, 0], "", (70, 100)),
        ("walk", [5.6, 0], "", (105, 130)),
        ("walk", [-3.5, 0], ", heading = 0", (85, 115)),
        ("run", [12, 0], "", (150, 185)),
        ("run", [0, 32], "", (210, 280)),
        ("shuffle", [2, 4], ", heading = 0", (140, 220)),
    ],
)
def test_feet_stand_on_the_ground_and_do_not_skate(play, soles, clip, end, heading, steps_a_minute):
    motion = play(
        f'{{ time = 0, at = [0, 0], clip = "{clip}"{heading} }}, '
        f"{{ time = 4, at = {end}{heading} }}"
    )
    skin = soles(motion.performers[0])
    lowest = skin[..., 2].min(axis=1)
    assert lowest.min() > -0.01
    assert np.ptp(hips(motion)[:, 2]) < 0.13
    if clip == "run":
        assert 0.2 < np.mean(lowest > 0.025) < 0.7  # both feet are off the ground for a while
    else:
        assert lowest.max() < 0.03
    touching = (skin[1:, :, 2] < 0.012) & (skin[:-1, :, 2] < 0.012)
    slip = 50 * np.linalg.norm(np.diff(skin[..., :2], axis=0), axis=-1)[touching]
    assert slip.mean() < 0.05 * np.hypot(*end) / 4 + 0.02

    lead = (motion.performers[0].position[:, FOOT] - hips(motion))[:, :2] @ end
    swings = np.flatnonzero(np.diff((lead > lead.mean()).astype(int)) == 1)
    assert steps_a_minute[0] < 2 * 60 * 50 / np.diff(swings).mean() < steps_a_minute[1]


@pytest.mark.parametrize("flight", [0.6, 2.0])
def test_the_ball_stays_in_hand_and_falls_freely_between_holders(play, flight):
    motion = play(
        "{ time = 0, at = [0, 0] }, { time = 4, at = [4, 0] }",
        '{ time = 0, at = [9, 3], clip = "run" }, { time = 4, at = [20, 8] }',
        head=f"""ball.keys = [
            {{ time = 0, holder = "A" }},
            {{ time = 3, holder = "B", flight = {flight} }},
            {{ time = 4, at = [22, 8], flight = 0.3 }},
        ]""",
    )
    ball, thrown = motion.props[0].position[:, 0], round(50 * (3 - flight))
    for holder, frames in zip(motion.performers, (slice(thrown + 1), slice(150, 186)), strict=True):
        grip = ball - holder.position[:, HAND]
        grip = rotate(inverse(holder.orientation[:, HAND]), grip)[frames]
        assert np.ptp(grip, axis=0).max() < 1e-6 and np.linalg.norm(grip[0]) < 0.12
    arc = ball[thrown:151]
    assert np.diff(arc, 2, axis=0) * 50**2 - (0, 0, -9.81) == pytest.approx(0 * arc[2:], abs=1e-6)
    assert arc[len(arc) // 2, 2] - arc[[0, -1], 2].mean() == pytest.approx(9.81 * flight**2 / 8)
    assert ball[-1] == pytest.approx([22, 8, 0.085])


@pytest.fixture
def stroll(play, divesim, write, tmp_path):
    """Two strides of a walk along +y, as a BVH file beside the chart."""
    chart = write("{ time = 0, at = [3, 1] }, { time = 2.08, at = [3, 3.56] }")
    assert divesim("export", chart, "-o", tmp_path / "stroll.bvh").status == 0
    return motion_of(Request(str(chart)))


def test_a_clip_corrects_the_frame_time_of_its_capture(play, stroll):
    motion = play(
        '{ time = 0, at = [0, 0], heading = 0, clip = "quick" }, { time = 1.2 }',
        head='clip.quick = { bvh = "stroll.bvh", fps = 100 }',
    )
    assert hips(motion)[52, :2] == pytest.approx([2.56, 0], abs=0.2)  # in half of its 2.08 s


def test_a_capture_plays_as_it_was_made_and_keeps_its_travel(play, stroll):
    motion = play(
        '{ time = 0, at = [1, 1], heading = 180, clip = "stroll.bvh" }, '
        '{ time = 3, clip = "stand" }'
    )
    made, played = (each.performers[0].orientation[:105] for each in (stroll, motion))
    knees = [multiply(inverse(x[:, FOOT - 2]), x[:, FOOT - 1]) for x in (made, played)]
    assert np.degrees(angle(*knees)).max() < 2
    assert hips(motion)[-1, :2] == pytest.approx([1 - 2.56, 1], abs=0.2)


def test_a_looping_capture_is_paced_by_the_path(play, stroll, soles):
    motion = play(
        '{ time = 0, at = [0, 0], clip = "mine" }, { time = 6, at = [5, 0] }',
        head='clip.mine = { bvh = "stroll.bvh", loop = true, start = 0.5 }',
    )
    assert hips(motion)[300, :2] == pytest.approx([5, 0], abs=0.05)
    skin = soles(motion.performers[0])
    touching = (skin[1:, :, 2] < 0.012) & (skin[:-1, :, 2] < 0.012)
    assert 50 * np.linalg.norm(np.diff(skin[..., :2], axis=0), axis=-1)[touching].mean() < 0.1


@pytest.mark.parametrize(("dive", "place", "lane"), [("307C", "10m", 0.5), ("103B", "3m", 0)])
def test_a_dive_is_the_simulation_itself(play, dive, place, lane):
    alone = motion_of(Request(f"{dive}-{place}"))
    motion = play(
        f"{{ time = 0, at = [-4.5, 0, {place[:-1]}] }}, "
        f'{{ time = 4, clip = "{dive}", lane = {lane} }}',
        head=f'setting = "pool"\nfrom = "{place}"',
    )
    for moment in (4.8, 5.6, 6.4, 7.2, 9):
        ours, theirs = (
            motion.pose(motion.performers[0], moment),
            alone.pose(alone.performers[0], moment - 4),
        )
        assert ours[0] - (0, lane, 0) == pytest.approx(theirs[0], abs=0.002)
        if place == "3m":
            boards = motion.pose(motion.props[-1], moment), alone.pose(alone.props[0], moment - 4)
            assert boards[0][0] == pytest.approx(boards[1][0], abs=1e-6)
    assert motion.first("entry").time == pytest.approx(4 + alone.first("entry").time)
    assert np.abs(np.diff(hips(motion)[:220], axis=0)).max() < 0.04  # no jump into the stance
