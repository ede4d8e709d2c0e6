"""UCIN's layout: each segment's angles, and its joint's shift, measured from its parent."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.formats.crash.angles import OVER, angles_of, cosines, flip_z_axis
from divesim.engine.formats.crash.sheet import (
    Row,
    Sheet,
    Table,
    Units,
    headings,
    in_inches,
    key,
    write_sheet,
)
from divesim.engine.formats.crash.text import quoted
from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import matrices, quaternions_of
from divesim.engine.motion import MOST_THINGS, Performer
from divesim.engine.motion.figures import tips
from divesim.engine.runtime.files import name_of

POINTS = [[f"{point}_{axis}" for axis in "xyz"] for point in ("joint", "center", "tip")]
SEGMENTS = ("segment", "parent", *POINTS[0], *POINTS[1], *POINTS[2])  # the columns
LONGEST_NAME = 60


class Model(NamedTuple):
    skeleton: Skeleton
    # Each segment's turn from the rest pose when all angles are 0: (n, 3, 3), or one for all.
    zero: Floats = np.eye(3)


def declaration(sheet: Sheet, models: Mapping[str, Model]) -> list[Row]:
    """Return the rows from a `model` line or segments header on; other tables have none."""
    for at, row in enumerate(sheet.above):
        names = [name for name in headings(row) if name]
        if {"segment", "parent"} <= set(names) or names in (["model", x] for x in models):
            return sheet.above[at:]
    return []


def read(
    sheet: Sheet, models: Mapping[str, Model], units: Units, z_down: bool
) -> tuple[Floats, Performer]:
    """Return the times and the poses, with each segment in the axes of the model's rest pose."""
    table, declared = sheet.poses, declaration(sheet, models)
    if not declared:
        what = f"a row of `model` and one of {', '.join(models)}, or a table of segments,"
        raise table.text.fault(1, f"a UCIN table declares its segments: put {what} at the top")
    if "parent" in headings(declared[0]):
        model = Model(_skeleton(Table(table.text, declared, SEGMENTS, units, table.mark), z_down))
    else:
        model = models[headings(declared[0])[-1]]
    names = model.skeleton.names
    blanks = ["" if key(name) == key(names[0]) else "0" for name in table.cells("segment")]
    for axis in "xyz":  # a joint that does not shift may be left blank, but not the root's place
        table.rewrite(axis, (x or y for x, y in zip(table.cells(axis), blanks, strict=True)))
    time, shifts, angles = table.frames(names)
    # UCIN's matrix is the transpose of equation 6, and so this one has the child's axes as columns.
    relative = cosines(angles)
    if z_down:
        shifts, relative = flip_z_axis(shifts, relative)
    position, axes = forward_kinematics(model, shifts, relative)
    return time, Performer(name_of(table.text.path), model.skeleton, position, quaternions_of(axes))


def forward_kinematics(model: Model, shifts: Floats, relative: Floats) -> tuple[Floats, Floats]:
    """Return centres and axes by equations 7 and 8, transposed. The root's shift is its centre."""
    joints, centres = model.skeleton.joints, model.skeleton.centres
    links = list(enumerate(model.skeleton.parents))[1:]
    absolute = relative.copy()
    for child, parent in links:
        absolute[:, child] = absolute[:, parent] @ relative[:, child]
    position, axes = shifts.copy(), absolute @ model.zero
    for child, parent in links:
        joint = position[:, parent] + axes[:, parent] @ (joints[child] - centres[parent])
        joint += np.einsum("fij,fj->fi", absolute[:, parent], shifts[:, child])
        position[:, child] = joint + axes[:, child] @ (centres[child] - joints[child])
    return position, axes


def write(path: Path, time: Floats, performer: Performer) -> None:
    """Write a UCIN table that declares its segments, so that the rest pose is the zero pose."""
    skeleton = performer.skeleton
    joints, centres, parents = skeleton.joints, skeleton.centres, list(skeleton.parents[1:])

    def poses(frames: slice) -> tuple[Floats, Floats]:
        position, axes = performer.position[frames], matrices(performer.orientation[frames])
        relative, shifts, back = axes.copy(), position.copy(), axes[:, parents].mT
        relative[:, 1:] = back @ axes[:, 1:]
        joint = position + np.einsum("fsij,sj->fsi", axes, joints - centres)
        shifts[:, 1:] = np.einsum("fsij,fsj->fsi", back, joint[:, 1:] - position[:, parents])
        shifts[:, 1:] -= joints[1:] - centres[parents]
        return shifts, angles_of(relative)

    # A name keeps only its letters and digits, so a spreadsheet finds no formula in it.
    names = [key(name)[: LONGEST_NAME - 10] or "segment" for name in skeleton.names]
    names = [f"{name}_{at}" if names.count(name) > 1 else name for at, name in enumerate(names)]
    points = in_inches(np.hstack([joints, centres, tips(skeleton)])).tolist()
    declared = zip(names, ["", *(names[parent] for parent in parents)], points, strict=True)
    rows = [SEGMENTS, *([name, parent, *row] for name, parent, row in declared), []]
    write_sheet(path, rows, time, names, poses)


def _skeleton(table: Table, z_down: bool) -> Skeleton:
    names, fault = table.cells("segment"), table.text.fault
    if len(names) > MOST_THINGS:
        raise fault(table.lines[MOST_THINGS], f"there can be at most {MOST_THINGS:,} segments")
    index: dict[str, int] = {}
    parents = []
    for line, name, parent in zip(table.lines, names, table.cells("parent"), strict=True):
        if not (key(name) and name.isprintable() and len(name) <= LONGEST_NAME):
            raise fault(line, f"a segment needs a name of 1 to {LONGEST_NAME} letters or digits")
        if key(name) in index:
            raise fault(line, f"{name} is declared twice")
        if not index and key(parent):
            raise fault(line, "the first segment is the root, so its parent must be left empty")
        if index and key(parent) not in index:
            raise fault(line, f"the parent must be a segment above this one, not {quoted(parent)}")
        parents.append(index.get(key(parent), -1))
        index[key(name)] = len(index)
    points = (table.numbers("length", *columns) * OVER**z_down for columns in POINTS)
    return Skeleton(tuple(names), tuple(parents), *points)
