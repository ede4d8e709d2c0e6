"""The controller component. The window runs it on one diver and the solver on many."""

from collections.abc import Sequence

import esper
import numpy as np

from divesim.engine.ecs.bodies import Bodies, Joint, Joints, Parts, RigidBody
from divesim.engine.ecs.schedule import GRAVITY, STEP, Stage, World
from divesim.engine.math.arrays import Ints
from divesim.engine.physics.articulation import FIRST
from divesim.game.athlete.joints import angles_of
from divesim.game.control import servos
from divesim.game.control.rig import Rig, sole_width
from divesim.game.control.senses import (
    FEET,
    FEET_FIRST,
    HEAD_FIRST,
    SENSES,
    SETTING,
    SHANKS,
    THIGHS,
    sense,
)
from divesim.game.control.stance import lifting, shape_of, take_stance
from divesim.game.dives.technique import State, Until
from divesim.game.rules.number import DiveNumber


class Controller:
    """The state machines of copies of a diver, each with a technique of its own.

    It reads a figure's Bodies and Joints, and writes only the joints' servos.
    """

    def __init__(
        self, rig: Rig, number: DiveNumber, states: Sequence[State], copies: int = 1
    ) -> None:
        stance = take_stance(rig, number, states[0])
        self.start = stance.start  # the model's position coordinates
        self.supports = stance.segments  # the feet, or the hands
        entry = next((state for state in states if state.until.water == 0), states[-1])
        inertia, below, above = shape_of(rig, entry.pose)
        hip, knee, ankle = rig.body.skeleton.joints[[THIGHS[0], SHANKS[0], FEET[0]], 2]
        facts = {
            "step": STEP,
            "gravity": GRAVITY,
            "level": rig.level,
            "direction": number.direction,
            "start_pitch": np.pi * number.armstand,
            "start_yaw": np.pi * (stance.toward < 0),
            "somersault": np.pi * number.half_somersaults,
            "twist": np.pi * number.half_twists,
            "weight": rig.body.mass.sum() * GRAVITY,
            "supports": stance.segments,
            "pads": stance.pads,
            "balancers": stance.axes,
            "lifting": lifting(number),
            "toward": stance.toward,
            "footing": stance.footing,
            "sole_width": sole_width(rig.body),
            "height": rig.height,
            "thigh": hip - knee,
            "shank": knee - ankle,
            "ankle_height": ankle,
            "entry_inertia": inertia,
            "entry_reach": above if number.head_first else below,
            "facing": number.facing,
            "entering": HEAD_FIRST if number.head_first else FEET_FIRST,
            "radii": rig.body.radii,
        }
        self.setting = np.array([tuple(facts[name] for name in SETTING.names or ())], SETTING)
        self.muscles = rig.muscles
        self.techniques = np.tile(compiled(states), (copies, 1))
        self.senses = np.zeros(copies, SENSES)
        self.senses["time"] = -2 * STEP  # senses run a step behind the physics
        self.progress = np.zeros(copies, servos.PROGRESS)
        self.progress["origin"] = stance.start[7 : 7 + len(rig.muscles)]
        self.progress["mark"] = stance.mark

    @property
    def memory(self) -> tuple[np.ndarray, ...]:
        """The arrays that the next action depends on, each with a row for each copy."""
        return self.senses, self.progress

    @property
    def state(self) -> int:
        """The number of the state that the first copy is in."""
        return int(self.progress["state"][0])

    def observe(self, ids: Ints, bodies: Bodies) -> None:
        """Update the senses of the copies in `ids`."""
        poses = (bodies.position, bodies.rotation, bodies.origin)
        sense(ids, self.setting, *poses, bodies.contact_force, bodies.momentum, self.senses)

    def act(self, ids: Ints, bodies: Bodies, joints: Joints) -> None:
        """Advance the state machines of the copies in `ids`, and set their joints' servos."""
        fixed = (self.setting, self.muscles, self.techniques)
        felt = (joints.angle, joints.rate, bodies.spin)
        servos.control(ids, *fixed, self.senses, *felt, self.progress, joints.servo)

    def load(self, techniques: np.ndarray) -> None:
        """Give the first copies these compiled techniques."""
        self.techniques[: len(techniques)] = techniques

    def replace_state(self, state: np.ndarray, joints: Joints) -> None:
        """Replace the first copy's current state, and blend to it from the present pose."""
        progress = self.progress[0]
        progress["origin"], progress["began"] = joints.angle[0], self.senses["time"][0]
        self.techniques[0, self.state] = state

    def set_cues(self, state: int, until: Until) -> None:
        """Change the cues that end the state with this number."""
        self.techniques["until"][:, state] = _limits(until)
        self.techniques["at_least"][:, state] = until.at_least

    def misjudge(self, angle: float) -> None:
        """Aim for a somersault that is longer by this angle, in radians."""
        self.setting["somersault"] += angle


def compiled(states: Sequence[State]) -> np.ndarray:
    """Turn states into the table that the state machine reads."""
    table = np.zeros(len(states), servos.STATE)
    for row, state in zip(table, states, strict=True):
        row["pose"] = angles_of(state.pose)
        row["arc"] = angles_of(state.arc)
        row["delay"] = np.degrees(angles_of(state.delay))
        for name in ("blend", "stiffness", "damping", "steer", "sway", "square"):
            row[name] = getattr(state, name)
        for name in ("lean", "stride", "reach"):
            row[name] = np.nan if (value := getattr(state, name)) is None else value
        row["on"] = {"left": 0, "right": 1, None: np.nan}[state.on]
        row["until"], row["at_least"] = _limits(state.until), state.until.at_least
    return table


def _limits(until: Until) -> list[float]:
    limits = ((getattr(until, cue), factor) for cue, factor in servos.CUES.items())
    return [np.inf if x is None or x is False else x * factor for x, factor in limits]


class ControlSystem(esper.Processor):
    """Senses each diver's RigidBody components, and sets the servos of their Joint components."""

    def __init__(self) -> None:
        self._bodies, self._joints = Parts(RigidBody), Parts(Joint)

    def process(self, step: float) -> None:
        with_bodies, with_joints = self._bodies.by_figure(), self._joints.by_figure()
        for entity, controller in esper.get_component(Controller):
            if entity in with_bodies:
                bodies, _ = with_bodies[entity]
                controller.observe(FIRST, bodies)
                if entity in with_joints:
                    controller.act(FIRST, bodies, with_joints[entity][0])


def install(world: World) -> None:
    world.add(Stage.CONTROL, ControlSystem())
