"""The starting stance and the shape of the entry pose, as the controller needs them."""

from dataclasses import dataclass

import mujoco
import numpy as np

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.math.arrays import Floats
from divesim.engine.physics.articulation import segments_of
from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.springboard import sag
from divesim.game.athlete.joints import AXES, AXES_NAMED, SEGMENTS, angles_of
from divesim.game.control.rig import PAD_RADIUS, Rig, pads
from divesim.game.dives.technique import State
from divesim.game.rules.number import DiveNumber

EDGE_MARGIN = 0.025  # m from the platform's edge back to the nearest pad
LEAST_SOLE = 0.03  # m along the platform from heel to tip


@dataclass(frozen=True)
class Stance:
    start: Floats  # the model's position coordinates
    segments: tuple[int, int]  # the feet or the hands
    pads: Floats  # (2, 3) m from the left one's joint, its heel and its tip
    axes: tuple[int, int]  # the ankles or the wrists, which keep the balance
    toward: float  # the sign of x toward the toes or the fingers
    footing: tuple[float, float]  # m from the joint that way, where the platform can push
    mark: float  # m along x, of the left ankle


def take_stance(rig: Rig, number: DiveNumber, state: State) -> Stance:
    """Stand the diver flat at the edge in the state's pose, with the mass centre at its lean."""
    support, joint = ("hand", "wrist") if number.armstand else ("foot", "ankle")
    left, right = (SEGMENTS.index(f"{support}_{side}") for side in "lr")
    axes = AXES_NAMED[f"{joint}_flexion"]
    toward = -number.facing if number.armstand else number.facing
    points = pads(rig.body, f"{support}_l")
    ends = points[[0, -1]]
    if not number.armstand and toward < 0:
        points = points[1:]  # with the back to the water, the heels are over the edge

    margin = EDGE_MARGIN + state.run_up * rig.height
    data = mujoco.MjData(rig.model)
    angles, bends = np.split(data.qpos[7:], [len(AXES)])
    angles[:] = angles_of(state.pose)
    if number.armstand:
        angles[axes] = -np.pi / 2
    heading = np.array([1.0, 0, 0, 0] if toward > 0 else [0, 0, 0, 1.0])
    pitch = np.pi if number.armstand else 0.0

    def pad_places() -> Floats:
        tipped = np.array([np.cos(pitch / 2), 0, np.sin(pitch / 2), 0])
        mujoco.mju_mulQuat(data.qpos[3:7], tipped, heading)
        mujoco.mj_kinematics(rig.model, data)
        mujoco.mj_comPos(rig.model, data)
        return data.xpos[left + 1] + points @ data.xmat[left + 1].reshape(3, 3).T

    for _ in range(20):
        sole = np.subtract(*pad_places()[[-1, 0]])
        if abs(sole[0]) < LEAST_SOLE:
            raise BadInput(f"in {state.name!r}, the {support} must point along the platform")
        pitch += np.arctan(sole[2] / sole[0]) + _slope(rig, bends, margin)
        places = pad_places()
        ahead, _, above = data.subtree_com[1] - data.xpos[left + 1]
        if rig.board:
            back = places[:, 0].max() + margin - data.subtree_com[1, 0]
            bends[:] = sag(rig.board, rig.body.mass.sum() * GRAVITY, back)
        if state.lean is not None:
            # Lifting the toes or the fingers tips the body toward them.
            angles[axes] += lifting(number) * (state.lean - ahead * toward) / above
    low, high = rig.muscles["range"][axes[0]]
    if not low <= angles[axes[0]] <= high or above <= 0:
        raise BadInput(f"the {joint}s cannot balance the pose of {state.name!r} at that lean")
    footing = (places[[0, -1], 0] - data.xpos[left + 1, 0]) * toward
    data.qpos[[0, 2]] += (_toe_spot(rig, bends, margin) - places[places[:, 0].argmax()])[[0, 2]]
    start = data.qpos.copy()
    mujoco.mj_kinematics(rig.model, data)
    mark = data.body("foot_l").xpos[0]
    return Stance(start, (left, right), ends, (axes[0], axes[1]), toward, tuple(footing), mark)


def _slope(rig: Rig, bends: Floats, back: float) -> float:
    """Return the board's slope `back` metres from its tip, or 0 on a platform."""
    return float(bends[rig.board.levers(back) > 0].sum()) if rig.board else 0.0


def _toe_spot(rig: Rig, bends: Floats, back: float) -> Floats:
    """Return where the pad nearest the water rests, on a platform or on a board that sags."""
    spot = np.array([-back, 0, rig.level + PAD_RADIUS])
    if rig.board:
        slopes, lengths = bends.cumsum(), rig.board.levers(back).clip(0, rig.board.link)
        spot += np.array([np.cos(slopes) - 1, 0 * slopes, -np.sin(slopes)]) @ lengths
    return spot


def lifting(number: DiveNumber) -> int:
    """Return the sign of the balancing joint's angle that lifts the toes or the fingers."""
    return -1 if number.armstand else 1


def shape_of(rig: Rig, pose: dict[str, float]) -> tuple[float, float, float]:
    """Return a pose's somersault inertia, and its reach below and above its mass centre."""
    data = mujoco.MjData(rig.model)
    data.qpos[7 : 7 + len(AXES)] = angles_of(pose)
    mujoco.mj_kinematics(rig.model, data)
    mujoco.mj_comPos(rig.model, data)
    segments = segments_of(rig.model)
    axes = data.xmat[segments].reshape(-1, 3, 3)
    height = data.xipos[segments, 2] - data.subtree_com[1, 2]
    extent = np.linalg.norm(axes[:, 2] * rig.body.radii, axis=1)
    inertia = data.cinert[segments, 1].sum()
    return float(inertia), float((extent - height).max()), float((extent + height).max())
