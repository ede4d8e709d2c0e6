"""The cost of a picture."""

import math
import os
import statistics
import subprocess
import sys
import time
from importlib.util import find_spec

import esper
import numpy as np

import divesim.engine.surfaces.skin
from divesim.engine.ecs.bodies import Figure
from divesim.engine.ecs.schedule import Stage, World
from divesim.engine.render.context import headless_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer, install
from divesim.engine.scene.camera import Camera
from divesim.engine.water.particles import Particles
from divesim.game.athlete.body import build_body
from divesim.game.athlete.surface import build_skin
from divesim.game.bench.measure import Result, script, standard_setup
from divesim.game.motion.performers import flight_of
from divesim.game.rendering.picture import Picture
from divesim.game.simulation import water
from divesim.game.simulation.record import perform
from divesim.game.venue import ground, poolside
from divesim.game.viewing.cameras import Director
from divesim.game.viewing.overlays import Overlays
from divesim.game.viewing.replay import Replay

SIZE = (960, 540)
FRAMES = 30
BUDGET = ("a frame at 30 a second", 1000 / 30)
CROWD = 22
PRONE = (math.sqrt(0.5), 0, math.sqrt(0.5), 0)  # a quarter turn forward
LANDING_SPEED, BRAKING = 14.0, 1.6  # m/s, and the share of that lost in each metre of water


def frame() -> Result:
    """Time one of the window's frames at `low`, over the second that follows an entry."""
    motion = perform(standard_setup())
    with Replay(motion, 0) as replay, headless_context() as context:
        renderer = Renderer(context, SIZE, Quality.LOW)
        Picture(replay.world, motion, renderer, Director(), Overlays())
        replay.timeline.seek(flight_of(motion, motion.performers[0])[1])
        replay.frame(patience=np.inf)
        cost = frame_cost(replay.world, renderer)
    return Result(
        "frame", "ms", cost, "MuJoCo's renderer with the diver on a lit floor", _mujoco_cost()
    )


def flop() -> Result:
    """Time a frame after a flat landing, from when 20,000 drops are in the air."""
    setup = standard_setup()
    body = build_body(setup.diver)
    x, y, z = body.skeleton.centres.T
    figure = Figure.posed(body.skeleton, np.c_[z + 1, y, 0.3 - x], np.tile(PRONE, (len(x), 1)))
    camera = Camera(np.array([2, 0, 1.0]), math.radians(-84), math.radians(10), 8.5)
    with World() as world, headless_context() as context:
        renderer = Renderer(context, SIZE, Quality.LOW)
        drops = esper.component_for_entity(water.install(world, setup.pool), Particles)
        poolside.install(world, setup.pool, setup.dive.place)
        esper.create_entity(figure, water.hull(body), build_skin(setup.diver), camera)
        world.add(Stage.PHYSICS, _Falling(figure))
        divesim.engine.surfaces.skin.install(world)
        install(world, renderer)
        while drops.count < 20_000 and world.time < 1:
            world.step()
        return Result("flop", "ms", frame_cost(world, renderer), *BUDGET)


def crowd() -> Result:
    """Time a frame of 22 skinned figures on open ground."""
    diver = standard_setup().diver
    skeleton = build_body(diver).skeleton
    upright = np.tile((1, 0, 0, 0), (len(skeleton.names), 1))
    with World() as world, headless_context() as context:
        renderer = Renderer(context, SIZE, Quality.LOW)
        ground.install()
        for row, place in np.ndindex(2, CROWD // 2):
            centres = skeleton.centres + np.array([3 * row, 1.4 * place - 7, 0])
            esper.create_entity(Figure.posed(skeleton, centres, upright), build_skin(diver))
        esper.create_entity(Camera(np.array([1.5, 0, 1]), -0.6, 0.3, 14))
        divesim.engine.surfaces.skin.install(world)
        install(world, renderer)
        return Result("crowd", "ms", frame_cost(world, renderer), *BUDGET)


class _Falling(esper.Processor):
    """Moves a rigid figure as a body that lands flat moves."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure

    def process(self, dt: float) -> None:
        figure = self._figure
        speed = LANDING_SPEED * math.exp(BRAKING * min(figure.position[0, 2], 0))
        figure.move_to(figure.position - (0, 0, speed * dt), figure.orientation)


def frame_cost(world: World, renderer: Renderer, seconds: float = 1.0) -> float:
    """Return the median ms to skin, draw and read a frame, not counting the steps between."""
    costs = []
    for _ in range(FRAMES):
        world.advance(seconds / FRAMES)
        start = time.perf_counter()
        world.frame()
        renderer.read()
        costs.append(time.perf_counter() - start)
    return 1000 * statistics.median(costs)


def _mujoco_cost() -> float | None:
    if not (find_spec("OpenGL") and find_spec("glfw")):  # its `rendering` extra
        return None
    backend = {"MUJOCO_GL": "egl"} if sys.platform == "linux" else {}
    command = script("mujoco_frame")
    return float(subprocess.check_output(command, env=backend | dict(os.environ)).split()[-1])


BENCHMARKS = (frame, flop, crowd)
