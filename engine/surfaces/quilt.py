"""NURBS patches sewn edge to edge into one triangle mesh, with their mirror image."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.surfaces.nurbs import Knots, Nurbs, grid

# Triangle edges to each unit of a parameter, so patches must meet at even parameters.
FINENESS = 1.5
MIRROR = np.array([1, -1, 1])


@dataclass(frozen=True)
class Quilt:
    """A mesh of n patches and their mirror images in the plane y = 0, which are numbered from n."""

    patches: tuple[Nurbs, ...]  # as they were sewn; `points` may have moved since
    points: Floats  # (c, 3), all the control points
    patch_of_point: Ints  # (c,)
    basis: sparse.csr_array  # (v, c), from control points to vertices
    triangles: Ints  # (t, 3), counter-clockwise from outside
    patch_of_triangle: Ints  # (t,)

    @classmethod
    def sewn(cls, patches: Sequence[Nurbs], fineness: float = FINENESS) -> "Quilt":
        """Join edges that pass through the same points at whole parameters.

        A patch faces along its second direction crossed with its first.
        """
        samples = [_sample(patch, fineness) for patch in patches]
        bases, places, triangles = (list(each) for each in zip(*samples, strict=True))
        points = [patch.points.reshape(-1, 3) for patch in patches]
        points += [each * MIRROR for each in points]
        places += [each * MIRROR for each in places]
        triangles += [each[:, ::-1] for each in triangles]

        # One integer for each place, to the hundredth of a millimetre.
        keys = np.rint(np.concatenate(places) * 1e5 + 0.01).astype(np.int64) @ [2**42, 2**21, 1]
        _, vertex, shared = np.unique(keys, return_inverse=True, return_counts=True)
        mean = sparse.csr_array((1 / shared[vertex], (vertex, np.arange(len(vertex)))))
        patch = _owners(triangles)
        corners = vertex[np.concatenate(triangles) + np.cumsum([0, *map(len, places)])[patch, None]]
        whole = (corners != np.roll(corners, 1, axis=1)).all(axis=1)  # at a pole, two corners meet
        basis = mean @ sparse.block_diag(bases * 2, format="csr")
        controls = np.concatenate(points)
        return cls(tuple(patches), controls, _owners(points), basis, corners[whole], patch[whole])

    @property
    def net(self) -> Ints:
        """The control net's edges, as pairs of points."""
        edges, first = [], 0
        for patch in self.patches * 2:
            index = first + np.arange(patch.weights.size).reshape(patch.weights.shape)
            edges += [np.c_[each[:-1].ravel(), each[1:].ravel()] for each in (index, index.T)]
            first += index.size
        return np.concatenate(edges)


def _owners(arrays: Sequence[np.ndarray]) -> Ints:
    return np.repeat(np.arange(len(arrays)), [len(each) for each in arrays])


def _sample(patch: Nurbs, fineness: float) -> tuple[sparse.csr_array, Floats, Ints]:
    """Sample a patch on a grid. Return the basis, a point to identify each, and the triangles."""
    whole = [np.arange(knots.values[-1] + 1) for knots in patch.knots]
    along, around = (np.linspace(0, each[-1], round(each[-1] * fineness) + 1) for each in whole)
    samples = grid(along, around)
    # Two splines through the same points differ a little between them, but straight lines agree.
    net = patch.at(grid(*whole)).reshape(*map(len, whole), 3)
    faceted = Nurbs(tuple(Knots.clamped(1, each) for each in whole), net, np.ones(net.shape[:2]))
    index = np.arange(len(samples)).reshape(len(along), len(around))
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return patch.basis(samples), faceted.at(samples), triangles
