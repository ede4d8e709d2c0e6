"""The named shots. Each depends only on the motion and the moment, so it scrubs with them.

Their angles and distances were set by eye.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from divesim.engine.math.quaternions import matrices
from divesim.engine.motion import kinematics
from divesim.engine.scene.camera import UP, Camera
from divesim.game.motion.performers import is_team
from divesim.game.viewing.subject import Take, beyond, ease

FIXED = ("wide", "orbit")  # these follow nobody


def _tracking(take: Take, azimuth: float) -> Camera:
    """Fall with the subject, then draw back to take in the splash."""
    subject = take.subject
    low = float(ease(subject.steady(take.moment)[2], 8.0, 0.0))
    # Metres added to the frame, for the spray and for the diver under water.
    above = beyond(subject.spray(take.moment), 2.0, 0.3)
    below = 0.9 * take.sunk if subject.pool else 0.0
    room = 1.3 * low + 1.6 * (above + below) if subject.pool else 0.0
    target = take.aim + UP * (above - below) / 2
    camera = take.camera(target, azimuth - 10 * low, -3 + 13.5 * low, 34)
    return replace(camera, distance=5.4 * subject.scale + room)


def _follow(take: Take) -> Camera:
    if take.subject.on_field:  # from behind the play, and over the others' heads
        return replace(take.camera(take.aim, -145, 15, 36), distance=9)
    return _tracking(take, -74 if take.subject.pool else -50)


def _front(take: Take) -> Camera:
    camera = _tracking(take, 0)
    return replace(camera, azimuth=take.subject.heading)


def _wide(take: Take) -> Camera:
    """Show the whole motion from one place, and from above if it is wider than it is tall."""
    corners = take.subject.corners
    length, width, height = np.ptp(corners, axis=0)
    elevation = 28 * float(ease(math.hypot(length, width) / height, 1, 6))
    # A team on the tower is seen from nearer the front, or the nearest pier would hide the rest.
    azimuth = -36 if take.subject.pool and is_team(take.subject.motion) else -62
    camera = take.camera(corners.mean(axis=0), azimuth, elevation, 40).holding(corners, take.size)
    return replace(camera, distance=1.05 * camera.distance)


def _broadcast(take: Take) -> Camera:
    """Show the wide shot or, on a field, follow the ball as television does."""
    if not take.subject.on_field:
        return _wide(take)
    target = take.subject.play(take.moment) * (1, 1, 0.5)
    return replace(take.camera(target, -100, 22, 19), distance=42)


def _judge(take: Take) -> Camera:
    """Watch from a chair at the side, square to the action, zooming to keep it one size."""
    subject = take.subject
    if subject.pool:
        top = subject.corners[:, 2].max()  # higher and farther out, to see past a high platform
        chair = np.array([top / 5, -subject.pool.width / 2 - 1.5, max(top / 2, 2.6)])
    else:
        middle = subject.corners.mean(axis=0)
        right = np.array([math.sin(subject.heading), -math.cos(subject.heading), 0])
        chair = middle + right * (((subject.corners - middle) @ right).max() + 8 * subject.scale)
    camera = Camera(take.aim).seen_from(chair)
    half = 2.2 if subject.pool else 1.6 * subject.scale
    return replace(camera, field_of_view=2 * math.atan(half / camera.distance))


def _overhead(take: Take) -> Camera:
    distance = 6 * take.subject.scale + take.subject.spray(take.moment)
    return replace(take.camera(take.aim, -90, 89, 40), distance=distance)


def _underwater(take: Take) -> Camera:
    """Watch from under the water beside the entry. With no pool, look up from the ground."""
    subject = take.subject
    if not subject.pool:
        return replace(take.camera(take.aim, -50, -20, 50), distance=3.2 * subject.scale)
    (when, entry), point = subject.entry(take.moment), subject.tracked(take.moment)
    target = entry + (point - entry) * ease(point[2], 0, -2) / 2
    waiting = ease(when - take.moment, 0.05, 1.0)  # it looks up at the diver until they are due
    target[2] = 7 * waiting - 0.8 - 0.65 * beyond(-point[2], 0.8, 1.0)
    camera = Camera(target, field_of_view=math.radians(55))
    return camera.seen_from((entry[0] + 1.6, entry[1] - 4.2, -2.2))


def crash_shot(shot: str, take: Take) -> Camera:
    """Aim a shot of a crash. Every shot holds the same box, each from its own side."""
    subject = take.subject
    box = subject.corners if shot in FIXED else subject.focus(take.moment)
    camera = take.camera(box.mean(axis=0), *CRASH_SIDES[shot], lens=22).holding(box, take.size)
    return replace(camera, distance=max(camera.distance, 1.0))


def _eyes(take: Take) -> Camera:
    figure, head = take.figure, kinematics.head(take.figure.skeleton)
    forward, _, up = matrices(figure.orientation[head]).T
    eye = figure.position[head] + 0.12 * take.subject.scale * forward
    camera = Camera(eye + forward, field_of_view=math.radians(70), up=up, near=0.05)
    return camera.seen_from(eye)


SHOTS: dict[str, Callable[[Take], Camera]] = {
    "follow": _follow,
    "wide": _broadcast,
    "judge": _judge,
    "front": _front,
    "overhead": _overhead,
    "underwater": _underwater,
    "eyes": _eyes,
    "orbit": _wide,
}
# Azimuth and elevation in degrees.
CRASH_SIDES = {
    "follow": (-74, 8),
    "wide": (-50, 18),
    "judge": (-90, 0),
    "front": (0, 20),
    "overhead": (-90, 89),
    "underwater": (-50, -20),
    "orbit": (-50, 18),
}
