"""The frame about the picture: overlays, changes of quality, and long runs."""

import gc

import esper
import moderngl
import numpy as np
import pytest

from divesim.engine.ecs.schedule import STEP, World
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.engine.scene.overlays import Dots, ImageOverlay, Lines
from divesim.engine.scene.shapes import box

MAGENTA = (1, 0, 1, 1)


def magenta(picture):
    """Which pixels are; all else in the scene has green in it."""
    return picture[..., 1] < 60


def test_the_gpu_times_each_picture_once_and_only_when_asked(scene, monkeypatch):
    plain = scene.picture()
    assert scene.renderer.take_cost() is None
    monkeypatch.setattr(scene.renderer, "timed", True)
    assert (scene.picture() == plain).all()
    assert scene.renderer.take_cost() > 0
    assert scene.renderer.take_cost() is None


@pytest.mark.parametrize("distance", [5, 50])
def test_a_line_keeps_its_width_in_pixels(scene, distance):
    scene.look(eye=(0, -distance, 3), target=(0, 0, 3))
    esper.create_entity(Lines(np.array([[(0, 0, 2), (0, 0, 9)]]), MAGENTA, width=6))
    assert magenta(scene.picture())[100].sum() == 6


def test_a_line_that_passes_the_eye_is_cut_off_there(scene):
    scene.look(eye=(0, -5, 3), target=(0, 0, 3))
    esper.create_entity(Lines(np.array([[(1, 20, 3), (1, -20, 3)]]), MAGENTA, width=4))
    columns = np.flatnonzero(magenta(scene.picture()).any(axis=0))
    assert columns.min() == pytest.approx(scene.pixel((1, 20, 3))[1], abs=3)
    assert columns.max() == scene.renderer.size[0] - 1


def test_a_dot_is_hidden_by_solids_unless_it_is_on_top(scene):
    esper.create_entity(box((-1, -2, 0), (1, -1, 3), 1.0))
    dots = Dots(np.array([[0, 0, 1]]), MAGENTA, width=10)
    esper.create_entity(dots, Lines())
    assert not magenta(scene.picture()).any()
    dots.on_top = True
    assert magenta(scene.picture()).sum() == pytest.approx(np.pi * 5**2, rel=0.25)


def test_a_placard_is_copied_pixel_for_pixel_to_its_anchor(scene):
    pixels = np.random.default_rng(0).integers(256, size=(10, 20, 4), dtype=np.uint8)
    pixels[..., 3] = 255
    expected = scene.picture()
    expected[3:13, -25:-5] = pixels[..., :3]
    esper.create_entity(ImageOverlay(pixels, anchor=(1, 0), offset=(-5, 3)))
    assert np.abs(scene.picture() - expected).max() <= 1


def test_a_change_of_quality_gives_the_picture_of_a_renderer_made_so(context, stage):
    changed, made = (Renderer(context, (16, 16), level) for level in (Quality.LOW, Quality.MEDIUM))
    with World() as world, World() as other:
        world.activate()
        scene = stage(world, changed)
        low = scene.picture()
        changed.set_quality(Quality.MEDIUM)
        medium = scene.picture()
        other.activate()
        assert np.array_equal(medium, stage(other, made).picture())
    assert not np.array_equal(medium, low)


def test_a_large_picture_at_low_is_the_small_one_stretched(context, stage):
    pictures = []
    for size in ((320, 180), (1600, 900)):
        with World() as world:
            pictures.append(stage(world, Renderer(context, size, Quality.LOW)).picture())
    shrunk = pictures[1].reshape(180, 5, 320, 5, 3).mean(axis=(1, 3))
    assert np.abs(shrunk - pictures[0]).mean() < 1


def test_the_picture_is_the_same_whatever_state_was_left_between_frames(scene, context):
    scene.skin((0, 0, 0))
    first = scene.picture()
    context.enable_only(moderngl.BLEND)
    context.blend_func, context.front_face = moderngl.ADDITIVE_BLENDING, "cw"
    context.scissor = context.viewport = (0, 0, 5, 5)
    context.texture((1, 1), 4).use(0)
    assert np.array_equal(scene.picture(), first)


def test_ripples_and_clouds_drift_as_exactly_after_three_days_as_at_the_start(context, stage):
    pictures = []
    with World() as world:
        scene = stage(world, Renderer(context, (160, 120), Quality.MEDIUM))
        scene.light(clouds=0.6)
        scene.fill(tile=0.25)
        scene.fluid.agitation = 1
        for time in (0, 0.3, 260_000.3):  # s; every drift comes round in 5,000
            world.steps = round(time / STEP)
            pictures.append(scene.picture())
    assert np.abs(pictures[1] - pictures[0]).max() > 10
    assert np.abs(pictures[1] - pictures[2]).max() <= 1


def test_opengl_objects_do_not_pile_up_over_worlds_sizes_and_qualities(context, stage):
    renderer = Renderer(context, (32, 32), Quality.LOW)

    def alive():
        kinds = (moderngl.Buffer, moderngl.Texture, moderngl.VertexArray, moderngl.Framebuffer)
        return sum(isinstance(each, (*kinds, moderngl.Program)) for each in gc.get_objects())

    def show(turn):
        renderer.resize((32 + turn % 2, 32))
        if turn % 3 == 0:
            renderer.set_quality(Quality.LOW)
        with World() as world:
            scene = stage(world, renderer)
            scene.skin((0, 0, 0))
            esper.create_entity(box((0, 0, 1), (1, 1, 2), 1.0), Dots(np.ones((1, 3))))
            scene.picture()

    gc.collect()
    gc.disable()  # they must go at once, and not wait for a cycle to be found
    try:
        counts = [(show(turn), alive())[1] for turn in range(7)]
    finally:
        gc.enable()
    assert counts[6] == counts[3] == counts[0]
    assert not context.objects  # all that were dropped have been released


def test_a_change_of_light_or_basin_gives_the_picture_of_a_new_renderer(context, stage):
    used, new = (Renderer(context, (64, 48), Quality.LOW) for _ in range(2))
    pictures = []
    for renderer, exposure in ((used, 1), (used, 0.5), (new, 0.5)):
        with World() as world:
            scene = stage(world, renderer)
            scene.light(exposure=exposure)
            scene.fill(tile=exposure)
            pictures.append(scene.picture())
    assert np.array_equal(pictures[1], pictures[2]) and pictures[0].mean() > pictures[1].mean()
