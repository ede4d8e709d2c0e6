"""The report on a finished dive, as a typed object, as JSON and as text."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from divesim.engine.runtime.errors import BadInput, printable
from divesim.game.apparatus.place import place_named
from divesim.game.rules.difficulty import not_listed
from divesim.game.rules.judging import Deduction, over_or_short
from divesim.game.rules.metrics import Hit
from divesim.game.rules.number import DiveNumber


@dataclass(frozen=True)
class StateStart:
    name: str
    start: float  # s


@dataclass(frozen=True)
class WaterReport:
    columns: int
    peak_particles: int
    volume_error: float  # relative, over columns and spray together
    splash_litres: float


@dataclass(frozen=True)
class BoardReport:
    fulcrum: float
    deflection: float  # m, at the deepest press


@dataclass(frozen=True)
class Report:
    """What a dive measured and scored. These are the fields of `simulate --json`, in its order."""

    number: str
    name: str  # the dive in words
    place: str  # `from` in JSON
    diver: str
    approach: str
    difficulty: float | None  # None where neither the table nor the formula has one
    difficulty_is_estimate: bool
    somersaults: float  # turns
    twists: float  # turns
    takeoff_velocity: list[float]  # m/s in x, y and z, of the mass centre
    hurdle_speed: float  # m/s downward on landing from the hurdle; 0 in a standing dive
    angular_momentum: float  # kg m²/s, in flight
    drift_correction: float  # kg m²/s, added up
    flight_time: float  # s
    entry_angle: float  # degrees past vertical at the first touch; negative is short
    finish_angle: float  # the same for the shins as they go under or, feet first, the chest
    hits: list[Hit]
    peak_torque_share: float  # of that joint's limit
    states: list[StateStart]
    marks: list[float]
    score: float | None  # None with no difficulty
    deductions: list[Deduction]
    failed: str | None  # why the judges failed the dive
    water: WaterReport
    board: BoardReport | None  # None on a platform

    def as_dict(self) -> dict[str, Any]:
        """Give the plain data that `simulate --json` prints, and that a recording holds."""
        data = {"from" if key == "place" else key: value for key, value in asdict(self).items()}
        data["deductions"] = [each._asdict() for each in self.deductions]
        data["hits"] = [each._asdict() for each in self.hits]
        if not self.board:
            del data["board"]
        return data

    def __str__(self) -> str:
        out, _, up = self.takeoff_velocity
        water, landing = self.water, self.hurdle_speed
        degree = self.difficulty and difficulty_in_words(self.as_dict())
        rows = {
            "Diver": self.diver,
            "Difficulty": degree or "none in the table or the formula",
            "Approach": self.approach + f", landing at {landing:.2f} m/s" * bool(landing),
            "Take-off": f"{abs(up):.2f} m/s {'down' if up < 0 else 'up'}, {out:.2f} m/s out",
            "Rotation": f"{self.somersaults:.2f} somersaults, {self.twists:.2f} twists",
            "Momentum": f"{self.angular_momentum:.1f} kg m²/s "
            f"(drift corrections add up to {self.drift_correction:.1f})",
            "Peak torque": f"{self.peak_torque_share:.0%} of the joint's limit",
            "States": ", ".join(f"{state.name} {state.start:.2f} s" for state in self.states),
            "Entry": f"{over_or_short(self.entry_angle, 1)} at the first touch, "
            f"and {over_or_short(self.finish_angle, 1)} at the finish",
            "Splash": f"{water.splash_litres:.0f} litres, {water.peak_particles:,} drops at most",
            "Marks": " ".join(f"{mark:g}" for mark in self.marks),
        }
        if self.hits:
            rows["Hits"] = " ".join(f"{hit}." for hit in self.hits)
        if board := self.board:
            rows["Board"] = f"fulcrum {board.fulcrum:g}, pressed {board.deflection:.2f} m"
        if degree:
            rows["Score"] = f"{self.score:.2f}"
        lines = [f"{self.number} from {self.place}: {self.name}"]
        lines += [f"  {label:<12}{text}" for label, text in rows.items()]
        lines += [f"  {-lost.points:<z12.2f}{lost.why}" for lost in self.deductions]
        return "\n".join(map(printable, lines))


def difficulty_in_words(report: Mapping[str, Any]) -> str:
    """Write a report's difficulty, and for an estimate what the table has instead."""
    if not report["difficulty_is_estimate"]:
        return str(report["difficulty"])
    words = f"about {report['difficulty']}"
    with suppress(BadInput, KeyError, ValueError):  # a recording's report may have been edited
        words += f" ({not_listed(DiveNumber.parse(report['number']), place_named(report['from']))})"
    return words
