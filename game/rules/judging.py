"""A panel of judges that marks a dive from its metrics.

Failed dives and capped marks follow the World Aquatics diving regulations. The rule book leaves the
rest to a judge's opinion, so those figures are chosen by eye and are not fitted to real judges.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from divesim.game.rules.metrics import Hit, Metrics
from divesim.game.rules.number import DiveNumber, Position

JUDGES = 7
SPREAD = 0.25  # points, one judge's standard deviation
SLIGHT = 0.05  # points; a smaller fault is neither charged nor reported

QUARTER_TURN = 90  # degrees
SECOND_JUMP = 0.2  # s in the air before the take-off, which is a jump of 5 cm
UNSAFE = 0.25  # m from the head's centre to the platform, which leaves about a hand's width
FLYING_ALLOWANCE = 15  # degrees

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


def judge(metrics: Metrics, number: DiveNumber, seed: int = 0) -> Verdict:
    """Mark a dive from the body's motion alone, until the toes are under water."""
    if reason := _failure(metrics):
        return Verdict((0.0,) * JUDGES, [], reason)

    faults = (
        *_approach(metrics, number),
        *_takeoff(metrics, number),
        *_position(metrics, number),
        *_entry(metrics, number),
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
    for hit in metrics.hits:
        if hit.what == "deck" and hit.time < metrics.entry_time:
            return f"{hit}, which is no entry."
    if metrics.hop >= SECOND_JUMP:
        return f"The diver jumped twice, with {metrics.hop:.2f} s in the air before the take-off."
    struck = "".join(f"{hit}. " for hit in _in_flight(metrics))
    if abs(metrics.entry_angle) >= QUARTER_TURN:
        turns = metrics.somersaults
        return f"{struck}The diver turned {turns:.2f} somersaults, which is a different dive."
    if abs(metrics.entry_twist) >= QUARTER_TURN:
        return f"{struck}The twist was {over_or_short(metrics.entry_twist)} at the entry."
    return None


def _in_flight(metrics: Metrics) -> list[Hit]:
    """Return the hits before the entry. Judges ignore what happens under water."""
    return [hit for hit in metrics.hits if hit.time < metrics.entry_time]


def _caps(metrics: Metrics, number: DiveNumber) -> Iterator[tuple[str, float, str]]:
    """Yield each fault that caps the marks: its name, the highest mark allowed, and the reason."""
    shown = _SHAPES.get((metrics.fold >= QUARTER_TURN, metrics.knee_bend >= QUARTER_TURN))
    if number.position not in (shown, Position.FREE):
        bends = f"Hips at {metrics.fold:.0f}° and knees at {metrics.knee_bend:.0f}°"
        yield "position", 2.0, f"{bends} are not the {number.position.name.lower()} position"
    if struck := _in_flight(metrics):
        yield "distance", 2.0, str(struck[0])
    elif metrics.head_clearance < UNSAFE:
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


def _approach(metrics: Metrics, number: DiveNumber) -> Iterator[Deduction]:
    def fault(most: float, figure: float, scale: tuple[float, float], why: str) -> Deduction:
        return _fault("approach", most, figure, scale, why)

    if not number.armstand:
        yield fault(0.5, metrics.hurdle_knee, (35, 80), "A knee stayed bent {:.0f}° in the hurdle.")
        yield fault(1, metrics.stoop, (45, 80), "The trunk bowed {:.0f}°.")
        yield fault(0.5, metrics.crouch, (105, 130), "The knees sank to {:.0f}°.")
        yield fault(0.5, metrics.takeoff_toes, (20, -20), "The toes left pointed only {:.0f}°.")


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
    yield fault(1.5, metrics.toes, (40, 0), "The toes pointed only {:.0f}°.")
    yield fault(1, metrics.come_out, (0.2, 0), "The diver came out only {:.2f} s before the water.")


def _entry(metrics: Metrics, number: DiveNumber) -> Iterator[Deduction]:
    twist, twisted = metrics.entry_twist, over_or_short(metrics.entry_twist)
    # The worse of the two parts counts. The middle goes in sooner, so it has more room.
    middle, finish = metrics.middle_angle, metrics.finish_angle
    parts = ("thighs", "legs") if number.head_first else ("hips", "chest")
    off, angle, part = max((abs(middle) - 8, middle, parts[0]), (abs(finish), finish, parts[1]))
    yield _fault("entry angle", 6, off, (4, 38), f"The {part} went in {over_or_short(angle)}.")
    # A diver who is still turning rightly touches the water short.
    touch = metrics.entry_angle
    touched = f"The first touch was {over_or_short(touch)}."
    yield _fault("entry angle", 3, max(touch, -30 - touch), (5, 45), touched)
    yield _fault("splash", 2, metrics.hole, (0.35, 1.2), "The entry tore a hole {:.2f} m long.")
    tilt = max(abs(metrics.entry_tilt), abs(metrics.finish_tilt))
    yield _fault("entry angle", 3, tilt, (4, 40), "The body leant {:.0f}° aside.")
    yield _fault("twist", 4, abs(twist), (5, QUARTER_TURN), f"The twist was {twisted}.")
    rate = abs(metrics.entry_twist_rate)
    yield _fault("twist", 1, rate, (120, 720), "The diver entered still twisting at {:.0f}°/s.")
    yield _fault("entry form", 2, metrics.entry_hip, (20, 90), "The hips entered bent {:.0f}°.")
    yield _fault("entry form", 1, metrics.entry_knee, (10, 60), "The knees entered bent {:.0f}°.")
    if number.head_first:
        apart = metrics.entry_hands_apart
        yield _fault("entry form", 1, apart, (0.07, 0.4), "The hands entered {:.2f} m apart.")
