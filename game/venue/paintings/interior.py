"""The inside of a hall."""

from functools import cache, lru_cache

import numpy as np

from divesim.engine.math.colours import rgb
from divesim.engine.scene import Pixels
from divesim.game.venue.paintings.canvas import blank, blend, ink, pixels

ROOF, WALL = (0.01, 0.24), (0.26, 1.0)  # their spans of a bay's picture, from the top
TRUSS_ASPECT = 2
NIGHT = "#1a2548"  # in the windows
SHADOW, STEELWORK = rgb("#141826"), rgb("#77809a")


@lru_cache(maxsize=3)
def bay(colour: str, outside: str) -> Pixels:
    """Paint one bay of the roof, above one of the wall: slats washed with light, under windows."""
    x, y = np.meshgrid(np.linspace(0, 1, 192), np.linspace(0, 1, 384), sparse=True)
    wash = np.exp(-(((x - 0.5) / 0.33) ** 2)) * np.interp(y, (0.36, 0.5, 1), (0, 0.95, 0.4))
    slats = 1 - 0.25 * (x * 24 % 1 < 0.25)
    colours = blend(SHADOW, 0.85 * rgb(colour) + 0.08, wash) * slats[..., None]
    panes = (np.abs(y - 0.32) < 0.04) & (x * 6 % 1 > 0.08)
    colours[panes] = blend(0.8 * rgb(outside), 1.2 * rgb(outside), (y - 0.28) / 0.08 + 0 * x)[panes]
    colours[:, np.abs(x[0] - 0.5) > 0.46] = 0.5 * STEELWORK
    roof = y[:, 0] < 0.25
    ribs = (1 - 0.2 * (y[roof] * 48 % 1 < 0.5)) * (1 - 0.5 * (y[roof] * 8 % 1 < 0.12))
    lit = 0.35 * (STEELWORK + rgb(colour))
    colours[roof] = blend(SHADOW, lit, 1.15 - np.sin(np.pi * x)) * ribs[..., None]
    return pixels(colours)


@cache
def truss() -> Pixels:
    side = 64
    image, draw = blank((TRUSS_ASPECT * side, side), 0.8 * STEELWORK, alpha=0)
    draw.line((0, 0, side, side, 2 * side, 0), ink(0.8 * STEELWORK), 7)
    draw.rectangle((0, 0, 2 * side, 7), ink(0.65 * STEELWORK))
    draw.rectangle((0, side - 9, 2 * side, side), ink(STEELWORK))
    return np.asarray(image)
