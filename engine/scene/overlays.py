"""Components for what is drawn over a scene. Colours are sRGB with opacity, from 0 to 1.

A component's owner may give it new arrays, of any length, before each frame.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.math.arrays import Floats
from divesim.engine.scene import Pixels

WHITE = (1.0, 1.0, 1.0, 1.0)


@dataclass(eq=False)
class Lines:
    segments: Floats = field(default_factory=lambda: np.empty((0, 2, 3)))  # (n, 2, 3) m
    colours: ArrayLike = WHITE  # (4,), or (n, 4)
    width: float = 2.0  # pixels
    on_top: bool = False  # nothing in the scene hides it


@dataclass(eq=False)
class Dots:
    points: Floats = field(default_factory=lambda: np.empty((0, 3)))  # (n, 3) m
    colours: ArrayLike = WHITE  # (4,), or (n, 4)
    width: float = 6.0  # pixels
    on_top: bool = False


@dataclass(eq=False)
class ImageOverlay:
    """A flat picture over the frame, pixel for pixel. It is uploaded when `pixels` is replaced."""

    pixels: Pixels  # RGBA
    # This point of the overlay lies on the same point of the frame: (0, 0) is the top left
    # corner of each, and (1, 1) the bottom right.
    anchor: tuple[float, float] = (0.5, 0.5)
    offset: tuple[int, int] = (0, 0)  # pixels right and down from there
    opacity: float = 1.0
    layer: int = 0  # a higher one is drawn over a lower
