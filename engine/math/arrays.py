"""Aliases for the array types used throughout, and array functions that NumPy lacks."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]
Poses = tuple[Floats, Floats]  # positions and orientations


def in_pairs(rows: ArrayLike) -> Floats:
    """Pair each row with the next along a new second axis, giving a polyline's segments."""
    rows = np.asarray(rows)
    return np.stack([rows[:-1], rows[1:]], axis=1)
