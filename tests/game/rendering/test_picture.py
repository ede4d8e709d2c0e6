from contextlib import contextmanager
from dataclasses import replace

import esper
import numpy as np
import pytest

from divesim.engine.ecs.bodies import Figure, Skeleton
from divesim.engine.ecs.schedule import STEP
from divesim.engine.motion import Motion, Performer
from divesim.engine.motion.recorder import Tag
from divesim.engine.render.context import headless_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.engine.scene.bending import Bending
from divesim.engine.scene.overlays import Dots, Lines
from divesim.engine.surfaces.skin import Skin
from divesim.game.api.sources import Request
from divesim.game.rendering.picture import Picture
from divesim.game.simulation.attempt import Attempt
from divesim.game.viewing.cameras import CAMERAS, Director
from divesim.game.viewing.overlays import FORCE_ARROW, OVERLAYS, VELOCITY_ARROW, Overlays
from divesim.game.viewing.plots import plots_of
from divesim.game.viewing.replay import Replay

SIZE = (192, 108)


@pytest.fixture(scope="module")
def renderer():
    with headless_context() as context:
        yield Renderer(context, SIZE, Quality.LOW)


@pytest.fixture
def watch(renderer):
    @contextmanager
    def watching(motion, director=None, overlays=None):
        """Yields the Picture, and a function from a time to its pixels."""

        def at(time):
            replay.timeline.seek(time)
            replay.frame(patience=np.inf)
            return renderer.read().astype(int)

        with Replay(motion) as replay:
            choices = director or Director(), overlays or Overlays()
            yield Picture(replay.world, motion, renderer, *choices), at

    return watching


def differing(one, other):
    return int((np.abs(one - other).max(axis=2) > 12).sum())


def test_a_live_attempt_is_drawn_as_its_replay_is(performed, renderer, watch):
    motion, request = performed("103C-1m"), Request("103C-1m")
    time = motion.first("takeoff").time - 0.2 + STEP / 2  # with the board bent

    def shapes(picture):
        [(_, skin)], [(_, board)] = esper.get_component(Skin), esper.get_component(Bending)
        return np.vstack([picture.camera.eye, skin.points, board.mesh.vertices])

    with watch(motion) as (picture, at):
        pixels, replayed = at(time), shapes(picture)
    with Attempt(request.setup()) as attempt:
        picture = Picture(attempt.world, motion, renderer, Director(), Overlays())
        attempt.world.advance(time + STEP)
        attempt.world.frame()
        assert np.abs(shapes(picture) - replayed).max() < 1e-5
        assert differing(renderer.read(), pixels) == 0


def test_a_moment_looks_the_same_from_either_direction(performed, watch):
    motion = performed("103C-1m")
    splash = motion.first("entry").time + 0.3
    with watch(motion, overlays=Overlays(set(OVERLAYS), motion)) as (_, at):
        forward = at(splash)
        assert differing(at(splash + 1), forward) > 100
        assert (at(splash) == forward).all()


def test_each_overlay_shows_and_leaves_nothing_behind(performed, watch):
    motion, overlays = performed("403B"), Overlays()
    with watch(motion, overlays=overlays) as (_, at):
        for name in OVERLAYS:
            time = motion.first("takeoff").time + (-0.1 if name == "force" else 0.5)
            bare = at(time)
            overlays.shown.add(name)
            assert differing(at(time), bare) > 15, name
            overlays.shown.clear()
            assert (at(time) == bare).all()


def test_the_arrows_measure_the_weight_and_the_velocity(performed, watch):
    motion, overlays = performed("403B"), Overlays({"force"})
    with watch(motion, overlays=overlays) as (_, at):
        at(0.8)
        foot, tip = esper.get_component(Lines)[0][1].segments[0]
        assert foot[2] == pytest.approx(10, abs=0.1)
        assert (tip - foot)[2] / FORCE_ARROW == pytest.approx(65 * 9.81, rel=0.02)
        overlays.shown = {"centre"}
        at(motion.first("takeoff").time + 1)
        centre, tip = esper.get_component(Lines)[0][1].segments[0]
        assert esper.get_component(Dots)[0][1].points[0] == pytest.approx(centre)
        expected = np.subtract(motion.report["takeoff_velocity"], (0, 0, 9.81))
        assert (tip - centre) / VELOCITY_ARROW == pytest.approx(expected, abs=0.1)


def test_a_ghost_takes_off_with_the_diver_even_unmarked_and_from_elsewhere(performed, watch):
    motion, other = performed("403B"), performed("103C-1m")
    overlays = Overlays()
    with watch(motion, overlays=overlays) as (_, at):
        for overlays.ghost in (other, replace(other, events=())):
            at(motion.first("takeoff").time)
            figures = dict(esper.get_component(Figure))
            diver = figures.pop(esper.get_component(Tag)[0][0])
            (ghost,) = figures.values()
            apart = (ghost.position - diver.position)[[-4, -1]].mean(axis=0)  # the feet
            assert np.linalg.norm(apart) < 0.05
            assert ghost.position[0, 2] > diver.position[-1, 2] + 0.5, "it stands on them"


def test_a_click_finds_a_performer_whom_the_camera_then_follows(parade, watch):
    director = Director("wide")
    with watch(parade, director) as (picture, at):
        red, green, blue = np.moveaxis(at(12), 2, 0)
        assert (green > red + blue + 40).any(), "the ball is drawn"
        for index, coloured in enumerate([red > 2 * green + 20, blue > 2 * green + 20]):
            row, column = np.argwhere(coloured)[0]
            assert picture.performer_at(column / SIZE[0], row / SIZE[1]) == index
        assert picture.performer_at(0.02, 0.02) is None
        assert picture.water_at(0.5, 0.9) is None
        director.follow(1)
        at(12)
        assert picture.performer_at(0.5, 0.5) == 1


def test_a_click_finds_the_water_under_it(performed, watch):
    with watch(performed("403B"), Director("wide")) as (picture, at):
        at(0)
        x, y, _, w = (3, 2, 0, 1) @ picture.camera.matrix(SIZE)
        assert picture.water_at((1 + x / w) / 2, (1 - y / w) / 2) == pytest.approx((3, 2, 0))
        assert picture.water_at(0.5, 0.05) is None


def test_one_frame_of_one_segment_can_be_studied(watch):
    point = np.array([[0.0, 0.0, 1.0]])
    speck = Performer(
        "speck", Skeleton(("a",), (-1,), point, point), point[None], np.eye(1, 4)[None]
    )
    motion, director = Motion(np.zeros(1), (speck,)), Director()
    assert plots_of(motion)["Height"].lines["mass centre"] == 1
    with watch(motion, director, Overlays(set(OVERLAYS), motion)) as (picture, at):
        for director.shot in CAMERAS:
            at(0)
            assert np.isfinite(picture.camera.matrix(SIZE)).all()
