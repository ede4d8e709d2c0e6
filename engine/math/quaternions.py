"""Unit quaternions as w, x, y, z, in arrays of any shape that broadcast together."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from divesim.engine.math.arrays import Floats

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])


def times(first: ArrayLike, second: ArrayLike) -> Floats:
    """The turn `second`, and then `first`."""
    (w, x, y, z), (a, b, c, d) = _parts(first), _parts(second)
    product = [
        w * a - x * b - y * c - z * d,
        w * b + x * a + y * d - z * c,
        w * c - x * d + y * a + z * b,
        w * d + x * c - y * b + z * a,
    ]
    return np.stack(product, axis=-1)


def about(axis: ArrayLike, angle: ArrayLike) -> Floats:
    """By so many radians, about an axis of length 1."""
    half = np.asarray(angle)[..., None] / 2
    return np.concatenate([np.cos(half), np.sin(half) * axis], axis=-1)


def inverse(turn: Floats) -> Floats:
    return turn * (1, -1, -1, -1)


def rotate(turn: ArrayLike, vector: ArrayLike) -> Floats:
    (w, x, y, z), (a, b, c) = _parts(turn), _parts(vector)
    i, j, k = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    turned = [a + w * i + y * k - z * j, b + w * j + z * i - x * k, c + w * k + x * j - y * i]
    return np.stack(turned, axis=-1)


def between(start: Floats, end: Floats) -> Floats:
    """The least turn from one direction to another. None, if either has no length."""
    lengths = np.sqrt(np.vecdot(start, start) * np.vecdot(end, end))[..., None]
    # The nudge picks an axis for opposite directions.
    axis = np.cross(start, end + 1e-7 * end[..., (1, 2, 0)] * (1, 2, 3))
    turn = np.concatenate([lengths + np.vecdot(start, end)[..., None] + 1e-30, axis], axis=-1)
    return turn / np.linalg.norm(turn, axis=-1, keepdims=True)


def angle(first: Floats, second: Floats) -> Floats:
    """Radians from one orientation to the other, the short way."""
    gap = first - np.copysign(1, np.vecdot(first, second))[..., None] * second
    return 4 * np.arcsin(np.sqrt(np.vecdot(gap, gap)) / 2)


def facing(turn: Floats) -> Floats:
    """Radians about z from +x. It goes by the body's y axis, so leaning changes nothing."""
    left = rotate(turn, (0, 1, 0))
    return np.arctan2(-left[..., 0], left[..., 1])


def mixed(start: Floats, end: Floats, share: ArrayLike) -> Floats:
    """Part of the short way from each start to its end, or a little past it. Cheaper than slerp."""
    toward = np.copysign(1, np.vecdot(start, end)) * share
    turn = np.subtract(1, share)[..., None] * start + toward[..., None] * end
    return turn / np.sqrt(np.vecdot(turn, turn))[..., None]


def slerp(start: Floats, end: Floats, share: Floats) -> Floats:
    """Part of the short way from each start to its end, at a steady rate."""
    arc, sign = angle(start, end) / 2 + 1e-12, np.copysign(1, np.vecdot(start, end))
    before, after = np.sin(arc * (1 - share)), sign * np.sin(arc * share)
    return (before[..., None] * start + after[..., None] * end) / np.sin(arc)[..., None]


def continuous(turns: Floats) -> Floats:
    """The same turns, each with the sign that is nearer to the one before it on the first axis."""
    flips = np.copysign(1, np.vecdot(turns[1:], turns[:-1]))
    signs = np.cumprod(np.concatenate([np.copysign(1, turns[:1, ..., 0]), flips]), axis=0)
    return turns * signs[..., None]


def as_rotation(turns: Floats) -> Rotation:
    """SciPy's, with all the turns in one row."""
    return Rotation.from_quat(turns.reshape(-1, 4), scalar_first=True)


def matrices(turns: Floats) -> Floats:
    """From a body's axes to the world's."""
    return as_rotation(turns).as_matrix().reshape(*turns.shape[:-1], 3, 3)


def quaternions_of(axes: Floats) -> Floats:
    """The inverse of `matrices`."""
    turns = Rotation.from_matrix(axes.reshape(-1, 3, 3))
    return turns.as_quat(scalar_first=True).reshape(*axes.shape[:-2], 4)


def _parts(array: ArrayLike) -> list[Floats]:
    array = np.asarray(array)
    return [array[..., at] for at in range(array.shape[-1])]
