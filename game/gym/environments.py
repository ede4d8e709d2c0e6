"""The Gymnasium environments: one diver, and many on one batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from divesim.engine.ecs.schedule import STEP
from divesim.engine.math.arrays import Bools, Floats
from divesim.engine.motion import Motion
from divesim.engine.runtime.errors import BadInput
from divesim.game.api.arguments import Name, folders
from divesim.game.api.sources import Request
from divesim.game.apparatus.place import place_named
from divesim.game.athlete.joints import AXES
from divesim.game.gym.episodes import GOING, LARGEST, Episodes
from divesim.game.gym.replay import replay
from divesim.game.simulation.attempt import Setup

Info = dict[str, Any]


class _Task:
    """The keywords and the attributes that both environments have."""

    axes = tuple(axis.name for axis in AXES)  # in the order of an action

    def __init__(
        self,
        copies: int,
        /,
        dive: Name = "103B",
        place: str | None = None,
        diver: str = "default",
        pool: str = "default",
        approach: str | None = None,
        fulcrum: float | None = None,
        content: Name | Sequence[Name] = (),
        frame_skip: int = 4,
        reset_noise_scale: float = 0.01,
        render_mode: None = None,
    ) -> None:
        if render_mode is not None:
            raise BadInput("there is no render_mode; give `motion()` to `divesim.render`")
        try:
            at = None if place is None else place_named(place)
        except ValueError as error:
            raise BadInput(f"place {error}") from None
        if approach not in (None, "standing", "running"):
            raise BadInput(f"approach should be standing or running, not {approach!r}")
        request = Request(str(dive), at, diver, pool, approach, fulcrum, folders(content))
        library = request.library
        setup = Setup(request.dive(), library.diver(diver), diver, library.pool(pool))
        self.episodes = Episodes(setup, copies, frame_skip, reset_noise_scale)
        self.dt = frame_skip * STEP  # s for each action

    def action_for(self, targets: ArrayLike) -> np.ndarray:
        """Return the action that asks for these joint angles, in radians."""
        return self.episodes.actions_for(np.asarray(targets, float)).astype(np.float32)

    def _spaces(self) -> tuple[Box, Box]:
        """Return one diver's observation space and action space."""
        observed = self.episodes.observations().shape[1:]
        return Box(-LARGEST, LARGEST, observed), Box(-1, 1, (len(AXES),))


class DiveEnv(_Task, Env[np.ndarray, np.ndarray]):
    """One dive, from the stance until the diver is under water. See docs/gym.md."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(1, **keywords)
        self.observation_space, self.action_space = self._spaces()
        self._servos: list[np.ndarray] = []  # for each action of this episode

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        super().reset(seed=seed)
        self.episodes.reset(0, self.np_random)
        self._rates, self._servos = self.episodes.body.joints.rate[0].copy(), []
        return self.episodes.observations()[0], {}

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, Info]:
        episodes = self.episodes
        if episodes.ending[0] != GOING:
            raise ResetNeeded("no episode is under way; call reset() first")
        episodes.step(_checked(action, self.action_space.shape)[None])
        self._servos.append(episodes.body.joints.servo[0].copy())
        reward, info = (0.0, {}) if episodes.ending[0] == GOING else episodes.outcome(0)
        terminated, truncated = bool(episodes.terminated[0]), bool(episodes.truncated[0])
        return episodes.observations()[0], reward, terminated, truncated, info

    def motion(self) -> Motion:
        """Return the episode so far. After an entry, it runs on with the splash and the swim."""
        if not self._servos:
            raise BadInput("there is no motion until the episode has had a step")
        return replay(self.episodes, self._rates, self._servos)


class DiveVectorEnv(_Task, VectorEnv):
    """Many divers on one MuJoCo batch. One whose episode has ended is reset by the next step."""

    def __init__(self, num_envs: int = 1, **keywords: Any) -> None:
        super().__init__(num_envs, **keywords)
        self.num_envs, self.metadata = num_envs, {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._chances: dict[int, np.random.Generator] = {}  # for each copy that has been reset

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        """Take seeds and a `reset_mask` option as Gymnasium's own vector environments do."""
        count = self.num_envs
        if not isinstance(seed, Sequence):
            super().reset(seed=seed)
            seed = [None] * count if seed is None else range(seed, seed + count)
        mask = (options or {}).get("reset_mask", [True] * count)
        if not len(seed) == len(mask) == count:
            raise BadInput(f"a list of seeds or a reset_mask must have {count} items")
        for copy in np.flatnonzero(mask).tolist():
            if seed[copy] is not None or copy not in self._chances:
                self._chances[copy], _ = np_random(seed[copy])
            self.episodes.reset(copy, self._chances[copy])
        return self.episodes.observations(), {}

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, Floats, Bools, Bools, Info]:
        if len(self._chances) < self.num_envs:
            raise ResetNeeded("no episode is under way; call reset() first")
        episodes, rewards = self.episodes, np.zeros(self.num_envs)
        over = episodes.ending != GOING
        episodes.step(_checked(actions, self.action_space.shape))
        infos: Info = {}
        for copy in np.flatnonzero(episodes.ending != GOING).tolist():
            if over[copy]:
                episodes.reset(copy, self._chances[copy])
            else:
                rewards[copy], info = episodes.outcome(copy)
                infos = self._add_info(infos, info, copy)
        return episodes.observations(), rewards, episodes.terminated, episodes.truncated, infos


def _checked(actions: ArrayLike, shape: tuple[int, ...] | None) -> Floats:
    actions = np.asarray(actions, float)
    if actions.shape != shape:
        raise BadInput(f"an action must have the shape {shape}, not {actions.shape}")
    if np.isnan(actions).any():
        raise BadInput("an action holds NaN")
    return actions
