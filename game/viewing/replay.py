"""Replaying a Motion in a world that follows a timeline. The water is simulated from the poses."""

import math
from functools import partial

import esper
import numpy as np

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.ecs.schedule import STEP, World
from divesim.engine.math.arrays import Floats
from divesim.engine.motion import Motion, Prop, playback
from divesim.engine.motion.history import History
from divesim.engine.motion.recorder import Tag
from divesim.engine.motion.timeline import SLACK, Timeline
from divesim.engine.runtime.closing import Closing
from divesim.game.apparatus.springboard import Springboard, chain_of
from divesim.game.athlete.body import build_body
from divesim.game.motion.performers import diver_of
from divesim.game.motion.settings import BOARDS, Poolside, setting_of
from divesim.game.simulation import water

MEMORY = 128 * 2**20  # bytes of water snapshots, kept for seeking back
PATIENCE = 0.05  # s that a frame may spend on the water


class Replay(Closing):
    def __init__(self, motion: Motion, memory: int = MEMORY) -> None:
        self.motion = motion
        self.timeline = Timeline(motion.time)
        self.world = World()
        playback.install(self.world, motion)
        figures = [
            playback.spawn(each, each.skeleton, Tag(each.name)) for each in motion.performers
        ]
        self.history: History | None = None
        if isinstance(setting := setting_of(motion), Poolside):
            self.water = water.install(self.world, setting.pool)
            for figure, performer in zip(figures, motion.performers, strict=True):
                if (diver := diver_of(performer)) and performer.position[..., 2].min() < 0:
                    esper.add_component(figure, water.hull(build_body(diver)))
            for prop in motion.props:
                if prop.name in BOARDS and setting.fulcrum:
                    _spawn_board(prop, setting, setting.fulcrum)
            save, restore = partial(water.snapshot, self.water), partial(water.restore, self.water)
            self.history = History(self.world, save, restore, memory)

    def frame(self, patience: float = PATIENCE) -> None:
        """Bring the world to the timeline's moment, and run the frame's systems.

        Water that needs longer than `patience` is shown as far as it got, and catches up later.
        """
        step = self._step_at(self.timeline.time)
        if self.history:
            self.history.go_to(step, patience)
        else:
            self.world.steps = step
        self.world.frame(self.timeline.time - self.timeline.start)

    def work_ahead(self) -> bool:
        """Run a little of the water that a seek could need, and say whether there was any."""
        last = self._step_at(self.timeline.end)
        return self.history is not None and self.history.work_ahead(last)

    def splash(self, point: Floats) -> None:
        """Strike the water at the present moment, and whenever the timeline passes it again."""
        if self.history:
            strike = partial(water.splash_at, self.water, float(point[0]), float(point[1]))
            self.history.disturb(self._step_at(self.timeline.time), strike)

    def reset(self) -> None:
        """Go to the start, and forget every `splash`."""
        self.timeline.reset()
        if self.history:
            self.history.undisturb()

    def close(self) -> None:
        self.world.close()

    def _step_at(self, time: float) -> int:
        return math.ceil((time - self.timeline.start - SLACK) / STEP)


def _spawn_board(prop: Prop, setting: Poolside, fulcrum: float) -> None:
    """Spawn a recorded springboard.

    It takes its links from the prop, so a recording still opens if boards are later divided
    differently.
    """
    count, link, level = len(prop.size), prop.size[0, 0], setting.place.height
    hinges = np.array([(link * at, prop.position[0, 0, 1], level) for at in range(-count, 0)])
    links = Skeleton(("link",) * count, tuple(range(-1, count - 1)), hinges, hinges)
    spec = setting.pool.board
    playback.spawn(prop, links, Springboard(spec, fulcrum, chain_of(spec, fulcrum), level))
