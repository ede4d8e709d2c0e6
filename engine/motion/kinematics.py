"""What can be worked out from a performer's poses. Each result has a row for each frame."""

import numpy as np
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import as_rotation, facing, matrices
from divesim.engine.motion import Performer
from divesim.engine.motion.figures import at_frames

BLOCK = 1000  # frames at a time, where each needs kilobytes to be worked out in


def find(skeleton: Skeleton, word: str) -> int | None:
    """The first segment with this word in its name."""
    return next((at for at, name in enumerate(skeleton.names) if word in name.lower()), None)


def head(skeleton: Skeleton) -> int:
    """The segment so named or, with none, the highest."""
    named = find(skeleton, "head")
    return int(skeleton.centres[:, 2].argmax()) if named is None else named


def rate(time: Floats, values: Floats) -> Floats:
    return np.gradient(values, time, axis=0) if len(time) > 1 else np.zeros_like(values)


def mass_centre(performer: Performer) -> Floats:
    """With no masses known, each segment weighs as much as it is far from its parent."""
    weights, skeleton = performer.mass, performer.skeleton
    if weights is None:
        apart = skeleton.centres - skeleton.centres[np.maximum(skeleton.parents, 0)]
        weights = np.linalg.norm(apart, axis=1) + 1e-9
    return weights / weights.sum() @ performer.position


def heading(performer: Performer) -> float:
    """Radians about z from +x to where it first faces. Leaning or a handstand changes nothing."""
    return float(facing(performer.orientation[0, 0]))


def somersault_and_twist(performer: Performer, segment: int) -> tuple[Floats, Floats]:
    """Radians that a segment has turned forward, and about its own length to the left."""
    ahead = Rotation.from_euler("z", -heading(performer))
    axes = (ahead * as_rotation(performer.orientation[:, segment])).as_matrix()
    somersault = np.unwrap(np.arctan2(axes[:, 0, 2], axes[:, 2, 2]))
    twist = np.unwrap(np.arctan2(axes[:, 1, 0], axes[:, 1, 1]))
    return somersault - np.pi * np.round(somersault[0] / np.pi), twist


def bends(performer: Performer) -> Floats:
    """Radians by which each segment is turned from its parent."""
    parents = np.maximum(performer.skeleton.parents, 0)
    alike = np.vecdot(performer.orientation, performer.orientation[:, parents])
    return 2 * np.arccos(np.abs(alike).clip(max=1))


def inertia_and_momentum(time: Floats, performer: Performer) -> tuple[Floats, Floats]:
    """The whole body's inertia tensor and angular momentum about its mass centre, in world axes."""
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
