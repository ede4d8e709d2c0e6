"""Control of the landing from a hurdle onto both feet."""

import math

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.runtime.kernels import kernel
from divesim.game.athlete.joints import AXES_NAMED
from divesim.game.control.stepping import ABDUCTOR, HIP, ROTATOR

ARM = tuple(AXES_NAMED["shoulder_abduction"])
BEND, TURN = AXES_NAMED["waist_bend"][0], AXES_NAMED["waist_rotation"][0]
# All tuned by search.
WINDMILL = 5.0  # s: rad that the arms close in for each rad/s of toppling forward
HIP_LEVER = 0.3  # m that crouching ankles move under the mass centre for each rad at the hips
UNROLL, UNTURN = 2.3, 17.0  # s: rad at the waist for angular momentum over mass × height²
LET_UP = 3.5  # share of a leg's torque given up for each m/s of drift away from it


@kernel
def come_down(state: np.record, now: np.record, angle: Floats, progress: np.record) -> None:
    """Steer the arms and legs so that the diver lands upright on the feet.

    Arms that drop in front turn the body back, and wide arms turn it less.
    """
    if progress.fresh:
        progress.toppling = now.momentum[1] / now.inertia
    share = min((now.time - progress.began) / max(state.blend, 1e-3), 1.0)
    target, late = progress.target, share**4
    hips = (angle[HIP[0]] + angle[HIP[1]]) / 2 + (state.reach + now.lean) / HIP_LEVER
    aside = now.centre[1] - (now.ankles[0, 1] + now.ankles[1, 1]) / 2
    for leg in range(2):
        target[ARM[leg]] -= WINDMILL * progress.toppling * math.sin(math.pi * share)
        target[HIP[leg]] += (hips - target[HIP[leg]]) * late
        swing = (1 - 2 * leg) * aside / HIP_LEVER * late
        target[ABDUCTOR[leg]] += swing * math.cos(hips)
        target[ROTATOR[leg]] += swing * math.sin(hips)


@kernel
def square_up(
    setting: np.record, state: np.record, now: np.record, progress: np.record
) -> tuple[float, float]:
    """Damp the roll and turn left by a landing, and return the share of torque each leg keeps.

    Legs at their limits can stop a sideways fall only if one of them pushes less.
    """
    gain = 0.0 if now.airborne else state.square
    per_spin = gain * setting.gravity / (setting.weight * setting.height**2)
    progress.target[BEND] += UNROLL * per_spin * now.momentum[0]
    progress.target[TURN] -= UNTURN * per_spin * now.axial
    let_up = max(-0.5, min(0.5, gain * LET_UP * now.velocity[1]))
    return min(1.0, 1 + let_up), min(1.0, 1 - let_up)
