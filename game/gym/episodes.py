"""Episodes of one dive, side by side on one MuJoCo batch. Both environments are views of this."""

from dataclasses import replace
from typing import Any

import numpy as np

from divesim.engine.ecs.schedule import STEP
from divesim.engine.math.arrays import Bools, Floats, Ints
from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.kernels import kernel
from divesim.game.control.controller import Controller
from divesim.game.control.rig import build_rig
from divesim.game.control.senses import SENSES
from divesim.game.dives.fulcrum import fulcrum_for
from divesim.game.dives.technique import MOST_DAMPING, MOST_STIFFNESS
from divesim.game.gym.reward import reward_for
from divesim.game.rules.judging import SECOND_JUMP
from divesim.game.simulation.attempt import Setup
from divesim.game.simulation.measuring import PASSAGE, measure
from divesim.game.simulation.water import NEAR, hull, load_copies
from divesim.game.solver.template import Template

TIME_LIMIT = {"standing": 7.0, "running": 11.0}  # s
# A target has no rate, so it must lead a fast joint by what the servo's damping holds back.
OVERREACH = 0.3  # rad beyond each end of a joint's range
UPRIGHT = 0.15  # of the diver's height, the least from the feet or hands up to the mass centre
LARGEST = 1000.0  # of any observed number
SENSED = (
    *("time", "airborne", "push", "turned", "twist"),
    *("centre", "velocity", "momentum", "pelvis", "ankles"),
)

GOING, ENTERED, FELL, UNSTABLE, OUT_OF_TIME = range(5)
UNMARKED = {
    ENTERED: "There was no flight to the water.",
    FELL: "The diver fell, or hit the platform or the board.",
    UNSTABLE: "The simulation became unstable.",
    OUT_OF_TIME: "The diver did not reach the water in time.",
}


class Episodes:
    """Copies of a diver, each in an episode of its own. Arrays have a row for each copy."""

    def __init__(self, setup: Setup, copies: int, frame_skip: int, noise: float) -> None:
        for name, count in (("num_envs", copies), ("frame_skip", frame_skip)):
            if not isinstance(count, int | np.integer) or count < 1:
                raise BadInput(f"{name} is a whole number from 1 up, not {count!r}")
        if not 0 <= noise < np.inf:
            raise BadInput(f"reset_noise_scale is a number from 0 up, not {noise!r}")
        self.setup = setup = _with_stance_only(setup)
        self.frame_skip, self._noise = frame_skip, noise
        rig = build_rig(setup.diver, setup.dive, setup.pool)
        # Only its stance and its senses are used: it never acts.
        self._control = control = Controller(rig, setup.dive.number, setup.dive.states, copies)
        self.body = body = rig.articulated(control.start, copies)

        self._hull = hull(rig.body)
        self.stance = body.joints.angle[0].copy()
        low, high = rig.muscles["range"].T
        self._down, self._up = self.stance - low + OVERREACH, high - self.stance + OVERREACH
        # At the highest gains that a technique may use, a target can stand in for any lower ones.
        servo = body.joints.servo
        servo["stiffness"] = MOST_STIFFNESS * rig.muscles["stiffness"]
        servo["damping"] = MOST_DAMPING * rig.muscles["damping"]
        servo["share"] = 1

        control.observe(np.arange(copies, dtype=np.int32), body.bodies)
        control.senses["state"] = 1  # `measure` takes state 0 for the wait before the dive
        self._memory = (control.senses, *body.memory)
        self._start = [array[0].copy() for array in self._memory]
        longest = round(TIME_LIMIT[setup.dive.approach_used] / STEP)
        self._log = np.zeros((copies, longest), SENSES)
        self._steps = np.zeros(copies, int)
        self.ending = np.full(copies, OUT_OF_TIME)  # until the first reset
        state = (body.batch.qpos[:, 7:], body.batch.qvel[:, 3:])
        self._observed = (*(control.senses[name] for name in SENSED), *state)

    @property
    def terminated(self) -> Bools:
        return (self.ending != GOING) & ~self.truncated

    @property
    def truncated(self) -> Bools:
        return self.ending == OUT_OF_TIME

    def reset(self, copy: int, chance: np.random.Generator) -> None:
        """Put a copy back in the stance, with its joints moving a little."""
        for array, row in zip(self._memory, self._start, strict=True):
            array[copy] = row
        self.body.joints.rate[copy] = chance.uniform(-self._noise, self._noise, len(self.stance))
        self._steps[copy], self.ending[copy] = 0, GOING

    def step(self, actions: Floats) -> None:
        """Hold these actions for `frame_skip` steps. A copy stops where its episode ends."""
        body, control = self.body, self._control
        body.joints.servo["target"] = self.targets_of(actions)
        ids = np.flatnonzero(self.ending == GOING).astype(np.int32)
        watched = (control.senses, body.batch.warning, UPRIGHT * self.setup.diver.height)
        for _ in range(self.frame_skip):
            if not len(ids):
                break
            body.step(ids)
            control.observe(ids, body.bodies)
            load_copies(ids, body, self._hull, control.senses["lowest"])
            if _record(ids, *watched, self._log, self._steps, self.ending):
                ids = ids[self.ending[ids] == GOING]

    def observations(self) -> np.ndarray:
        parts = [part.reshape(len(part), -1) for part in self._observed]
        return np.hstack(parts).clip(-LARGEST, LARGEST).astype(np.float32)

    def outcome(self, copy: int) -> tuple[float, dict[str, Any]]:
        """Return the reward and the `info` for a copy whose episode has ended."""
        number, ending = self.setup.dive.number, self.ending[copy]
        metrics = ending == ENTERED and measure(self.log(copy), number, self.setup.diver.mass)
        if not metrics:
            return 0.0, {"why": UNMARKED[ending]}
        reward, why = reward_for(metrics, number)
        return reward, {"why": why, "metrics": metrics}

    def log(self, copy: int) -> np.ndarray:
        """Return a copy's senses after each step of its episode so far."""
        log = self._log[copy, : self._steps[copy]]
        if self.setup.dive.runs:
            log["stepping"] = np.arange(len(log)) < hurdle_of(log["airborne"])
        return log

    def targets_of(self, actions: Floats) -> Floats:
        """Turn actions into joint angles: 0 is the stance, and -1 and 1 are the farthest."""
        actions = actions.clip(-1, 1)
        return self.stance + actions * np.where(actions > 0, self._up, self._down)

    def actions_for(self, targets: Floats) -> Floats:
        """Turn joint angles into actions, as the inverse of `targets_of`."""
        away = targets - self.stance
        return (away / np.where(away > 0, self._up, self._down)).clip(-1, 1)


def hurdle_of(airborne: Floats) -> int:
    """Find a step within the hurdle, or 0 if there was none.

    A policy does not say when it hurdles. It is the first jump that lands again, so that another
    bounce fails the dive, or the longest hop if none is long enough to be a jump.
    """
    landed = airborne[: np.flatnonzero(airborne == 0).max(initial=0) + 1]
    return int(np.argmax(landed >= min(landed.max(), SECOND_JUMP))) + 1 if landed.any() else 0


def _with_stance_only(setup: Setup) -> Setup:
    """Keep the first state of the dive's technique or, with none, take it from the drills."""
    dive, states = setup.dive, setup.dive.states
    if not dive.starts_as_asked:
        template = Template(dive)
        states = template.states(template.guess)
    fulcrum = fulcrum_for(dive, setup.diver, setup.pool) if dive.place.springboard else None
    return replace(setup, dive=dive.model_copy(update={"states": states[:1], "fulcrum": fulcrum}))


@kernel
def _record(
    ids: Ints,
    senses: np.ndarray,
    warnings: Ints,
    upright: float,
    log: np.ndarray,
    steps: Ints,
    endings: Ints,
) -> bool:
    """Log each copy's senses and see whether its episode is over. Returns whether any is."""
    ended = False
    for sim in ids:
        now = senses[sim]
        log[sim, steps[sim]] = now
        steps[sim] += 1
        dry = now.lowest > NEAR and not now.wet  # the water, too, ends being airborne
        if warnings[sim, :, 1].any():
            endings[sim] = UNSTABLE
        elif now.highest <= 0 or now.wet >= PASSAGE:
            endings[sim] = ENTERED
        elif dry and now.airborne == 0 and now.centre[2] - now.pads[1, 2] < upright:
            endings[sim] = FELL
        elif steps[sim] == log.shape[1]:
            endings[sim] = OUT_OF_TIME
        ended |= endings[sim] != GOING
    return ended
