"""The swim back to the surface, which follows any dive's last state.

It only hands poses to the dive's own servos, so the torque limits hold and nothing but buoyancy
and drag moves the diver.
"""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import esper
import numpy as np

from divesim.engine.ecs.bodies import Bodies, Joint, Parts, RigidBody
from divesim.engine.ecs.schedule import Stage, World
from divesim.engine.math.arrays import Floats
from divesim.game.athlete.joints import CHEST, HEAD, angles_of
from divesim.game.content import BUILT_IN
from divesim.game.content.reader import read
from divesim.game.content.spec import Spec
from divesim.game.control.controller import Controller, compiled
from divesim.game.dives.technique import State

LAST_STATE = 0.6  # s that the dive's last state is held in the water
PATIENCE = 3.0  # s in the water after which the swim begins, whatever state the dive is in
# Tuned by eye.
TURNED = -0.2  # sine of the spine's elevation, above which strokes lead upward
PRONE = -0.5  # the same for the chest's front, below which they turn it sooner than a roll does
SURFACED = 0.1  # m, the depth of the head's centre when its crown breaks the surface
SUNK = 0.5  # m, that depth at which a diver who was treading water must swim again


class Swim(Spec):
    """The file technique/swim.toml: the cycles of the swim, and the poses that steer it."""

    ahead: dict[str, float]
    left: dict[str, float]
    turn: list[State]
    stroke: list[State]
    tread: list[State]


class Strokes(NamedTuple):
    ahead: Floats
    left: Floats
    cycles: dict[str, np.ndarray]


@dataclass
class Swimmer:
    """One diver's progress through the swim."""

    cycle: str | None = None  # None until the swim begins
    beat: int = 0  # within the cycle
    wet: float = 0.0  # s since the entry
    rest: float = 0.0  # s until the next beat
    surfaced: float | None = None  # s from the entry until the head came up


class SwimSystem(esper.Processor):
    def __init__(self) -> None:
        self._bodies, self._joints = Parts(RigidBody), Parts(Joint)

    def process(self, dt: float) -> None:
        for entity, (control, swimmer) in esper.get_components(Controller, Swimmer):
            if swimmer.wet or control.senses["lowest"][0] <= 0:
                swimmer.wet += dt
                swimmer.rest -= dt
                due = swimmer.rest <= 0 if swimmer.cycle else _dive_is_over(control, swimmer)
                bodies = self._bodies.by_figure().get(entity)
                if due and bodies and (joints := self._joints.by_figure().get(entity)):
                    control.replace_state(_next_beat(swimmer, bodies[0]), joints[0])


def install(world: World) -> None:
    world.add(Stage.CONTROL, SwimSystem())


@functools.cache
def _strokes() -> Strokes:
    swim = read(BUILT_IN / "technique" / "swim.toml", Swim)
    cycles = {name: compiled(getattr(swim, name)) for name in ("turn", "stroke", "tread")}
    return Strokes(angles_of(swim.ahead), angles_of(swim.left), cycles)


def _dive_is_over(control: Controller, swimmer: Swimmer) -> bool:
    progress = control.progress[0]
    held = min(control.senses["time"][0] - progress["began"], swimmer.wet)
    last = progress["state"] == control.techniques.shape[1] - 1
    return bool(last and held >= LAST_STATE) or swimmer.wet >= PATIENCE


def _next_beat(swimmer: Swimmer, body: Bodies) -> np.ndarray:
    """Choose the next beat, as a compiled state that has no cue to end it."""
    strokes = _strokes()
    ahead, left, along = body.rotation[0, CHEST, 2]  # the way up, in the chest's axes
    depth = -body.position[0, HEAD, 2]
    cycle, beat = swimmer.cycle, swimmer.beat + 1
    if along > TURNED and depth < (SUNK if cycle == "tread" else SURFACED):
        cycle = "tread"
        swimmer.surfaced = swimmer.surfaced or swimmer.wet
    elif cycle is None or beat == len(strokes.cycles[cycle]):  # half a stroke would be wasted
        cycle = "turn" if along < TURNED and ahead > PRONE else "stroke"
    beats = strokes.cycles[cycle]
    beat = beat % len(beats) if cycle == swimmer.cycle else 0
    swimmer.cycle, swimmer.beat, swimmer.rest = cycle, beat, beats["blend"][beat]
    state = beats[beat].copy()
    state["pose"] += ahead * strokes.ahead + left * strokes.left
    return state
