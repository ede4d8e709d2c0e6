"""Baked clips, which are sampled for one body, and baking them from key poses."""

import math
from dataclasses import dataclass, field

import numpy as np

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.math.arrays import Bools, Floats
from divesim.engine.math.curves import eased_curve
from divesim.engine.math.quaternions import IDENTITY
from divesim.game.athlete.body import Body
from divesim.game.athlete.joints import AXES, AXES_NAMED, HEAD, PELVIS, SEGMENTS, angles_of
from divesim.game.choreography.clip import Clip, KeyPose
from divesim.game.choreography.poses import Poses, slips, turns_of
from divesim.game.content.extending import overlaid

RATE, MOST_SAMPLES = 120, 6000  # samples of key poses: a second, and at most in all
LEAST_TRAVEL = 0.25  # m; a clip that goes less far stays on the spot
FREEBOARD = 0.07  # m from the water up to the middle of a swimmer's head, tuned by eye
ARMS = np.array([name.startswith(("upper_arm", "forearm", "hand")) for name in SEGMENTS])
NAMES = [axis.name for axis in AXES]
SWAPPED = {"_l": "_r", "_r": "_l"}
# For the angles that `turns_of` takes, which one gives each in a mirror, and with what sign.
IMAGE = [NAMES.index(x[:-2] + SWAPPED.get(x[-2:], x[-2:])) for x in NAMES] + [-3, -2, -1]
SIGNS = [1 if x[-2:] in SWAPPED or x.endswith("flexion") else -1 for x in NAMES] + [1, -1, -1]


@dataclass(frozen=True)
class BakedClip:
    """A clip sampled for one body. It starts at the origin facing +x, less its steady travel."""

    times: Floats  # s, from 0; a loop's last pose is its first again
    poses: Poses
    loop: bool = False
    travel: Floats = field(default_factory=lambda: np.zeros(3))  # m; of a loop, its stride
    still: Floats = field(default_factory=lambda: IDENTITY)  # the turns to which a gait shrinks
    moves: Bools = field(default_factory=lambda: ARMS)  # the segments that it takes as a gesture

    @property
    def length(self) -> float:
        return float(self.times[-1])

    @property
    def travels(self) -> bool:
        return math.hypot(*self.travel) > LEAST_TRAVEL

    def at(self, moments: Floats) -> Poses:
        last = len(self.times) - 1
        index = np.interp(
            moments % self.length if self.loop else moments, self.times, range(last + 1)
        )
        before = index.astype(int)
        after = self.poses.rows(np.minimum(before + 1, last))
        return self.poses.rows(before).towards(after, index - before)

    def roaming(self, moments: Floats) -> Poses:
        """Sample the poses with the clip's travel added back."""
        share = np.clip(moments / self.length, 0, 1)
        poses = self.at(moments)
        return poses._replace(place=poses.place + np.outer(share, self.travel))


def of_key_poses(clip: Clip, body: Body) -> BakedClip:
    keys = clip.keys or (KeyPose(time=0),)
    length = clip.length or keys[-1].time or 1.0
    when, on = np.array([key.time for key in keys]), [str(key.on) for key in keys]
    poses = [overlaid(clip.pose, key.pose) for key in keys]
    tilts = np.radians([key.pelvis or clip.pelvis for key in keys])
    angles = np.c_[np.array([angles_of(pose) for pose in poses]), tilts]
    if clip.mirror:
        when, angles = np.r_[when, when + length / 2], np.r_[angles, angles[:, IMAGE] * SIGNS]
        on += [{"left": "right", "right": "left"}.get(each, each) for each in on]
    if clip.loop:  # with a cycle before it and one after, its ends match
        when, angles, on = (
            np.r_[when - length, when, when + length],
            np.tile(angles, (3, 1)),
            on * 3,
        )

    times = np.linspace(0, length, min(round(RATE * length) + 2, MOST_SAMPLES))
    support = np.array(on)[when.searchsorted(times + 1e-9, side="right") - 1]
    planted = np.stack([np.isin(support, ("feet", side)) for side in ("left", "right")], axis=1)
    turns = turns_of(eased_curve(when, angles[..., None], times)[..., 0])
    grounded = Poses(turns, np.zeros((len(times), 3)), planted.astype(float))
    position, orientation = grounded.segments(body)
    wet = np.interp(times, when, np.equal(on, "water"))
    grounded.place[:, 2] = _leaps(times, position[:, PELVIS, 2], support == "air")
    grounded.place[:, 2] += wet * (FREEBOARD - position[:, HEAD, 2])

    stride = stride_of(body, position, orientation, planted) if clip.loop else np.zeros(3)
    still = turns_of(np.r_[angles_of(clip.pose), np.radians(clip.pelvis)][None])
    named = [AXES[at].segment for pose in poses for name in pose for at in AXES_NAMED[name]]
    return BakedClip(
        times, grounded, clip.loop, stride, still, np.isin(range(len(SEGMENTS)), named)
    )


def stride_of(body: Body, position: Floats, orientation: Floats, planted: Bools) -> Floats:
    """Return how far one loop would carry the body if its planted feet did not slip."""
    moves = slips(body, position, orientation)[planted[1:] & planted[:-1]]
    return np.r_[-moves.mean(axis=0) * (len(planted) - 1), 0] if len(moves) else np.zeros(3)


def _leaps(times: Floats, hips: Floats, airborne: Bools) -> Floats:
    """Return how far to raise grounded poses so that the hips fall freely while airborne."""
    lift = np.zeros_like(times)
    grounded = np.flatnonzero(np.r_[True, ~airborne[1:-1], True])
    for off, on in np.c_[grounded[:-1], grounded[1:]][np.diff(grounded) > 1]:
        during, ends = times[off:on], times[[off, on]]
        arc = GRAVITY / 2 * (during - ends[0]) * (ends[1] - during)
        lift[off:on] = np.interp(during, ends, hips[[off, on]]) + arc - hips[off:on]
    return np.maximum(lift, 0)
