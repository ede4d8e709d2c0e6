"""Props that run between moving points, and stretch with them."""

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import (
    about,
    continuous,
    inverse,
    multiply,
    rotate,
    rotation_between,
)
from divesim.engine.motion import Prop

X, _, Z = np.eye(3)
WEBBING = 0.048, 0.003  # m, the width and the thickness of a seat belt
OVERLAP = 0.004  # m, which closes the gap on the outside of a bend


def strap(name: str, points: Floats, across: Floats, colour: str) -> Prop:
    """Build a strap through (frames, n, 3) points, with its width as near `across` as it can be."""
    middle, along, length = _links(points[:, :-1], points[:, 1:])
    aim = rotation_between(X, along)
    _, y, z = np.moveaxis(rotate(inverse(aim), across), -1, 0)
    roll = about(X, np.unwrap(np.arctan2(z, y), period=np.pi, axis=0))  # both faces are alike
    size = np.tile([1, *WEBBING], (middle.shape[1], 1))
    stretch = np.where(X, length + OVERLAP, 1)
    return _sized(Prop(name, size, middle, multiply(aim, roll), "box", colour), stretch)


def rods(name: str, starts: Floats, ends: Floats, width: float, colour: str) -> Prop:
    """Build round rods, each from a start to an end; both are (frames, n, 3)."""
    middle, along, length = _links(starts, ends)
    size = np.tile([width, width, 1], (middle.shape[1], 1))
    prop = Prop(name, size, middle, rotation_between(Z, along), "cylinder", colour)
    return _sized(prop, np.where(Z, length, 1))


def _links(starts: Floats, ends: Floats) -> tuple[Floats, Floats, Floats]:
    return (starts + ends) / 2, ends - starts, np.linalg.norm(ends - starts, axis=-1, keepdims=True)


def _sized(prop: Prop, stretch: Floats) -> Prop:
    """Return the prop at its greatest size, with a stretch only if its size changes."""
    most = stretch.max(axis=0) + 1e-9
    changing = stretch / most if np.ptp(stretch, axis=0).max() > 1e-6 else None
    turns = continuous(prop.orientation)
    return Prop(
        prop.name, prop.size * most, prop.position, turns, prop.shape, prop.colour, changing
    )
