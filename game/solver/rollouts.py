"""Many rollouts of one dive, simulated side by side from the stance until under water."""

from collections.abc import Sequence

import numpy as np

from divesim.engine.ecs.schedule import STEP
from divesim.engine.physics.articulation import FIRST
from divesim.game.control.controller import Controller
from divesim.game.control.rig import Rig
from divesim.game.control.senses import SENSES
from divesim.game.dives.technique import Role, State
from divesim.game.rules.number import DiveNumber
from divesim.game.simulation.measuring import PASSAGE
from divesim.game.simulation.water import hull, load_copies

LONGEST = 4.5  # s from the settled states; a rollout that is still dry by then has fallen over
DEEPEST_PRESS = 1.1  # m; an approach that goes lower has left the board
CLEAR_OF_PLATFORM = 0.1  # s in the air


class Rollouts:
    """Simulates many techniques for one dive at once.

    Where a rollout shares its first states with the first rollout, those are simulated only once.
    """

    def __init__(
        self, rig: Rig, number: DiveNumber, states: Sequence[State], copies: int, settled: int = 1
    ) -> None:
        """Simulate the first `settled` states once. No rollout may differ from `states` there."""
        self.rollouts, self._settled = 0, settled
        self._controller = controller = Controller(rig, number, states, copies)
        self._body = body = rig.articulated(controller.start, copies)
        self._memory = (*controller.memory, *body.memory)
        self._hull = hull(rig.body)
        self._floor = rig.level - DEEPEST_PRESS
        # From this state on, being in the air is the flight and not the hurdle.
        self._launch = [state.role for state in states].index(Role.TAKEOFF)
        senses, shared = controller.senses, []
        while True:
            controller.observe(FIRST, body.bodies)
            controller.act(FIRST, body.bodies, body.joints)
            if senses["state"][0] >= settled:
                break
            if senses["state"][0]:
                shared.append(senses[0].copy())
            self._start = [array[0].copy() for array in self._memory]
            body.step(FIRST)
        self._first = len(shared)
        self._log = np.zeros((self._first + round(LONGEST / STEP), copies), SENSES)
        self._log[: self._first] = np.array(shared, SENSES)[:, None]

    def run(
        self, techniques: np.ndarray, solid: bool = True, until: int | None = None
    ) -> list[np.ndarray]:
        """Simulate each technique, and return its log of senses from the end of the stance.

        A log ends under water, or as the state numbered `until` begins. It is valid only until
        the next run.

        Unless `solid`, the platform is taken away once the diver has left it. A rollout that
        would hit it then shows by how much, which tells a search which way to go.
        """
        controller, count = self._controller, len(techniques)
        body, senses, log = self._body, controller.senses, self._log
        self.rollouts += count
        controller.load(techniques)
        for array, row in zip(self._memory, self._start, strict=True):
            array[:count] = row
        rows = techniques.view(np.int64).reshape(*techniques.shape, -1)
        differs = (rows != rows[0]).any(axis=2)
        branch = np.where(differs.any(axis=1), differs.argmax(axis=1), 0)
        waiting = np.flatnonzero(branch > self._settled)
        ids = np.flatnonzero(branch <= self._settled).astype(np.int32)
        ends, lowest, state = np.full(count, len(log)), senses["lowest"], senses["state"]
        bodies, joints = body.bodies, body.joints

        for step in range(self._first, len(log)):
            body.step(ids)
            controller.observe(ids, bodies)
            load_copies(ids, body, self._hull, lowest)
            progress = controller.progress[:1].copy()
            controller.act(ids, bodies, joints)
            if until is None:
                over = (senses["highest"] <= 0) | (senses["wet"] >= PASSAGE)
            else:
                over = (state >= until) | (lowest <= self._floor)
            if len(waiting) and (state[0] != progress["state"][0] or over[0]):
                due = (branch[waiting] <= state[0]) | over[0]
                joining, waiting = waiting[due].astype(np.int32), waiting[~due]
                for array in self._memory:
                    array[joining] = array[0]
                controller.progress[joining] = progress
                controller.act(joining, bodies, joints)
                log[self._first : step, joining] = log[self._first : step, :1]
                over[joining] = over[0]
                ids = np.union1d(ids, joining)
            log.view(np.uint8)[step] = senses.view(np.uint8)
            if over[ids].any():
                ends[ids[over[ids]]] = step + 1
                ids = ids[~over[ids]]
                if not len(ids):
                    break
            if not solid and step % 8 == 0:
                flying = (senses["airborne"] > CLEAR_OF_PLATFORM) & (state >= self._launch)
                body.remove_support(flying)
        ends[waiting] = 0
        ends[body.unstable[:count]] = 0
        return [log[:end, copy] for copy, end in enumerate(ends)]
