"""The quality levels and their settings. They never affect the simulation, and need no OpenGL."""

import math
from dataclasses import dataclass
from enum import StrEnum

NEARLY_WHOLE = 0.88  # above this scale, to stretch a picture costs more than the pixels saved


class Quality(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


@dataclass(frozen=True)
class Settings:
    pixels: float  # drawn in a frame, as far as `scales` allows
    scales: tuple[float, float]  # the least and most drawn pixels along a side of a shown one
    lens_taps: int  # samples for each shown pixel; with more than one there is depth of field
    shadow_size: int  # texels a side, of the figures' map; the scenery's has twice as many
    shadow_taps: int
    mirror_scale: float  # the reflection's size as a share of the drawn picture's
    refraction_scale: float  # likewise, of what is seen through the surface
    water_cell: float  # m, the surface's mesh where it is disturbed
    fine_water: float  # m², the most that is meshed so finely
    caustics_size: int  # texels a side, for a square basin
    shaft_steps: int  # samples of the light along a ray under water
    sprites: int  # the most drops that are drawn, and the most bubbles
    fine_skins: int  # only so many, the nearest, are finer than the coarsest
    detail: bool  # fine ripples, beads on skin, shaded clouds, and spray in the reflection

    def scale(self, size: tuple[int, int]) -> float:
        least, most = self.scales
        scale = min(max(math.sqrt(self.pixels / math.prod(size)), least), most)
        return 1 if NEARLY_WHOLE < scale < 1 else scale


SETTINGS = {
    Quality.LOW: Settings(
        pixels=0.65e6,
        scales=(0.1, 1),
        lens_taps=1,
        shadow_size=512,
        shadow_taps=1,
        mirror_scale=0.35,
        refraction_scale=0.6,
        water_cell=0.14,
        fine_water=9,
        caustics_size=288,
        shaft_steps=0,
        sprites=4000,
        fine_skins=3,
        detail=False,
    ),
    Quality.MEDIUM: Settings(
        pixels=1.2e6,
        scales=(1, 1.5),
        lens_taps=5,
        shadow_size=1024,
        shadow_taps=3,
        mirror_scale=0.35,
        refraction_scale=0.6,
        water_cell=0.07,
        fine_water=16,
        caustics_size=416,
        shaft_steps=4,
        sprites=16_000,
        fine_skins=8,
        detail=True,
    ),
    Quality.HIGH: Settings(
        pixels=3e6,
        scales=(1, 2),
        lens_taps=20,
        shadow_size=1024,
        shadow_taps=10,
        mirror_scale=0.5,
        refraction_scale=0.5,
        water_cell=0.07,
        fine_water=40,
        caustics_size=512,
        shaft_steps=10,
        sprites=32_000,
        fine_skins=32,
        detail=True,
    ),
}
