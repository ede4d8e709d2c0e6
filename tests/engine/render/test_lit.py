"""The picture against optics."""

import math
from dataclasses import replace

import esper
import numpy as np
import pytest

from divesim.engine.scene import Instances
from divesim.engine.scene.shapes import box, card, merge

RED = (1.0, 0.0, 0.0)


def lamp(low, high, colour):
    esper.create_entity(replace(box(low, high, colour), glow=1))


def test_water_mirrors_what_stands_over_it_and_more_so_at_a_slant(scene):
    esper.create_entity(box((-0.2, 1, 0.5), (0, 2, 1.5), RED))
    scene.camera.azimuth = 0  # facing its sunlit side
    redness = []
    for scene.camera.elevation in (0.05, 0.6):
        image, beside = scene.colour((0, 1.5, -1)), scene.colour((0, -1.5, -1))
        redness.append((image - beside) @ (1, 0, -1))
    assert redness[0] > 40
    assert redness[0] > 3 * abs(redness[1])


def test_the_floor_is_seen_where_snells_law_puts_it(scene):
    scene.camera.elevation = math.radians(40)
    reach = 4.0 * math.tan(math.asin(math.sin(math.radians(50)) / 1.333))
    floor = np.full((160, 1, 3), 255, np.uint8)
    floor[np.abs(np.linspace(-8, 8, 160) - reach) < 0.25] = 0
    scene.fill(floor=floor)
    assert scene.colour((0, 0, 0))[1] < 0.7 * scene.colour((0, 0.8, 0))[1]
    assert scene.colour((0, 0, 0))[1] < 0.7 * scene.colour((0, -0.8, 0))[1]


def test_deeper_water_takes_more_red_than_blue(scene):
    scene.camera.elevation = 1.3
    scene.fill(depth=1.0)
    shallow = scene.colour((0, 0, 0))
    scene.fill(depth=5.0)
    red, green, blue = scene.colour((0, 0, 0)) / shallow
    assert red < 0.5 < green < blue < 1


def test_a_shadow_falls_away_from_the_sun(scene):
    scene.camera.elevation = 1.0
    esper.create_entity(box((-4, -4, 0.3), (4, 4, 0.5), 0.7))
    esper.create_entity(merge([box((-0.5, -0.5, 2.5), (0.5, 0.5, 2.6), RED)], casts_shadow=True))
    shaded, beneath, sunward = (scene.colour((x, 0, 0.5)).sum() for x in (-1.5, 0, 1.5))
    assert shaded < 0.7 * sunward
    assert beneath == pytest.approx(sunward, rel=0.02)


def test_foam_and_ripples_show_where_their_columns_are(scene):
    scene.camera.elevation = 1.0
    calm = scene.picture()
    scene.fluid.foam[76:84, 60:68] = 1  # about x = 2, y = 0
    scene.fluid.height[44:52, 72:88] = np.linspace(0, 0.2, 8)[:, None]  # about x = -2, y = 2
    change = scene.picture() - calm
    assert change[scene.pixel((2, 0, 0))][0] > 40
    assert np.abs(change[scene.pixel((-2, 2, 0.05))]).max() > 10
    assert np.abs(change[scene.pixel((0, 2, 0))]).max() < 3


def test_a_drop_grows_with_its_volume_and_stretches_with_its_speed(scene):
    scene.camera.distance = 2
    empty = scene.picture()

    def outline(radius, velocity):
        drops = scene.drops
        drops.count, drops.position[0], drops.velocity[0] = 1, (0, 0, 0.2), velocity
        drops.volume[0] = 4 / 3 * math.pi * radius**3
        rows, columns = np.nonzero(np.abs(scene.picture() - empty).max(axis=2) > 8)
        return np.ptp(columns) + 1, np.ptp(rows) + 1

    for radius in (0.03, 0.06):
        diameter = radius * scene.camera.focal_length(scene.renderer.size)  # 2 r / distance
        assert outline(radius, 0) == pytest.approx((diameter, diameter), abs=3)
    width, height = outline(0.03, (12, 0, 0))
    assert width > 2 * height


def test_spray_beyond_what_can_be_drawn_still_fills_its_space(scene):
    empty, random, drops = scene.picture(), np.random.default_rng(0), scene.drops
    drops.position[:] = random.uniform((-1, -1, 0.5), (1, 1, 2), drops.position.shape)
    drops.volume[:] = random.uniform(2e-7, 6e-7, len(drops.volume))
    changed = []
    for drops.count in (3000, 30_000):
        changed.append(np.abs(scene.picture() - empty).sum())
    assert changed[1] > 1.5 * changed[0] > 0


def test_from_below_the_sky_ends_at_the_critical_angle(scene):
    scene.light(sky=RED, horizon=(1, 0, 0), sunlight=(0, 0, 0), clouds=0)
    scene.look(eye=(0, 0, -2), target=(0, 2, 0), degrees=60)
    edge = 2 * math.tan(math.asin(1 / 1.333))
    inside, outside = (scene.colour((0, edge * share, 0))[0] for share in (0.93, 1.07))
    assert inside > 150 > 2 * outside


def test_from_below_the_surface_mirrors_what_is_under_it(scene):
    scene.look(eye=(0, -6, -1), target=(0, 0, 0))
    bare = scene.colour((0, 0, 1))
    scene.skin((0, 0, -1))
    assert scene.colour((0, 0, 1))[0] > bare[0] + 40


def test_water_hides_a_far_figure_more_than_a_near_one(scene):
    scene.look(eye=(0, -7, -2), target=(0, 0, -2))
    # So far off, a spindle's own mesh would be a flat ribbon, and lit unlike the near one.
    scene.skin((-0.7, -4, -2)), scene.skin((2, 7, -2), coarsest=1)
    near, far = scene.colour((-0.7, -4.3, -2)), scene.colour((2, 6.7, -2))
    assert near[0] > near[2] and far[0] < far[2]


def test_an_eye_at_the_surface_sees_the_air_above_and_the_water_below(scene):
    lamp((-1, 0, 0.5), (1, 1, 1.5), RED)
    scene.skin((0, 0, -1.3))
    scene.look(eye=(0, -5, 0.01), target=(0, 0, 0), degrees=60)
    assert scene.colour((0, 0, 1)) == pytest.approx((255, 0, 0), abs=2)
    assert scene.colour((0, -0.3, -1.3))[0] > scene.colour((1, -0.3, -1.3))[0] + 40


def test_bubbles_show_from_above_and_from_below(scene):
    bubbles = scene.bubbles
    bubbles.position[:] = np.random.default_rng(0).normal((0, 0, -1), 0.15, (1000, 3))
    bubbles.volume[:] = np.linspace(1e-5, 3e-5, 1000)
    for height in (5, -2):
        scene.look(eye=(0, -3, height), target=(0, 0, -0.8))
        bubbles.count = 0
        clear = scene.colour((0, 0, -0.8))
        bubbles.count = 1000
        assert scene.colour((0, 0, -0.8))[0] > clear[0] + 40


def test_a_glowing_picture_is_shown_as_painted_and_cut_out_where_it_is_clear(scene):
    picture = np.full((3, 6, 4), (200, 100, 50, 255), np.uint8)
    picture[:, 3:, 3] = 0
    behind = scene.colour((1, 0, 2))
    esper.create_entity(replace(card((-2, 0, 1), (2, 0, 1), 2), picture=picture, glow=1))
    assert scene.colour((-1, 0, 2)) == pytest.approx((200, 100, 50), abs=2)
    assert scene.colour((1, 0, 2)) == pytest.approx(behind)


def test_instances_are_scaled_then_turned_then_moved(scene):
    esper.delete_entity(scene.water, immediate=True)  # a world needs no water
    upright = np.array([[math.sqrt(0.5), 0, math.sqrt(0.5), 0]])
    cube = box((-0.5,) * 3, (0.5,) * 3, 1.0)
    bars = Instances(cube, np.array([[2.0, 0, 0]]), upright, (3, 0.4, 0.4), RED)
    esper.create_entity(bars)
    assert scene.colour((2, 0, 1.2))[2] < 10 < scene.colour((3.2, 0, 0))[2]
    bars.position, bars.orientation = np.empty((0, 3)), np.empty((0, 4))
    assert scene.colour((2, 0, 1.2))[2] > 10


def test_a_ghost_lies_between_the_figure_and_what_is_behind_it(scene):
    scene.look(eye=(4, 0, 2), target=(0, 0, 2))
    skin, blues = scene.skin((0, 0, 2)), []
    for skin.opacity in (0, 0.5, 1):
        blues.append(scene.colour((0, 0.3, 2))[2])
    assert blues[1] == pytest.approx((blues[0] + blues[2]) / 2, abs=5)
    assert blues[0] > blues[2] + 40


def test_a_skin_is_finer_when_it_is_nearer(scene):
    skin, asked = scene.skin((0, 0, 2)), []
    tessellate = skin.tessellate
    skin.tessellate = lambda fineness: asked.append(fineness) or tessellate(fineness)
    finest = []
    for distance in (40, 1):
        scene.look(eye=(distance, 0, 2), target=(0, 0, 2))
        scene.picture()
        finest.append(max(asked))
    assert finest[0] < 1 < finest[1]
