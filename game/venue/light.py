"""The light of each setting and time of day. Every value was tuned by eye."""

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.colours import rgb
from divesim.engine.scene import Lighting
from divesim.game.apparatus.pool import Pool

DUSK_SKY = np.array([0.45, 0.34, 0.46])  # what is left of the day's colour overhead


def lighting(pool: Pool) -> Lighting:
    sky, dusk = rgb(pool.colours.sky), pool.venue.time == "dusk"
    lamps = (0.25, 0.5, 0.55) if dusk else (0.0, 0.0, 0.0)
    if pool.venue.setting == "hall":
        return Lighting(
            sun=(0.42, -0.52, 0.74),
            sky=(0.2, 0.22, 0.3),
            sunlight=(1.55, 1.55, 1.55),
            skylight=(0.45, 0.48, 0.56),
            bounce=(0.2, 0.28, 0.38),
            horizon=(0.04, 0.05, 0.09),
            clouds=0,
            visibility=500,
            softness=0.12,
            pool_lamps=lamps,
        )
    if dusk:
        return Lighting(
            sun=(0.58, -0.6, 0.55),  # a mast of floodlights
            sky=DUSK_SKY * sky,
            sunlight=(1.95, 1.75, 1.5),
            skylight=(0.2, 0.21, 0.36),
            bounce=(0.12, 0.19, 0.23),
            horizon=(0.13, 0.11, 0.26),
            afterglow=(0.75, 0.16, 0.0),
            afterglow_from=(-0.2, 0.98, 0.0),
            clouds=0.35,
            visibility=20_000,
            softness=0.08,
            pool_lamps=lamps,
        )
    return Lighting(sky=sky, visibility=2500)


def in_the_stands(pool: Pool) -> Floats:
    """Return the spectators' tint, which is dim so that they do not upstage the diver."""
    if pool.venue.setting == "hall":
        return np.array([0.66, 0.68, 0.8])
    return np.array([0.78, 0.68, 0.66] if pool.venue.time == "dusk" else [0.76, 0.82, 0.93])
