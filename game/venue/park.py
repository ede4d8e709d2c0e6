"""A park: a canopy over the stands, a lawn, a wood and hills."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from divesim.engine.math.colours import rgb
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import band, merge, smooth, tube, unit
from divesim.game.apparatus.pool import Pool
from divesim.game.venue import outdoors
from divesim.game.venue.deck import outline
from divesim.game.venue.paintings import scenery
from divesim.game.venue.palette import LEVEL, PAINTED, STEEL, WHITE, Z
from divesim.game.venue.plan import Plan
from divesim.game.venue.rails import SIDES
from divesim.game.venue.stands import Bowl, bowl_of, stations

VAULT = 5.0  # m, about the width of one vault of the canopy
HILLS = 350.0  # m away
GRASS = {"day": rgb("#4c6a3a"), "dusk": rgb("#22301a")}


def build(pool: Pool, plan: Plan) -> Iterator[Mesh]:
    bowl, time = bowl_of(pool, plan), pool.venue.time
    canopy = _canopy(bowl) if bowl.tiers else ()
    lawn = band(outdoors.boundary(pool, plan, HILLS), outline(plan.low, plan.high), GRASS[time])
    yield from outdoors.build(pool, plan, [*canopy, lawn])
    wood = [outdoors.trees(pool, outdoors.boundary(pool, plan, out), 12.5, 3) for out in (9, 22)]
    yield merge(wood, scenery.trees(), glow=PAINTED, reflected=False)
    hills = [outdoors.skyline(HILLS, 1.0)]
    yield merge(hills, scenery.hills(time == "dusk"), glow=PAINTED, reflected=False)


def _canopy(bowl: Bowl) -> Iterator[Mesh]:
    """Yield the canopy over the stands: vaults of white cloth on cantilevers."""
    z, share = bowl.top + 2.0, np.linspace(0, 1, 6)[:, None]
    for points in stations(bowl.line(0, z), VAULT):
        outward = unit(np.cross(Z, points[1] - points[0]))
        fronts, backs = points + 0.15 * bowl.depth * outward, points + bowl.depth * outward
        starts = [backs * LEVEL, backs, backs - 1.8 * Z]
        yield tube(starts, [backs, fronts, (backs + fronts) / 2], 0.1, STEEL, SIDES)
        arc = share * (points[1] - points[0]) + 0.8 * np.sin(np.pi * share) * Z
        for front, back in zip(fronts[:-1], backs[:-1], strict=True):
            cloth = smooth(band(front + arc, back + arc, WHITE))
            yield cloth
            yield replace(cloth, triangles=cloth.triangles[:, ::-1], colours=0.8 * cloth.colours)
