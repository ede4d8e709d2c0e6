"""The cost of line art."""

import tempfile
from pathlib import Path

from divesim.engine.motion import Motion
from divesim.engine.render.context import headless_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.game.bench.drawing import SIZE, frame_cost
from divesim.game.bench.measure import Result, milliseconds, standard_setup
from divesim.game.motion.performers import flight_of
from divesim.game.rendering.film import render
from divesim.game.rendering.picture import Picture
from divesim.game.simulation.record import perform
from divesim.game.viewing.cameras import Director
from divesim.game.viewing.overlays import Overlays
from divesim.game.viewing.replay import Replay
from divesim.game.viewing.style import Style


def svg() -> Result:
    """Time drawing one pose of a loaded motion as an SVG, from its camera to the file."""
    motion = perform(standard_setup())
    with tempfile.TemporaryDirectory() as folder:
        cost = milliseconds(lambda: render(motion, Path(folder) / "pose.svg", SIZE))
    return Result("svg", "ms", cost, "the longest wait allowed", 100)


def outline() -> Result:
    """Time one of the window's frames in the outline style, over a flight."""
    motion = perform(standard_setup())
    lines, skin = (_flight_cost(motion, style) for style in (Style.OUTLINE, Style.SKIN))
    return Result("outline", "ms", lines, "the same frames with skin at low quality", skin)


def _flight_cost(motion: Motion, style: Style) -> float:
    with Replay(motion, 0) as replay, headless_context() as context:
        renderer = Renderer(context, SIZE, Quality.LOW)
        Picture(replay.world, motion, renderer, Director(style=style), Overlays())
        takeoff, entry = flight_of(motion, motion.performers[0])
        replay.world.advance(takeoff)
        return frame_cost(replay.world, renderer, entry - takeoff)


BENCHMARKS = (svg, outline)
