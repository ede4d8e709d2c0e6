"""An American football field, with midfield at the origin and the goal lines across x.

Sizes are in yards, from the NFL's Rule 1, but the lines are a little wider so that they show.
"""

from collections.abc import Iterator
from functools import lru_cache

import esper
import numpy as np

from divesim.engine.math.arrays import Floats, in_pairs
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import band, merge, quads, tube, unit
from divesim.game.apparatus.pool import Pool
from divesim.game.motion.settings import YARD, Gridiron
from divesim.game.venue import stands
from divesim.game.venue.deck import outline
from divesim.game.venue.ground import HALF_WIDTH
from divesim.game.venue.palette import WHITE, Z

GOAL_LINE, END_LINE, SIDELINE = 50, 60, 80 / 3
HASH = 18.5 / 6  # from the middle to the inbounds lines, and to each upright
LINE, BORDER, TICK = 0.14, 2, 2 / 3
NUMERAL, NUMERAL_FOOT = np.array([4 / 3, 2]), 12  # its size, and how far it is from the sideline
CROSSBAR, UPRIGHT = 10 / 3, 35 / 3
VERGE, ROWS = 8, 14  # from the field to the stands, and their rows
TURF_LEVEL = -0.008  # m, so that the paint lies on it at z = 0
GRASS = np.array([rgb("#43703a"), rgb("#3b6534")])
PAVING, POSTS = rgb("#5c625e"), rgb("#f4cf2a")
_ROUND = [(0.25, 0), (0.75, 0), (1, 0.14)]
# Strokes through a unit square.
DIGITS = {
    0: [*_ROUND, (1, 0.86), (0.75, 1), (0.25, 1), (0, 0.86), (0, 0.14), (0.25, 0)],
    1: [(0.2, 0.8), (0.55, 1), (0.55, 0)],
    2: [(0, 0.84), (0.25, 1), (0.75, 1), (1, 0.86), (1, 0.62), (0, 0.2), (0, 0), (1, 0)],
    3: [(0, 0.14), *_ROUND, (1, 0.44), (0.75, 0.58), (0.35, 0.58), (0.95, 1), (0, 1)],
    4: [(0.75, 0), (0.75, 1), (0, 0.3), (1, 0.3)],
    5: [(0, 0.14), *_ROUND, (1, 0.46), (0.75, 0.6), (0, 0.6), (0, 1), (1, 1)],
}


def install(setting: Gridiron) -> None:
    for mesh in build(setting):
        esper.create_entity(mesh)


@lru_cache(maxsize=2)  # so that the renderer uploads it once
def build(setting: Gridiron) -> list[Mesh]:
    """Build the field and its stands. It uses vertex colours, as a picture takes no shadows."""
    edge = YARD * np.array([END_LINE + VERGE, SIDELINE + VERGE])
    rim = outline(-edge, edge, 0)[::-1]
    pool = Pool.model_validate({"colours": {"accent": setting.ends[0]}})
    return [
        merge(_goals(), casts_shadow=True),
        merge([_paint(lines(), LINE), _paint(_numerals(), 2 * LINE), *_turf(setting, edge)]),
        *stands.seating(pool, stands.bowl_along(rim, np.sign(rim), ROWS)),
    ]


def lines() -> Floats:
    """Return the field's markings, as pairs of points in m."""
    across = [[(x, -SIDELINE), (x, SIDELINE)] for x in range(-GOAL_LINE, GOAL_LINE + 1, 5)]
    ticks = [
        [(x, side * y), (x, side * (y + TICK))]
        for x in range(-GOAL_LINE, GOAL_LINE)
        for y in (HASH, SIDELINE - 1)
        for side in (-1, 1)
        if x % 5
    ]
    bounds = in_pairs(outline((-END_LINE, -SIDELINE), (END_LINE, SIDELINE))[:, :2])
    return _on_the_ground(np.concatenate([across, ticks, bounds]))


def _numerals() -> Floats:
    """Return the strokes of the yard numbers, as pairs of points in m.

    Each number reads upright from the nearer sideline, with a digit on each side of its line.
    """
    strokes = []
    for x in range(10 - GOAL_LINE, GOAL_LINE, 10):
        for digit, left in (((GOAL_LINE - abs(x)) // 10, -0.45 - NUMERAL[0]), (0, 0.45)):
            points = NUMERAL * DIGITS[digit] + (left, NUMERAL_FOOT - SIDELINE)
            strokes += [in_pairs(side * points + (x, 0)) for side in (-1, 1)]
    return _on_the_ground(np.concatenate(strokes))


def _on_the_ground(yards: Floats) -> Floats:
    return YARD * np.insert(yards, 2, 0, axis=-1)


def _paint(strokes: Floats, width: float) -> Mesh:
    start, end = strokes.swapaxes(0, 1)
    along = YARD * width / 2 * unit(end - start)
    start, end, left = start - 0.7 * along, end + 0.7 * along, np.cross(Z, along)
    return quads(np.stack([start - left, end - left, end + left, start + left], axis=1), WHITE)


def _turf(setting: Gridiron, edge: Floats) -> Iterator[Mesh]:
    """Yield the turf, in five-yard stripes. Nothing overlaps, as each layer would be shaded."""
    x = YARD * np.r_[-END_LINE, -GOAL_LINE : GOAL_LINE + 1 : 5, END_LINE]
    near, far = ([(each, side * YARD * SIDELINE, TURF_LEVEL) for each in x] for side in (-1, 1))
    colours = GRASS[np.arange(len(x) - 1) % 2]
    colours[[0, -1]] = [0.55 * rgb(each) + 0.25 * GRASS[0] for each in setting.ends]
    yield band(near, far, colours[:, None])
    field = YARD * np.array([END_LINE, SIDELINE])
    halves = (field, field + YARD * BORDER, edge + 1, np.full(2, HALF_WIDTH))
    rings = [outline(-half, half, TURF_LEVEL) for half in halves]
    for inner, outer, colour in zip(rings, rings[1:], (WHITE, GRASS[1], PAVING), strict=False):
        yield band(outer, inner, colour)


def _goals() -> Iterator[Mesh]:
    for side in (-1, 1):
        bar = np.array([(END_LINE, y, CROSSBAR) for y in (-HASH, HASH)])
        neck = in_pairs([(END_LINE + 2, 0, 0), (END_LINE + 2, 0, 2.3), (END_LINE + 1.2, 0, 3.2)])
        pipes = np.r_[
            [bar], neck, [[neck[-1, 1], bar.mean(axis=0)]], np.stack([bar, bar + UPRIGHT * Z], 1)
        ]
        start, end = (YARD * pipes * (side, 1, 1)).swapaxes(0, 1)
        yield tube(start, end, 0.08, POSTS)
