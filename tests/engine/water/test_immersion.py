import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Figure, Hull, Skeleton
from divesim.engine.ecs.schedule import GRAVITY, STEP
from divesim.engine.water.fluid import DENSITY, FluidColumns
from divesim.engine.water.immersion import immerse

UPRIGHT = Rotation.identity()
ASKEW = Rotation.from_rotvec([0.4, -1.1, 0.7])
BALL = (0.1, 0.1, 0.1)
LIMB = (0.05, 0.05, 0.25)
HAND = (0.047, 0.019, 0.093)
NONE = (0, 0, 0)


def ellipsoid(radii):
    radii = np.array([radii])
    volume = 4 / 3 * np.pi * radii.prod(axis=1)
    mass = DENSITY * volume
    inertia = np.diag(mass / 5 * ((radii**2).sum() - radii[0] ** 2))
    return Hull(radii, volume, mass, inertia[None], np.zeros((1, 6)))


def meet(hull, position, velocity=NONE, turned=UPRIGHT, spin=NONE):
    """The load on a hull that has just moved to this pose, and the water that it met."""
    before = Rotation.from_rotvec(-STEP * np.array(spin)) * turned
    figure = Figure.posed(
        Skeleton(("only",), (-1,), np.zeros((1, 3)), np.zeros((1, 3))),
        [position - STEP * np.array(velocity)],
        [before.as_quat(scalar_first=True)],
    )
    figure.move_to([position], [-turned.as_quat(scalar_first=True)])
    columns = FluidColumns.at_rest((-2.0, -2.0), (80, 80), 0.05, 5.0)
    hull.load[:] = 0
    immerse(figure, hull, columns, STEP)
    return hull.load[0].copy(), columns


def drag(radii, velocity=NONE, turned=UPRIGHT, spin=NONE):
    hull = ellipsoid(radii)
    hull.volume[:] = 0
    return meet(hull, (0, 0, -2), velocity, turned, spin)[0]


@pytest.mark.parametrize("position", [(0, 0, 0.26), (2.1, 0, -1), (0, -2.1, -1), (np.nan,) * 3])
def test_nothing_happens_clear_of_the_water(position):
    load, columns = meet(ellipsoid(LIMB), position, (0, 0, -10))
    assert not load.any()
    assert columns.still


@pytest.mark.parametrize("z", [0.05, 0.0, -0.08, -2.0])
def test_buoyancy_is_the_weight_of_the_water_displaced(z):
    points = np.random.default_rng(0).uniform(-1, 1, (200_000, 3))
    inside = ASKEW.apply(points[(points**2).sum(axis=1) < 1] * LIMB)
    hull = ellipsoid(LIMB)
    weight = DENSITY * GRAVITY * hull.volume[0]
    load, _ = meet(hull, (0, 0, z), turned=ASKEW)
    np.testing.assert_allclose(
        load / weight, [0, 0, (inside[:, 2] + z < 0).mean(), 0, 0, 0], atol=0.005
    )


def test_a_ball_has_a_spheres_drag_in_any_direction():
    velocity = np.array([1.0, -2.0, 2.0])
    expected = -0.5 * DENSITY * 0.47 * np.pi * 0.1**2 * 3 * velocity
    np.testing.assert_allclose(drag(BALL, velocity, ASKEW)[:3], expected, rtol=0.02)


def test_a_limb_slips_along_its_length_and_resists_across_it():
    along, across = (np.linalg.norm(drag(LIMB, ASKEW.apply(v), ASKEW)) for v in np.eye(3)[[2, 0]])
    assert 0.7 < across / (0.5 * DENSITY * np.pi * 0.05 * 0.25) < 1.2  # as cylinders have
    assert along < across / 10


def test_a_turning_limb_resists_as_its_strips_would():
    r, width = np.linspace(-0.25, 0.25, 2001, retstep=True)
    strips = 2 * 0.05 * np.sqrt(1 - (r / 0.25) ** 2) * width
    pressure = -drag(LIMB, (0, 1, 0))[1] / strips.sum()  # at 1 m/s
    torque = pressure * (strips * np.abs(r) * (3 * r) ** 2).sum()
    axis = ASKEW.apply([1, 0, 0])
    load = drag(LIMB, turned=ASKEW, spin=3 * axis)
    np.testing.assert_allclose(load[3:], -torque * axis, rtol=0.01)


@pytest.mark.parametrize("speed", [15, 100])
def test_one_step_of_drag_slows_a_hand_and_never_throws_it_back(speed):
    hull = ellipsoid(HAND)
    for direction in Rotation.random(20, rng=0).apply([1, 0, 0]):
        velocity, spin = speed * direction, 4 * speed * direction
        load = drag(HAND, velocity, spin=spin)
        kept = 1 + STEP * load / np.r_[hull.mass * velocity, hull.inertia[0] @ spin]
        assert np.all((kept > -1e-9) & (kept < 1))


def test_the_surface_takes_the_reaction_to_a_balls_drag():
    hull = ellipsoid(BALL)
    hull.volume[:] = 0
    load, columns = meet(hull, (0.5, -1, 0), (0, 0, -10))
    assert columns.impulse.sum() * 0.05**2 == pytest.approx(load[2] * STEP, rel=0.01)
    cells = np.indices((80, 80)).reshape(2, -1)
    centre = np.average(cells, axis=1, weights=columns.impulse.ravel())
    np.testing.assert_allclose((centre + 0.5) * 0.05 - 2, (0.5, -1), atol=0.005)
    assert not columns.still


def test_a_deep_body_leaves_the_surface_alone():
    assert meet(ellipsoid(BALL), (0, 0, -2), (0, 0, -10))[1].still


def test_a_wall_pushes_back_what_comes_close_to_it():
    hull = ellipsoid(BALL)
    assert not meet(hull, (1.5, -1.5, -1))[0][:2].any()
    out_x, out_y = meet(hull, (1.9, -1.9, -1))[0][:2]
    assert out_x < -10 * GRAVITY * hull.mass[0]
    assert out_y == pytest.approx(-out_x)
