import numpy as np
import pytest

from divesim.engine.scene.shapes import box, card, reverse, tube
from divesim.engine.surfaces.mass import cone_volumes


def volume(mesh):
    return cone_volumes(mesh.vertices[mesh.triangles]).sum()


def test_rows_of_corners_make_several_boxes_that_face_outward():
    boxes = box([(0, 0, 0), (5, 5, 5)], [(1, 2, 3), (6, 6, 7)], 1.0)
    assert volume(boxes) == pytest.approx(6 + 2)
    assert volume(reverse(boxes)) == pytest.approx(-8)


def test_tubes_from_one_point_keep_their_radius_and_face_outward():
    ends = np.array([(0, 0, 2), (3, 4, 0)])
    tubes = tube((0, 0, 0), ends, 0.1, 1.0, sides=4)
    axes = (tubes.vertices - 0.1 * tubes.normals).reshape(2, -1, 3)
    np.testing.assert_allclose(np.cross(axes, ends[:, None]), 0, atol=1e-12)
    # With no caps, the cones from a point on the axis fill two thirds of each square prism.
    assert volume(tubes) == pytest.approx(2 / 3 * 2 * 0.1**2 * (2 + 5))


def test_a_card_shows_its_part_of_the_picture_upright():
    sign = card((0, 0, 0), (2, 0, 0), 1, across=(0.25, 0.5), down=(0.1, 0.3))
    x, _, z = sign.vertices.T
    np.testing.assert_allclose(sign.uv, np.c_[0.25 + x / 8, 0.3 - 0.2 * z])
    np.testing.assert_allclose(sign.normals, [(0, -1, 0)] * 4)
