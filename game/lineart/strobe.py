"""The layout of a whole motion on one page."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.motion import Motion, Performer
from divesim.engine.scene.camera import Camera
from divesim.game.viewing.subject import Subject

FEWEST, MOST = 8, 24  # poses of a dive
FLESH = 0.22  # m from a segment's centre to clear paper
BEHIND, BELOW, ABOVE = 2.2, 0.9, 0.4  # m of the page for the board, the water and the captions
TITLE = 0.08  # of the page's height
PANELS, CRASH_PANELS = 10, 6
SAMPLES = 400  # frames, at most, by which movement is measured


class Spread(NamedTuple):
    times: Floats
    shifts: Floats  # (poses, 3) m
    captions: Floats  # (poses, 3) m, a point over each
    camera: Camera


def spread(
    flight: tuple[float, float],
    points: Callable[[float], Floats],
    camera: Camera,
    size: tuple[int, int],
) -> Spread:
    """Lay out a flight at even times and true heights, each pose clear to the right of the last.

    `points` gives the centres of all the segments that are drawn for a moment.
    """
    axes, aspect = camera.axes, size[0] / size[1] / (1 - TITLE)
    for count in range(MOST, FEWEST - 1, -1):
        times = np.linspace(*flight, count)
        seen = np.array([points(time) for time in times]) @ axes.T
        low, high = seen.min(axis=1) - FLESH, seen.max(axis=1) + FLESH
        shifts = np.cumsum([0, *(high[:-1, 0] - low[1:, 0])])
        left, bottom = low[0, 0] - BEHIND, low[:, 1].min() - BELOW
        width, height = high[-1, 0] + shifts[-1] + ABOVE - left, high[:, 1].max() + ABOVE - bottom
        if width < aspect * height:
            break
    height = max(height, width / aspect)
    shifts += np.linspace(0, aspect * height - width, count)
    middle = left + aspect * height / 2, bottom + height / (1 - TITLE) / 2, seen[..., 2].mean()
    distance = camera.focal_length(size) * aspect * height / size[0]
    captions = np.c_[(low + high)[:, 0] / 2 + shifts, high[:, 1] + ABOVE / 2, low[:, 2]] @ axes
    page = replace(camera, target=middle @ axes, distance=distance)
    return Spread(times, np.outer(shifts, axes[0]), captions, page)


def drawn_out(motion: Motion, performer: Performer, times: Floats, shifts: Floats) -> Motion:
    """Return the flight alone, moved steadily across the page to pass through each pose."""
    fine = np.linspace(times[0], times[-1], SAMPLES)
    position, orientation = map(
        np.array, zip(*(motion.pose(performer, x) for x in fine), strict=True)
    )
    position += np.transpose([np.interp(fine, times, axis) for axis in shifts.T])[:, None]
    return Motion(fine, (replace(performer, position=position, orientation=orientation),))


def moments(subject: Subject) -> Floats:
    """Return the panels' times: evenly spaced for a crash, else closest where most happens."""
    time, performer = subject.motion.time, subject.performer
    if subject.crash:
        return np.linspace(time[0], time[-1], CRASH_PANELS)
    frames = np.unique(np.linspace(0, len(time) - 1, SAMPLES).astype(int))
    about = performer.position[frames] - subject.centre[frames, None]
    moved = np.cumsum([0, *np.linalg.norm(np.diff(about, axis=0), axis=2).mean(axis=1) + 1e-9])
    return np.interp(np.linspace(0, moved[-1], min(PANELS, len(time))), moved, time[frames])


def panels(count: int, size: tuple[int, int]) -> tuple[tuple[int, int], list[tuple[int, int]]]:
    """Return the panels' size and corners, with the shorter side as long as the page allows."""
    top = round(TITLE * size[1])
    width, height = size[0], size[1] - top
    columns = max(range(1, count + 1), key=lambda n: min(width / n, height / math.ceil(count / n)))
    rows = math.ceil(count / columns)
    across, down = width // columns, height // rows
    corners = [(column * across, top + row * down) for row, column in np.ndindex(rows, columns)]
    return (across, down), corners[:count]
