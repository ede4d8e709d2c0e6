"""What every command does on a machine that is set up badly, or when it is stopped."""

import csv
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from divesim.engine.runtime.stopping import stoppable
from divesim.game.cli import process
from divesim.game.formats.recordings import read_recording, write_recording

ROOT = Path(__file__).parents[1]
RECORDING = ROOT / "tests" / "game" / "formats" / "version-1.motion"
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and signals")
TABLE = """segment,parent,joint_x,joint_y,joint_z,center_x,center_y,center_z,tip_x,tip_y,tip_z
post,,0,0,0,0,0,40,0,0,80
time,segment,x,y,z,alpha,beta,gamma
0,post,0,0,40,0,0,0
"""


def command(*arguments, stdout=subprocess.PIPE, **variables):
    words = [sys.executable, "-m", "divesim", *arguments]
    environment = os.environ | variables
    return subprocess.run(words, cwd=ROOT, env=environment, stdout=stdout, stderr=subprocess.PIPE)


def test_an_ascii_locale_gets_utf_8():
    done = command("list", "pools", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert done.returncode == 0 and "18 × 18" in done.stdout.decode()


@LINUX
def test_standard_output_on_a_full_disk_is_one_message():
    with Path("/dev/full").open("w") as full:
        done = command("list", "pools", stdout=full, PYTHONUNBUFFERED="")
    assert (done.returncode, done.stderr) == (1, b"stopped: No space left on device\n")


@pytest.mark.parametrize("has_cache", [True, False])
def test_a_read_only_install_finds_a_folder_for_its_kernels(home, monkeypatch, has_cache):
    monkeypatch.setattr(os, "access", lambda *_: False)  # a mode would not stop root
    monkeypatch.setattr(os, "environ", {"DIVESIM_HOME": str(home)})
    if not has_cache:
        (home / "cache").touch()
    process.prepare()
    folder = Path(os.environ["NUMBA_CACHE_DIR"])
    assert folder.is_dir() and folder.is_relative_to(home) == has_cache


@LINUX
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_stopped_command_leaves_only_the_old_file(divesim, tmp_path, monkeypatch, name):
    number, target = signal.Signals[name], tmp_path / "dive.csv"
    target.write_text("old")
    before = signal.signal(number, signal.SIG_DFL)  # the tests may be run under `nohup`
    monkeypatch.setattr("numpy.savetxt", lambda *_: signal.raise_signal(number))
    run = divesim("plot", RECORDING, "-o", target)
    signal.signal(number, before)
    assert (run.status, run.err.strip()) == (128 + number, "")
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"


@pytest.mark.parametrize("afterwards", [lambda: time.sleep(0.01), lambda: 1 / 0])
def test_an_interruption_that_python_drops_still_stops_the_work(afterwards):
    class Callback:
        def __del__(self):
            signal.raise_signal(signal.SIGTERM)

    with pytest.raises(SystemExit, match="143"), stoppable():
        Callback()
        for _ in range(500):
            afterwards()
        finished = True
    assert "finished" not in locals()


@pytest.mark.parametrize("name", ["plot", "export"])
def test_no_command_writes_over_what_it_reads(divesim, tmp_path, name):
    (path := tmp_path / "run.csv").write_text(TABLE)
    assert divesim(name, path, "-o", path).status == 2
    assert path.read_text() == TABLE


def test_a_table_of_too_many_lines_is_refused(divesim, tmp_path):
    (path := tmp_path / "run.csv").write_text(TABLE + "1\n" * 2_000_000)
    assert "at most 2,000,000 lines" in divesim("plot", path, "-o", tmp_path / "a.csv").err


def test_a_gif_too_large_for_memory_is_refused(divesim, tmp_path):
    run = divesim(
        "render", RECORDING, "-o", tmp_path / "a.gif", "--size", "4096x4096", "--speed", 0.1
    )
    assert run.status == 2 and "of memory" in run.err


@pytest.mark.filterwarnings("ignore:Glyph")
def test_names_stay_text_in_plots_and_messages(divesim, tmp_path):
    nasty = "=1+1\x1b[2J--><script>\x00"
    motion = read_recording(RECORDING)
    (diver,) = motion.performers
    names = tuple(f"{nasty}{'+-'[at % 2]}" for at in range(15))
    skeleton = replace(diver.skeleton, names=names)
    odd = replace(diver, name=nasty, look={}, channels={}, skeleton=skeleton)
    path = tmp_path / "odd.motion"
    write_recording(path, replace(motion, title=nasty, performers=(odd,), channels={}))

    for name in ("a.svg", "a.csv"):
        assert divesim("plot", path, "-o", tmp_path / name, "--only", "joint angle").status == 0
    assert not ElementTree.parse(tmp_path / "a.svg").findall(".//{*}script")
    headings = next(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert len(headings) == 15 and "=" not in "".join(headings)
    refused = divesim("plot", path, "-o", tmp_path / "a.csv", "--performer", "nobody")
    removed = divesim("export", path, "-o", tmp_path / "a.bvh", "--remove", "*")
    assert "\\x1b" in refused.err and "\\x1b" in removed.out
