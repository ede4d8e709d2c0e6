"""A performer's route: where they are at each time, and which way they face."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.ndimage import minimum_filter1d

from divesim.engine.math.arrays import Floats
from divesim.engine.math.curves import eased_curve
from divesim.engine.motion.kinematics import rate

# Tuned by eye:
EASE = 0.7  # s on each side of a key, in which the velocity changes
TURN = 0.5  # s to turn between a given heading and the way of travel
SLOWEST, SHARPEST = 0.15, 6.0  # m/s and rad/s, past which a path gives no way to face


class Mark(NamedTuple):
    time: float
    at: Floats | None  # m
    heading: float | None  # rad


class Route(NamedTuple):
    place: Floats  # (frames, 3) m, on the floor
    heading: Floats  # (frames,) rad
    velocity: Floats  # (frames, 2) m/s
    acceleration: Floats  # (frames, 3) m/s², level
    spin: Floats  # (frames,) rad/s


def route_of(marks: Iterable[Mark], time: Floats) -> Route:
    given = [mark for mark in marks if mark.at is not None or mark.heading is not None]
    given.sort(key=lambda mark: mark.time)
    stops = [(mark.time, mark.at) for mark in given if mark.at is not None] or [(0, np.zeros(3))]
    # A performer who sets off late or arrives early does so from rest.
    if stops[0][0] > time[0]:
        stops.insert(0, (time[0], stops[0][1]))
    if stops[-1][0] < time[-1] - 1e-6:
        stops.append((time[-1], stops[-1][1]))
    place = eased_curve([when for when, _ in stops], [at for _, at in stops], time, EASE)
    velocity = rate(time, place[:, :2])
    heading = _heading(given, time, velocity)
    acceleration = np.c_[rate(time, velocity), np.zeros_like(time)]
    return Route(place, heading, velocity, acceleration, rate(time, heading))


def _heading(marks: list[Mark], time: Floats, velocity: Floats) -> Floats:
    """Return the heading at each time.

    Between two marks that both give one, it turns steadily. Elsewhere it follows the path.
    """
    headed = np.array([False, *(mark.heading is not None for mark in marks), False])
    when = np.array([mark.time for mark in marks])

    def steered(moments: Floats) -> np.ndarray:
        before = when.searchsorted(moments, side="right")
        return headed[before] & headed[before + 1]

    course, given = np.unwrap(np.arctan2(*velocity.T[::-1])), when[headed[1:-1]]
    clear = (np.hypot(*velocity.T) > SLOWEST) & (np.abs(rate(time, course)) < SHARPEST)
    free = minimum_filter1d(clear, round(TURN / (time[1] - time[0])) | 1) & ~steered(time)
    free &= given.searchsorted(time - TURN) == given.searchsorted(time + TURN)
    times = np.r_[time[free], given]
    if not len(times):
        return np.zeros_like(time)
    angles = np.r_[course[free], [mark.heading for mark in marks if mark.heading is not None]]
    times, angles = np.sort(times), np.unwrap(angles[times.argsort()])
    # A performer who waits keeps their heading, and turns only when the next is due.
    waits = np.flatnonzero((np.diff(times) > 1.5 * TURN) & ~steered(times[:-1]))
    times = np.insert(times, waits + 1, times[waits + 1] - TURN)
    angles = np.insert(angles, waits + 1, angles[waits])
    times, angles = np.r_[times[0] - 1, times, times[-1] + 1], np.pad(angles, 1, "edge")
    return eased_curve(times, angles[:, None], time, TURN / 2)[:, 0]
