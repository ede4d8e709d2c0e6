"""The functions that `divesim` exports. Each imports what it needs only when it is called."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

import esper

from divesim.engine.motion import Motion
from divesim.engine.render.quality import Quality
from divesim.engine.runtime.errors import BadInput, Failure
from divesim.engine.runtime.files import guarding
from divesim.game.api.arguments import Name, chosen, folders, listed, type_checked
from divesim.game.api.sources import (
    DEGREES,
    DIVE,
    MILLIMETRES,
    Layout,
    Request,
    motion_of,
    place_of,
    with_ghost,
)
from divesim.game.motion.origin import failures_of
from divesim.game.simulation.report import Report
from divesim.game.viewing.style import Style

LATEST = 60.0  # s to which a dive is performed for `at`

Words = str | Sequence[str]  # as "a,b" or ["a", "b"]


class DiveOptions(TypedDict, total=False):
    """The options for performing a dive. `place` is the command line's `--from`."""

    place: str | float | None
    diver: Name | None
    pool: Name | None
    approach: Literal["standing", "running"] | None
    fulcrum: float | None
    content: Name | Sequence[Name] | None


class Options(DiveOptions, total=False):
    """The options for any MOTION. docs/commands.md says which apply to which."""

    units: str | float | None
    up: str | None
    floor: float | None
    map: Name | None
    bones: bool
    fps: float | None
    layout: Layout | None
    angle_units: str | None
    time_units: str | None


@dataclass(frozen=True)
class Result:
    """A simulated dive, whether or not it succeeded."""

    motion: Motion = field(repr=False)
    failed: str | None  # why the dive failed, if it did
    _report: Report | None = field(repr=False)

    @property
    def report(self) -> Report:
        """The measurements and marks. Raises Failure if the diver never flew to the water."""
        if not self._report:
            raise Failure(self.failed)
        return self._report


@dataclass(frozen=True)
class Written:
    """A file that was written. A failed dive is written too, since it is worth studying."""

    path: Path
    failures: Sequence[str]  # a sentence for each dive in it that failed
    remarks: Sequence[str] = ()  # on what removing joints and compressing did


@type_checked
def simulate(dive: Name, *, trace: Name | None = None, **options: Unpack[DiveOptions]) -> Result:
    """Run a dive and report on it, solving it first if this diver has no technique for it.

    A dive that fails gives a result too. `trace` names an .npz file for the segments' paths.
    """
    path = None if trace is None else Path(trace)
    with _working(path) as inputs:
        setup = request_of(dive, options).setup()

        from divesim.game.simulation.attempt import Attempt
        from divesim.game.simulation.record import record_of, report_of
        from divesim.game.simulation.trace import write_trace

        with Attempt(setup) as attempt:
            attempt.finish()
            motion = replace(record_of(attempt), inputs=frozenset(inputs))
            if path:
                write_trace(path, motion, attempt.body)
            return Result(motion, next(iter(failures_of(motion)), None), report_of(attempt))


@type_checked
def load(motion: Name, **options: Unpack[Options]) -> Motion:
    """Read or perform any MOTION: a dive, a chart, a scene, a recording, BVH or crash output."""
    with _working(None):
        return motion_of(request_of(motion, options))


@type_checked
def render(
    motion: Motion | Name,
    output: Name,
    *,
    size: tuple[int, int] = (960, 540),
    at: float | None = None,
    speed: float | None = None,
    camera: str | None = None,
    style: str | None = None,
    clock: bool | None = None,
    performer: str | None = None,
    overlay: Words | None = None,
    ghost: Motion | Name | None = None,
    ghost_diver: Name | None = None,
    quality: str | None = None,
    **options: Unpack[Options],
) -> Written:
    """Draw a motion as a .png, .svg, .mp4 or .gif file, with no display."""
    with _working(path := Path(output)):
        request = request_of(motion, options)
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

        film.check(path, size, at, speed)
        quality = None if quality is None else chosen("quality", quality, list(Quality))
        drawn_as = None if style is None else Style(chosen("style", style, list(Style)))
        if drawn_as == Style.SKIN and path.suffix.lower() == ".svg":
            raise BadInput("an .svg is line art: give --style outline or side, or write a .png")
        shot = chosen("camera", "follow" if camera is None else camera, CAMERAS)
        director = Director(shot, style=drawn_as)
        overlays = Overlays({chosen("overlay", name, OVERLAYS) for name in listed(overlay)})
        overlays.clock = clock
        double = None
        if ghost or ghost_diver:
            name, made = _named(ghost or "")
            request, double = with_ghost(request, name, os.fspath(ghost_diver or ""), made)
            double.note_file()  # before the dive is performed

        motion = motion_of(request)
        director.performer = _index_of(motion, performer)
        if not (camera or performer):
            director.cut_to(usual_shot(motion))
        film.check_look(motion, path, director, overlays, quality)
        drawn, failures = motion.performers, failures_of(motion)
        if double:
            overlays.ghost = motion_of(double)
            if ghost_diver and not diver_of(overlays.ghost.performers[0]):
                what = f"{double.name} is drawn as bones"
                raise BadInput(f"--ghost-diver would change nothing: {what}")
            drawn += () if ghost_diver else overlays.ghost.performers[:1]
            failures += [f"The ghost: {each}" for each in failures_of(overlays.ghost)]
        request.check_diver(drawn)

        scene = motion, path, size, at, director, overlays, quality
        if path.suffix.lower() in film.FILMS:
            with progress_bar(f"Filming {path.name}") as show:
                film.render(*scene, show, speed or usual_speed(motion))
        else:
            film.render(*scene)
    return Written(path, failures)


@type_checked
def export(
    motion: Motion | Name,
    output: Name,
    *,
    compress: bool = False,
    degrees: float | None = None,
    millimetres: float | None = None,
    remove: Words | None = None,
    remove_still: bool = False,
    scenery: bool | None = None,
    performer: str | None = None,
    to_layout: Layout | None = None,
    **options: Unpack[Options],
) -> Written:
    """Write a recording (.motion), .csv, .bvh, .glb, .wrl, .x3d, or .html for a browser."""
    with _working(path := Path(output)):
        request = request_of(motion, options)
        for option, value in (("--degrees", degrees), ("--millimetres", millimetres)):
            if value is not None and not 0.1 <= value <= 180:
                raise BadInput(f"{option} must be from 0.1 to 180, not {value:g}")
        if (request.units or request.up) and request.source is DIVE:
            raise BadInput("--units and --up say how to read a file; what is written has its own")

        from divesim.engine.formats.keyframes import Deviation
        from divesim.game.formats import export as writing

        tolerance = Deviation(math.radians(degrees or DEGREES), (millimetres or MILLIMETRES) / 1000)
        wanted = compress or degrees or millimetres
        choices = writing.Choices(
            tolerance if wanted else None, listed(remove), remove_still, scenery, to_layout
        )
        choices.check(path)
        motion = motion_of(request)
        if performer:
            one = motion.performers[_index_of(motion, performer)]
            events = tuple(each for each in motion.events if each.performer in ("", one.name))
            motion = replace(motion, performers=(one,), events=events)
        request.check_diver(choices.performers(motion, path))
        return Written(path, failures_of(motion), writing.export(motion, path, choices))


@type_checked
def plot(
    motion: Motion | Name,
    output: Name,
    *,
    only: Words | None = None,
    lines: Words | None = None,
    performer: str | None = None,
    **options: Unpack[Options],
) -> Written:
    """Save height, rotation, momentum, torques and more against time, as .csv, .png or .svg."""
    from divesim.game.viewing.plots import narrowed, plots_of, write_plots, writer_for

    with _working(path := Path(output)):
        writer_for(path)
        request = request_of(motion, options)
        motion = motion_of(request)
        request.check_diver(motion.performers)
        plots = plots_of(motion, _index_of(motion, performer))
        titles = [chosen("plot", title, plots) for title in listed(only)] or plots
        plots = {title: plots[title] for title in titles}
        kept = narrowed(plots, listed(lines)) if lines else plots
        if only and (emptied := [title for title in plots if title not in kept]):
            what = f"the plot {emptied[0]!r}, which --only asks for"
            raise BadInput(f"--lines leaves nothing of {what}")
        write_plots(path, motion, kept)
    return Written(path, failures_of(motion))


def request_of(motion: Motion | Name, options: Mapping[str, Any]) -> Request:
    """Gather a MOTION and its options into a Request."""
    readers: dict[str, Any] = {"place": place_of, "content": folders, "map": Path}
    readers |= {"diver": os.fspath, "pool": os.fspath, "units": str}
    given: dict[str, Any] = {
        "mapping" if key == "map" else key: readers[key](value) if key in readers else value
        for key, value in options.items()
        if value is not None
    }
    name, made = _named(motion)
    return Request(name, made=made, **given)


def _named(motion: Motion | Name) -> tuple[str, Motion | None]:
    if isinstance(motion, Motion):
        return motion.title.partition(": ")[0] or "this one", motion
    return os.fspath(motion), None


def _index_of(motion: Motion, performer: str | None) -> int:
    names = [each.name for each in motion.performers]
    return names.index(chosen("performer", performer, names)) if performer else 0


@contextmanager
def _working(output: Path | None) -> Iterator[set[Path]]:
    """Keep the output from replacing an input, and give the caller's esper world back after."""
    world = esper.current_world
    try:
        with guarding(output) as inputs:
            yield inputs
    finally:
        esper.switch_world(world)
