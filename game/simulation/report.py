"""The report on a finished attempt, as data and as text."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from divesim.engine.runtime.errors import BadInput, Failure, printable
from divesim.game.apparatus.place import place_named
from divesim.game.rules.difficulty import difficulty, not_listed
from divesim.game.rules.judging import judge, over_or_short
from divesim.game.rules.number import DiveNumber
from divesim.game.rules.scoring import total
from divesim.game.simulation import water
from divesim.game.simulation.attempt import Attempt


def report(attempt: Attempt) -> dict[str, Any]:
    setup, dive = attempt.setup, attempt.setup.dive
    metrics = attempt.sense_log.metrics()
    if metrics is None:
        raise Failure(f"{dive.number} from {dive.place} failed: there was no flight to the water")
    splash = attempt.splash.litres
    verdict = judge(metrics, dive.number, splash)
    degree = difficulty(dive.number, dive.place)
    return {
        "number": str(dive.number),
        "name": dive.number.words,
        "from": dive.place.name,
        "diver": setup.diver_name,
        "approach": dive.approach_used,
        "difficulty": degree and degree.value,
        "difficulty_is_estimate": bool(degree and degree.estimate),
        "somersaults": metrics.somersaults,
        "twists": abs(metrics.twists),
        "takeoff_velocity": list(metrics.takeoff_velocity),
        "hurdle_speed": metrics.hurdle_speed,
        "angular_momentum": metrics.angular_momentum,
        "drift_correction": float(attempt.articulation.bodies.momentum["correction"][0]),
        "entry_angle": metrics.entry_angle,
        "peak_torque_share": float(attempt.articulation.effort[0]),
        "states": [
            {"name": event.name, "start": event.time}
            for event in attempt.sense_log.events()
            if event.kind == "state"
        ],
        "marks": list(verdict.marks),
        "score": degree and total(verdict.marks, degree.value),
        "deductions": [deduction._asdict() for deduction in verdict.deductions],
        "failed": verdict.failed,
        "water": water.report(attempt.water) | {"splash_litres": splash},
    } | _board(attempt)


def _board(attempt: Attempt) -> dict[str, Any]:
    if attempt.board is None:
        return {}
    deepest = float(attempt.motion().channels["deflection"].values.max())
    return {"board": {"fulcrum": attempt.board.fulcrum, "deflection": deepest}}


def difficulty_in_words(report: Mapping[str, Any]) -> str:
    """Write a report's difficulty, and for an estimate what the table has instead."""
    if not report["difficulty_is_estimate"]:
        return str(report["difficulty"])
    words = f"about {report['difficulty']}"
    with suppress(BadInput, KeyError, ValueError):  # a recording's report may have been edited
        words += f" ({not_listed(DiveNumber.parse(report['number']), place_named(report['from']))})"
    return words


def as_text(report: dict[str, Any]) -> str:
    out, _, up = report["takeoff_velocity"]
    angle, pool, degree = report["entry_angle"], report["water"], report["difficulty"]
    landing = report["hurdle_speed"]
    rows = {
        "Diver": report["diver"],
        "Difficulty": difficulty_in_words(report) if degree else "none in the table or the formula",
        "Approach": report["approach"] + f", landing at {landing:.2f} m/s" * bool(landing),
        "Take-off": f"{abs(up):.2f} m/s {'down' if up < 0 else 'up'}, {out:.2f} m/s out",
        "Rotation": f"{report['somersaults']:.2f} somersaults, {report['twists']:.2f} twists",
        "Momentum": f"{report['angular_momentum']:.1f} kg m²/s "
        f"(drift corrections add up to {report['drift_correction']:.1f})",
        "Peak torque": f"{report['peak_torque_share']:.0%} of the joint's limit",
        "States": ", ".join(
            f"{state['name']} {state['start']:.2f} s" for state in report["states"]
        ),
        "Entry": over_or_short(angle, 1),
        "Splash": f"{pool['splash_litres']:.0f} litres, {pool['peak_particles']:,} drops at most",
        "Marks": " ".join(f"{mark:g}" for mark in report["marks"]),
    }
    if board := report.get("board"):
        rows["Board"] = f"fulcrum {board['fulcrum']:g}, pressed {board['deflection']:.2f} m"
    if degree:
        rows["Score"] = f"{report['score']:.2f}"
    lines = [f"{report['number']} from {report['from']}: {report['name']}"]
    lines += [f"  {label:<12}{text}" for label, text in rows.items()]
    lines += [f"  {-lost['points']:<z12.2f}{lost['why']}" for lost in report["deductions"]]
    return "\n".join(map(printable, lines))
