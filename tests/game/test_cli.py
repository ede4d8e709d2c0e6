"""The commands, as users call them."""

import json
import re
from importlib import import_module
from pkgutil import iter_modules

import numpy as np
import pytest

from divesim.game import bench
from divesim.game.bench import suite
from divesim.game.content import BUILT_IN


def test_simulate_reports_a_dive_and_writes_its_trace(divesim, tmp_path):
    run = divesim("simulate", "5231d", "--json", "--trace", tmp_path / "trace.npz")
    assert run.status == 0
    report = json.loads(run.out)
    assert (report["number"], report["from"], report["diver"]) == ("5231D", "10m", "default")
    assert report["somersaults"] == pytest.approx(1.5, abs=0.05)
    assert report["twists"] == pytest.approx(0.5, abs=0.05)
    assert 0 < report["peak_torque_share"] <= 1
    assert report["score"] == pytest.approx(
        sum(sorted(report["marks"])[2:5]) * report["difficulty"]
    )
    assert report["water"]["columns"] >= 58_000
    trace = np.load(tmp_path / "trace.npz")
    assert trace["position"].shape == (len(trace["time"]), 15, 3)
    assert trace["takeoff_time"] < trace["entry_time"] < trace["time"][-1]


def test_simulate_says_in_words_what_was_done(divesim):
    assert "reverse 3½ somersaults, tuck" in divesim("simulate", "307C").out


def test_a_technique_that_does_another_dive_fails(divesim, tmp_path):
    text = (BUILT_IN / "dives" / "403B-10m.toml").read_text("utf-8")
    (tmp_path / "mine.toml").write_text(text.replace('"403B"', '"409B"'), "utf-8")
    run = divesim("simulate", tmp_path / "mine.toml", "--json")
    assert run.status == 1
    assert json.loads(run.out)["score"] == 0
    assert "different dive" in run.err


def test_a_diver_who_only_stands_there_fails(divesim, tmp_path):
    stand = 'number = "101A"\n[[state]]\nname = "Stand"\nlean = 0.05\nstiffness = 2.5\n'
    (tmp_path / "stand.toml").write_text(stand)
    run = divesim("simulate", tmp_path / "stand.toml")
    assert run.status == 1
    assert "no flight" in run.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate 707B", "first digit"),
        ("simulate 10B", "three or four digits"),
        ("simulate 403E", "position letter"),
        ("simulate swan", "no dive named 'swan'"),
        ("simulate 403B --from 11m", "--from takes"),
        ("simulate 403B --diver nobody", "no diver named"),
        ("simulate 612B --from 3m", "needs a platform"),
        ("render 403B -o x.png --size big", "--size takes"),
        ("solve", "either dives"),
        ("bench everything", "no benchmark"),
        ("score 307C 8 8 8 8", "3, 5 or 7 marks"),
    ],
)
def test_bad_input_gets_one_message(divesim, arguments, message):
    run = divesim(*arguments.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert len(run.err.splitlines()) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pose = { knee_flexion = 170 }", "outside a person's -3 to 150"),
        ("pose = { knee_flexon = 70 }", "did you mean 'knee_flexion'"),
        ("stiffness = 40", "stiffness"),
    ],
)
def test_a_broken_file_is_named_with_its_line(divesim, tmp_path, line, message):
    path = tmp_path / "broken.toml"
    path.write_text(f'number = "101A"\n[[state]]\nname = "Stand"\n{line}\n')
    run = divesim("simulate", path)
    assert run.status == 2
    assert re.match(rf"{re.escape(str(path))}:4: .*{message}", run.err)


def test_difficulty_and_score_follow_the_rule_book(divesim):
    assert json.loads(divesim("difficulty", "307c", "--json").out) == {"307C": 3.4}
    marks = [7.5, 8, 7, 7.5, 8.5, 7, 8]
    run = divesim("score", "307C", *marks, "--from", "3m", "--json")
    assert json.loads(run.out)["score"] == 80.5
    assert "= 46.00" in divesim("score", "307C", *marks, "--difficulty", 2).out


def test_list_shows_the_content(divesim):
    dives = json.loads(divesim("list", "dives", "--json").out)
    assert ("307C-10m", "307C", "10m") in [(d["name"], d["number"], d["from"]) for d in dives]
    divers = json.loads(divesim("list", "divers", "--json").out)
    assert len(divers) >= 4
    assert {diver["sex"] for diver in divers} == {"female", "male"}
    assert "default" in divesim("list", "pools").out


def test_bench_gives_each_cost_beside_its_baseline(divesim):
    (result,) = json.loads(divesim("bench", "simulation", "--json").out)
    assert list(result) == ["name", "unit", "value", "baseline", "baseline_value"]
    assert result["name"] == "simulation"


def test_every_benchmark_that_is_written_can_be_asked_for():
    modules = [
        import_module(f"divesim.game.bench.{each.name}") for each in iter_modules(bench.__path__)
    ]
    assert {module for module in modules if hasattr(module, "BENCHMARKS")} == set(suite.PARTS)


def test_a_scene_can_be_the_ghost_of_a_dive_at_a_chosen_moment(divesim, tmp_path):
    run = divesim("render", "403B", "--at", 1, "--ghost", "head-neck", "-o", tmp_path / "a.svg")
    assert run.status == 0, run.err


def test_the_manuals_technique_is_a_dive_and_stays_at_its_own_place(divesim, tmp_path):
    manual = (BUILT_IN.parent / "docs" / "content.md").read_text("utf-8")
    path = tmp_path / "mine.toml"
    path.write_text(re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert abs(json.loads(divesim("simulate", path, "--json").out)["entry_angle"]) < 20
    run = divesim("simulate", path, "--from", "10m")
    assert run.status == 2
    assert "holds a technique from 5m" in run.err


@pytest.mark.parametrize(
    ("number", "state", "message"),
    [
        ("612B", "pose = { shoulder_flexion = 170 }", "must point along the platform"),
        ("101A", "lean = 0.5\npose = { knee_flexion = 120, hip_flexion = 60 }", "cannot balance"),
    ],
)
def test_a_first_state_that_cannot_stand_is_bad_input(divesim, tmp_path, number, state, message):
    (tmp_path / "odd.toml").write_text(f'number = "{number}"\n[[state]]\nname = "Odd"\n{state}\n')
    run = divesim("simulate", tmp_path / "odd.toml")
    assert run.status == 2
    assert message in run.err
