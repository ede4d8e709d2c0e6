from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.lineart import props
from divesim.engine.lineart.hiding import trace, visible_lines
from divesim.engine.lineart.mannequin import of_bones
from divesim.engine.lineart.page import PAPER, STRAIGHT
from divesim.engine.lineart.projection import Projection
from divesim.engine.lineart.solids import loose, spans, together
from divesim.engine.scene.camera import Camera

SIZE = (1000, 800)
FRONT = Projection(Camera(azimuth=-np.pi / 2, distance=3), SIZE, parallel=True)  # x right, z up
# Willmert's constants, for ends of different sizes and shapes.
A1, B1, C1, L1, A2, B2, C2, L2 = 0.3, 0.12, -0.05, -0.4, 0.1, 0.2, 0.15, 0.45


def hull(centres, radii):
    axes = np.array([np.diag(np.broadcast_to(each, 3)) for each in radii], float)
    return loose(np.array(centres, float), axes, spans(1, 1, len(axes)), PAPER, np.zeros(1, bool))


def dense(ends):
    counts = (2 + 4 * lengths(ends)).astype(int)
    return np.concatenate(list(map(np.linspace, ends[:, 0, :2], ends[:, 1, :2], counts)))


def lengths(ends):
    return np.linalg.norm(ends[:, 1, :2] - ends[:, 0, :2], axis=1)


def on_page(view, points):
    """By the camera's own matrix, or by plain geometry."""
    if view.parallel:
        return np.divide(SIZE, 2) + points @ view.camera.axes[:2].T * view.scale * (1, -1)
    clip = np.c_[points, np.ones(len(points))] @ view.camera.matrix(SIZE)
    return (1 + clip[:, :2] / clip[:, 3:] * (1, -1)) / 2 * SIZE


def ruling(t1):
    """Equations 1 to 4: the ends of the surface's straight lines."""
    t2 = np.arctan2(A1 * B2 * np.sin(t1), A2 * B1 * np.cos(t1))
    lower = np.c_[A1 * np.cos(t1) + C1, B1 * np.sin(t1), np.full_like(t1, L1)]
    return lower, np.c_[A2 * np.cos(t2) + C2, B2 * np.sin(t2), np.full_like(t1, L2)]


@pytest.mark.parametrize("parallel", [True, False])
@pytest.mark.parametrize("degrees", [(-90, 0), (0, 20), (35, -50), (200, 40)])
def test_an_elliptic_cylinder_has_the_analytic_silhouette(degrees, parallel):
    view = Projection(Camera(np.zeros(3), *np.radians(degrees), distance=2.5), SIZE, parallel)
    cylinder = hull([(C1, 0, L1), (C2, 0, L2)], [(A1, B1, 0), (A2, B2, 0)])
    outline = trace(cylinder, view, 1).outline

    # The shadow lines are the rulings on which the normal is square to the line of sight.
    t1 = np.linspace(0, 2 * np.pi, 20_001)
    lower, upper = ruling(t1)
    normal = np.cross(np.c_[-A1 * np.sin(t1), B1 * np.cos(t1), 0 * t1], upper - lower)
    sight = view.camera.axes[2] if parallel else view.camera.eye - lower
    lit = np.vecdot(normal, sight) > 0
    shadows = np.flatnonzero(lit[1:] != lit[:-1])
    straight = outline.ends[outline.arcs.quarter == STRAIGHT, :, :2]
    assert len(shadows) == len(straight) == 2
    expected = on_page(view, np.r_[lower[shadows], upper[shadows]])
    assert KDTree(straight.reshape(-1, 2)).query(expected)[0].max() < 0.5

    # In every direction, the outline reaches as far as the surface does.
    angles = np.radians(np.arange(0, 360, 3))
    ways = np.array([np.cos(angles), np.sin(angles)])
    reach = (on_page(view, np.r_[lower, upper]) @ ways).max(axis=0)
    drawn = (outline.ends[:, 0, :2] @ ways).max(axis=0)
    assert drawn == pytest.approx(reach, abs=0.35) and np.median(abs(drawn - reach)) < 0.05


def test_a_near_sphere_is_seen_by_its_tangent_cone():
    view = Projection(Camera(distance=2), SIZE)
    ends = trace(hull([(0, 0, 0)], [0.6]), view, 1).outline.ends[:, 0, :2]
    radius = view.camera.focal_length(SIZE) * np.tan(np.arcsin(0.6 / 2))
    assert np.linalg.norm(ends - np.divide(SIZE, 2), axis=1) == pytest.approx(radius, abs=0.01)


@pytest.mark.parametrize("tilt", [0, 0.01, 0.6])
def test_no_line_parts_the_cylinders_of_one_limb(tilt):
    rings = hull([(0, 0, z) for z in (-0.5, 0, 0.5)], [(0.2, 0.1, 0)] * 3)
    stack = loose(rings.centres, rings.axes, spans(2, 1, 2), PAPER, np.zeros(2, bool))
    view = replace(FRONT, camera=replace(FRONT.camera, elevation=tilt))
    split, whole = (dense(trace(each, view, 1).outline.ends) for each in (stack, rings))
    assert max(KDTree(whole).query(split)[0].max(), KDTree(split).query(whole)[0].max()) < 0.4


@pytest.mark.parametrize("order", [1, -1])
def test_the_nearer_of_two_balls_hides_the_other_and_is_painted_last(order):
    near, far = hull([(0, -1, 0)], [0.3]), hull([(0.3, 1, 0)], [0.3])
    near = replace(near, colour=np.zeros((1, 3)))
    fills, outline, *_ = trace(together([near, far][::order]), FRONT, 1)
    radius = 0.3 * FRONT.scale  # a third of the far rim is covered
    assert lengths(outline.ends).sum() == pytest.approx(2 * np.pi * radius * 5 / 3, rel=0.002)
    assert np.linalg.norm(dense(outline.ends) - np.divide(SIZE, 2), axis=1).min() > radius - 0.2
    assert fills.colours.tolist() == [[1, 1, 1], [0, 0, 0]]


def test_three_rods_can_each_cover_the_next():
    turns = Rotation.from_euler("y", [[0], [120], [240]], degrees=True)
    rods = [hull(turn.apply([(-0.8, -0.3, -0.3), (0.8, 0.3, -0.3)]), [0.04] * 2) for turn in turns]
    alone = lengths(trace(rods[0], FRONT, 1).outline.ends).sum()
    hidden = 3 * alone - lengths(trace(together(rods), FRONT, 1).outline.ends).sum()
    assert hidden == pytest.approx(3 * 2 * 0.08 / np.sin(np.pi / 3) * FRONT.scale, rel=0.02)


def test_a_box_shows_nine_edges_and_hides_a_line_from_where_it_goes_in():
    view = Projection(Camera(np.zeros(3), -1.0, 0.5, 6), SIZE)
    box = props.prism(props.BOX / 2, PAPER, view)
    _, outline, _, seen = trace(box, view, 1)
    corners = props.BOX.reshape(8, 3) / 2
    front = np.delete(corners, (corners @ view.camera.eye).argmin(), axis=0)
    edges = [(a, b) for a in front for b in front if (b - a).sum() == abs(b - a).sum() == 1]
    expected = lengths(on_page(view, np.reshape(edges, (-1, 3))).reshape(-1, 2, 2))
    assert len(edges) == 9
    assert lengths(outline.ends).sum() == pytest.approx(expected.sum(), rel=0.01)

    [left], _ = visible_lines(np.array([[(0, 0, 1.5), (0, 0, 0.4)]]), view, seen)
    assert view.in_world(left) == pytest.approx(np.array([(0, 0, 1.5), (0, 0, 0.5)]), abs=1e-3)


def test_a_floor_that_passes_behind_the_eye_is_still_drawn():
    view = Projection(Camera(np.zeros(3), 0, 0.3, 2), SIZE)
    fills = trace(props.prism(props.BOX * (50, 1, 0.1), PAPER, view), view, 1).fills
    assert np.isfinite(fills.ends).all() and fills.ends[..., 1].max() > SIZE[1]


@pytest.mark.parametrize("bend", [0, 20, 60, 90, 130, 150])
def test_a_joint_is_smooth_outside_and_has_no_line_across_it(bend):
    joints = np.array([(0, 0, 0.7), (0, 0, 0)])
    skeleton = Skeleton(("thigh", "shank"), (-1, 0), joints, joints, joints - (0, 0, 0.7))
    turns = Rotation.from_euler("y", [[0], [bend]], degrees=True).as_quat(scalar_first=True)
    leg = of_bones(skeleton, PAPER).posed(joints, turns)
    radius = np.linalg.norm(leg.axes[1, 0]) * FRONT.scale
    points = dense(trace(leg, FRONT, 1).outline.ends) - np.divide(SIZE, 2)
    assert np.linalg.norm(points, axis=1).min() > radius - 0.1

    outside = np.radians(np.linspace(0, bend, 20))  # the shank swings to the left
    arc = radius * np.c_[np.cos(outside), np.sin(outside)]
    assert KDTree(points).query(arc)[0].max() < 0.4
