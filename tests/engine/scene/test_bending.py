import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Figure, Skeleton
from divesim.engine.scene.bending import Bending
from divesim.engine.scene.shapes import band

LINK, LEVEL = 0.6, 3.0
PRESSED = np.cumsum([0.14, 0.09, 0.08, 0.07, 0.04])  # rad, each link's slope; the tip is 0.9 m down


def strip_after(slopes, fraction):
    """A strip from 5 m behind the tip, on links that took these slopes in their last step."""
    joints = np.array([(LINK * link, 0, LEVEL) for link in range(-5, 0)])
    skeleton = Skeleton(tuple("abcde"), tuple(range(-1, 4)), joints, joints)
    figure = Figure.posed(skeleton, joints, np.tile((1, 0, 0, 0), (5, 1)))
    turns = Rotation.from_rotvec(np.outer(slopes, (0, 1, 0)))
    figure.move_to(joints, turns.as_quat(scalar_first=True))
    edge = np.linspace((-5, 0, LEVEL), (0, 0, LEVEL), 51)
    bending = Bending(band(edge, np.add(edge, (0, 0.5, 0)), 1.0))
    bending.follow(figure, fraction)
    return bending.mesh


@pytest.mark.parametrize("fraction", [0, 0.5, 1])
def test_a_bent_mesh_keeps_to_its_links_and_has_no_corners(fraction):
    mesh = strip_after(PRESSED, fraction)
    x, _, z = mesh.vertices.T
    corners_x = LINK * (np.cumsum([0, *np.cos(fraction * PRESSED)]) - 5)
    corners_z = LEVEL - LINK * np.cumsum([0, *np.sin(fraction * PRESSED)])
    miss = np.abs(z - np.interp(x, corners_x, corners_z))
    assert miss.max() < 0.011
    assert miss[x > -1].max() < 0.006

    faces = mesh.vertices.reshape(-1, 4, 3)
    along = faces[:, 1] - faces[:, 0]
    assert np.abs(np.diff(np.arctan2(along[:, 2], along[:, 0]))).max() < PRESSED[0] / 5
    assert np.abs((mesh.normals[::4] * along).sum(axis=1)).max() < 0.002
