"""Unit quaternions as w, x, y, z, in arrays of any shape that broadcast together."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from divesim.engine.math.arrays import Floats

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])


def multiply(first: ArrayLike, second: ArrayLike) -> Floats:
    """Multiply quaternions. The result rotates by `second`, and then by `first`."""
    (w, x, y, z), (a, b, c, d) = _parts(first), _parts(second)
    product = [
        w * a - x * b - y * c - z * d,
        w * b + x * a + y * d - z * c,
        w * c - x * d + y * a + z * b,
        w * d + x * c - y * b + z * a,
    ]
    return np.stack(product, axis=-1)


def about(axis: ArrayLike, angle: ArrayLike) -> Floats:
    """Return the rotation by `angle` radians about a unit axis."""
    half = np.asarray(angle)[..., None] / 2
    return np.concatenate([np.cos(half), np.sin(half) * axis], axis=-1)


def inverse(turn: Floats) -> Floats:
    return turn * (1, -1, -1, -1)


def rotate(turn: ArrayLike, vector: ArrayLike) -> Floats:
    (w, x, y, z), (a, b, c) = _parts(turn), _parts(vector)
    i, j, k = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    turned = [a + w * i + y * k - z * j, b + w * j + z * i - x * k, c + w * k + x * j - y * i]
    return np.stack(turned, axis=-1)


def rotation_between(start: Floats, end: Floats) -> Floats:
    """Return the shortest rotation between two directions, or the identity if either is zero."""
    lengths = np.sqrt(np.vecdot(start, start) * np.vecdot(end, end))[..., None]
    # The nudge picks an axis for opposite directions.
    axis = np.cross(start, end + 1e-7 * end[..., (1, 2, 0)] * (1, 2, 3))
    turn = np.concatenate([lengths + np.vecdot(start, end)[..., None] + 1e-30, axis], axis=-1)
    return turn / np.linalg.norm(turn, axis=-1, keepdims=True)


def angle(first: Floats, second: Floats) -> Floats:
    """Return the smallest angle between two orientations, in radians."""
    gap = first - np.copysign(1, np.vecdot(first, second))[..., None] * second
    return 4 * np.arcsin(np.sqrt(np.vecdot(gap, gap)) / 2)


def facing(turn: Floats) -> Floats:
    """Return the heading in radians about z from +x. It uses the y axis, so it ignores leaning."""
    left = rotate(turn, (0, 1, 0))
    return np.arctan2(-left[..., 0], left[..., 1])


def nlerp(start: Floats, end: Floats, share: ArrayLike) -> Floats:
    """Interpolate linearly the short way and normalise (nlerp), which is cheaper than slerp.

    `share` may go a little past 1.
    """
    toward = np.copysign(1, np.vecdot(start, end)) * share
    turn = np.subtract(1, share)[..., None] * start + toward[..., None] * end
    return turn / np.sqrt(np.vecdot(turn, turn))[..., None]


def slerp(start: Floats, end: Floats, share: Floats) -> Floats:
    """Interpolate the short way from each start to its end, at a constant angular rate."""
    arc, sign = angle(start, end) / 2 + 1e-12, np.copysign(1, np.vecdot(start, end))
    before, after = np.sin(arc * (1 - share)), sign * np.sin(arc * share)
    return (before[..., None] * start + after[..., None] * end) / np.sin(arc)[..., None]


def continuous(turns: Floats) -> Floats:
    """Flip signs so that each quaternion is nearest to the one before it along the first axis."""
    flips = np.copysign(1, np.vecdot(turns[1:], turns[:-1]))
    signs = np.cumprod(np.concatenate([np.copysign(1, turns[:1, ..., 0]), flips]), axis=0)
    return turns * signs[..., None]


def as_rotation(turns: Floats) -> Rotation:
    """Convert to a SciPy Rotation, flattened to one dimension."""
    return Rotation.from_quat(turns.reshape(-1, 4), scalar_first=True)


def matrices(turns: Floats) -> Floats:
    """Convert to rotation matrices, from a body's axes to the world's."""
    return as_rotation(turns).as_matrix().reshape(*turns.shape[:-1], 3, 3)


def quaternions_of(axes: Floats) -> Floats:
    """Convert rotation matrices to quaternions; the inverse of `matrices`."""
    turns = Rotation.from_matrix(axes.reshape(-1, 3, 3))
    return turns.as_quat(scalar_first=True).reshape(*axes.shape[:-2], 4)


def _parts(array: ArrayLike) -> list[Floats]:
    array = np.asarray(array)
    return [array[..., at] for at in range(array.shape[-1])]
