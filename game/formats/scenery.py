"""Each kind of setting as meshes for a file. The renderer's water and tiles are not meshes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from divesim.engine.formats.scene import Scenery
from divesim.engine.math.colours import rgb
from divesim.engine.motion import Motion
from divesim.engine.scene.shapes import band, pictured, quads
from divesim.game.motion.settings import BOARDS, CrashSite, Gridiron, Ground, Poolside, setting_of
from divesim.game.venue import gridiron, ground, poolside, springboards
from divesim.game.venue.deck import outline
from divesim.game.venue.plan import LiveBoard

MARGIN = 60.0  # m of ground beyond where anyone goes
TILE = 32  # pixels in a metre of ground, which is chequered because lines would blur away


def scenery_of(motion: Motion) -> Scenery:
    setting = setting_of(motion)
    return SCENERY[type(setting)](motion, setting)


def _ground(motion: Motion, level: float) -> Scenery:
    reach = MARGIN + max(np.abs(each.position[..., :2]).max() for each in motion.performers)
    floor = quads(outline((-reach, -reach), (reach, reach), level)[:4], 1.0)
    squares = np.kron([(255, 235), (235, 255)], np.ones((TILE, TILE)))[..., None] * ground.COLOUR
    tiled = replace(floor, uv=floor.vertices[:, :2] / 2, picture=squares.astype(np.uint8))
    return Scenery([tiled], floor=level)


def _poolside(motion: Motion, setting: Poolside) -> Scenery:
    """Build a pool's scenery. It includes a board behind the fulcrum; its links are props."""
    pool, place, live, planks = setting.pool, setting.place, [], []
    for prop in motion.props:
        if prop.name in BOARDS and setting.fulcrum:
            y = round(float(prop.position[0, 0, 1]), 3)
            live.append(LiveBoard(y, setting.fulcrum))
            plank = springboards.plank(pool.board, place.height)
            behind = np.minimum(plank.vertices, (-prop.size[:, 0].sum(), np.inf, np.inf))
            planks.append(replace(plank, vertices=behind + np.array([0, y, 0])))
    basin, lighting, meshes = poolside.build(pool, place, tuple(live))
    low, high = basin.low[:2], basin.high[:2]
    bottom, surface, rim = (outline(low, high, z) for z in (basin.low[2], 0, -0.1))
    floor = replace(pictured(quads(bottom[:4], 1.0), down=(1, 0)), picture=basin.floor)
    walls = band(bottom[::-1], rim[::-1], rgb(pool.colours.tiles))
    water = quads(surface[:4], rgb(pool.colours.water))
    return Scenery([*meshes, *planks, floor, walls], [water], lighting)


SCENERY: dict[type, Callable[[Motion, Any], Scenery]] = {
    Ground: lambda motion, _: _ground(motion, 0.0),
    Poolside: _poolside,
    Gridiron: lambda _, setting: Scenery(gridiron.build(setting), floor=0.0),
    CrashSite: lambda motion, setting: _ground(motion, setting.floor),
}
