"""The colours, axes and levels that the venue's parts share."""

import numpy as np

from divesim.engine.math.colours import rgb

X, Y, Z = np.eye(3)
LEVEL = X + Y  # multiplying a point by this drops it to the water's level


STEEL = rgb("#c4cad0")
WHITE = rgb("#f0f0ec")
PAINTED = 1.0  # the glow at which a picture with its light painted in looks as it was painted
LAMP = 6.0  # the glow of a lamp
