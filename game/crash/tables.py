"""Calspan and UCIN tables as Motions, and Motions as such tables."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from divesim.engine.formats.crash import calspan, ucin
from divesim.engine.formats.crash.sheet import Sheet, Units, key, read_sheet, unit_named
from divesim.engine.motion import Motion, Performer
from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.files import name_of, replacing
from divesim.game.athlete.diver import Diver
from divesim.game.crash.dummy import as_dummy, in_skin, skeleton_of, ucin_models, usual_build
from divesim.game.crash.framing import framed
from divesim.game.crash.neck import is_neck, neck_motion
from divesim.game.mocap.sizing import axis_named, metres_in
from divesim.game.motion.performers import diver_of

MARGIN = 0.3  # m about the segments' centres that the cameras hold
SIZES = 0.35, 1.45  # times the 50th-percentile man's, between which a body is a person's


def read_table(
    path: Path,
    units: Units,
    layout: str | None = None,
    up: str | None = None,
    build: Diver | None = None,
    bones: bool = False,
) -> Motion:
    """Read a crash table. A human gets a skin of this build, unless `bones` are asked for."""
    z_down, build = _z_down(up), build or usual_build()
    sheet = read_sheet(path, units)
    models = ucin_models(set(map(key, sheet.poses.cells("segment"))))
    declared = ucin.declaration(sheet, models)
    if layout == "ucin" or (declared and not layout):
        time, own = ucin.read(sheet, models, units, bool(z_down))
    elif declared:
        what = "only a UCIN table declares its segments: read it with --layout ucin"
        raise sheet.poses.text.fault(declared[0].line, what)
    elif layout:
        time, own = calspan.read(sheet, skeleton_of("body"), z_down)
        _doubt_units(sheet, own)
    else:
        raise BadInput(f"{path}: say how its angles are meant: --layout calspan or ucin")

    if is_neck(own) and not bones:
        motion = neck_motion(time, own, build)
    else:
        drawn = own if bones else in_skin(own, build)
        motion = framed(Motion(time, (drawn,)), own.position, MARGIN)
    return replace(motion, title=name_of(path))


def write_table(motion: Motion, path: Path, layout: str) -> None:
    performer, *others = motion.performers
    if others:
        raise BadInput("a crash table holds one body: choose it with --performer")
    own = performer.original or performer
    if layout == "calspan" and own.skeleton.names != skeleton_of("body").names:
        if not diver_of(performer):
            raise BadInput(f"a Calspan table holds a human, and {own.name} is not one; try ucin")
        own = as_dummy(performer)
    with replacing(path) as temporary:
        {"calspan": calspan.write, "ucin": ucin.write}[layout](temporary, motion.time, own)


def size_of(performer: Performer) -> float:
    """Return a performer's size relative to its rest pose, by the gaps between segment centres."""
    parents = np.maximum(performer.skeleton.parents, 0)
    posed, rest = (
        np.linalg.norm(centres - centres[..., parents, :], axis=-1).sum(axis=-1)
        for centres in (performer.position, performer.skeleton.centres)
    )
    return float(posed.max() / rest)


def units_of(length: str | None, angle: str | None, time: str | None) -> Units:
    """Read the units that were typed for a table."""
    units = {"length": metres_in(length)} if length else {}
    if angle:
        units["angle"] = unit_named("--angle-units", "angle", angle)
    if time:
        units["time"] = unit_named("--time-units", "time", time)
    return units


def _z_down(up: str | None) -> bool | None:
    if up and axis_named(up) not in ("z", "-z"):
        raise BadInput(f"for a crash table, --up takes z or -z, not {up!r}")
    return axis_named(up) == "-z" if up else None


def _doubt_units(sheet: Sheet, performer: Performer) -> None:
    if not SIZES[0] < (size := size_of(performer)) < SIZES[1]:
        what = f"this body is {size:.2g} times the size of a man's: check --units"
        doubt = sheet.poses.text.fault(sheet.poses.lines[0], what)
        logging.getLogger(__name__).warning("%s", doubt)
