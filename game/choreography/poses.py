"""Poses that can be blended: each joint's local rotation, and a place over the floor."""

from typing import NamedTuple

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import IDENTITY, about, inverse, multiply, nlerp, rotate
from divesim.engine.motion import Performer
from divesim.engine.motion.figures import world_points
from divesim.game.athlete.body import Body, segment_positions, undersides
from divesim.game.athlete.joints import AXES, PARENTS, PELVIS, SEGMENTS

UP = np.array([0.0, 0.0, 1.0])
THIGHS, SHANKS, FEET, HANDS = (
    [SEGMENTS.index(f"{kind}_{side}") for side in "lr"]
    for kind in ("thigh", "shank", "foot", "hand")
)
FLAT = 0.03  # rad within which a foot bears on its whole sole, and not on an edge


class Poses(NamedTuple):
    turns: Floats  # (n, 15, 4), each from its parent
    place: Floats  # (n, 3) m: the x and y of the hips, and the z of the body's lowest point
    planted: Floats  # (n, 2), 1 while the left or the right foot should not slip

    @classmethod
    def of(cls, performer: Performer, body: Body) -> "Poses":
        """Take a performer's poses, with neither foot planted, so that they play unchanged."""
        orientation = performer.orientation
        turns = multiply(inverse(orientation[:, PARENTS]), orientation)
        turns[:, PELVIS] = orientation[:, PELVIS]
        hips = world_points(performer, slice(1), body.skeleton.joints[:1])[:, 0]
        lowest = undersides(body, performer.position, orientation).min(axis=1)
        return cls(turns, np.c_[hips[:, :2], lowest], np.zeros((len(turns), 2)))

    def rows(self, which: slice | np.ndarray) -> "Poses":
        return Poses(*(each[which] for each in self))

    def towards(self, other: "Poses", share: Floats) -> "Poses":
        share = share[:, None]
        return Poses(
            nlerp(self.turns, other.turns, share),
            self.place + share * (other.place - self.place),
            self.planted + share * (other.planted - self.planted),
        )

    def moved(self, place: Floats, heading: Floats | float) -> "Poses":
        """Rotate the poses about the origin by `heading`, and then move them by `place`."""
        turn, turns = about(UP, heading), self.turns.copy()
        turns[:, PELVIS] = multiply(turn, turns[:, PELVIS])
        return Poses(turns, place + rotate(turn, self.place), self.planted)

    def segments(self, body: Body) -> tuple[Floats, Floats]:
        """Return the segments' positions and orientations."""
        orientation = self.turns.copy()
        for child, parent in enumerate(PARENTS[1:], start=1):
            orientation[:, child] = multiply(orientation[:, parent], orientation[:, child])
        position = segment_positions(body, self.place, orientation)
        lowest = undersides(body, position, orientation).min(axis=1)
        position[..., 2] += (self.place[:, 2] - lowest)[:, None]
        return position, orientation


def turns_of(angles: Floats) -> Floats:
    """Convert rows of angles in radians to each segment's local rotation.

    A row holds the 38 axes, and then the pelvis's angles forward, to the left and round.
    """
    axes = [(axis.segment, axis.direction) for axis in AXES]
    axes += [(PELVIS, (0, 1, 0)), (PELVIS, (-1, 0, 0)), (PELVIS, (0, 0, 1))]
    turns = np.tile(IDENTITY, (len(angles), len(SEGMENTS), 1))
    for at in (*range(len(AXES)), -1, -3, -2):  # the pelvis turns round before it tilts
        segment, direction = axes[at]
        if angles[:, at].any():
            turns[:, segment] = multiply(turns[:, segment], about(direction, angles[:, at]))
    return turns


def slips(body: Body, position: Floats, orientation: Floats) -> Floats:
    """Return how far each foot's lowest point slides in each step, as (n - 1, 2, 2)."""
    position, orientation, bounds = position[:, FEET], orientation[:, FEET], body.bounds[FEET]
    down = rotate(inverse(orientation), -UP)
    corner = np.tanh((down[1:] + down[:-1]) / (2 * FLAT)) * np.diff(bounds, axis=1)[:, 0] / 2
    arm = bounds.mean(axis=1) + corner - body.skeleton.centres[FEET]
    moves = np.diff(position, axis=0) + rotate(orientation[1:], arm) - rotate(orientation[:-1], arm)
    return moves[..., :2]
