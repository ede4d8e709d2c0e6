"""NURBS curves, surfaces and volumes, and their fitting through points.

The notation and the algorithms are the usual ones of Piegl and Tiller's The NURBS Book.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from divesim.engine.math.arrays import Floats, Ints


@dataclass(frozen=True)
class Knots:
    """The B-spline basis of one parametric direction."""

    degree: int
    values: Floats

    @classmethod
    def clamped(cls, degree: int, breaks: ArrayLike) -> "Knots":
        return cls(degree, np.pad(np.asarray(breaks, dtype=float), degree, mode="edge"))

    @classmethod
    def through(cls, count: int) -> "Knots":
        """Return not-a-knot cubic knots, to interpolate `count` points at parameters 0, 1, 2..."""
        return cls.clamped(min(3, count - 1), [0, *range(2, count - 2), count - 1])

    def __len__(self) -> int:
        return len(self.values) - self.degree - 1

    @property
    def greville(self) -> Floats:
        """The control values that make a spline equal to its own parameter."""
        return np.convolve(self.values[1:-1], np.ones(self.degree) / self.degree, mode="valid")

    def local(self, at: Floats) -> tuple[Ints, Floats]:
        """Return the `degree + 1` active functions at each parameter, and their values.

        The values come from the Cox-de Boor recursion.
        """
        span = np.searchsorted(self.values, at, side="right") - 1
        span = span.clip(self.degree, len(self) - 1)[:, None]
        values = np.ones((len(at), 1))
        for degree in range(1, self.degree + 1):
            index = span + np.arange(1 - degree, 1)
            low, high = self.values[index], self.values[index + degree]
            rising = values * (at[:, None] - low) / (high - low)
            values = np.hstack([values - rising, np.zeros((len(at), 1))])
            values[:, 1:] += rising
        return span + np.arange(-self.degree, 1), values


@dataclass(frozen=True)
class Nurbs:
    """A NURBS curve, surface or volume, with one, two or three sets of knots."""

    knots: tuple[Knots, ...]
    points: Floats  # (*counts, 3), the control points
    weights: Floats  # (*counts,)

    def basis(self, parameters: Floats) -> csr_array:
        """Return the matrix from flattened control points to the points at `parameters`.

        `parameters` has a row for each point and a column for each set of knots.
        """
        count = len(parameters)
        columns, values = np.zeros((count, 1), dtype=int), np.ones((count, 1))
        for knots, at in zip(self.knots, parameters.T, strict=True):
            index, value = knots.local(at)
            columns = (len(knots) * columns[:, :, None] + index[:, None]).reshape(count, -1)
            values = (values[:, :, None] * value[:, None]).reshape(count, -1)
        values = values * self.weights.ravel()[columns]
        values /= values.sum(axis=1, keepdims=True)
        rows = np.arange(count + 1) * columns.shape[1]
        return csr_array((values.ravel(), columns.ravel(), rows), (count, self.weights.size))

    def at(self, parameters: Floats) -> Floats:
        return self.basis(parameters) @ self.points.reshape(self.weights.size, -1)


def grid(*axes: ArrayLike) -> Floats:
    """Return every combination of the axes' values, as rows; the last axis changes fastest."""
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))


def interpolate(points: Floats) -> Nurbs:
    """Return the curve or surface that passes through `points[i, j]` at the parameters i, j."""
    knots = tuple(Knots.through(count) for count in points.shape[:-1])
    for axis, each in enumerate(knots):
        points = _controls(each, points, axis)
    return Nurbs(knots, points, np.ones(points.shape[:-1]))


def ellipse(centre: Floats, first: Floats, second: Floats) -> Nurbs:
    """Return an exact ellipse from two semi-axes. Each quarter takes one unit of the parameter."""
    corners = np.array([[1, 1, 0, -1, -1, -1, 0, 1, 1], [0, 1, 1, 1, 0, -1, -1, -1, 0]])
    points = corners.T @ np.array([first, second])
    knots = Knots.clamped(2, [0, 1, 1, 2, 2, 3, 3, 4])
    return Nurbs((knots,), centre + points, np.resize([1, np.sqrt(0.5)], 9))


def loft(sections: list[Nurbs]) -> Nurbs:
    """Return the surface through curve i at first parameter i. Curves share knots and weights."""
    along, first = Knots.through(len(sections)), sections[0]
    points = _controls(along, np.array([section.points for section in sections]), 0)
    return Nurbs((along, *first.knots), points, np.tile(first.weights, (len(sections), 1)))


def _controls(knots: Knots, points: Floats, axis: int) -> Floats:
    matrix = np.zeros((len(knots), len(knots)))
    np.put_along_axis(matrix, *knots.local(np.arange(float(len(knots)))), axis=1)
    return np.moveaxis(np.tensordot(np.linalg.inv(matrix), points, (1, axis)), 0, axis)
