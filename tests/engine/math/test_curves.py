import numpy as np
import pytest

from divesim.engine.math.curves import eased_curve


@pytest.mark.parametrize("ease", [0.3, np.inf])
def test_a_curve_passes_its_points_smoothly_and_never_turns_back(ease):
    random = np.random.default_rng(0)
    times = np.cumsum(random.uniform(0.1, 3, 30))
    points = np.cumsum(random.uniform(0, 2, (30, 1)) * (random.random((30, 1)) > 0.2), axis=0)
    assert eased_curve(times, points, times, ease) == pytest.approx(points)
    speed = (
        np.diff(eased_curve(times, points, np.arange(times[0], times[-1], 1e-4), ease)[:, 0]) / 1e-4
    )
    assert speed.min() > -1e-9
    assert np.abs(np.diff(speed)).max() < 0.1
