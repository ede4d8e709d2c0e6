"""The command that writes motion for other programs."""

import math
from dataclasses import replace
from typing import Annotated

from typer import Option

from divesim.engine.runtime.errors import BadInput, printable
from divesim.game.api.sources import DIVE, Request, motion_of
from divesim.game.cli.options import Layout, Output, index_of, listed, report_failures, takes_motion

DEGREES, MILLIMETRES = 3.0, 12.7  # Jensen's tolerances


@takes_motion
def export(
    request: Request,
    output: Output,
    compress: Annotated[
        bool, Option("--compress", help="Leave out the keyframes that the tolerances allow.")
    ] = False,
    degrees: Annotated[
        float | None, Option(help=f"Compress, with this tolerance. [default: {DEGREES:g}]")
    ] = None,
    millimetres: Annotated[
        float | None, Option(help=f"Compress, with this tolerance. [default: {MILLIMETRES:g}]")
    ] = None,
    remove: Annotated[
        list[str] | None, Option(metavar="JOINT,...", help="Joints to leave out; * is any text.")
    ] = None,
    remove_still: Annotated[
        bool, Option("--remove-still", help="Leave out the joints that never move.")
    ] = False,
    scenery: Annotated[
        bool | None, Option(help="The pool or the ground. [default: in a world, not in glTF]")
    ] = None,
    performer: Annotated[str | None, Option(metavar="NAME", help="Only this one.")] = None,
    to_layout: Annotated[
        Layout | None, Option(case_sensitive=False, help="Write a .csv as a crash table.")
    ] = None,
) -> None:
    """Write a recording (.motion), .csv, .bvh, .glb, .wrl, .x3d, or .html for a browser."""
    for option, value in (("--degrees", degrees), ("--millimetres", millimetres)):
        if value is not None and not 0.1 <= value <= 180:
            raise BadInput(f"{option} must be from 0.1 to 180, not {value:g}")
    if (request.units or request.up) and request.source is DIVE:
        raise BadInput("--units and --up say how to read a file; what is written has its own")

    from divesim.engine.formats.keyframes import Deviation
    from divesim.game.formats.export import Choices, export

    tolerance = Deviation(math.radians(degrees or DEGREES), (millimetres or MILLIMETRES) / 1000)
    wanted = compress or degrees or millimetres
    choices = Choices(
        tolerance if wanted else None, listed(remove), remove_still, scenery, to_layout
    )
    choices.check(output)
    motion = motion_of(request)
    if performer:
        one = motion.performers[index_of(motion, performer)]
        events = tuple(each for each in motion.events if each.performer in ("", one.name))
        motion = replace(motion, performers=(one,), events=events)
    request.check_diver(choices.performers(motion, output))
    for sentence in export(motion, output, choices):
        print(printable(sentence))
    report_failures(motion)


COMMANDS = (export,)
