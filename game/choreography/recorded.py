"""Baking clips from existing motion: a BVH file, or a simulated dive."""

import math
from pathlib import Path

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import continuous, facing, nlerp
from divesim.engine.motion import Motion
from divesim.engine.motion.figures import at_frames
from divesim.engine.motion.kinematics import rate
from divesim.engine.runtime.errors import BadInput
from divesim.game.athlete.body import Body, build_body, undersides
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import PELVIS
from divesim.game.choreography.baking import LEAST_TRAVEL, BakedClip, stride_of
from divesim.game.choreography.clip import Clip
from divesim.game.choreography.poses import FEET, Poses, slips
from divesim.game.mocap.capture import read_capture
from divesim.game.mocap.retarget import retarget

# Tuned by eye:
SOLE, CREEP = 0.03, 0.3  # m above the floor and m/s forward, within which a foot is planted
TREND = 0.05  # s of its velocity that count with a pose, when two are compared


def of_capture(clip: Clip, diver: Diver) -> BakedClip:
    path, body = Path(str(clip.bvh)), build_body(diver)
    mapping = Path(clip.mapping) if clip.mapping else None
    motion, humanoids, _ = read_capture(path, clip.units, clip.up, mapping=mapping, fps=clip.fps)
    if not (humanoid := next(filter(None, humanoids), None)):
        raise BadInput(f"{path}:1: a clip needs a human skeleton; name its joints with a map")
    since = motion.time - motion.time[0] - clip.start
    frames = np.flatnonzero((since > -1e-6) & (since < (clip.length or np.inf) + 1e-6))
    if not len(frames):
        raise BadInput(f"{path}:1: it ends before its clip starts, at {clip.start:g} s")
    frames = frames.repeat(1 + (len(frames) == 1))
    times = np.linspace(0, np.ptp(since[frames]) or 1.0, len(frames))
    poses = Poses.of(at_frames(retarget(humanoid, diver), frames), body)
    if clip.loop:
        whole = slice(None if clip.length else _return(times, poses) + 1)
        return _looped(times[whole], poses.rows(whole), body)
    poses, travel = _in_place(poses, float(facing(poses.turns[0, PELVIS])), 0.0)
    return BakedClip(times, poses, travel=travel)


def of_dive(dive: Motion, diver: Diver, level: float) -> tuple[BakedClip, Floats, float]:
    """Bake a dive as a clip, and also return the place and the heading at which it starts."""
    poses = Poses.of(dive.performers[0], build_body(diver))
    start, heading = np.r_[poses.place[0, :2], level], float(facing(poses.turns[0, PELVIS]))
    poses, travel = _in_place(poses, heading, level)
    return BakedClip(dive.time - dive.time[0], poses, travel=travel), start, heading


def _return(times: Floats, poses: Poses) -> int:
    """Find the frame in the second half that is most like the first, in pose and velocity."""
    turns = continuous(poses.turns)
    states = np.concatenate([turns, TREND * rate(times, turns)], axis=1)
    half = len(times) // 2
    return half + int(((states[half:] - states[0]) ** 2).sum(axis=(1, 2)).argmin())


def _looped(times: Floats, poses: Poses, body: Body) -> BakedClip:
    """Make a looping clip, spreading the gap between its last and first poses over the loop."""
    poses, travel = _in_place(poses, np.unwrap(facing(poses.turns[:, PELVIS])).mean(), 0.0)
    turns, share = continuous(poses.turns), times / times[-1]
    turns += share[:, None, None] * (nlerp(turns[-1], turns[0], np.ones(1)) - turns[-1])
    poses.place[:, 2] += share * (poses.place[0, 2] - poses.place[-1, 2])
    poses = poses._replace(turns=turns / np.linalg.norm(turns, axis=-1, keepdims=True))

    position, orientation = poses.segments(body)
    goes = math.hypot(*travel)
    way = travel[:2] / goes if goes > LEAST_TRAVEL else np.array([1.0, 0.0])
    swinging = slips(body, position, orientation) @ way > CREEP * times[1]
    low = undersides(body, position, orientation)[:, FEET] < SOLE
    planted = low & ~np.r_[swinging, swinging[:1]]
    stride = travel if goes > LEAST_TRAVEL else stride_of(body, position, orientation, planted)
    return BakedClip(times, poses._replace(planted=planted.astype(float)), True, stride)


def _in_place(poses: Poses, heading: float, level: float) -> tuple[Poses, Floats]:
    """Move poses to the origin and remove their steady travel. Returns them and that travel."""
    poses = poses.moved(-np.r_[poses.place[0, :2], level], 0.0).moved(np.zeros(3), -heading)
    travel = poses.place[-1] * (1, 1, 0)
    return poses._replace(place=poses.place - np.linspace(0, travel, len(poses.place))), travel
