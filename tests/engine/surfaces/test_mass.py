import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from divesim.engine.surfaces.mass import Solid, close_parts
from divesim.engine.surfaces.nurbs import grid, interpolate
from divesim.engine.surfaces.quilt import Quilt


def hull(points):
    convex = ConvexHull(points)
    faces = points[convex.simplices]
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    inward = (normals * convex.equations[:, :3]).sum(axis=1) < 0
    faces[inward] = faces[inward, ::-1]
    return faces


def test_a_turned_box_far_from_the_origin():
    turn = Rotation.from_rotvec([0.3, -1.1, 0.7]).as_matrix()
    corners = grid([-0.5, 0.5], [-1, 1], [-1.5, 1.5]) @ turn.T + [4, -7, 2]
    solid = Solid.within(hull(corners), 10)
    assert (solid.volume, solid.mass) == pytest.approx((6, 60))
    np.testing.assert_allclose(solid.centre, [4, -7, 2])
    np.testing.assert_allclose(solid.inertia, turn @ np.diag([13, 10, 5]) @ turn.T * 60 / 12)


def test_a_corner_tetrahedron_has_products_of_inertia():
    solid = Solid.within(hull(np.vstack([np.zeros(3), np.eye(3)])), 6)
    np.testing.assert_allclose(solid.centre, 0.25)
    np.testing.assert_allclose(solid.inertia, np.where(np.eye(3), 3 / 40, 1 / 80))


def test_transforming_a_solid_equals_integrating_the_transformed_surface():
    points = np.random.default_rng(0).normal(size=(20, 3))
    matrix = np.diag([2.0, -1, 3, 1])
    matrix[:3, 3] = 1, 2, 3
    expected = Solid.within(hull(points * [2, -1, 3] + [1, 2, 3]), 5)
    solid = Solid.within(hull(points), 5).transformed(matrix)
    assert solid.volume == pytest.approx(expected.volume)
    np.testing.assert_allclose(solid.moments, expected.moments)


def test_a_ball_sewn_from_patches_splits_into_two_hemispheres():
    def band(start):
        up, round_ = grid(np.linspace(start, start + np.pi / 2, 25), np.linspace(0, np.pi, 49)).T
        points = np.c_[np.cos(up) * np.cos(round_), np.cos(up) * np.sin(round_), np.sin(up)]
        return interpolate(points.reshape(25, 49, 3))

    ball = Quilt.sewn([band(-np.pi / 2), band(0)])
    vertices = ball.basis @ ball.points
    faces, part = close_parts(vertices, ball.triangles, ball.patch_of_triangle % 2)
    lower, upper = (Solid.within(faces[part == each], 1) for each in (0, 1))
    assert lower.volume + upper.volume == pytest.approx(
        Solid.within(vertices[ball.triangles], 1).volume, rel=1e-12
    )
    # The facets lie within 0.05% of the radius.
    assert upper.volume == pytest.approx(2 * np.pi / 3, rel=1e-3)
    np.testing.assert_allclose(upper.centre, [0, 0, 3 / 8], atol=2e-4)
    np.testing.assert_allclose(np.diag(upper.inertia) / upper.mass, [83 / 320] * 2 + [0.4], 1e-3)
