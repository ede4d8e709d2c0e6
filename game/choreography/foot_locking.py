"""Keeping planted feet still and on the floor, by bending the legs to reach them."""

import numpy as np
from scipy.ndimage import distance_transform_cdt, gaussian_filter1d, maximum_filter1d

from divesim.engine.math.arrays import Bools, Floats
from divesim.engine.math.curves import smoothstep
from divesim.engine.math.quaternions import about, multiply, rotate, rotation_between
from divesim.game.athlete.body import Body, segment_positions, undersides
from divesim.game.athlete.joints import PELVIS
from divesim.game.choreography.poses import FEET, SHANKS, THIGHS, Poses, slips

# Tuned by eye:
FARTHEST = 0.35  # m that a foot is moved from where its clip has it; past that, it slides
RELEASE = 0.3  # s in which a lifted foot returns to its clip
CLEARANCE, LIFTING = 0.025, 0.1  # m by which a swinging foot clears the floor, after so many s
DEEPEST = 0.12  # m that the hips sink, for a leg to reach
SPRING = 0.03  # s over which the legs even out the height of the hips


def lock_feet(body: Body, poses: Poses, floor: Floats, step: float) -> tuple[Floats, Floats]:
    """Lock planted feet to the floor, and return the segments' positions and orientations."""
    position, orientation = poses.segments(body)
    planted = poses.planted > 0.5
    if not planted.any(axis=0).all():
        return position, orientation
    # Seconds from each frame to the nearest in which that foot is planted.
    lifted = step * np.stack([distance_transform_cdt(~each) for each in planted.T], axis=1)
    heights = undersides(body, position, orientation)[:, FEET] - floor[:, None]
    slid = np.r_[np.zeros((1, 2, 2)), slips(body, position, orientation).cumsum(axis=0)]
    shifts = np.stack([_shift(lifted[:, x], slid[:, x], heights[:, x]) for x in (0, 1)], axis=1)

    joints = position + rotate(orientation, body.skeleton.joints - body.skeleton.centres)
    thigh, shank = joints[:, SHANKS] - joints[:, THIGHS], joints[:, FEET] - joints[:, SHANKS]
    upper, lower = np.linalg.norm(thigh[0, 0]), np.linalg.norm(shank[0, 0])
    reach = thigh + shank + shifts
    sink = _sink(joints[:, PELVIS, 2], reach, float(upper + lower), planted, step)
    sink *= smoothstep(2 - 2 * lifted.min(axis=1) / RELEASE)
    reach[..., 2] += sink[:, None]
    joints[:, PELVIS, 2] -= sink

    def bend(leg: Floats) -> Floats:
        cosine = (np.vecdot(leg, leg) - upper**2 - lower**2) / (2 * upper * lower)
        return np.arccos(cosine.clip(-1, 1))

    knee = about(rotate(orientation[:, THIGHS], (0, 1, 0)), bend(reach) - bend(thigh + shank))
    hip = rotation_between(thigh + rotate(knee, shank), reach)
    orientation[:, THIGHS] = multiply(hip, orientation[:, THIGHS])
    orientation[:, SHANKS] = multiply(multiply(hip, knee), orientation[:, SHANKS])
    return segment_positions(body, joints[:, PELVIS], orientation), orientation


def _shift(lifted: Floats, slid: Floats, height: Floats) -> Floats:
    """Return one foot's correction in each frame.

    Each footfall goes to the mean of the places through which it would slide.
    """
    planted, free = lifted == 0, lifted > RELEASE
    falls = np.cumsum(planted & ~np.r_[False, planted[:-1]]) * planted
    counts = np.maximum(np.bincount(falls), 1)
    means = np.stack([np.bincount(falls, each) / counts for each in slid.T], axis=1)
    shift = (means[falls] - slid) * planted[:, None]
    shift *= FARTHEST / np.maximum(np.linalg.norm(shift, axis=1, keepdims=True), FARTHEST)
    shift = np.c_[shift, -height * planted]
    frames, known = np.arange(len(planted)), planted | free
    shift = np.stack([np.interp(frames, frames[known], x[known]) for x in shift.T], axis=1)
    least = CLEARANCE * np.sqrt(np.minimum(lifted / LIFTING, 1)) - height
    shift[:, 2] = np.maximum(shift[:, 2], least * smoothstep(3 - 3 * lifted / RELEASE))
    return shift


def _sink(hips: Floats, reach: Floats, leg: float, planted: Bools, step: float) -> Floats:
    """Return how far to lower the hips, so they move smoothly and each planted foot is in reach."""
    upright = np.sqrt(np.maximum(leg**2 - (reach[..., :2] ** 2).sum(axis=-1), 0))
    spread = SPRING / step
    sink = hips - gaussian_filter1d(hips, spread, mode="nearest")
    short = ((-reach[..., 2] - upright - sink[:, None]) * planted).max(axis=1).clip(0, DEEPEST)
    widened = maximum_filter1d(short, round(6 * spread) | 1)
    return sink + gaussian_filter1d(widened, 1.5 * spread, mode="nearest")
