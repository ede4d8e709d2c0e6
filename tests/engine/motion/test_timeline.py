import numpy as np
import pytest

from divesim.engine.motion.timeline import Timeline

UNEVEN = np.array([2.0, 2.1, 2.5, 2.501, 4.0])


def test_it_plays_at_its_speed_either_way_and_loops_past_either_end():
    timeline = Timeline(UNEVEN, speed=0.5)
    timeline.advance(1)
    assert timeline.time == 2.5
    timeline.advance(3.5)
    assert timeline.time == 2.25
    timeline.speed = -1
    timeline.advance(0.5)
    assert timeline.time == 3.75
    timeline.paused = True
    timeline.advance(1)
    assert timeline.time == 3.75


@pytest.mark.parametrize(("speed", "end"), [(1, 4), (-1, 2)])
def test_with_no_loop_it_stops_at_the_end_that_it_plays_towards(speed, end):
    timeline = Timeline(UNEVEN, speed, loop=False)
    timeline.seek(3)
    assert not timeline.ended
    timeline.advance(9)
    assert timeline.time == end and timeline.ended


@pytest.mark.parametrize(
    ("start", "count", "end"),
    [(2.3, 1, 2.5), (2.3, -1, 2.1), (2.5, 1, 2.501), (2.5, -2, 2.0), (2.0, -1, 2.0), (3, 9, 4.0)],
)
def test_a_step_pauses_on_one_of_the_motions_own_frames(start, count, end):
    timeline = Timeline(UNEVEN)
    timeline.seek(start)
    timeline.step(count)
    assert timeline.time == end and timeline.paused


def test_a_single_frame_stands_still():
    timeline = Timeline(np.zeros(1))
    timeline.advance(1)
    timeline.step(1)
    assert timeline.time == 0
