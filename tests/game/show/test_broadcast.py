from dataclasses import replace

import esper
import numpy as np
import pytest

from divesim.game.show import sounds
from divesim.game.show.programme import caption_time
from divesim.game.show.record import Record
from divesim.game.show.scenes import LiveScene, ReplayScene
from divesim.game.show.visit import CLEAN
from divesim.game.simulation.attempt import Attempt


def run(broadcast, until=lambda: False, frame=0.5):
    while not (broadcast.over or until()):
        broadcast.frame(frame)
        assert broadcast.presenter.now < 73 * 3600


def live(broadcast):
    return isinstance(scene := broadcast.presenter.scene, LiveScene) and scene


def test_a_seed_repeats_at_any_frame_rate_and_the_next_time_round_differs(on_air, programme):
    angles = []
    for played, frame in ((0, 0.5), (0, 0.07), (len(programme.turns), 0.5)):
        broadcast, record = on_air(played=played)
        run(broadcast, lambda record=record: record.scores, frame)
        angles.append(live(broadcast).attempts[0].sense_log.metrics().entry_angle)
    assert angles[0] == angles[1] != angles[2] and max(map(abs, angles)) < 25


def test_a_pair_dives_side_by_side_into_one_pool_and_every_world_is_closed(on_air):
    worlds = set(esper.list_worlds())
    broadcast, record = on_air(played=2)
    run(broadcast, lambda: record.scores)
    first, second = live(broadcast).attempts
    assert first.world is second.world and first.water == second.water
    assert [each.splash.point[1] for each in (first, second)] == pytest.approx(
        [-0.75, 0.75], abs=0.05
    )
    assert first.splash.litres > 0 and second.splash.litres > 0
    result = live(broadcast).result(0)
    assert len(result.marks) == 11 and min(result.marks) > 5

    run(broadcast, lambda: isinstance(broadcast.presenter.scene, ReplayScene))
    assert len(broadcast.presenter.scene.motion.performers) == 2
    run(broadcast)
    broadcast.close()
    assert set(esper.list_worlds()) <= worlds | {"default"}


def test_waiting_and_a_lane_change_nothing_but_when_and_where(programme):
    setup, seen = programme.turns[0].setups[0], []
    for each in (setup, replace(setup, wait=1.0, lane=0.75)):
        with Attempt(each) as attempt:
            attempt.run_to_verdict()
            seen.append((attempt.sense_log.metrics(), attempt.motion().performers[0].position))
    (plain, here), (moved, there) = seen
    assert moved.entry_time == pytest.approx(plain.entry_time + 1)
    assert np.allclose(there[250:1000], here[:750] + np.array([0, 0.75, 0]), atol=1e-9)


def test_a_dive_that_fails_is_logged_and_skipped(on_air, caplog):
    broadcast, record = on_air(dives=2)
    run(broadcast, lambda: live(broadcast))
    live(broadcast).attempts[0].articulation.joints.rate[0] = 1e12
    run(broadcast, lambda: record.scores)
    assert "Skipped 403C by Rød" in caplog.text and "unstable" in caplog.text
    assert list(record.scores) == ["Μπλε"] and record.played == 2


def test_a_dive_that_has_twice_stopped_the_process_is_skipped(on_air, caplog):
    broadcast, record = on_air(record=Record(tries=2, scores={"From the last time round": [50]}))
    run(broadcast)
    assert record.played == 1 and not record.scores and "stopped there 2 times" in caplog.text


def test_after_72_hours_the_frames_are_those_of_the_first_minute(on_air, renderer):
    films = []
    for clock in (0, 72 * 3600):
        broadcast, _ = on_air(seen=True)
        broadcast.presenter.now, frames = clock, []
        for frame in [1 / 60] * 30 + [0.73] * 6 + [1 / 60] * 6:  # as a card slides, and in flight
            broadcast.frame(frame)
            frames.append(renderer.read().astype(int))
        films.append(np.array(frames[3:]))
    early, late = films
    assert np.abs(np.diff(early, axis=0)).max(axis=(1, 2, 3)).min() > 10  # every frame moves
    assert np.abs(early - late).max() <= 1


def visit(broadcast, record, late):
    """Chooses the dive, and presses this long after the moment that the diver would have opened."""
    slaps, play = [0], broadcast.mixer.play

    def listen(sound, gain, *speed):
        slaps.append(gain * (sound is sounds.bank().slap))
        play(sound, gain, *speed)

    broadcast.mixer.play, dives = listen, record.visitors
    run(broadcast, lambda: live(broadcast) and live(broadcast).operator.delay > 60, 0.2)
    broadcast.frame(0.2)
    broadcast.press()
    run(broadcast, lambda: live(broadcast).operator.delay < 60, 0.2)
    scene = live(broadcast)
    broadcast.press()  # on the platform, where it must not count
    run(broadcast, lambda: scene.until_state(scene.turn.opening + 1) < 0.3, 0.1)
    run(broadcast, lambda: scene.until_state(scene.turn.opening + 1) < -late, 0.01)
    broadcast.press()
    run(broadcast, lambda: record.visitors > dives)
    return scene.attempts[0].sense_log.metrics(), max(slaps)


def test_a_visitor_opens_to_a_clean_entry_or_a_flop_and_the_show_resumes(on_air, programme):
    broadcast, record = on_air()
    run(broadcast, lambda: live(broadcast))
    broadcast.press()
    clean, hiss = visit(broadcast, record, 0)
    flat, slap = visit(broadcast, record, -0.13)
    assert abs(clean.finish_angle) < CLEAN and 60 < -flat.entry_angle < 120
    assert slap > 0.5 > 0.2 > hiss
    assert record.visitors == 2 and record.best[0].visitor == 1 and record.best[0].score > 60

    left = broadcast.presenter.now
    run(broadcast, lambda: record.tries, 1)
    assert 15 < broadcast.presenter.now - left < 35 and record.played == 0


def test_nothing_of_the_warm_up_is_left_on_screen(on_air, renderer, monkeypatch):
    monkeypatch.setattr("gc.freeze", lambda: None)
    broadcast, _ = on_air(seen=True)
    broadcast.warm_up()
    broadcast.frame(0.02)
    assert not broadcast.presenter.scene and not renderer.read().any()
    run(broadcast, lambda: broadcast.presenter.scene, 0.02)
    assert renderer.read().any()


def test_a_replay_stops_for_a_caption(on_air, programme):
    slot = programme.turns[0].slot
    captions = [{"at": "Flight 1", "after": 0.2, "text": "Tucked"}]
    slot = slot.model_validate(
        {"by": "Rød", "dive": "403C", "captions": captions, "gauges": ["spin"]}
    )
    broadcast, _ = on_air(show=replace(programme, turns=(replace(programme.turns[0], slot=slot),)))
    presenter = broadcast.presenter
    run(
        broadcast,
        lambda: isinstance(presenter.scene, ReplayScene) and presenter.scene.timeline.paused,
    )
    assert presenter.scene.timeline.time == caption_time(presenter.scene.motion, "Flight 1") + 0.2
    broadcast.frame(1)
    assert len(presenter.graphics.overlays()) == 4  # with a badge, a tag and a gauge
