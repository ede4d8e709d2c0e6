"""The real window: its start, its frames and its memory."""

import json
import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from divesim.game.bench.drawing import BUDGET
from divesim.game.bench.measure import Result, script

PANELS = {"side": "Technique", "plotting": True}
LIBRARIES = (
    "esper, imgui_bundle, moderngl, mujoco, numba, pydantic.main, pyglet.gl, pyrr, typer, "
    "scipy.fft, scipy.ndimage, scipy.spatial.transform, PIL.Image"
)


def start() -> Result:
    """Time the start, from launching Python to the end of the first frame."""
    ours = _session()["frames"][1]
    env, began = os.environ | {"PYGLET_SHADOW_WINDOW": "0"}, time.time()
    subprocess.run([sys.executable, "-c", f"import {LIBRARIES}"], env=env, check=True)
    return Result("start", "s", ours, "importing the libraries alone", time.time() - began)


def window() -> Result:
    """Time the mean frame in the slowest second of a dive, in the window as it first opens."""
    return Result("window", "ms", _slowest_second(_session()), *BUDGET)


def panels() -> Result:
    """Time the frames as `window` does, with the technique and the plots open."""
    return Result("panels", "ms", _slowest_second(_session(**PANELS)), *BUDGET)


def memory() -> Result:
    """Measure the peak resident memory at any frame of `window`, libraries included."""
    return Result("memory", "MB", max(_session()["resident"]) / 1e6, "the most allowed", 500)


def _slowest_second(session: dict[str, list[float]]) -> float:
    frames = np.array(session["frames"][1:])
    later = frames.searchsorted(frames[frames < frames[-1] - 1] + 1)
    first = np.arange(len(later))
    return 1000 * ((frames[later] - frames[first]) / (later - first)).max()


@cache
def _session(**settings: object) -> dict[str, list[float]]:
    with TemporaryDirectory() as home:
        (Path(home) / "settings").mkdir()
        (Path(home) / "settings" / "window.json").write_text(json.dumps(settings))
        return in_a_window(Path(home), script("timed", str(time.time())))


def in_a_window(home: Path, command: list[str]) -> Any:
    """Run a script in this folder, which is also its DIVESIM_HOME, and read its JSON."""
    env = os.environ | {"DIVESIM_HOME": str(home)}
    if sys.platform == "linux" and not env.get("DISPLAY"):
        env["PYGLET_HEADLESS"] = "1"
    return json.loads(subprocess.check_output(command, env=env, cwd=home))


BENCHMARKS = (start, window, panels, memory)
