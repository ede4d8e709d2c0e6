"""A pool's venue, built from its file."""

from functools import lru_cache

import esper
import numpy as np

from divesim.engine.ecs.bodies import Figure
from divesim.engine.ecs.schedule import World
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Basin, Lighting, Mesh, bending
from divesim.engine.scene.shapes import merge, placed
from divesim.engine.water.fluid import FluidColumns
from divesim.game.apparatus.place import Place
from divesim.game.apparatus.pool import DECK_LEVEL, Pool
from divesim.game.apparatus.springboard import Springboard
from divesim.game.venue import coast, deck, hall, park, springboards, stands, tower
from divesim.game.venue.light import lighting
from divesim.game.venue.paintings import signs
from divesim.game.venue.plan import LiveBoard, plan_of

POOL_TILE = 0.25  # m
SETTINGS = {"park": park.build, "coast": coast.build, "hall": hall.build}


def install(world: World, pool: Pool, place: Place) -> None:
    """Build the venue about the world's water, with the edge or the tip of `place` at x = 0.

    Each live springboard gets a plank that bends and a stand, wherever it is in y.
    """
    world.activate()
    live = []
    for entity, (board, figure) in esper.get_components(Springboard, Figure):
        y = round(float(figure.position[0, 1]), 3)
        plank = placed(springboards.plank(board.spec, board.level), 0, (0, y, 0))
        esper.add_component(entity, bending.Bending(plank))
        live.append(LiveBoard(y, board.fulcrum))
    if live:
        bending.install(world)
    basin, light, meshes = build(pool, place, tuple(live))
    [(water, _)] = esper.get_component(FluidColumns)
    esper.add_component(water, basin)
    for component in (light, *meshes):
        esper.create_entity(component)


@lru_cache(maxsize=8)  # every place, solo and paired, so no restart or show builds one again
def build(
    pool: Pool, place: Place, live: tuple[LiveBoard, ...] = ()
) -> tuple[Basin, Lighting, list[Mesh]]:
    """Build the basin, the lighting and the meshes.

    Near meshes come first, so that what they hide is never shaded.
    """
    plan = plan_of(pool, place, live)
    low, (far, left, _) = pool.corners
    basin = Basin(
        low=low,
        high=(far, left, DECK_LEVEL),
        floor=signs.floor(pool),
        tile=POOL_TILE,
        absorption=-np.log(np.maximum(rgb(pool.colours.water), 0.01) ** 2) / 5,
    )
    apparatus = [*springboards.build(pool, plan), *tower.build(pool, plan)]
    meshes = [
        tower.numbers(pool, plan),
        merge(apparatus, casts_shadow=True),
        *deck.build(pool, plan),
        *stands.build(pool, plan),
        *SETTINGS[pool.venue.setting](pool, plan),
    ]
    return basin, lighting(pool), meshes
