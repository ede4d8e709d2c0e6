"""Drawing flat pictures over the frame."""

import numpy as np

from divesim.engine.render.programs import Programs, Screen
from divesim.engine.render.resources import texture
from divesim.engine.scene import Pixels
from divesim.engine.scene.overlays import ImageOverlay


class ImageOverlayCopy:
    def __init__(self, programs: Programs, overlay: ImageOverlay) -> None:
        self._programs = programs
        self.overlay = overlay
        self._uploaded: Pixels | None = None
        self._screen = Screen(programs)

    def draw(self, origin: tuple[int, int], size: tuple[int, int]) -> None:
        """Draw the overlay over the frame that has this lower left corner and size."""
        programs, overlay = self._programs, self.overlay
        if overlay.pixels is not self._uploaded:
            self._uploaded = overlay.pixels
            self._texture = texture(programs.context, overlay.pixels[::-1])
        spare = np.subtract(size, self._texture.size)
        left, top = np.rint(spare * overlay.anchor + overlay.offset).astype(int).tolist()
        corner = (origin[0] + left, origin[1] + int(spare[1]) - top)
        programs.context.fbo.viewport = (*corner, *self._texture.size)
        programs.bind(picture=self._texture)
        programs.set(opacity=overlay.opacity)
        self._screen.fill("image_overlay")
