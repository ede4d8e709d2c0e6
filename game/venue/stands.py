"""The stands, their crowd, the hoardings in front and the flags behind.

Seats and people face the pool only, so a camera that orbits behind them still sees the dive.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.math.arrays import Floats, in_pairs
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import band, card, merge, quads, reverse, unit
from divesim.game.apparatus.pool import DECK_LEVEL, Pool
from divesim.game.venue.light import in_the_stands
from divesim.game.venue.paintings import people, signs
from divesim.game.venue.palette import LEVEL, PAINTED, Z
from divesim.game.venue.plan import Plan

TREAD, RISER = 0.85, 0.48  # m
HOARDING = 1.1  # m high
TIER_ROWS = 11  # at most
BALCONY = 2.0  # m from the last row of one tier up to the first of the next
FLAG, FLAG_SPACING = (1.35, 0.9), 3.2  # m


@dataclass(frozen=True)
class Bowl:
    """The stands' shape: one section, swept clockwise along the deck's edges."""

    corners: Floats  # (n, 3) m, on the deck's edge
    outward: Floats  # (n, 3), how each moves for a metre further back
    rows: Floats  # (rows, 2) m back and up to the front of each row's floor
    tiers: list[int]  # the first row of each

    def line(self, back: float, z: float) -> Floats:
        """Return the path along the stands that is `back` metres behind their front, at `z`."""
        return self.corners + back * self.outward + z * Z

    @property
    def depth(self) -> float:
        return len(self.rows) * TREAD

    @property
    def top(self) -> float:
        """The height of the rear wall's top."""
        return float(self.rows[:, 1].max(initial=DECK_LEVEL)) + HOARDING


def bowl_of(pool: Pool, plan: Plan) -> Bowl:
    """Shape the stands along the far side and far end, and in a hall the cameras' side too."""
    (west, south), (east, north) = plan.low, plan.high
    corners = [(west, north, 0), (east, north, 0), (east, south, 0), (west, south, 0)]
    outward = [(0, 1, 0), (1, 1, 0), (1, -1, 0), (0, -1, 0)]
    if pool.venue.setting != "hall":
        corners[2:], outward[2:] = [(east, -pool.width / 2 - 4, 0)], [(1, 0, 0)]
    return bowl_along(corners, outward, pool.venue.rows)


def bowl_along(corners: ArrayLike, outward: ArrayLike, count: int) -> Bowl:
    """Shape stands of `count` rows along these corners."""
    row = np.arange(count)
    tier = row * np.ceil(count / TIER_ROWS) // max(count, 1)
    z = DECK_LEVEL + HOARDING + RISER * row + (BALCONY - RISER) * tier
    firsts = np.unique(tier, return_index=True)[1].tolist()
    return Bowl(np.array(corners), np.array(outward), np.column_stack([TREAD * row, z]), firsts)


def build(pool: Pool, plan: Plan) -> Iterator[Mesh]:
    bowl = bowl_of(pool, plan)
    fronts = bowl.rows[bowl.tiers] if bowl.tiers else [(0, bowl.top)]
    boards = [
        _frieze(bowl.line(back - 0.03, z - HOARDING), HOARDING, HOARDING * signs.HOARDING_ASPECT)
        for back, z in fronts
    ]
    yield merge(boards, signs.hoarding(pool.venue.lettering, pool.colours.accent), glow=PAINTED)
    yield merge(_flags(pool, bowl), signs.flags(), glow=PAINTED, reflected=False)
    if bowl.tiers:
        yield from seating(pool, bowl)


def seating(pool: Pool, bowl: Bowl) -> Iterator[Mesh]:
    crowd = people.crowd(pool.colours.accent, pool.venue.crowd)
    yield merge(_crowd(pool, bowl), crowd, glow=PAINTED)
    yield merge(_steps(pool, bowl), glow=PAINTED)


def _frieze(
    path: Floats,
    height: float,
    period: float,
    shift: float = 0.0,
    down: ArrayLike = (0, 1),
    tint: ArrayLike = 1.0,
) -> Mesh:
    """Place cards along a path, with a picture that repeats each `period` metres.

    The pictures of parallel friezes line up.
    """
    across = np.einsum("nex,nx->ne", in_pairs(path), unit(np.diff(path, axis=0))) / period
    return card(path[:-1], path[1:], height, across + shift, down, tint)


def stations(path: Floats, spacing: float) -> Iterator[Floats]:
    """Yield evenly spaced points along each side of a path, its ends included."""
    for start, end in in_pairs(path):
        yield np.linspace(start, end, round(np.linalg.norm(end - start) / spacing) + 1)


def flag_posts(pool: Pool, bowl: Bowl) -> Iterator[tuple[Floats, Floats]]:
    """Yield, for each side, where the flags' lower corners are fixed and the way that they fly."""
    lift = {"hall": 1.0, "park": 3.6, "coast": 2.2}[pool.venue.setting]
    for points in stations(bowl.line(bowl.depth - 0.4, bowl.top + lift), FLAG_SPACING):
        yield points[1:-1], unit(points[1] - points[0])


def _flags(pool: Pool, bowl: Bowl) -> Iterator[Mesh]:
    random, (width, height) = np.random.default_rng(4), FLAG
    tint, folds = in_the_stands(pool) ** 0.6, np.linspace(0, 1, 3)
    for posts, way in flag_posts(pool, bowl):
        wind = 0.0 if pool.venue.setting == "hall" else 1.0
        droop = wind * random.uniform(0.05, 0.45, (len(posts), 1)) * folds**2
        hem = posts[:, None] + np.outer(width * folds, way) - droop[..., None] * Z
        strips = in_pairs(0.02 + 0.96 * folds)
        across = (np.arange(len(posts))[:, None, None] + strips) / signs.FLAGS
        cloth = card(hem[:, :-1], hem[:, 1:], height, across.reshape(-1, 2), tint=tint)
        yield from (cloth, reverse(cloth))


def _shade(pool: Pool, bowl: Bowl, back: ArrayLike) -> Floats:
    """Return the tint `back` metres into the stands. Their light is painted in, and fades."""
    return np.multiply.outer(1 - 0.3 * np.divide(back, bowl.depth), in_the_stands(pool))


def _crowd(pool: Pool, bowl: Bowl) -> Iterator[Mesh]:
    random = np.random.default_rng(3)
    for index, (back, z) in enumerate(bowl.rows):
        yield _frieze(
            bowl.line(back + 0.4 * TREAD, z),
            people.HEIGHT,
            people.BLOCKS * people.BLOCK * people.SEAT_WIDTH,
            random.integers(people.BLOCKS) / people.BLOCKS,
            np.add(index % people.ROWS, (0.01, 0.99)) / people.ROWS,
            _shade(pool, bowl, back),
        )


def _steps(pool: Pool, bowl: Bowl) -> Iterator[Mesh]:
    """Yield only the steps' visible faces, as whole boxes behind one another are slow to draw."""
    concrete = rgb(pool.colours.tower)
    back = np.append(bowl.rows[:, 0], bowl.depth).repeat(2)
    z = np.r_[DECK_LEVEL, bowl.rows[:, 1].repeat(2), bowl.top]
    lines = np.array([bowl.line(*corner) for corner in zip(back, z, strict=True)])
    risers = np.arange(len(lines) - 1) % 2 == 0
    shades = concrete * _shade(pool, bowl, back[1:]) * np.where(risers, 0.5, 0.75)[:, None]
    for side in range(len(bowl.corners) - 1):
        yield band(lines[:, side + 1], lines[:, side], shades[:, None])
    walls = concrete * in_the_stands(pool) * 0.8
    for edge in (lines[-2:0:-1, 0], lines[1:-1, -1]):
        ends = in_pairs(edge)[::2]
        yield quads(np.concatenate([ends * LEVEL, ends[:, ::-1]], axis=1), walls)
    yield reverse(band(bowl.line(bowl.depth, 0), bowl.line(bowl.depth, HOARDING), walls))
