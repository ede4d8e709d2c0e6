"""The commands that draw."""

import gc
from dataclasses import replace
from functools import partial
from typing import Annotated

from typer import Option

from divesim.engine.runtime.errors import BadInput
from divesim.game.api.sources import DIVE, FIRST_DIVE, Request, motion_of, with_ghost
from divesim.game.cli.options import (
    Level,
    Output,
    chosen,
    index_of,
    listed,
    report_failures,
    size_of,
    takes_motion,
)
from divesim.game.viewing.style import Style

LATEST = 60.0  # s to which a dive is performed for --at

Follow = Annotated[
    str | None,
    Option("--performer", metavar="NAME", help="Which one, of several. [default: first]"),
]
Drawn = Annotated[
    Style | None, Option(case_sensitive=False, help="[default: skin, or outline for an SVG]")
]


@takes_motion
def view(
    request: Request = Request(FIRST_DIVE),  # noqa: B008
    quality: Level = None,
    style: Drawn = None,
) -> None:
    """Open the window on a dive or a file."""
    request.check()
    gc.disable()  # to walk the libraries again and again as they load takes 0.3 s
    from divesim.game.window.app import open_window

    gc.freeze()
    gc.enable()
    open_window(request, quality, style)


@takes_motion
def render(
    request: Request,
    output: Output,
    size: Annotated[str, Option(help="Width x height in pixels.")] = "960x540",
    at: Annotated[float | None, Option(metavar="SECONDS", help="The moment of a still.")] = None,
    speed: Annotated[
        float | None, Option(help="Of a film; 0.25 is slow motion. [default: 1; less for a crash]")
    ] = None,
    camera: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="follow, wide, judge, front, overhead, underwater or eyes. "
            "[default: follow; wide for a team]",
        ),
    ] = None,
    style: Drawn = None,
    clock: Annotated[
        bool | None, Option(help="Show the time. [default: only in a crash or the like]")
    ] = None,
    performer: Follow = None,
    overlay: Annotated[
        list[str] | None, Option(metavar="NAME,...", help="paths, centre, force, strobe, net.")
    ] = None,
    ghost: Annotated[
        str | None, Option(metavar="MOTION", help="A second motion, aligned at take-off.")
    ] = None,
    ghost_diver: Annotated[
        str | None, Option(metavar="NAME", help="Who performs the ghost, or this same dive.")
    ] = None,
    quality: Level = None,
) -> None:
    """Draw a motion as a .png, .svg, .mp4 or .gif file, with no display."""
    pixels = size_of(size)
    if at is not None and request.source is DIVE:
        if not 0 <= at <= LATEST:
            raise BadInput(f"--at must be from 0 to {LATEST:g} seconds, not {at:g}")
        request = replace(request, until=at)

    from divesim.engine.runtime.progress import progress_bar
    from divesim.game.motion.performers import diver_of
    from divesim.game.motion.settings import usual_speed
    from divesim.game.rendering import film
    from divesim.game.viewing.cameras import CAMERAS, Director, usual_shot
    from divesim.game.viewing.overlays import OVERLAYS, Overlays

    film.check(output, pixels, at, speed)
    if style == Style.SKIN and output.suffix.lower() == ".svg":
        raise BadInput("an .svg is line art: give --style outline or side, or write a .png")
    director = Director(
        chosen("camera", "follow" if camera is None else camera, CAMERAS), style=style
    )
    overlays = Overlays({chosen("overlay", name, OVERLAYS) for name in listed(overlay)})
    overlays.clock = clock
    double = None
    if ghost or ghost_diver:
        request, double = with_ghost(request, ghost, ghost_diver)
        double.note_file()  # before the dive is performed
    motion = motion_of(request)
    director.performer = index_of(motion, performer)
    if not (camera or performer):
        director.cut_to(usual_shot(motion))
    film.check_look(motion, output, director, overlays, quality)
    drawn = motion.performers
    if double:
        overlays.ghost = motion_of(double)
        if ghost_diver and not diver_of(overlays.ghost.performers[0]):
            raise BadInput(f"--ghost-diver would change nothing: {double.name} is drawn as bones")
        drawn += () if ghost_diver else overlays.ghost.performers[:1]
    request.check_diver(drawn)
    draw = partial(film.render, motion, output, pixels, at, director, overlays, quality)
    if output.suffix.lower() in film.FILMS:
        with progress_bar(f"Filming {output.name}") as show:
            draw(show, speed or usual_speed(motion))
    else:
        draw()
    report_failures(motion, overlays.ghost)


@takes_motion
def plot(
    request: Request,
    output: Output,
    only: Annotated[
        list[str] | None, Option(metavar="TITLE,...", help="Such as height. [default: all]")
    ] = None,
    lines: Annotated[
        list[str] | None, Option(metavar="WORD,...", help="Only lines so named, such as knee.")
    ] = None,
    performer: Follow = None,
) -> None:
    """Save height, rotation, momentum, torques and more against time, as .csv, .png or .svg."""
    from divesim.game.viewing.plots import narrowed, plots_of, write_plots, writer_for

    writer_for(output)
    motion = motion_of(request)
    request.check_diver(motion.performers)
    plots = plots_of(motion, index_of(motion, performer))
    titles = [chosen("plot", title, plots) for title in listed(only)] or plots
    plots = {title: plots[title] for title in titles}
    kept = narrowed(plots, listed(lines)) if lines else plots
    if only and (emptied := [title for title in plots if title not in kept]):
        raise BadInput(f"--lines leaves nothing of the plot {emptied[0]!r}, which --only asks for")
    write_plots(output, motion, kept)
    report_failures(motion)


COMMANDS = (view, render, plot)
