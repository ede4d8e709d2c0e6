"""A figure's visible surface, and the system that makes it follow the figure."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import esper
import numpy as np
from scipy import sparse

from divesim.engine.ecs.bodies import Figure
from divesim.engine.ecs.schedule import Stage, World
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.math.quaternions import matrices
from divesim.engine.runtime.kernels import kernel
from divesim.engine.surfaces.ffd import Deformation
from divesim.engine.surfaces.quilt import FINENESS, Quilt


@dataclass(frozen=True, eq=False)
class Tessellation:
    """A skin's mesh at one fineness: a quilt's, cut along the edges between colours."""

    quilt: Quilt
    blend: sparse.csr_array  # from the quilt's vertices to these
    triangles: Ints  # (t, 3) uint32, counter-clockwise from outside
    colours: Floats  # (v, 3) float32, sRGB from 0 to 1
    gloss: Floats  # (v,) float32, 0 to 1

    def shape(self, points: Floats) -> Floats:
        """Return each vertex and its normal, as (v, 6), for these control points."""
        vertices = self.quilt.basis @ points
        both = np.hstack([vertices, _normals(vertices, self.quilt.triangles)])
        return (self.blend @ both).astype(np.float32)


@dataclass(eq=False)
class Skin:
    """A surface that follows the Figure on the same entity. With no Figure it keeps its pose.

    `vertices`, `normals`, `triangles` and `colours` give the mesh at the usual fineness.
    """

    deformation: Deformation  # of the quilt's control points
    quilt: Quilt
    tessellate: Callable[[float], Tessellation]  # at a fineness
    opacity: float = 1.0  # below 1 it is a ghost, with no shadow or reflection; 0 hides it
    tint: tuple[float, float, float] | None = None  # sRGB, in place of its colours
    points: Floats = field(init=False)  # (c, 3) m, the control points; each pose is a new array

    def __post_init__(self) -> None:
        self.points = self.quilt.points

    @property
    def vertices(self) -> Floats:
        return self.tessellate(FINENESS).shape(self.points)[:, :3]

    @property
    def normals(self) -> Floats:
        return self.tessellate(FINENESS).shape(self.points)[:, 3:]

    @property
    def triangles(self) -> Ints:
        return self.tessellate(FINENESS).triangles

    @property
    def colours(self) -> Floats:
        return self.tessellate(FINENESS).colours

    def frozen(self) -> "Skin":
        """Return a copy in the current pose."""
        copy = replace(self)
        copy.points = self.points
        return copy

    def follow(self, figure: Figure, fraction: float) -> None:
        """Deform the skin to the figure's pose `fraction` of the way through its last step."""
        centres, turns = figure.between(fraction)
        self.points = self.deformation.points(centres, matrices(turns))


class SkinSystem(esper.Processor):
    def process(self, fraction: float) -> None:
        for _, (figure, skin) in esper.get_components(Figure, Skin):
            skin.follow(figure, fraction)


def install(world: World) -> None:
    world.add(Stage.SKIN, SkinSystem())


@kernel
def _normals(vertices: Floats, triangles: Ints) -> Floats:
    """Return vertex normals from the adjacent triangles, which also hides the patches' seams."""
    normals = np.zeros(vertices.shape)
    # A coarse finger is a ribbon whose faces cancel. This bias, not rounding, sets its normal.
    normals[:, 2] = 1e-12  # m²
    for face in range(len(triangles)):
        a, b, c = triangles[face, 0], triangles[face, 1], triangles[face, 2]
        for i in range(3):
            j, k = (i + 1) % 3, (i + 2) % 3
            area = (vertices[b, j] - vertices[a, j]) * (vertices[c, k] - vertices[a, k])
            area -= (vertices[b, k] - vertices[a, k]) * (vertices[c, j] - vertices[a, j])
            normals[a, i] += area
            normals[b, i] += area
            normals[c, i] += area
    for at in range(len(normals)):
        length = np.sqrt(normals[at, 0] ** 2 + normals[at, 1] ** 2 + normals[at, 2] ** 2) + 1e-30
        for i in range(3):
            normals[at, i] /= length
    return normals
