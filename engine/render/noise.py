"""One repeating noise texture, for ripples, clouds and foam."""

import numpy as np
from numpy.typing import NDArray

SIZE = 256


def noise() -> NDArray[np.float32]:
    """Return four noise layers, with mean 0 and deviation 1: two ripple slopes, cloud and froth."""
    across, along = np.meshgrid(np.fft.rfftfreq(SIZE, 1 / SIZE), np.fft.fftfreq(SIZE, 1 / SIZE))
    waves = np.hypot(across, along)  # per side of the texture
    white = np.fft.rfft2(np.random.default_rng(4).normal(size=(3, SIZE, SIZE)))
    ripple = white[0] * np.exp(-((waves / 22) ** 2)) / (3 + waves) ** 1.2
    cloud = white[1] / (2 + waves) ** 1.75 * (waves > 0)
    froth = white[2] * np.exp(-((waves / 70) ** 2)) / (6 + waves) * (waves > 3)
    layers = np.fft.irfft2([1j * across * ripple, 1j * along * ripple, cloud, froth])
    layers /= layers.std(axis=(1, 2), keepdims=True)
    return np.moveaxis(layers, 0, -1).astype(np.float32)
