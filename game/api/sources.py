"""Turning what a user names into a Motion. Each source imports what it needs when it is used."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.files import guarding, name_of, note_input
from divesim.game.apparatus.place import PLACES, Place, place_named

if TYPE_CHECKING:
    from divesim.engine.motion import Motion, Performer
    from divesim.game.athlete.diver import Diver
    from divesim.game.dives.dive import Dive
    from divesim.game.dives.library import Library
    from divesim.game.simulation.attempt import Setup

log = logging.getLogger(__name__)

FIRST_DIVE = "307C"  # which the window opens on
DEGREES, MILLIMETRES = 3.0, 12.7  # Jensen's tolerances, to which `export` compresses
Layout = Literal["calspan", "ucin"]
TABLE_OPTIONS = ("layout", "angle_units", "time_units")


class Source(NamedTuple):
    """One kind of MOTION."""

    words: str  # for messages
    read: Callable[["Request"], "Motion"]
    options: tuple[str, ...] = ()  # the fields of a Request that it takes


@dataclass(frozen=True)
class Request:
    """A command's MOTION, and the options that say how to take it."""

    name: str
    place: Place | None = None
    diver: str | None = None
    pool: str | None = None
    approach: str | None = None
    fulcrum: float | None = None
    content: Sequence[Path] | None = None
    until: float = 0.0  # s; a dive is performed at least this far
    made: "Motion | None" = field(default=None, compare=False)  # if a script has it already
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

    @property
    def source(self) -> Source:
        """The kind of motion that it names. Of content with the same name, a dive wins."""
        if self.made:
            return MADE
        suffix = self.path.suffix.lower()
        is_file = os.path.isfile(self.name)  # noqa: PTH113
        if suffix in READERS:
            return READERS[suffix]
        if is_file and self.layout and suffix != ".toml":
            return TABLE
        if is_file and suffix not in ("", ".toml"):
            raise BadInput(f"cannot open {self.name}: it must end in {', '.join(READERS)} or .toml")

        from divesim.game.api.kinds import KINDS, kind_named

        if is_file and suffix:
            return PLAYED.get(self.library.kind_of(self.path, KINDS).kind, DIVE)
        kinds = (x for x in ("dive", *PLAYED) if self.library.files(kind_named(x)).find(self.name))
        return PLAYED.get(next(kinds, "dive"), DIVE)

    def dive(self) -> "Dive":
        from divesim.game.dives.library import dive_of

        return dive_of(self.library, self.name, self.place, self.approach, self.fulcrum)

    def setup(self) -> "Setup":
        """Find the dive, the diver and the pool, and solve the dive if need be."""
        dive = self.dive()  # first, so that a wrong name does not wait for the physics to load

        from divesim.game.solver.ready import setup_of

        return setup_of(self.library, dive, self.diver, self.pool)

    def build(self) -> "Diver | None":
        """Read the diver that was asked for, if one was."""
        return None if self.diver is None else self.library.diver(self.diver)

    @property
    def options(self) -> list[str]:
        """The names of the options that were given."""
        given = (each.name for each in fields(self) if getattr(self, each.name) is not each.default)
        return [name for name in given if name not in ("name", "content", "until", "made")]

    def without(self, options: Iterable[str]) -> "Request":
        return replace(self, **{name: getattr(Request, name) for name in options})

    def unused(self) -> dict[str, str]:
        """Find the options given that would change nothing, each with what it is not for."""
        source, given = self.source, self.options
        unused = {name: source.words for name in given if name not in source.options}
        if source is CHART and given:
            from divesim.game.choreography.chart import Chart

            chart = self.library.one(Chart, self.name)
            if "pool" in given and chart.setting != "pool":
                unused["pool"] = "a chart with no pool"
            if "diver" in given and all("diver" in chart.look_of(x) for x in chart.members):
                unused["diver"] = "a chart that names every performer's diver"
        return unused

    def check(self) -> None:
        """Refuse any option that would change nothing, so that none seems to have had an effect."""
        unused = self.unused()
        if unused.keys() & TABLE_OPTIONS:
            raise BadInput(
                "--layout, --angle-units and --time-units say how to read a table, and "
                f"{self.name} is none; `export --to-layout` writes one"
            )
        for name, what in unused.items():
            typed = {"place": "from", "mapping": "map"}.get(name, name.replace("_", "-"))
            raise BadInput(f"--{typed} is not for {what}, such as {self.name}")

    def check_diver(self, performers: Iterable["Performer"]) -> None:
        """Refuse --diver for a file, if none of the performers that are put out has a body.

        What is simulated moves differently for each diver, whatever its skeleton.
        """
        asked = self.diver is not None and self.source in READERS.values()
        if asked and not any("diver" in each.look for each in performers):
            raise BadInput(f"--diver would change nothing: here {self.name} keeps its own skeleton")

    def note_file(self) -> None:
        """Tell the `guarding` blocks of the file of motion that it names, if it names one."""
        if self.source in READERS.values():
            note_input(self.path)


def motion_of(request: Request) -> "Motion":
    """Read or perform a motion. It remembers the files that were read, and never replaces them."""
    with guarding() as inputs:
        request.check()
        request.note_file()
        motion = request.source.read(request)
    return replace(motion, inputs=motion.inputs | inputs)


def with_ghost(
    request: Request, name: str | None, diver: str | None, made: "Motion | None" = None
) -> tuple[Request, Request]:
    """Make requests for a motion and its ghost. Each option goes to whichever can use it."""
    ghost = replace(request, name=name, made=made) if name else request
    spare, withheld = set(request.unused()), set(ghost.unused())
    if ghost.source != request.source:  # files of two kinds do not share their units
        withheld |= {"units", "up"} - spare
    elif request.source is DIVE:
        (_, own), (_, other) = request.library.placed([request.name, ghost.name], request.place)
        request, ghost = replace(request, place=own), replace(ghost, place=other)
    if diver:
        withheld.add("diver")
    request, ghost = request.without(spare - withheld), ghost.without(withheld)
    ghost = replace(ghost, diver=diver or ghost.diver)
    request.check()
    ghost.check()
    return request, ghost


def library_of(content: Sequence[Path] | None) -> "Library":
    """Open the content with these folders laid over it, and warn of any that is not laid out so."""
    from divesim.game.content.files import toml_files
    from divesim.game.dives.library import Library

    for folder in filter(toml_files, content or ()):
        from divesim.game.api.kinds import KINDS

        names = [kind.folder() for kind in KINDS]
        if not any(toml_files(folder / name) for name in names):
            log.warning("%s: files are read only from its subfolders: %s", folder, ", ".join(names))
    return Library(content or ())


def place_of(typed: object) -> Place:
    try:
        return place_named(typed)
    except ValueError:
        raise BadInput(f"--from takes {', '.join(PLACES)}, not {typed!r}") from None


def _dive(request: Request) -> "Motion":
    setup = request.setup()

    from divesim.game.simulation.record import perform

    return perform(setup, request.until)


def _chart(request: Request) -> "Motion":
    from divesim.game.choreography.compose import compose
    from divesim.game.choreography.script import Script

    script = Script.read(request.library, request.name, request.diver, request.pool)
    return compose(script, name_of(request.path))


def _scene(request: Request) -> "Motion":
    from divesim.game.crash.scene import Scene
    from divesim.game.crash.simulation import simulate

    return simulate(request.library.one(Scene, request.name), request.build())


def _recording(request: Request) -> "Motion":
    from divesim.game.formats.recordings import read_recording

    return read_recording(request.path)


def _capture(request: Request) -> "Motion":
    from divesim.game.mocap.capture import on_body, read_capture

    diver = request.library.diver(request.diver)
    capture = read_capture(
        request.path, request.units, request.up, request.floor, request.mapping, request.fps
    )
    if capture.assumed:
        log.warning("%s: %s", request.name, capture.assumed)
    return capture.motion if request.bones else on_body(capture, diver)


def _atb(request: Request) -> "Motion":
    from divesim.game.crash.atb import read_atb

    return read_atb(request.path, request.build(), request.units, request.bones)


def _table(request: Request) -> "Motion":
    from divesim.game.crash.tables import read_table, units_of

    units = units_of(request.units, request.angle_units, request.time_units)
    return read_table(
        request.path, units, request.layout, request.up, request.build(), request.bones
    )


def _made(request: Request) -> "Motion":
    assert request.made
    return request.made


DIVE = Source("a dive", _dive, ("place", "diver", "pool", "approach", "fulcrum"))
CHART = Source("a chart", _chart, ("diver", "pool"))
TABLE = Source("a table", _table, ("diver", "units", "up", "bones", *TABLE_OPTIONS))
MADE = Source("a Motion that is already made", _made)
# By the kind of content that is played, and by the suffix of a file that is read.
PLAYED = {"chart": CHART, "scene": Source("a scene", _scene, ("diver",))}
READERS = {
    ".motion": Source("a recording", _recording),
    ".bvh": Source(
        "a BVH file", _capture, ("diver", "units", "up", "floor", "mapping", "bones", "fps")
    ),
    ".sa1": Source("ATB's output", _atb, ("diver", "units", "bones")),
    ".csv": TABLE,
    ".tsv": TABLE,
}
