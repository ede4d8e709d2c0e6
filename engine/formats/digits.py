"""Formatting tables of numbers as text, ten times as fast as Python's formatting."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.kernels import kernel

BLOCK = 100_000  # numbers that are worked on at once
LARGEST = 1e18
_WIDEST = 20  # characters of a sign, a whole part and a point


def printed(rows: Floats, endings: tuple[str, ...], decimals: int) -> str:
    """Format a table: each number rounded, with no trailing zeros, then its column's ending."""
    rows = np.require(rows, float, ("C", "W"))  # so that one kernel serves all
    if rows.shape[1:] != (len(endings),):
        raise ValueError(f"{len(endings)} endings do not fit a table of {rows.shape}")
    if not np.abs(rows).max(initial=0) < LARGEST:
        raise BadInput(f"cannot write a number that is undefined, or over {LARGEST:g}")
    return _print(rows, *_packed(endings), decimals).tobytes().decode()


def blocks(count: int, width: int) -> Iterator[slice]:
    """Split a table's rows into slices, so that work on a long one stays in the CPU cache."""
    step = 1 + BLOCK // width
    return (slice(start, start + step) for start in range(0, count, step))


@lru_cache(16)
def _packed(endings: tuple[str, ...]) -> tuple[np.ndarray, Ints]:
    parts = [each.encode(errors="replace") for each in endings]
    return np.frombuffer(b"".join(parts), np.uint8), np.cumsum([0, *map(len, parts)])


@kernel
def _print(rows: Floats, endings: np.ndarray, starts: Ints, decimals: int) -> np.ndarray:
    text = np.empty(rows.size * (_WIDEST + decimals) + len(rows) * len(endings), np.uint8)
    one, ten = np.uint64(1), np.uint64(10)  # unsigned numbers divide and index faster
    at, scale = np.uint64(0), 10.0**decimals
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            size = abs(rows[row, column])
            part = np.rint((size - np.floor(size)) * scale)
            whole, fraction = np.uint64(size + (part == scale)), np.uint64(part * (part < scale))
            if rows[row, column] < 0 and (whole or fraction):
                text[at] = ord("-")
                at += one
            rest = whole // ten
            while rest:
                at, rest = at + one, rest // ten
            point = place = at = at + one
            while place == point or whole:
                place -= one
                text[place], whole = ord("0") + whole % ten, whole // ten
            if fraction:
                text[point] = ord(".")
                place = point + np.uint64(decimals)
                while not fraction % ten:
                    place, fraction = place - one, fraction // ten
                at = place + one
                while place > point:
                    text[place], fraction = ord("0") + fraction % ten, fraction // ten
                    place -= one
            for letter in range(starts[column], starts[column + 1]):
                text[at] = endings[letter]
                at += one
    return text[:at]
