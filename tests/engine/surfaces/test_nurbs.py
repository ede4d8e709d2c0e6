import numpy as np
import pytest
from geomdl import NURBS

from divesim.engine.surfaces.nurbs import Knots, Nurbs, ellipse, grid, interpolate, loft

X, Y, Z = np.eye(3)


def random_nurbs(rng, degrees):
    knots = tuple(Knots.clamped(d, [0, *np.sort(rng.random(3)).round(6), 1]) for d in degrees)
    counts = [len(each) for each in knots]
    return Nurbs(knots, rng.normal(size=(*counts, 3)), rng.uniform(0.3, 3, counts))


def in_geomdl(nurbs):
    ways = len(nurbs.knots)
    theirs = (NURBS.Curve, NURBS.Surface, NURBS.Volume)[ways - 1]()
    net = np.concatenate([nurbs.points, np.ones((*nurbs.weights.shape, 1))], axis=-1)
    net *= nurbs.weights[..., None]
    if ways == 3:
        net = np.moveaxis(net, 2, 0)  # geomdl runs through v, then u, then w
    suffixes = ["_u", "_v", "_w"] if ways > 1 else [""]
    for suffix, knots in zip(suffixes, nurbs.knots, strict=False):
        setattr(theirs, f"degree{suffix}", knots.degree)
    theirs.set_ctrlpts(net.reshape(-1, 4).tolist(), *nurbs.weights.shape)
    for suffix, knots in zip(suffixes, nurbs.knots, strict=False):
        setattr(theirs, f"knotvector{suffix}", knots.values.tolist())
    return theirs


@pytest.mark.parametrize("degrees", [(1,), (2,), (5,), (3, 2), (1, 4), (2, 3, 1)])
def test_curves_surfaces_and_volumes_agree_with_geomdl(degrees):
    rng = np.random.default_rng(1)
    nurbs = random_nurbs(rng, degrees)
    on_knots = np.array([each.values[each.degree : -each.degree] for each in nurbs.knots]).T
    parameters = np.vstack([rng.random((40, len(degrees))), on_knots])
    expected = in_geomdl(nurbs).evaluate_list(parameters.squeeze().tolist())
    np.testing.assert_allclose(nurbs.at(parameters), expected, atol=1e-12)


def test_an_ellipse_is_exact():
    x, y, z = ellipse(5 * Z, 3 * X, 2 * Y).at(grid(np.linspace(0, 4, 101))).T
    np.testing.assert_allclose((x / 3) ** 2 + (y / 2) ** 2, 1, atol=1e-14)
    np.testing.assert_allclose(z, 5)
    assert np.unwrap(np.arctan2(y, x))[-1] == pytest.approx(2 * np.pi)


def test_a_hyperbola_is_exact():
    cosh, sinh = np.cosh(1), np.sinh(1)
    points = np.array([[cosh, -sinh, 0], [1 / cosh, 0, 0], [cosh, sinh, 0]])
    arc = Nurbs((Knots.clamped(2, [0, 1]),), points, np.array([1, cosh, 1]))
    x, y, _ = arc.at(grid(np.linspace(0, 1, 50))).T
    np.testing.assert_allclose(x**2 - y**2, 1, atol=1e-14)


@pytest.mark.parametrize("count", [3, 4, 7])
def test_a_loft_of_circles_is_an_exact_paraboloid(count):
    surface = loft([ellipse(r**2 * Z, r * X, r * Y) for r in range(1, count + 1)])
    x, y, z = surface.at(grid(np.linspace(0, count - 1, 23), np.linspace(0, 4, 19))).T
    np.testing.assert_allclose(x**2 + y**2, z, atol=1e-12)


@pytest.mark.parametrize("shape", [(2, 3), (4, 5), (11, 17)])
def test_a_fitted_surface_meets_its_sections(shape):
    points = np.random.default_rng(2).normal(size=(*shape, 3))
    met = interpolate(points).at(grid(*map(np.arange, shape)))
    np.testing.assert_allclose(met, points.reshape(-1, 3), atol=1e-12)
