import subprocess
import sys

import pytest

pytestmark = pytest.mark.windows

WORK = """
import os, pathlib, sys, time
from divesim.engine.runtime import watchdog
from divesim.engine.runtime.errors import BadInput

def work(heartbeat):
    runs = pathlib.Path("runs")
    runs.write_text(past := (runs.read_text() if runs.exists() else "") + "x")
    if sys.argv[1] == "refuse":
        raise BadInput("no such show")
    print(heartbeat.saved_state, flush=True)
    if not heartbeat.saved_state:
        heartbeat.save_state(b"plan")
    heartbeat.beat()
    if past == "x":
        os._exit(3)
    if past == "xx":
        time.sleep(60)

if __name__ == "__main__":
    watchdog.SILENCE, watchdog.FIRST_DELAY = 1, 0.01
    watchdog.keep_alive(work)
"""


def watch(folder, argument):
    (folder / "work.py").write_text(WORK)
    command = [sys.executable, "work.py", argument]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=50)


def test_work_that_dies_and_then_hangs_is_restarted_with_what_it_left(tmp_path):
    done = watch(tmp_path, "go")
    assert done.returncode == 0 and done.stdout.split() == ["None", "b'plan'", "b'plan'"]
    assert "in 0.01 s: it ended unexpectedly, with status 3" in done.stderr
    assert "in 0.02 s: it stopped responding" in done.stderr


def test_work_that_never_starts_is_not_tried_again(tmp_path):
    assert "BadInput: no such show" in watch(tmp_path, "refuse").stderr
    assert (tmp_path / "runs").read_text() == "x"
