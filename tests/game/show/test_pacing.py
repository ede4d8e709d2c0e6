"""A show's speed and quality on fast and slow machines, with no window and no wall clock."""

from unittest.mock import MagicMock, Mock

import pytest

from divesim.engine.render.quality import Quality
from divesim.game.show import screen
from divesim.game.show.scenes import ReplayScene


def test_a_replay_skips_frames_and_a_live_dive_runs_late(on_air, monkeypatch):
    monkeypatch.setattr(screen, "Gamepads", Mock())
    broadcast, record = on_air()
    presenter = broadcast.presenter
    window = Mock(get_framebuffer_size=lambda: presenter.renderer.size)
    shown = screen.Screen(window, broadcast, record, Mock())
    while not isinstance(presenter.scene, ReplayScene):
        before = presenter.now
        shown.on_refresh(0.6)
        assert presenter.now - before == pytest.approx(screen.LONGEST_LIVE_FRAME)
    replay = presenter.scene
    shown.on_refresh(0.6)
    assert replay.timeline.time - replay.timeline.start == pytest.approx(0.6 * replay.speed)


@pytest.mark.parametrize(
    ("costs", "best"),
    [
        ((0.001, 0.002, 0.005), Quality.HIGH),
        ((0.005, 0.030, 0.060), Quality.LOW),  # after trying `medium`
        ((0.030, 0.080, 0.170), Quality.LOW),
        ((None, None, None), Quality.LOW),
    ],
)
def test_the_quality_is_the_finest_that_the_gpu_holds(costs, best):
    presenter = MagicMock()
    renderer = presenter.renderer
    renderer.quality = Quality.LOW
    renderer.set_quality = lambda quality: setattr(renderer, "quality", quality)
    renderer.take_cost = lambda: renderer.timed and costs[list(Quality).index(renderer.quality)]

    def live(*_):
        yield
        return Mock()

    presenter.live = live
    list(screen._choosing_quality(presenter))
    assert renderer.quality == best and not renderer.timed
