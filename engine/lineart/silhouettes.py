"""The pieces' silhouettes: convex polygons, each in a plane through its piece's middle."""

from dataclasses import dataclass

import numpy as np

from divesim.engine.lineart import convex
from divesim.engine.lineart.projection import Projection
from divesim.engine.lineart.solids import Solids
from divesim.engine.math.arrays import Floats, Ints

LEVELLING = 0.1  # of an oval's size squared; it keeps a short, wide piece's plane from tilting


@dataclass(frozen=True)
class Silhouettes:
    """The silhouettes of the pieces in view, ordered by part and then by layer, farthest first."""

    # For each oval, as `Projection.ellipsoids` gives them:
    centres: Floats
    axes: Floats
    # For each piece:
    source: Ints  # its number among the solids
    part: Ints
    layer: Ints  # its own part's pieces from this one on may hide its lines
    firsts: Ints  # its first edge; one more at the end
    boxes: Floats  # (pieces, 4) left, top, right, bottom
    planes: Floats  # (pieces, 3), where depth = a x + b y + c
    # For each edge:
    piece: Ints
    ends: Floats  # (edges, 2, 3)
    quarter: Ints
    sides: Floats  # (edges, 3), where a x + b y + c is the distance inward

    def crossings(self, ends: Floats, tasks: Ints, exhaustive: bool) -> tuple[Ints, Ints, Floats]:
        pairs, shares = convex.crossings(
            np.ascontiguousarray(ends), tasks, self.sides, self.firsts, self.boxes, exhaustive
        )
        return pairs[:, 0], pairs[:, 1], shares

    def behind(self, points: Floats, piece: Ints) -> Floats:
        """Return how far each pair of points lies behind a piece's plane."""
        a, b, c = self.planes[piece].T[..., None]
        return points[..., 2] - a * points[..., 0] - b * points[..., 1] - c


def silhouettes_of(solids: Solids, view: Projection) -> Silhouettes:
    centres, axes, ahead = view.ellipsoids(solids.centres, solids.axes)
    counts = solids.span[:, 1] - solids.span[:, 0]
    # Each piece's ovals, with the last repeated so that all have as many.
    ovals = solids.span[:, :1] + np.minimum(np.arange(counts.max(initial=1)), counts[:, None] - 1)
    radii = np.sqrt(np.vecdot(axes[:, :2], axes[:, :2]))
    low, high = (centres[:, :2] - radii)[ovals].min(1), (centres[:, :2] + radii)[ovals].max(1)
    shown = ahead[ovals].all(axis=1) & ((high > 0) & (low < view.size)).all(axis=1)

    layers = _layers(solids, view)
    source = np.lexsort((layers, solids.part))
    source = source[shown[source]]
    part, ovals = solids.part[source], ovals[source]
    layer = np.cumsum((np.diff(layers[source], prepend=0) != 0) | (np.diff(part, prepend=0) != 0))

    points, quarter, firsts = convex.trace(centres, axes, solids.span[source])
    following = np.arange(1, len(points) + 1)
    following[firsts[1:] - 1] = firsts[:-1]
    ends = np.stack([points, points[following]], axis=1)
    return Silhouettes(
        centres,
        axes,
        source,
        part,
        layer.searchsorted(layer),
        firsts,
        np.c_[low, high][source],
        _planes(centres[ovals], np.vecdot(radii, radii)[ovals].mean(axis=1)),
        np.repeat(np.arange(len(source)), np.diff(firsts)),
        ends,
        quarter,
        _sides(ends),
    )


def _layers(solids: Solids, view: Projection) -> Ints:
    """Return each piece's layer. After a hem it is above the last if the hem faces the eye."""
    first = solids.span[:, 0]
    axes = solids.axes[first]
    turned = view.faces(solids.centres[first], np.cross(axes[..., 0], axes[..., 1]))
    return np.cumsum(solids.hem * np.where(turned, 1, -1))


def _planes(centres: Floats, squared_size: Floats) -> Floats:
    """Fit a plane by least squares to the centres of each piece's ovals."""
    middle = centres.mean(axis=1)
    offsets = centres - middle[:, None]
    spread = offsets.mT @ offsets / centres.shape[1]
    across = spread[:, :2, :2] + LEVELLING * squared_size[:, None, None] * np.eye(2)
    slope = np.linalg.solve(across, spread[:, :2, 2:])[..., 0]
    return np.c_[slope, middle[:, 2] - np.vecdot(slope, middle[:, :2])]


def _sides(ends: Floats) -> Floats:
    (x, y, _), (dx, dy, _) = ends[:, 0].T, (ends[:, 1] - ends[:, 0]).T
    length = np.hypot(dx, dy)
    sides = np.c_[-dy, dx, dy * x - dx * y] / np.maximum(length, 1e-6)[:, None]
    sides[length < 1e-6] = (0, 0, 1)  # no direction, so no limit
    return sides
