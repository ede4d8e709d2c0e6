"""One dive for one diver as a problem to search, with the test of robustness."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from game.content.dive import Dive
from game.content.diver import Diver
from game.content.pool import Pool
from game.content.technique import Role, State
from game.control.controller import compiled
from game.control.senses import SENSES
from game.diver.rig import build_rig
from game.performance import Performance, measure
from game.solver.goals import ANY, Goal, faults, goals, problem_of, waypoints
from game.solver.plan import Plan
from game.solver.rehearsal import Rehearsal
from game.solver.search import POPULATION, Problem


@dataclass(frozen=True)
class Condition:
    mass: float = 1.0  # as a share of the diver's
    late: float = 0.0  # s, by which the push comes late


FALLEN = 0.2  # s in the air before the last touch; such a try fell back onto the platform
EXACT = Condition()
UPSETS = (Condition(mass=0.98), Condition(mass=1.02), Condition(late=-0.005), Condition(late=0.005))


class Trial:
    def __init__(self, dive: Dive, diver: Diver, pool: Pool, settled: Sequence[State] = ()) -> None:
        self.number, self.diver, self.plan = dive.number, diver, Plan(dive, settled)
        self._dive = dive
        self._rig = build_rig(diver, dive, pool)
        self._rehearsals: dict[float, Rehearsal] = {}
        self._crouch = self.plan.index(Role.CROUCH)

    @property
    def rollouts(self) -> int:
        return sum(rehearsal.rollouts for rehearsal in self._rehearsals.values())

    def problem(self, conditions: Sequence[Condition]) -> Problem:
        """To meet the goals under all of these conditions."""
        # Only the bands are wanted here, and they do not depend on what was measured.
        plain = self._goals(Performance.blank(), np.zeros(1, SENSES))
        guarded = [index for index, goal in enumerate(plain) if goal.allowed != (-ANY, ANY)]
        columns = [*range(len(plain)), *guarded]
        bands = plain + [plain[index].guard() for index in guarded]

        def under(condition: Condition, points: Floats) -> Iterator[list[float]]:
            for log in self._run(self.plan.techniques(points), condition, solid=False):
                performance = measure(log, self.number, self.diver.mass)
                if performance and performance.hop < FALLEN:
                    found = self._goals(performance, log)
                    yield [found[column].value for column in columns]
                else:
                    yield []

        def tries(points: Floats) -> Iterator[list[float]]:
            for parts in zip(*(list(under(each, points)) for each in conditions), strict=True):
                yield list(itertools.chain(*parts)) if all(parts) else []

        return problem_of(bands * len(conditions), tries, len(conditions) ** -0.5)

    def perform(
        self, states: tuple[State, ...], condition: Condition = EXACT, solid: bool = True
    ) -> Performance | None:
        """The technique exactly as written."""
        (log,) = self._run(compiled(states)[None], condition, solid)
        return measure(log, self.number, self.diver.mass)

    def faults(self, performance: Performance | None) -> list[str]:
        return faults(performance, self._dive, self.diver)

    def failing(self, states: tuple[State, ...]) -> Condition | None:
        """The first condition under which the technique does not pass."""
        for condition in (EXACT, *UPSETS):
            if self.faults(self.perform(states, condition)):
                return condition
        return None

    def _goals(self, performance: Performance, log: np.ndarray) -> list[Goal]:
        return [
            *goals(performance, self._dive, self.diver),
            *waypoints(log, self._dive, self.plan),
        ]

    def _run(self, techniques: np.ndarray, condition: Condition, solid: bool) -> list[np.ndarray]:
        timed = self._crouch + self._dive.runs  # a landing ends a running diver's
        techniques["until"][:, timed, 0] += condition.late
        techniques["delay"][:, timed] += condition.late * self._dive.runs
        return self._rehearsal(condition.mass).run(techniques, solid)

    def _rehearsal(self, mass: float) -> Rehearsal:
        if mass not in self._rehearsals:
            rig = self._rig.weighing(mass)
            copies = max(len(self.plan.knobs) + 1, POPULATION)
            states = self.plan.states(self.plan.guess)
            self._rehearsals[mass] = Rehearsal(rig, self.number, states, copies, self.plan.settled)
        return self._rehearsals[mass]
