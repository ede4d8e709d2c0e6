"""The cost of moving about in a replay."""

import time

import numpy as np

from divesim.game.bench.measure import Result, standard_setup
from divesim.game.simulation.record import perform
from divesim.game.viewing.replay import Replay

SEEKS = 100


def scrub() -> Result:
    """Time the slowest of many seeded seeks in a dive, with its water and no drawing."""
    with Replay(perform(standard_setup())) as replay:
        while replay.work_ahead():
            pass
        slowest = 0.0
        for moment in np.random.default_rng(0).uniform(0, replay.timeline.end, SEEKS):
            start = time.perf_counter()
            replay.timeline.seek(moment)
            replay.frame(patience=np.inf)
            slowest = max(slowest, time.perf_counter() - start)
    return Result("scrub", "ms", 1000 * slowest, "the longest wait allowed", 100)


BENCHMARKS = (scrub,)
