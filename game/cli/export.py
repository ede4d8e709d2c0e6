"""The command that writes motion for other programs."""

from typing import Annotated, Any

from typer import Option

from divesim.game.api.sources import DEGREES, MILLIMETRES, Layout
from divesim.game.cli.options import MotionName, Output, finish, takes_motion
from divesim.game.cli.process import uncollected


@takes_motion
@uncollected()
def export(
    name: MotionName,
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
    **options: Any,
) -> None:
    """Write a recording (.motion), .csv, .bvh, .glb, .wrl, .x3d, or .html for a browser."""
    from divesim.game.api import functions

    written = functions.export(
        name,
        output,
        compress=compress,
        degrees=degrees,
        millimetres=millimetres,
        remove=remove,
        remove_still=remove_still,
        scenery=scenery,
        performer=performer,
        to_layout=to_layout,
        **options,
    )
    finish(written)


COMMANDS = (export,)
