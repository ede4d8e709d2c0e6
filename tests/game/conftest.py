"""Motions that several tests study."""

import functools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.motion import Motion, Performer, Prop
from divesim.game.api.sources import Request, motion_of


@pytest.fixture(scope="session")
def performed():
    """A shipped dive's Motion, by its name."""
    return functools.cache(lambda name: motion_of(Request(name)))


@pytest.fixture(scope="session")
def parade():
    """Two stick figures and a ball on plain ground, at uneven times that start from 10 s.

    The first goes along +y at 2 m/s, and spins to its left once a second.
    """
    time = 10 + np.cumsum(np.r_[0, np.random.default_rng(0).uniform(0.01, 0.05, 100)])
    joints = np.array([(0, 0, 1), (0, 0.2, 0.1), (0, -0.2, 0.1), (0, 0, 1.5), (0.5, 0, 1.3)])
    tips = joints + np.array([(0, 0, 0), (0.2, 0, 0), (0.2, 0, 0), (0, 0, 0.2), (0.2, 0, 0)])
    names = ("Hips", "LeftFoot", "RightFoot", "Head", "Arm")
    skeleton = Skeleton(names, (-1, 0, 0, 0, 0), joints, joints, tips)

    def walker(name, colour, start, velocity, spin):
        turn = Rotation.from_rotvec(np.outer(time - 10, (0, 0, spin)))
        path = start + np.outer(time - 10, velocity)
        position = path[:, None] + joints @ turn.as_matrix().mT
        orientation = turn.as_quat(scalar_first=True)[:, None].repeat(len(names), axis=1)
        return Performer(name, skeleton, position, orientation, colour)

    first = walker("Zoë", "#ff2010", (0, 0, 0), (0, 2, 0), 2 * np.pi)
    second = walker("Bo", "#1020ff", (3, 1, 0), (0, 0, 0), 0)
    held = first.position[:, 4:] + np.array([0, 0, 0.3]), first.orientation[:, 4:]
    ball = Prop("ball", np.array([(0.5, 0.3, 0.3)]), *held, "ellipsoid", "#10e010")
    return Motion(time, (first, second), (ball,), title="Parade")
