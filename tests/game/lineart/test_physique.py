"""The drawn figures, against the NURBS body that they stand for."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from divesim.engine.ecs.bodies import Figure
from divesim.engine.lineart.hiding import trace
from divesim.engine.lineart.projection import Projection
from divesim.engine.scene.camera import Camera
from divesim.game.athlete.body import build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.surface import build_skin
from divesim.game.lineart.physique import Detail, mannequin_of
from divesim.game.motion.performers import diver_of, flight_of

SIZE = (400, 400)
POSES = {"tuck": ("307C", 0.4), "pike": ("403B", 0.4), "twist": ("5253B", 0.3)}


def mask(polygons, lines=()):
    image = Image.new("1", SIZE)
    pen = ImageDraw.Draw(image)
    for corners in polygons:
        pen.polygon(corners[:, :2].ravel().tolist(), 1)
    for ends in lines:
        pen.line(ends[:, :2].ravel().tolist(), 1)
    return np.asarray(image)


def drawn(diver, style, pose, azimuth):
    view = Projection(Camera(pose[0].mean(axis=0), np.radians(azimuth), 0, 3.6), SIZE, True)
    fills, outline, *_ = trace(mannequin_of(diver, style, Detail.FINE).posed(*pose), view, 1)
    polygons = np.split(fills.ends[:, 0], np.flatnonzero(np.diff(fills.polygon)) + 1)
    return view, mask(polygons), outline.ends


def agreement(diver, style, pose, azimuth):
    """The area that the drawing and the skin share, over that which either covers."""
    view, ours, _ = drawn(diver, style, pose, azimuth)
    skin = build_skin(diver)
    skin.follow(Figure.posed(build_body(diver).skeleton, *pose), 1.0)
    theirs = mask(view.points(skin.vertices)[skin.triangles])
    return (ours & theirs).sum() / (ours | theirs).sum()


def in_flight(performed, name):
    motion, share = performed(POSES[name][0]), POSES[name][1]
    start, end = flight_of(motion, performer := motion.performers[0])
    return diver_of(performer), motion.pose(performer, start + share * (end - start))


@pytest.mark.parametrize("style", ["outline", "side"])
@pytest.mark.parametrize("name", POSES)
def test_a_figure_covers_what_the_skin_covers(performed, name, style):
    diver, pose = in_flight(performed, name)
    assert agreement(diver, style, pose, -90) > 0.85


@pytest.mark.parametrize("build", [("female", 1.5, 42), ("female", 1.75, 70), ("male", 1.95, 110)])
def test_a_figure_has_the_divers_build(build):
    diver = Diver(sex=build[0], height=build[1], mass=build[2])
    standing = build_body(diver).skeleton.centres, np.tile((1.0, 0, 0, 0), (15, 1))
    assert min(agreement(diver, "outline", standing, azimuth) for azimuth in (0, -90)) > 0.85


@pytest.mark.parametrize("style", ["outline", "side"])
@pytest.mark.parametrize("name", POSES)
def test_the_outline_is_unbroken_from_every_side(performed, name, style):
    diver, pose = in_flight(performed, name)
    for azimuth in range(0, 360, 45):
        _, body, ends = drawn(diver, style, pose, azimuth)
        ink = ndimage.binary_dilation(mask((), ends), np.ones((3, 3)))
        assert ink[body & ~ndimage.binary_erosion(body)].all(), azimuth
