"""The cost of reading and writing motion."""

import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from divesim.engine.formats.bvh_text import parse
from divesim.engine.motion import Motion
from divesim.engine.motion.figures import at_frames
from divesim.game.api.sources import Request, motion_of
from divesim.game.bench.measure import Result, milliseconds, standard_setup
from divesim.game.formats.export import Choices, export
from divesim.game.simulation.record import sketch

TEN_MINUTES = 72_000  # frames


def bvh() -> Result:
    """Time parsing a BVH file of 200 frames into its joints and its channels' values."""
    return _reading("bvh", 200)


def bvh_long() -> Result:
    """Time parsing a BVH file of 100,000 frames."""
    return _reading("bvh_long", 100_000)


def tables() -> Result:
    """Time writing ten minutes as a pose table, BVH and a crash table, and reading the last."""

    def cost(count: int) -> float:
        motion = _stretched(count)
        with TemporaryDirectory() as folder:
            table, start = Path(folder) / "dive.csv", time.perf_counter()
            export(motion, table.with_suffix(".bvh"))
            export(motion, table)
            export(motion, table, Choices(layout="ucin"))
            motion_of(Request(str(table), bones=True))
            return 1000 * (time.perf_counter() - start)

    cost(10)  # loads the kernels
    short, long = cost(TEN_MINUTES // 10), cost(TEN_MINUTES)  # or the short reuses its memory
    return Result("tables", "ms", long, "ten of a minute each", 10 * short)


def _reading(name: str, count: int) -> Result:
    with TemporaryDirectory() as folder:
        export(_stretched(count), path := Path(folder) / "dive.bvh")
        ours, theirs = milliseconds(partial(parse, path)), None
        if find_spec("pybvh"):
            from pybvh import read_bvh_file

            # Told the up axis, it does no more than `parse` does.
            theirs = milliseconds(partial(read_bvh_file, path, world_up="+y"))
    return Result(name, "ms", ours, "pybvh", theirs)


def _stretched(count: int) -> Motion:
    """Return a dive stretched over `count` frames."""
    dive = sketch(standard_setup())
    frames = np.linspace(0, len(dive.time) - 1, count).astype(int)
    return Motion(np.arange(count) / 120, (at_frames(dive.performers[0], frames),))


BENCHMARKS = (bvh, bvh_long, tables)
