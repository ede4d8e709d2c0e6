"""Calspan's layout: each segment's centre and its angles, both measured from the vehicle."""

from pathlib import Path

import numpy as np

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.formats.crash.angles import angles_of, cosines, flip_z_axis
from divesim.engine.formats.crash.sheet import Sheet, write_sheet
from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import matrices, quaternions_of
from divesim.engine.motion import Performer
from divesim.engine.runtime.files import name_of


def read(sheet: Sheet, skeleton: Skeleton, z_down: bool | None) -> tuple[Floats, Performer]:
    """Return the times and the poses.

    If `z_down` is None, z is taken as down when the body is upside down in its own axes.
    """
    time, position, angles = sheet.poses.frames(skeleton.names)
    axes = cosines(angles).mT
    if z_down is None:
        parents = list(skeleton.parents[1:])
        posed = position[:, 1:] - position[:, parents]
        at_rest = skeleton.centres[1:] - skeleton.centres[parents]
        heights = np.vecdot(axes[..., 2][:, parents], posed)
        z_down = heights.mean(axis=0) @ at_rest[:, 2] < 0
    if z_down:
        position, axes = flip_z_axis(position, axes)
    return time, Performer(name_of(sheet.poses.text.path), skeleton, position, quaternions_of(axes))


def write(path: Path, time: Floats, performer: Performer) -> None:
    """Write a Calspan table, with z down as that program has it."""

    def poses(frames: slice) -> tuple[Floats, Floats]:
        axes = matrices(performer.orientation[frames])
        position, axes = flip_z_axis(performer.position[frames], axes)
        return position, angles_of(axes.mT)

    write_sheet(path, [], time, performer.skeleton.names, poses)
