"""Playing clips along a route, and blending from one to the next."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.math.arrays import Floats
from divesim.engine.math.curves import smoothstep
from divesim.engine.math.quaternions import about, between, mixed, rotate, times
from divesim.game.athlete.joints import CHEST, HEAD, PELVIS
from divesim.game.choreography.posing import UP, Poses
from divesim.game.choreography.reels import Reel
from divesim.game.choreography.route import Route

# Tuned by eye. A gait's stride grows as a power of the speed, and its cadence makes up the rest.
WALKING, RUNNING = 0.55, 0.8  # those powers
LONGEST_STRIDE, HALTED = 1.15, 0.1  # as shares of the clip's own stride
PIVOT = 0.15  # m; a turn on the spot takes the steps of a walk round this radius
MOST_TWIST = math.radians(55)  # of the hips from the heading, towards a path that runs across it
FIRST_STEP = 0.15  # the share of a gait's cycle at which a performer sets off
LEAN, MOST_LEAN = 0.8, math.radians(20)  # the share of what would balance an acceleration
# Each segment's share of a twist and of a lean. Legs that leant far would throw the hips about.
SPINE = ((PELVIS, 1, 0.25), (CHEST, -0.6, 0.75), (HEAD, -0.4, -0.6))
STEADYING = 0.25  # s over which a change of stride or twist is spread


@dataclass(frozen=True)
class Act:
    """One clip, from the key that starts it to the key that changes it."""

    reel: Reel
    start: float
    end: float  # infinite for the last
    blend: float  # s from its start
    fade: float  # s from its end
    anchor: tuple[Floats, float] | None = (
        None  # a place and heading, from which it travels by itself
    )

    def frames(self, time: Floats) -> slice:
        return slice(*time.searchsorted([self.start, self.end + self.fade]))


def acted(acts: list[Act], gestures: list[Act], route: Route, time: Floats) -> Poses:
    poses = acts[0].reel.at(np.zeros_like(time))
    cycles = np.full_like(time, FIRST_STEP)  # one gait takes over from another in step
    for act in acts:
        first = act is acts[0]
        frames = slice(0, act.frames(time).stop) if first else act.frames(time)
        if not len(since := time[frames] - act.start):
            continue
        along = Route(*(each[frames] for each in route))
        if act.anchor:
            own = act.reel.roaming(since).moved(*act.anchor)
        elif act.reel.loop and act.reel.travels:
            own = _paced(act.reel, along, cycles[frames], float(time[1] - time[0]))
        else:
            own = act.reel.at(since).moved(along.place, along.heading)
        blended = own if first else poses.rows(frames).towards(own, smoothstep(since / act.blend))
        for whole, part in zip(poses, blended, strict=True):
            whole[frames] = part
    for act in gestures:
        frames = act.frames(time)
        since = time[frames] - act.start
        share = smoothstep(since / act.blend) if act.start else 1
        share *= smoothstep(1 + (act.end - time[frames]) / act.fade)
        share = np.outer(share, act.reel.moves)
        poses.turns[frames] = mixed(poses.turns[frames], act.reel.at(since).turns, share)
    return poses


def _paced(gait: Reel, route: Route, cycles: Floats, step: float) -> Poses:
    """Play a gait by distance travelled, not by time.

    `cycles` is overwritten, continuing from its first value.
    """

    def steadied(values: Floats) -> Floats:
        return uniform_filter1d(values, round(STEADYING / step) | 1, axis=0, mode="nearest")

    stride, speed = math.hypot(*gait.travel), np.hypot(*route.velocity.T)
    course = np.arctan2(*route.velocity.T[::-1]) - math.atan2(*gait.travel[1::-1])
    astray = course - route.heading
    way = np.where(steadied(speed * np.cos(astray)) < -0.1 * speed - 1e-3, -1, 1)  # -1 backward
    pace = np.hypot(speed, PIVOT * route.spin)
    power = WALKING if gait.poses.planted.any(axis=1).all() else RUNNING
    size = steadied(np.minimum((pace * gait.length / stride) ** power, LONGEST_STRIDE))
    advance = way * pace * step / (stride * np.maximum(size, HALTED))
    cycles[:] = cycles[0] + np.cumsum(advance) - advance[0]

    turns, place, planted = gait.at(cycles * gait.length)
    turns = mixed(np.broadcast_to(gait.still, turns.shape), turns, size[:, None])
    aside = np.arctan2(way * np.sin(astray), way * np.cos(astray)).clip(-MOST_TWIST, MOST_TWIST)
    twist = steadied(aside * np.minimum(speed, 1))
    slope = _slope(steadied(steadied(route.acceleration)), route.heading)
    for segment, twisting, leaning in SPINE:
        turn = times(between(UP, UP + leaning * slope), about(UP, twisting * twist))
        turns[:, segment] = times(turn, turns[:, segment])
    place *= np.minimum(size, 1)[:, None] ** (1, 1, 2)
    planted[size < HALTED] = 1
    return Poses(turns, place, planted).moved(route.place, route.heading)


def _slope(acceleration: Floats, heading: Floats) -> Floats:
    """Return the trunk's slope as it leans into a start or a bend, and back from a stop."""
    slope = LEAN * rotate(about(UP, -heading), acceleration) / GRAVITY
    steepness = np.linalg.norm(slope, axis=1, keepdims=True) / math.tan(MOST_LEAN)
    return slope / np.maximum(steepness, 1)
