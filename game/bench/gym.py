"""The cost of the Gymnasium environment, beside Gymnasium's own humanoid."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from divesim.game.bench.measure import REPEATS, Result

if TYPE_CHECKING:
    from gymnasium.vector import VectorEnv

COPIES_A_CORE = 8
ACTIONS = 100  # in each timing, which is longer than most episodes of a random policy


def gym() -> Result:
    """Time random actions on a running springboard dive, whose model is the costliest."""
    import gymnasium

    copies = COPIES_A_CORE * (os.cpu_count() or 1)
    with ExitStack() as stack:
        # The peer comes first, so that its workers are forked before the batch has threads.
        peers = [(stack.enter_context(closing(env)), dt) for env, dt in _humanoids(copies)]
        ours = gymnasium.make_vec("divesim.gym:Dive-v0", copies, dive="103B", place="3m")
        entrants = [(ours, ours.dt), *peers]  # type: ignore[attr-defined]
        # They take turns, so that other work on the machine slows them alike.
        costs = [[_cost(env, dt, seed) for env, dt in entrants] for seed in range(REPEATS)]
    value, *theirs = np.median(costs, axis=0).tolist()
    baseline = "Gymnasium's Humanoid-v5"
    return Result("gym", "ms per simulated second", value, baseline, min(theirs, default=None))


def _humanoids(copies: int) -> Iterator[tuple["VectorEnv", float]]:
    """Yield each vector form of Humanoid-v5 that can be imported, with its seconds an action."""
    import gymnasium

    for mode in ("async", "sync"):
        try:
            env = gymnasium.make_vec("Humanoid-v5", copies, mode)
        except ImportError:
            return
        yield env, env.get_attr("dt")[0]  # type: ignore[attr-defined]


def _cost(env: "VectorEnv", dt: float, seed: int) -> float:
    """Return the ms per simulated second. A step that only resets a copy simulates nothing."""
    env.reset(seed=seed)
    env.action_space.seed(seed)
    actions = [env.action_space.sample() for _ in range(ACTIONS)]
    stepped, going, began = 0, env.num_envs, time.perf_counter()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        stepped += going
        going = env.num_envs - int((terminated | truncated).sum())
    return 1000 * (time.perf_counter() - began) / (stepped * dt)


BENCHMARKS = (gym,) if find_spec("gymnasium") else ()  # the rest run without the `gym` extra
