"""Local joint poses, as animation formats hold them, and the removal of joints."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.formats.bvh_text import DEEPEST
from divesim.engine.formats.digits import blocks
from divesim.engine.math.arrays import Bools, Floats, Ints
from divesim.engine.math.quaternions import IDENTITY, continuous, inverse, multiply, rotate
from divesim.engine.motion import Performer
from divesim.engine.motion.figures import at_frames, tips, world_points
from divesim.engine.runtime.errors import BadInput

STILL = 1e-5  # m, or the same in a quaternion's parts: less change than this is rounding


def local_poses(performer: Performer) -> tuple[Floats, Floats]:
    """Return each joint's translation and rotation in its parent's axes (a root's: the world's)."""
    parents = np.array(performer.skeleton.parents)
    places = world_points(performer, slice(None), performer.skeleton.joints)
    is_root = (parents < 0)[:, None]
    translation, rotation = np.empty(places.shape), np.empty(performer.orientation.shape)
    for frames in blocks(len(places), 7 * len(parents)):
        at, turns = places[frames], performer.orientation[frames]
        undo = np.where(is_root, IDENTITY, inverse(turns[:, parents]))
        translation[frames] = rotate(undo, at - np.where(is_root, 0, at[:, parents]))
        rotation[frames] = multiply(undo, turns)
    return translation, continuous(rotation)


def changes(values: Floats) -> Bools:
    """Return, for each joint, whether these local values change over time."""
    return np.ptp(values, axis=0).max(axis=-1) > STILL


def branches(skeleton: Skeleton) -> dict[int, list[int]]:
    """Return each joint's children. The roots are listed as the children of -1."""
    children: dict[int, list[int]] = {joint: [] for joint in range(-1, len(skeleton.parents))}
    depths = {-1: 0}
    for joint, parent in enumerate(skeleton.parents):
        children[parent].append(joint)
        depths[joint] = depths[parent] + 1
    if max(depths.values()) > DEEPEST:
        raise BadInput(f"cannot export joints that are nested more than {DEEPEST} deep")
    return children


def motionless(performer: Performer) -> list[int]:
    """Return the joints, other than roots, that never move relative to their parents."""
    translation, rotation = local_poses(performer)
    still = ~changes(translation) & ~changes(rotation)
    return np.flatnonzero(still & (np.array(performer.skeleton.parents) >= 0)).tolist()


def kept_ancestors(skeleton: Skeleton, removed: Collection[int]) -> Ints:
    """Map each joint to itself or, if it is removed, its nearest kept ancestor. Roots are kept."""
    ancestor = np.arange(len(skeleton.parents))
    for joint, parent in enumerate(skeleton.parents):
        if joint in removed and parent >= 0:
            ancestor[joint] = ancestor[parent]
    return ancestor


def without(performer: Performer, ancestor: Ints) -> Performer:
    """Return the performer without the joints that `ancestor` maps to an ancestor.

    The other joints keep their paths, so one whose moving parent was removed now slides.
    """
    skeleton = performer.skeleton
    kept, index = np.unique(ancestor, return_inverse=True)
    ends = tips(skeleton).copy()
    offsets, _ = local_poses(at_frames(performer, np.arange(1)))
    for joint, parent in reversed(list(enumerate(skeleton.parents))):
        if parent >= 0:  # one that becomes a leaf ends where its first child began
            ends[parent] = skeleton.joints[parent] + offsets[0, joint]
    parents = (skeleton.parents[joint] for joint in kept)
    columns = kept if len(kept) < len(ancestor) else slice(None)  # which copies nothing
    return replace(
        performer,
        skeleton=Skeleton(
            tuple(skeleton.names[joint] for joint in kept),
            tuple(int(index[parent]) if parent >= 0 else -1 for parent in parents),
            skeleton.joints[kept],
            skeleton.centres[kept],
            ends[kept],
        ),
        position=performer.position[:, columns],
        orientation=performer.orientation[:, columns],
        mass=None,
        inertia=None,
    )
