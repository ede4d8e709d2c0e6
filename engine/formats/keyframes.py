"""Keyframes for each joint, and their reduction within a tolerance.

The tolerance holds in the world: at every frame, for each joint's orientation and for the place of
each joint and tip. Errors add up along a limb, so each track is given only a share of it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from divesim.engine.formats.joints import changes, local_poses
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.math.quaternions import angle, multiply, rotate, slerp
from divesim.engine.motion import Performer
from divesim.engine.motion.figures import leaves, tips, world_points
from divesim.engine.runtime.kernels import kernel

# Shares that sum to 1 are sure to hold, but errors seldom line up. Larger ones are tried first.
SHARE_SCALES = (4.0, 2.8, 2.0, 1.4, 1.0)
SPARE = 0.98  # of a tolerance; the rest is for the rounding of numbers in a file
WIDEST = np.cos(np.radians(120) / 2)  # between two keys, so that the short way is not in doubt


class Track(NamedTuple):
    frames: Ints  # only one, if it never changes
    values: Floats  # a point or a quaternion for each


class Animation(NamedTuple):
    """A track for each joint, in its parent's axes."""

    translations: list[Track]
    rotations: list[Track]

    @property
    def keys(self) -> int:
        return sum(len(track.frames) for track in self.translations + self.rotations)


class Deviation(NamedTuple):
    angle: float  # rad
    distance: float  # m


def every_frame(performer: Performer) -> Animation:
    def tracks(values: Floats) -> list[Track]:
        counts = np.where(changes(values), len(values), 1)
        return [Track(np.arange(count), values[:count, at]) for at, count in enumerate(counts)]

    return Animation(*map(tracks, local_poses(performer)))


def compressed(
    time: Floats, performer: Performer, tolerance: Deviation
) -> tuple[Animation, Deviation]:
    """Return an animation with fewer keys within `tolerance`, and its worst error."""
    whole = every_frame(performer)
    distances, angles = _shares(performer, whole, tolerance)
    for scale in SHARE_SCALES:
        animation = Animation(
            [thinned(time, *x) for x in zip(whole.translations, scale * distances, strict=True)],
            [thinned(time, *x) for x in zip(whole.rotations, scale * angles, strict=True)],
        )
        errors = []
        for error in _errors(time, performer, animation):
            errors.append(error)
            if scale != SHARE_SCALES[-1] and np.greater(error, np.multiply(tolerance, SPARE)).any():
                break
        else:
            break
    return animation, Deviation(*np.max(errors, axis=0).tolist())


def thinned(time: Floats, track: Track, tolerance: float) -> Track:
    """Reduce a track with a key at every frame, within `tolerance` metres or radians."""
    frames = _keys(time, np.ascontiguousarray(track.values, float), tolerance)
    return Track(frames, track.values[frames])


def _shares(performer: Performer, whole: Animation, tolerance: Deviation) -> tuple[Floats, Floats]:
    """Share out the tolerance among translations and rotations, so their errors stay within it."""
    skeleton = performer.skeleton
    moving = np.sum([[len(track.frames) > 1 for track in kind] for kind in whole], axis=0)
    above, below, reach = moving.copy(), np.zeros_like(moving), np.zeros(len(moving))
    ends = leaves(skeleton)
    reach[ends] = np.linalg.norm((tips(skeleton) - skeleton.joints)[ends], axis=1)
    links = [(joint, parent) for joint, parent in enumerate(skeleton.parents) if parent >= 0]
    for joint, parent in links:
        above[joint] += above[parent]
    for joint, parent in reversed(links):
        bone = np.linalg.norm(whole.translations[joint].values, axis=1).max()
        below[parent] = max(below[parent], moving[joint] + below[joint])
        reach[parent] = max(reach[parent], bone + reach[joint])
    share = SPARE / np.maximum(above + below, 1)
    turn = np.minimum(tolerance.angle, tolerance.distance / (reach + 1e-9))
    return share * tolerance.distance, share * turn


def _errors(time: Floats, performer: Performer, animation: Animation) -> Iterator[Deviation]:
    """Yield each joint's worst error in turn, so that a miss is found early."""
    skeleton, poses = performer.skeleton, list[tuple[Floats, Floats]]()
    for joint, parent in enumerate(skeleton.parents):
        place, turn = (_played(time, kind[joint]) for kind in animation)
        if parent >= 0:
            origin, axes = poses[parent]
            place, turn = origin + rotate(axes, place), multiply(axes, turn)
        poses.append((place, turn))
        points = np.array([skeleton.joints[joint], tips(skeleton)[joint]])
        points = points[: 1 if joint in skeleton.parents else 2]  # only a leaf has a tip
        played = place[:, None] + rotate(turn[:, None], points - points[0])
        miss = played - world_points(performer, slice(joint, joint + 1), points)
        turned = angle(turn, performer.orientation[:, joint])
        yield Deviation(turned.max(), np.sqrt(np.vecdot(miss, miss).max()))


def _played(time: Floats, track: Track) -> Floats:
    """Sample a track at every frame, interpolating as glTF and VRML do."""
    if (count := len(track.frames)) == 1:
        return track.values
    key, share = np.divmod(np.interp(time, time[track.frames], np.arange(count)), 1)
    start, end = (track.values[(key.astype(int) + on).clip(max=count - 1)] for on in (0, 1))
    if start.shape[1] == 4:
        return slerp(start, end, share)
    return start + share[:, None] * (end - start)


@kernel
def _keys(time: Floats, values: Floats, tolerance: float) -> Ints:
    """Choose keys greedily: find the longest span that fits by doubling, then by bisection."""
    keys, last = [0], len(values) - 1
    while keys[-1] < last:
        start = keys[-1]
        good, bad = start + 1, last + 1
        while bad - good > 1:
            end = min(2 * good - start, last) if bad > last else (good + bad) // 2
            if _fits(time, values, start, end, tolerance):
                good = end
            else:
                bad = end
        keys.append(good)
    return np.array(keys)


@kernel
def _fits(time: Floats, values: Floats, start: int, end: int, tolerance: float) -> bool:
    parts, arc = values.shape[1], 0.0
    if parts == 4:
        alike = 0.0
        for part in range(parts):
            alike += values[start, part] * values[end, part]
        if alike < WIDEST:
            return False
        arc, tolerance = np.arccos(min(alike, 1.0)), 2 * np.sin(tolerance / 4)  # as a chord
    for frame in range(start + 1, end):
        after = (time[frame] - time[start]) / (time[end] - time[start])
        before, gap = 1 - after, 0.0
        if arc > 1e-6:
            before, after = np.sin(arc * before) / np.sin(arc), np.sin(arc * after) / np.sin(arc)
        for part in range(parts):
            guess = before * values[start, part] + after * values[end, part]
            gap += (guess - values[frame, part]) ** 2
        if gap > tolerance**2:
            return False
    return True
