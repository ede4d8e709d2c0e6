"""The state machine that sets the servos' targets, compiled once for one diver or many."""

import math

import numpy as np

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.runtime.kernels import kernel
from divesim.game.athlete.joints import AXES, AXES_NAMED
from divesim.game.control.landing import ARM, come_down, square_up
from divesim.game.control.stepping import HIP, hold_pelvis, stand

# The cues that can end a state. Each factor turns its cue into a growing quantity in SI units.
CUES = {
    "time": 1.0,
    "takeoff": 0.01,  # true is this many seconds in the air
    "somersault": math.pi / 180,
    "twist_left": -math.pi / 180,
    "spin_left": -1.0,
    "water": -1.0,
    "landing": -1.0,
}
STATE = np.dtype(
    [
        ("pose", float, len(AXES)),
        ("delay", float, len(AXES)),
        ("arc", float, len(AXES)),
        ("blend", float),
        ("stiffness", float),
        ("damping", float),
        ("lean", float),  # NaN for no balancing
        ("steer", float),
        ("on", float),  # the leg that stands alone, 0 or 1; NaN for both or neither
        ("stride", float),  # NaN for none
        ("sway", float),
        ("square", float),
        ("reach", float),  # NaN for none
        ("until", float, len(CUES)),  # infinite where unused
        ("at_least", float),
    ],
    align=True,
)
PROGRESS = np.dtype(
    [
        ("state", int),
        ("began", float),  # s; between steps, so that results vary smoothly with a technique
        ("origin", float, len(AXES)),  # the set points when the state began
        ("fresh", bool),  # the state began in this step
        ("target", float, len(AXES)),  # the set points now
        ("target_rate", float, len(AXES)),
        ("load", float),  # body weights on the feet, as felt
        ("toppling", float),  # rad/s, forward, as the state began
        ("mark", float),  # m along x, where the last stride should put its ankle
        ("lifted", float, 3),  # where that ankle was before
        ("footprint", float, 3),  # and where it is going
        ("cues", float, len(CUES)),  # at the last step
    ],
    align=True,
)
WAIST = AXES_NAMED["waist_flexion"][0]
SHOULDER = tuple(AXES_NAMED["shoulder_flexion"])
LEGS = HIP[0]  # their axes come last
BALANCE_GAIN = 2.0  # m that the centre of pressure moves for each m off balance
BALANCE_FORESIGHT = 0.3  # s
FEEL_TIME = 0.05  # s
STEER_FORESIGHT = 0.12  # s
STEER_REACH = 0.6  # rad
CHEST_SHARE = 0.55  # of a fold at the hips and waist, by which the chest runs ahead of the body


@kernel
def control(
    ids: Ints,
    settings: np.ndarray,
    muscles: np.ndarray,
    techniques: np.ndarray,
    senses: np.ndarray,
    angles: Floats,
    rates: Floats,
    spins: Floats,
    progresses: np.ndarray,
    servos: np.ndarray,
) -> None:
    """Advance each copy's state, and write its joints' targets and gains into `servos`."""
    setting = settings[0]
    for sim in ids:
        now, angle, progress = senses[sim], angles[sim], progresses[sim]
        _advance(setting, techniques[sim], now, angle, progress)
        now.state = progress.state
        state = techniques[sim, progress.state]
        target, target_rate = progress.target, progress.target_rate
        for axis in range(len(muscles)):
            target[axis], target_rate[axis] = _set_point(state, progress, axis, now.time)
        steer = _steer(setting, state, now)
        for side in range(2):
            # Abduction lowers an arm that is overhead, and raises one that hangs.
            target[ARM[side]] -= (1 - 2 * side) * steer * math.cos(angle[SHOULDER[side]])
        progress.load += (now.push - progress.load) * setting.step / FEEL_TIME
        now.stepping = not math.isnan(state.on)
        if now.stepping:
            hold_pelvis(setting, state, now, spins[sim], angle, rates[sim], progress)
            stand(setting, muscles, state, now, angle, rates[sim], progress)
        elif not math.isnan(state.reach):
            come_down(state, now, angle, progress)
        elif not math.isnan(state.lean):
            for axis in setting.balancers:
                stiffness = max(state.stiffness * muscles[axis].stiffness, 1e-9)
                target[axis] = angle[axis] + _balance(setting, state, now) / stiffness
                target_rate[axis] = 0.0

        shares = square_up(setting, state, now, progress)
        for axis in range(len(muscles)):
            muscle, servo = muscles[axis], servos[sim, axis]
            target[axis] = max(muscle.range[0], min(muscle.range[1], target[axis]))
            servo.target, servo.target_rate = target[axis], target_rate[axis]
            servo.stiffness = state.stiffness * muscle.stiffness
            servo.damping = state.damping * muscle.damping
            servo.share = shares[int(axis >= HIP[1])] if axis >= LEGS else 1.0


@kernel
def _advance(
    setting: np.record, technique: np.ndarray, now: np.record, angle: Floats, progress: np.record
) -> None:
    """Go on to the next state once one of this state's cues is met."""
    speed, drop = now.velocity[2], now.centre[2] - setting.entry_reach
    fall = (speed + math.sqrt(max(speed**2 + 2 * setting.gravity * drop, 0.0))) / setting.gravity
    cues = (
        now.time - progress.began,
        now.airborne,
        now.turned,
        abs(now.twist) - setting.twist,
        -_spin_left(setting, now, angle, fall),
        0.0 if now.lowest <= 0 else -max(fall, 1e-3),
        setting.level - now.pads[1, 2] if speed < 0 else -1e3,
    )
    state, ended = technique[progress.state], np.inf
    for cue in range(len(cues)):
        before, limit = progress.cues[cue], state.until[cue]
        if cues[cue] >= limit:
            late = (cues[cue] - limit) / (cues[cue] - before) if before < limit else 1.0
            ended = min(ended, now.time - late * setting.step)
        progress.cues[cue] = cues[cue]
    ended = max(ended, progress.began + state.at_least)
    progress.fresh = ended <= now.time and progress.state + 1 < len(technique)
    if progress.fresh:
        for axis in range(len(angle)):
            progress.origin[axis] = _set_point(state, progress, axis, ended)[0]
        if not (math.isnan(state.on) and math.isnan(state.reach)):
            for axis in range(LEGS, len(angle)):
                later = progress.target_rate[axis] * (ended - now.time + setting.step)
                progress.origin[axis] = progress.target[axis] + later
        elif not math.isnan(state.lean):
            for axis in setting.balancers:
                progress.origin[axis] = angle[axis]
        progress.state += 1
        progress.began = ended
        progress.cues[0] = now.time - ended


@kernel
def _spin_left(setting: np.record, now: np.record, angle: Floats, fall: float) -> float:
    """Return the seconds to hold the present spin before opening, for a vertical entry.

    The rest of the fall is taken to be in the entry pose.
    """
    fold = angle[WAIST] + (angle[HIP[0]] + angle[HIP[1]]) / 2
    turned = now.turned - CHEST_SHARE * fold * now.handedness
    momentum = now.momentum[1] * setting.direction
    opened = momentum / setting.entry_inertia
    gain = momentum / now.inertia - opened
    return (setting.somersault - turned - opened * fall) / gain if gain else np.inf


@kernel
def _set_point(
    state: np.record, progress: np.record, axis: int, time: float
) -> tuple[float, float]:
    """Return an axis's target angle and rate, eased from those of the last state."""
    blend = max(state.blend, 1e-3)
    share = max(0.0, min(1.0, (time - progress.began - state.delay[axis]) / blend))
    travel = state.pose[axis] - progress.origin[axis]
    eased, slope = share * share * (3 - 2 * share), 6 * share * (1 - share)
    bulge = 4 * state.arc[axis]
    angle = progress.origin[axis] + (travel + bulge * (1 - eased)) * eased
    return angle, (travel + bulge * (1 - 2 * eased)) * slope / blend


@kernel
def _balance(setting: np.record, state: np.record, now: np.record) -> float:
    """Return the torque at each ankle or wrist that brings the mass centre to the state's lean."""
    stray = now.lean + BALANCE_FORESIGHT * now.velocity[0] * setting.toward - state.lean
    pressure = max(setting.footing[0], min(setting.footing[1], now.lean + BALANCE_GAIN * stray))
    return -setting.lifting * setting.weight / 2 * pressure


@kernel
def _steer(setting: np.record, state: np.record, now: np.record) -> float:
    """Return the sideways swing of both arms that corrects a stray twist by tilting the body."""
    stray = now.twist - math.copysign(setting.twist, now.twist) + STEER_FORESIGHT * now.twist_rate
    return max(-STEER_REACH, min(STEER_REACH, state.steer * stray)) * now.handedness
