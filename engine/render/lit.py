"""The lit 3D pass, which draws the world from above the water, below it, or both at once."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import esper
import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.math.arrays import Floats
from divesim.engine.render.caustics import refracted
from divesim.engine.render.drawables import Drawables, in_sight
from divesim.engine.render.noise import noise
from divesim.engine.render.programs import Geometry, Programs
from divesim.engine.render.resources import Copies, Target, texture, translucent
from divesim.engine.render.shadows import ShadowMap
from divesim.engine.render.solids import Solid
from divesim.engine.render.spray import SpraySheet, SwarmCopy
from divesim.engine.render.strokes import StrokesCopy
from divesim.engine.render.view import View, corners_of
from divesim.engine.render.water import WaterCopy, level_at
from divesim.engine.scene import Basin, Lighting
from divesim.engine.scene.camera import UP, Camera
from divesim.engine.scene.shapes import unit
from divesim.engine.water.bubbles import Bubbles
from divesim.engine.water.fluid import FluidColumns
from divesim.engine.water.particles import Particles

FINE_DAY = Lighting()
ABOVE_WATER, UNDER_WATER = (0, 0, 1, 0), (0, 0, -1, 0.06)
# Tuned by eye:
APPARENT_DEPTH = 0.6  # seen aslant, things under water look this much of their depth
SHADOW_REACH = 4.0  # m out of sight, from which a figure may still cast a shadow into it
APERTURE = 0.032  # m, the radius of the lens
WIDEST_BLUR = 0.005  # of the picture's height, as a radius
NEAREST_FOCUS = 4.0  # m
CLOUD_DRIFT, RIPPLE_DRIFT = (0.0006, 0), (0.041, 0.016, -0.048, -0.028)  # of the noise, a second


@dataclass(frozen=True)
class Frame:
    camera: Camera
    target: Target  # cleared; its alpha is sharpness, and the lens blurs what has less than 1
    scale: float  # target pixels along the side of a displayed pixel
    time: float  # s
    between: float  # how far the frame lies between the last two steps, 0 to 1
    strokes: Sequence[StrokesCopy]  # for the water to show; the renderer draws them in the air


class LitPass:
    def __init__(self, programs: Programs) -> None:
        size = programs.settings.shadow_size
        self._programs = programs
        self._drawables = Drawables(programs)
        self._waters = Copies(Basin, partial(WaterCopy, programs))
        self._drops = Copies(Particles, partial(SwarmCopy, programs, "drop"))
        self._bubbles = Copies(Bubbles, partial(SwarmCopy, programs, "bubble"))
        self._scenery_shadow = ShadowMap(programs, "scenery", 2 * size)
        self._figure_shadow = ShadowMap(programs, "figure", size)
        self._shadowed: object = None
        self._sky = Geometry(programs, "sky")
        self._lighting: Lighting | None = None
        self._noise = texture(programs.context, noise(), repeat=True)
        self._target: Target | None = None

    def draw(self, frame: Frame) -> None:
        view, camera = View.of(frame.camera, frame.target), frame.camera
        self._fit(frame.target)
        self._drawables.update(view)
        fluids = [fluid for _, fluid in esper.get_component(FluidColumns)]
        waters = list(zip(self._waters.current(), fluids, strict=False))
        for water, fluid in waters:
            water.describe(fluid)
        sun = self._light(frame, view)
        above, below = _sides(camera)
        if above:
            self._focus(frame, view)
            lowest = min((fluid.height.min() for _, fluid in waters), default=-np.inf)
            movers = [each for each in self._drawables.movers if each.box[1, 2] > lowest]
            _draw(view, [*movers, *self._drawables.scenery], "FINE")
        # A change of target sets a software driver's threads drawing while the water is prepared.
        self._mirror.begin()
        drops, bubbles = self._drops.current(), self._bubbles.current()
        for water, fluid in waters:
            lag = fluid.lag(frame.between)
            for swarm in drops + bubbles:
                swarm.update(lag, sun, view.eye)
            if below or view.outside(water.box) < 0:
                figures = [copy.skin.points for copy in self._drawables.skins]
                water.update(
                    fluid, lag, sun, [copy.mesh for copy in self._drawables.casters], figures
                )
                if above:
                    self._draw_top(frame, view, water)
                if below:
                    self._draw_inside(frame, view, water)
        if above:
            self._focus(frame, view)
            self._draw_sky(view, "FINE")
            for swarm in drops:
                if len(swarm.points):
                    self._sheet.draw(view, swarm, camera.axes @ sun)
            self._drawables.draw_ghosts(view)

    def _fit(self, target: Target) -> None:
        if target is not self._target:
            context, settings = self._programs.context, self._programs.settings
            self._target, size = target, target.size
            self._sheet = SpraySheet(self._programs, target)
            self._mirror = Target(context, np.multiply(size, settings.mirror_scale))
            self._beyond = Target(context, np.multiply(size, settings.refraction_scale))

    def _light(self, frame: Frame, view: View) -> Floats:
        """Set the light's uniforms and draw its shadow maps. Return the direction of the sun."""
        light = next((each for _, each in esper.get_component(Lighting)), FINE_DAY)
        sun = unit(np.asarray(light.sun, dtype=float))
        if light is not self._lighting:
            self._lighting = light
            self._programs.fix(**_constants_of(light, sun))
        self._programs.bind(noise=self._noise)
        self._programs.set(
            # Wrapped here, since a shader's floats are too short for a clock that runs for days.
            cloud_drift=np.multiply(CLOUD_DRIFT, frame.time) % 1,
            ripple_drift=np.multiply(RIPPLE_DRIFT, frame.time) % 1,
        )
        casters = self._drawables.casters
        if self._shadowed != (light, casters):
            self._shadowed = (light, casters)
            self._scenery_shadow.cast(sun, 2 * light.softness, casters)
        movers = in_sight(
            view, [m for m in self._drawables.movers if m.box[1, 2] > 0], SHADOW_REACH
        )
        self._figure_shadow.cast(sun, light.softness, movers)
        self._scenery_shadow.bind()
        self._figure_shadow.bind()
        return sun

    def _focus(self, frame: Frame, view: View) -> None:
        """Use this view, with the camera's depth of field."""
        view.use(self._programs)
        height = view.target.size[1]
        self._programs.set(
            nearness=1 / max(frame.camera.distance, NEAREST_FOCUS),
            aperture=APERTURE * view.focal_length / (WIDEST_BLUR * height),
            widest_blur=WIDEST_BLUR * height / frame.scale,
        )

    def _begin(self, view: View) -> View:
        """Start a picture for the water to sample. Its alpha is coverage, so all is in focus."""
        view.target.begin()
        view.use(self._programs)
        self._programs.set(aperture=0)
        return view

    def _draw_top(self, frame: Frame, view: View, water: WaterCopy) -> None:
        beyond = self._begin(view.into(self._beyond, UNDER_WATER, APPARENT_DEPTH))
        self._draw_wet(frame, beyond, immersed=False)
        strokes = [each for each in frame.strokes if each.count and not each.strokes.on_top]
        with translucent(self._programs.context):
            for each in strokes:
                each.draw(frame.scale * self._programs.settings.refraction_scale)
        self._draw_dry(self._begin(view.into(self._mirror, ABOVE_WATER, -1)))
        self._programs.bind(mirror=self._mirror.texture, beyond=self._beyond.texture)
        self._focus(frame, view)
        boxes = [each.box for each in self._drawables.movers + self._drawables.ghosts]
        boxes += [each.box for each in strokes]
        sunken = [corners_of(box) for box in boxes if box[0, 2] < 0]
        sunken += [swarm.points for swarm in self._bubbles.current()]
        water.draw_top(view, np.concatenate([np.empty((0, 3)), *sunken]) * (1, 1, APPARENT_DEPTH))

    def _draw_inside(self, frame: Frame, view: View, water: WaterCopy) -> None:
        overhead = View.of(_through_snells_window(frame.camera), self._beyond)
        self._draw_dry(self._begin(replace(overhead, kept=ABOVE_WATER)))
        mirror = self._begin(view.into(self._mirror, UNDER_WATER, -1))
        self._draw_wet(frame, mirror, immersed=True)
        self._programs.bind(mirror=self._mirror.texture, beyond=self._beyond.texture)
        self._programs.set(to_overhead=overhead.to_clip)
        self._focus(frame, view)
        water.draw_inside()
        self._draw_wet(frame, replace(view, kept=UNDER_WATER), immersed=True)

    def _draw_dry(self, view: View) -> None:
        """Draw what is above the water, for the surface to reflect or refract."""
        scenery = [copy for copy in self._drawables.scenery if copy.mesh.reflected]
        _draw(view, [*self._drawables.movers, *scenery])
        self._draw_sky(view)
        if self._programs.settings.detail:
            self._draw_swarms(self._drops.current())

    def _draw_wet(self, frame: Frame, view: View, immersed: bool) -> None:
        """Draw what is under the water. `immersed` says that the eye is too."""
        view.use(self._programs)
        self._programs.set(immersed=immersed)
        own = view.target is frame.target
        _draw(view, self._drawables.movers, "WET", *["FINE"] * own)
        if own:
            _draw(view, [copy for copy in self._drawables.scenery if copy.box[0, 2] < -0.05], "WET")
        if own or not immersed or self._programs.settings.detail:
            self._draw_swarms(self._bubbles.current())
            self._drawables.draw_ghosts(view, "WET")

    def _draw_sky(self, view: View, *switches: str) -> None:
        self._programs.set(from_clip=np.linalg.inv(view.to_clip))
        self._programs.context.front_face = "ccw"
        self._sky.draw("sky", *switches, vertices=3)

    def _draw_swarms(self, swarms: Iterable[SwarmCopy]) -> None:
        with translucent(self._programs.context):
            for swarm in swarms:
                swarm.draw()


def _constants_of(light: Lighting, sun: Floats) -> dict[str, ArrayLike]:
    lights = ("sunlight", "skylight", "bounce", "horizon", "afterglow", "pool_lamps")
    return {
        **{name: np.multiply(getattr(light, name), light.exposure) for name in lights},
        "zenith": np.square(light.sky) * (1, 1, 1.25) * light.exposure,
        "sun": sun,
        "wet_sun": refracted(sun),
        "afterglow_from": unit(np.asarray(light.afterglow_from, dtype=float)),
        "clouds": light.clouds,
        "visibility": light.visibility,
    }


def _draw(view: View, solids: list[Solid], *switches: str) -> None:
    for solid in in_sight(view, solids):
        solid.draw(*switches)


def _sides(camera: Camera) -> tuple[bool, bool]:
    """Return whether the eye sees from above water, and from below. At the surface it does both."""
    for _, (fluid, _) in esper.get_components(FluidColumns, Basin):
        eye = camera.eye
        level, margin = level_at(fluid, eye), 1.2 * camera.near + 0.05
        return eye[2] > min(level, 0) - margin, eye[2] < max(level, 0) + margin
    return True, False


def _through_snells_window(camera: Camera) -> Camera:
    """Return a wide camera at the surface, aimed at the sky that an eye under water is facing."""
    ahead = -camera.axes[2] * (1, 1, 0)
    place = camera.eye * (1, 1, 0) + 0.8 * abs(camera.eye[2]) * ahead
    wide = Camera(place + 0.9 * ahead + UP, field_of_view=math.radians(118), up=camera.axes[1])
    return wide.seen_from(place)
