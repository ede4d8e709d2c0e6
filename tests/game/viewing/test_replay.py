import esper
import numpy as np
import pytest

from divesim.engine.ecs.bodies import Figure
from divesim.engine.ecs.schedule import STEP
from divesim.engine.water.bubbles import Bubbles
from divesim.engine.water.fluid import FluidColumns
from divesim.engine.water.particles import Particles
from divesim.game.api.sources import Request
from divesim.game.formats.recordings import read_recording, write_recording
from divesim.game.simulation.attempt import Attempt
from divesim.game.simulation.record import record_of, sketch
from divesim.game.viewing.replay import Replay


def water_in(world):
    world.activate()
    [(_, (columns, *sprays))] = esper.get_components(FluidColumns, Particles, Bubbles)
    parts = [columns.height, columns.foam, *(each.position[: each.count] for each in sprays)]
    return [part.tobytes() for part in parts]


def water_at(replay, time):
    replay.timeline.seek(time)
    replay.frame(patience=np.inf)
    return water_in(replay.world)


@pytest.fixture(scope="module")
def live():
    """A dive's motion, and the live water at moments throughout it."""
    request, seen = Request("103C-1m"), {}
    with Attempt(request.setup()) as attempt:
        while not attempt.finished:
            if attempt.world.steps % 151 == 0:
                seen[attempt.world.time] = water_in(attempt.world)
            attempt.world.step()
        assert any(drops for _, _, drops, _ in seen.values())
        return record_of(attempt), seen


def test_a_recordings_water_is_the_live_attempts_in_any_order(live, tmp_path):
    motion, seen = live
    write_recording(tmp_path / "a.motion", motion)
    with Replay(read_recording(tmp_path / "a.motion")) as replay:
        for time in [*reversed(seen), *np.random.default_rng(0).permutation(list(seen))]:
            assert water_at(replay, time) == seen[time]


def test_working_ahead_between_frames_leaves_the_water_as_it_was(live):
    motion, seen = live
    with Replay(motion) as replay:
        for time in seen:
            assert water_at(replay, time) == seen[time]
            for _ in range(4):
                replay.work_ahead()
            assert water_in(replay.world) == seen[time]


def test_the_water_goes_back_within_a_memory_limit(live):
    motion, seen = live
    with Replay(motion, memory=12 * 2**20) as replay:
        while replay.work_ahead():
            assert replay.history.nbytes <= 12 * 2**20
        for time in reversed(seen):
            assert water_at(replay, time) == seen[time]
            assert replay.history.nbytes <= 12 * 2**20


def test_after_working_ahead_no_seek_runs_much_water(live, monkeypatch):
    motion, seen = live
    with Replay(motion) as replay:
        while replay.work_ahead():
            pass
        steps, step = [], replay.world.step
        monkeypatch.setattr(replay.world, "step", lambda: steps.append(step()))
        for time in [replay.timeline.end, *reversed(seen), replay.timeline.end]:
            steps.clear()
            water_at(replay, time)
            assert len(steps) * STEP <= 0.8

        runs = []
        for time in replay.timeline.end - np.arange(60) / 30:  # backward, a frame at a time
            steps.clear()
            water_at(replay, time)
            runs.append(len(steps) * STEP)
        assert np.mean(runs) < 0.2


def test_water_that_is_not_waited_for_catches_up(live):
    motion, seen = live
    with Replay(motion) as replay:
        replay.timeline.seek(max(seen))
        replay.frame(patience=0)
        assert replay.world.moment == pytest.approx(max(seen)) and replay.world.steps == 0
        while replay.world.time < max(seen):
            replay.frame(patience=0.002)
        assert water_in(replay.world) == seen[max(seen)]


def test_a_clicks_splash_scrubs_like_the_rest_until_a_reset(live):
    motion, seen = live
    _, before, after, *_ = seen
    with Replay(motion) as replay:
        water_at(replay, after + 0.5)
        replay.timeline.seek(before + 0.2)
        replay.splash((5.0, 2.0))
        splashed = water_at(replay, after)
        assert splashed != seen[after] and splashed[2], "there are drops"
        assert water_at(replay, before) == seen[before]
        assert water_at(replay, after) == splashed
        replay.reset()
        assert replay.timeline.time == 0
        assert water_at(replay, after) == seen[after]


def test_a_sketch_has_the_poses_and_the_pool_of_the_whole_dive(live):
    request, (whole, _) = Request("103C-1m"), live
    setup = request.setup()
    assert (sketch(setup, swim=True).performers[0].position == whole.performers[0].position).all()
    quick = sketch(setup)
    assert quick.time[-1] > whole.first("entry").time + 1 and quick.setting == whole.setting
    assert (quick.performers[0].position == whole.performers[0].position[: len(quick.time)]).all()


def test_poses_lie_between_frames_that_are_unevenly_spaced(parade):
    with Replay(parade) as replay:
        [(_, figure), _] = sorted(esper.get_component(Figure), key=lambda found: found[0])
        for time in (1.2345, 0.0011, 2.5):
            replay.timeline.seek(10 + time)
            replay.frame(patience=np.inf)
            assert figure.position[0] == pytest.approx((0, 2 * time, 1))
            turned = (np.cos(np.pi * time), 0, 0, np.sin(np.pi * time))
            assert abs(figure.orientation[0] @ turned) == pytest.approx(1, abs=1e-6)
