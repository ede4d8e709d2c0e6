"""Options that several commands share."""

import inspect
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from divesim.engine.render.quality import Quality
from divesim.engine.runtime.errors import BadInput, Failure, printable
from divesim.game.api.sources import Layout, place_of
from divesim.game.apparatus.place import Place

if TYPE_CHECKING:
    from divesim.game.api.functions import Written

# Spelt out, because to list the kinds' classes would make `--help` load them all.
KIND_NAMES = ("dive", "diver", "pool", "show", "chart", "clip", "scene")
_PLACES = "1m, 3m, 5m, 7.5m or 10m."

DiveName = Annotated[str, Argument(metavar="DIVE", help="A number such as 307C, or a file's name.")]
MotionName = Annotated[
    str, Argument(metavar="MOTION", help="A dive such as 307C, a scene, or a file of motion.")
]
From = Annotated[
    Place | None,
    Option("--from", parser=place_of, metavar="PLACE", help=_PLACES),
]
PlaceName = Annotated[str | None, Option("--from", metavar="PLACE", help=_PLACES)]
DiverName = Annotated[
    str | None, Option("--diver", metavar="NAME", help="See `divesim list divers`.")
]
PoolName = Annotated[str | None, Option("--pool", metavar="NAME", help="See `divesim list pools`.")]
Approach = Annotated[
    Literal["standing", "running"] | None,
    Option(help="Left out, it is what divers use for the dive."),
]
Fulcrum = Annotated[
    float | None, Option(metavar="1..9", help="The springboard's setting; 9 is the softest.")
]
Content = Annotated[
    list[Path] | None, Option(metavar="DIR", help="A content folder to lay over the others.")
]
Level = Annotated[
    Quality | None, Option("--quality", case_sensitive=False, help="How finely to draw.")
]
Output = Annotated[
    Path, Option("-o", "--output", metavar="FILE", help="Its suffix picks the kind.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def _motion_options(
    place: PlaceName = None,
    diver: DiverName = None,
    pool: PoolName = None,
    approach: Approach = None,
    fulcrum: Fulcrum = None,
    content: Content = None,
    units: Annotated[
        str | None, Option(metavar="UNIT", help="A file's: m, cm, mm, in, or metres in one.")
    ] = None,
    up: Annotated[str | None, Option(metavar="AXIS", help="A file's: y, z, -z...")] = None,
    floor: Annotated[
        float | None, Option(metavar="HEIGHT", help="Of a BVH file's ground, in its units.")
    ] = None,
    map: Annotated[
        Path | None, Option("--map", metavar="FILE", help="Names the joints of an odd BVH rig.")
    ] = None,
    bones: Annotated[bool, Option("--bones", help="Show a file's own skeleton.")] = False,
    fps: Annotated[float | None, Option(metavar="N", help="A file's true frames a second.")] = None,
    layout: Annotated[
        Layout | None, Option(case_sensitive=False, help="Of a table of crash output.")
    ] = None,
    angle_units: Annotated[
        str | None, Option(metavar="UNIT", help="Such a table's: deg or rad.")
    ] = None,
    time_units: Annotated[
        str | None, Option(metavar="UNIT", help="Such a table's: s or ms.")
    ] = None,
) -> None:
    """Declare how each of the interface's `Options` is given on the command line."""


def takes_motion(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command MOTION as its first argument, and MOTION's options as further keywords."""
    parameters = inspect.signature(command).parameters.values()
    own = [each for each in parameters if each.kind is not each.VAR_KEYWORD]
    shared = inspect.signature(_motion_options).parameters.values()
    every = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *shared)]
    command.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in every}
    return command


def finish(written: "Written") -> None:
    """Say what writing a file did, and end with status 1 if a dive in it failed."""
    for sentence in written.remarks:
        print(printable(sentence))
    if written.failures:
        raise Failure("\n".join(written.failures))


def size_of(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", text)
    if not found:
        raise BadInput(f"--size takes a width and a height, such as 960x540, not {text!r}")
    return int(found[1]), int(found[2])


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))
