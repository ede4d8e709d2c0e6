"""Reading and writing `.motion` files: the engine's recordings, with their notes validated."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from divesim.engine.motion import Motion, recording
from divesim.game.athlete.joints import SEGMENTS
from divesim.game.motion.origin import protect_inputs
from divesim.game.motion.performers import diver_of
from divesim.game.motion.settings import BOARDS, Poolside, setting_of
from divesim.game.rules.scoring import counted

LONGEST_IN_WATER = 600  # s, because all the water before a moment must be run to show it


class _Figures(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class _Deduction(_Figures):
    what: str
    points: float
    why: str


class _Hit(_Figures):
    time: float
    segment: str
    what: str


class _Water(_Figures):
    splash_litres: float


class _Board(_Figures):
    deflection: float


class _Report(_Figures):
    """The part of a dive's report that a score card shows."""

    number: str
    name: str
    difficulty: float | None
    difficulty_is_estimate: bool
    somersaults: float
    twists: float
    entry_angle: float
    finish_angle: float = 0  # older recordings have neither this nor `hits`
    hits: list[_Hit] = []
    takeoff_velocity: Annotated[list[float], Field(min_length=3, max_length=3)]
    angular_momentum: float
    peak_torque_share: float
    water: _Water
    board: _Board | None = None
    marks: list[float]
    score: float | None
    deductions: list[_Deduction]
    failed: str | None


def write_recording(path: Path, motion: Motion) -> None:
    protect_inputs(path, motion)
    recording.write(path, motion, _check)


def read_recording(path: Path) -> Motion:
    return recording.read(path, _check)


def _check(motion: Motion) -> None:
    if motion.report:
        counted(_Report.model_validate(motion.report).marks)
    for performer in motion.performers:
        if diver_of(performer) and performer.skeleton.names != SEGMENTS:
            raise ValueError(f"{performer.name!r} has a diver's body, but not its segments")
    if isinstance(setting := setting_of(motion), Poolside):
        if motion.time[-1] - motion.time[0] > LONGEST_IN_WATER:
            raise ValueError(f"it lasts more than {LONGEST_IN_WATER // 60} minutes, in a pool")
        for prop in motion.props:
            links = len(prop.size) > 1 and prop.size.all()
            sprung = setting.place.springboard and setting.fulcrum
            if prop.name in BOARDS and not (links and sprung):
                raise ValueError("its board needs two links or more, a fulcrum, and 1m or 3m")
