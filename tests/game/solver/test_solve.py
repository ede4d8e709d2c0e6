"""Solving, through the commands that users call."""

import json
import re
import runpy
import subprocess
import sys

import numpy as np
import pytest

from divesim.game.apparatus.place import place_named
from divesim.game.content import BUILT_IN
from divesim.game.content.reader import read
from divesim.game.dives.dive import Dive
from divesim.game.dives.library import Library
from divesim.game.solver import batch, cache, rebuild, solve
from divesim.game.solver.objective import Objective
from divesim.game.solver.search import Problem, descend, evolve, explore


@pytest.fixture
def junior(home):
    folder = home / "content" / "divers"
    folder.mkdir(parents=True)
    (folder / "junior.toml").write_text('sex = "female"\nheight = 1.52\nmass = 44\n')
    return "junior"


@pytest.fixture
def short_table(monkeypatch):
    dives = [Library().dive(name) for name in ("102B", "203C", "409B")]
    rows = [(dive.number, place_named("5m")) for dive in dives]
    monkeypatch.setattr("divesim.game.rules.difficulty.table_rows", lambda: rows)


@pytest.mark.parametrize("number", ["104B", "302C", "213B", "623C", "5221D"])
def test_an_unshipped_dive_is_learnt_and_passes_the_referee(
    divesim, junior, shared, tmp_path, number
):
    trace = tmp_path / "trace.npz"
    run = divesim("simulate", number, "--from", "10m", "--diver", junior, "--trace", trace)
    assert run.status == 0
    assert "Learning" in run.err
    assert not runpy.run_path(str(shared / "tools" / "referee.py"))["main"](trace, number, "10m")


def test_a_seed_repeats_and_the_written_file_is_robust(divesim, tmp_path):
    texts = []
    for folder in (tmp_path / "first", tmp_path / "second"):
        run = divesim("solve", "304B", "--from", "7.5m", "--seed", 3, "--out", folder, "--json")
        (result,) = json.loads(run.out)
        assert (run.status, result["solved"], result["from"]) == (0, True, "7.5m")
        texts.append((folder / "304B-7.5m.toml").read_text("utf-8"))
    assert texts[0] == texts[1]
    dive, library = read(folder / "304B-7.5m.toml", Dive), Library()
    assert Objective(dive, library.diver(), library.pool()).failing(dive.states) is None


def test_solving_keeps_a_copy_of_the_file_it_replaces(divesim, tmp_path):
    mine = '# my notes\nnumber = "403C"\n'
    (tmp_path / "403C-10m.toml").write_text(mine)
    assert divesim("solve", "403C", "--out", tmp_path).status == 0
    assert (tmp_path / "403C-10m.toml.1.bak").read_text() == mine


def test_an_adapted_technique_is_cached_and_a_damaged_or_stale_one_is_solved_again(
    divesim, junior, home
):
    def simulate():
        run = divesim("simulate", "403B", "--diver", junior, "--json")
        assert run.status == 0
        return "Learning" in run.err, json.loads(run.out)

    learnt, first = simulate()
    assert learnt
    assert simulate() == (False, first)
    (cached,) = (home / "cache").rglob("*.toml")
    good = cached.read_text("utf-8")
    for bad in ("", good[: len(good) // 2], good.replace("hip_flexion = 111", "hip_flexion = 9")):
        cached.write_text(bad, "utf-8")
        assert simulate() == (True, first)


def test_an_edit_is_kept_when_another_diver_adapts_the_technique(divesim, junior, home, tmp_path):
    (home / "content" / "dives").mkdir()
    (home / "content" / "dives" / "flat-feet.toml").write_text(
        'extends = "403B-10m"\n[[state]]\nname = "Entry"\npose = { ankle_flexion = 0 }\n'
    )
    toes = []
    for name in ("403B-10m", "flat-feet"):
        assert (
            divesim("simulate", name, "--diver", junior, "--trace", tmp_path / "t.npz").status == 0
        )
        trace = np.load(tmp_path / "t.npz")
        turns = trace["orientation"][np.searchsorted(trace["time"], trace["entry_time"])]
        shank, foot = (turns[list(trace["segments"]).index(x)] for x in ("shank_l", "foot_l"))
        toes.append(np.degrees(2 * np.arccos(min(abs(shank @ foot), 1))))
    assert toes == pytest.approx([60, 0], abs=8)


def test_a_dive_beyond_the_diver_is_refused_in_numbers(divesim, tmp_path):
    run = divesim("solve", "409B", "--from", "5m", "--out", tmp_path, "--json")
    (result,) = json.loads(run.out)
    assert (run.status, result["solved"]) == (1, False)
    needed, reached = map(int, re.findall(r"(?:about|reached) (\d+)", result["reason"]))
    assert needed > 1.15 * reached > 50
    assert result["rollouts"] < 1000
    assert not list(tmp_path.iterdir())


def test_ctrl_c_loses_nothing_and_all_resumes(divesim, short_table, tmp_path, monkeypatch):
    learn, asked = batch.learn, []

    def interrupted(dive, *arguments):
        asked.append(str(dive.number))
        if len(asked) == 2:
            raise KeyboardInterrupt
        return learn(dive, *arguments)

    monkeypatch.setattr(batch, "learn", interrupted)
    assert divesim("solve", "--all", "--out", tmp_path).status == 130
    assert [path.name for path in tmp_path.iterdir()] == ["102B-5m.toml"]
    for _ in range(2):
        results = json.loads(divesim("solve", "--all", "--out", tmp_path, "--json").out)
        assert [result["solved"] for result in results] == [True, True, False]
    assert asked == ["102B", "203C", "203C", "409B"]


def test_a_cluster_finishes_when_a_worker_is_killed_midway(divesim, tmp_path):
    distributed = pytest.importorskip("distributed")
    numbers = ["102B", "202C", "302B", "402B", "403C", "303B", "203C", "103B"]
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as watcher,
    ):
        arguments = ["--from", "5m", "--out", tmp_path / "far", "--json"]
        command = [sys.executable, "-m", "divesim", "solve", *numbers, *arguments]
        command += ["--scheduler", cluster.scheduler_address]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
            while b" from 5m" not in (line := run.stderr.readline()):
                assert line, "the command ended before its first result"
            busy = next(address for address, tasks in watcher.processing().items() if tasks)
            worker = next(n for n in cluster.workers.values() if n.worker_address == busy)
            worker.process.process.kill()
            out, _ = run.communicate(timeout=120)
    assert run.returncode == 0
    assert [(result["number"], result["solved"]) for result in json.loads(out)] == [
        (number, True) for number in numbers
    ]
    divesim("solve", "303B", "--from", "5m", "--out", tmp_path / "near")
    here, there = (tmp_path / folder / "303B-5m.toml" for folder in ("near", "far"))
    assert here.read_bytes() == there.read_bytes()


def test_a_scheduler_address_that_makes_no_sense_is_bad_input(divesim):
    pytest.importorskip("distributed")
    run = divesim("solve", "103B", "--scheduler", "nonsense://127.0.0.1:1")
    assert run.status == 2
    assert "no Dask scheduler" in run.err


@pytest.mark.parametrize("search", [descend, explore, lambda *x: evolve(*x[:2], 0.1, x[2])])
def test_each_search_brings_curved_measures_into_their_bands(search):
    def measure(points):
        x, y, z = points.T
        return 20 * np.stack([x * y, np.sin(3 * y) + z, x - z], axis=1)

    problem = Problem(measure, np.array([6, 27, -np.inf]), np.array([6.5, 28, 0]))
    found = search(problem, np.array([0.9, 0.1, 0.2]), np.random.default_rng(0))
    point = next(point for point, cost in found if cost < 0.01)
    assert np.abs(problem.misses(measure(point[None]))).max() < 0.1
    assert ((point >= 0) & (point <= 1)).all()


def test_exploring_crosses_bumps_that_stop_a_descent():
    def measure(points):
        return 100 * (points - 0.8) + 2 * np.sin(150 * points.sum(axis=1, keepdims=True))

    problem = Problem(measure, np.full(30, -2.5), np.full(30, 2.5))
    costs = [
        min(cost for _, cost in search(problem, np.full(30, 0.3), np.random.default_rng(0)))
        for search in (descend, explore)
    ]
    assert costs[1] < 0.1 < costs[0]


def test_a_technique_is_adapted_whatever_its_states_are_called(divesim, junior, tmp_path):
    text = (BUILT_IN / "dives" / "403B-10m.toml").read_text("utf-8")
    renamed = re.sub(r'(?m)^name = "(.*)"', lambda name: f'name = "{name[1][::-1]}"', text)
    (tmp_path / "renamed.toml").write_text(renamed, "utf-8")
    own, usual = (
        json.loads(divesim("simulate", name, "--diver", junior, "--json").out)
        for name in (tmp_path / "renamed.toml", "403B-10m")
    )
    assert [x["name"][::-1] for x in own.pop("states")] == [x["name"] for x in usual.pop("states")]
    assert own == usual


def test_more_effort_searches_on_where_the_usual_search_gives_up(divesim, tmp_path, monkeypatch):
    monkeypatch.setattr(solve, "BUDGET", 150)
    asked = "solve", "409B", "--from", "5m", "--out", tmp_path, "--json", "--effort"
    usual, harder = (json.loads(divesim(*asked, x).out)[0]["rollouts"] for x in (1, 3))
    assert usual < 300 and 450 <= harder < 600


def test_a_rebuild_starts_from_no_shipped_technique_and_resumes_to_the_same_files(
    divesim, tmp_path, monkeypatch
):
    few = {name: cache.shipped()[name] for name in ("403B-10m", "402C-7.5m")}
    monkeypatch.setattr(rebuild, "shipped", lambda: few)
    monkeypatch.setattr(cache, "shipped", lambda: pytest.fail("a shipped technique was used"))
    assert divesim("solve", "--rebuild", "--out", tmp_path).status == 0
    whole = {path.stem: path.read_bytes() for path in tmp_path.glob("*.toml")}
    assert whole.keys() == few.keys()

    (tmp_path / "403B-10m.toml").unlink()
    results = json.loads(divesim("solve", "--rebuild", "--out", tmp_path, "--json").out)
    assert [bool(each["rollouts"]) for each in results] == [True, False]
    assert {path.stem: path.read_bytes() for path in tmp_path.glob("*.toml")} == whole
