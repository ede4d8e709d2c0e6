"""A head and seven vertebrae on a rigid torso, shown inside a translucent body."""

from dataclasses import replace

import numpy as np

from divesim.engine.formats.crash.sheet import key
from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import about, multiply
from divesim.engine.motion import Motion, Performer, Prop, Shape
from divesim.engine.motion.figures import world_points
from divesim.game.athlete.body import build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import HEAD, SEGMENTS
from divesim.game.crash.framing import framed
from divesim.game.motion.performers import diver_performer

CHAIN = ("c7", "c6", "c5", "c4", "c3", "c2", "c1", "head")
NAPE = np.array([-0.006, 0, -0.028])  # m from a diver's neck joint to the joint under C7
BONE = "#fff6dc"
# Each part of a vertebra: its shape, its size and its offset in m, and its tilt in radians. By eye.
PARTS: dict[str, tuple[Shape, tuple[float, ...], tuple[float, ...], float]] = {
    "vertebrae": ("cylinder", (0.02, 0.026, 0.013), (0, 0, 0), 0.0),
    "spinous processes": ("ellipsoid", (0.044, 0.02, 0.009), (-0.026, 0, -0.005), -0.25),
}


def is_neck(performer: Performer) -> bool:
    return tuple(map(key, performer.skeleton.names[1:])) == CHAIN


def neck_motion(time: Floats, neck: Performer, build: Diver) -> Motion:
    body = build_body(build).skeleton
    rest = body.centres + neck.skeleton.joints[1] - body.joints[HEAD] - NAPE
    movers = np.where(np.arange(len(SEGMENTS)) == HEAD, len(CHAIN), 0)
    whole = diver_performer(
        neck.name, build, world_points(neck, movers, rest), neck.orientation[:, movers]
    )
    whole = replace(whole, look=whole.look | {"clear": True}, original=neck)

    bones, props = slice(1, len(CHAIN)), []
    for name, (shape, size, offset, tilt) in PARTS.items():
        position = world_points(neck, bones, neck.skeleton.centres[bones] + offset)
        turns = multiply(neck.orientation[:, bones], about((0, 1, 0), tilt))
        props.append(Prop(name, np.tile(size, (len(CHAIN) - 1, 1)), position, turns, shape, BONE))
    motion = Motion(time, (whole,), tuple(props))
    return framed(motion, neck.position[:, [1, -1]], margin=0.15, style="side")
