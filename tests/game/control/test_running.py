"""The running approach: three steps, a hurdle from one foot, and a landing on both."""

import json

import numpy as np
import pytest

from divesim.engine.ecs.schedule import STEP
from divesim.game.apparatus.place import PLACES
from divesim.game.athlete.joints import SEGMENTS
from divesim.game.dives.library import Library
from divesim.game.simulation.attempt import Attempt, Setup


def run(divesim, *args):
    return json.loads(divesim("simulate", *args, "--json").out)


def stretches(holds):
    """Where each run of true values starts and ends."""
    return np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2)


@pytest.mark.parametrize("number", ["105B", "107B", "305B"])
def test_the_default_diver_steps_hurdles_and_leaves_as_elite_men_do(number):
    library = Library()
    dive = library.dive(number, PLACES["3m"])
    with Attempt(Setup(dive, library.diver(), "default", library.pool())) as attempt:
        attempt.run_to_verdict()
        motion, mass = attempt.motion(), attempt.body.mass
    position = motion.performers[0].position
    rising = np.gradient(mass @ position / mass.sum(), STEP, axis=0)[:, 2]
    airborne = stretches(~motion.channels["contact_force"].values.any(axis=1))
    (hurdle, landing), (takeoff, _), *_ = (ends for ends in airborne if np.ptp(ends) * STEP > 0.05)
    assert 4.0 <= -rising[landing - 2] <= 4.8
    assert 5.0 <= rising[takeoff + 1] <= 6.0

    left, right = (position[:, SEGMENTS.index(f"foot_{side}")] for side in "lr")
    leads = np.sign((left - right)[:hurdle, 0])[abs(left - right)[:hurdle, 0] > 0.25]
    assert leads[stretches(np.diff(leads, prepend=0) != 0)[:, 0]].tolist()[:3] == [1, -1, 1]
    assert right[hurdle, 2] - left[hurdle, 2] > 0.3
    assert abs(left - right)[landing, [0, 2]].max() < 0.04
    assert -0.35 < left[landing, 0] < 0


def test_left_out_the_approach_is_what_divers_use(divesim):
    assert run(divesim, "303C", "--from", "1m")["approach"] == "running"
    assert run(divesim, "403C", "--from", "1m")["approach"] == "standing"
    assert run(divesim, "107B", "--from", "10m")["approach"] == "running"
    assert run(divesim, "103B", "--from", "10m")["approach"] == "standing"


def test_a_hurdle_goes_higher_than_a_standing_start(divesim):
    standing, running = (
        run(divesim, "105B", "--from", "3m", "--approach", way) for way in ("standing", "running")
    )
    assert (standing["approach"], running["approach"]) == ("standing", "running")
    assert running["takeoff_velocity"][2] > standing["takeoff_velocity"][2] + 0.5
    assert running["board"]["deflection"] > standing["board"]["deflection"]


def test_another_diver_learns_her_own_hurdle(divesim):
    report = run(divesim, "103C", "--from", "1m", "--diver", "woman")
    assert report["approach"] == "running"
    assert report["somersaults"] == pytest.approx(1.5, abs=0.06)
    assert report["peak_torque_share"] <= 1


@pytest.mark.parametrize(("number", "place"), [("205C", "3m"), ("305C", "10m"), ("612B", "10m")])
def test_a_dive_that_nobody_runs_into_is_refused(divesim, number, place):
    result = divesim("simulate", number, "--from", place, "--approach", "running")
    assert result.status == 2
    assert "cannot be run into" in result.err


@pytest.mark.parametrize(
    ("state", "seconds"), [("Step 3", 0.3), ("Plant", 0.05), ("Plant", 0.7), ("Drive", 0.02)]
)
def test_a_mistimed_hurdle_is_a_poor_dive_and_no_explosion(divesim, tmp_path, state, seconds):
    file = tmp_path / "late.toml"
    file.write_text(
        f'extends = "107B-3m"\n[[state]]\nname = "{state}"\nuntil = {{ time = {seconds} }}\n'
    )
    result = divesim("simulate", file, "--json")
    assert "unstable" not in result.err
    if not result.out:  # he fell beside the board, and never reached the water
        assert result.status == 1 and "hit the" in result.err
        return
    report = json.loads(result.out)
    assert report["score"] < run(divesim, "107B-3m")["score"] - 10
    assert report["peak_torque_share"] <= 1
