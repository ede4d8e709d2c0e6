"""A panel of judges that marks a dive from its metrics.

Failed dives and capped marks follow the World Aquatics diving regulations. The rule book leaves the
rest to a judge's opinion, so those figures are chosen by eye and are not fitted to real judges.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from divesim.game.rules.metrics import Metrics
from divesim.game.rules.number import DiveNumber, Position

JUDGES = 7
SPREAD = 0.25  # points, one judge's standard deviation
SLIGHT = 0.05  # points; a smaller fault is neither charged nor reported

QUARTER_TURN = 90  # degrees
SECOND_JUMP = 0.2  # s in the air before the take-off, which is a jump of 5 cm
UNSAFE = 0.25  # m from the head's centre to the platform, which leaves about a hand's width
FLYING_ALLOWANCE = 15  # degrees
CLEAN_SPLASH, WORST_SPLASH = 10, 75  # litres, about a rigid diver's at 14 m/s: upright, and 45°

# By whether the hips and the knees are bent.
_SHAPES = {
    (False, False): Position.STRAIGHT,
    (True, False): Position.PIKE,
    (True, True): Position.TUCK,
}


class Deduction(NamedTuple):
    what: str
    points: float
    why: str  # a sentence with the measured figure


@dataclass(frozen=True)
class Verdict:
    marks: tuple[float, ...]
    deductions: list[Deduction]  # the costliest first
    failed: str | None = None  # the reason for a failed dive, whose marks are all 0


def judge(metrics: Metrics, number: DiveNumber, splash_litres: float, seed: int = 0) -> Verdict:
    if reason := _failure(metrics):
        return Verdict((0.0,) * JUDGES, [], reason)

    faults = (
        *_takeoff(metrics, number),
        *_position(metrics, number),
        *_entry(metrics, number, splash_litres),
    )
    deductions = [fault for fault in faults if fault.points >= SLIGHT]
    merit, highest = 10 - sum(deduction.points for deduction in deductions), 10.0
    for what, cap, why in _caps(metrics, number):
        lost = round(max(merit - cap, 0), 2)
        deductions.append(Deduction(what, lost, f"{why}, so no mark is above {cap:g}."))
        merit, highest = merit - lost, min(highest, cap)

    marks = opinions(merit, JUDGES, random.Random(f"{number} {seed}"), highest)
    return Verdict(marks, sorted(deductions, key=lambda deduction: -deduction.points))


def opinions(
    merit: float, judges: int, chance: random.Random, highest: float = 10.0
) -> tuple[float, ...]:
    """Draw each judge's mark about `merit`, in halves. No mark is 0, which means a failed dive."""
    halves = (round(2 * chance.gauss(merit, SPREAD)) / 2 for _ in range(judges))
    return tuple(min(max(mark, 0.5), highest) for mark in halves)


def over_or_short(degrees: float, digits: int = 0) -> str:
    return f"{abs(degrees):.{digits}f}° {'over' if degrees > 0 else 'short'}"


def _failure(metrics: Metrics) -> str | None:
    """Return the reason why the dive is failed, or None."""
    if metrics.hop >= SECOND_JUMP:
        return f"The diver jumped twice, with {metrics.hop:.2f} s in the air before the take-off."
    if abs(metrics.entry_angle) >= QUARTER_TURN:
        return f"The diver turned {metrics.somersaults:.2f} somersaults, which is a different dive."
    if abs(metrics.entry_twist) >= QUARTER_TURN:
        return f"The twist was {over_or_short(metrics.entry_twist)} at the entry."
    return None


def _caps(metrics: Metrics, number: DiveNumber) -> Iterator[tuple[str, float, str]]:
    """Yield each fault that caps the marks: its name, the highest mark allowed, and the reason."""
    shown = _SHAPES.get((metrics.fold >= QUARTER_TURN, metrics.knee_bend >= QUARTER_TURN))
    if number.position not in (shown, Position.FREE):
        bends = f"Hips at {metrics.fold:.0f}° and knees at {metrics.knee_bend:.0f}°"
        yield "position", 2.0, f"{bends} are not the {number.position.name.lower()} position"
    if metrics.head_clearance < UNSAFE:
        yield "distance", 2.0, f"The head passed unsafely close, at {metrics.head_clearance:.2f} m"
    if metrics.entry_hands > 0:
        side = "below" if number.head_first else "above"
        yield "entry form", 4.5, f"A hand was {metrics.entry_hands:.2f} m {side} the head"
    flight = QUARTER_TURN * (2 if number.half_somersaults > 2 else 1)
    if number.flying and metrics.flown < flight - FLYING_ALLOWANCE:
        yield "position", 4.5, f"The body flew straight for {metrics.flown:.0f}° of {flight}°"


def _fault(
    what: str, most: float, figure: float, scale: tuple[float, float], why: str
) -> Deduction:
    """Return a deduction that rises evenly from 0 to `most` as `figure` crosses `scale`."""
    share = (figure - scale[0]) / (scale[1] - scale[0])
    return Deduction(what, round(most * min(max(share, 0), 1), 2), why.format(figure))


def _takeoff(metrics: Metrics, number: DiveNumber) -> Iterator[Deduction]:
    outward, sideways, _ = metrics.takeoff_velocity
    yield _fault("take-off", 2, metrics.hop, (0.02, SECOND_JUMP), "The diver hopped for {:.2f} s.")
    yield _fault("take-off", 1, abs(sideways), (0.1, 0.6), "The jump went {:.1f} m/s sideways.")
    if not number.armstand:
        yield _fault("height", 1, metrics.rise, (0.25, 0), "The jump rose only {:.2f} m.")
    # Speed, not distance, because a good dive from higher up lands farther out.
    far = f"The jump went {{:.1f}} m/s outward, to enter {metrics.distance:.1f} m from the edge."
    yield _fault("distance", 1.5, outward, (1.5, 3), far)
    yield _fault(
        "distance", 2, metrics.clearance, (0.1, 0), "The body cleared the edge by {:.2f} m."
    )


def _position(metrics: Metrics, number: DiveNumber) -> Iterator[Deduction]:
    def fault(most: float, figure: float, scale: tuple[float, float], why: str) -> Deduction:
        return _fault("position", most, figure, scale, why)

    if number.position is Position.STRAIGHT:
        yield fault(2, metrics.fold, (35, 90), "The hips bent {:.0f}°.")
    if number.position in (Position.STRAIGHT, Position.PIKE):
        yield fault(2, metrics.knee_bend, (15, 90), "The knees bent {:.0f}°.")
    if number.position in (Position.PIKE, Position.TUCK):
        yield fault(1.5, metrics.fold, (135, 90), "The hips folded only {:.0f}°.")
        yield fault(0.5, metrics.held, (0.1, 0), "The position was held for only {:.2f} s.")
    if number.position is Position.TUCK:
        yield fault(1, metrics.knee_bend, (125, 90), "The knees folded only {:.0f}°.")
    yield fault(1, metrics.feet_apart, (0.2, 0.6), "The feet came {:.2f} m apart.")
    yield fault(0.5, metrics.lined_up, (0.2, 0), "The body was in line only {:.2f} s before entry.")


def _entry(metrics: Metrics, number: DiveNumber, splash: float) -> Iterator[Deduction]:
    angle, twist = metrics.entry_angle, metrics.entry_twist
    entered, twisted = over_or_short(angle), over_or_short(twist)
    yield _fault("entry angle", 7, abs(angle), (3, 60), f"The entry was {entered}.")
    yield _fault(
        "entry angle", 2, abs(metrics.entry_tilt), (3, 30), "The body leant {:.0f}° aside."
    )
    yield _fault("twist", 4, abs(twist), (5, QUARTER_TURN), f"The twist was {twisted}.")
    rate = abs(metrics.entry_twist_rate)
    yield _fault("twist", 1, rate, (120, 720), "The diver entered still twisting at {:.0f}°/s.")
    yield _fault("entry form", 2, metrics.entry_hip, (15, 90), "The hips entered bent {:.0f}°.")
    yield _fault("entry form", 1, metrics.entry_knee, (10, 60), "The knees entered bent {:.0f}°.")
    if number.head_first:
        apart = metrics.entry_hands_apart
        yield _fault("entry form", 1, apart, (0.2, 0.8), "The hands entered {:.2f} m apart.")
    scale = CLEAN_SPLASH, WORST_SPLASH
    yield _fault("splash", 2, splash, scale, "The splash threw {:.0f} litres.")
