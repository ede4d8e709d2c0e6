"""What a diver senses at each step. The controller acts on it, and the judges read it later.

Angles are in radians. Somersault angles grow in the dive's direction, and twists to the left.
"""

import math

import numpy as np

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.runtime.kernels import kernel
from divesim.game.athlete.joints import CHEST, HEAD, PELVIS, SEGMENTS

SENSES = np.dtype(
    [
        ("time", float),
        ("state", int),  # the controller's state number, written by the controller
        ("stepping", bool),  # whether that state stands on one foot; also from the controller
        ("airborne", float),  # s since anything touched the diver
        ("wet", float),  # s since the water first did
        ("centre", float, 3),
        ("velocity", float, 3),
        ("momentum", float, 3),  # angular
        ("inertia", float),  # about the somersault axis
        ("lean", float),  # m from the ankles or wrists to the mass centre, toward the toes
        ("turned", float),  # the somersault angle of the chest
        ("line", float),  # the somersault angle of the line from the feet to the head
        ("tilt", float),  # of that line, out of the plane of the somersault
        ("twist", float),
        ("twist_rate", float),
        ("axial", float),  # the angular momentum along the chest, which is what twists a diver
        ("handedness", float),  # 1 while the somersault is forward for the chest, -1 backward
        ("hips", float, 2),  # between the chest and each thigh
        ("knees", float, 2),
        ("dish", float),  # of the left thigh, forward from the chest's line
        ("toes", float),  # how far the less pointed foot is from flat
        ("stoop", float),  # of the line from the pelvis to the head, the way that the diver faces
        ("reach", float),  # m, of the lower hand over the head
        ("backswing", float),  # m, by which both hands are behind the chest
        ("passing", float, (3, 4)),  # x, z, pitch and tilt of the three parts that enter in turn
        ("highest", float),  # m, of any segment's centre
        ("feet_apart", float),
        ("hands_apart", float),
        ("hands_over_head", float),  # m, the higher hand, in world height
        ("head_gap", float),  # m from the head's centre to the platform
        ("gap", float),  # m from the nearest part of the body to the platform
        ("lowest", float),  # m, of any part of the body
        ("pads", float, (2, 3)),  # where the heels and the toes are, or those of the hands
        ("pelvis", float, (3, 3)),  # its axes, as columns
        ("hip_joints", float, (2, 3)),
        ("ankles", float, (2, 3)),
        ("soles", float, (2, 3)),  # how far up each foot's axes point
        ("push", float),  # the platform's upward force, in body weights
    ],
    align=True,
)
# The values that stay constant through an attempt.
SETTING = np.dtype(
    [
        ("step", float),
        ("gravity", float),
        ("level", float),
        ("direction", float),  # sign of the somersault about y
        ("start_pitch", float),  # of the chest: 0 standing, pi in an armstand
        ("start_yaw", float),
        ("somersault", float),  # the dive's
        ("twist", float),
        ("weight", float),  # N
        ("supports", int, 2),  # segments
        ("pads", float, (2, 3)),  # from their joints
        ("balancers", int, 2),  # axes
        ("lifting", float),
        ("toward", float),
        ("footing", float, 2),
        ("sole_width", float),  # m to each side of a sole's middle line
        ("height", float),  # m, the diver's
        ("thigh", float),  # m
        ("shank", float),
        ("ankle_height", float),
        ("entry_inertia", float),
        ("entry_reach", float),  # m from the mass centre to what enters first
        ("facing", float),  # sign of x
        ("entering", int, (3, 2)),  # the segments that enter first, in the middle and last
        ("radii", float, (len(SEGMENTS), 3)),
    ],
    align=True,
)
HANDS, THIGHS, SHANKS, FEET = (
    (SEGMENTS.index(f"{name}_l"), SEGMENTS.index(f"{name}_r"))
    for name in ("hand", "thigh", "shank", "foot")
)
HEAD_FIRST, FEET_FIRST = (HANDS, THIGHS, SHANKS), (FEET, (PELVIS, PELVIS), (CHEST, CHEST))


@kernel
def sense(
    ids: Ints,
    settings: np.ndarray,
    positions: Floats,
    rotations: Floats,
    origins: Floats,
    contact_forces: Floats,
    momenta: np.ndarray,
    senses: np.ndarray,
) -> None:
    """Update the row of `senses` of each copy in `ids` from its segments' poses and momentum."""
    setting = settings[0]
    for sim in ids:
        out, momentum, at, axes = senses[sim], momenta[sim], positions[sim], rotations[sim]
        out.time += setting.step
        out.airborne = momentum.free_time
        out.push = contact_forces[sim, 2] / setting.weight
        for i in range(3):
            out.centre[i] = momentum.centre[i]
            out.velocity[i] = momentum.velocity[i]
            out.momentum[i] = momentum.angular[i]
        out.inertia = momentum.inertia[1, 1]
        base = (origins[sim, setting.supports[0], 0] + origins[sim, setting.supports[1], 0]) / 2
        out.lean = (out.centre[0] - base) * setting.toward
        for pad in range(2):
            for i in range(3):
                out.pads[pad, i] = 0.0
                for support in setting.supports:
                    out.pads[pad, i] += origins[sim, support, i] / 2
                    for j in (0, 2):
                        out.pads[pad, i] += axes[support, i, j] * setting.pads[pad, j] / 2
        for i in range(3):
            for j in range(3):
                out.pelvis[i, j] = axes[PELVIS, i, j]
            for side in range(2):
                out.hip_joints[side, i] = origins[sim, THIGHS[side], i]
                out.ankles[side, i] = origins[sim, FEET[side], i]
                out.soles[side, i] = axes[FEET[side], 2, i]

        pitch = math.atan2(axes[CHEST, 0, 2], axes[CHEST, 2, 2]) - setting.start_pitch
        out.turned = _nearest(pitch * setting.direction, out.turned)
        x = at[HEAD, 0] - (at[FEET[0], 0] + at[FEET[1], 0]) / 2
        y = at[HEAD, 1] - (at[FEET[0], 1] + at[FEET[1], 1]) / 2
        z = at[HEAD, 2] - (at[FEET[0], 2] + at[FEET[1], 2]) / 2
        pitch = math.atan2(x, z) - setting.start_pitch
        out.line = _nearest(pitch * setting.direction, out.turned)
        out.tilt = math.atan2(y, math.hypot(x, z))
        yaw = math.atan2(axes[PELVIS, 1, 0], axes[PELVIS, 1, 1]) - setting.start_yaw
        twist = _nearest(yaw, out.twist)
        out.twist, out.twist_rate = twist, (twist - out.twist) / setting.step
        out.axial = 0.0
        for i in range(3):
            out.axial += out.momentum[i] * axes[CHEST, i, 2]
        out.handedness = axes[CHEST, 1, 1] * setting.direction

        for side in range(2):
            out.hips[side] = _bend(axes[CHEST], axes[THIGHS[side]])
            out.knees[side] = _bend(axes[THIGHS[side]], axes[SHANKS[side]])
        out.feet_apart = _distance(at[FEET[0]], at[FEET[1]])
        out.hands_apart = _distance(at[HANDS[0]], at[HANDS[1]])
        out.hands_over_head = max(at[HANDS[0], 2], at[HANDS[1], 2]) - at[HEAD, 2]

        _sense_form(setting, at, axes, out)

        out.head_gap = _outside(at[HEAD, 0], at[HEAD, 2] - setting.level)
        out.gap = out.lowest = np.inf
        for body in range(len(at)):
            wide = _extent(axes[body, 0], setting.radii[body])
            tall = _extent(axes[body, 2], setting.radii[body])
            out.lowest = min(out.lowest, at[body, 2] - tall)
            out.gap = min(out.gap, _outside(at[body, 0] - wide, at[body, 2] - tall - setting.level))
        if out.wet or out.lowest <= 0:
            out.wet += setting.step


@kernel
def _sense_form(setting: np.record, at: Floats, axes: Floats, out: np.record) -> None:
    """Fill in what only the judges and the solver look at."""
    out.dish = -_rise(axes[CHEST], 0, axes[THIGHS[0]], 2)
    out.stoop = math.atan2(
        setting.facing * (at[HEAD, 0] - at[PELVIS, 0]), at[HEAD, 2] - at[PELVIS, 2]
    )
    out.reach = min(at[HANDS[0], 2], at[HANDS[1], 2]) - at[HEAD, 2]
    out.toes = out.backswing = np.inf
    for side in range(2):
        out.toes = min(out.toes, -_rise(axes[FEET[side]], 0, axes[SHANKS[side]], 2))
        ahead = 0.0
        for i in range(3):
            ahead += (at[HANDS[side], i] - at[CHEST, i]) * axes[CHEST, i, 0]
        out.backswing = min(out.backswing, -ahead)
    for part in range(3):
        one, other = setting.entering[part, 0], setting.entering[part, 1]
        out.passing[part, 0] = (at[one, 0] + at[other, 0]) / 2
        out.passing[part, 1] = (at[one, 2] + at[other, 2]) / 2
        pitch = math.atan2(axes[one, 0, 2], axes[one, 2, 2]) - setting.start_pitch
        out.passing[part, 2] = _nearest(pitch * setting.direction, out.turned)
        out.passing[part, 3] = math.asin(max(-1.0, min(1.0, axes[one, 1, 2])))
    out.highest = at[0, 2]
    for body in range(len(at)):
        out.highest = max(out.highest, at[body, 2])


@kernel
def _rise(a: Floats, i: int, b: Floats, j: int) -> float:
    """Return the angle by which axis i of `a` leans from square toward axis j of `b`."""
    return math.asin(max(-1.0, min(1.0, a[0, i] * b[0, j] + a[1, i] * b[1, j] + a[2, i] * b[2, j])))


@kernel
def _outside(out: float, up: float) -> float:
    """Return a point's distance from the tower, given its offset from the edge; negative inside."""
    return math.hypot(out, up) if out > 0 and up > 0 else max(out, up)


@kernel
def _nearest(angle: float, near: float) -> float:
    """Return `angle` plus the whole turns that bring it nearest to `near`."""
    return angle + math.tau * math.floor((near - angle) / math.tau + 0.5)


@kernel
def _bend(upper: Floats, lower: Floats) -> float:
    cosine = upper[0, 2] * lower[0, 2] + upper[1, 2] * lower[1, 2] + upper[2, 2] * lower[2, 2]
    return math.acos(max(-1.0, min(1.0, cosine)))


@kernel
def _distance(a: Floats, b: Floats) -> float:
    return math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)


@kernel
def _extent(direction: Floats, radii: Floats) -> float:
    """Return an ellipsoid's reach in a direction given in its own axes."""
    x, y, z = direction[0] * radii[0], direction[1] * radii[1], direction[2] * radii[2]
    return math.sqrt(x * x + y * y + z * z)
