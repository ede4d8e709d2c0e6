"""A curve through points at given times, for paths and for joint angles."""

import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.math.arrays import Floats


def eased_curve(
    times: ArrayLike, points: ArrayLike, moments: Floats, ease: float = np.inf
) -> Floats:
    """Sample at `moments` a curve that passes through each point at its time.

    The velocity is continuous: it changes only within `ease` of a point, and is steady between. Two
    equal points make a true stop, and past either end the curve holds still. Each vector along the
    last axis of `points` is a separate curve.
    """
    times, points = np.asarray(times, float), np.asarray(points, float)
    if len(times) == 1:
        return points.repeat(len(moments), axis=0)
    column = (-1,) + (1,) * (points.ndim - 1)
    spans = np.diff(times).reshape(column)
    chords = np.diff(points, axis=0) / spans
    speeds = np.linalg.norm(chords, axis=-1, keepdims=True) + 1e-30
    # A harmonic mean is at most twice the slower speed, so a straight path never turns back.
    through = (chords[:-1] * speeds[1:] + chords[1:] * speeds[:-1]) / (speeds[:-1] + speeds[1:])
    leaving, arriving = np.r_[chords[:1], through], np.r_[through, chords[-1:]]
    eases = np.minimum(ease, spans / 2)
    steady = (chords * spans - eases * (leaving + arriving) / 2) / (spans - eases)

    moments = moments.clip(times[0], times[-1])
    at = times[1:-1].searchsorted(moments, side="right")
    since, eased = (moments - times[at]).reshape(column), eases[at]
    early, late = np.minimum(since, eased), np.maximum(since - spans[at] + eased, 0)
    return (
        points[at]
        + steady[at] * since
        + (leaving - steady)[at] * (early - early**2 / (2 * eased))
        + (arriving - steady)[at] * late**2 / (2 * eased)
    )


def smoothstep(share: Floats) -> Floats:
    """Ease from 0 to 1, with zero slope at both ends."""
    share = np.clip(share, 0, 1)
    return share * share * (3 - 2 * share)
