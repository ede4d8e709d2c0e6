"""Converting a BVH file's channels to each joint's pose in each frame."""

import logging
from pathlib import Path

import numpy as np

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.formats.bvh_text import Bvh, Joint, parse
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.motion import Motion, Performer
from divesim.engine.runtime.errors import printable
from divesim.engine.runtime.files import name_of
from divesim.engine.runtime.kernels import kernel

_ROTATION, _SCALE = 3, 6  # where each kind of channel starts
_EVEN = 1e-3  # the share by which scales may differ and still be one


def read(path: Path, fps: float | None = None) -> Motion:
    """Read a performer for each ROOT, in the file's units and axes. Positions are the joints'."""
    bvh = parse(path, fps)
    joints = bvh.joints
    kinds = np.array([kind for joint in joints for kind in joint.channels], dtype=np.int64)
    firsts = np.cumsum([0] + [len(joint.channels) for joint in joints])
    if np.abs(bvh.values[:, kinds >= _SCALE] - 1).max(initial=0) > _EVEN:
        _resize(bvh, kinds, firsts, path)
    values = bvh.values
    if not len(values):  # only a skeleton, which is shown in its zero pose
        values, firsts = np.empty((1, 0)), np.zeros_like(firsts)
    parents = np.array([joint.parent for joint in joints])
    offsets = np.array([joint.offset for joint in joints])
    position, orientation = _pose(values, kinds, firsts, parents, offsets, _adds(bvh, firsts))

    roots = np.flatnonzero(parents < 0).tolist()
    performers: list[Performer] = []
    for start, end in zip(roots, [*roots[1:], len(joints)], strict=True):
        name = joints[start].name.partition(":")[0] if len(roots) > 1 else name_of(path)
        if any(name == each.name for each in performers):
            name += f" {len(performers) + 1}"
        prefix = f"{name}:" if len(roots) > 1 else ""
        skeleton = _skeleton(joints[start:end], start, prefix)
        performers.append(
            Performer(name, skeleton, position[:, start:end], orientation[:, start:end])
        )
    return Motion(bvh.step * np.arange(len(values)), tuple(performers), title=name_of(path))


def _skeleton(joints: list[Joint], first: int, prefix: str) -> Skeleton:
    parents = tuple(max(joint.parent - first, -1) for joint in joints)
    places = np.array([joint.offset for joint in joints])
    for child, parent in enumerate(parents[1:], start=1):
        places[child] += places[parent]
    names = tuple(joint.name.removeprefix(prefix) for joint in joints)
    return Skeleton(names, parents, places, places, places + [joint.end for joint in joints])


def _resize(bvh: Bvh, kinds: Ints, firsts: Ints, path: Path) -> None:
    """Apply each joint's scale to everything below it, if that leaves the bones rigid."""
    sizes: dict[int, float] = {-1: 1.0}
    unused = []
    for at, joint in enumerate(bvh.joints):
        own = slice(firsts[at], firsts[at + 1])
        values, inherited = bvh.values[:, own], sizes[joint.parent]
        scales = values[:, kinds[own] >= _SCALE]
        even = scales.shape[1] == 3 and np.ptp(scales) < _EVEN * scales.min()
        sizes[at] = inherited * float(scales[0, 0]) if even else 0
        if not 1e-6 <= sizes[at] <= 1e6:
            sizes[at] = inherited
            if np.abs(scales - 1).max(initial=0) > _EVEN:
                unused.append(joint.name)
        values[:, kinds[own] < _ROTATION] *= inherited
        joint.offset = tuple(inherited * x for x in joint.offset)
        joint.end = tuple(sizes[at] * x for x in joint.end)
    if unused:
        what = "%s: a scale that is uneven, changing or absurd is not used, as at %s"
        logging.getLogger(__name__).warning(what, path, printable(unused[0]))


def _adds(bvh: Bvh, firsts: Ints) -> bool:
    """Return whether position channels add to the offsets, as when replacing would shrink bones."""
    shrunk = []
    for joint, first in zip(bvh.joints, firsts.tolist(), strict=False):
        placing = {first + at: kind for at, kind in enumerate(joint.channels) if kind < _ROTATION}
        replaced = sum(abs(joint.offset[kind]) for kind in placing.values())
        if replaced and joint.parent >= 0 and len(bvh.values):
            shrunk.append(np.abs(bvh.values[0, list(placing)]).sum() < replaced / 4)
    return 2 * sum(shrunk) > len(shrunk) + 1  # one joint alone may be hips that start at 0


@kernel
def _pose(
    values: Floats, kinds: Ints, firsts: Ints, parents: Ints, offsets: Floats, adds: bool
) -> tuple[Floats, Floats]:
    position = np.empty((len(values), len(parents), 3))
    orientation = np.empty((len(values), len(parents), 4))
    for frame in range(len(values)):
        at, turn = position[frame], orientation[frame]
        for joint, parent in enumerate(parents):
            for i in range(4):
                turn[joint, i] = turn[parent, i] if parent >= 0 else i == 0
            w, x, y, z = turn[joint, 0], turn[joint, 1], turn[joint, 2], turn[joint, 3]
            for i in range(3):
                at[joint, i] = offsets[joint, i]
            for column in range(firsts[joint], firsts[joint + 1]):
                kind, value = kinds[column], values[frame, column]
                if kind < _ROTATION:
                    at[joint, kind] = value + adds * offsets[joint, kind]
                elif kind < _SCALE and value:
                    # Multiply by a turn about axis i, where i, j and k are in cyclic order.
                    cos, sin = np.cos(value * np.pi / 360), np.sin(value * np.pi / 360)
                    i, j, k = 1 + kind % 3, 1 + (kind + 1) % 3, 1 + (kind + 2) % 3
                    a, b, c, d = turn[joint, 0], turn[joint, i], turn[joint, j], turn[joint, k]
                    turn[joint, 0], turn[joint, i] = cos * a - sin * b, cos * b + sin * a
                    turn[joint, j], turn[joint, k] = cos * c + sin * d, cos * d - sin * c
            if parent >= 0:
                a, b, c = at[joint, 0], at[joint, 1], at[joint, 2]
                p, q, r = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
                at[joint, 0] = at[parent, 0] + a + w * p + y * r - z * q
                at[joint, 1] = at[parent, 1] + b + w * q + z * p - x * r
                at[joint, 2] = at[parent, 2] + c + w * r + x * q - y * p
    return position, orientation
