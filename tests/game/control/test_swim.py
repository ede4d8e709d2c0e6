"""After any dive, the diver comes back to the surface and stays there."""

import numpy as np
import pytest

from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.joints import SEGMENTS
from divesim.game.dives.library import Library
from divesim.game.dives.technique import State, Until
from divesim.game.simulation.attempt import Attempt, Setup
from divesim.game.simulation.record import report_of

# Waves do not move a diver, so these can be coarse.
DEEP = Pool(length=10, width=8, column_size=0.25, agitation=0)
CRAMPED = Pool(length=8, width=8, depth=3, overhang=1, column_size=0.25, agitation=0)
HEAD, PELVIS = SEGMENTS.index("head"), SEGMENTS.index("pelvis")


def attempt_at(name, diver="default", pool=DEEP, change=lambda states: states):
    library = Library()
    dive = library.dive(name)
    dive = dive.model_copy(update={"states": change(dive.states)})
    return Attempt(Setup(dive, library.diver(diver), diver, pool))


@pytest.mark.parametrize(
    ("name", "diver", "pool"),
    [
        ("307C", "default", DEEP),
        ("5253B", "default", DEEP),
        ("203C-1m", "default", DEEP),
        ("102C", "tall-man", DEEP),
        ("403B", "slight-woman", DEEP),
        ("207B", "default", CRAMPED),
        ("102C", "default", CRAMPED),
    ],
)
def test_the_diver_surfaces_and_stays_afloat_head_up(name, diver, pool):
    with attempt_at(name, diver, pool) as attempt:
        attempt.finish()
        surfaced = attempt.motion().first("surface").time
        assert attempt.world.time - surfaced == pytest.approx(1, abs=0.01)
        attempt.world.advance(4)
        motion, limit = attempt.motion(), attempt.control.muscles["limit"]
    position = motion.performers[0].position
    assert 2 < surfaced - motion.first("entry").time < 6
    afloat = position[motion.time > surfaced + 1]
    assert afloat[:, HEAD, 2].mean() > 0.03
    assert afloat[:, HEAD, 2].min() > -0.1
    assert (afloat[:, HEAD, 2] - afloat[:, PELVIS, 2]).mean() > 0.45
    assert position[position[..., 2] < 0][:, 0].min() > -pool.overhang
    torque = motion.channels["joint_torque"].values
    assert np.all((torque >= -limit[:, 0]) & (torque <= limit[:, 1]))


def test_a_dive_whose_last_state_never_comes_still_ends_at_the_surface():
    def stuck(states):
        return [*states, State(name="Never")]

    with attempt_at("403B", change=stuck) as attempt:
        attempt.finish()
        assert attempt.swimmer.surfaced
        assert attempt.state == "Under water"


def test_a_dives_own_states_under_water_are_played_first():
    def longer(states):
        held = states[-1].model_copy(update={"until": Until(time=1.2)})
        return [*states[:-1], held, State(name="Star", pose={"shoulder_abduction": 90})]

    with attempt_at("403B", change=longer) as attempt:
        while not attempt.swimmer.cycle:
            attempt.world.step()
        assert attempt.state == "Star"
        assert attempt.swimmer.wet > 1.7


def test_the_verdict_does_not_wait_for_the_swim():
    with attempt_at("403B") as attempt:
        attempt.run_to_verdict()
        early = report_of(attempt).as_dict()
        assert attempt.swimmer.surfaced is None
        attempt.finish()
        late = report_of(attempt).as_dict()
    for key in ("marks", "score", "deductions", "states"):
        assert early[key] == late[key]
    assert early["water"]["splash_litres"] == late["water"]["splash_litres"] > 0
