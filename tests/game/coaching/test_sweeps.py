import csv
import json

import numpy as np
import pytest

from divesim import load
from divesim.engine.ecs.schedule import GRAVITY
from divesim.game.apparatus.place import PLACES
from divesim.game.coaching import advice, jump, planar, sweeps
from divesim.game.content import built_in
from divesim.game.dives.library import Library
from divesim.game.solver.template import Template


@pytest.fixture
def brief(monkeypatch):
    """Two rows of each study, with one short descent for each."""
    every = sweeps.retimed

    def ends(cases, *rest):
        return every({value: cases[value] for value in (min(cases), max(cases))}, *rest)

    monkeypatch.setattr(sweeps, "retimed", ends)
    monkeypatch.setattr(advice, "retimed", ends)
    monkeypatch.setattr(sweeps, "ROUNDS", 1)
    monkeypatch.setattr(jump, "BUDGET", 1)
    monkeypatch.setattr(planar, "GENERATIONS", 15)


@pytest.mark.parametrize("study", ["fulcrum", "mass"])
def test_a_softer_board_or_a_heavier_diver_presses_deeper_and_longer(divesim, brief, study):
    done = divesim("study", study, "--json")
    first, last = json.loads(done.out)
    assert done.status == 0 and "Re-timing" in done.err
    assert first[study] < last[study]
    assert first["depth"] < last["depth"] and first["contact"] < last["contact"]
    for row in (first, last):
        # The mass centre leaves the board about a metre over it, and then flies freely.
        assert row["height"] - row["speed"] ** 2 / (2 * GRAVITY) == pytest.approx(1, abs=0.2)


def test_a_jump_is_measured_as_simulate_does_and_retiming_raises_it(divesim):
    library = Library()
    dive = library.dive(built_in("studies/jump")["dive"], PLACES["3m"], "standing")
    template = Template(dive)
    takeoff = jump.Takeoff(
        template, template.point(dive.states), dive, library.diver(), library.pool()
    )
    before = takeoff.jump(takeoff.first_timing)
    report = json.loads(divesim("simulate", "101A-3m-standing", "--json").out)
    assert before.speed == pytest.approx(report["takeoff_velocity"][2], abs=0.01)
    # The toes are behind the tip, so they sink less. A foot's centre is 4 cm over its sole.
    (diver,) = load("101A-3m-standing").performers
    foot = diver.position[:800, diver.skeleton.names.index("foot_l"), 2]
    assert before.depth == pytest.approx(3.04 - foot.min(), abs=0.02)
    assert before.depth < report["board"]["deflection"]
    after = takeoff.jump(takeoff.improved(takeoff.first_timing, np.random.default_rng(0)))
    assert after.height > before.height and not after.faults


def test_the_takeoff_study_saves_both_sets_of_curves_and_ends_with_advice(divesim, brief, tmp_path):
    done = divesim("study", "takeoff", "-o", tmp_path / "t.csv")
    assert done.status == 0 and "Best for this diver: fulcrum" in done.out.splitlines()[-2]
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    curves = {key: np.array([row[key] for row in rows], float) for key in rows[0]}
    for who in ("", "model_"):
        impulse = GRAVITY * np.trapezoid(curves[f"{who}force"] - 1, curves["time"])
        assert impulse == pytest.approx(curves[f"{who}velocity"][-1], abs=0.15)
        assert impulse > 2 and curves[f"{who}knee"].max() > 45


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("fulcrum", "-o", "plot.pdf"), ".csv, .png or .svg"),
        (("takeoff", "--from", "10m"), "1m or 3m"),
        (("mass", "--fulcrum", 12), "from 1 (stiff) to 9 (soft)"),
        (("frequency", "--fulcrum", 0), "from 1 (stiff) to 9 (soft)"),
        (("fulcrum", "--diver", "heavy.toml", "--pool", "soft.toml"), "too heavy for this board"),
    ],
)
def test_bad_input_is_refused_before_any_work(divesim, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "heavy.toml").write_text('sex = "male"\nheight = 2.0\nmass = 130')
    (tmp_path / "soft.toml").write_text("[board]\nstiffness = 2000")
    done = divesim("study", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err and "Re-timing" not in done.err
    assert len(list(tmp_path.iterdir())) == 2
