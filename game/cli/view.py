"""The commands that draw."""

import gc
from typing import Annotated, Any

from typer import Option

from divesim.game.api.sources import FIRST_DIVE
from divesim.game.cli.options import Level, MotionName, Output, finish, size_of, takes_motion
from divesim.game.viewing.style import Style

Follow = Annotated[
    str | None,
    Option("--performer", metavar="NAME", help="Which one, of several. [default: first]"),
]
Drawn = Annotated[
    Style | None, Option(case_sensitive=False, help="[default: skin, or outline for an SVG]")
]


@takes_motion
def view(
    name: MotionName = FIRST_DIVE,
    quality: Level = None,
    style: Drawn = None,
    **options: Any,
) -> None:
    """Open the window on a dive or a file."""
    gc.disable()  # to walk the libraries again and again as they load takes 0.3 s
    from divesim.game.api.functions import request_of

    request = request_of(name, options)
    request.check()

    from divesim.game.window.app import open_window

    gc.freeze()
    gc.enable()
    open_window(request, quality, style)


@takes_motion
def render(
    name: MotionName,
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
    **options: Any,
) -> None:
    """Draw a motion as a .png, .svg, .mp4 or .gif file, with no display."""
    from divesim.game.api import functions

    written = functions.render(
        name,
        output,
        size=size_of(size),
        at=at,
        speed=speed,
        camera=camera,
        style=style,
        clock=clock,
        performer=performer,
        overlay=overlay,
        ghost=ghost,
        ghost_diver=ghost_diver,
        quality=quality,
        **options,
    )
    finish(written)


@takes_motion
def plot(
    name: MotionName,
    output: Output,
    only: Annotated[
        list[str] | None, Option(metavar="TITLE,...", help="Such as height. [default: all]")
    ] = None,
    lines: Annotated[
        list[str] | None, Option(metavar="WORD,...", help="Only lines so named, such as knee.")
    ] = None,
    performer: Follow = None,
    **options: Any,
) -> None:
    """Save height, rotation, momentum, torques and more against time, as .csv, .png or .svg."""
    from divesim.game.api import functions

    finish(functions.plot(name, output, only=only, lines=lines, performer=performer, **options))


COMMANDS = (view, render, plot)
