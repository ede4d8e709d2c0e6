"""Mass properties of solids bounded by triangles."""

from dataclasses import dataclass

import numpy as np

from divesim.engine.math.arrays import Floats, Ints


@dataclass(frozen=True)
class Solid:
    """Volume and moments of mass about the origin."""

    volume: float  # m³
    moments: Floats  # (4, 4), the integral of p pᵀ dm, where p = (x, y, z, 1)

    @classmethod
    def within(cls, triangles: Floats, density: float | Floats) -> "Solid":
        """Return the solid inside closed triangles, (n, 3, 3), counter-clockwise from outside.

        Each triangle and the origin span a signed tetrahedron, whose moments are exact. Several
        closed surfaces may be given together, with a density for each triangle.
        """
        volumes = cone_volumes(triangles)
        corners = np.zeros((len(triangles), 5, 4))
        corners[:, :3, :3] = triangles
        corners[:, :4, 3] = 1
        corners[:, 4] = corners.sum(axis=1)
        weighted = corners * (density * volumes / 20)[:, None, None]
        moments = weighted.reshape(-1, 4).T @ corners.reshape(-1, 4)
        return cls(float(volumes.sum()), moments)

    def transformed(self, matrix: Floats) -> "Solid":
        """Return the solid transformed by a 4 × 4 affine matrix, at the same density."""
        growth = abs(float(np.linalg.det(matrix)))
        return Solid(growth * self.volume, growth * matrix @ self.moments @ matrix.T)

    @property
    def mass(self) -> float:
        return float(self.moments[3, 3])

    @property
    def centre(self) -> Floats:
        return self.moments[3, :3] / self.mass

    @property
    def spread(self) -> Floats:
        """The covariance of the mass about its centre, m²."""
        return self.moments[:3, :3] / self.mass - np.outer(self.centre, self.centre)

    @property
    def inertia(self) -> Floats:
        """The inertia tensor about the mass centre."""
        return self.mass * (np.trace(self.spread) * np.eye(3) - self.spread)


def cone_volumes(triangles: Floats) -> Floats:
    """Return the signed volume between each triangle and the origin."""
    a, b, c = triangles.transpose(1, 0, 2)
    return np.einsum("ni,ni->n", a, np.cross(b, c)) / 6


def close_parts(vertices: Floats, triangles: Ints, part: Ints) -> tuple[Floats, Ints]:
    """Put lids on the numbered parts of a closed mesh; return all triangles and their parts.

    Two neighbours share the lid over their common border, so the parts fill the whole exactly.
    That border must be a closed loop.
    """
    start, end = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    own = np.repeat(part, 3)
    twins = np.argsort(np.minimum(start, end) * len(vertices) + np.maximum(start, end))
    twins = twins.reshape(-1, 2)
    twins = twins[own[twins[:, 0]] != own[twins[:, 1]]]
    edges, neighbours = twins.ravel(), own[twins[:, ::-1].ravel()]
    border = own[edges] * (part.max() + 1) + neighbours
    a, b = vertices[start[edges]], vertices[end[edges]]
    apex = np.empty_like(a)
    for each in np.unique(border):
        apex[border == each] = a[border == each].mean(axis=0)
    lids = np.stack([b, a, apex], axis=1)
    return np.concatenate([vertices[triangles], lids]), np.concatenate([part, own[edges]])
