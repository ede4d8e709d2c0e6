from dataclasses import replace

import esper
import numpy as np
import pytest

from divesim.engine.ecs.bodies import Figure
from divesim.engine.water.particles import Particles
from divesim.game.viewing.cameras import CAMERAS, Director
from divesim.game.viewing.replay import Replay
from divesim.game.viewing.subject import Subject, Take

SIZE = (960, 540)
FROM_OUTSIDE = [shot for shot in CAMERAS if shot not in ("eyes", "underwater")]


def takes(motion, moments, size=SIZE):
    performer = motion.performers[0]
    subject = Subject(motion, performer)
    for moment in moments:
        figure = Figure.posed(performer.skeleton, *motion.pose(performer, moment))
        yield Take(subject, moment, figure, size)


def on_screen(camera, points, size=SIZE):
    """From -1 to 1, rightward and upward."""
    clip = np.column_stack([points, np.ones(len(points))]) @ camera.matrix(size)
    return np.where(clip[:, 3:] > 0, clip[:, :2] / clip[:, 3:], np.inf)


def in_view(camera, points, size=SIZE):
    return (np.abs(on_screen(camera, points, size)) < 1).all(axis=1)


def with_a_run_up(motion):
    """The diver starts 4 m back, and hurdles 1 m high just before he takes off."""
    (diver,), share = motion.performers, motion.time / motion.first("takeoff").time
    back, hurdle = 4 * (1 - share / 0.85).clip(0), (1 - ((share - 0.7) / 0.18) ** 2).clip(0)
    moved = diver.position + np.column_stack([-back, 0 * back, hurdle])[:, None]
    return replace(motion, performers=(replace(diver, position=moved),))


@pytest.fixture(params=["403B", "612B-10m", "103C-1m", "run-up", "parade"])
def motion(request, performed, parade):
    if request.param == "run-up":
        return with_a_run_up(performed("103C-1m"))
    return parade if request.param == "parade" else performed(request.param)


@pytest.mark.parametrize("shot", FROM_OUTSIDE)
def test_a_camera_keeps_the_performer_in_view_and_moves_smoothly(motion, shot):
    director, eyes = Director(shot), []
    for take in takes(motion, np.arange(motion.time[0], motion.time[-1], 1 / 30)):
        camera, position = director.aim(take), take.figure.position
        eyes.append(camera.eye)
        assert in_view(camera, position[position[:, 2] > 0]).all()
    assert np.abs(np.diff(eyes, n=2, axis=0)).max() < 0.12  # m a frame, a frame


@pytest.mark.parametrize("size", [SIZE, (300, 900)])
def test_the_wide_camera_holds_everyone_throughout(parade, size):
    camera = Director("wide").aim(next(takes(parade, [10], size)))
    for performer in parade.performers:
        assert in_view(camera, performer.position.reshape(-1, 3), size).all()


@pytest.mark.parametrize("name", ["403B", "103C-1m"])
def test_the_underwater_camera_is_under_water_and_sees_the_plunge(performed, name):
    motion = performed(name)
    for take in takes(motion, np.arange(motion.first("entry").time, motion.time[-1], 0.1)):
        camera, position = Director("underwater").aim(take), take.figure.position
        assert -5 < camera.eye[2] < 0
        assert in_view(camera, position[position[:, 2] < 0]).all()


def test_the_eyes_turn_with_the_head(parade):
    camera = Director("eyes").aim(next(takes(parade, [10.25])))  # it has turned to face +y
    assert camera.ray(SIZE, 0.5, 0.5) == pytest.approx((0, 1, 0), abs=0.01)
    assert camera.eye == pytest.approx((0, 0.6, 1.5), abs=0.05)


def test_the_default_camera_takes_in_the_splash(performed):
    motion, seen = performed("403B"), []
    with Replay(motion) as replay:
        drops = esper.component_for_entity(replay.water, Particles)
        for take in takes(motion, motion.first("entry").time + np.arange(0, 2, 0.1)):
            replay.timeline.seek(take.moment)
            replay.frame(patience=np.inf)
            seen += list(in_view(Director().aim(take), drops.position[: drops.count]))
    assert len(seen) > 1000
    assert np.mean(seen) > 0.98


def test_a_pan_moves_the_scene_with_the_pointer(parade):
    director, take = Director("orbit"), next(takes(parade, [11]))
    held = director.aim(take).target
    director.pan(0.2, -0.1)
    moved = on_screen(director.aim(take), [held])[0] / 2 * SIZE / SIZE[1]
    assert moved == pytest.approx((0.2, -0.1))


@pytest.mark.parametrize("shot", ["follow", "orbit", "underwater"])
def test_no_orbit_puts_the_eye_in_the_ground_or_over_the_pole(performed, shot):
    director, take = Director(shot), next(takes(performed("403B"), [4]))
    for tilt, zoom in [(-9, 100), (0, 1e-9), (0, 8), (99, 1)]:
        director.orbit(1.0, tilt)
        director.dolly(zoom)
        camera = director.aim(take)
        x, y, z = camera.eye
        in_basin = -1.5 < x < 16.5 and abs(y) < 9 and -5 < z < 0
        assert (z > 0.3 and shot != "underwater") or (in_basin and shot != "follow")
        assert np.isfinite(camera.matrix(SIZE)).all()
