"""Lines and dots on the GPU. A dot is a line with no length."""

import moderngl
import numpy as np

from divesim.engine.render.programs import Geometry, Programs
from divesim.engine.render.resources import interleave, refill, stream
from divesim.engine.render.view import box_about
from divesim.engine.scene.overlays import Dots, Lines

CORNERS = 6


class StrokesCopy:
    def __init__(self, programs: Programs, strokes: Lines | Dots) -> None:
        self.strokes = strokes
        self._programs = programs
        self._rows = stream(programs.context)
        layout = (self._rows, "3f 3f 4f", "start", "end", "colour")
        self._geometry = Geometry(programs, "stroke", layout)

    def update(self) -> None:
        strokes = self.strokes
        if isinstance(strokes, Lines):
            ends = np.reshape(strokes.segments, (-1, 6))
        else:
            ends = np.tile(np.reshape(strokes.points, (-1, 3)), 2)
        self.count = len(ends)
        if self.count:
            self.box = box_about(ends.reshape(-1, 3))
            colours = np.broadcast_to(strokes.colours, (self.count, 4))
            refill(self._rows, interleave(ends, colours).repeat(CORNERS, axis=0))

    def draw(self, scale: float) -> None:
        """Draw the strokes, within `translucent`. `scale` is target pixels per displayed pixel."""
        if self.count:
            tested = moderngl.NOTHING if self.strokes.on_top else moderngl.DEPTH_TEST
            self._programs.context.enable_only(moderngl.BLEND | tested)
            self._programs.set(stroke_radius=self.strokes.width * scale / 2)
            self._geometry.draw("stroke", vertices=CORNERS * self.count)
