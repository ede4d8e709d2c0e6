"""What `import divesim` gives, and the wheel that holds it."""

import inspect
import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import get_type_hints

import numpy as np
import pytest
import typer

import divesim as package
from divesim import BadInput, Failure, export, load, plot, render, simulate
from divesim.game.api.functions import DiveOptions, Options
from divesim.game.cli import app

ROOT = Path(__file__).parents[2]
STATE = """
import gc, logging, os, signal, sys, warnings
def state():
    return (
        dict(os.environ), os.getcwd(), sys.path[:], sys.stdout, sys.stderr, sys.excepthook,
        logging.root.handlers[:], logging.root.level, gc.isenabled(), gc.get_freeze_count(),
        gc.get_threshold(), signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM),
    )
before = state()
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def result():
    return simulate("103C", place="1m")


def run(script):
    """Run a script in a fresh Python, and give what it printed."""
    Path("script.py").write_text(script, "utf-8")
    names = ("OPENBLAS_NUM_THREADS", "PYTHONSAFEPATH")
    env = {key: value for key, value in os.environ.items() if key not in names}
    env |= {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, "script.py"], env=env, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def test_the_examples_run_beside_a_users_own_game_and_engine():
    for name in ("game", "engine", "content", "shaders"):
        Path(f"{name}.py").write_text("raise SystemExit('this is not part of DiveSim')")
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    printed = run("\n".join(re.findall(r"(?s)```python\n(.*?)```", page)))
    assert "105B from 3m failed" in printed and "--from takes" in printed and "N m" in printed
    assert all(Path(name).stat().st_size for name in ("dive.png", "dive.motion", "both.svg"))


def test_importing_loads_nothing():
    run(
        f"{STATE}filters, known = warnings.filters[:], set(sys.modules)\n"
        "import divesim\n"
        "assert (state(), warnings.filters) == (before, filters)\n"
        "loaded = {name.partition('.')[0] for name in set(sys.modules) - known}\n"
        "assert loaded - sys.stdlib_module_names == {'divesim'}, loaded\n"
    )


def test_calls_print_nothing_and_leave_the_process_as_it_was():
    assert not run(
        f"{STATE}import divesim, esper\n"
        "esper.switch_world('mine')\n"
        "motion = divesim.simulate('403B', place=5).motion\n"
        "divesim.render(motion, 'a.gif', size=(32, 32), speed=10, quality='low')\n"
        "divesim.export(motion, 'a.glb', compress=True)\n"
        "divesim.plot(motion, 'a.png')\n"
        "assert state() == before, set(state()[0].items()) ^ set(before[0].items())\n"
        "assert (esper.current_world, set(esper.list_worlds())) == ('mine', {'default', 'mine'})\n"
    )


def test_every_exported_name_is_there():
    assert all(getattr(package, name).__name__ == name for name in dir(package))
    assert not hasattr(package, "Request")


@pytest.mark.parametrize("function", [simulate, render, export, plot])
def test_keywords_mirror_the_commands_options(function):
    command = typer.main.get_command(app).commands[function.__name__]
    _, *options = (each.name for each in command.params)
    _, *keywords, _ = inspect.signature(function).parameters
    keywords += get_type_hints(DiveOptions if function is simulate else Options)
    assert set(keywords) == set(options) - {"json"}


def test_the_report_is_the_commands(result, divesim):
    report = result.report
    assert json.loads(divesim("simulate", "103C-1m", "--json").out) == report.as_dict()
    assert divesim("simulate", "103C-1m").out == f"{report}\n"
    assert result.motion.report == report.as_dict() and result.failed is None
    assert (report.place, report.states[0].name) == ("1m", "Stance")
    assert report.board.deflection == result.motion.channels["deflection"].values.max()


def test_a_recording_keeps_the_channels(result):
    written = export(result.motion, Path("a.motion"))
    assert (written.path, list(written.failures)) == (Path("a.motion"), [])
    for name, channel in load("a.motion").channels.items():
        assert channel.unit and channel.values.shape == (
            len(result.motion.time),
            len(channel.columns),
        )
        assert np.array_equal(channel.values, result.motion.channels[name].values)


def test_a_diver_who_never_flies_has_a_motion_and_no_report():
    Path("stays.toml").write_text('number = "101A"\n[[state]]\nname = "Stand"\nlean = 0.06\n')
    Path("tub.toml").write_text("length = 10\nwidth = 10\ncolumn_size = 0.25\n")
    result = simulate(Path("stays.toml"), pool=Path("tub.toml"))
    assert "no flight" in result.failed
    assert export(result.motion, "a.csv").failures == [result.failed]
    with pytest.raises(Failure, match="no flight"):
        result.report  # noqa: B018


def test_no_output_replaces_what_a_motion_was_made_from(parade):
    export(parade, "a.bvh")
    motion = load("a.bvh", units=1, bones=True)
    for each in (motion, replace(motion, title="Changed"), "a.bvh"):
        with pytest.raises(BadInput, match="one of the input files"):
            export(each, "a.bvh")


def test_numbers_of_any_type_give_the_same_report(result):
    fulcrum = result.report.board.fulcrum
    report = simulate("103C", place=np.int64(1), fulcrum=np.float32(fulcrum)).report
    assert json.dumps(report.as_dict()) == json.dumps(result.report.as_dict())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: simulate("307C", place="11m"), "--from takes 1m, 3m"),
        (lambda _: simulate(307), "dive takes text or a path, not 307"),
        (lambda _: simulate("707C"), "first digit"),
        (lambda _: simulate("307C", diver="nobody"), "no diver named"),
        (lambda _: simulate("307C", diver=""), "no diver named"),
        (lambda _: simulate("307C", approach="flying"), "'standing' or 'running', not 'flying'"),
        (lambda _: simulate("105B", fulcrum="5"), "fulcrum takes a number, not '5'"),
        (lambda _: simulate("105B", fulcrum=True), "fulcrum takes a number"),
        (lambda _: simulate("105B", fulcrum=np.nan), "--fulcrum takes a number from 1"),
        (lambda _: simulate("307C", height=10), "unknown keyword 'height'"),
        (lambda _: simulate("307C", content="gone"), "no content folder gone"),
        (lambda _: simulate("307C", content=[1]), "content takes"),
        (lambda _: load(None), "motion takes text or a path"),
        (lambda _: load("a\0.bvh"), "motion takes"),
        (lambda _: load("gone.motion"), "gone.motion"),
        (lambda _: load("403B", bones=True), "--bones is not for a dive"),
        (lambda m: render(m, "a.png", size="960x540"), "size takes 2 values, each a whole number"),
        (lambda m: render(m, "a.png", size=(960.5, 540)), "size takes 2 values"),
        (lambda m: render(m, "a.png", size=(1, 1)), "each side must be from"),
        (lambda m: render(m, "a.png", style="oil"), "unknown style 'oil': choose from skin,"),
        (lambda m: render(m, "a.png", quality="best"), "unknown quality"),
        (lambda m: render(m, "a.png", at=0), "--at must be from 10"),
        (lambda m: render(m, "a.png", diver="woman"), "--diver is not for a Motion"),
        (lambda m: render(m, "a.png", ghost_diver="woman"), "--diver is not for a Motion"),
        (lambda m: render(m, "a.png", overlay="force"), "needs a contact force"),
        (lambda m: render([m], "a.png"), "motion takes a Motion or text or a path"),
        (lambda m: export(m, "a.txt"), "the name must end in"),
        (lambda m: export(m, None), "output takes"),
        (lambda m: export(m, "a.csv", to_layout="atb"), "'calspan' or 'ucin'"),
        (lambda m: plot(m, "a.csv", performer="Al"), "unknown performer"),
    ],
)
def test_a_bad_value_is_bad_input(parade, call, message):
    with pytest.raises(BadInput, match=message):
        call(parade)
    assert not list(Path().iterdir())


def test_the_wheel_holds_only_the_one_package():
    builder = pytest.importorskip("hatchling.builders.wheel").WheelBuilder(str(ROOT))
    files = [Path(x.distribution_path) for x in builder.recurse_included_files()]
    assert {path.parts[0] for path in files} == {"divesim"} and len(files) == len(set(files))
    folders = {path.parts[1] for path in files if path.parts[2:]}
    assert folders == {"engine", "game", "shaders", "content"}
