"""Writers with a row for each frame: pose tables, and BVH."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from divesim.engine.formats.digits import blocks, printed
from divesim.engine.formats.joints import branches, changes, local_poses
from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import continuous, matrices
from divesim.engine.motion import Motion, Performer, Prop
from divesim.engine.motion.figures import Y_UP, transformed

CENTIMETRES = 100  # in a metre
LOCKED = 1e-4  # the cosine of the middle angle below which the outer ones cannot be told apart
# The somersault first and the twist last, so that the small tilt is the angle that can lock.
POSITIONS, ROTATIONS = "Xposition Yposition Zposition", "Xrotation Zrotation Yrotation"
# Blender's importer takes a unit for a metre and a frame for one of its own, whatever a file says.
BLENDER = 'To import this BVH file into Blender, set Scale to 0.01 and tick "Update Scene FPS".'


def pose_table(motion: Motion) -> Iterator[str]:
    """Yield CSV text with a row for each segment and each part of a prop, in each frame."""
    names = [name for each in motion.performers for name in _names(motion, each)]
    for prop in motion.props:
        parts = range(1, len(prop.size) + 1)
        names += [f"{prop.name}:{part}" for part in parts] if len(parts) > 1 else [prop.name]
    things: tuple[Performer | Prop, ...] = (*motion.performers, *motion.props)
    turns = [continuous(each.orientation) for each in things]
    endings = tuple(x for name in names for x in (f",{_cell(name)},", *"," * 6, "\n"))
    yield "time,name,x,y,z,qw,qx,qy,qz\n"
    for frames in blocks(len(motion.time), len(endings)):
        position = np.concatenate([each.position[frames] for each in things], axis=1)
        orientation = np.concatenate([each[frames] for each in turns], axis=1)
        time = np.broadcast_to(motion.time[frames, None, None], (*position.shape[:2], 1))
        rows = np.concatenate([time, position, orientation], axis=2)
        yield printed(rows.reshape(len(rows), -1), endings, 7)


def bvh(motion: Motion) -> Iterator[str]:
    """Yield a BVH file's text, in centimetres with y up, and with a ROOT for each performer."""
    motion = _evenly_timed(motion)
    columns: list[Floats] = []
    yield "HIERARCHY\n"
    for performer in motion.performers:
        yield from _hierarchy(motion, transformed(performer, Y_UP, CENTIMETRES), columns)
    frames = len(motion.time)
    step = np.ptp(motion.time) / (frames - 1) if frames > 1 else 1 / 30
    yield f"MOTION\nFrames: {frames}\nFrame Time: {step:.10f}\n"
    endings = (*" " * (3 * len(columns) - 1), "\n")
    for rows in blocks(frames, len(endings)):
        yield printed(np.hstack([each[rows] for each in columns]), endings, 4)
    logging.getLogger(__name__).warning(BLENDER)


def _hierarchy(motion: Motion, performer: Performer, columns: list[Floats]) -> Iterator[str]:
    """Yield a performer's HIERARCHY text, and add each joint's channels to `columns`."""
    skeleton, children = performer.skeleton, branches(performer.skeleton)
    assert skeleton.tips is not None
    ends = skeleton.tips - skeleton.joints
    translation, rotation = local_poses(performer)
    slides = changes(translation / CENTIMETRES)
    names = [re.sub(r"[\s{}\x00-\x1f]", "_", name) or "_" for name in _names(motion, performer)]

    def offset(place: Floats) -> str:
        return "OFFSET {:.5f} {:.5f} {:.5f}".format(*place.round(5) + 0)

    def joint(at: int, pad: str) -> Iterator[str]:
        is_root = skeleton.parents[at] < 0
        yield f"{pad}{'ROOT' if is_root else 'JOINT'} {names[at]}\n{pad}{{\n"
        # Some readers add a root's offset to its channels, and others replace it.
        yield f"{pad}\t{offset(translation[0, at] * (not is_root))}\n"
        placed = is_root or slides[at]
        yield f"{pad}\tCHANNELS {f'6 {POSITIONS}' if placed else 3} {ROTATIONS}\n"
        columns.extend([translation[:, at]] * int(placed) + [_angles(rotation[:, at])])
        for child in children[at]:
            yield from joint(child, pad + "\t")
        if not children[at]:
            yield f"{pad}\tEnd Site\n{pad}\t{{\n{pad}\t\t{offset(ends[at])}\n{pad}\t}}\n"
        yield f"{pad}}}\n"

    for root in children[-1]:
        yield from joint(root, "")


def _angles(rotation: Floats) -> Floats:
    """Return degrees about x, z and y, continuous through whole turns and gimbal lock.

    The twist is chosen first. Whichever it is, the others then make up the rotation exactly.
    """
    axes = matrices(rotation)
    cosine, sine = axes[:, 0, 0], axes[:, 0, 2]
    free = np.hypot(cosine, sine) > LOCKED
    last_free = np.maximum.accumulate(np.arange(len(free)) * free)
    twist = np.unwrap(np.arctan2(sine, cosine)[last_free], period=np.pi)
    cos, sin = np.cos(twist)[:, None], np.sin(twist)[:, None]
    side, front = cos * axes[..., 0] + sin * axes[..., 2], cos * axes[..., 2] - sin * axes[..., 0]
    somersault = np.unwrap(np.arctan2(-front[:, 1], front[:, 2]))
    tilt = np.unwrap(np.arctan2(-axes[:, 0, 1], side[:, 0]))
    return np.degrees(np.c_[somersault, tilt, twist])


def _evenly_timed(motion: Motion) -> Motion:
    """Return the motion, resampled at about its median step if its steps are uneven."""
    steps = np.diff(motion.time)
    if not len(steps) or np.ptp(steps) < 1e-3 * steps.mean():
        return motion
    count = min(round(steps.sum() / np.median(steps)), 4 * len(steps)) + 1
    time = np.linspace(motion.time[0], motion.time[-1], count)
    performers = []
    for each in motion.performers:
        position, orientation = zip(*(motion.pose(each, moment) for moment in time), strict=True)
        performers.append(
            replace(each, position=np.array(position), orientation=np.array(orientation))
        )
    return Motion(time, tuple(performers))


def _names(motion: Motion, performer: Performer) -> list[str]:
    prefix = f"{performer.name}:" if len(motion.performers) > 1 else ""
    return [prefix + name for name in performer.skeleton.names]


def _cell(name: str) -> str:
    """Escape a name as a CSV cell that a spreadsheet will not take for a formula."""
    name = re.sub(r"^(?=\s*[-+=@])", "'", name)
    return '"{}"'.format(name.replace('"', '""')) if re.search(r'[",;\r\n\t]', name) else name
