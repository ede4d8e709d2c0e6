from collections import Counter

import numpy as np
import pytest

from divesim.engine.render.quality import SETTINGS, Quality
from divesim.engine.render.water_mesh import WaterMesh


@pytest.mark.parametrize("splashes", [[], [(50, 40)], [(0, 0)], [(5, 75), (99, 20), (40, 41)]])
def test_the_mesh_covers_the_basin_once_with_no_crack(splashes):
    mesh, height = WaterMesh(np.array([10.0, 8.0]), SETTINGS[Quality.LOW]), np.zeros((100, 80))
    for place in splashes:
        height[place] = 0.5
    triangles = mesh.triangles(height).reshape(-1, 3).astype(int)
    corners = np.stack(np.divmod(triangles, mesh.cells[1] + 1), axis=-1)
    (ax, ay), (bx, by) = np.moveaxis(corners[:, 1:] - corners[:, :1], 0, -1)
    areas = (ax * by - ay * bx) / 2
    assert areas.min() > 0 and areas.sum() == mesh.cells.prod()
    assert (areas.min() == 0.5) == bool(splashes)

    edges = Counter(zip(triangles.flat, np.roll(triangles, -1, axis=1).flat, strict=True))
    lone = np.array([(a, b) for a, b in edges if (b, a) not in edges])
    ends = np.stack(np.divmod(lone, mesh.cells[1] + 1), axis=-1)
    on_wall = (ends == 0).all(axis=1) | (ends == mesh.cells).all(axis=1)
    assert on_wall.any(axis=1).all()
