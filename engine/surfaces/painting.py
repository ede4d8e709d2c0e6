"""Regions of colour with crisp edges, on a mesh that is coloured by vertex."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from divesim.engine.math.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class PaintedMesh:
    blend: sparse.csr_array  # from the unpainted mesh's vertices to this one's
    triangles: Ints  # (t, 3)
    paint: Ints  # (t,)

    def painted(
        self, vertices: Floats, depth: Callable[[Floats], Floats], paint: int, over: Bools
    ) -> "PaintedMesh":
        """Paint the `over` triangles where `depth` is positive; `vertices` are the unpainted ones.

        A triangle that the edge crosses is cut into three.
        """
        vertices = self.blend @ vertices
        within = depth(vertices) > 0
        inside = within[self.triangles]
        crossed = over & inside.any(axis=1) & ~inside.all(axis=1)
        # Corner a is the one alone on its side.
        lone_inside = inside[crossed].sum(axis=1) == 1
        first = np.argmax(inside[crossed] == lone_inside[:, None], axis=1)
        a, b, c = np.take_along_axis(self.triangles[crossed], (first[:, None] + [0, 1, 2]) % 3, 1).T
        edges, cut = np.unique(
            np.sort(np.c_[np.r_[a, a], np.r_[b, c]]), axis=0, return_inverse=True
        )
        ab, ac = len(vertices) + cut.reshape(2, len(a))
        start, end = edges.T
        share = np.full((len(edges), 1), 0.5)
        for halving in range(2, 9):
            beyond = depth(vertices[start] * (1 - share) + vertices[end] * share) > 0
            share += np.where(beyond == within[start], 1, -1)[:, None] / 2**halving
        cuts = self.blend[start] * (1 - share) + self.blend[end] * share

        old = self.paint[crossed]
        lone, rest = np.where(lone_inside, paint, old), np.where(lone_inside, old, paint)
        whole = np.where(over & inside.all(axis=1), paint, self.paint)[~crossed]
        return PaintedMesh(
            sparse.vstack([self.blend, cuts], format="csr"),
            np.r_[self.triangles[~crossed], np.c_[a, ab, ac], np.c_[ab, b, c], np.c_[ab, c, ac]],
            np.r_[whole, lone, rest, rest],
        )

    def separated(self) -> "PaintedMesh":
        """Return the mesh with vertices split where paints meet, so that no colour bleeds."""
        count = self.blend.shape[0]
        keys, corners = np.unique(self.paint[:, None] * count + self.triangles, return_inverse=True)
        return PaintedMesh(self.blend[keys % count], corners, self.paint)


def depth_inside(outline: Floats, points: Floats) -> Floats:
    """Return how far each 2D point lies inside a polygon; negative outside it."""
    corners = outline @ [1, 1j]
    to_corners = corners - (points @ [1, 1j])[:, None]
    sides = np.roll(corners, -1) - corners
    nearest = to_corners + sides * np.clip(-(to_corners / sides).real, 0, 1)
    winding = np.angle((to_corners + sides) * to_corners.conj()).sum(axis=1)
    return abs(nearest).min(axis=1) * np.where(abs(winding) > np.pi, 1, -1)
