"""The balance of a diver who steps and hurdles toward the water.

The standing hip holds the pelvis, and the standing ankle moves the pressure under the sole. The
free foot goes to where it will catch the fall of an inverted pendulum. All of it only
moves the servos' set points, so the torque limits hold as everywhere else.
"""

import math

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.runtime.kernels import kernel
from divesim.game.athlete.joints import AXES_NAMED

HIP, ABDUCTOR, ROTATOR, KNEE, ANKLE, INVERTER = (
    tuple(AXES_NAMED[name])
    for name in (
        "hip_flexion",
        "hip_abduction",
        "hip_rotation",
        "knee_flexion",
        "ankle_flexion",
        "ankle_inversion",
    )
)
# All tuned, by eye or by search.
CLEARANCE = 0.055  # m under the free foot halfway
PRESS = 0.003  # m below the standing foot that the free one reaches
TRACK = 0.05  # m from the centre line to each footprint
CENTRING = 0.15  # of a stray fall, by which a step overshoots so that the next comes back
SOLE = 0.85  # of its reach from the ankle, within which the pressure is kept
COMMITTED = 0.75  # of a stride, after which its footprint stays put
LOOSENESS = 0.85  # share of the standing ankle's damping that is cancelled
HEADING = 0.5  # of the standing hip's gain about its thigh; more would spin the foot
MIDFOOT = 0.01  # m ahead of the ankle; a foot that jumps bears no further back
POISE = 1.6  # s: rad at the hip for each unit of angular momentum over mass × height²
SOONEST = 0.15  # s; the ankle never aims at a nearer moment than this
STRAIGHTEST = 0.15  # rad of the free knee, short of where its angle stops setting the leg's length


@kernel
def hold_pelvis(
    setting: np.record,
    state: np.record,
    now: np.record,
    spin: Floats,
    angle: Floats,
    rate: Floats,
    progress: np.record,
) -> None:
    """Set the standing hip's targets so that they hold the pelvis's attitude in the world.

    That hip's pose is read as if the thigh were upright and faced the water.
    """
    leg, pelvis = int(state.on), now.pelvis
    side = 1 - 2 * leg
    if math.isnan(state.lean):  # pushing off, when any spin will last until the landing
        poise = POISE * setting.gravity / (setting.weight * setting.height**2)
        progress.target[HIP[leg]] -= poise * now.momentum[1]
        progress.target[ABDUCTOR[leg]] += poise * now.momentum[0] * side
        progress.target[ROTATOR[leg]] -= poise * now.momentum[2] * side
    roll, yaw = math.asin(pelvis[2, 1]), math.atan2(-pelvis[0, 1], pelvis[1, 1])
    pitch = math.atan2(-pelvis[2, 0], pelvis[2, 2])
    _level(HIP[leg], pitch, rate[HIP[leg]] - spin[1], angle, progress)
    # The other two axes turn with the thigh.
    thigh, bend = angle[HIP[leg]] - pitch, angle[HIP[leg]]
    tilt = roll * math.cos(thigh) + yaw * math.sin(thigh)
    tilting = spin[0] * math.cos(bend) + spin[2] * math.sin(bend)
    _level(ABDUCTOR[leg], -side * tilt, rate[ABDUCTOR[leg]] + side * tilting, angle, progress)
    turn = yaw * math.cos(thigh) - roll * math.sin(thigh)
    turning = spin[2] * math.cos(bend) - spin[0] * math.sin(bend)
    drift = rate[ROTATOR[leg]] - side * turning * HEADING
    _level(ROTATOR[leg], side * turn * HEADING, drift, angle, progress)


@kernel
def stand(
    setting: np.record,
    muscles: np.ndarray,
    state: np.record,
    now: np.record,
    angle: Floats,
    rate: Floats,
    progress: np.record,
) -> None:
    """Balance on one foot, by moving the pressure under it and choosing the next footprint."""
    leg, striding = int(state.on), not math.isnan(state.stride)
    ankle, sole, side = now.ankles[leg], now.soles[leg], 1 - 2 * leg
    if progress.fresh and striding:
        progress.mark += state.stride * setting.height
    tall = max(now.centre[2] - ankle[2] + setting.ankle_height, 0.3)
    pace = math.sqrt(setting.gravity / tall)
    left = max(progress.began + state.until[0] - now.time, 0.0) if striding else 0.0
    growth = math.exp(pace * max(left, SOONEST))
    marks = (progress.mark, -side * TRACK) if striding else (ankle[0], ankle[1])
    offsets = (state.lean, state.sway * (side if striding else -side))
    hindmost = SOLE * setting.footing[0] if striding else MIDFOOT
    lows = (hindmost, -SOLE * setting.sole_width)
    highs = (SOLE * setting.footing[1], SOLE * setting.sole_width)

    for way in range(int(math.isnan(state.lean)), 2):  # along the board, then across it
        # Spin counts as speed, so that a swing of the limbs changes nothing.
        spinning = (1 - 2 * way) * now.momentum[1 - way] * pace**2 / setting.weight
        fall = now.centre[way] + (now.velocity[way] + spinning) / pace  # its capture point
        goal = marks[way] + offsets[way]
        pressure = (fall * growth - goal) / (growth - 1) - ankle[way]
        pressure = max(lows[way], min(highs[way], pressure))
        axis, sign = (INVERTER[leg], side) if way else (ANKLE[leg], -1)
        stiffness = max(state.stiffness * muscles[axis].stiffness, 1e-9)
        torque = sign * setting.weight * progress.load * pressure
        # A foot that rolls onto its edge or its heel would spin there.
        rolled = sole[1] if way else max(sole[0], 0.0)
        progress.target[axis] = angle[axis] + torque / stiffness + sign * rolled
        progress.target_rate[axis] = LOOSENESS * rate[axis]
        if left > (1 - COMMITTED) * state.until[0]:
            under = ankle[way] + pressure
            stray = under + (fall - under) * math.exp(pace * left) - goal
            progress.footprint[way] = marks[way] + (1 + CENTRING) * stray
            lowest = min(sole[0] * setting.pads[0, 0], sole[0] * setting.pads[1, 0])
            progress.footprint[2] = ankle[2] + lowest + (sole[2] - 1) * setting.pads[0, 2] - PRESS
    if striding:
        _swing(setting, state, now, angle, progress)


@kernel
def _swing(
    setting: np.record, state: np.record, now: np.record, angle: Floats, progress: np.record
) -> None:
    """Carry the free foot in an arch to its footprint, level and pointing at the water."""
    leg = 1 - int(state.on)
    side, lifted = 1 - 2 * leg, progress.lifted
    if progress.fresh:
        for i in range(3):
            lifted[i] = now.ankles[leg, i]

    def joints(later: float) -> tuple[float, float, float]:
        share = min((now.time + later - progress.began) / state.until[0], 1.0)
        ahead = out = up = 0.0
        for i in range(3):
            at = lifted[i] + (progress.footprint[i] - lifted[i]) * share**2 * (3 - 2 * share)
            at += (i == 2) * CLEARANCE * math.sin(math.pi * share) * min(4 * share, 1.0)
            at -= now.hip_joints[leg, i] + now.velocity[i] * later
            ahead += at * now.pelvis[i, 0]
            out += at * now.pelvis[i, 1] * side
            up += at * now.pelvis[i, 2]
        return _reaching(setting.thigh, setting.shank, ahead, out, up)

    present, coming = joints(0.0), joints(setting.step)
    for index, axis in enumerate((HIP[leg], ABDUCTOR[leg], KNEE[leg])):
        progress.target[axis] = present[index]
        progress.target_rate[axis] = (coming[index] - present[index]) / setting.step
    progress.target[ROTATOR[leg]] += side * math.atan2(now.pelvis[1, 0], now.pelvis[0, 0])
    shank_rate = progress.target_rate[KNEE[leg]] - progress.target_rate[HIP[leg]]
    _level(ANKLE[leg], math.asin(now.soles[leg, 0]), shank_rate, angle, progress)
    _level(INVERTER[leg], -side * math.asin(now.soles[leg, 1]), 0.0, angle, progress)


@kernel
def _level(axis: int, seen: float, drift: float, angle: Floats, progress: np.record) -> None:
    """Make an axis's target apply to `seen`, an angle in the world, instead of the joint's own.

    `drift` is the rate at which the joint's angle moves away from `seen`.
    """
    offset = angle[axis] - seen
    if progress.fresh:
        progress.origin[axis] -= offset
    else:
        progress.target[axis] += offset
    progress.target_rate[axis] += drift


@kernel
def _reaching(
    thigh: float, shank: float, ahead: float, out: float, up: float
) -> tuple[float, float, float]:
    """Return the hip flexion, hip abduction and knee flexion that put the ankle at this offset."""
    cosine = (ahead**2 + out**2 + up**2 - thigh**2 - shank**2) / (2 * thigh * shank)
    knee = math.acos(max(-0.5, min(math.cos(STRAIGHTEST), cosine)))
    behind, below = shank * math.sin(knee), thigh + shank * math.cos(knee)
    abduction = math.asin(max(-1.0, min(1.0, out / below)))
    return math.atan2(ahead, -up) + math.atan2(behind, below * math.cos(abduction)), abduction, knee
