"""The solver's goals for a rollout, and the limits beyond which a dive is not accepted."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from divesim.engine.ecs.schedule import STEP
from divesim.engine.math.arrays import Floats
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.muscles import SEX_STRENGTH
from divesim.game.dives.dive import Dive
from divesim.game.dives.technique import Role
from divesim.game.rules.metrics import Metrics
from divesim.game.rules.number import DiveNumber, Position
from divesim.game.solver.estimate import momentum_needed
from divesim.game.solver.search import Problem
from divesim.game.solver.template import Template, spin

Tries = Callable[[Floats], Iterable[list[float]]]  # an empty list for a failed rollout

ANY = math.inf
USUAL_HEIGHT, USUAL_MASS = 1.7, 65  # m and kg, for which the goals and the drills are tuned
SETTLED = 60  # steps, for the body to take a position
GUARD_AT = 0.6  # of the way from what is wanted to what is allowed
GUARD_STEEPNESS = 10  # scales in that whole way


class Launch(NamedTuple):
    """The targets and limits for one kind of take-off."""

    up: tuple[float, float]  # m/s
    out: float  # m/s at most
    roll: float  # m that the feet or hands may move as they roll, or as the board's tip does
    push: float  # body weights at most
    lightest: float  # body weights at least, in the crouch


PLATFORM = Launch(up=(2.2, 3.1), out=1.6, roll=0.035, push=5, lightest=0.2)
ARMSTAND = Launch(up=(-0.6, 2.8), out=2.0, roll=0.07, push=5, lightest=0.2)
SPRINGBOARD = Launch(up=(4.15, 6.0), out=1.4, roll=0.22, push=6, lightest=0.08)
RUNNING_PLATFORM = Launch(up=(2.3, 3.1), out=1.9, roll=0.08, push=6, lightest=-1)
RUNNING_BOARD = Launch(up=(5.15, 5.9), out=1.4, roll=0.34, push=6.5, lightest=-1)


class Goal(NamedTuple):
    """A measure that costs nothing inside `wanted`, and 1 at `scale` outside it."""

    words: str  # a format string for the value
    value: float
    wanted: tuple[float, float]
    scale: float
    allowed: tuple[float, float] = (-ANY, ANY)  # outside this, the dive is not accepted
    polish: bool = False  # whether it is one of the finer points, which take long to get right

    def guard(self) -> "Goal":
        """Return a steep second goal just inside `allowed`, so style never outweighs passing."""
        room = [limit - wish for limit, wish in zip(self.allowed, self.wanted, strict=True)]
        low, high = (
            wish + GUARD_AT * gap if math.isfinite(gap) else limit
            for wish, gap, limit in zip(self.wanted, room, self.allowed, strict=True)
        )
        least = min((abs(gap) for gap in room if gap and math.isfinite(gap)), default=1)
        return Goal(self.words, self.value, (low, high), least / GUARD_STEEPNESS)


def problem_of(bands: Sequence[Goal], tries: Tries, weight: float = 1.0) -> Problem:
    """Build the problem of bringing the values that `tries` returns inside the goals' bands."""
    scale = np.array([goal.scale for goal in bands]) / weight
    lost = np.full(len(bands), np.nan)

    def measures(points: Floats) -> Floats:
        return np.array([values or lost for values in tries(points)]) / scale

    return Problem(measures, *np.array([goal.wanted for goal in bands]).T / scale)


def goals(metrics: Metrics, dive: Dive, diver: Diver) -> Iterator[Goal]:
    """Yield the goals for a dive's take-off, position and entry, with their measured values."""
    yield from _takeoff(metrics, dive, diver)
    if not dive.number.armstand:
        yield from (goal._replace(polish=True) for goal in _form(metrics, dive))
    if dive.runs:
        # Spin to spare means a long time stretched out, when the least tilt grows into a twist.
        spare = metrics.somersault_momentum - momentum_needed(dive, diver)
        yield Goal("{:.0f} kg m²/s of spin to spare", spare / size(diver), (-ANY, 4), 4)
    yield from _position(metrics, dive.number)
    yield from _entry(metrics, dive.number, dive.runs)


def waypoints(log: np.ndarray, dive: Dive, template: Template) -> Iterator[Goal]:
    """Yield goals for moments during the dive, which show a fault before its metrics can."""

    def start_of(role: Role) -> int:
        return int(np.searchsorted(log["state"], template.index(role)))

    number, lightest = dive.number, _launch(dive).lightest
    first = min(start_of(Role.CROUCH), len(log) - 1) if dive.runs else 0
    crouch = log[first : start_of(Role.TAKEOFF) + 1]
    yield Goal("{:.2f} body weights in the crouch", crouch["push"].min(), (lightest, ANY), 0.1)
    if dive.runs:
        yield from _after_hurdle(
            crouch, log[min(start_of(Role.POSITION) + SETTLED, len(log) - 1)], dive
        )
    if number.head_first:
        # A diver reaches for the water last. Hands that meet early make a long, stiff fall.
        reaching = STEP * (int(np.argmax(log["lowest"] <= 0)) - start_of(Role.ENTRY))
        yield Goal("a reach for the water of {:.2f} s", reaching, (0, 0.45), 0.15, polish=True)
        if number.position in (Position.PIKE, Position.TUCK) and not number.half_twists:
            coming_out = STEP * (start_of(Role.ENTRY) - start_of(Role.COME_OUT))
            yield Goal("{:.2f} s to come out", coming_out, (0.1, ANY), 0.08, polish=True)
    for role in (Role.POSITION, Role.ENTRY) if number.half_twists else ():
        then = log[min(start_of(role) + 10, len(log) - 1)]
        stray = _stray_twist(np.degrees(then["twist"]), number)
        yield Goal(f"a twist {{:+.0f}}° off in the {role}", stray, (-20, 20), 22)
        yield Goal(f"{{:.1f}} kg m²/s of twist in the {role}", then["axial"], (-1, 1), 1.2)


def faults(metrics: Metrics | None, dive: Dive, diver: Diver) -> list[str]:
    """List the ways in which this is not the numbered dive, safely done. Empty if it passes."""
    if metrics is None:
        return ["no flight to the water"]
    return [
        goal.words.format(goal.value)
        for goal in goals(metrics, dive, diver)
        if not goal.allowed[0] <= goal.value <= goal.allowed[1]
    ]


def size(diver: Diver) -> float:
    """Return a diver's inertia relative to that of a diver of 65 kg and 1.70 m."""
    return diver.mass * diver.height**2 / (USUAL_MASS * USUAL_HEIGHT**2)


def vigour(diver: Diver) -> float:
    """Return a diver's jump speed relative to that of a full-strength man of 1.70 m."""
    return math.sqrt(SEX_STRENGTH[diver.sex] * diver.strength * diver.height / USUAL_HEIGHT)


def no_hop(metrics: Metrics) -> Goal:
    return Goal("a hop of {:.2f} s", metrics.hop, (0, 0), 0.015, (0, 0.03))


def no_stray_torque(metrics: Metrics) -> Goal:
    return Goal("a numerical error of {:.2f}", metrics.stray_torque, (0, 0.045), 0.02, (0, 0.085))


def _launch(dive: Dive) -> Launch:
    if dive.runs:
        return RUNNING_BOARD if dive.place.springboard else RUNNING_PLATFORM
    return SPRINGBOARD if dive.place.springboard else ARMSTAND if dive.number.armstand else PLATFORM


def _takeoff(metrics: Metrics, dive: Dive, diver: Diver) -> Iterator[Goal]:
    out, _, up = metrics.takeoff_velocity
    launch = _launch(dive)
    (lowest, highest), roll = launch.up, launch.roll
    if not dive.number.armstand:
        lowest *= min(vigour(diver) ** 2, 1)
    yield Goal("a jump of {:.2f} m/s out", out, (0.45, launch.out), 0.08, (0.25, 2.5))
    allowed = (lowest - 2, 6.7 if dive.place.springboard else 3.5)
    yield Goal("a jump of {:.2f} m/s up", up, (lowest, highest), 0.1, allowed, polish=True)
    # Left free, a search finds whips and falls that spin faster than any person leaves a platform.
    scaled = metrics.angular_momentum / size(diver)
    yield Goal("an inhuman spin ({:.0f} kg m²/s at 65 kg)", scaled, (0, 75), 2.5, (0, 92))
    yield no_hop(metrics)
    yield Goal("a slide of {:.2f} m", metrics.slide, (0, roll), 0.015, (0, roll + 0.05))
    yield no_stray_torque(metrics)
    snag, push = metrics.snag, metrics.peak_push
    yield Goal(
        "toes that catch the edge with {:.2f} body weights", snag, (0, 0.05), 0.05, (0, 0.17)
    )
    yield Goal("a push of {:.1f} body weights", push, (0, launch.push), 0.5, (0, launch.push + 3))
    head, body = metrics.head_clearance, metrics.clearance
    yield Goal("the head {:.2f} m from the edge", head, (0.55, ANY), 0.04, (0.37, ANY))
    yield Goal("the body {:.2f} m from the edge", body, (0.18, ANY), 0.03, (0.04, ANY))


def _form(metrics: Metrics, dive: Dive) -> Iterator[Goal]:
    """Yield what a coach wants of a take-off from the feet. None of it is needed to pass."""
    backward, springboard = spin(dive.number) < 0, dive.place.springboard
    crouch = (40, 78) if dive.runs and not springboard else (62, 98)
    yield Goal("knees bent {:.0f}° in the crouch", metrics.crouch, crouch, 3)
    yield Goal("a stoop of {:.0f}°", metrics.stoop, (0, 39), 3.5)
    yield Goal("a lean of {:.0f}° back", metrics.lean_back, (-ANY, 10), 3)
    yield Goal("toes pointed {:.0f}° at the take-off", metrics.takeoff_toes, (28, ANY), 6)
    knee = metrics.takeoff_knee
    yield Goal("knees bent {:.0f}° at the take-off", knee, (0, 36 if backward else 17), 5)
    yield Goal("a reach of {:.2f} m", metrics.reach, (0.25, ANY), 0.06)
    if backward or springboard:
        yield Goal("a backswing of {:.2f} m", metrics.backswing, (0.22, ANY), 0.05)


def _after_hurdle(crouch: np.ndarray, in_position: np.record, dive: Dive) -> Iterator[Goal]:
    back = -np.degrees(crouch["turned"] * dive.number.direction).min()
    yield Goal("a lean of {:.0f}° back", back, (-ANY, 5), 4)
    if not dive.number.half_twists:
        # A wobble that happens to end square does so only for this very take-off.
        roll, _, turn = in_position["momentum"] @ in_position["pelvis"]
        yield Goal("{:.1f} kg m²/s of wobble", roll, (0, 0), 0.25)
        yield Goal("{:.1f} kg m²/s of wobble", turn, (0, 0), 0.15)


def _position(metrics: Metrics, number: DiveNumber) -> Iterator[Goal]:
    if number.position is Position.STRAIGHT:
        yield Goal("hips bent {:.0f}°", metrics.fold, (0, 40), 5, (0, 58))
        if not number.half_twists:
            yield Goal("a dish of {:.0f}°", metrics.dish, (-ANY, 18), 4)
    else:
        yield Goal("an opening {:.2f} s before the water", metrics.lined_up, (0.15, ANY), 0.08)
        out = Goal("a come-out {:.2f} s before the water", metrics.come_out, (0.24, ANY), 0.05)
        yield out
        if number.half_somersaults >= 4 and not number.half_twists:
            # With spin to spare, a search opens early and turns half a somersault stretched out.
            yield out._replace(wanted=(0, 0.6), scale=0.1, polish=True)
    if number.position in (Position.PIKE, Position.TUCK):
        yield Goal("hips folded {:.0f}°", metrics.fold, (140, ANY), 10)
        yield Goal("the position held for {:.2f} s", metrics.held, (0.14, ANY), 0.03, (0.06, ANY))
    if number.position is not Position.TUCK:
        yield Goal("knees bent {:.0f}°", metrics.knee_bend, (0, 15), 5, (0, 28))
    yield Goal("feet {:.2f} m apart", metrics.feet_apart, (0, 0.19), 0.04, (0, 0.4), polish=True)
    if number.flying:
        least = 180 if number.half_somersaults > 2 else 90
        yield Goal("{:.0f}° flown straight", metrics.flown, (least + 5, ANY), 5, (least - 10, ANY))


def _entry(metrics: Metrics, number: DiveNumber, runs: bool) -> Iterator[Goal]:
    # A diver who is still turning touches short, so as to be vertical as the legs go in.
    yield Goal("an entry {:+.0f}° from vertical", metrics.entry_angle, (-33, 0), 3, (-43, 18))
    middle, last = ("thighs", "shins") if number.head_first else ("hips", "a chest")
    yield Goal(middle + " {:+.0f}° off at the surface", metrics.middle_angle, (-10, 10), 3.5)
    yield Goal(last + " {:+.0f}° off at the surface", metrics.finish_angle, (-5, 5), 3)
    yield Goal("a hole {:.2f} m long", metrics.hole, (0, 0.4), 0.05)
    yield Goal("knees bent {:.0f}° above the surface", metrics.middle_knee, (0, 12), 6)
    yield Goal("hips bent {:.0f}° at the entry", metrics.entry_hip, (0, 22), 5, (0, 45))
    yield Goal("knees bent {:.0f}° at the entry", metrics.entry_knee, (0, 5), 3, (0, 13))
    yield Goal(
        "feet {:.2f} m apart at the entry", metrics.entry_feet_apart, (0, 0.17), 0.04, (0, 0.24)
    )
    lead, least = -metrics.entry_hands, 0.3 if number.head_first else 0.5
    yield Goal("hands {:.2f} m ahead of the head", lead, (least, ANY), 0.06, (0.05, ANY))
    if number.head_first:
        yield Goal("hands {:.2f} m apart", metrics.entry_hands_apart, (0, 0.058), 0.03)
    if number.half_twists or runs:
        stray = _stray_twist(360 * metrics.twists, number)
        yield Goal("a twist {:+.0f}° off", stray, (-3, 3), 5, (-23, 23))
        rate = metrics.entry_twist_rate
        yield Goal("a twist of {:.0f}°/s at the entry", rate, (-30, 30), 50, (-330, 330))
        yield Goal("a sideways tilt of {:.0f}°", metrics.entry_tilt, (-4, 4), 3, (-11, 11))
        yield Goal(last + " {:.0f}° aside at the surface", metrics.finish_tilt, (-6, 6), 4)


def _stray_twist(degrees: float, number: DiveNumber) -> float:
    """Return the degrees of twist beyond the dive's own; negative is short.

    The drills twist a forward spin to the left and a backward one to the right.
    """
    return degrees * spin(number) - 180 * number.half_twists
