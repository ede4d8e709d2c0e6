"""What the open-air settings share: flagpoles, floodlights, trees and a panorama."""

from collections.abc import Iterator

import numpy as np

from divesim.engine.math.arrays import Floats, in_pairs
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import box, card, merge, tube, unit
from divesim.game.apparatus.pool import Pool
from divesim.game.venue import scoreboard
from divesim.game.venue.deck import outline
from divesim.game.venue.paintings import scenery
from divesim.game.venue.palette import LAMP, LEVEL, STEEL, WHITE, Z
from divesim.game.venue.plan import Plan
from divesim.game.venue.rails import SIDES
from divesim.game.venue.stands import FLAG, bowl_of, flag_posts, stations

MURAL = 2.6  # m high
MAST = 17.0  # m high
VERGE = 5.0  # m of grounds beyond the deck and the stands
PANORAMAS, FACETS = 3, 48  # round the horizon
AROUND = in_pairs(np.linspace(0, PANORAMAS, FACETS + 1))  # each facet's span of the picture
VIEW = np.radians(98)  # from +x, where the cameras look
LAMPLIGHT, DUSK_LEAVES = rgb("#fff1d6"), np.array([0.34, 0.32, 0.36])


def boundary(pool: Pool, plan: Plan, out: float = 0.0) -> Floats:
    """Return the outline that lies `out` metres beyond the grounds."""
    margin = VERGE + out
    return outline(
        np.subtract(plan.low, margin), np.add(plan.high, bowl_of(pool, plan).depth + margin)
    )


def build(pool: Pool, plan: Plan, solids: list[Mesh]) -> Iterator[Mesh]:
    """Yield the outdoor fittings, merged into one mesh with the setting's own `solids`."""
    start, x = -pool.width / 2 - 4, plan.low[0]
    wall = box((x - 0.3, start, 0), (x - 0.02, plan.high[1], MURAL + 0.3), rgb(pool.colours.tower))
    fittings = [*scoreboard.casing(plan), wall]
    for posts, _ in flag_posts(pool, bowl_of(pool, plan)):
        fittings.append(tube(posts * LEVEL, posts + (FLAG[1] + 0.1) * Z, 0.045, WHITE, SIDES))
    yield from scoreboard.build(pool, plan, start, MURAL)
    if pool.venue.time == "dusk":
        masts = boundary(pool, plan, -3)[:-1]
        fittings.append(tube(masts, masts + MAST * Z, 0.2, 0.5 * STEEL))
        yield merge(_floodlights(masts), glow=LAMP)
    yield merge([*fittings, *solids], reflected=False)


def _floodlights(masts: Floats) -> Iterator[Mesh]:
    """Yield a frame of lamps on each mast, turned to the pool."""
    inward = unit(-masts * LEVEL)
    along = np.cross(Z, inward)
    for rise in (-0.8, 0):
        heads = masts + 0.3 * inward + (MAST + rise) * Z
        lamps = heads + np.multiply.outer((-1.5, -0.7, 0.1, 0.9), along)
        yield card(lamps, lamps + 0.6 * along, 0.6, tint=LAMPLIGHT)


def trees(pool: Pool, path: Floats, height: float, stray: float) -> Mesh:
    """Place tree cards along a path and up to `stray` metres off it, each turned to the pool."""
    random = np.random.default_rng(5)
    feet = np.concatenate([points[1:] for points in stations(path, 9)])
    feet += stray * random.uniform(-1, 1, feet.shape) * LEVEL
    size = height * random.uniform(0.65, 1, len(feet))
    half = 0.58 * size[:, None] * unit(np.cross(feet, Z))
    across = in_pairs(np.linspace(0, 1, scenery.KINDS + 1))
    shade = random.uniform((0.75, 0.85, 0.8), 1, (len(feet), 1, 3))
    shade *= DUSK_LEAVES if pool.venue.time == "dusk" else 1
    return card(feet - half, feet + half, size, random.choice(across, len(feet)), tint=shade)


def circle(radius: float) -> Floats:
    """Return a clockwise circle at water level, with the first panorama facing the cameras."""
    turns = VIEW + np.pi / PANORAMAS - np.linspace(0, 2 * np.pi, FACETS + 1)
    return radius * np.column_stack([np.cos(turns), np.sin(turns), np.zeros_like(turns)])


def skyline(radius: float, foot: float) -> Mesh:
    """Build a panorama all round the horizon, showing its picture down to the share `foot`."""
    height = 2 * np.pi * radius / PANORAMAS * scenery.SKYLINE / scenery.PANORAMA
    ring = circle(radius)
    return card(ring[:-1], ring[1:], height, AROUND, (0.01, foot))
