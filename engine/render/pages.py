"""Drawing line-art pages on the GPU, at full resolution whatever the quality."""

import functools

import moderngl
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from divesim.engine.lineart.page import INK, PAPER, Fills, Label, Page, Strokes
from divesim.engine.media.fonts import dejavu
from divesim.engine.render.image_overlays import ImageOverlayCopy
from divesim.engine.render.programs import Geometry, Programs
from divesim.engine.render.resources import interleave, refill, stream
from divesim.engine.render.strokes import CORNERS
from divesim.engine.scene import Pixels
from divesim.engine.scene.overlays import ImageOverlay


class PageCopy:
    def __init__(self, programs: Programs, page: Page) -> None:
        self.page = page
        self._programs = programs
        self._rows = stream(programs.context)
        self._wash = Geometry(programs, "wash", (self._rows, "2f 3f", "place", "colour"))
        self._pen = Geometry(programs, "pen", (self._rows, "4f 4f", "line", "pen"))
        self._overlay = ImageOverlay(np.empty((0, 0, 4), np.uint8))
        self._lettering = ImageOverlayCopy(programs, self._overlay)

    def draw(self, origin: tuple[int, int], size: tuple[int, int]) -> None:
        """Draw the page over the frame that has this lower left corner and size."""
        context = self._programs.context
        output = context.fbo
        output.viewport = output.scissor = whole = (*origin, *size)
        if self.page.opaque:
            output.clear(color=tuple(np.append(PAPER, 1)), viewport=whole)
        for drawing in self.page.drawings:
            left, top = drawing.corner
            corner = origin[0] + left, origin[1] + size[1] - top - drawing.size[1]
            output.viewport = output.scissor = (*corner, *drawing.size)
            self._programs.set(drawing_size=drawing.size)
            for fills in drawing.fills:
                self._draw(self._wash, "wash", _triangles(fills))
            for strokes in drawing.strokes:
                # Blended, the soft edges of short strokes would add up, and the line look lumpy.
                erases = strokes.colour is PAPER
                context.blend_equation = (moderngl.MAX if erases else moderngl.MIN,) * 2
                self._programs.set(untouched=not erases)
                self._draw(self._pen, "pen", _lines(strokes))
            context.blend_equation = moderngl.FUNC_ADD, moderngl.FUNC_ADD
            for label in drawing.labels:
                self._write(label, corner, drawing.size)
        output.viewport = output.scissor = whole

    def _draw(self, geometry: Geometry, fragment: str, rows: np.ndarray) -> None:
        if len(rows):
            refill(self._rows, rows)
            geometry.draw(fragment, vertices=len(rows))

    def _write(self, label: Label, corner: tuple[int, int], size: tuple[int, int]) -> None:
        overlay = self._overlay
        overlay.pixels = _lettered(label.text, round(label.size))
        overlay.offset = round(label.middle[0] - size[0] / 2), round(label.middle[1] - size[1] / 2)
        self._lettering.draw(corner, size)


def _triangles(fills: Fills) -> np.ndarray:
    """Triangulate each polygon as a fan from its first corner."""
    ends = fills.ends[..., :2]
    hubs = ends[fills.polygon.searchsorted(fills.polygon), :1]
    corners = np.concatenate([hubs, ends], axis=1).reshape(-1, 2)
    return interleave(corners, fills.colours[fills.polygon.repeat(3)])


def _lines(strokes: Strokes) -> np.ndarray:
    pen = np.tile(np.append(strokes.colour, strokes.width / 2), (len(strokes.ends), 1))
    return interleave(strokes.ends[..., :2].reshape(-1, 4), pen).repeat(CORNERS, axis=0)


@functools.lru_cache(maxsize=128)
def _lettered(text: str, size: int) -> Pixels:
    font = ImageFont.truetype(dejavu("Regular"), max(size, 1))
    colour = tuple((255 * INK).astype(int).tolist())
    image = Image.new("RGBA", (int(font.getlength(text)) + 2, 2 * size + 2), (*colour, 0))
    ImageDraw.Draw(image).text((image.width / 2, image.height / 2), text, colour, font, "mm")
    return np.asarray(image)
