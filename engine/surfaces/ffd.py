"""Free-form deformation: a NURBS lattice about each joint bends the points embedded in it.

Each control point of a lattice follows its own share of the joint's turn. Because they turn, and
are not averaged between two segments, a bent or twisted limb keeps its thickness.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.math.arrays import Bools, Floats, Ints
from divesim.engine.runtime.kernels import kernel
from divesim.engine.surfaces.nurbs import Knots, Nurbs, grid

DEGREE = 2
_NODE = np.dtype(
    [("segment", int), ("at", float, 3), ("lift", float, 3)]
    + [(name, float) for name in ("swing", "twist", "rounding")]
)


@dataclass(frozen=True)
class Bend:
    """The settings for how skin bends at a joint. Positions are from it, in the child's axes."""

    holds: Bools  # which of the parent's and the child's points are embedded in the lattice
    cell: float  # m, the lattice's spacing
    swing: Callable[[Floats], Floats]  # the share, 0 to 1, of the tilt of the child's z axis
    twist: Callable[[Floats], Floats]  # the share of its turn about that axis
    rounding: float  # m along z: how far a right-angle bend cuts its corner
    lift: Callable[[Floats], Floats]  # m, in the parent's axes, once the child is upside down


def lattice_around(points: Floats, cell: float) -> Nurbs:
    """Return an undeformed lattice, in which a point's parameters are its own coordinates."""
    low, high = np.floor(points.min(axis=0) / cell), np.ceil(points.max(axis=0) / cell)
    knots = tuple(
        Knots.clamped(DEGREE, cell * np.arange(a, b + 1)) for a, b in zip(low, high, strict=True)
    )
    counts = [len(each) for each in knots]
    nodes = grid(*(each.greville for each in knots))
    return Nurbs(knots, nodes.reshape(*counts, 3), np.ones(counts))


class Deformation:
    """Carries points that were modelled in one pose of a skeleton to any other.

    The points are one fixed sparse matrix times the segments' frames and the lattices' nodes.
    """

    def __init__(
        self,
        skeleton: Skeleton,
        joints: Floats,  # (n, 3), as modelled
        turns: Floats,  # (n, 3, 3), from the rest pose to the modelled one
        points: Floats,
        segment_of_point: Ints,
        bends: Sequence[Bend],  # for each segment but the root
    ) -> None:
        self._parents = np.maximum(skeleton.parents, 0)
        self._to_joint = skeleton.joints - skeleton.centres
        self._modelled = turns[self._parents].mT @ turns

        def rigid(segment: int, places: Floats) -> Floats:
            """Return the weights on a segment's frame that move modelled points rigidly with it."""
            return np.c_[(places - joints[segment]) @ turns[segment], np.ones(len(places))]

        by_frames = np.zeros((len(points), len(joints), 4))
        for segment in range(len(joints)):
            own = segment_of_point == segment
            by_frames[own, segment] = rigid(segment, points[own])
        by_nodes, all_nodes = [], []
        for child, bend in enumerate(bends, start=1):
            parent = skeleton.parents[child]
            local = (points - joints[child]) @ turns[child]
            lattice = lattice_around(local[bend.holds], bend.cell)
            at = lattice.points.reshape(-1, 3)
            nodes = np.zeros(len(at), _NODE)
            nodes["segment"], nodes["at"], nodes["lift"] = child, at, bend.lift(at)
            nodes["swing"], nodes["twist"] = bend.swing(at), bend.twist(at)
            nodes["rounding"] = 4 * bend.rounding * nodes["swing"] * (1 - nodes["swing"])
            # A point moves rigidly with its segment, and then by as much as its nodes depart from
            # doing so. Nodes that never depart drop out.
            pulls = []
            for segment, share in ((parent, 0), (child, 1)):
                departs = (nodes["swing"] != share) | (nodes["twist"] != share)
                departs |= nodes["lift"].any(axis=1)
                held = np.flatnonzero(bend.holds & (segment_of_point == segment))
                basis = lattice.basis(local[held]).tocoo()
                kept = departs[basis.col] & (basis.data != 0)
                places = held[basis.row[kept]], basis.col[kept]
                pull = sparse.csr_array((basis.data[kept], places), (len(points), len(at)))
                by_frames[:, segment] -= pull @ rigid(segment, joints[child] + at @ turns[child].T)
                pulls.append(pull)
            pull = pulls[0] + pulls[1]
            used = np.unique(pull.indices)
            by_nodes.append(pull[:, used])
            all_nodes.append(nodes[used])
        self._nodes = np.concatenate(all_nodes)
        self._matrix = sparse.hstack(
            [sparse.csr_array(by_frames.reshape(len(points), -1)), *by_nodes], format="csr"
        )

    def points(self, centres: Floats, axes: Floats) -> Floats:
        """Return the deformed points, given the segments' mass centres and rotation matrices."""
        joints = centres + np.einsum("sij,sj->si", axes, self._to_joint)
        frames = np.concatenate([axes.mT, joints[:, None]], axis=1)
        parents = axes[self._parents]
        nodes = _move(self._nodes, joints, parents, parents @ self._modelled, axes)
        matrix, sources = self._matrix, np.concatenate([frames.reshape(-1, 3), nodes])
        return _weighted(matrix.indptr, matrix.indices, matrix.data, sources)


@kernel
def _weighted(starts: Ints, columns: Ints, weights: Floats, points: Floats) -> Floats:
    """Multiply a CSR matrix by 3D points. SciPy handles any width, and is three times slower."""
    sums = np.empty((len(starts) - 1, 3))
    for row in range(len(sums)):
        x = y = z = 0.0
        for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            weight, column = weights[at], np.uint64(columns[at])
            x += weight * points[column, 0]
            y += weight * points[column, 1]
            z += weight * points[column, 2]
        sums[row, 0], sums[row, 1], sums[row, 2] = x, y, z
    return sums


@kernel
def _move(
    nodes: np.ndarray, joints: Floats, parents: Floats, unbent: Floats, axes: Floats
) -> Floats:
    """Return the moved nodes. `unbent` is each segment's axes with its joint as modelled."""
    moved = np.empty((len(nodes), 3))
    turn = np.empty((3, 3))
    segment, twist, swing, ax, ay, raised = -1, 0.0, 0.0, 0.0, 0.0, 0.0
    for index in range(len(nodes)):
        node = nodes[index]
        if node.segment != segment:
            segment = node.segment
            for i in range(3):
                for j in range(3):
                    turn[i, j] = _dot(unbent[segment, :, i], axes[segment, :, j])
            # The joint's turn is a twist about z, then a swing about (ax, ay, 0).
            twist = np.arctan2(turn[1, 0] - turn[0, 1], turn[0, 0] + turn[1, 1])
            sine = np.hypot(turn[0, 2], turn[1, 2]) + 1e-30
            swing, ax, ay = np.arctan2(sine, turn[2, 2]), -turn[1, 2] / sine, turn[0, 2] / sine
            raised = ((1 - _dot(parents[segment, :, 2], axes[segment, :, 2])) / 2) ** 2
        cos, sin = np.cos(twist * node.twist), np.sin(twist * node.twist)
        x, y = cos * node.at[0] - sin * node.at[1], sin * node.at[0] + cos * node.at[1]
        z = node.at[2]
        cos, sin = np.cos(swing * node.swing), np.sin(swing * node.swing)
        along = (ax * x + ay * y) * (1 - cos)
        x, y, z = (
            cos * x + sin * ay * z + ax * along,
            cos * y - sin * ax * z + ay * along,
            cos * z + sin * (ax * y - ay * x),
        )
        for i in range(3):
            row = unbent[segment, i]
            moved[index, i] = joints[segment, i] + row[0] * x + row[1] * y + row[2] * z
            moved[index, i] += node.rounding * (axes[segment, i, 2] - row[2])
            moved[index, i] += raised * _dot(parents[segment, i], node.lift)
    return moved


@kernel(inline="always")
def _dot(a: Floats, b: Floats) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
