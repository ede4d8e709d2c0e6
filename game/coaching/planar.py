"""Hou's planar take-off: shanks, thighs, trunk and arms, standing on a mass and a spring.

The joint angles are given in time, and the paper's equation 0.9 gives the board's force N and its
height y: N = Σ m (g + ÿ) over the bodies, and N + K y + m̃ ÿ = 0. A point in the plane is a complex
number, upward + i forward.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.math.arrays import Floats
from divesim.engine.math.curves import smoothstep
from divesim.game.athlete.joints import AXES_NAMED, SEGMENTS, angles_of
from divesim.game.coaching.jump import HEIGHT_SCALE, OUT_OF_REACH
from divesim.game.control.rig import Rig
from divesim.game.dives.technique import Role, State
from divesim.game.solver.goals import ANY, SPRINGBOARD
from divesim.game.solver.search import Problem, evolve

BODIES = (("foot", "shank"), ("thigh",), ("pelvis", "chest", "head"), ("upper", "forearm", "hand"))
PIVOTS = ("foot_l", "shank_l", "thigh_l", "upper_arm_l")  # the segments whose joints they turn on
JOINTS = ("knee", "hip", "shoulder")
TURN = np.array([-1, 1, -1])  # how flexing each joint turns the body above it
# The last pose is the straight one of RISE, since the model has no spin.
POSES = (Role.STANCE, Role.ROCK, Role.RISE, Role.CROUCH, Role.RISE)

TICK = 0.008  # s
TIME = np.arange(-2 * TICK, 2.6, TICK)
# What is searched: m from the tip back to the feet; s for the dip, a pause, the rise, a pause and
# the crouch; then, for each joint, s before it extends; and s that it takes.
LEAST, MOST = np.array(
    [(0.1, 0.6), *[(0.2, 0.5), (0, 0.2)] * 2, (0.2, 0.6), *[(0, 0.3)] * 3, *[(0.1, 0.6)] * 3]
).T
GENERATIONS, SPREAD = 70, 0.1


class Curves(NamedTuple):
    """A take-off over time, from standing still to leaving the board."""

    time: Floats  # s, ending at 0
    force: Floats  # body weights
    deflection: Floats  # m, downward
    velocity: Floats  # m/s of the mass centre, upward
    knee: Floats  # degrees
    hip: Floats
    shoulder: Floats


class Jumps(NamedTuple):
    """Simulated jumps. Each array has a row for each timing and a column for each of TIME."""

    force: Floats
    deflection: Floats
    velocity: Floats
    angles: Floats  # rad, with a last axis of joints
    effort: Floats  # each joint's torque over its limit, likewise
    height: Floats  # m over the level board that the mass centre would reach, if let go
    extending: np.ndarray  # whether the knees' last move has begun

    def leaving(self) -> np.ndarray:
        """Return the index into TIME at which each jump leaves the board."""
        return (self.extending & (self.force <= 0)).argmax(axis=1)


def bends(angles: Floats) -> Floats:
    """Return the model's three joint angles from the full diver's. The model's trunk is rigid."""
    knee, hip, shoulder, waist = (
        angles[..., AXES_NAMED[f"{joint}_flexion"]].mean(axis=-1) for joint in (*JOINTS, "waist")
    )
    return np.stack([knee, hip + waist, shoulder], axis=-1)


class FourBodies:
    """The four-body model, with the rig's masses, strength and board, and the states' poses."""

    def __init__(self, rig: Rig, states: Sequence[State]) -> None:
        assert rig.board
        body, self._board = rig.body, rig.board
        poses = {state.role: state.pose for state in states}
        self._poses = bends(np.array([angles_of(poses[role]) for role in POSES]))
        self._muscles = rig.muscles[[AXES_NAMED[f"{joint}_flexion"][0] for joint in JOINTS]]
        sole = body.bounds[SEGMENTS.index(PIVOTS[0]), 0, 2]
        pivots = body.skeleton.joints[[SEGMENTS.index(name) for name in PIVOTS], 2]
        heights = body.skeleton.centres[:, 2]
        members = np.array([[name.startswith(parts) for name in SEGMENTS] for parts in BODIES])
        self._mass = members @ body.mass
        centres = members @ (body.mass * heights) / self._mass
        own = body.inertia[:, 1, 1] + body.mass * (heights - centres[:, None]) ** 2
        self._inertia = (members * own).sum(axis=1)
        # With every joint at 0 the arms hang down, so their reach is negative.
        self._reach, self._length = centres - pivots, np.diff(pivots, append=pivots[-1])
        self._ankle = pivots[0] - sole

    def optimised(self, start: Floats, random: np.random.Generator) -> Floats:
        """Search for the timing that jumps highest within the joints' limits and with no hop.

        A timing gives each searched value as a share of its range.
        """
        scale = np.array([HEIGHT_SCALE, 0.01, 0.005, 0.005, 0.005])
        bands = np.array([(OUT_OF_REACH, ANY), (SPRINGBOARD.lightest, ANY), *[(0, 1)] * 3])
        problem = Problem(lambda timings: self.measures(timings) / scale, *bands.T / scale)
        *_, (best, _) = itertools.islice(evolve(problem, start, SPREAD, random), GENERATIONS)
        return best

    def measures(self, timings: Floats) -> Floats:
        """Return each timing's height, least force before the press, and joints' peak efforts."""
        motion = self.motion(timings)
        leaving = motion.leaving()
        standing = np.arange(len(TIME)) <= leaving[:, None]
        height = motion.height[np.arange(len(timings)), leaving]
        lightest = motion.force.min(axis=1, where=~motion.extending, initial=1)
        effort = motion.effort.max(axis=1, where=standing[..., None], initial=0)
        return np.column_stack([height, lightest, effort])

    def curves(self, timing: Floats) -> Curves:
        motion = self.motion(timing[None])
        end = motion.leaving()[0] + 1
        force, deflection, velocity, angles = (rows[0, :end] for rows in motion[:4])
        return Curves(
            TIME[:end] - TIME[end - 1], force, deflection, velocity, *np.degrees(angles).T
        )

    def motion(self, timings: Floats) -> Jumps:
        back, spans, waits, takes = np.split(values(timings), [1, 6, 9], axis=1)
        ends = spans.cumsum(axis=1)
        moves = [(ends[:, [n]] - spans[:, [n]], spans[:, [n]]) for n in (0, 2, 4)]
        moves.append((ends[:, -1:] + waits, takes))
        angles = self._poses[0] + sum(
            change * smoothstep((TIME[:, None] - begin[:, None]) / span[:, None])
            for change, (begin, span) in zip(np.diff(self._poses, axis=0), moves, strict=True)
        )

        pitch = np.pad(angles * TURN, ((0, 0), (0, 0), (1, 0))).cumsum(axis=2)
        along = np.exp(1j * pitch)
        pivots = (along * self._length).cumsum(axis=2) - along * self._length
        centres = pivots + along * self._reach
        mass = self._mass.sum()
        centre = centres @ self._mass / mass
        rise, upright = abs(centre), (abs(centre) / centre)[..., None]  # the ankles keep balance
        pivots, centres, pitch = pivots * upright, centres * upright, pitch + np.angle(upright)

        levers = np.array([self._board.levers(each) for each in back[:, 0]])
        spring = 1 / (levers**2 / self._board.stiffness).sum(axis=1, keepdims=True)
        moving = mass + spring / (2 * np.pi * self._board.frequency()) ** 2
        rate, drive = np.sqrt(spring / moving), -mass * _rate(_rate(rise)) / moving
        phase = np.exp(1j * rate * TIME)
        swing = phase * (drive / phase).cumsum(axis=1) * TICK  # Duhamel's integral
        swung = swing.imag / rate
        board, lift = swung - mass * GRAVITY / spring, drive - rate**2 * swung
        velocity = swing.real - drive * TICK / 2 + _rate(rise)

        forces = self._mass * (GRAVITY + lift[..., None] + _rate(_rate(centres)))
        moments = self._inertia * _rate(_rate(pitch)) + (centres.conj() * forces).imag
        above = np.tri(len(BODIES))
        torque = (moments @ above - (pivots.conj() * (forces @ above)).imag)[..., 1:] * TURN / 2
        limit, fade = (
            np.where(torque > 0, self._muscles[name][:, 1], self._muscles[name][:, 0])
            for name in ("limit", "fade")
        )
        effort = (abs(torque) + fade * np.maximum(np.sign(torque) * _rate(angles), 0)) / limit
        height = self._ankle + board + rise + np.maximum(velocity, 0) ** 2 / (2 * GRAVITY)
        force = forces.real.sum(axis=2) / (mass * GRAVITY)
        extending = ends[:, -1:] + waits[:, :1] < TIME
        return Jumps(force, -board, velocity, angles, effort, height, extending)


def values(timings: Floats) -> Floats:
    """Convert timings from shares of each range to metres and seconds."""
    return LEAST + timings * (MOST - LEAST)


def _rate(samples: np.ndarray) -> np.ndarray:
    return np.gradient(samples, TICK, axis=1)
