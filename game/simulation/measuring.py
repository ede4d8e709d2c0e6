"""Measuring a dive from the log of what the diver sensed."""

import numpy as np
from scipy.ndimage import convolve1d

from divesim.engine.ecs.schedule import GRAVITY, STEP
from divesim.game.rules.metrics import Hit, Metrics
from divesim.game.rules.number import DiveNumber, Position

FOLDED = 110  # degrees at the hips, and in a tuck at the knees too, for the position to count
STRAIGHT = 60  # degrees at the hips, within which the body counts as straight
TIGHT = 125  # degrees at the hips, beyond which a diver has yet to come out
FORMED = 0.3  # s after the take-off, from which the toes and the line are judged
PASSAGE = 0.6  # s from the first touch, by which the body is under water or lies on it
SETTLING = 0.2  # s after the take-off, before the position and the distance are looked at
FOOTPRINT = 0.173  # m beyond the feet's centres, within which the platform's force must act
GRIP = 1.5  # level over upward force, for a sole on a board that slopes
_SMOOTHING = np.bartlett(17) / 8  # over about 60 ms


def measure(
    log: np.ndarray, number: DiveNumber, mass: float, hits: tuple[Hit, ...] = ()
) -> Metrics | None:
    """Measure a dive from its log of senses, one row a step. None if no flight reaches water."""
    wet = log["lowest"] <= 0
    end = int(wet.argmax()) if wet.any() else 0
    hurdle = int(np.flatnonzero(log["stepping"]).max(initial=0))
    touched = hurdle + np.flatnonzero(log["airborne"][hurdle:end] == 0)
    for hit in hits:  # one that breaks a flight is no take-off
        earlier = touched[log["time"][touched] < hit.time - STEP / 2]
        if len(earlier) and hit.time - log["time"][earlier[-1]] > 3 * STEP:
            touched = earlier
    start = int(touched[-1]) + 1 if len(touched) else end
    flight = log[start + round(SETTLING / STEP) : end + 1]
    if len(flight) < 2:
        return None
    launch, last, entry = log[start], log[end - 1], log[end]
    share = last["lowest"] / (last["lowest"] - entry["lowest"])

    def at_entry(name: str) -> float:
        return float(np.max(last[name] + share * (entry[name] - last[name])))

    hips, knees = np.degrees(flight["hips"]), np.degrees(flight["knees"])
    folded = hips.min(axis=1) >= FOLDED
    if number.position is Position.TUCK:
        folded &= knees.min(axis=1) >= FOLDED
    bent = np.flatnonzero(hips.max(axis=1) > STRAIGHT)
    first_bent, last_bent = bent[[0, -1]] if len(bent) else (-1, 0)
    line, twist = np.degrees([at_entry("line"), at_entry("twist")]).tolist()
    forward, left, up = launch["velocity"].tolist()
    momentum = launch["momentum"]
    pushing = 2.0 if hurdle else 0.5  # s
    stray_torque, snag = _excesses(log[max(start - round(pushing / STEP), 0) : start + 24], mass)
    return Metrics(
        takeoff_time=float(launch["time"]),
        entry_time=float(entry["time"]),
        takeoff_velocity=(forward, left, up),
        angular_momentum=float(np.linalg.norm(momentum)),
        somersault_momentum=float(momentum[1] * number.direction),
        hurdle_speed=-float(log["velocity"][touched[0], 2]) if hurdle else 0.0,
        hop=STEP * int(start - touched[0] - len(touched)),
        slide=_slide(log[max(np.searchsorted(log["state"], 1), touched[0]) : start]),
        stray_torque=stray_torque,
        snag=snag,
        peak_push=float(log["push"][:start].max()),
        rise=max(up, 0) ** 2 / (2 * GRAVITY),
        head_clearance=float(flight["head_gap"].min()),
        clearance=float(flight["gap"].min()),
        distance=float(entry["centre"][0]),
        somersaults=line / 360,
        twists=twist / 360,
        fold=float(hips.max()),
        knee_bend=float(knees.max()),
        held=STEP * int(folded.sum()),
        flown=float(np.degrees(flight["turned"][first_bent])),
        feet_apart=float(flight["feet_apart"].max()),
        lined_up=float(entry["time"] - flight["time"][last_bent]),
        entry_angle=line - 180 * number.half_somersaults,
        entry_twist=abs(twist) - 180 * number.half_twists,
        entry_twist_rate=float(np.degrees(at_entry("twist_rate"))),
        entry_tilt=float(np.degrees(at_entry("tilt"))),
        entry_hip=float(np.degrees(at_entry("hips"))),
        entry_knee=float(np.degrees(at_entry("knees"))),
        entry_hands=at_entry("hands_over_head"),
        entry_hands_apart=at_entry("hands_apart"),
        entry_feet_apart=at_entry("feet_apart"),
        **_approach(log, hurdle, int(touched[0]), start),
        **_shape(log[start : end + 1]),
        **_passage(log[end - 1 :], number),
        hits=hits,
    )


def _approach(log: np.ndarray, hurdle: int, landing: int, start: int) -> dict[str, float]:
    """Measure the form before the take-off. The arguments number the steps of those moments."""

    moving = min(int(np.searchsorted(log["state"], 1)), start)  # after the stance

    def before(name: str, first: float, last: float = 0.0) -> np.ndarray:
        steps = (max(start - round(seconds / STEP), moving) for seconds in (first, last))
        return log[name][next(steps) : next(steps) + 1]

    stoop, knees = np.degrees(before("stoop", 1, 0.12)), log["knees"]
    tallest = knees[hurdle : landing + 1].max(axis=1).min() if hurdle else 0
    return {
        "crouch": float(np.degrees(before("knees", 0.7).min(axis=1).max())),
        "stoop": float(stoop.max()),
        "lean_back": float(-stoop.min()),
        "backswing": float(before("backswing", 1.1, 0.1).max()),
        "reach": float(before("reach", 0.25).max()),
        "takeoff_toes": float(np.degrees(log["toes"][start])),
        "takeoff_knee": float(np.degrees(knees[start].max())),
        "hurdle_knee": float(np.degrees(tallest)),
    }


def _shape(flight: np.ndarray) -> dict[str, float]:
    """Measure the form in the air, from the take-off to the first touch of the water."""
    tight = np.flatnonzero(flight["hips"].min(axis=1) >= np.radians(TIGHT))
    last = tight[-1] if len(tight) else 0
    settled = min(round(FORMED / STEP), len(flight) - 1)
    return {
        "dish": float(np.degrees(flight["dish"][settled:].max())),
        "toes": float(np.degrees(flight["toes"][settled:].min())),
        "come_out": STEP * int(len(flight) - 1 - last),
    }


def _passage(log: np.ndarray, number: DiveNumber) -> dict[str, float]:
    """Measure how the body goes through the surface, from the step before it first touches."""
    crossings, steps = np.empty((3, 4)), []
    for part, path in enumerate(log["passing"][: round(PASSAGE / STEP)].swapaxes(0, 1)):
        z = path[:, 1]
        under = int((z <= 0).argmax() if z.min() <= 0 else z.argmin())
        above = max(under - 1, 0)
        share = z[above] / (z[above] - z[under]) if z[above] > 0 >= z[under] else 1.0
        crossings[part] = path[above] + share * (path[under] - path[above])
        steps.append(under)
    spots, _, pitches, tilts = crossings.T
    _, middle, finish = (np.degrees(pitches) - 180 * number.half_somersaults).tolist()
    return {
        "middle_angle": middle,
        "finish_angle": finish,
        "finish_tilt": float(np.degrees(tilts[2])),
        "middle_knee": float(np.degrees(log["knees"][steps[1]].max())),
        "hole": float(np.ptp(spots)),
    }


def _slide(log: np.ndarray) -> float:
    """Return how far the feet or hands slid under load. A roll, with one end still, adds none."""
    moved = np.abs(np.diff(log["pads"][:, :, 0], axis=0)).min(axis=1)
    return float(moved @ log["push"][1:].clip(0, 1))


def _excesses(log: np.ndarray, mass: float) -> tuple[float, float]:
    """Return the stray torque and the snag of a take-off, each at its greatest.

    The stray torque is the change in spin beyond what the platform's force could cause. The snag is
    the level force beyond what a sole can grip.

    Drift is corrected only in flight, and violent movements on the platform make enough to show.
    """
    force = np.diff(log["velocity"], axis=0) / (STEP * GRAVITY) + (0, 0, 1)
    torque = np.diff(log["momentum"], axis=0) / (STEP * GRAVITY * mass)
    arm = (log["pads"].mean(axis=1) - log["centre"])[:-1]
    force, torque, arm = np.moveaxis(
        convolve1d(np.stack([force, torque, arm], axis=1), _SMOOTHING, axis=0)[8:-8], 1, 0
    )
    couple = np.linalg.norm(torque - np.cross(arm, force), axis=1)
    reach = FOOTPRINT + log["feet_apart"][8:-9] / 2
    turning = couple - reach * np.linalg.norm(force, axis=1)
    dragging = np.linalg.norm(force[:, :2], axis=1) - GRIP * force[:, 2]
    return float(turning.max(initial=0)), float(dragging.max(initial=0))
