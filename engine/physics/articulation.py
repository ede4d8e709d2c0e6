"""Articulated bodies, stepped by MuJoCo: one in a live world, or many side by side in a search."""

import logging
import os

import mujoco
import numpy as np
from mujoco.batch import Batch

from divesim.engine.ecs.bodies import (
    SERVO,
    Bodies,
    Joints,
    Skeleton,
)
from divesim.engine.ecs.schedule import GRAVITY, STEP
from divesim.engine.math.arrays import Bools, Floats, Ints, Poses
from divesim.engine.physics import momentum
from divesim.engine.physics.motors import MOTOR, drive

# By default, MuJoCo writes its warnings to a file in the working folder.
mujoco.set_mju_user_warning(logging.getLogger(__name__).debug)

FIRST = np.zeros(1, np.int32)  # the `ids` for an Articulation with a single copy
NO_MOTORS = np.zeros(0, MOTOR)


class Articulation:
    """Copies of one figure with a free root, and all that MuJoCo needs to step them.

    Other systems see it through `bodies` and `joints`. With no `motors`, its owner sets torques.
    """

    def __init__(
        self,
        model: mujoco.MjModel,
        start: Floats,
        copies: int = 1,
        motors: np.ndarray = NO_MOTORS,
        shift: tuple[float, float, float] = (0, 0, 0),
    ) -> None:
        """Set up the copies, all at the joint positions `start`.

        `shift` is the offset from model to world coordinates. Only `pose` applies it.
        """
        self.model, self.motors = model, motors
        self.segments = segments = segments_of(model)
        self.batch = batch = Batch(model, copies, nthread=min(copies, os.cpu_count() or 1))
        self.joints = Joints(
            servo=np.zeros((copies, model.nu), SERVO),
            angle=batch.bind("qpos")[:, 7 : 7 + model.nu],
            rate=batch.bind("qvel")[:, 6 : 6 + model.nu],
            torque=batch.bind("ctrl"),
        )
        self.bodies = bodies = Bodies(
            load=batch.bind("xfrc_applied")[:, segments],
            position=batch.bind("xipos")[:, segments],
            rotation=batch.bind("xmat").reshape(copies, -1, 3, 3)[:, segments],
            origin=batch.bind("xpos")[:, segments],
            spin=batch.bind("qvel")[:, 3:6],
            contact_force=batch.bind("qfrc_constraint")[:, :3],
            momentum=np.zeros(copies, momentum.MOMENTUM),
        )
        self.mass, self.inertia = model.body_mass[segments].copy(), _inertias(model)[segments]
        self.powered = np.ones(len(motors), bool)  # the axes whose motors work
        self.effort = np.zeros(copies)  # the largest torque so far, as a share of its limit
        self._root = (bodies.origin[:, 0], bodies.rotation[:, 0], batch.bind("qvel"))
        self._orientation = batch.bind("xquat")[:, segments]
        self._scratch = mujoco.MjData(model)
        self._owners = [model.body(root).name for root in model.body_rootid]
        self._shift = np.array(shift, float)

        batch.qpos = start
        batch.forward(stage=mujoco.mjtStage.mjSTAGE_POS)
        self._last = (bodies.position.copy(), bodies.rotation.copy())
        self._measure(np.arange(copies, dtype=np.int32))

    @property
    def memory(self) -> tuple[np.ndarray, ...]:
        """The arrays that a step depends on. Restoring a row of each rewinds that copy."""
        own = (self.joints.servo, self.effort, self.bodies.momentum, *self._last)
        return (self.batch.state, self.batch.warning, *own)

    @property
    def unstable(self) -> Bools:
        """A mask of the copies that diverged.

        MuJoCo resets those, and reports it only in its warning counters.
        """
        return self.batch.warning[..., 1].any(axis=1)

    def step(self, ids: Ints, loaded: bool = False) -> None:
        """Step the copies in `ids`. Pass `loaded` if an outside force acts, ending free flight."""
        joints, bodies = self.joints, self.bodies
        felt = (joints.servo, joints.angle, joints.rate)
        drive(ids, self.motors, self.powered, *felt, joints.torque, self.effort)
        self.batch.step(ids)
        self._measure(ids)
        touches = loaded, bodies.load, bodies.contact_force
        momentum.keep(ids, *touches, *self._root, GRAVITY, STEP, bodies.momentum)

    def poses(self, ids: Ints) -> tuple[Poses, Poses]:
        """Return these copies' poses after and before the last step, in arrays for all copies.

        It overwrites the poses in `bodies`, so read those first.
        """
        now = self.bodies.position, self._orientation
        before = now[0].copy(), now[1].copy()
        self.batch.forward(ids, stage=mujoco.mjtStage.mjSTAGE_POS)
        return now, before

    def remove_support(self, copies: Bools) -> None:
        """Move the model's mocap body, such as a platform, out of these copies' way."""
        self.batch.mocap_pos[copies, 0, 2] = -100

    def pose(self) -> tuple[Floats, Floats]:
        """Return the first copy's current position and orientation for every model body."""
        self._scratch.qpos = self.batch.state[0, 1 : 1 + self.model.nq]
        mujoco.mj_kinematics(self.model, self._scratch)
        return self._scratch.xipos + self._shift, self._scratch.xquat

    def touching(self) -> set[tuple[int, str]]:
        """Find what the segments touch in the last `pose`, by the name of its topmost body."""
        mujoco.mj_collision(self.model, self._scratch)
        pairs = self.model.geom_bodyid[self._scratch.contact.geom].tolist()
        return {
            (own - 1, self._owners[other])
            for one, two in pairs
            for own, other in ((one, two), (two, one))
            if 0 < own < self.segments.stop
        }

    def _measure(self, ids: Ints) -> None:
        bodies = self.bodies
        poses = (bodies.position, bodies.rotation, *self._last)
        momentum.measure(ids, self.mass, self.inertia, *poses, STEP, bodies.momentum)


def add_links(
    spec: mujoco.MjSpec, skeleton: Skeleton, mass: Floats, inertia: Floats
) -> list[mujoco.MjsBody]:
    """Add a MuJoCo body for each segment, in the rest pose, with no joint or shape yet."""
    links: list[mujoco.MjsBody] = []
    for at, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents, strict=True)):
        link = (links[parent] if links else spec.worldbody).add_body(
            name=name,
            pos=skeleton.joints[at] - (skeleton.joints[parent] if links else 0),
            mass=mass[at],
            ipos=skeleton.centres[at] - skeleton.joints[at],
            fullinertia=inertia[at][[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]],
            explicitinertial=True,
        )
        links.append(link)
    return links


def segments_of(model: mujoco.MjModel) -> slice:
    """Return the slice of the figure's bodies, which follow the world and precede any fixtures."""
    return slice(1, 1 + np.count_nonzero(model.body_rootid == 1))


def _inertias(model: mujoco.MjModel) -> Floats:
    """Return each body's inertia tensor in its own axes; MuJoCo stores only principal moments."""
    axes = np.zeros((model.nbody, 9))
    for matrix, quaternion in zip(axes, model.body_iquat, strict=True):
        mujoco.mju_quat2Mat(matrix, quaternion)
    principal = axes.reshape(-1, 3, 3)
    return np.einsum("bij,bj,bkj->bik", principal, model.body_inertia, principal)
