"""The 50th-percentile crash dummy, and conversions between its segments and a diver's."""

from functools import cache
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.formats.crash.sheet import key
from divesim.engine.formats.crash.ucin import Model, forward_kinematics
from divesim.engine.math.quaternions import matrices, rotate, slerp
from divesim.engine.motion import Performer
from divesim.engine.motion.figures import tips, world_points
from divesim.engine.surfaces.quilt import MIRROR
from divesim.game.athlete.anatomy import read
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import SEGMENTS
from divesim.game.mocap.humanoid import find_humanoid, named_humanoid
from divesim.game.mocap.retarget import fitted, retarget

# For each of a diver's segments, the dummy's that moves it.
_LIMBS = {"upper_arm": "upper_arm", "forearm": "lower_arm", "thigh": "upper_leg"}
_LIMBS |= {"shank": "lower_leg", "foot": "foot"}
MOVERS = {"pelvis": "lower_torso", "chest": "upper_torso", "head": "head"} | {
    f"{own}_{side}": f"{other}_{side}" for own, other in _LIMBS.items() for side in "lr"
}


def usual_build() -> Diver:
    """Give the build of the 50th-percentile man."""
    return Diver(**read("dummy")["build"])


@cache
def skeleton_of(table: str, without: tuple[str, ...] = ()) -> Skeleton:
    """Build a dummy skeleton from its table. A left-out segment's child takes over its joint."""
    entries, rows = read("dummy")[table], list[tuple[Any, ...]]()
    for name, entry in entries.items():
        if entry.get("parent") in without:
            entry = entry | {part: entries[entry["parent"]][part] for part in ("parent", "joint")}
        points = np.array([entry["joint"], entry["centre"], entry.get("tip", entry["centre"])])
        parent = entry.get("parent", "")
        if name not in without:
            rows.append((name, parent, points))
            rows += [(_right(name), _right(parent), points * MIRROR)] * (_right(name) != name)
    names, parents, places = zip(*rows, strict=True)
    indices = tuple(names.index(parent) if parent else -1 for parent in parents)
    return Skeleton(names, indices, *np.swapaxes(places, 0, 1) / 1000)


def scaled(skeleton: Skeleton, size: float) -> Skeleton:
    points = skeleton.joints, skeleton.centres, tips(skeleton)
    return Skeleton(skeleton.names, skeleton.parents, *size * np.array(points))


def ucin_models(present: set[str]) -> dict[str, Model]:
    """Return the UCIN models for a table that has these segments."""
    models = {}
    for name, entry in read("dummy")["ucin"].items():
        absent = (x for x in entry.get("optional", ()) if present.isdisjoint((x, _right(x))))
        skeleton = skeleton_of(entry["of"], tuple(absent))
        zero = entry.get("zero", {})
        zero = zero | {_right(segment): angle for segment, angle in zero.items()}
        pitch = [[-zero.get(segment, 0)] for segment in skeleton.names]
        models[name] = Model(skeleton, Rotation.from_euler("y", pitch, degrees=True).as_matrix())
    return models


def in_skin(performer: Performer, build: Diver) -> Performer:
    """Retarget a performer onto this build, fitted to its legs, if its names or shape are human."""
    spelt = {key(name): name for name in performer.skeleton.names}
    movers = {own: spelt[other] for own, other in MOVERS.items() if other in spelt}
    if {own for own in MOVERS if not own.startswith("foot")} <= movers.keys():
        humanoid = named_humanoid(performer, movers)
    elif found := find_humanoid(performer):
        humanoid = found
    else:
        return performer
    if humanoid.leg < 0.01:  # m
        return performer
    return retarget(humanoid, fitted(build, humanoid), on_ground=False)


def as_dummy(performer: Performer) -> Performer:
    """Convert a diver's motion to Calspan's 15 segments, keeping the hips in place."""
    skeleton = skeleton_of("body")
    sources = {other: own for own, other in MOVERS.items()}
    sources |= {"center_torso": "chest", "neck": "head"}
    turns = performer.orientation[:, [SEGMENTS.index(sources[name]) for name in skeleton.names]]
    turns[:, 1] = slerp(turns[:, 0], turns[:, 2], np.array(0.5))

    axes, shifts = matrices(turns), np.zeros((*turns.shape[:2], 3))
    hips = world_points(performer, np.arange(1), performer.skeleton.joints[:1])[:, 0]
    shifts[:, 0] = hips + rotate(turns[:, 0], skeleton.centres[0] - skeleton.joints[0])
    axes[:, 1:] = axes[:, list(skeleton.parents[1:])].mT @ axes[:, 1:]
    position, _ = forward_kinematics(Model(skeleton), shifts, axes)
    return Performer(performer.name, skeleton, position, turns)


def _right(name: str) -> str:
    return f"{name[:-2]}_r" if name.endswith("_l") else name
