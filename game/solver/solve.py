"""The solver: from a dive number and a diver to a verified technique, or the reason for none."""

import itertools
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.dives.dive import Build, Dive
from divesim.game.dives.fulcrum import fulcrum_for
from divesim.game.dives.technique import State
from divesim.game.solver.hurdle import find_approach
from divesim.game.solver.neighbours import TAKEOFF_ROLES, starts
from divesim.game.solver.objective import EXACT, Condition, Objective
from divesim.game.solver.search import LOST, descend, evolve, explore

BUDGET = 9000  # rollouts, at an effort of 1
GOOD = 1.5  # a cost at which no judge would mind what is left
PATIENCE = 80  # rollouts after which twice that cost will do, and so on
LENIENCE = 4  # toward the finer points of form, at an effort of 1
FAR_BEYOND = 300  # degrees of somersault missing after a descent, at which a dive is given up
HOPELESS = 90  # the same after exploring as well, over the number of starts tried
SHORT_OF_SPIN = 0.95  # of the somersaults, under which a refusal says what spin it would take
HARDENING = 8  # steps of a descent toward a technique that also passes the upsets it failed
GENERATIONS = 25  # of CMA-ES on the take-off, in each turn of the long search
SPREAD = 0.1  # of each parameter's range, as such a turn begins

Steps = Iterator[tuple[Floats, float]]
Technique = tuple[State, ...]


@dataclass(frozen=True)
class Solution:
    dive: Dive  # with no states if none were found
    rollouts: int
    seconds: float
    reason: str | None = None


def solve(
    dive: Dive,
    diver: Diver,
    pool: Pool,
    solved: Sequence[Dive],
    seed: int = 0,
    effort: int = 1,
    progress: Callable[[float], None] = lambda share: None,
) -> Solution:
    """Search for a technique, starting from the nearest of the `solved` dives.

    An `effort` above 1 multiplies the budget, weighs form more, and goes on with a long search
    where the usual one gives up.
    """
    began = time.perf_counter()
    random = np.random.default_rng(seed)
    approach, spent = find_approach(dive, diver, pool, solved, random) if dive.runs else ((), 0)
    objective = Objective(dive, diver, pool, approach)
    search = _Search(objective, dive, diver, random, effort)
    states: Technique = ()
    for point, cost in search.search(solved):
        search.note(point, cost)
        progress(objective.rollouts / search.budget)
        states = search.verified(GOOD * (1 + objective.rollouts / (PATIENCE * effort)))
        if states or objective.rollouts >= search.budget:
            break
    states = states or search.verified(math.inf)
    fulcrum = fulcrum_for(dive, diver, pool) if dive.place.springboard else None
    build = Build.of(diver, dive.place, pool, fulcrum)
    way = dive.approach_used if dive.can_run else None
    found = dive.model_copy(update={"states": states, "solved_for": build, "approach": way})
    reason = None if states else search.reason()
    return Solution(found, spent + objective.rollouts, time.perf_counter() - began, reason)


class _Search:
    """One diver's search for one dive."""

    def __init__(
        self,
        objective: Objective,
        dive: Dive,
        diver: Diver,
        random: np.random.Generator,
        effort: int,
    ) -> None:
        self.objective, self.budget = objective, BUDGET * effort
        self._lenience = max(LENIENCE / effort, 1)
        self._dive, self._diver, self._random = dive, diver, random
        self._problem = self.objective.problem([EXACT], self._lenience)
        self._best, self._least = self.objective.template.guess, math.inf
        self._candidate, self._candidate_cost = self._best, math.inf  # the best not yet verified
        self._hardened = math.inf  # the cost of the last technique that could not be made robust

    def search(self, solved: Sequence[Dive]) -> Steps:
        """Yield points and their costs: the starts, the quick search, then any long search."""
        problem = self._problem
        points = starts(self.objective.template, self._dive, self._diver, solved)
        costs: list[float] = []
        for batch in filter(len, np.split(points, [2, 6])):
            costs += problem.cost(problem.measure(batch)).tolist()
            yield points[np.argmin(costs)], min(costs)
        ranked = points[np.argsort(costs)]
        yield from self._quick_search(ranked)
        if self.budget > BUDGET:
            for start in itertools.cycle([self._best, *ranked]):
                yield from self._long_search(start)

    def _quick_search(self, ranked: Floats) -> Steps:
        """Descend and explore from each start in turn, until the dive looks out of reach."""
        problem, random = self._problem, self._random
        for tried, start in enumerate(ranked, start=1):
            point = start
            for point, cost in descend(problem, start, random):
                yield point, cost
            if self._shortfall() > FAR_BEYOND:
                return
            yield from explore(problem, point, random)
            if self._shortfall() > HOPELESS / tried or self.objective.rollouts >= BUDGET:
                return

    def _long_search(self, start: Floats) -> Steps:
        """Evolve the take-off alone and explore all values, in turns, while the cost falls."""
        point, least, before = start, LOST, math.inf
        while least < 0.9 * before:
            before = least
            for search in (self._evolve_takeoff, partial(explore, self._problem)):
                for found, cost in search(point, self._random):
                    if cost < least:
                        point, least = found, cost
                    yield found, cost

    def _evolve_takeoff(self, point: Floats, random: np.random.Generator) -> Steps:
        free = np.array(
            [parameter.role in TAKEOFF_ROLES for parameter in self.objective.template.parameters]
        )

        def whole(parts: Floats) -> Floats:
            points = np.tile(point, (len(parts), 1))
            points[:, free] = parts
            return points

        takeoff = replace(self._problem, measure=lambda parts: self._problem.measure(whole(parts)))
        least = math.inf
        for part, cost in itertools.islice(
            evolve(takeoff, point[free], SPREAD, random), GENERATIONS
        ):
            if cost < least:
                best, least = whole(part[None])[0], cost
            yield best, least

    def note(self, point: Floats, cost: float) -> None:
        """Remember a point if it is the best so far, or the best not yet verified."""
        if cost < self._candidate_cost and point is not self._candidate:
            self._candidate, self._candidate_cost = point, cost
        if cost < self._least:
            self._best, self._least = point, cost

    def verified(self, enough: float) -> Technique:
        """Return the best unverified technique if it costs under `enough` and passes every upset.

        One that fails only an upset is first made more robust. The result is empty if none passes.
        """
        point, cost = self._candidate, self._candidate_cost
        if cost >= enough:
            return ()
        self._candidate_cost = math.inf
        states = self.objective.template.states(point)
        failing = self.objective.failing(states)
        if failing is None:
            return states
        if failing is EXACT or 0.7 * self._hardened < cost < 1.3 * self._hardened:
            return ()
        self._hardened = cost
        return self._harden(point, [EXACT, failing])

    def reason(self) -> str:
        """Say why no technique was found, from the faults of the best one."""
        states = self.objective.template.states(self._best)
        best = self.objective.perform(states, solid=False)
        wrong = self.objective.faults(best)
        if not wrong:
            upset = self.objective.perform(states, self.objective.failing(states) or EXACT)
            wrong = [*self.objective.faults(upset), "when slightly upset"]
        faults = f"best try had {', '.join(wrong)}"
        turns = self._dive.number.half_somersaults / 2
        if not (best and 0 < best.somersaults < SHORT_OF_SPIN * turns):
            return f"the {faults}"
        reached = best.somersault_momentum
        needed = reached * turns / best.somersaults
        return f"needs about {needed:.0f} kg m²/s; this diver reached {reached:.0f}. The {faults}"

    def _harden(self, point: Floats, conditions: list[Condition]) -> Technique:
        """Search from a point for a technique that passes every upset. Empty if none is found."""
        problem = self.objective.problem(conditions, self._lenience)

        def search() -> Steps:
            yield from itertools.islice(descend(problem, point, self._random), HARDENING)
            yield from explore(problem, point, self._random)  # from where the loop below has got

        for better, _ in search():
            if self.objective.rollouts >= self.budget:
                break
            if better is point:
                continue
            point = better
            states = self.objective.template.states(point)
            failing = self.objective.failing(states)
            if failing is None:
                return states
            if failing not in conditions:
                return self._harden(point, [*conditions, failing])
        return ()

    def _shortfall(self) -> float:
        """Return the degrees of somersault that the best technique lacks at the water."""
        best = self.objective.perform(self.objective.template.states(self._best), solid=False)
        return -best.entry_angle if best else 0.0
