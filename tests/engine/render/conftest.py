"""A bare scene: a white basin of still water, and whatever a test adds."""

import math

import esper
import numpy as np
import pytest
from scipy import sparse

from divesim.engine.ecs.schedule import World
from divesim.engine.render.context import headless_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer, install
from divesim.engine.scene import Basin, Lighting
from divesim.engine.scene.camera import Camera
from divesim.engine.surfaces.nurbs import ellipse, loft
from divesim.engine.surfaces.quilt import Quilt
from divesim.engine.surfaces.skin import Skin, Tessellation
from divesim.engine.water.bubbles import Bubbles
from divesim.engine.water.fluid import FluidColumns
from divesim.engine.water.particles import Particles

SIZE = (320, 240)


class Scene:
    def __init__(self, world, renderer):
        self.world, self.renderer = world, renderer
        self.camera = Camera(azimuth=-math.pi / 2, elevation=0.3, distance=10)
        self.fluid = FluidColumns.at_rest((-8.0, -8.0), (128, 128), 0.125, 4.0)
        self.drops, self.bubbles = Particles.empty(30_000, seed=0), Bubbles.empty(1000, seed=0)
        self.water = esper.create_entity(self.fluid, self.drops, self.bubbles)
        self.fill()
        self._tripod = esper.create_entity(self.camera, Lighting(sun=(0.6, 0, 0.8), clouds=0))
        install(world, renderer)

    def fill(self, depth=4.0, floor=None, tile=100):
        floor = np.full((1, 1, 3), 255, np.uint8) if floor is None else floor
        basin = Basin((-8, -8, -depth), (8, 8, 0.2), floor, tile, np.array([0.4, 0.1, 0.05]))
        esper.add_component(self.water, basin)

    def light(self, **changes):
        esper.add_component(self._tripod, Lighting(**changes))

    def look(self, eye, target, degrees=40):
        camera = Camera(np.array(target, float), field_of_view=math.radians(degrees))
        self.camera = camera.seen_from(eye)
        esper.add_component(self._tripod, self.camera)

    def skin(self, place, coarsest=0):
        """Two upright spindles 1.6 m tall, 0.3 m to each side of this place in y."""
        heights = np.linspace(-0.8, 0.8, 9)
        radii = 0.25 * np.sqrt(np.maximum(1 - (heights / 0.8) ** 2, 0))
        x, y, z = np.eye(3)
        rings = [
            ellipse(0.3 * y + h * z, r * x, r * y) for h, r in zip(heights, radii, strict=True)
        ]

        def tessellate(fineness):
            quilt = Quilt.sewn([loft(rings)], max(fineness, coarsest))
            count = quilt.basis.shape[0]
            colours = np.tile((0.85, 0.6, 0.45), (count, 1))
            same, triangles = sparse.eye_array(count), quilt.triangles.astype(np.uint32)
            return Tessellation(quilt, same, triangles, colours, np.full(count, 0.4))

        skin = Skin(None, tessellate(1).quilt, tessellate)
        skin.points = skin.points + place
        esper.create_entity(skin)
        return skin

    def picture(self):
        self.world.frame()
        return self.renderer.read().astype(float)

    def pixel(self, point):
        width, height = self.renderer.size
        x, y, _, w = np.append(point, 1) @ self.camera.matrix((width, height))
        return int((1 - y / w) / 2 * height), int((1 + x / w) / 2 * width)

    def colour(self, point):
        row, column = self.pixel(point)
        return self.picture()[row - 1 : row + 2, column - 1 : column + 2].mean(axis=(0, 1))


@pytest.fixture(scope="module")
def context():
    with headless_context() as context:
        yield context


@pytest.fixture(scope="module")
def renderer(context):
    return Renderer(context, SIZE, Quality.LOW)


@pytest.fixture
def stage():
    """Makes a Scene in a world."""
    return Scene


@pytest.fixture
def scene(renderer):
    with World() as world:
        yield Scene(world, renderer)
