"""From what a user names to a Motion. Each source imports what it needs only when it is used."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.files import guarding, note_input
from divesim.game.apparatus.place import Place

if TYPE_CHECKING:
    from divesim.engine.motion import Motion, Performer
    from divesim.game.content.library import Library
    from divesim.game.dives.dive import Dive
    from divesim.game.simulation.attempt import Setup

RECORDING = ".motion"
TABLE = "divesim.game.crash.tables:requested"
# By a file's suffix, the function that takes a Request and gives its Motion.
READERS = {
    RECORDING: "divesim.game.formats.recordings:requested",
    ".bvh": "divesim.game.mocap.capture:requested",
    ".sa1": "divesim.game.crash.atb:requested",
    ".csv": TABLE,
    ".tsv": TABLE,
}
# The same, by the kind of content.
PLAYED = {
    "chart": "divesim.game.choreography.composing:requested",
    "scene": "divesim.game.crash.simulation:requested",
}
TABLE_OPTIONS = ("layout", "angle_units", "time_units")
# By reader, what it reads and the options that it takes. A dive has no reader.
OPTIONS: dict[str | None, tuple[str, tuple[str, ...]]] = {
    None: ("a dive", ("place", "diver", "pool", "approach", "fulcrum")),
    READERS[RECORDING]: ("a recording", ()),
    READERS[".bvh"]: ("a BVH file", ("diver", "units", "up", "floor", "mapping", "bones", "fps")),
    READERS[".sa1"]: ("ATB's output", ("diver", "units", "bones")),
    TABLE: ("a table", ("diver", "units", "up", "bones", *TABLE_OPTIONS)),
    PLAYED["chart"]: ("a chart", ("diver", "pool")),
    PLAYED["scene"]: ("a scene", ("diver",)),
}


@dataclass(frozen=True)
class Request:
    """A command's MOTION, and the options that say how to take it."""

    name: str
    place: Place | None = None
    diver: str = "default"
    pool: str = "default"
    approach: str | None = None
    fulcrum: float | None = None
    content: list[Path] | None = None
    until: float = 0.0  # s; a dive is performed at least this far
    # How to take a capture:
    units: str | None = None
    up: str | None = None
    floor: float | None = None
    mapping: Path | None = None
    bones: bool = False
    fps: float | None = None
    # How to take a table of crash output:
    layout: str | None = None
    angle_units: str | None = None
    time_units: str | None = None

    @property
    def path(self) -> Path:
        return Path(self.name)

    @cached_property
    def library(self) -> "Library":
        return library_of(self.content)

    def dive(self) -> "Dive":
        return dive_of(self.library, self.name, self.place, self.approach, self.fulcrum)

    @property
    def options(self) -> list[str]:
        """The names of the options that were given."""
        others = "name", "content", "until"  # the last is no option, but follows from --at
        given = (each.name for each in fields(self) if getattr(self, each.name) != each.default)
        return [name for name in given if name not in others]

    def without(self, options: Iterable[str]) -> "Request":
        return replace(self, **{name: getattr(Request, name) for name in options})

    def unused(self) -> list[str]:
        """The options given that this kind of motion has no use for."""
        _, taken = OPTIONS[reader_of(self)]
        return [name for name in self.options if name not in taken]

    def check(self) -> None:
        """Refuse any option that this kind of motion has no use for."""
        source, taken = OPTIONS[reader_of(self)]
        if set(self.unused()) & set(TABLE_OPTIONS):
            raise BadInput(
                "--layout, --angle-units and --time-units say how to read a table, and "
                f"{self.name} is none; `export --to-layout` writes one"
            )
        self.refuse_all_but(source, *taken)

    def refuse_all_but(self, source: str, *taken: str) -> None:
        """Refuse every other option, so that none is thought to have had an effect."""
        for name in self.options:
            if name not in taken:
                typed = {"place": "from", "mapping": "map"}.get(name, name.replace("_", "-"))
                raise BadInput(f"--{typed} is not for {source}, such as {self.name}")

    def check_diver(self, performers: Iterable["Performer"]) -> None:
        """Refuse --diver for a file, if none of the performers that are put out has a body.

        What is simulated moves differently for each diver, whatever its skeleton.
        """
        asked = "diver" in self.options and reader_of(self) in READERS.values()
        if asked and not any("diver" in each.look for each in performers):
            raise BadInput(f"--diver would change nothing: here {self.name} keeps its own skeleton")


def motion_of(request: Request) -> "Motion":
    """Read or perform a motion. It remembers the files that were read, and never replaces them."""
    with guarding() as inputs:
        request.check()
        reader = reader_of(request)
        if reader in READERS.values():
            note_input(request.path)
        motion = resolve_name(reader)(request) if reader else _performed(request)

    from divesim.game.motion.origin import read_from

    return read_from(motion, inputs)


def _performed(request: Request) -> "Motion":
    setup = setup_of(request.library, request.dive(), request.diver, request.pool)

    from divesim.game.simulation.record import perform

    return perform(setup, request.until)


def with_ghost(request: Request, name: str | None, diver: str | None) -> tuple[Request, Request]:
    """Requests for a motion and its ghost. Each option goes to whichever of them can use it."""
    ghost = replace(request, name=name or request.name)
    spare, withheld = set(request.unused()), set(ghost.unused())
    if reader_of(ghost) != reader_of(request):  # files of two kinds do not share their units
        withheld |= {"units", "up"} - spare
    if diver:
        withheld.add("diver")
    request, ghost = request.without(spare - withheld), ghost.without(withheld)
    ghost = replace(ghost, diver=diver or ghost.diver)
    request.check()
    ghost.check()
    return request, ghost


def reader_of(request: Request) -> str | None:
    """None for a dive, which is performed."""
    suffix = request.path.suffix.lower()
    is_file = os.path.isfile(request.name)  # noqa: PTH113
    if request.layout and suffix not in (*READERS, ".toml") and is_file:
        return TABLE
    if suffix not in (*READERS, "", ".toml") and is_file:
        raise BadInput(f"cannot open {request.name}: it must end in {', '.join(READERS)} or .toml")
    return READERS.get(suffix) or PLAYED.get(_kind(request, is_file))


def _kind(request: Request, is_file: bool) -> str:
    """Of content. A dive of the same name wins."""
    library = request.library
    if request.path.suffix.lower() == ".toml" and is_file:
        return library.kind_of(request.path).name
    return next((x for x in ("dive", *PLAYED) if library.shelves[x].find(request.name)), "dive")


def library_of(content: list[Path] | None) -> "Library":
    from divesim.game.content.library import Library

    return Library(content or ())


def dive_of(
    library: "Library", name: str, place: Place | None, approach: str | None, fulcrum: float | None
) -> "Dive":
    dive = library.dive(name, place, approach)
    if fulcrum is not None and not 1 <= fulcrum <= 9:
        raise BadInput(f"--fulcrum takes a number from 1 (stiff) to 9 (soft), not {fulcrum:g}")
    if fulcrum and not dive.place.springboard:
        raise BadInput(f"--fulcrum is for --from 1m or 3m, and this dive is from {dive.place}")
    if approach == "running" and not dive.can_run:
        from divesim.game.dives.dive import WHO_RUNS

        raise BadInput(f"{dive.number} from {dive.place} cannot be run into: {WHO_RUNS}")
    chosen = {"approach": approach or dive.approach, "fulcrum": fulcrum or dive.fulcrum}
    return dive.model_copy(update=chosen)


def setup_of(library: "Library", dive: "Dive", diver_name: str, pool_name: str) -> "Setup":
    """Solves the dive first, if it has no technique for this diver."""
    diver, pool = library.diver(diver_name), library.pool(pool_name)

    from divesim.game.simulation.attempt import Setup
    from divesim.game.solver.cache import ready

    return Setup(ready(dive, diver, pool), diver, diver_name, pool)
