"""Solids attached to a skeleton, and posed with it."""

from dataclasses import dataclass, replace

import numpy as np

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.lineart.solids import LOOSE, Solids, spans
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.math.quaternions import matrices
from divesim.engine.motion import figures

STOUTNESS, STOUTEST = 0.2, 0.025  # a bone's radius: of its length, and of the skeleton's size
SHORTEST = 0.004  # of the skeleton's size; joints closer than this are one
JOINT_REACH = 1.5  # times the radius of the bones that meet there


@dataclass(frozen=True)
class Mannequin:
    rest: Solids
    centres: Floats  # (segments, 3) m, the points that a pose places
    weights: Floats  # (ovals, segments); an oval that two segments share bends between them
    mark_segment: Ints

    def posed(self, position: Floats, orientation: Floats) -> Solids:
        rest, turns = self.rest, matrices(orientation)
        shifts = position - np.einsum("sij,sj->si", turns, self.centres)
        blended = (self.weights @ turns.reshape(-1, 9)).reshape(-1, 3, 3)
        centres = np.einsum("oij,oj->oi", blended, rest.centres) + self.weights @ shifts
        shared = self.weights.max(axis=1) < 1
        left, _, right = np.linalg.svd(blended[shared])
        blended[shared] = left @ right  # the nearest turn, so that a bend keeps its girth
        marks = rest.marks @ turns[self.mark_segment].mT
        marks[:, :2] += shifts[self.mark_segment, None]
        return replace(rest, centres=centres, axes=blended @ rest.axes, marks=marks)


def of_bones(skeleton: Skeleton, colour: Floats) -> Mannequin:
    """Build a mannequin for any skeleton, with a rounded limb along each bone."""
    joints, parents, count = skeleton.joints, np.array(skeleton.parents), len(skeleton.parents)
    starts, ends, points = figures.bones(skeleton)
    children = ends[starts != ends]
    size = max(float(np.ptp(np.r_[joints, points], axis=0).max()), 0.1)
    lengths = np.linalg.norm(points - joints[starts], axis=1)
    stoutness = np.clip(STOUTNESS * lengths, SHORTEST * size, STOUTEST * size)
    radius = np.zeros(count)  # at each joint, that of its stoutest bone
    np.maximum.at(radius, np.r_[starts, ends], np.tile(stoutness, 2))

    # A segment is a part, unless it turns about the same point as its parent.
    part = np.arange(count)
    for child in children[lengths[: len(children)] < SHORTEST * size]:
        part[child] = part[parents[child]]
    order = part[starts].argsort(kind="stable")
    bones = len(order)
    centres = np.r_[np.stack([joints[starts], points], axis=1)[order].reshape(-1, 3), joints]
    last = np.r_[radius[children], stoutness[len(children) :]]
    radii = np.r_[np.c_[radius[starts], last][order].ravel(), JOINT_REACH * radius]
    rest = Solids(
        centres,
        radii[:, None, None] * np.eye(3),
        spans(bones, 2, 2),
        part[starts][order],
        np.tile(colour, (bones, 1)),
        np.zeros(bones, bool),
        np.where(parents < 0, LOOSE, part[parents]),
        2 * bones + np.arange(count),
        np.ones(count, bool),
    )
    weights = np.eye(count)[np.r_[np.c_[starts, ends][order].ravel(), :count]]
    return Mannequin(rest, skeleton.centres, weights, rest.marked)
