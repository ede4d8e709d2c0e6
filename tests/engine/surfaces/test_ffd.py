import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.surfaces.ffd import Bend, Deformation, lattice_around
from divesim.engine.surfaces.nurbs import grid

RADIUS = 0.05
_z, _angle = grid(np.linspace(-0.3, 0.3, 61), np.linspace(0, 2 * np.pi, 12, endpoint=False)).T
TUBE = np.c_[RADIUS * np.cos(_angle), RADIUS * np.sin(_angle), _z]


def bent(rotation_vector):
    """The tube's rings, with its upper half turned about its middle."""

    def share(places):
        return np.clip(places[:, 2] / 0.2 + 0.5, 0, 1)

    joints = np.zeros((2, 3))
    bend = Bend(np.ones(len(TUBE), bool), 0.02, share, share, 0, np.zeros_like)
    skeleton = Skeleton(("lower", "upper"), (-1, 0), joints, joints)
    turns = np.array([np.eye(3)] * 2)
    deformation = Deformation(skeleton, joints, turns, TUBE, (_z > 0).astype(int), [bend])
    axes = Rotation.from_rotvec([[0, 0, 0], rotation_vector], degrees=True).as_matrix()
    return deformation.points(joints, axes).reshape(61, 12, 3)


def test_an_undeformed_lattice_leaves_points_where_they_are():
    points = np.random.default_rng(0).normal(size=(200, 3))
    np.testing.assert_allclose(lattice_around(points, 0.7).at(points), points, atol=1e-12)


@pytest.mark.parametrize("turn", [(0, 0, 0), (140, 0, 0), (0, -90, 0), (0, 0, 170), (40, 60, -80)])
def test_the_ends_of_a_bent_tube_move_rigidly(turn):
    rings, straight = bent(turn), TUBE.reshape(61, 12, 3)
    turned = straight @ Rotation.from_rotvec(turn, degrees=True).as_matrix().T
    np.testing.assert_allclose(rings[:15], straight[:15], atol=1e-12)
    np.testing.assert_allclose(rings[-15:], turned[-15:], atol=1e-12)


@pytest.mark.parametrize("turn", [(140, 0, 0), (0, 0, 170), (40, 60, -80)])
def test_a_bent_or_twisted_tube_keeps_its_thickness_and_does_not_tear(turn):
    rings = bent(turn)
    radii = np.linalg.norm(rings - rings.mean(axis=1, keepdims=True), axis=2)
    np.testing.assert_allclose(radii, RADIUS, rtol=0.02)
    assert np.linalg.norm(np.diff(rings, axis=0), axis=2).max() < 0.025
