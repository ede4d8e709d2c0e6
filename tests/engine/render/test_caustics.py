import numpy as np
import pytest

from divesim.engine.render.caustics import caustics, open_to_sun, slopes
from divesim.engine.scene.shapes import box
from divesim.engine.water.fluid import FluidColumns

SPACING, COLUMNS, DEPTH = 0.05, 160, 4.0
X = SPACING * (np.arange(COLUMNS) + 0.5) - 4


def floor_under(height):
    fluid = FluidColumns.at_rest((-4, -4), (COLUMNS, COLUMNS), SPACING, DEPTH)
    surface = slopes(np.broadcast_to(height, fluid.foam.shape).astype("f"), fluid.foam, SPACING)
    return caustics(surface, np.ones_like(fluid.foam), fluid, COLUMNS)


def test_a_crest_gathers_light_as_a_lens_does_and_a_trough_spreads_it():
    amplitude, wavenumber = 0.04, np.pi
    floor = floor_under(amplitude * np.cos(wavenumber * X)[:, None])[:, 40:120].mean(axis=1)
    power = DEPTH * (1 - 1 / 1.333) * amplitude * wavenumber**2  # depth over focal length
    assert floor[78:82].mean() == pytest.approx(1 / (1 - power), rel=0.05)
    assert floor[98:102].mean() == pytest.approx(1 / (1 + power), rel=0.05)
    assert floor[40:120].mean() == pytest.approx(1, rel=0.01)


def test_a_roof_shades_the_water_away_from_the_sun():
    fluid = FluidColumns.at_rest((-4, -4), (COLUMNS, COLUMNS), SPACING, DEPTH)
    light = open_to_sun(fluid, np.array([0.6, 0, 0.8]), [box((0, 1, 4), (1, 3, 4.01), 1.0)])
    i, j = np.nonzero(light == 0)
    assert (X[i].min(), X[i].max(), X[j].min(), X[j].max()) == pytest.approx(
        (-3, -2, 1, 3), abs=0.1
    )
