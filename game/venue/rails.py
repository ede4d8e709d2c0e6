"""Handrails."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import tube
from divesim.game.venue.palette import STEEL

SIDES = 3  # of a thin tube, which looks round even with so few
POST_SPACING = 2.0  # m at most


def railing(runs: ArrayLike, height: float = 1.05) -> Iterator[Mesh]:
    """Yield two rails on posts along each run, which is a pair of points on the floor."""
    ends, up = np.asarray(runs), np.array([0, 0, height])
    bars = np.concatenate([ends + up, ends + up / 2])
    yield tube(bars[:, 0], bars[:, 1], 0.026, STEEL, SIDES)
    posts = np.ceil(np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) / POST_SPACING).astype(int) + 1
    feet = [np.linspace(start, end, count) for (start, end), count in zip(ends, posts, strict=True)]
    foot = np.unique(np.concatenate(feet).round(6), axis=0)
    yield tube(foot, foot + up, 0.026, STEEL, SIDES)
