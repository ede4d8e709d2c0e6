"""A chart's dives, simulated as they would be alone, and the pool in which they are shown."""

from dataclasses import replace

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import IDENTITY
from divesim.engine.motion import Motion, Prop
from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.place import Place
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.dives.dive import Dive
from divesim.game.motion.settings import PLATFORM, Poolside, notes, setting_of
from divesim.game.simulation.attempt import Setup
from divesim.game.simulation.record import sketch
from divesim.game.solver.cache import ready
from divesim.game.venue.plan import plan_of

LONGEST = 60.0  # s that a diver goes on treading water, before the last pose is held


def simulated(dive: Dive, diver: Diver, pool: Pool, length: float) -> Motion:
    setup = Setup(ready(dive, diver, pool), diver, "", pool)
    return sketch(setup, swim=True, until=min(length, LONGEST))


def at_the_pool(
    motion: Motion, pool: Pool, place: Place, dives: list[tuple[float, Motion]]
) -> Motion:
    """Add the pool's setting and apparatus to a motion. Each dive comes with its start time."""
    props, count = list(motion.props), len(motion.time)
    if tower := plan_of(pool, place, ()).tower:
        centres, sizes = np.swapaxes([(each.centre, each.size) for each in tower], 0, 1)
        centres[:, 1] += list(tower.values())
        poses = np.tile(centres, (count, 1, 1)), np.tile(IDENTITY, (count, len(tower), 1))
        props.append(Prop(PLATFORM, sizes, *poses, colour=pool.colours.tower))
    sprung = sorted((each for each in dives if _fulcrum(each[1])), key=lambda each: each[0])
    fulcrums = sorted({_fulcrum(dive) for _, dive in sprung})
    if len(fulcrums) > 1:
        raise BadInput(
            f"{motion.title}: its dives have the fulcrum at {fulcrums[0]:g} and {fulcrums[-1]:g}, "
            "and a chart has one board; give their files the same fulcrum"
        )
    props += [_board(motion.time, sprung)] if sprung else []
    setting = Poolside(pool=pool, place=place, fulcrum=fulcrums[0] if sprung else None)
    return replace(motion, props=tuple(props), setting=notes(setting))


def _fulcrum(dive: Motion) -> float:
    setting = setting_of(dive)
    assert isinstance(setting, Poolside)
    return setting.fulcrum or 0.0


def _board(time: Floats, dives: list[tuple[float, Motion]]) -> Prop:
    """Make the board's prop, which bends as it did in the dive that started most recently."""
    latest = np.maximum(np.searchsorted([start for start, _ in dives], time, side="right") - 1, 0)
    poses = []
    for moment, index in zip(time, latest, strict=True):
        start, dive = dives[index]
        poses.append(dive.pose(dive.props[0], moment - start))
    position, orientation = map(np.array, zip(*poses, strict=True))
    return replace(dives[0][1].props[0], position=position, orientation=orientation)
