import numpy as np
import pytest
from scipy import sparse
from scipy.spatial import Delaunay

from divesim.engine.surfaces.nurbs import grid
from divesim.engine.surfaces.painting import PaintedMesh, depth_inside

ELL = np.array([[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]], dtype=float)


def test_depth_inside_a_concave_outline():
    points = np.array([[0.5, 0.3], [1.5, 1.25], [-3, -4], [0.7, 0.6]])
    for outline in (ELL, ELL[::-1]):
        np.testing.assert_allclose(depth_inside(outline, points), [0.3, -0.25, -5, 0.5])


def test_a_painted_disc_has_its_area_and_shares_no_vertex_with_its_ground():
    vertices = grid(*[np.linspace(-1, 1, 21)] * 2)
    triangles = Delaunay(vertices).simplices
    bare = np.zeros(len(triangles), int)
    mesh = PaintedMesh(sparse.eye_array(len(vertices), format="csr"), triangles, bare)
    mesh = mesh.painted(vertices, lambda at: 0.77 - np.hypot(*at.T), 1, bare == 0).separated()

    corners = (mesh.blend @ vertices)[mesh.triangles]
    areas = np.linalg.det(corners[:, 1:] - corners[:, :1]) / 2
    assert areas.min() > 0
    assert areas.sum() == pytest.approx(4)
    assert areas[mesh.paint == 1].sum() == pytest.approx(np.pi * 0.77**2, rel=0.003)
    assert not set(mesh.triangles[mesh.paint == 0].flat) & set(mesh.triangles[mesh.paint == 1].flat)
