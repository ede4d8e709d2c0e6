"""An episode performed again in the live world, which adds the water and records a Motion."""

from collections.abc import Iterator, Sequence

import esper
import numpy as np

from divesim.engine.ecs.schedule import Stage
from divesim.engine.math.arrays import Floats
from divesim.engine.motion import Motion
from divesim.game.gym.episodes import ENTERED, Episodes
from divesim.game.simulation.attempt import Attempt
from divesim.game.simulation.record import record_of


class Playback(esper.Processor):
    """Overrides the controller with an episode's servos, one set a step, until they run out."""

    def __init__(self, attempt: Attempt, steps: Iterator[tuple[np.ndarray, bool]]) -> None:
        self._servo, self._senses = attempt.articulation.joints.servo, attempt.control.senses
        self._steps = steps

    def process(self, step: float) -> None:
        if recorded := next(self._steps, None):
            self._servo[0], self._senses["stepping"] = recorded


def replay(episodes: Episodes, rates: Floats, servos: Sequence[np.ndarray]) -> Motion:
    """Repeat the first copy's episode from its starting joint rates and each action's servos."""
    log = episodes.log(0)
    held = (servo for servo in servos for _ in range(episodes.frame_skip))
    stepping = [False, *log["stepping"][:-1]]  # a step's senses are read as the next one begins
    with Attempt(episodes.setup) as attempt:
        attempt.articulation.joints.rate[0] = rates
        attempt.world.add(Stage.CONTROL, Playback(attempt, zip(held, stepping, strict=False)))
        for _ in log:
            attempt.world.step()
        if episodes.ending[0] == ENTERED:
            attempt.finish()
        return record_of(attempt)
