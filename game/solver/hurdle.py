"""The search for a running approach's hurdle. It comes first, as all dives need the same hurdle."""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from divesim.engine.ecs.schedule import GRAVITY, STEP
from divesim.engine.math.arrays import Floats
from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.control.rig import Rig, build_rig, pads
from divesim.game.control.senses import SENSES
from divesim.game.dives.dive import Dive
from divesim.game.dives.technique import Role, State
from divesim.game.solver.goals import ANY, USUAL_HEIGHT, USUAL_MASS, Goal, problem_of, size, vigour
from divesim.game.solver.rollouts import Rollouts
from divesim.game.solver.search import POPULATION, descend, distinct, evolve
from divesim.game.solver.template import Template

CROUCH = 0.46  # of the diver's height, where the mass centre is at the landing
GOOD = 2.0  # a cost at which the take-off can make up for the rest
PATIENCE = 150  # rollouts after which twice that cost will do
BUDGET = 900  # rollouts
SPREAD = 0.03  # of each parameter's range, where a descent has stalled
STAGE = 0.05  # m of height, at most, from one build on the way to the next


class Arrival(NamedTuple):
    """The wanted ranges for the landing from a hurdle."""

    landing: tuple[float, float]  # m/s downward, for the default diver's vigour
    run: tuple[float, float]  # m/s forward
    behind: tuple[float, float]  # heights from the edge back to the mass centre
    stoop: tuple[float, float]  # degrees that the chest leans forward


ONTO_BOARD = Arrival(landing=(4.1, 4.6), run=(0.45, 0.65), behind=(0.14, 0.15), stoop=(5, 16))
ONTO_PLATFORM = Arrival(landing=(2.9, 3.3), run=(1.0, 1.3), behind=(0.15, 0.16), stoop=(0, 15))


def find_approach(
    dive: Dive, diver: Diver, pool: Pool, solved: Sequence[Dive], random: np.random.Generator
) -> tuple[tuple[State, ...], int]:
    """Search for the states up to the top of the hurdle. Return them and the rollouts used.

    A hurdle for the usual build can trip a diver who is far from it, and a search learns nothing
    from a fall. So builds on the way are solved first, each starting from the last.
    """
    hurdle = Hurdle(dive, diver, build_rig(diver, dive, pool))
    alike = (x for x in (dive, *solved) if x.runs and x.place.kind == dive.place.kind)
    known, spent = [(), *(each.states for each in alike)], 0
    stages = math.ceil(abs(diver.height - USUAL_HEIGHT) / STAGE)
    for share in np.arange(1, stages) / stages:
        height = USUAL_HEIGHT + share * (diver.height - USUAL_HEIGHT)
        mass = USUAL_MASS + share * (diver.mass - USUAL_MASS)
        between = diver.model_copy(update={"height": float(height), "mass": float(mass)})
        with suppress(BadInput):  # a board that bears a child may not bear a build on the way
            step = Hurdle(dive, between, build_rig(between, dive, pool))
            states, used = _search(step, known, random)
            known, spent = [states, *known], spent + used
    states, used = _search(hurdle, known, random)
    return states, spent + used


def _search(
    hurdle: "Hurdle", known: Sequence[Sequence[State]], random: np.random.Generator
) -> tuple[tuple[State, ...], int]:
    problem, batch = hurdle.problem, hurdle.batch
    points = distinct(map(hurdle.point, known))[:POPULATION]
    costs = problem.cost(problem.measure(points))
    best, least = points[costs.argmin()], costs.min()
    search = descend(problem, best, random)
    while least > GOOD * (1 + batch.rollouts / PATIENCE) and batch.rollouts < BUDGET:
        if (found := next(search, None)) is None:
            *_, found = itertools.islice(evolve(problem, best, SPREAD, random), 2)
            search = descend(problem, found[0], random)
        if found[1] < least:
            best, least = found
    return hurdle.states(best), batch.rollouts


class Hurdle:
    """The approach as a search problem, over the parameters of the states before the crouch."""

    def __init__(self, dive: Dive, diver: Diver, rig: Rig) -> None:
        self._dive, self._diver = dive, diver
        self.template = template = Template(dive)
        self._toe = pads(rig.body, "foot_l")[-1]
        self._end = template.index(Role.CROUCH)
        self._count = sum(
            template.index(parameter.role) < self._end for parameter in template.parameters
        )
        copies = max(self._count + 1, POPULATION)
        self.batch = Rollouts(
            rig, dive.number, template.states(template.guess), copies, template.settled
        )
        self.problem = problem_of(list(self.goals(np.zeros(1, SENSES))), self._tries)

    def point(self, states: Sequence[State]) -> Floats:
        return self.template.point(states)[: self._count]

    def states(self, point: Floats) -> tuple[State, ...]:
        return self.template.states(self._whole(point[None])[0])[: self._end]

    def goals(self, log: np.ndarray) -> Iterator[Goal]:
        """Yield the goals for a landing that is from high up, square, and near the edge.

        `log` must end just before the landing.
        """
        now, diver = log[-1], self._diver
        wanted = ONTO_BOARD if self._dive.place.springboard else ONTO_PLATFORM
        (x, y, z), (out, left, up) = now["centre"], now["velocity"]
        drop = z - self._dive.place.height - CROUCH * diver.height + up**2 / (2 * GRAVITY)
        landing = math.sqrt(2 * GRAVITY * max(drop, 0))
        flight = (up + landing) / GRAVITY
        yield Goal("a landing at {:.1f} m/s", landing / vigour(diver), wanted.landing, 0.2)
        yield Goal("a run of {:.2f} m/s", out, wanted.run, 0.08)
        behind = -(x + out * flight) / diver.height
        yield Goal("a landing {:.2f} heights back", behind, wanted.behind, 0.012)
        yield Goal("a landing {:.2f} m aside", y + left * flight, (-0.02, 0.02), 0.025)
        yield Goal("a drift of {:.2f} m/s", left, (-0.01, 0.01), 0.025)
        roll, pitch, yaw = now["momentum"] / size(diver)
        yield Goal("{:.1f} kg m²/s of roll", roll, (0, 0), 0.4)
        yield Goal("{:.1f} kg m²/s of pitch", pitch, (0, 0), 0.6)
        yield Goal("{:.1f} kg m²/s of yaw", yaw, (0, 0), 0.2)
        stoop = np.degrees(now["turned"]) * self._dive.number.direction
        yield Goal("a stoop of {:.0f}°", stoop, wanted.stoop, 4)
        yield Goal("a twist of {:.0f}°", np.degrees(now["twist"]), (0, 0), 2)
        yield Goal("one foot {:.2f} m higher", np.subtract(*now["ankles"][:, 2]), (0, 0), 0.01)
        stood = log[log["state"] == self.template.index(Role.PLANT)]
        yield Goal("{:.2f} body weights", stood["push"].min(initial=1), (0.3, ANY), 0.1)
        driving = log[log["state"] == self.template.index(Role.DRIVE)]
        toes = driving["ankles"][..., 2] + driving["soles"] @ self._toe
        clear = (toes[:, 1] - toes[:, 0]).min(initial=1)
        yield Goal("the free toes {:.2f} m clear", clear, (0.03, ANY), 0.015)
        skipped = STEP * np.count_nonzero(log["airborne"][log["stepping"]])
        yield Goal("a skip of {:.2f} s", skipped, (0, 0.016), 0.01)

    def logs(self, points: Floats) -> list[np.ndarray]:
        return self.batch.run(self.template.techniques(self._whole(points)), until=self._end + 1)

    def _tries(self, points: Floats) -> list[list[float]]:
        logs = self.logs(points)
        return [[goal.value for goal in self.goals(log)] if len(log) else [] for log in logs]

    def _whole(self, points: Floats) -> Floats:
        return np.hstack([points, np.tile(self.template.guess[self._count :], (len(points), 1))])
