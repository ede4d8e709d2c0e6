"""The order in which systems run, and the fixed-step clock that drives them."""

import itertools
from enum import IntEnum

import esper

from divesim.engine.runtime.closing import Closing

STEP = 0.004  # s
GRAVITY = 9.81  # m/s²


class Stage(IntEnum):
    # Every fixed step; `process` is given the step's length.
    CONTROL = 1
    PHYSICS = 2
    FLUID = 3
    PARTICLES = 4
    RECORD = 5
    # Once a frame; `process` is given how far the frame lies between the last two steps, 0 to 1.
    SKIN = 6
    RENDER = 7


class World(Closing):
    """An esper world with its systems and its clock.

    esper keeps one current world in module state. Making, stepping or drawing a World makes it
    the current one.
    """

    _serial = itertools.count()

    def __init__(self) -> None:
        self._name = f"world {next(self._serial)}"
        self._frame_systems: list[tuple[Stage, esper.Processor]] = []
        self._owed = 0.0  # s of game time not yet stepped
        self.steps = 0
        self.activate()

    @property
    def time(self) -> float:
        return self.steps * STEP

    @property
    def moment(self) -> float:
        """The time that a frame shows, which lies between the last two steps."""
        return self.time - STEP + self._owed

    def activate(self) -> None:
        esper.switch_world(self._name)

    def add(self, stage: Stage, system: esper.Processor) -> None:
        """Add a system to a stage. Within a stage, systems run in the order they were added."""
        self.activate()
        if stage < Stage.SKIN:
            esper.add_processor(system, priority=-stage)
        else:
            self._frame_systems.append((stage, system))
            self._frame_systems.sort(key=lambda entry: entry[0])

    def step(self) -> None:
        self.activate()
        esper.process(STEP)
        self.steps += 1

    def advance(self, seconds: float) -> None:
        """Add `seconds` of game time, and run every whole step that is then due."""
        self._owed += seconds
        while self._owed >= STEP:
            self._owed -= STEP
            self.step()

    def frame(self, moment: float | None = None) -> None:
        """Run the per-frame systems, at `moment` if given, or else at the clock's own time."""
        self.activate()
        if moment is not None:
            self._owed = moment - self.time + STEP
        for _, system in self._frame_systems:
            system.process(min(self._owed / STEP, 1.0))

    def close(self) -> None:
        self._frame_systems.clear()  # they refer to the world; the cycle would keep arrays alive
        if esper.current_world == self._name:
            esper.switch_world("default")
        esper.delete_world(self._name)
