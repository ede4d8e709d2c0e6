"""The cost of a chart: the shipped football play, and a crowd that is made from it."""

import statistics
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from divesim.engine.motion import Motion
from divesim.engine.render.context import headless_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.game.bench.drawing import BUDGET, FRAMES, SIZE
from divesim.game.bench.measure import Result, command
from divesim.game.choreography.compose import compose
from divesim.game.choreography.script import Script
from divesim.game.content import BUILT_IN
from divesim.game.dives.library import Library
from divesim.game.formats.export import export
from divesim.game.rendering.picture import Picture
from divesim.game.viewing.cameras import Director, usual_shot
from divesim.game.viewing.overlays import Overlays
from divesim.game.viewing.replay import Replay

PLAY = str(BUILT_IN / "charts" / "football.toml")
CROWD = 200
EXPORT_BUDGET = 2000.0  # ms


def chart() -> Result:
    """Time one of the window's frames at `low`, over the whole of the 22-player chart."""
    return Result("chart", "ms", _frame_cost(compose(_play(), "")), *BUDGET)


def chart_export() -> Result:
    """Time the whole `export` command, from its start to a VRML file of the 22-player chart."""
    with TemporaryDirectory() as folder:
        cost = command("export", PLAY, "-o", f"{folder}/play.wrl")
    return Result("chart_export", "ms", cost, "two seconds", EXPORT_BUDGET)


def chart_crowd() -> Result:
    """Time composing, a second of frames and a VRML file, per performer in a crowd of 200."""
    play = _play()
    _whole_cost(play)  # fills the caches, for both alike
    few, many = _whole_cost(play), _whole_cost(played_by(CROWD))
    return Result("chart_crowd", "ms", many, "the same for each of 22", few)


def _play() -> Script:
    return Script.read(Library(), PLAY)


def played_by(count: int) -> Script:
    """Copy the play to `count` performers. Each copy is a step on, so all are equally in view."""
    script, members = _play(), []
    for index, member in enumerate(islice(cycle(script.chart.members), count)):
        copy = index // len(script.divers)
        keys = [
            key.model_copy(update={"at": key.at and (key.at[0] + copy / 2, *key.at[1:])})
            for key in member.keys
        ]
        members.append(member.model_copy(update={"name": member.name + "'" * copy, "keys": keys}))
    return replace(
        script,
        chart=script.chart.model_copy(update={"members": members}),
        divers=(script.divers * count)[:count],
        colours=(script.colours * count)[:count],
    )


def _whole_cost(script: Script) -> float:
    start = time.perf_counter()
    motion = compose(script, "")
    with TemporaryDirectory() as folder:
        export(motion, Path(folder) / "play.wrl")
    made = 1000 * (time.perf_counter() - start)
    return (made + FRAMES * _frame_cost(motion)) / len(motion.performers)


def _frame_cost(motion: Motion) -> float:
    costs = []
    with Replay(motion) as replay, headless_context() as context:
        renderer = Renderer(context, SIZE, Quality.LOW)
        Picture(replay.world, motion, renderer, Director(usual_shot(motion)), Overlays())
        for moment in np.linspace(0, motion.time[-1], FRAMES):
            start = time.perf_counter()
            replay.timeline.seek(moment)
            replay.frame()
            renderer.read()
            costs.append(time.perf_counter() - start)
    return 1000 * statistics.median(costs)


BENCHMARKS = (chart, chart_export, chart_crowd)
