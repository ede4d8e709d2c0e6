"""The search objective for one dive and one diver, and the test of a technique's robustness."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.control.controller import compiled
from divesim.game.control.rig import build_rig
from divesim.game.control.senses import SENSES
from divesim.game.dives.dive import Dive
from divesim.game.dives.technique import Role, State
from divesim.game.rules.metrics import Metrics
from divesim.game.simulation.measuring import measure
from divesim.game.solver.goals import ANY, Goal, faults, goals, problem_of, waypoints
from divesim.game.solver.rollouts import Rollouts
from divesim.game.solver.search import POPULATION, Problem
from divesim.game.solver.template import Template


@dataclass(frozen=True)
class Condition:
    """A small disturbance under which a technique must still pass."""

    mass: float = 1.0  # as a share of the diver's
    late: float = 0.0  # s, by which the push comes late


FALLEN = 0.2  # s in the air before the last touch; such a rollout fell back onto the platform
EXACT = Condition()
UPSETS = (Condition(mass=0.98), Condition(mass=1.02), Condition(late=-0.005), Condition(late=0.005))


class Objective:
    """Simulates techniques for one dive and one diver, and measures them against the goals."""

    def __init__(self, dive: Dive, diver: Diver, pool: Pool, settled: Sequence[State] = ()) -> None:
        self.number, self.diver, self.template = dive.number, diver, Template(dive, settled)
        self._dive = dive
        self._rig = build_rig(diver, dive, pool)
        self._by_mass: dict[float, Rollouts] = {}
        self._crouch = self.template.index(Role.CROUCH)

    @property
    def rollouts(self) -> int:
        return sum(each.rollouts for each in self._by_mass.values())

    def problem(self, conditions: Sequence[Condition], lenience: float = 1.0) -> Problem:
        """Build the problem of meeting the goals under all of these conditions.

        The finer points may miss by `lenience` times as much, for the same cost.
        """
        # Only the bands are wanted here, and they do not depend on what was measured.
        plain = self._goals(Metrics.blank(), np.zeros(1, SENSES))
        guarded = [index for index, goal in enumerate(plain) if goal.allowed != (-ANY, ANY)]
        columns = [*range(len(plain)), *guarded]
        bands = [x._replace(scale=x.scale * lenience) if x.polish else x for x in plain]
        bands += [plain[index].guard() for index in guarded]

        def under(condition: Condition, points: Floats) -> Iterator[list[float]]:
            for log in self._run(self.template.techniques(points), condition, solid=False):
                metrics = measure(log, self.number, self.diver.mass)
                if metrics and metrics.hop < FALLEN:
                    found = self._goals(metrics, log)
                    yield [found[column].value for column in columns]
                else:
                    yield []

        def tries(points: Floats) -> Iterator[list[float]]:
            for parts in zip(*(list(under(each, points)) for each in conditions), strict=True):
                yield list(itertools.chain(*parts)) if all(parts) else []

        return problem_of(bands * len(conditions), tries, len(conditions) ** -0.5)

    def perform(
        self, states: tuple[State, ...], condition: Condition = EXACT, solid: bool = True
    ) -> Metrics | None:
        """Simulate the technique exactly as written, and return its metrics."""
        (log,) = self._run(compiled(states)[None], condition, solid)
        return measure(log, self.number, self.diver.mass)

    def faults(self, metrics: Metrics | None) -> list[str]:
        return faults(metrics, self._dive, self.diver)

    def failing(self, states: tuple[State, ...]) -> Condition | None:
        """Return the first condition under which the technique does not pass, or None."""
        for condition in (EXACT, *UPSETS):
            if self.faults(self.perform(states, condition)):
                return condition
        return None

    def _goals(self, metrics: Metrics, log: np.ndarray) -> list[Goal]:
        return [
            *goals(metrics, self._dive, self.diver),
            *waypoints(log, self._dive, self.template),
        ]

    def _run(self, techniques: np.ndarray, condition: Condition, solid: bool) -> list[np.ndarray]:
        timed = self._crouch + self._dive.runs  # a running diver's crouch ends on landing
        techniques["until"][:, timed, 0] += condition.late
        techniques["delay"][:, timed] += condition.late * self._dive.runs
        return self._rollouts_at(condition.mass).run(techniques, solid)

    def _rollouts_at(self, mass: float) -> Rollouts:
        if mass not in self._by_mass:
            rig = self._rig.weighing(mass)
            copies = max(len(self.template.parameters) + 1, POPULATION)
            states = self.template.states(self.template.guess)
            self._by_mass[mass] = Rollouts(rig, self.number, states, copies, self.template.settled)
        return self._by_mass[mass]
