"""Drops and bubbles on the GPU.

They are counted in cells that line up with the sun. That tells how crowded each is, and how much
of the crowd shades it. Where there are too many to draw, one of a crowd stands for several.
"""

import math

import moderngl
import numpy as np

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.render.programs import Geometry, Programs, Screen
from divesim.engine.render.resources import OPAQUE, Target, refill, stream
from divesim.engine.render.view import View
from divesim.engine.runtime.kernels import kernel
from divesim.engine.water.fluid import Singles
from divesim.engine.water.swarm import Swarm

CELL, CELLS = 0.14, 32  # m, and how many a side before they wrap round; a power of 2
CORNERS = 3  # a sprite is one triangle; instanced quads cost twice as much in software OpenGL
NONE = np.empty((0, 3))
SPREAD = 0.2  # m that a sprite may reach from its middle
RADIUS, SEED, CROWD, SHADE, WEIGHT = range(6, 11)  # in a row, after position and velocity
RELIEF = 0.018  # m, the height of the lumps on a sheet of spray; tuned by eye


class SwarmCopy:
    def __init__(self, programs: Programs, shader: str, swarm: Swarm) -> None:
        self._swarm = swarm
        self._shader = shader
        self._most = programs.settings.sprites
        self.points: Floats = NONE  # the positions of those that are drawn
        self._rows = stream(programs.context)
        names = ("position", "velocity", "radius", "seed", "crowd", "shade", "weight")
        self._sprites = Geometry(programs, shader, (self._rows, "3f 3f" + " 1f" * 5, *names))

    def update(self, lag: float, sun: Floats, eye: Floats) -> None:
        self.points = NONE
        if not self._swarm.count:
            return
        rows = sprite_rows(self._swarm, lag, sun)
        if len(rows) > self._most:
            chance = _chances(rows[:, CROWD], self._most)
            rows[:, WEIGHT] = 1 / chance
            rows = rows.compress(rows[:, SEED] < chance, axis=0)
        if len(rows):
            if self._shader == "bubble":  # the far ones first; drops add up in any order
                rows = rows.take(np.argsort(rows[:, :3] @ (eye - rows[0, :3])), axis=0)
            self.points = rows[:, :3]
            refill(self._rows, rows.repeat(CORNERS, axis=0))

    def draw(self, *switches: str) -> None:
        if len(self.points):
            self._sprites.draw(self._shader, *switches, vertices=CORNERS * len(self.points))


class SpraySheet:
    """Draws drops as one body of water: it adds up their thickness, and then shades that."""

    def __init__(self, programs: Programs, target: Target) -> None:
        context = programs.context
        self._programs = programs
        self._screen = Screen(programs)
        self._thickness = context.texture(target.size, 2, dtype="f2")
        self._thickness.filter = moderngl.NEAREST, moderngl.NEAREST
        self._thickness.repeat_x = self._thickness.repeat_y = False
        self._sum = context.framebuffer(self._thickness, target.depth)
        self._sum.depth_mask = False  # which also keeps `clear` off the scene's depth

    def draw(self, view: View, drops: SwarmCopy, sun_in_view: Floats) -> None:
        programs, context = self._programs, self._programs.context
        self._sum.use()
        self._sum.clear()
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.ONE
        drops.draw("FINE")

        view.target.framebuffer.use()
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        context.scissor = view.covering(drops.points, SPREAD)
        distance = math.dist([axis.mean() for axis in drops.points.T], view.eye)
        programs.set(
            sun_in_view=sun_in_view, relief=2 + RELIEF * view.focal_length / max(distance, 2)
        )
        programs.bind(thickness=self._thickness)
        self._screen.fill("sheet")
        context.scissor = None
        context.enable_only(OPAQUE)


def sprite_rows(swarm: Swarm, lag: float, sun: Floats) -> Singles:
    """Return a sprite row for each drop or bubble, as it was `lag` seconds ago.

    Crowd is the optical depth of its own cell, and shade that of the cells between it and the sun.
    """
    count = swarm.count
    rows = np.empty((count, WEIGHT + 1), np.float32)
    rows[:, RADIUS] = np.cbrt((0.75 / np.pi * swarm.volume[:count]).astype(np.float32))
    run, middle = sun[:2] / max(sun[2], 0.3), float(swarm.position[:count, 2].mean())
    room = np.zeros(CELLS**3, np.float32), np.empty(count, np.uint32)
    _sprite_rows(rows, swarm.position, swarm.velocity, swarm.volume, lag, run, middle, *room)
    return rows


@kernel
def _sprite_rows(
    rows: Singles,
    position: Singles,
    velocity: Singles,
    volume: Floats,
    lag: float,
    run: Floats,  # along x and y, for each metre up towards the sun
    middle: float,  # m, the height about which the cells lie
    depth: Singles,  # of each cell, all 0
    cell: Ints,  # scratch space for each particle's cell index
) -> None:
    top = np.rint(middle / CELL) + CELLS // 2
    for at in range(len(rows)):
        for axis in range(3):
            rows[at, axis] = position[at, axis] - lag * velocity[at, axis]
            rows[at, 3 + axis] = velocity[at, axis]
        x, y, z = rows[at, 0], rows[at, 1], rows[at, 2]
        seed = _fraction(
            volume[at] * 3e13
        )  # a particle's volume never changes, so nor does its seed
        rows[at, SEED], rows[at, WEIGHT] = seed, 1
        # Each is counted a little off its place, or the cells would show.
        i = math.floor((x - z * run[0]) * (1 / CELL) + _fraction(37 * seed)) & CELLS - 1
        j = math.floor((y - z * run[1]) * (1 / CELL) + _fraction(91 * seed)) & CELLS - 1
        k = min(max(int(top - z * (1 / CELL) + _fraction(173 * seed)), 0), CELLS - 1)
        cell[at] = (k * CELLS + i) * CELLS + j
        depth[cell[at]] += np.pi / CELL**2 * rows[at, RADIUS] * rows[at, RADIUS]
    for at in range(len(rows)):
        rows[at, CROWD] = depth[cell[at]]
    for at in range(CELLS**3 - CELLS**2):
        depth[at + CELLS**2] += depth[at]
    for at in range(len(rows)):
        rows[at, SHADE] = depth[cell[at]] - rows[at, CROWD] / 2


@kernel(inline="always")
def _fraction(value: float) -> float:
    return value - np.floor(value)


def _chances(crowd: Floats, most: int) -> Floats:
    """Return each particle's chance of being drawn, so that about `most` are, strays first."""
    chance = 1 / np.sqrt(crowd + 0.01)
    for _ in range(3):
        chance = np.minimum(chance * (most / chance.sum()), 1)
    return chance
