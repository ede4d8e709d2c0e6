import numpy as np
import pytest

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.water.fluid import COLUMN_STEP, FluidColumns
from divesim.engine.water.particles import Particles, fly, throw


@pytest.fixture
def columns():
    return FluidColumns.at_rest((-1.0, -2.0), (20, 40), 0.1, 3.0)


def one_drop(position, velocity):
    drops = Particles.empty(4, seed=0)
    drops.position[0], drops.velocity[0], drops.volume[0], drops.count = position, velocity, 1e-5, 1
    return drops


def rain(drops, columns):
    steps = 0
    while drops.count:
        fly(drops, columns)
        steps += 1
    return steps * COLUMN_STEP


def test_a_drop_flies_a_parabola_into_the_column_below(columns):
    flight = 2 * 4 / GRAVITY
    drops = one_drop((0, 0, 0), (0.55 / flight, -1.25 / flight, 4))
    assert rain(drops, columns) == pytest.approx(flight, abs=COLUMN_STEP)
    assert np.argwhere(columns.height).tolist() == [[15, 7]]
    assert columns.height[15, 7] == pytest.approx(1e-3)
    assert columns.foam[15, 7] > 0


def test_a_drop_on_the_deck_drains_into_the_nearest_column(columns):
    rain(one_drop((-5, 0.05, 1), (0, 0, 0)), columns)
    assert columns.height[0, 20] == pytest.approx(1e-3)


def test_spray_leaves_a_rising_column_with_its_water_and_its_flow(columns):
    volume = columns.volume()
    drops = Particles.empty(1000, seed=0)
    columns.rise[5, 7] = 5
    columns.flow_y[5, 7:9] = -0.5
    for _ in range(10):
        throw(drops, columns)

    assert np.argwhere(columns.height).tolist() == [[5, 7]]
    assert volume - columns.volume() == pytest.approx(drops.airborne())
    position, velocity = drops.position[: drops.count], drops.velocity[: drops.count]
    np.testing.assert_allclose(position[:, :2].mean(axis=0), (-0.45, -1.25), atol=0.02)
    assert velocity[:, 2].min() > 0
    assert velocity[:, 1].mean() < -0.5
    rain(drops, columns)
    assert columns.volume() == pytest.approx(volume, rel=1e-14)


def test_a_gentle_swell_throws_nothing(columns):
    drops = Particles.empty(1000, seed=0)
    columns.rise[:] = 1
    throw(drops, columns)
    assert drops.count == 0


def test_with_no_room_for_more_drops_the_water_stays(columns):
    volume = columns.volume()
    drops = Particles.empty(96, seed=0)
    columns.rise[:] = 5
    throw(drops, columns)
    throw(drops, columns)
    assert drops.count == drops.peak == 96
    assert columns.volume() + drops.airborne() == pytest.approx(volume, rel=1e-14)
