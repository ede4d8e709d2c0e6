"""Points on a performer, and the same performer in other units and axes."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.math import quaternions
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.motion import Performer

# From the world's axes to those that BVH, glTF and VRML use: +x left, +y up and +z ahead.
Y_UP = np.array([(0.0, 1.0, 0.0), (0.0, 0.0, 1.0), (1.0, 0.0, 0.0)])


def leaves(skeleton: Skeleton) -> Ints:
    return np.setdiff1d(np.arange(len(skeleton.parents)), skeleton.parents)


def tips(skeleton: Skeleton) -> Floats:
    """Return each segment's tip: the skeleton's own, or else its joint mirrored in its centre."""
    return 2 * skeleton.centres - skeleton.joints if skeleton.tips is None else skeleton.tips


def bones(skeleton: Skeleton) -> tuple[Ints, Ints, Floats]:
    """Return each bone's start segment, end segment and end point.

    A bone runs to each child's joint, and then one to the tip of each segment that has no child.
    """
    parents = np.array(skeleton.parents)
    children, last = np.flatnonzero(parents >= 0), leaves(skeleton)
    points = np.r_[skeleton.joints[children], tips(skeleton)[last]]
    return np.r_[parents[children], last], np.r_[children, last], points


def world_points(performer: Performer, segments: Ints | slice, points: Floats) -> Floats:
    """Return each frame's position of some rest-pose points, each fixed to its segment."""
    arms = points - performer.skeleton.centres[segments]
    if not arms.any():
        return performer.position[:, segments]
    turned = quaternions.rotate(performer.orientation[:, segments], arms)
    return performer.position[:, segments] + turned


def at_frames(performer: Performer, frames: Ints) -> Performer:
    position, orientation = performer.position[frames], performer.orientation[frames]
    return replace(performer, position=position, orientation=orientation, original=None)


def in_axes(turns: Floats, axes: Floats) -> Floats:
    """Convert quaternions to suit points that have been multiplied by the matrix `axes`."""
    matrix = np.eye(4)
    matrix[1:, 1:] = axes
    return turns @ matrix.T


def transformed(
    performer: Performer, axes: Floats, scale: float = 1.0, shift: ArrayLike = 0.0
) -> Performer:
    """Rotate and scale a performer's rest pose and poses, then move its poses by `shift`."""
    skeleton, matrix = performer.skeleton, scale * axes.T
    joints, centres, ends = (
        x @ matrix for x in (skeleton.joints, skeleton.centres, tips(skeleton))
    )
    return replace(
        performer,
        skeleton=replace(skeleton, joints=joints, centres=centres, tips=ends),
        position=performer.position @ matrix + np.asarray(shift, float),
        orientation=in_axes(performer.orientation, axes),
        original=performer.original and transformed(performer.original, axes, scale, shift),
    )
