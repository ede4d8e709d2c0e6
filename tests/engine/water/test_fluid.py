import numpy as np
import pytest
from scipy import fft

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.water.fluid import (
    COLUMN_STEP,
    DENSITY,
    STRIDE,
    FluidColumns,
    agitate,
    quick_grid,
    step_columns,
)


def basin(shape=(256, 256), spacing=18 / 256, depth=5.0):
    return FluidColumns.at_rest((0.0, 0.0), shape, spacing, depth)


def centres(columns):
    return np.meshgrid(
        *((np.arange(n) + 0.5) * columns.spacing for n in columns.height.shape), indexing="ij"
    )


def heap(columns, x, y, radius, height):
    xs, ys = centres(columns)
    columns.height += height * np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / radius**2)


def run(columns, seconds):
    for _ in range(round(seconds / COLUMN_STEP)):
        columns.ticks += STRIDE
        step_columns(columns)


@pytest.mark.parametrize("size", [(50, 25), (21, 25), (16, 20), (33.3, 8), (60, 60)])
def test_a_grid_fills_its_basin_with_counts_that_scipy_calls_fast(size):
    shape, spacing = quick_grid(*size, 0.07)
    assert spacing == pytest.approx(0.07, rel=0.1)
    assert np.multiply(shape, spacing) == pytest.approx(size, abs=spacing / 2)
    assert [fft.next_fast_len(count) for count in shape] == list(shape)
    assert quick_grid(18, 18, 18 / 256) == ((256, 256), 18 / 256)


@pytest.mark.parametrize("depth", [3.0, 5.0, 12.0])
def test_waves_run_at_airys_speed_from_half_a_metre_to_twice_the_pool(depth):
    columns = basin(depth=depth)
    x, y = centres(columns)
    halves = [(1, 0), (2, 0), (0, 5), (9, 9), (36, 0), (20, 50), (72, 0), (51, 51)]
    wavenumbers = np.pi / 18 * np.array(halves)
    shapes = np.array([np.cos(kx * x) * np.cos(ky * y) for kx, ky in wavenumbers])
    columns.height += 0.001 * shapes.sum(axis=0)
    history = []
    for _ in range(420):
        step_columns(columns)
        history.append(np.einsum("wij,ij->w", shapes, columns.height))

    for k, wave in zip(np.hypot(*wavenumbers.T), np.transpose(history), strict=True):
        before = np.flatnonzero(wave[:-1] * wave[1:] < 0)
        crossings = (before + wave[before] / (wave[before] - wave[before + 1])) * COLUMN_STEP
        speed = np.pi / np.diff(crossings).mean() / k
        assert speed == pytest.approx(np.sqrt(GRAVITY / k * np.tanh(k * depth)), rel=0.02)


def test_a_wall_reflects_like_a_mirror():
    walled, doubled = basin((48, 48)), basin((96, 48))
    wall = 48 * walled.spacing
    heap(walled, wall - 1, 1.5, 0.2, 0.05)
    heap(doubled, wall - 1, 1.5, 0.2, 0.05)
    heap(doubled, wall + 1, 1.5, 0.2, 0.05)
    run(walled, 2)
    run(doubled, 2)
    assert np.abs(walled.height[-1]).max() > 1e-3
    np.testing.assert_allclose(walled.height, doubled.height[:48], atol=1e-6)


def test_rings_are_round():
    columns = basin((125, 125))
    middle = 62.5 * columns.spacing
    heap(columns, middle, middle, 0.15, 0.05)
    run(columns, 1.5)
    steps = np.arange(8)
    along_axis = columns.height[62 + 5 * steps, 62]
    aslant = columns.height[62 + 3 * steps, 62 + 4 * steps]
    np.testing.assert_allclose(aslant, along_axis, atol=0.01 * np.abs(along_axis).max())


def test_steady_pressure_sinks_the_surface_by_its_head():
    columns = basin((32, 32))
    for _ in range(4000):
        columns.impulse[:16] += 100 * COLUMN_STEP
        step_columns(columns)
    step = columns.height[16:].mean() - columns.height[:16].mean()
    assert step == pytest.approx(100 / (DENSITY * GRAVITY), rel=0.01)


@pytest.mark.parametrize("spacing", [0.03, 0.07, 0.25])
def test_a_violent_surface_keeps_its_volume_and_comes_to_rest(spacing):
    columns = basin((32, 24), spacing)
    columns.height += np.random.default_rng(1).uniform(-1, 1, (32, 24))
    volume = columns.volume()
    run(columns, 0.5)
    assert not columns.still
    assert 0.5 < columns.foam.max() <= 1
    run(columns, 100)
    assert columns.still
    assert not columns.foam.any()
    assert columns.volume() == pytest.approx(volume, rel=1e-13)


def test_agitation_keeps_steady_ripples_from_the_start_in_proportion_to_its_setting():
    gentle, choppy = basin((96, 96)), basin((96, 96))
    agitate(gentle, 0.25)
    agitate(choppy, 1.0)
    first = gentle.height.std()
    run(gentle, 15)
    run(choppy, 15)
    assert 0.002 < first < 0.01
    assert gentle.height.std() == pytest.approx(first, rel=0.4)
    assert choppy.height.std() == pytest.approx(4 * gentle.height.std(), rel=0.1)
    assert abs(choppy.height.mean()) < 1e-12
