import numpy as np
import pytest

from divesim.engine.render.spray import CROWD, RADIUS, SHADE, sprite_rows
from divesim.engine.water.particles import Particles


def test_a_cloud_has_its_optical_depth_and_shades_what_is_away_from_the_sun():
    count, radius, sun = 20_000, 0.002, np.array([0.6, 0, 0.8])
    drops, rng = Particles.empty(count, seed=0), np.random.default_rng(0)
    places = rng.uniform(0, 1, (count, 3))
    drops.count, drops.velocity[:] = count, (0, 0, 2)
    drops.position[:] = places + places[:, 2:] * (0.75, 0, 0)  # a cubic metre, leaning to the sun
    drops.volume[:] = 4 / 3 * np.pi * radius**3 * rng.uniform(0.99, 1.01, count)
    rows = sprite_rows(drops, 0.01, sun)
    assert rows[:, :3] == pytest.approx(drops.position - (0, 0, 0.02), abs=1e-6)
    assert rows[:, RADIUS].mean() == pytest.approx(radius, rel=0.01)
    inner, per_metre = (np.abs(places - 0.5) < 0.25).all(axis=1), count * np.pi * radius**2
    assert rows[inner, CROWD].mean() == pytest.approx(0.14 * per_metre, rel=0.1)
    assert np.polyfit(places[inner, 2], rows[inner, SHADE], 1)[0] == pytest.approx(-per_metre, 0.1)
