"""A quay with palms, across a bay from a city."""

from collections.abc import Iterator

import numpy as np

from divesim.engine.math.arrays import Floats, in_pairs
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import band, merge, pictured, tiled
from divesim.game.apparatus.pool import DECK_LEVEL, Pool
from divesim.game.venue import outdoors
from divesim.game.venue.deck import outline
from divesim.game.venue.paintings import scenery
from divesim.game.venue.palette import LEVEL, PAINTED, Z
from divesim.game.venue.plan import Plan

FAR_SHORE = 900.0  # m away
RINGS = 9  # of sea; with fewer, its picture kinks


def build(pool: Pool, plan: Plan) -> Iterator[Mesh]:
    edge, inside = (outdoors.boundary(pool, plan, out) for out in (0, -1.5))
    yield from outdoors.build(pool, plan, [*_quay(pool, edge, outline(plan.low, plan.high))])
    palms = [outdoors.trees(pool, inside, 9.5, 1)]
    yield merge(palms, scenery.palms(), glow=PAINTED, reflected=False)
    view = scenery.bay(pool.venue.time == "dusk")
    yield merge(_bay(inside), view, glow=PAINTED, reflected=False)


def _quay(pool: Pool, edge: Floats, paved: Floats) -> Iterator[Mesh]:
    """Yield the paving out to the sea wall, and the wall."""
    stone, coping = rgb(pool.colours.tower), edge + Z
    yield tiled(band(edge, paved, 0.6 * rgb(pool.colours.deck)), 1.8)
    yield tiled(band(edge[::-1], coping[::-1], 0.8 * stone), 2.0)
    yield tiled(band(edge * LEVEL, coping, 0.5 * stone), 2.0)


def _bay(quay: Floats) -> Iterator[Mesh]:
    """Yield the skyline, and the sea: the panorama's lower part, laid flat in perspective."""
    shore = scenery.SKYLINE / (scenery.SKYLINE + scenery.SEA)
    yield outdoors.skyline(FAR_SHORE, shore)
    radii = np.geomspace(FAR_SHORE, np.linalg.norm(quay, axis=1).max(), RINGS)
    rings = [outdoors.circle(radius) + DECK_LEVEL / 2 * Z for radius in radii]
    rings.append(np.clip(rings[-1], quay[0] * LEVEL, quay[2]))  # it ends under the quay
    nearness = radii[-1] / radii - radii[-1] / radii[0]
    rows = np.append(shore + 0.8 * (1 - shore) * nearness, 0.99)
    for (far, near), down in zip(in_pairs(rings), in_pairs(rows), strict=True):
        yield pictured(band(near, far, 1.0), outdoors.AROUND, down)
