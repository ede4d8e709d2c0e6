"""A show: whether its frames come evenly, and whether it can run for days."""

import gc
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import esper
import psutil

from divesim.engine.render.context import headless_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.engine.water.fluid import FluidColumns
from divesim.engine.water.particles import Particles
from divesim.engine.window.census import driver_objects
from divesim.game.bench.measure import Result
from divesim.game.content import BUILT_IN
from divesim.game.dives.library import Library
from divesim.game.motion.settings import notes
from divesim.game.show.broadcast import Broadcast
from divesim.game.show.programme import Programme, prepare
from divesim.game.show.record import Record
from divesim.game.show.spec import Seconds

SOAK_DIVES = 1000
SOAK_SIZE, SOAK_FRAME, SOAK_COLUMN = (160, 90), 0.5, 0.25  # pixels, s and m
BRIEF = Seconds(opening=1, title=1, marks=1.5, standings=1)


class Census(NamedTuple):
    memory: float  # MB resident
    entities: int  # in all worlds
    objects: int  # that the OpenGL driver holds
    level: float  # mm above its mark, with the spray counted in


def pacing() -> Result:
    """Time the slowest frame between two synchronised dives, from the platform to the boards."""
    programme = _brief()
    pairs = [at for at, turn in enumerate(programme.turns) if len(turn.setups) > 1]
    record, costs = Record(played=pairs[0]), list[tuple[int, float]]()
    with _on_air(programme, record, (960, 540)) as (broadcast, context):
        while record.played < pairs[0] + 2:
            began = time.perf_counter()
            broadcast.frame(1 / 30)
            context.finish()
            costs.append((record.played, time.perf_counter() - began))
    slowest = max(cost for played, cost in costs if played == pairs[0] + 1)
    ratio = slowest / statistics.median(cost for _, cost in costs)
    return Result("pacing", "median frames", ratio, "the most allowed", 3)


def soak(dives: int = SOAK_DIVES) -> Iterator[Result]:
    """Run the highlights repeatedly to find leaks, drawn small and seldom, on coarse water.

    Memory is compared with the end of the first round. What is counted is compared with the same
    point of the first time through, since each dive has its own number of divers and boards.
    """
    programme, record = _brief(SOAK_COLUMN), Record()
    first, twin = programme.after_rounds(0, 1), (dives - 1) % len(programme.turns) + 1
    censuses, began = {}, time.perf_counter()
    with _on_air(programme, record, SOAK_SIZE) as (broadcast, context):
        for played in sorted({first, twin, dives}):
            while record.played < played:
                broadcast.frame(SOAK_FRAME)
            censuses[played] = _census(context)
        spent = 1000 * (time.perf_counter() - began) / broadcast.presenter.now
    last, earlier = censuses[dives], "the first time through"
    yield Result("soak", "MB", last.memory, "after the first round", censuses[first].memory)
    yield Result("soak_entities", "entities", last.entities, earlier, censuses[twin].entities)
    yield Result("soak_objects", "OpenGL objects", last.objects, earlier, censuses[twin].objects)
    yield Result("soak_level", "mm", abs(last.level), "a millimetre", 1)
    yield Result("soak_skipped", "dives", broadcast.skipped, "those played", dives)
    yield Result("soak_time", "ms a second", spent, "real time", 1000)


def _brief(column_size: float | None = None) -> Programme:
    """Prepare the highlights show with every part kept, but short."""
    programme = prepare(Library(), str(BUILT_IN / "shows" / "highlights.toml"), visitors=False)
    show = programme.show.model_copy(update={"seconds": BRIEF, "replay_speed": 0.8})
    pool = programme.turns[0].setups[0].pool
    pool = pool.model_copy(update={"column_size": column_size or pool.column_size})
    turns = []
    for turn in programme.turns:
        setups = tuple(replace(setup, pool=pool) for setup in turn.setups)
        guide = replace(turn.guide, setting=turn.guide.setting | {"pool": notes(pool)})
        turns.append(replace(turn, setups=setups, guide=guide))
    return replace(programme, show=show, turns=tuple(turns))


@contextmanager
def _on_air(
    programme: Programme, record: Record, size: tuple[int, int]
) -> Iterator[tuple[Broadcast, Any]]:
    with headless_context() as context:
        renderer = Renderer(context, size, Quality.LOW)
        with Broadcast(programme, renderer, record) as broadcast:
            broadcast.warm_up()
            yield broadcast, context


def _census(context: Any) -> Census:
    gc.collect()
    [(_, (columns, drops))] = esper.get_components(FluidColumns, Particles)
    area = columns.height.size * columns.spacing**2
    level = 1000 * ((columns.volume() + drops.airborne()) / area - columns.depth)
    on_air, entities = esper.current_world, 0
    for world in esper.list_worlds():
        esper.switch_world(world)
        entities += len(list(esper.get_entities()))
    esper.switch_world(on_air)
    objects = driver_objects(context)
    return Census(psutil.Process().memory_info().rss / 1e6, entities, objects, level)


BENCHMARKS = (pacing,)
