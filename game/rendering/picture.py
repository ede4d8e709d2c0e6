"""Drawing a world of moving figures, in the window or in a film."""

from collections.abc import Callable
from typing import Any

import esper
import numpy as np

import divesim.engine.render.renderer
from divesim.engine.ecs.bodies import Figure
from divesim.engine.ecs.schedule import Stage, World
from divesim.engine.lineart.page import Page
from divesim.engine.math.arrays import Floats
from divesim.engine.math.colours import rgb
from divesim.engine.motion import Motion, Prop
from divesim.engine.motion.recorder import Tag
from divesim.engine.render.renderer import Renderer
from divesim.engine.scene import Instances
from divesim.engine.scene.bones import BonesSystem
from divesim.engine.scene.camera import Camera
from divesim.engine.scene.solids import SOLIDS
from divesim.engine.surfaces.skin import SkinSystem
from divesim.game.lineart.artist import Artist
from divesim.game.motion.settings import (
    BOARDS,
    PLATFORM,
    CrashSite,
    Gridiron,
    Ground,
    Poolside,
    setting_of,
)
from divesim.game.venue import gridiron, ground, poolside
from divesim.game.viewing.appearance import components_for
from divesim.game.viewing.cameras import Director
from divesim.game.viewing.overlays import Layer, Overlays
from divesim.game.viewing.style import Style
from divesim.game.viewing.subject import Take

# The function that builds each kind of setting in a world.
SETTINGS: dict[type, Callable[[World, Any], None]] = {
    Ground: lambda world, setting: ground.install(),
    Gridiron: lambda world, setting: gridiron.install(setting),
    CrashSite: lambda world, setting: ground.install(setting.floor),
    Poolside: lambda world, setting: poolside.install(world, setting.pool, setting.place),
}
NEAR_ENOUGH = 0.25, 0.02  # m, and m for each metre of distance, by which a click may miss


class Picture(esper.Processor):
    """Adds the setting, looks, overlays and camera to a world, so that `world.frame()` draws.

    The world has a Figure, with a Tag of its name, for each of the motion's performers. It may
    be a replay of that motion, or a live attempt that was simulated ahead to give the motion.
    """

    def __init__(
        self,
        world: World,
        motion: Motion,
        renderer: Renderer,
        director: Director,
        overlays: Overlays,
    ) -> None:
        self._world, self._motion, self._renderer = world, motion, renderer
        self._director = director
        world.activate()
        setting = setting_of(motion)
        SETTINGS[type(setting)](world, setting)
        self._pool = setting.pool if isinstance(setting, Poolside) else None
        named = {tag.name: entity for entity, tag in esper.get_component(Tag)}
        self._figures = []
        for performer in motion.performers:
            self._figures.append(esper.component_for_entity(named[performer.name], Figure))
            for component in components_for(performer):
                esper.add_component(named[performer.name], component)
        drawn = (PLATFORM, *BOARDS) if self._pool else ()
        self._props = [(prop, _solids(prop)) for prop in motion.props if prop.name not in drawn]

        self._artist, self._page = Artist(motion, director, overlays), Page()
        self._likenesses = SkinSystem(), BonesSystem()  # a line style needs neither
        self._layer = Layer(motion, overlays)
        self.camera = Camera()
        self._camera_entity = esper.create_entity(self.camera, self._page)
        world.add(Stage.SKIN, self)
        divesim.engine.render.renderer.install(world, renderer)

    def process(self, between: float) -> None:
        motion = self._motion
        moment = float(motion.time[0]) + self._world.moment
        self._page.drawings = self._artist.drawings(moment, self._renderer.size)
        self._page.opaque = self._artist.style != Style.SKIN
        if self._page.opaque:
            self.camera = self._artist.camera
            return
        index = self._artist.index
        take = Take(self._artist.subject, moment, self._figures[index], self._renderer.size)
        self.camera = self._director.aim(take)
        esper.add_component(self._camera_entity, self.camera)
        for prop, solids in self._props:
            solids.position, solids.orientation = motion.pose(prop, moment)
            solids.scale = motion.size(prop, moment)
        self._layer.show(index, moment)
        for system in self._likenesses:
            system.process(between)

    def performer_at(self, x: float, y: float) -> int | None:
        """Return the index of the performer at a point of the picture, or None.

        `x` and `y` are shares of the picture, from its top left.
        """
        ray = self.camera.ray(self._renderer.size, x, y)
        misses = []
        for figure in self._figures:
            parents = figure.position[np.maximum(figure.skeleton.parents, 0)]
            offsets = np.r_[figure.position, (figure.position + parents) / 2] - self.camera.eye
            depth = np.maximum(offsets @ ray, 0)
            aside = np.linalg.norm(offsets - np.outer(depth, ray), axis=1)
            miss = aside / np.maximum(NEAR_ENOUGH[0], NEAR_ENOUGH[1] * depth)
            misses.append(miss.min() if depth.min() > self.camera.near else np.inf)
        return int(np.argmin(misses)) if min(misses) < 1 else None

    def water_at(self, x: float, y: float) -> Floats | None:
        """Return the point of the water's surface seen at a point of the picture, or None."""
        pool, eye, ray = self._pool, self.camera.eye, self.camera.ray(self._renderer.size, x, y)
        if not pool or eye[2] * ray[2] >= 0:
            return None
        point = eye - ray * eye[2] / ray[2]
        low, high = np.array(pool.corners)[:, :2]
        return point if (low < point[:2]).all() and (point[:2] < high).all() else None


def _solids(prop: Prop) -> Instances:
    solids = Instances(
        SOLIDS[prop.shape], prop.position[0], prop.orientation[0], prop.size, rgb(prop.colour)
    )
    esper.create_entity(solids)
    return solids
