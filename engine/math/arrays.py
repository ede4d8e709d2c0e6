"""Names for the array types used throughout, and what NumPy lacks."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


def in_pairs(rows: ArrayLike) -> Floats:
    """Each row with the next, along a new second axis: the segments of a line through points."""
    rows = np.asarray(rows)
    return np.stack([rows[:-1], rows[1:]], axis=1)
