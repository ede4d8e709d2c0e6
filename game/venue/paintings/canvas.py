"""Helpers that the paintings share."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from divesim.engine.math.arrays import Floats
from divesim.engine.scene import Pixels


def ink(colour: ArrayLike, alpha: int = 255) -> tuple[int, ...]:
    return (*(255 * np.clip(colour, 0, 1)).astype(int).tolist(), alpha)


def blank(
    size: tuple[int, int], colour: ArrayLike, alpha: int = 255
) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    """Make an image to draw on. If transparent, `colour` is what its cut-out edges fade to."""
    image = Image.new("RGBA", size, ink(colour, alpha))
    return image, ImageDraw.Draw(image)


def pixels(colours: ArrayLike, alpha: ArrayLike = 1.0) -> Pixels:
    """Convert colours of shape (..., 3) and their opacity, all from 0 to 1, to RGBA bytes."""
    colours = np.asarray(colours)
    result = np.empty((*colours.shape[:-1], 4), np.uint8)
    result[..., :3] = 255 * np.clip(colours, 0, 1)
    result[..., 3] = np.multiply(255, alpha)
    return result


def blend(start: ArrayLike, end: ArrayLike, share: ArrayLike) -> Floats:
    """Return a colour for each share of the way from `start` to `end`."""
    return np.add(start, np.clip(share, 0, 1)[..., None] * np.subtract(end, start))
