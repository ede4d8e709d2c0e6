"""Every shipped dive obeys physics and is the dive that it says, judged from its poses alone."""

import re
import runpy
import tomllib
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.schedule import GRAVITY, STEP
from divesim.game.apparatus.place import PLACES
from divesim.game.athlete.joints import AXES, SEGMENTS
from divesim.game.dives.library import Library
from divesim.game.rules.number import Group, Position
from divesim.game.simulation.attempt import Setup
from divesim.game.simulation.measuring import PASSAGE
from divesim.game.simulation.record import in_still_water
from divesim.game.simulation.trace import write_trace
from divesim.game.solver.cache import shipped
from divesim.game.solver.objective import Objective

SHIPPED = {f"{dive.number}-{dive.place}-{dive.approach_used}": dive for dive in shipped().values()}
KNOWN_FAULTS = tomllib.loads(Path(__file__).with_name("known_faults.toml").read_text("utf-8"))


class Flown:
    def __init__(self, name):
        self.name, dive, library = name, SHIPPED[name], Library()
        self.dive, self.diver, self.pool = dive, library.diver(), library.pool()
        with in_still_water(Setup(dive, self.diver, "default", self.pool)) as attempt:
            while attempt.swimmer.wet < PASSAGE and not attempt.finished:
                attempt.world.step()
            self.hits = attempt.sense_log.metrics().hits
            self.motion, self.body = attempt.motion(), attempt.body
            self.limits = attempt.control.muscles["limit"]
        (performer,) = self.motion.performers
        self.position = performer.position
        turns = Rotation.from_quat(performer.orientation.reshape(-1, 4), scalar_first=True)
        self.axes = turns.as_matrix().reshape(-1, len(SEGMENTS), 3, 3)
        self.centre = self.body.mass @ self.position / self.body.mass.sum()
        self.takeoff, self.entry = (
            round(self.motion.first(kind).time / STEP) for kind in ("takeoff", "entry")
        )
        self.flight = slice(self.takeoff + 2, self.entry)

    def at(self, segment):
        return self.position[:, SEGMENTS.index(segment)]

    def axis(self, segment, column):
        return self.axes[: self.entry + 1, SEGMENTS.index(segment), :, column]

    def bend(self, upper, lower):
        cosine = (self.axis(upper, 2) * self.axis(lower, 2)).sum(axis=1)
        return np.degrees(np.arccos(cosine.clip(-1, 1)))[self.takeoff + 50 :]

    def angular_momentum(self):
        arm = self.position - self.centre[:, None]
        orbit = np.cross(arm, np.gradient(arm, STEP, axis=0)) * self.body.mass[:, None]
        skew = self.axes.swapaxes(2, 3) @ np.gradient(self.axes, STEP, axis=0)
        spin = (skew - skew.swapaxes(2, 3))[..., [2, 0, 1], [1, 2, 0]] / 2
        own = self.axes @ self.body.inertia @ spin[..., None]
        return (orbit + own[..., 0]).sum(axis=1)


@pytest.fixture(scope="module", params=SHIPPED)
def flown(request):
    return Flown(request.param)


def test_the_flight_is_a_free_fall_with_constant_spin(flown):
    time, centre = flown.motion.time[flown.flight], flown.centre[flown.flight]
    fit = np.polyfit(time, centre, 2)
    assert 2 * fit[0] == pytest.approx([0, 0, -GRAVITY], abs=0.02)
    assert np.abs(np.vander(time, 3) @ fit - centre).max() < 0.005

    momentum = flown.angular_momentum()[flown.flight]
    means = np.array([part.mean(axis=0) for part in np.array_split(momentum, 20)])
    mean = momentum.mean(axis=0)
    assert np.linalg.norm(means - mean, axis=1).max() < 0.02 * max(np.linalg.norm(mean), 30)


def test_the_platform_gives_all_the_speed_and_no_joint_passes_its_limit(flown):
    channels, mass = flown.motion.channels, flown.body.mass.sum()
    force = channels["contact_force"].values[: flown.takeoff + 2]
    velocity = (flown.centre[flown.takeoff + 2] - flown.centre[flown.takeoff + 1]) / STEP
    assert (force / mass - [0, 0, GRAVITY]).sum(axis=0) * STEP == pytest.approx(velocity, abs=0.2)
    assert not channels["contact_force"].values[flown.flight].any()
    assert 0.2 < velocity[0] < 2.6
    assert velocity[2] < (6.0 if flown.dive.place.springboard else 3.6)

    torque = channels["joint_torque"].values
    assert (torque >= -flown.limits[:, 0]).all()
    assert (torque <= flown.limits[:, 1]).all()
    low, high = np.transpose([axis.range for axis in AXES])
    angle = np.degrees(channels["joint_angle"].values[: flown.entry + 2])
    assert (angle > low - 12).all()  # the stops are soft, as ligaments are
    assert (angle < high + 12).all()


def test_it_is_the_dive_that_its_number_names(flown):
    number = flown.dive.number
    assert np.linalg.norm(flown.centre[200] - flown.centre[100]) < 0.02  # a balanced stance
    chest = flown.axis("chest", 2)
    pitch = np.unwrap(np.arctan2(chest[:, 0], chest[:, 2]))
    assert round((pitch[-1] - pitch[0]) * number.direction / np.pi) == number.half_somersaults
    line = (flown.at("head") - (flown.at("foot_l") + flown.at("foot_r")) / 2)[flown.entry]
    assert (line[2] < 0) == number.head_first
    past = np.degrees(np.arctan(line[0] / line[2])) * number.direction
    assert -45 < past < 20  # a diver who is still turning touches the water short
    assert not flown.hits

    twist = np.unwrap(np.arctan2(flown.axis("pelvis", 0)[:, 1], flown.axis("pelvis", 1)[:, 1]))
    assert np.degrees(abs(twist[-1] - twist[0])) == pytest.approx(180 * number.half_twists, abs=25)
    hip, knee = flown.bend("chest", "thigh_l").max(), flown.bend("thigh_l", "shank_l").max()
    assert {
        Position.STRAIGHT: hip < 60 and knee < 30,
        Position.PIKE: hip > 110 and knee < 30,
        Position.TUCK: hip > 110 and knee > 110,
        Position.FREE: True,
    }[number.position]


def test_it_survives_every_upset(flown):
    assert flown.dive.solved_for
    assert flown.dive.suits(flown.diver, flown.pool)
    assert Objective(flown.dive, flown.diver, flown.pool).failing(flown.dive.states) is None


def test_the_outside_referee_passes_it(flown, shared, tmp_path, capsys):
    write_trace(tmp_path / "trace.npz", flown.motion, flown.body)
    referee = runpy.run_path(str(shared / "tools" / "referee.py"))["main"]
    failed = referee(tmp_path / "trace.npz", str(flown.dive.number), flown.dive.place.name)
    assert not failed, capsys.readouterr().out


def test_the_outside_coach_finds_no_new_fault(flown, shared, tmp_path, capsys, monkeypatch):
    write_trace(tmp_path / "trace.npz", flown.motion, flown.body)
    monkeypatch.syspath_prepend(shared / "tools")
    coach = runpy.run_path(str(shared / "tools" / "coach.py"))["main"]
    coach(tmp_path / "trace.npz", str(flown.dive.number), flown.dive.place.name)
    faults = re.findall(r"(?m)^FAIL ([^:]+):", capsys.readouterr().out)
    assert set(faults) <= set(KNOWN_FAULTS.get(flown.name, ()))


def test_the_shipped_dives_cover_every_group_position_and_place():
    dives = SHIPPED.values()
    assert sum(not dive.place.springboard for dive in dives) >= 80
    assert {(dive.number.group, dive.place) for dive in dives} == {
        (group, place)
        for group in Group
        for place in PLACES.values()
        if not (place.springboard and group.startswith("armstand"))
    }
    assert {dive.number.position for dive in dives} == set(Position)
    finals = ["403B", "307C", "5231D", "207C", "407C", "5253B", "6243D"]
    assert {f"{number}-10m-standing" for number in finals} <= set(SHIPPED)
    assert {"107B-10m-running", "5154B-10m-running", "5152B-3m-running"} <= set(SHIPPED)
