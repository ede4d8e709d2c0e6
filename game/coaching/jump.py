"""A standing take-off, re-timed to go as high as one diver can on one setting of the board."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from divesim.engine.ecs.schedule import STEP
from divesim.engine.math.arrays import Floats
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.control.rig import PAD_RADIUS, Rig, build_rig
from divesim.game.control.senses import SENSES
from divesim.game.dives.dive import Dive
from divesim.game.dives.technique import Role, State
from divesim.game.rules.metrics import Metrics
from divesim.game.simulation.measuring import measure
from divesim.game.solver.estimate import momentum_needed
from divesim.game.solver.goals import (
    ANY,
    SPRINGBOARD,
    Goal,
    no_hop,
    no_stray_torque,
    problem_of,
    waypoints,
)
from divesim.game.solver.neighbours import TAKEOFF_ROLES
from divesim.game.solver.objective import FALLEN
from divesim.game.solver.rollouts import Rollouts
from divesim.game.solver.search import descend
from divesim.game.solver.template import Template

RETIMED = ("until", "blend", "delay", "lean")  # the poses stay as they are
BUDGET = 55  # rollouts for one descent
OUT_OF_REACH = 5.0  # m; a goal height that no jump reaches, so higher is always better
HEIGHT_SCALE = 0.07  # m, tuned by eye
SLACK = 1.0  # scales by which a clean take-off may miss a goal


class Jump(NamedTuple):
    speed: float  # m/s, upward
    height: float  # m, of the mass centre's peak over the level board
    depth: float  # m that the board sinks under the toes
    contact: float  # s from the top of the board's last rise to leaving it
    faults: str  # empty if it is clean


class Takeoff:
    """A standing take-off whose timing can be searched.

    A technique is a point of the dive's Template. A timing is the part of it that may change.
    """

    def __init__(
        self, template: Template, technique: Floats, dive: Dive, diver: Diver, pool: Pool
    ) -> None:
        self._template, self._technique, self._dive, self._diver = template, technique, dive, diver
        self._spin = momentum_needed(dive, diver)
        self._free = [
            index
            for index, parameter in enumerate(template.parameters)
            if parameter.role in TAKEOFF_ROLES and parameter.path[0] in RETIMED
        ]
        self.first_timing = technique[self._free]
        self.rig = build_rig(diver, dive, pool)
        states = self.states(self.first_timing)
        self._rollouts = Rollouts(self.rig, dive.number, states, len(self._free) + 1)
        bands = self._goals(Metrics.blank(), np.zeros(1, SENSES))
        self._problem = problem_of(bands, self._tries)

    def states(self, timing: Floats) -> tuple[State, ...]:
        return self._template.states(self._points(timing[None])[0])

    def best_of(self, timings: Floats) -> Floats:
        return timings[self._problem.cost(self._problem.measure(timings)).argmin()]

    def improved(self, timing: Floats, random: np.random.Generator) -> Floats:
        """Return the timing after one short descent from it."""
        last = self._rollouts.rollouts + BUDGET
        for better, _ in descend(self._problem, timing, random):
            timing = better
            if self._rollouts.rollouts >= last:
                break
        return timing

    def jump(self, timing: Floats) -> Jump | None:
        """Simulate a timing and measure the jump. Return None if the diver never takes off."""
        ((metrics, log),) = self._run(timing[None])
        if metrics is None:
            return None
        stood = log[log["time"] < metrics.takeoff_time]
        sunk = sinking(stood, self.rig)
        crouch = int(np.searchsorted(stood["state"], self._template.index(Role.CROUCH)))
        top = crouch + int(sunk[crouch : max(int(sunk.argmax()), crouch) + 1].argmin())
        height, *limits = self._goals(metrics, log)
        faults = [
            goal.words.format(goal.value)
            for goal in limits
            if abs(goal.value - np.clip(goal.value, *goal.wanted)) > SLACK * goal.scale
        ]
        speed, contact = metrics.takeoff_velocity[2], STEP * (len(stood) - top)
        return Jump(speed, height.value, float(sunk.max()), contact, ", ".join(faults))

    def _tries(self, timings: Floats) -> Iterator[list[float]]:
        for metrics, log in self._run(timings):
            if metrics and metrics.hop < FALLEN:
                yield [goal.value for goal in self._goals(metrics, log)]
            else:
                yield []

    def _points(self, timings: Floats) -> Floats:
        points = np.tile(self._technique, (len(timings), 1))
        points[:, self._free] = timings
        return points

    def _run(self, timings: Floats) -> list[tuple[Metrics | None, np.ndarray]]:
        logs = self._rollouts.run(self._template.techniques(self._points(timings)), solid=False)
        return [(measure(log, self._dive.number, self._diver.mass), log) for log in logs]

    def _goals(self, metrics: Metrics, log: np.ndarray) -> list[Goal]:
        """Return the height goal, then the goals that keep it a take-off for the same dive."""
        flight = log[log["time"] >= metrics.takeoff_time]
        height = float(flight["centre"][:, 2].max()) - self._dive.place.height
        out, spin = metrics.takeoff_velocity[0], metrics.somersault_momentum / self._spin
        return [
            Goal("a height of {:.2f} m", height, (OUT_OF_REACH, ANY), HEIGHT_SCALE),
            Goal("{:.0%} of the dive's spin", spin, (1, 1.1), 0.05),
            Goal("a jump of {:.2f} m/s out", out, (0.6, SPRINGBOARD.out), 0.1),
            no_hop(metrics),
            Goal("a slide of {:.2f} m", metrics.slide, (0, SPRINGBOARD.roll), 0.03),
            no_stray_torque(metrics),
            *waypoints(log, self._dive, self._template),
        ]


def sinking(log: np.ndarray, rig: Rig) -> Floats:
    """Return how many metres the board is pressed down under the toes, while they are on it."""
    return rig.level + PAD_RADIUS - log["pads"][:, 1, 2]
