"""Stills and films of a motion, made with no display."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from divesim.engine.lineart.svg import svg
from divesim.engine.media import video
from divesim.engine.motion import Motion
from divesim.engine.motion.timeline import SLACK
from divesim.engine.render.context import headless_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.files import replacing
from divesim.engine.scene import Pixels
from divesim.game.lineart.artist import Artist, is_spread
from divesim.game.motion.origin import protect_inputs
from divesim.game.motion.performers import flight_of
from divesim.game.motion.settings import CrashSite, setting_of
from divesim.game.rendering.picture import Picture
from divesim.game.viewing.cameras import Director, usual_shot
from divesim.game.viewing.overlays import Overlays
from divesim.game.viewing.replay import Replay
from divesim.game.viewing.style import Style

log = logging.getLogger(__name__)

# Each with its frames a second, and its longest length in s. A GIF is held in memory whole.
FILMS = {".mp4": (video.write_mp4, 50, 3600), ".gif": (video.write_gif, 25, 120)}
MOST_GIF_PIXELS = 4e9  # in all its frames
SUFFIXES = (".png", ".svg", *FILMS)
SMALLEST, LARGEST = 16, 4096  # pixels a side
SLOWEST, FASTEST = 0.01, 10.0  # times real time
TELLING_SHARE = 0.3  # of the flight: in position, and still above the platform
PLUNGE = 0.35  # s after the entry, when a diver is wholly under water


def check(output: Path, size: tuple[int, int], at: float | None, speed: float | None) -> None:
    """Refuse an output, size, moment or speed that is invalid whatever the motion."""
    if output.suffix.lower() not in SUFFIXES:
        raise BadInput(f"cannot render to {output}: the name must end in {', '.join(SUFFIXES)}")
    if not all(SMALLEST <= side <= LARGEST for side in size):
        raise BadInput(
            f"cannot render at {size[0]}x{size[1]}: "
            f"each side must be from {SMALLEST} to {LARGEST} pixels"
        )
    if at is not None and output.suffix.lower() in FILMS:
        raise BadInput("--at picks the moment of a still; a film shows the whole motion")
    if speed is not None and not SLOWEST <= speed <= FASTEST:
        raise BadInput(f"--speed must be from {SLOWEST:g} to {FASTEST:g}, not {speed:g}")
    if speed is not None and output.suffix.lower() not in FILMS:
        raise BadInput("--speed is for a film; --at picks the moment of a still")


def check_look(
    motion: Motion, output: Path, director: Director, overlays: Overlays, quality: str | None
) -> None:
    """Refuse a camera or an overlay that would not show in this picture of this motion.

    Line art has one quality, and a side view one direction. Those two get only a warning.
    """
    performer, style = motion.performers[director.performer], director.style_for(motion)
    overlays.check(motion, performer)
    if style == Style.SKIN and output.suffix.lower() != ".svg":
        return
    if quality:
        log.warning("--quality does not affect line art")
    shot = director.shot
    if style == Style.SIDE and shot in ("front", "overhead", "underwater", "eyes"):
        log.warning("--camera %s cannot turn a side view; --style outline follows it", shot)
    if "strobe" in overlays.shown and is_spread(motion, performer):
        level = {"follow", usual_shot(motion), "judge"}
        if shot not in (level if style == Style.SIDE else level | {"wide", "front", "orbit"}):
            raise BadInput(
                f"--camera {shot} is not for a dive's strobe in this style, "
                "which is a page seen from the side; use --style skin"
            )


def render(
    motion: Motion,
    output: Path,
    size: tuple[int, int],
    at: float | None = None,
    director: Director | None = None,
    overlays: Overlays | None = None,
    quality: str | None = None,
    progress: Callable[[float], None] = lambda share: None,
    speed: float = 1.0,
) -> None:
    """Write the whole motion as a film, or the moment `at` as a PNG or an SVG."""
    check(output, size, at, speed if output.suffix.lower() in FILMS else None)
    protect_inputs(output, motion, overlays.ghost if overlays else None)
    start, end = motion.time[0], motion.time[-1]
    if at is not None and not start - SLACK <= at <= end + SLACK:
        raise BadInput(f"--at must be from {start:g} to {end:g} seconds, not {at:g}")
    film = FILMS.get(output.suffix.lower())
    if film and (end - start) / speed > film[2]:
        raise BadInput(
            f"{output} would last {(end - start) / speed:.0f} s, and the limit for a "
            f"{output.suffix} is {film[2]} s: raise --speed"
        )
    if film and film[0] is video.write_gif:
        pixels = (end - start) / speed * film[1] * size[0] * size[1]
        if pixels > MOST_GIF_PIXELS:
            raise BadInput(
                f"{output} would take {pixels / 1e9:.0f} GB of memory to make: "
                "lower --size, raise --speed, or write an .mp4"
            )
    director, overlays = director or Director(), overlays or Overlays()
    if output.suffix.lower() == ".svg":
        draw_svg(motion, output, size, at, director, overlays)
        return
    level = Quality(quality or (Quality.MEDIUM if film else Quality.HIGH))
    # It only ever plays forward, so no water is kept to go back to.
    with replacing(output) as path, headless_context() as context, Replay(motion, 0) as replay:
        renderer = Renderer(context, size, level)
        Picture(replay.world, motion, renderer, director, overlays)

        def frames(moments: list[float]) -> Iterator[Pixels]:
            for done, moment in enumerate(moments, start=1):
                replay.timeline.seek(moment)
                replay.frame(patience=np.inf)
                yield renderer.read()
                progress(done / len(moments))

        if film:
            write, rate, _ = film
            write(path, frames(np.arange(start, end + SLACK, speed / rate).tolist()), rate)
        else:
            moment = _telling(motion, director, overlays) if at is None else at
            video.write_png(path, next(frames([moment])))


def draw_svg(
    motion: Motion,
    output: Path,
    size: tuple[int, int],
    at: float | None,
    director: Director,
    overlays: Overlays,
) -> None:
    """Write one moment as an SVG, with no OpenGL. The `skin` style is drawn as `outline`."""
    protect_inputs(output, motion, overlays.ghost)
    if director.style_for(motion) == Style.SKIN:
        director = replace(director, style=Style.OUTLINE)
    moment = _telling(motion, director, overlays) if at is None else at
    drawings = Artist(motion, director, overlays).drawings(moment, size)
    with replacing(output) as path:
        path.write_bytes(svg(drawings, size, motion.title))


def screenshot(renderer: Renderer, output: Path) -> None:
    """Save the frame just drawn as a PNG."""
    with replacing(output) as path:
        video.write_png(path, renderer.read())


def _telling(motion: Motion, director: Director, overlays: Overlays) -> float:
    """Choose the moment for a still. A strobe is whole only at the end of its flight."""
    performer = motion.performers[director.performer]
    start, end = flight_of(motion, performer)
    if director.shot == "underwater" and motion.first("entry", performer):
        return end + PLUNGE
    share = 0.5 if isinstance(setting_of(motion), CrashSite) else TELLING_SHARE
    return float(end if "strobe" in overlays.shown else start + share * (end - start))
