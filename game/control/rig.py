"""The diver and the platform or board as a MuJoCo model, with the strength of each joint."""

import copy
from dataclasses import dataclass, replace

import mujoco
import numpy as np

from divesim.engine.ecs.schedule import GRAVITY, STEP
from divesim.engine.math.arrays import Floats
from divesim.engine.physics.articulation import Articulation, segments_of
from divesim.engine.physics.beam import Chain
from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.board import Board
from divesim.game.apparatus.pool import DECK_LEVEL, Pool
from divesim.game.apparatus.springboard import DEEPEST_SAG, add_board, chain_of
from divesim.game.athlete.body import Body, build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import SEGMENTS
from divesim.game.athlete.model import add_person
from divesim.game.athlete.muscles import muscles_of
from divesim.game.dives.dive import Dive
from divesim.game.dives.fulcrum import fulcrum_for

# Inertia on each hinge, in steps of its damping: the least that keeps an explicit servo stable at
# the highest gains a state may ask for. It is internal, so it leaves the momentum alone.
ARMATURE = 0.85
FRICTION = 1.1  # bare skin on a non-slip mat
# The contact stiffens from nothing over this depth. With MuJoCo's default, the force jumps as the
# feet leave, and the momentum then depends on where in a step that happens.
MAT_GIVE = 0.006  # m
GRIP = 30  # friction this much stiffer than the mat, or a foot that stands alone creeps and turns
PAD_RADIUS = 0.012  # m
DECK_REACH = 12.0  # m behind the water that are solid


@dataclass(frozen=True)
class Rig:
    body: Body
    model: mujoco.MjModel
    muscles: np.ndarray  # one MOTOR for each axis
    height: float  # m, the diver's
    level: float  # m, the top of the platform or the board
    board: Chain | None

    def articulated(self, start: Floats, copies: int = 1, lane: float = 0.0) -> Articulation:
        """Create copies of the diver in a starting position, `lane` metres to the left."""
        return Articulation(self.model, start, copies, self.muscles, (0, lane, 0))

    def weighing(self, share: float) -> "Rig":
        """Return the rig with the diver's mass scaled by `share` and the strength unchanged."""
        if share == 1:
            return self
        model = copy.copy(self.model)
        model.body_mass[segments_of(model)] *= share
        model.body_inertia[segments_of(model)] *= share
        mujoco.mj_setConst(model, mujoco.MjData(model))
        return replace(self, model=model)


def build_rig(diver: Diver, dive: Dive, pool: Pool) -> Rig:
    body, muscles = build_body(diver), muscles_of(diver)
    spec = mujoco.MjSpec()
    spec.compiler.degree = True
    spec.memory = 1 << 20
    spec.option.timestep = STEP
    spec.option.gravity = (0, 0, -GRAVITY)
    spec.option.tolerance = 1e-7
    spec.option.disableflags = mujoco.mjtDisableBit.mjDSBL_ISLAND
    spec.default.geom.friction[0] = FRICTION
    spec.default.geom.solimp[:3] = (0, 0.95, MAT_GIVE)
    if dive.runs:
        spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
        spec.option.impratio = GRIP
    _add_diver(spec, diver, muscles, dive.runs)
    place, chain = dive.place, None
    support = "board" if place.springboard else "platform"
    # The stand can be moved, so that a search can take it away from a diver in flight.
    stand = spec.worldbody.add_body(name=support, mocap=True, pos=(0, 0, place.height))
    if place.springboard:
        chain = _checked_chain(diver, pool.board, fulcrum_for(dive, diver, pool))
        add_board(stand, pool.board, chain)
    else:
        size, centre = np.array(place.size), np.array(place.centre)
        stand.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=size / 2, pos=centre - stand.pos)
    _add_basin(spec, pool)
    return Rig(body, spec.compile(), muscles, diver.height, place.height, chain)


def _add_basin(spec: mujoco.MjSpec, pool: Pool) -> None:
    """Add the floor, and the deck behind the water with its wall."""
    floor = spec.worldbody.add_body(name="floor", pos=(0, 0, -pool.depth))
    floor.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1), contype=0)
    half = np.array([DECK_REACH, pool.width, pool.depth + DECK_LEVEL]) / 2
    centre = -pool.overhang - half[0], 0, DECK_LEVEL - half[2]
    deck = spec.worldbody.add_body(name="deck", pos=centre)
    deck.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=half, contype=0)


def pads(body: Body, segment: str) -> Floats:
    """Return the centres of a sole's or a palm's contact spheres, from its joint, heel first."""
    index = SEGMENTS.index(segment)
    low, high = body.bounds[index] - body.skeleton.joints[index]
    if segment.startswith("foot"):
        along = low[0] + (high[0] - low[0]) * np.array([0.1, 0.5, 0.87])
        return np.array([(x, 0, low[2] + PAD_RADIUS) for x in along])
    inward = -np.sign(body.skeleton.joints[index, 1]) * body.radii[index].min()
    return np.array([(0, inward, z) for z in low[2] * np.array([0.0, 0.8])])


def sole_width(body: Body) -> float:
    """Return how far a sole bears weight to each side of its middle line, in metres."""
    low, high = body.bounds[SEGMENTS.index("foot_l")]
    return float(high[1] - low[1]) / 3


def _checked_chain(diver: Diver, board: Board, fulcrum: float) -> Chain:
    """Return the board's chain, or raise BadInput if it sags too far under this diver."""
    chain = chain_of(board, fulcrum)
    if (sag := diver.mass * GRAVITY / chain.tip_stiffness()) > DEEPEST_SAG:
        raise BadInput(
            f"a diver of {diver.mass:g} kg is too heavy for this board at fulcrum {fulcrum:g}: "
            f"it sags {sag:.2f} m under them, and the limit is {DEEPEST_SAG} m"
        )
    return chain


def _add_diver(spec: mujoco.MjSpec, diver: Diver, muscles: np.ndarray, stepping: bool) -> None:
    body, (links, hinges) = build_body(diver), add_person(spec, diver)
    for link, name, radii in zip(links, SEGMENTS, body.radii, strict=True):
        # With no affinity of its own, a segment meets the surroundings and no other segment.
        if name.startswith(("foot", "hand")):
            points = pads(body, name)
            if stepping and name.startswith("foot"):
                # Two feet can balance on a line of pads each, but one foot alone needs its width.
                across = np.array([0, sole_width(body), 0])
                points = np.vstack([points[[0, -1]] + across, points[[0, -1]] - across])
            for pad in points:
                link.add_geom(size=(PAD_RADIUS, 0, 0), pos=pad, conaffinity=0)
        else:
            radius = radii.min()
            size = (radius, max(radii[2] - 2 * radius, 0.01), 0)
            link.add_geom(
                type=mujoco.mjtGeom.mjGEOM_CAPSULE, size=size, pos=link.ipos, conaffinity=0
            )
    for hinge, muscle in zip(hinges, muscles, strict=True):
        hinge.armature = ARMATURE * STEP * muscle["damping"]
        spec.add_actuator(trntype=mujoco.mjtTrn.mjTRN_JOINT, target=hinge.name)
