"""A fluid's surface and its basin on the GPU."""

import time
from collections.abc import Iterable, Sequence

import moderngl
import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.render import caustics
from divesim.engine.render.programs import Geometry, Programs
from divesim.engine.render.resources import interleave, refill, stream, texture
from divesim.engine.render.view import View
from divesim.engine.render.water_mesh import WaterMesh
from divesim.engine.scene import Basin, Mesh
from divesim.engine.scene.shapes import box
from divesim.engine.water.fluid import STRIDE, FluidColumns, Singles

WAVE_ROOM = 1.0  # m above and below its level, within which the surface stays
RENEWAL = 1 / 70  # s; a window that draws more often than this reuses its mesh and caustics
WOBBLE = 0.25  # m by which ripples may shift what is seen through them


class WaterCopy:
    def __init__(self, programs: Programs, basin: Basin) -> None:
        context = programs.context
        self.basin = basin
        self.box = np.array([(*basin.low[:2], -WAVE_ROOM), (*basin.high[:2], WAVE_ROOM)])
        self._programs = programs
        self._mesh = WaterMesh(self.box[1, :2] - self.box[0, :2], programs.settings)
        self._indices = stream(context)
        self._surface = Geometry(programs, "water", indices=self._indices)
        # The shader traces the true walls. These stand just behind whatever is fixed to them.
        tank = box(np.add(basin.high, 0.01), np.subtract(basin.low, 0.01), 1.0)  # inside out
        faces = tank.vertices[tank.triangles]
        corners = context.buffer(interleave(faces[faces[..., 2].min(axis=1) < 0].reshape(-1, 3)))
        self._walls = Geometry(programs, "basin", (corners, "3f", "position"))
        self._floor = texture(context, np.dstack([basin.floor, basin.floor[..., 0]]))
        if not programs.settings.detail:
            self._floor.filter = moderngl.NEAREST, moderngl.NEAREST
        self._shaded: tuple[object, Singles] | None = None
        self._renewed = (0.0, 0)  # by the wall clock, and in the fluid's ticks

    def describe(self, fluid: FluidColumns) -> None:
        """Set the water's shader constants. Call it before the first shader is compiled."""
        self._programs.fix(
            field_origin=fluid.origin,
            per_field=1 / np.multiply(fluid.height.shape, fluid.spacing),
            cells=self._mesh.cells,
            basin_low=self.basin.low,
            basin_high=self.basin.high,
            absorption=self.basin.absorption,
            per_tile=1 / self.basin.tile,
        )

    def update(
        self,
        fluid: FluidColumns,
        lag: float,
        sun: Floats,
        casters: Sequence[Mesh],
        figures: Iterable[Floats],
    ) -> None:
        """Update the surface and caustics. `casters` and `figures` (points) shade the floor."""
        programs = self._programs
        height = fluid.height.astype(np.float32) - np.float32(lag) * fluid.rise
        surface = caustics.slopes(height, fluid.foam, fluid.spacing)
        # New textures each time, since writing to one would wait for the last frame's drawing.
        self._field = texture(programs.context, surface)
        waited, ticks = time.perf_counter() - self._renewed[0], abs(fluid.ticks - self._renewed[1])
        if not programs.context.screen or waited > RENEWAL or ticks > STRIDE:
            self._renewed = time.perf_counter(), fluid.ticks
            triangles = self._mesh.triangles(height)
            refill(self._indices, triangles)
            self._corners, self._foamy = len(triangles), _about_foam(fluid)
            light = self._sunlight(fluid, sun, casters, figures)
            floor = caustics.caustics(surface, light, fluid, programs.settings.caustics_size)
            self._caustics = texture(programs.context, floor[..., None])
        programs.bind(field=self._field, caustics=self._caustics, floor_picture=self._floor)
        programs.set(agitation=fluid.agitation)

    def draw_top(self, view: View, sunken: Floats) -> None:
        """Draw the surface from above. `sunken` bounds where each submerged thing appears to be."""
        context = self._programs.context
        context.scissor = view.covering(np.concatenate([sunken, self._foamy]), WOBBLE)
        self._surface.draw("water", "BUSY", vertices=self._corners)
        context.scissor, context.depth_func = None, "<"
        self._surface.draw("water", vertices=self._corners)
        context.depth_func = "<="

    def draw_inside(self) -> None:
        """Draw the surface's underside, and then the walls and the floor."""
        self._programs.context.cull_face = "front"
        self._surface.draw("underside", vertices=self._corners)
        self._programs.context.cull_face = "back"
        self._walls.draw("basin")

    def _sunlight(
        self, fluid: FluidColumns, sun: Floats, casters: Sequence[Mesh], figures: Iterable[Floats]
    ) -> Singles:
        scene = (tuple(sun), casters, fluid.height.shape)
        if self._shaded is None or self._shaded[0] != scene:
            self._shaded = scene, caustics.open_to_sun(fluid, sun, casters)
        light = self._shaded[1].copy()
        for points in figures:
            caustics.shade(light, fluid, sun, points)
        return light


def _about_foam(fluid: FluidColumns) -> Floats:
    """Return points on the surface, one for every few columns that have foam."""
    some = np.s_[::2, ::2]
    foamy = fluid.foam[some] > 0.04
    places = fluid.origin + fluid.spacing * (2 * np.argwhere(foamy) + 0.5)
    return np.column_stack([places, fluid.height[some][foamy]])


def level_at(fluid: FluidColumns, point: Floats) -> float:
    """Return the height of the column nearest to a point."""
    place = (point[:2] - fluid.origin) // fluid.spacing
    i, j = np.clip(place, 0, np.subtract(fluid.height.shape, 1)).astype(int)
    return float(fluid.height[i, j])
