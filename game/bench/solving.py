"""The cost of finding a technique."""

import random

import numpy as np

from divesim.engine.runtime.progress import progress_bar
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.bench.measure import Result, standard_setup
from divesim.game.dives.dive import Dive
from divesim.game.rules.difficulty import table_rows
from divesim.game.solver.cache import shipped
from divesim.game.solver.objective import EXACT, Objective
from divesim.game.solver.search import evolve
from divesim.game.solver.solve import GOOD, solve

SOLVER_DIVES = 12
COLD_BUDGET = 10_000  # rollouts; stopping there can only flatter the baseline
SPREAD = 0.12  # of each knob's range, for CMA-ES
STRANGER = Diver(sex="male", height=1.66, mass=61)  # no technique ships for him


def solver() -> Result:
    """Count the mean rollouts to solve random unshipped rows, over those that get solved."""
    known = {(dive.number, dive.place) for dive in shipped().values()}
    rows = [row for row in table_rows() if row not in known and not row[1].springboard]
    random.Random(0).shuffle(rows)
    pool = standard_setup().pool
    pairs: list[tuple[int, int]] = []
    with progress_bar("Solving each dive both ways") as show:
        while len(pairs) < SOLVER_DIVES:
            number, place = rows.pop()
            dive = Dive(number=number, place=place)
            warm = solve(dive, STRANGER, pool, [*shipped().values()])
            if not warm.reason:
                pairs.append((warm.rollouts, _cold_rollouts(warm.dive, pool)))
                show(len(pairs) / SOLVER_DIVES)
    ours, cold = np.mean(pairs, axis=0).tolist()
    return Result("solver", "rollouts", ours, "cold-start CMA-ES", cold)


def _cold_rollouts(solved: Dive, pool: Pool) -> int:
    """Count the rollouts that CMA-ES needs to match a solved dive's cost, unverified.

    It starts from the drills' first guess.
    """
    objective = Objective(solved, STRANGER, pool)
    problem = objective.problem([EXACT])
    (ours,) = problem.cost(problem.measure(objective.template.point(solved.states)[None]))
    for _, cost in evolve(problem, objective.template.guess, SPREAD, np.random.default_rng(0)):
        if cost <= max(ours, GOOD) or objective.rollouts >= COLD_BUDGET:
            break
    return objective.rollouts


BENCHMARKS = (solver,)
