"""Playing a Motion back: systems that write each Figure as the physics would have."""

from dataclasses import dataclass

import esper
import numpy as np

from divesim.engine.ecs.bodies import Figure, Hull, Skeleton
from divesim.engine.ecs.schedule import STEP, Stage, World
from divesim.engine.motion import Motion, Performer, Prop

FASTEST = 60.0  # m/s; a faster move is a cut, and strikes no water


@dataclass(frozen=True)
class Track:
    """A component that makes the Figure on its entity follow a performer's or prop's poses."""

    thing: Performer | Prop


def spawn(thing: Performer | Prop, skeleton: Skeleton, *components: object) -> int:
    figure = Figure.posed(skeleton, thing.position[0], thing.orientation[0])
    return esper.create_entity(figure, Track(thing), *components)


class HullPoseSystem(esper.Processor):
    """Moves each figure that has a Hull at every step, for the water. It keeps no state."""

    def __init__(self, world: World, motion: Motion) -> None:
        self._world, self._motion = world, motion

    def process(self, step: float) -> None:
        motion, steps = self._motion, self._world.steps
        start = float(motion.time[0])
        for _, (figure, track, _) in esper.get_components(Figure, Track, Hull):
            before = motion.pose(track.thing, start + STEP * steps)
            after = motion.pose(track.thing, start + STEP * (steps + 1))
            cut = np.abs(after[0] - before[0]).max() > FASTEST * step
            figure.hold(*(after if cut else before))
            figure.move_to(*after)


class PoseSystem(esper.Processor):
    """Poses every figure for a frame, so that detail finer than a step is shown too."""

    def __init__(self, world: World, motion: Motion) -> None:
        self._world, self._motion = world, motion

    def process(self, _between: float) -> None:
        moment = self._motion.time[0] + self._world.moment
        for _, (figure, track) in esper.get_components(Figure, Track):
            figure.hold(*self._motion.pose(track.thing, moment))


def install(world: World, motion: Motion) -> None:
    """Add the playback systems. The world's time counts from the motion's first frame."""
    world.add(Stage.PHYSICS, HullPoseSystem(world, motion))
    world.add(Stage.SKIN, PoseSystem(world, motion))
