"""The renderer, which draws a whole frame in the same way for a window and for a film."""

from contextlib import nullcontext
from functools import cached_property, partial

import esper
import moderngl
import numpy as np

from divesim.engine.ecs.schedule import Stage, World
from divesim.engine.lineart.page import Page
from divesim.engine.render.image_overlays import ImageOverlayCopy
from divesim.engine.render.lit import Frame, LitPass
from divesim.engine.render.pages import PageCopy
from divesim.engine.render.programs import Programs, Screen
from divesim.engine.render.quality import SETTINGS, Quality
from divesim.engine.render.resources import OPAQUE, Copies, Target, translucent
from divesim.engine.render.strokes import StrokesCopy
from divesim.engine.render.view import View
from divesim.engine.scene import Pixels
from divesim.engine.scene.camera import Camera
from divesim.engine.scene.overlays import Dots, ImageOverlay, Lines

CLIP_DISTANCE = 0x3000  # GL_CLIP_DISTANCE0


class Renderer:
    """Draws the current world, which needs one Camera. It serves any number of worlds in turn.

    After a frame, `output` is bound for code that draws over it, which may change any state.
    """

    def __init__(self, context: moderngl.Context, size: tuple[int, int], quality: Quality) -> None:
        self.size = size
        self.origin = (0, 0)  # of the picture in a window, in pixels from the lower left
        self.timed = False  # whether the GPU times each lit picture, for `take_cost`
        self._cost_waiting = False
        self._context = context
        self.set_quality(quality)

    def set_quality(self, quality: Quality) -> None:
        self.quality = quality
        programs = self._programs = Programs(self._context, SETTINGS[quality])
        self._lines = Copies(Lines, partial(StrokesCopy, programs))
        self._dots = Copies(Dots, partial(StrokesCopy, programs))
        self._overlays = Copies(ImageOverlay, partial(ImageOverlayCopy, programs))
        self._pages = Copies(Page, partial(PageCopy, programs))
        self._screen = Screen(programs)
        self._lit = LitPass(programs)
        self.resize(self.size)

    def resize(self, size: tuple[int, int]) -> None:
        context, settings = self._context, self._programs.settings
        self.size = size
        self._scale = settings.scale(size)
        self._scene = Target(context, np.multiply(size, self._scale))
        self._scene.texture.filter = moderngl.NEAREST, moderngl.NEAREST
        resampled = self._scene.size != size or settings.lens_taps > 1
        self._smoothed = Target(context, self._scene.size, depth=False) if resampled else None
        self.output = context.screen or context.framebuffer(context.renderbuffer(size))

    def draw(self, time: float, between: float) -> None:
        context, pages = self._context, self._pages.current()
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        if not any(each.page.opaque for each in pages):
            with self._timer if self.timed else nullcontext():
                self._draw_scene(time, between)
                self._present()
            self._cost_waiting = self.timed
        self.output.use()
        context.enable_only(moderngl.BLEND)
        for page in pages:
            page.draw(self.origin, self.size)
        for overlay in sorted(self._overlays.current(), key=lambda copy: copy.overlay.layer):
            overlay.draw(self.origin, self.size)
        self.output.viewport = self.output.scissor = (*self.origin, *self.size)
        context.gc()

    def clear(self) -> None:
        """Make the frame black."""
        self.output.clear(0, 0, 0, 1, viewport=(*self.origin, *self.size))

    def read(self) -> Pixels:
        """Return the frame just drawn, as RGB."""
        width, height = self.size
        # Read alpha too, since leaving it out takes the driver twice as long.
        data = self.output.read(viewport=(*self.origin, width, height), components=4)
        return np.frombuffer(data, np.uint8).reshape(height, width, 4)[::-1, :, :3]

    def take_cost(self) -> float | None:
        """Return the GPU's seconds for the last timed picture, or None if there is no new one.

        It leaves out the simulation, the skinning and the wait for vsync, which a lower quality
        would not shorten. It waits for that picture, so it is cheapest just before the next.
        """
        waiting, self._cost_waiting = self._cost_waiting, False
        nanoseconds = self._timer.elapsed if waiting else 0
        return nanoseconds / 1e9 if nanoseconds > 0 else None  # a driver with no timer gives 0

    @cached_property
    def _timer(self) -> moderngl.Query:
        return self._context.query(time=True)

    def _draw_scene(self, time: float, between: float) -> None:
        context = self._context
        [(_, camera)] = esper.get_component(Camera)
        strokes = self._lines.current() + self._dots.current()
        for each in strokes:
            each.update()
        context.enable_only(OPAQUE)
        context.enable_direct(CLIP_DISTANCE)
        context.depth_func, context.cull_face, context.front_face = "<=", "back", "ccw"
        self._scene.begin()
        self._lit.draw(Frame(camera, self._scene, self._scale, time, between, strokes))
        View.of(camera, self._scene).use(self._programs)
        with translucent(context):
            for each in strokes:
                each.draw(self._scale)
        context.disable_direct(CLIP_DISTANCE)

    def _present(self) -> None:
        programs, whole = self._programs, (*self.origin, *self.size)
        self._context.enable_only(moderngl.NOTHING)
        programs.bind(picture=self._scene.texture)
        programs.set(opaque=self._smoothed is None, shown_size=self.size)
        if self._smoothed:
            self._smoothed.framebuffer.use()
            self._screen.fill("edges")
            programs.bind(picture=self._smoothed.texture)
        self.output.use()
        self.output.viewport = self.output.scissor = whole
        self._screen.fill("lens" if self._smoothed else "edges")


class RenderSystem(esper.Processor):
    def __init__(self, world: World, renderer: Renderer) -> None:
        self._world = world
        self._renderer = renderer

    def process(self, between: float) -> None:
        self._renderer.draw(self._world.moment, between)


def install(world: World, renderer: Renderer) -> None:
    world.add(Stage.RENDER, RenderSystem(world, renderer))
