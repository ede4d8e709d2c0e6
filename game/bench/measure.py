"""What all benchmarks share."""

import math
import os
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory
from typing import NamedTuple

from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.content import BUILT_IN
from divesim.game.content.reader import read
from divesim.game.dives.dive import Dive
from divesim.game.simulation.attempt import Setup

REPEATS = 5


class Result(NamedTuple):
    name: str
    unit: str
    value: float
    baseline: str
    baseline_value: float | None  # None where the peer is not installed

    def __str__(self) -> str:
        if self.baseline_value is None:
            return f"{self.name}: {self.value:.4g} {self.unit}; {self.baseline} is not installed"
        return (
            f"{self.name}: {self.value:.4g} {self.unit}, {self.value / self.baseline_value:.2f} "
            f"times {self.baseline} ({self.baseline_value:.4g})"
        )


def standard_setup() -> Setup:
    """Build a setup from built-in content alone, so that a user's files change no figures."""
    dive = read(BUILT_IN / "dives" / "307C-10m.toml", Dive)
    diver = read(BUILT_IN / "divers" / "default.toml", Diver)
    return Setup(dive, diver, "default", read(BUILT_IN / "pools" / "default.toml", Pool))


def command(*arguments: str) -> float:
    """Time a whole command in ms, as the best of three, with none of the user's files."""
    with TemporaryDirectory() as home:
        line, env = (
            [sys.executable, "-m", "divesim", *arguments],
            os.environ | {"DIVESIM_HOME": home},
        )
        run = partial(subprocess.run, line, env=env, check=True, stdout=subprocess.DEVNULL)
        return 1000 * min(timeit.repeat(run, number=1, repeat=3))


def script(name: str, *arguments: str) -> list[str]:
    """Give the command that runs a module of this package in a process of its own."""
    return [sys.executable, "-m", f"{__package__}.{name}", *arguments]


def milliseconds(work: Callable[[], object]) -> float:
    work()
    calls = math.ceil(0.02 / timeit.timeit(work, number=1))
    return 1000 * statistics.median(timeit.repeat(work, number=calls, repeat=REPEATS)) / calls
