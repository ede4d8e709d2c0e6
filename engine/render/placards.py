"""Drawing flat pictures over the frame."""

import numpy as np

from divesim.engine.render.programs import Programs, Screen
from divesim.engine.render.resources import texture
from divesim.engine.scene import Pixels
from divesim.engine.scene.overlays import Placard


class PlacardCopy:
    def __init__(self, programs: Programs, placard: Placard) -> None:
        self._programs = programs
        self.placard = placard
        self._uploaded: Pixels | None = None
        self._screen = Screen(programs)

    def draw(self, origin: tuple[int, int], size: tuple[int, int]) -> None:
        """Draw the placard over the frame that has this lower left corner and size."""
        programs, placard = self._programs, self.placard
        if placard.pixels is not self._uploaded:
            self._uploaded = placard.pixels
            self._texture = texture(programs.context, placard.pixels[::-1])
        spare = np.subtract(size, self._texture.size)
        left, top = np.rint(spare * placard.anchor + placard.offset).astype(int).tolist()
        corner = (origin[0] + left, origin[1] + int(spare[1]) - top)
        programs.context.fbo.viewport = (*corner, *self._texture.size)
        programs.bind(picture=self._texture)
        programs.set(opacity=placard.opacity)
        self._screen.fill("placard")
