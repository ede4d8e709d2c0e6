"""A stopwatch in the corner of a picture."""

import math

import numpy as np

from divesim.engine.lineart.page import INK, PAPER, Drawing, Label, Strokes

RADIUS = 0.065  # of the picture's shorter side
TICKS = 10
HAND = (0.8, 0.12, 0.1)


def reading(moment: float, duration: float) -> str:
    return f"{1000 * moment:z.0f} ms" if duration < 1 else f"{moment:z.2f} s"


def clock(moment: float, duration: float, size: tuple[int, int], top: bool = False) -> Drawing:
    """Draw a stopwatch whose hand turns once a second, or once in all for a shorter motion.

    It is at the bottom right of the picture, or else at the `top` right.
    """
    radius = RADIUS * min(size)
    middle = np.array(size) - np.array([1.6, 2.3]) * radius
    if top:
        middle[1] = 2.3 * radius
    below = middle + np.array([0, 1.55 * radius])
    turn = min(max(duration, 1e-3), 1)
    angles = math.tau * np.append(np.arange(TICKS) / TICKS, moment / turn)
    rays = radius * np.c_[np.sin(angles), -np.cos(angles)][:, None]
    hub, pen = np.array([[middle, middle]]), max(radius / 20, 1)
    strokes = [
        Strokes(hub, INK, 2 * (radius + pen)),
        Strokes(hub, PAPER, 2 * radius),
        Strokes(middle + rays[:-1] * [[0.8], [1]], INK, pen),
        Strokes(middle + rays[-1:] * [[-0.15], [0.85]], HAND, 1.4 * pen),
        Strokes(hub, INK, 3.5 * pen),
        Strokes(below + radius * np.array([[(-0.9, 0), (0.9, 0)]]), PAPER, 0.7 * radius),
    ]
    label = Label(reading(moment, duration), (below[0], below[1]), 0.48 * radius)
    return Drawing(size, strokes=strokes, labels=[label])
