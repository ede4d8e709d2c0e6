"""A diver's own proportions, ranges and strength."""

import numpy as np
import pytest

import divesim
from divesim.game.athlete.body import build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import SEGMENTS

MAN = {"sex": "male", "height": 1.7, "mass": 65}


@pytest.fixture
def files(tmp_path):
    def write(joint):
        (tmp_path / "diver.toml").write_text(f'extends = "default"\n[[joint]]\n{joint}')
        (tmp_path / "dive.toml").write_text('extends = "403B-10m"\nwithout = ["solved_for"]\n')
        return {"dive": tmp_path / "dive.toml", "diver": tmp_path / "diver.toml"}

    return write


def column(result, channel, axis):
    found = result.motion.channels[channel]
    dry = result.motion.time < result.motion.first("entry").time
    return found.values[dry, found.columns.index(axis)]


def test_longer_limbs_keep_the_height_and_the_mass():
    usual, leggy = (build_body(Diver(**MAN, leg_length=x, arm_length=x)) for x in (1, 1.08))

    def span(body, upper, lower):
        return np.subtract(*body.skeleton.joints[[SEGMENTS.index(x) for x in (upper, lower)], 2])

    for limb in ("thigh_l", "foot_l"), ("upper_arm_r", "hand_r"):
        assert span(leggy, *limb) == pytest.approx(1.08 * span(usual, *limb))
    assert leggy.mass.sum() == pytest.approx(65)
    for end in np.min, np.max:
        assert end(leggy.bounds[..., 2]) == pytest.approx(end(usual.bounds[..., 2]), abs=0.005)


def test_a_stiff_joint_stops_at_its_own_range(files):
    stiff = divesim.simulate(**files('name = "hip_flexion"\nrange = [-30, 90]'))
    assert 85 < np.degrees(column(stiff, "joint_angle", "hip_flexion_r").max()) < 95


def test_a_weak_joint_gives_its_share_of_the_torque(files):
    peaks = [
        abs(column(divesim.simulate(**files(joint)), "joint_torque", "hip_flexion_l")).max()
        for joint in ('name = "hip_flexion"', 'name = "hip_flexion"\nstrength = 0.5')
    ]
    assert peaks[1] < 0.5 * 176 * 1.6 < peaks[0]  # N m, of the gymnast's limit in joints.toml


@pytest.mark.parametrize(
    ("joint", "message"),
    [
        ('name = "hip_flexon"', "did you mean 'hip_flexion'"),
        ('name = "hip_flexion"\nrange = [-30, 170]', "within a person's -30 to 145"),
        ('name = "knee_flexion"\nstrength = 1.5', "0.2 to 1"),
    ],
)
def test_limits_beyond_a_persons_are_refused_with_their_line(files, joint, message):
    with pytest.raises(divesim.BadInput, match=rf"diver.toml:\d: .*{message}"):
        divesim.simulate(**files(joint))
