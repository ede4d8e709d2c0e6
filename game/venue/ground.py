"""A plain floor, tiled by the metre so that size and travel can be read from it."""

from functools import lru_cache

import esper
import numpy as np

from divesim.engine.math.colours import rgb
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import quads, tiled
from divesim.game.venue.palette import Z

COLOUR = rgb("#8f9a96")
HALF_WIDTH = 1500.0  # m, which reaches the horizon


def install(level: float = 0.0) -> None:
    esper.create_entity(_floor(level))


@lru_cache(maxsize=1)  # so that the renderer uploads it once
def _floor(level: float) -> Mesh:
    corners = HALF_WIDTH * np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    return tiled(quads(corners + level * Z, COLOUR), 1.0)
