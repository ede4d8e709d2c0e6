"""Quantities computed from a performer's poses. Each result has a row for each frame."""

import numpy as np
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import as_rotation, facing, matrices
from divesim.engine.motion import Performer
from divesim.engine.motion.figures import at_frames

BLOCK = 1000  # frames computed at a time, since each needs kilobytes of working memory


def find(skeleton: Skeleton, word: str) -> int | None:
    """Return the index of the first segment with this word in its name, or None."""
    return next((at for at, name in enumerate(skeleton.names) if word in name.lower()), None)


def head(skeleton: Skeleton) -> int:
    """Return the index of the segment named as the head, or else of the highest."""
    named = find(skeleton, "head")
    return int(skeleton.centres[:, 2].argmax()) if named is None else named


def rate(time: Floats, values: Floats) -> Floats:
    return np.gradient(values, time, axis=0) if len(time) > 1 else np.zeros_like(values)


def mass_centre(performer: Performer) -> Floats:
    """Return the mass centre. Without masses, weight each segment by distance from its parent."""
    weights, skeleton = performer.mass, performer.skeleton
    if weights is None:
        apart = skeleton.centres - skeleton.centres[np.maximum(skeleton.parents, 0)]
        weights = np.linalg.norm(apart, axis=1) + 1e-9
    return weights / weights.sum() @ performer.position


def heading(performer: Performer) -> float:
    """Return the first frame's heading, in radians about z from +x. It ignores any lean."""
    return float(facing(performer.orientation[0, 0]))


def somersault_and_twist(performer: Performer, segment: int) -> tuple[Floats, Floats]:
    """Return a segment's forward rotation and its leftward twist about its length, in radians."""
    ahead = Rotation.from_euler("z", -heading(performer))
    axes = (ahead * as_rotation(performer.orientation[:, segment])).as_matrix()
    somersault = np.unwrap(np.arctan2(axes[:, 0, 2], axes[:, 2, 2]))
    twist = np.unwrap(np.arctan2(axes[:, 1, 0], axes[:, 1, 1]))
    return somersault - np.pi * np.round(somersault[0] / np.pi), twist


def bends(performer: Performer) -> Floats:
    """Return the angle in radians between each segment and its parent."""
    parents = np.maximum(performer.skeleton.parents, 0)
    alike = np.vecdot(performer.orientation, performer.orientation[:, parents])
    return 2 * np.arccos(np.abs(alike).clip(max=1))


def inertia_and_momentum(time: Floats, performer: Performer) -> tuple[Floats, Floats]:
    """Return the body's inertia tensor and angular momentum about its mass centre (world axes)."""
    inertia, momentum = np.empty((len(time), 3, 3)), np.empty((len(time), 3))
    for start in range(0, len(time), BLOCK):
        frames = np.arange(max(start - 1, 0), min(start + BLOCK + 1, len(time)))  # rates need ends
        kept = (start <= frames) & (frames < start + BLOCK)
        parts = _inertia_and_momentum(time[frames], at_frames(performer, frames))
        inertia[frames[kept]], momentum[frames[kept]] = (part[kept] for part in parts)
    return inertia, momentum


def _inertia_and_momentum(time: Floats, performer: Performer) -> tuple[Floats, Floats]:
    assert performer.mass is not None and performer.inertia is not None
    axes = matrices(performer.orientation)
    own = axes @ performer.inertia @ axes.mT
    spin = (rate(time, axes) @ axes.mT)[..., (2, 0, 1), (1, 2, 0)]
    arms = performer.position - mass_centre(performer)[:, None]
    spread = (performer.mass[:, None] * arms).mT @ arms
    inertia = own.sum(axis=1) + np.linalg.trace(spread)[:, None, None] * np.eye(3) - spread
    orbit = performer.mass @ np.cross(arms, rate(time, arms))
    return inertia, orbit + np.einsum("fsij,fsj->fi", own, spin)
