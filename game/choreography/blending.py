"""Playing clips along a route, and blending from one to the next."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.math.arrays import Floats
from divesim.engine.math.curves import smoothstep
from divesim.engine.math.quaternions import about, multiply, nlerp, rotate, rotation_between
from divesim.game.athlete.joints import CHEST, HEAD, PELVIS
from divesim.game.choreography.baking import BakedClip
from divesim.game.choreography.poses import UP, Poses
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
class ClipSpan:
    """One clip, from the key that starts it to the key that changes it."""

    baked: BakedClip
    start: float
    end: float  # infinite for the last
    blend: float  # s from its start
    fade: float  # s from its end
    anchor: tuple[Floats, float] | None = (
        None  # a place and heading, from which it travels by itself
    )

    def frames(self, time: Floats) -> slice:
        return slice(*time.searchsorted([self.start, self.end + self.fade]))


def blend_clips(
    spans: list[ClipSpan], gestures: list[ClipSpan], route: Route, time: Floats
) -> Poses:
    poses = spans[0].baked.at(np.zeros_like(time))
    cycles = np.full_like(time, FIRST_STEP)  # one gait takes over from another in step
    for span in spans:
        first = span is spans[0]
        frames = slice(0, span.frames(time).stop) if first else span.frames(time)
        if not len(since := time[frames] - span.start):
            continue
        along = Route(*(each[frames] for each in route))
        if span.anchor:
            own = span.baked.roaming(since).moved(*span.anchor)
        elif span.baked.loop and span.baked.travels:
            own = _paced(span.baked, along, cycles[frames], float(time[1] - time[0]))
        else:
            own = span.baked.at(since).moved(along.place, along.heading)
        blended = own if first else poses.rows(frames).towards(own, smoothstep(since / span.blend))
        for whole, part in zip(poses, blended, strict=True):
            whole[frames] = part
    for span in gestures:
        frames = span.frames(time)
        since = time[frames] - span.start
        share = smoothstep(since / span.blend) if span.start else 1
        share *= smoothstep(1 + (span.end - time[frames]) / span.fade)
        share = np.outer(share, span.baked.moves)
        poses.turns[frames] = nlerp(poses.turns[frames], span.baked.at(since).turns, share)
    return poses


def _paced(gait: BakedClip, route: Route, cycles: Floats, step: float) -> Poses:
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
    turns = nlerp(np.broadcast_to(gait.still, turns.shape), turns, size[:, None])
    aside = np.arctan2(way * np.sin(astray), way * np.cos(astray)).clip(-MOST_TWIST, MOST_TWIST)
    twist = steadied(aside * np.minimum(speed, 1))
    slope = _slope(steadied(steadied(route.acceleration)), route.heading)
    for segment, twisting, leaning in SPINE:
        turn = multiply(rotation_between(UP, UP + leaning * slope), about(UP, twisting * twist))
        turns[:, segment] = multiply(turn, turns[:, segment])
    place *= np.minimum(size, 1)[:, None] ** (1, 1, 2)
    planted[size < HALTED] = 1
    return Poses(turns, place, planted).moved(route.place, route.heading)


def _slope(acceleration: Floats, heading: Floats) -> Floats:
    """Return the trunk's slope as it leans into a start or a bend, and back from a stop."""
    slope = LEAN * rotate(about(UP, -heading), acceleration) / GRAVITY
    steepness = np.linalg.norm(slope, axis=1, keepdims=True) / math.tan(MOST_LEAN)
    return slope / np.maximum(steepness, 1)
