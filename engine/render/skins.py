"""Skins on the GPU, each as fine as its size in the picture calls for."""

from collections.abc import Sequence

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.render.programs import Geometry, Programs
from divesim.engine.render.resources import interleave, refill, stream
from divesim.engine.render.view import View, box_about
from divesim.engine.surfaces.skin import Skin, Tessellation

FINENESSES = (0.5, 1.0, 1.5, 2.5)
# An outline's facets shrink with the square of the fineness. Tuned by eye:
PIXELS_TALL = 420  # the most that a figure may be at a fineness of 1


class _Level:
    """One tessellation, which is posed only when it is drawn."""

    def __init__(self, programs: Programs, mesh: Tessellation) -> None:
        context = programs.context
        self._mesh = mesh
        self._points: Floats | None = None
        self._shape = stream(context)
        modelled = mesh.shape(mesh.quilt.points)[:, :3]
        finish = context.buffer(interleave(mesh.colours, mesh.gloss, modelled))
        self._geometry = Geometry(
            programs,
            "skin",
            (self._shape, "3f 3f", "position", "normal"),
            (finish, "3f 1f 3f", "colour", "gloss", "modelled"),
            indices=context.buffer(np.ascontiguousarray(mesh.triangles)),
        )

    def posed(self, points: Floats) -> Geometry:
        if points is not self._points:
            self._points = points
            refill(self._shape, self._mesh.shape(points))
        return self._geometry


class SkinCopy:
    def __init__(self, programs: Programs, skin: Skin) -> None:
        self.skin = skin
        self.level = 0  # in FINENESSES
        self.height = float(np.ptp(skin.quilt.points[:, 2]))  # m
        self._programs = programs
        self._levels: dict[int, _Level] = {}

    @property
    def opacity(self) -> float:
        return self.skin.opacity

    def update(self) -> None:
        self.box = box_about(self.skin.points)

    def draw(self, *switches: str) -> None:
        tint = self.skin.tint
        self._programs.set(opacity=self.opacity, dye=(0, 0, 0, 0) if tint is None else (*tint, 1))
        level = self.level if "FINE" in switches else self.level - 1
        self._posed(level).draw("skin", *switches)

    def outline(self) -> None:
        """Draw depth only: in full detail to hide a ghost's far side, coarser for a shadow."""
        self._posed(self.level if self.opacity < 1 else self.level - 1).draw("depth")

    def _posed(self, level: int) -> Geometry:
        level = max(level, 0)
        if level not in self._levels:
            self._levels[level] = _Level(self._programs, self.skin.tessellate(FINENESSES[level]))
        return self._levels[level].posed(self.skin.points)


def choose_levels(skins: Sequence[SkinCopy], view: View, most_fine: int) -> None:
    def pixels(copy: SkinCopy) -> float:
        distance = float(np.linalg.norm(copy.box.mean(axis=0) - view.eye))
        return copy.height * view.focal_length / max(distance, 0.1)

    for rank, copy in enumerate(sorted(skins, key=lambda c: c.opacity * pixels(c), reverse=True)):
        wanted = np.sqrt(pixels(copy) / PIXELS_TALL) if rank < most_fine else 0
        copy.level = int(np.searchsorted(FINENESSES[:-1], wanted))
