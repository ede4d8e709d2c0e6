"""Euler angle conversions, by equation 6 of Willmert's "Graphic Display of Human Motion" (1979)."""

import numpy as np

from divesim.engine.math.arrays import Floats

OVER = np.array([1.0, -1.0, -1.0])  # between x forward, y right, z down and the world's axes


def cosines(angles: Floats) -> Floats:
    """Convert (..., 3) radians to direction cosine matrices, whose rows are the rotated axes."""
    (c1, c2, c3), (s1, s2, s3) = (np.moveaxis(f(angles), -1, 0) for f in (np.cos, np.sin))
    rows = [
        [c2 * c3, s1 * s2 * c3 + c1 * s3, -c1 * s2 * c3 + s1 * s3],
        [-c2 * s3, -s1 * s2 * s3 + c1 * c3, c1 * s2 * s3 + s1 * c3],
        [s2, -s1 * c2, c1 * c2],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def angles_of(matrices: Floats) -> Floats:
    """Invert `cosines`. Gamma compensates for any alpha, so beta may be a right angle."""
    first, second, (x, y, z) = np.moveaxis(matrices, (-2, -1), (0, 1))
    level = np.hypot(y, z)
    alpha = np.arctan2(-y, z) * (level > 1e-12)
    sine, cosine = (np.cos(alpha) * row[1] + np.sin(alpha) * row[2] for row in (first, second))
    return np.stack([alpha, np.arctan2(x, level), np.arctan2(sine, cosine)], axis=-1)


def flip_z_axis(position: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """Convert poses from z down to z up, or back, in both the world's and each body's axes."""
    return position * OVER, axes * np.outer(OVER, OVER)
