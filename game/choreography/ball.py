"""The ball: in a hand, at rest, or in free flight from one to the next."""

from collections.abc import Callable

import numpy as np

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.math.arrays import Floats
from divesim.engine.math.curves import smoothstep
from divesim.engine.math.quaternions import (
    IDENTITY,
    about,
    multiply,
    nlerp,
    rotate,
    rotation_between,
)
from divesim.engine.motion import Motion, Prop
from divesim.game.choreography.chart import Ball, Catch
from divesim.game.choreography.poses import HANDS, UP
from divesim.game.motion.settings import BALL

ALONG = np.array([1.0, 0.0, 0.0])
GRIP = about((0, 1, 0), np.pi / 2)  # it points along the fingers
PALMS = np.array([(0, -1, 0), (0, 1, 0)])  # the way that each faces, in its hand's axes
# Tuned by eye:
PALM = 0.01  # m from the middle of a hand to the ball
SETTLING = 0.15  # s in which it turns from the hand to point along its flight, and back


def ball_of(ball: Ball, motion: Motion, metres: Callable[[tuple[float, ...]], Floats]) -> Prop:
    time, (length, width) = motion.time, ball.size
    position, orientation = _held(ball.keys[0], motion, width / 2, metres)
    for key in ball.keys[1:]:
        places, turns = _held(key, motion, width / 2, metres)
        thrown = key.time - key.flight
        start, end = motion.sample(position, thrown), motion.sample(places, key.time)
        off, on = time.searchsorted([thrown, key.time])
        since = time[off:on] - thrown
        velocity = (end - start) / key.flight + (0, 0, GRAVITY * key.flight / 2)
        velocities = velocity - np.outer(since, (0, 0, GRAVITY))
        position[off:on] = start + since[:, None] * (velocity + velocities) / 2

        handed = nlerp(orientation[off:on], turns[off:on], smoothstep(since / key.flight))
        free = smoothstep(np.minimum(since, key.flight - since) / SETTLING)
        orientation[off:on] = nlerp(handed, rotation_between(ALONG, velocities), free)
        position[on:], orientation[on:] = places[on:], turns[on:]
    size = np.array([(length, width, width)])
    return Prop(BALL, size, position[:, None], orientation[:, None], "ellipsoid", ball.colour)


def _held(
    key: Catch, motion: Motion, radius: float, metres: Callable[[tuple[float, ...]], Floats]
) -> tuple[Floats, Floats]:
    """Return the ball's pose in every frame, as if this key held throughout."""
    if key.at:
        count = (len(motion.time), 1)
        return np.tile(metres(key.at) + radius * UP, count), np.tile(IDENTITY, count)
    holder = next(each for each in motion.performers if each.name == key.holder)
    turns = holder.orientation[:, HANDS]
    places = holder.position[:, HANDS] + rotate(turns, PALMS * (radius + PALM))
    sides = {"left": [0], "right": [1], "both": [0, 1]}[key.hand]
    return places[:, sides].mean(axis=1), multiply(turns[:, sides[-1]], GRIP)
