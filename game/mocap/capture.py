"""Reading BVH as a Motion: in metres, on the ground, and on a diver's body if it is human."""

import math
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from divesim.engine.formats import bvh_poses
from divesim.engine.motion import Motion, Performer
from divesim.engine.motion.figures import at_frames, leaves, tips, transformed, world_points
from divesim.engine.runtime.errors import BadInput
from divesim.game.athlete.diver import Diver
from divesim.game.mocap import sizing
from divesim.game.mocap.humanoid import Humanoid, Marks, find_humanoid
from divesim.game.mocap.mapping import mapped_humanoid
from divesim.game.mocap.retarget import ON_FLOOR, fitted, retarget
from divesim.game.motion.performers import COLOURS

FEW_FRAMES = 9.5  # a second; captures have 10 or more, so a lower rate is likely to be a mistake


class Capture(NamedTuple):
    motion: Motion  # on the file's own skeletons
    humanoids: list[Humanoid | None]  # for each performer
    assumed: str  # what the file left to be guessed


def on_body(capture: Capture, diver: Diver) -> Motion:
    """Put each human of a capture on this diver's body, fitted to their length of leg."""
    motion, humanoids, _ = capture
    performers = tuple(
        retarget(humanoid, fitted(diver, humanoid)) if humanoid else own
        for own, humanoid in zip(motion.performers, humanoids, strict=True)
    )
    return replace(motion, performers=performers)


def read_capture(
    path: Path,
    units: str | None = None,
    up: str | None = None,
    floor: float | None = None,  # in the file's units
    mapping: Path | None = None,
    fps: float | None = None,
) -> Capture:
    """Read a BVH file into the world's units and axes, working out what is not given."""
    if floor is not None and not abs(floor) < 1e9:
        raise BadInput(f"--floor takes a height in the file's units, not {floor:g}")
    motion = bvh_poses.read(path, fps)
    found = [
        mapped_humanoid(x, mapping) if mapping else find_humanoid(x) for x in motion.performers
    ]
    person = next(filter(None, found), None)
    size = person.height if person else max(map(_size, motion.performers))
    unit = units or (sizing.units_of_person if person else sizing.units_of_thing)(size)
    axis = sizing.axis_named(up or (sizing.up_of(person) if person else "y"))
    metres = sizing.metres_in(unit)

    performers = [
        replace(transformed(each, sizing.AXES[axis], metres), colour=colour)
        for each, colour in zip(motion.performers, cycle(COLOURS))
    ]
    performers = [_posed(x) if known else x for x, known in zip(performers, found, strict=True)]
    assumed = []
    if not units:
        word = unit if unit in sizing.UNITS else f"{unit} m"
        assumed.append(f"units of {word}, which make it {size * metres:.2f} m in size (--units)")
    if not up:
        assumed.append(f"{axis.upper()} up (--up)")
    if floor is None:
        level = min(map(_lowest, performers, found))
        floor = level / metres if abs(level) > ON_FLOOR else 0.0
        assumed += [f"the floor at {floor:.4g} (--floor)"] if floor else []
    if floor:
        performers = [transformed(x, np.eye(3), shift=(0, 0, -floor * metres)) for x in performers]
    if not fps and len(motion.time) > 1 and (rate := 1 / motion.time[1]) < FEW_FRAMES:
        assumed.append(f"only {rate:.3g} frames a second, as its Frame Time says (--fps)")
    if not all(found):
        assumed.append("that the skeleton is not a human's (--map)")
    return Capture(
        replace(motion, performers=tuple(performers)),
        [known and Humanoid(x, known.joints) for x, known in zip(performers, found, strict=True)],
        f"assumed {'; '.join(assumed)}" if assumed else "",
    )


def _size(performer: Performer) -> float:
    """Return the rest pose's bounding-box diagonal, as a size that needs no up axis."""
    return math.hypot(*np.ptp(Marks(performer).rest, axis=0))


def _lowest(performer: Performer, known: Humanoid | None) -> float:
    if known:
        return float(Humanoid(performer, known.joints).lowest().min())
    ends = leaves(performer.skeleton)
    heights = performer.position, world_points(performer, ends, tips(performer.skeleton)[ends])
    return float(min(each[..., 2].min() for each in heights))


def _posed(performer: Performer) -> Performer:
    """Replace the first frame with the second, if the first is only a reference pose.

    The leap between them would show in every velocity. `original` keeps all the frames.
    """
    steps = np.linalg.norm(np.diff(performer.position[:7], axis=0), axis=-1).max(axis=1)
    if len(steps) < 6 or steps[0] < max(8 * steps[1:].max(), 0.15):
        return performer
    frames = np.arange(len(performer.position)).clip(min=1)
    return replace(at_frames(performer, frames), original=performer)
