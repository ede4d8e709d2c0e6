"""Colours as `#rrggbb`, and as three sRGB numbers from 0 to 1."""

import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.math.arrays import Floats


def rgb(code: str) -> Floats:
    """Convert `#rrggbb` to three numbers from 0 to 1."""
    return np.array(list(bytes.fromhex(code.removeprefix("#")))) / 255


def code_of(colour: ArrayLike) -> str:
    """Convert three numbers from 0 to 1 to `#rrggbb`."""
    return "#" + np.rint(np.multiply(colour, 255)).astype(np.uint8).tobytes().hex()
