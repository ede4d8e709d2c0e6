"""The springboard on its stand, as links in the diver's MuJoCo model."""

from dataclasses import dataclass, field, replace

import esper
import mujoco
import numpy as np

from divesim.engine.ecs.bodies import Figure, Skeleton
from divesim.engine.ecs.schedule import GRAVITY, STEP, Stage, World
from divesim.engine.math.arrays import Floats
from divesim.engine.motion.recorder import Tag
from divesim.engine.physics import system as physics
from divesim.engine.physics.articulation import Articulation
from divesim.engine.physics.beam import LINKS, Beam, Chain
from divesim.game.apparatus.board import Board

WIDTH, THICKNESS = 0.5, 0.05  # m
SOLID = 0.2  # m thick for contacts, as feet from a hurdle fall half the true thickness in a step
MIDDLE = 0.385  # of the length, from the back to fulcrum 5; model-labelled
NUMBER_STEP = 0.072  # m between the numbers on the stand
RATED_AT = 7.5  # the fulcrum at which a board's stiffness is given
DEEPEST_SAG = 0.33  # m under a diver standing still, beyond which the board is too soft for them


def fulcrum_place(board: Board, fulcrum: float) -> float:
    """Return the fulcrum's distance from the back of the board, in metres."""
    return MIDDLE * board.length - NUMBER_STEP * (fulcrum - 5)


def chain_of(board: Board, fulcrum: float) -> Chain:
    """Return the board as a chain of sprung links, at this fulcrum setting."""
    beam = Beam(board.length, board.mass, 1.0, MIDDLE * board.length, board.taper)
    rated = beam.on(fulcrum_place(board, RATED_AT), STEP).tip_stiffness()
    beam = replace(beam, rigidity=board.stiffness / rated)
    return beam.on(fulcrum_place(board, fulcrum), STEP)


def add_board(stand: mujoco.MjsBody, board: Board, chain: Chain) -> None:
    """Add the board's links and springs to `stand`, whose origin is at the top of the tip.

    The springs are preloaded so that the bare board lies level.
    """
    overhang = chain.link * LINKS
    _add_plank(stand, -board.length, -overhang)
    drag = board.damping / (np.pi * chain.frequency())  # s, for damping in step with stiffness
    preload = np.degrees(GRAVITY * chain.own_moments() / chain.stiffness)
    link = stand
    for index in range(LINKS):
        link = link.add_body(
            name=f"board_{index}",
            pos=(chain.link if index else -overhang, 0, 0),
            mass=chain.mass[index],
            ipos=(chain.centre[index], 0, 0),
            inertia=np.full(3, chain.inertia[index]),
            explicitinertial=True,
        )
        hinge = link.add_joint(
            axis=(0, 1, 0), springref=-preload[index], armature=chain.armature[index]
        )
        hinge.stiffness[0], hinge.damping[0] = chain.stiffness[index], drag * chain.stiffness[index]
        _add_plank(link, 0, chain.link)


def sag(chain: Chain, weight: float, back: float) -> Floats:
    """Return the hinges' angles at rest under a weight `back` metres from the tip."""
    return weight * chain.levers(back) / chain.stiffness


def _skeleton(chain: Chain, level: float) -> Skeleton:
    """Return the links' skeleton, from fulcrum to tip, with joints and centres in the top face."""
    joints = np.array([(x, 0, level) for x in chain.hinges - chain.link * LINKS])
    return Skeleton(
        names=tuple(f"board_{index}" for index in range(LINKS)),
        parents=tuple(range(-1, LINKS - 1)),
        joints=joints,
        centres=joints + np.outer(chain.centre, (1, 0, 0)),
    )


@dataclass
class Springboard:
    """The springboard component, on the entity whose Figure is the board's links."""

    spec: Board
    fulcrum: float
    chain: Chain
    level: float  # m
    deflection: Floats = field(default_factory=lambda: np.zeros(1))  # m, of the tip, downward


class DeflectionSystem(esper.Processor):
    def process(self, step: float) -> None:
        for _, (board, figure) in esper.get_components(Springboard, Figure):
            w, _, y, _ = figure.orientation[-1]
            to_tip = board.chain.link - board.chain.centre[-1]
            board.deflection[0] = board.level - figure.position[-1, 2] + to_tip * 2 * w * y


def install(world: World) -> None:
    world.add(Stage.PHYSICS, DeflectionSystem())


def spawn(articulation: Articulation, board: Springboard, name: str) -> int:
    tag = Tag(name, (board.chain.link, WIDTH, THICKNESS))
    return physics.spawn_fixture(articulation, _skeleton(board.chain, board.level), board, tag)


def _add_plank(body: mujoco.MjsBody, back: float, front: float) -> None:
    body.add_geom(
        type=mujoco.mjtGeom.mjGEOM_BOX,
        size=((front - back) / 2, WIDTH / 2, SOLID / 2),
        pos=((front + back) / 2, 0, -SOLID / 2),
        contype=0,
    )
