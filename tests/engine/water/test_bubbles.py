import numpy as np
import pytest

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.water.bubbles import OPENING, Bubbles, drift, entrain
from divesim.engine.water.fluid import COLUMN_STEP, STRIDE, FluidColumns

RADIUS = 0.15


@pytest.fixture
def columns():
    return FluidColumns.at_rest((-2.0, -2.0), (40, 40), 0.1, 4.0)


def behind_a_ball(position, velocity, capacity=1000):
    bubbles = Bubbles.empty(capacity, seed=0)
    ball = np.array([position, velocity, (RADIUS,) * 3], float)
    entrain(bubbles, *ball[:, None])
    return bubbles


def step(bubbles, columns):
    columns.ticks += STRIDE
    drift(bubbles, columns)


@pytest.mark.parametrize("depth", [0.8, 2.0])
def test_the_cavity_closes_when_rayleighs_equation_says(columns, depth):
    bubbles, widths = behind_a_ball((0, 0, -depth), (10, 0, 0)), []
    assert bubbles.count > 50
    while np.count_nonzero(bubbles.wall[:, 3]) > bubbles.count / 2:
        step(bubbles, columns)
        y, z = bubbles.position[: bubbles.count, 1:].T
        widths.append(np.median(np.hypot(y, z + depth)))
    closing = np.roots([-GRAVITY * depth, 2 * RADIUS * OPENING * 10, RADIUS**2]).max()
    assert len(widths) * COLUMN_STEP == pytest.approx(closing, abs=COLUMN_STEP)
    assert widths[-1] < RADIUS < 0.8 * max(widths)


@pytest.mark.parametrize(("z", "speed"), [(0.5, 14), (-1, 2), (-3.9, 14)])
def test_a_ball_that_is_dry_slow_or_deep_makes_no_bubbles(z, speed):
    assert behind_a_ball((0, 0, z), (0, 0, -speed)).count == 0


def test_bubbles_stay_in_the_basin_rise_and_burst_into_foam_and_a_boil(columns):
    bubbles, steps = behind_a_ball((1.9, -1.9, -2), (0, 0, -10), capacity=40), 0
    assert bubbles.count == 40
    while bubbles.count:
        step(bubbles, columns)
        assert (np.abs(bubbles.position[: bubbles.count, :2]) <= 2).all()
        steps += 1
    assert 0.2 < 2 / (steps * COLUMN_STEP) < 0.8  # m/s
    assert columns.foam.any()
    assert columns.impulse.sum() < 0
    assert not columns.height.any()
