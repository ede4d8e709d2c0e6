"""The window's speed on fast and slow machines, by a pretend clock."""

from contextlib import closing
from types import SimpleNamespace
from unittest.mock import Mock

import esper
import pytest

from divesim.engine.ecs.schedule import STEP, Stage
from divesim.engine.motion import history
from divesim.engine.water.fluid import FluidColumns
from divesim.game.api.sources import Request
from divesim.game.window import player as module
from divesim.game.window.player import Player
from divesim.game.window.viewer import Viewer

WATER_COST = 0.5  # s that the pretend machine takes over a second of water


@pytest.fixture(scope="module")
def motion():
    with closing(Viewer(Request("101C"))) as viewer:
        return viewer.player.motion


class Clock(esper.Processor):
    """Moves on as the water is stepped."""

    now = 0.0

    def process(self, _):
        self.now += WATER_COST * STEP


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(history, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    monkeypatch.setattr(module, "Picture", lambda world, *_: world.add(Stage.FLUID, clock) or True)
    return clock


def water_after(motion, clock, drawing):
    """Play into the splash, with frames that take `drawing` seconds as well as their water."""
    end = motion.first("entry").time + 0.5
    with closing(Player(motion)) as player:
        player.draw(Mock())
        player.advance(0)
        began = last = clock.now
        while last - began < end - 1e-9:
            clock.now = min(clock.now + drawing, began + end)
            player.advance(clock.now - last)
            last = clock.now
            player.draw(Mock())
            assert player.timeline.time == pytest.approx(last - began)
        player.timeline.paused = True
        assert not player.moving  # so the water has kept up
        player.scrub(end)
        player.draw(Mock())
        [(_, fluid)] = esper.get_component(FluidColumns)
        return fluid.height.copy()


def test_a_slow_machine_skips_frames_and_shows_the_same_water_at_the_same_time(motion, clock):
    fast, slow = (water_after(motion, clock, drawing) for drawing in (0.01, 0.3))
    assert fast.std() > 0 and (fast == slow).all()


def test_the_time_taken_to_load_and_first_draw_a_motion_is_not_played(motion, clock):
    with closing(Player(motion)) as player:
        for _ in range(2):
            player.advance(1.5)
            player.draw(Mock())
            player.advance(1.5)
            assert player.timeline.time == player.timeline.start
            player.advance(1.5)
            assert player.timeline.time == player.timeline.start + 1.5
            player.load(motion, fresh=True)
