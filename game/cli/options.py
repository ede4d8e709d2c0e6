"""Options that several commands share."""

import functools
import inspect
import json
import re
from collections.abc import Callable, Collection
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from divesim.engine.render.quality import Quality
from divesim.engine.runtime.errors import BadInput, Failure
from divesim.engine.runtime.files import guarding
from divesim.game.api.sources import Request, place_of
from divesim.game.apparatus.place import Place

if TYPE_CHECKING:
    from divesim.engine.motion import Motion

# Spelt out, because to list the kinds' classes would make `--help` load them all.
KIND_NAMES = ("dive", "diver", "pool", "show", "chart", "clip", "scene")

DiveName = Annotated[str, Argument(metavar="DIVE", help="A number such as 307C, or a file's name.")]
MotionName = Annotated[
    str, Argument(metavar="MOTION", help="A dive such as 307C, a scene, or a file of motion.")
]
From = Annotated[
    Place | None,
    Option("--from", parser=place_of, metavar="PLACE", help="1m, 3m, 5m, 7.5m or 10m."),
]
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
Layout = Literal["calspan", "ucin"]
Output = Annotated[
    Path, Option("-o", "--output", metavar="FILE", help="Its suffix picks the kind.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def _request(
    name: MotionName,
    place: From = None,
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
    mapping: Annotated[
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
    """How each field of a Request is given on the command line."""


def takes_motion(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command MOTION and its options, which reach it as its first argument, a Request.

    If that argument has a default, MOTION may be left out.
    """
    request, *own = inspect.signature(command).parameters.values()
    name, *shared = inspect.signature(_request).parameters.values()
    if request.default is not request.empty:
        name = name.replace(default=request.default.name)

    @functools.wraps(command)
    def run(**given: Any) -> None:
        asked = {each.name: given.pop(each.name, each.default) for each in (name, *shared)}
        with guarding(given["output"]) if "output" in given else nullcontext():
            command(Request(**asked), **given)

    every = [each.replace(kind=each.KEYWORD_ONLY) for each in (name, *own, *shared)]
    run.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in every}
    return run


def report_failures(motion: "Motion", ghost: "Motion | None" = None) -> None:
    """End with status 1 if a dive failed. It comes last, as a failed dive is worth studying."""
    from divesim.game.motion.origin import failures_of

    failures = failures_of(motion)
    failures += [f"The ghost: {each}" for each in failures_of(ghost)] if ghost else []
    if failures:
        raise Failure("\n".join(failures))


def size_of(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", text)
    if not found:
        raise BadInput(f"--size takes a width and a height, such as 960x540, not {text!r}")
    return int(found[1]), int(found[2])


def index_of(motion: "Motion", performer: str | None) -> int:
    names = [each.name for each in motion.performers]
    return names.index(chosen("performer", performer, names)) if performer else 0


def listed(values: list[str] | None) -> list[str]:
    return [word.strip() for value in values or () for word in value.split(",")]


def chosen(kind: str, typed: str, names: Collection[str]) -> str:
    """The name that was meant, in any letter case, and with or without its spaces."""
    plain = functools.partial(re.compile(r"[\s_-]").sub, "")
    for name in (typed, *names):
        if name in names and plain(name).casefold() == plain(typed).casefold():
            return name
    raise BadInput(f"unknown {kind} {typed!r}: choose from {', '.join(names)}")


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))
