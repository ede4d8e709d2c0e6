"""A panel of judges for a synchronised pair.

The rule book names what the synchrony judges compare, and leaves the rest to their opinion. The
scales here are chosen by eye, and are not fitted to real judges.
"""

import random
from collections.abc import Sequence

from divesim.game.rules.judging import Verdict, opinions
from divesim.game.rules.metrics import Metrics
from divesim.game.rules.scoring import SYNCHRONY_JUDGES

BEST = 9.4  # points; two divers never match exactly
# For each figure: the most that a difference costs, and the difference that costs that much.
COMPARED = {
    "takeoff_time": (2.0, 0.25),  # s
    "rise": (2.0, 0.5),  # m
    "distance": (2.0, 1.2),  # m
    "entry_angle": (2.0, 30.0),  # degrees
    "entry_time": (2.0, 0.25),  # s
}


def pair_marks(
    metrics: Sequence[Metrics], verdicts: Sequence[Verdict], judges: int, seed: int
) -> tuple[float, ...]:
    """Return a pair's marks, in the order that `total` takes.

    Both divers' metrics must be timed by the same clock.
    """
    if any(verdict.failed for verdict in verdicts):
        return (0.0,) * judges
    first, second = metrics
    merit = BEST - sum(
        most * min(abs(getattr(first, name) - getattr(second, name)) / worst, 1)
        for name, (most, worst) in COMPARED.items()
    )
    each = (judges - SYNCHRONY_JUDGES) // 2
    execution = (mark for verdict in verdicts for mark in verdict.marks[:each])
    return (*execution, *opinions(merit, SYNCHRONY_JUDGES, random.Random(seed)))
