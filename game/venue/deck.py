"""The deck and what stands on it: ladders, the judges in their chairs, a warm bath and benches."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.math.arrays import Floats, in_pairs
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import band, box, card, merge, placed, quads, smooth, tiled, tube
from divesim.game.apparatus.pool import DECK_LEVEL, Pool
from divesim.game.venue.paintings import people
from divesim.game.venue.palette import LEVEL, STEEL, WHITE, X, Z
from divesim.game.venue.plan import Plan
from divesim.game.venue.rails import SIDES

JUDGES = 7
CHAIR_SPACING, SEAT_HEIGHT = 1.15, 1.5  # m
FRAME = rgb("#3c424c")
TIMBER, BATH = rgb("#a67c52"), rgb("#6fc9dc")


def build(pool: Pool, plan: Plan) -> list[Mesh]:
    """Build the deck. The judges sit across the pool from the cameras, where they hide no dive."""
    seats = np.outer(np.arange(JUDGES) * CHAIR_SPACING, X)
    seats += (2.0, pool.width / 2 + 1.5, DECK_LEVEL + SEAT_HEIGHT)
    parts = [*_chairs(pool, seats), *_furniture(pool), *_paving(pool, plan)]
    return [_judges(seats), merge(parts, reflected=False)]


def outline(low: ArrayLike, high: ArrayLike, z: float = DECK_LEVEL) -> Floats:
    """Return the five points of a closed rectangle, anticlockwise from above."""
    corners = np.where([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], high, low)
    return np.column_stack([corners, np.full(5, z)])


def _paving(pool: Pool, plan: Plan) -> Iterator[Mesh]:
    (low, high), colours = np.array(pool.corners)[:, :2], pool.colours
    rim, kerb, gutter, border = (outline(low - out, high + out) for out in (0, 0.35, 0.6, 2.4))
    yield tiled(band(outline(low, high, -0.1)[::-1], rim[::-1], rgb(colours.markings)), 0.25)
    yield tiled(band(kerb, rim, WHITE), 0.5)
    yield tiled(band(gutter, kerb, 0.6 * rgb(colours.tiles)), 0.05)
    yield tiled(band(border, gutter, rgb(colours.deck)), 0.3)
    yield tiled(band(outline(plan.low, plan.high), border, 0.84 * rgb(colours.deck)), 0.9)


def _furniture(pool: Pool) -> Iterator[Mesh]:
    half, ladder = pool.width / 2, merge(_ladder())
    yield placed(ladder, 0, (pool.length - pool.overhang - 1.5, half, DECK_LEVEL))
    yield placed(ladder, np.pi, (3, -half, DECK_LEVEL))
    corner = np.array([-pool.overhang - 8, -7.0, DECK_LEVEL])
    yield placed(merge(_bath(pool)), 0, corner)
    benches = np.array([(x, half + 3.6, DECK_LEVEL) for x in (-10.5, -7.5, -4.5)])
    yield box(benches + 0.4 * Z, np.add(benches, (2.4, 0.45, 0.46)), TIMBER)
    legs = benches + np.outer((0.2, 2.1), X)[:, None]
    yield box(legs, np.add(legs, (0.08, 0.45, 0.4)), FRAME)


def _ladder() -> Iterator[Mesh]:
    """Yield a pool ladder for a wall that faces -y."""
    bend = np.linspace(0, np.pi, 5)
    arch = np.column_stack([0.2 - 0.3 * np.cos(bend), 0.55 + 0.3 * np.sin(bend)])
    for x in (-0.28, 0.28):
        path = np.insert([(-0.1, -1.2), *arch, (0.5, 0)], 0, x, axis=1)
        yield tube(path[:-1], path[1:], 0.028, STEEL, SIDES)
    rungs = np.array([(0.28, -0.1, z) for z in (-0.1, -0.4, -0.7, -1.0)])
    yield tube(rungs * (-1, 1, 1), rungs, 0.028, STEEL, SIDES)


def _bath(pool: Pool) -> Iterator[Mesh]:
    """Yield the round tub where divers keep warm between dives."""
    turns = np.linspace(0, 2 * np.pi, 17)

    def ring(radius: float, z: float) -> Floats:
        return np.column_stack([radius * np.cos(turns), radius * np.sin(turns), np.full(17, z)])

    yield smooth(band(ring(1.5, 0), ring(1.5, 0.6), rgb(pool.colours.accent)))
    yield band(ring(1.5, 0.6), ring(1.25, 0.6), WHITE)
    yield smooth(band(ring(1.25, 0.6), ring(1.25, 0.45), rgb(pool.colours.tiles)))
    yield band(ring(1.25, 0.45), ring(0, 0.45), BATH)


def _chairs(pool: Pool, seats: Floats) -> Iterator[Mesh]:
    """Yield the judges' high chairs, which face -y and have rungs up their fronts."""
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    tops = seats[:, None] + 0.24 * corners
    feet = seats[:, None] + 0.4 * corners - SEAT_HEIGHT * Z
    yield tube(feet, tops, 0.03, FRAME, SIDES)
    rungs = np.linspace(feet, tops, 4)[1:3]
    yield tube(rungs[:, :, 0], rungs[:, :, 1], 0.03, FRAME, SIDES)
    yield box(seats - (0.28, 0.2, 0.07), seats + 0.28 * LEVEL, rgb(pool.colours.accent))
    up = 0.55 * Z
    backs = np.stack([tops[:, 3], tops[:, 2], tops[:, 2] + up, tops[:, 3] + up], axis=1)
    yield quads([backs, backs[:, ::-1]], rgb(pool.colours.accent))


def _judges(seats: Floats) -> Mesh:
    middle, half = seats - (0, 0.36, people.SEAT_LEVEL), (people.SEAT_WIDTH / 2, 0, 0)
    across = in_pairs(np.linspace(0, 1, JUDGES + 1))
    fronts = card(middle - half, middle + half, people.HEIGHT, across, (0, 0.49))
    backs = card(middle + half, middle - half, people.HEIGHT, across, (0.51, 1))
    return merge([fronts, backs], people.officials(JUDGES), reflected=False)
