"""A passive body in a MuJoCo model. Its joints are springs and dampers, with stops."""

import mujoco
import numpy as np

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import about
from divesim.engine.physics.articulation import add_links
from divesim.game.athlete.anatomy import read
from divesim.game.athlete.body import anatomy_of, build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import AXES, angles_of
from divesim.game.athlete.model import add_person
from divesim.game.crash.dummy import scaled, skeleton_of
from divesim.game.crash.scene import Neck, Scene

# At a tone of 1, a joint resists a turn of this size with the torque of its static peak, and its
# damping is its stiffness times that long. Tuned by eye, so that the body sits up as if awake.
HOLDING_ANGLE, HOLDING_TIME = 1.0, 0.04  # rad, s
ARMATURE = 1e-3  # kg m², which keeps three hinges solvable when two of them line up
HULL_POINTS = 48  # of each segment's shape for contact
SOFT = [("thigh_l", "thigh_r"), ("chest", "thigh_l"), ("chest", "thigh_r")]  # they would jam


def skin_points(build: Diver) -> list[Floats]:
    """Return each segment's skin points, from its mass centre and in its own axes."""
    anatomy, skeleton = anatomy_of(build), build_body(build).skeleton
    quilt, vertices, joints = anatomy.quilt, anatomy.vertices, anatomy.joints
    owners = anatomy.segment[quilt.patch_of_triangle]
    return [
        (vertices[np.unique(quilt.triangles[owners == at])] - joints[at]) @ anatomy.turns[at] + arm
        for at, arm in enumerate(skeleton.joints - skeleton.centres)
    ]


def add_whole_body(spec: mujoco.MjSpec, scene: Scene, build: Diver) -> tuple[Skeleton, Floats]:
    """Add a passive body to a model, and return its skeleton and starting coordinates."""
    body, angles = build_body(build), angles_of(scene.pose)
    links, hinges = add_person(spec, build)
    for link, points in zip(links, skin_points(build), strict=True):
        spec.add_mesh(name=link.name, uservert=points.ravel(), maxhullvert=HULL_POINTS)
        link.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=link.name, pos=link.ipos)
    for one, other in SOFT:
        spec.add_exclude(bodyname1=one, bodyname2=other)

    usual = read("dummy")["build"]
    size = build.mass * build.height / (usual["mass"] * usual["height"])
    for hinge, axis, angle in zip(hinges, AXES, angles, strict=True):
        stiffness = size * np.mean(axis.torque) / HOLDING_ANGLE
        hinge.springref, hinge.armature = angle, ARMATURE
        hinge.stiffness[0] = scene.tone * stiffness
        hinge.damping[0] = max(scene.tone, 0.2) * stiffness * HOLDING_TIME
    return body.skeleton, np.r_[scene.hips, about((0, 1, 0), np.radians(scene.pitch)), angles]


def add_neck(spec: mujoco.MjSpec, neck: Neck, build: Diver) -> tuple[Skeleton, Floats]:
    """Add a head and neck to a model, and return their skeleton and starting coordinates.

    The torso is fixed in the vehicle. Each joint both turns and shifts on three axes.
    """
    usual, slices = read("dummy")["build"], read("dummy")["neck"].values()
    length, weight = build.height / usual["height"], build.mass / usual["mass"]
    skeleton = scaled(skeleton_of("neck"), length)
    mass = weight * np.array([each["mass"] for each in slices])
    inertia = weight * length**2 * np.array([each["inertia"] * np.eye(3) for each in slices])
    springs = [(mujoco.mjtJoint.mjJNT_SLIDE, each) for each in (neck.shear, neck.shear, neck.axial)]
    springs += [(mujoco.mjtJoint.mjJNT_HINGE, neck.bending)] * 3
    for link in add_links(spec, skeleton, mass, inertia)[1:]:
        for at, (kind, stiffness) in enumerate(springs):
            link.add_joint(
                type=kind,
                axis=np.eye(3)[at % 3],
                range=np.radians([-neck.range, neck.range]) * (at >= 3),
                stiffness=stiffness,
                damping=stiffness * neck.damping,
            )
    return skeleton, np.zeros(len(springs) * (len(mass) - 1))
