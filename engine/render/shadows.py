"""Shadow maps, each fitted tightly about what casts it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from pyrr import matrix44

from divesim.engine.math.arrays import Floats
from divesim.engine.render.programs import Programs
from divesim.engine.render.solids import Solid
from divesim.engine.render.view import EVERYWHERE

MARGIN = 1.04  # leaves the map's border empty, so that all beyond it is lit
CLIP_TO_TEXTURE = matrix44.create_from_scale([0.5] * 3) @ matrix44.create_from_translation(
    [0.5] * 3
)


class ShadowMap:
    """A shadow map, which shaders read as NAME_shadow, NAME_to_shadow and NAME_steps."""

    def __init__(self, programs: Programs, name: str, size: int) -> None:
        self._programs = programs
        self._name = name
        self._depth = programs.context.depth_texture((size, size))
        self._depth.repeat_x = self._depth.repeat_y = False
        self._framebuffer = programs.context.framebuffer(depth_attachment=self._depth)
        self._empty = False

    def cast(self, sun: Floats, softness: float, casters: Sequence[Solid]) -> None:
        if self._empty and not casters:
            return
        self._empty = not casters
        view = _from_the_sun(*sun)
        boxes = np.array([caster.box for caster in casters] or [np.zeros((2, 3))])
        middles = boxes.mean(axis=1) @ view[:3, :3] + view[3, :3]
        halves = (boxes[:, 1] - boxes[:, 0]) / 2 @ np.abs(view[:3, :3])
        low, high = (middles - halves).min(axis=0), (middles + halves).max(axis=0)
        reach = MARGIN * (high - low).max() / 2 + 0.1
        x, y, z = (low + high) / 2
        to_clip = view @ matrix44.create_orthogonal_projection(
            x - reach, x + reach, y - reach, y + reach, -z - reach, -z + reach
        )
        self._framebuffer.use()
        self._framebuffer.clear()
        self._programs.set(to_clip=to_clip, kept=EVERYWHERE)
        for caster in casters:
            caster.outline()

        texel = 2 * reach / self._depth.width
        blur = max(softness / 2, texel) if self._programs.settings.shadow_taps > 1 else 0
        steps = (2 * texel + 1.4 * blur, texel / (2 * reach), blur / (2 * reach))
        self._programs.set(
            **{f"{self._name}_to_shadow": to_clip @ CLIP_TO_TEXTURE, f"{self._name}_steps": steps}
        )

    def bind(self) -> None:
        self._programs.bind(**{f"{self._name}_shadow": self._depth})


@lru_cache(maxsize=1)
def _from_the_sun(*sun: float) -> Floats:
    return matrix44.create_look_at(np.array(sun), np.zeros(3), np.eye(3)[np.abs(sun).argmin()])
