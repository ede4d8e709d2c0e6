"""A person's segments and hinges in a MuJoCo model, for a diver or a crash dummy."""

import mujoco
import numpy as np

from divesim.engine.physics.articulation import add_links
from divesim.game.athlete.body import build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import AXES
from divesim.game.athlete.muscles import ranges_of


def add_person(
    spec: mujoco.MjSpec, diver: Diver
) -> tuple[list[mujoco.MjsBody], list[mujoco.MjsJoint]]:
    """Add a link for each segment and a hinge for each axis, with no shapes, springs or motors."""
    body = build_body(diver)
    links = add_links(spec, body.skeleton, body.mass, body.inertia)
    links[0].add_freejoint()
    ranges = ranges_of(diver) if spec.compiler.degree else np.radians(ranges_of(diver))
    hinges = [
        links[axis.segment].add_joint(name=axis.name, axis=axis.direction, range=limits)
        for axis, limits in zip(AXES, ranges, strict=True)
    ]
    return links, hinges
