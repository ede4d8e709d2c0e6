"""The 15 segments and the 38 axes that join them, with the limits of any person's joints."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TYPE_CHECKING

from divesim.game.content import built_in

if TYPE_CHECKING:
    from divesim.engine.math.arrays import Floats

_TRUNK = {"pelvis": None, "chest": "pelvis", "head": "chest"}
_LIMBS = (("chest", "upper_arm", "forearm", "hand"), ("pelvis", "thigh", "shank", "foot"))
_PARENT = _TRUNK | {
    f"{limb[link]}_{side}": limb[0] if link == 1 else f"{limb[link - 1]}_{side}"
    for limb in _LIMBS
    for side in "lr"
    for link in (1, 2, 3)
}
SEGMENTS = tuple(_PARENT)
PARENTS = tuple(SEGMENTS.index(parent) if parent else -1 for parent in _PARENT.values())
PELVIS, CHEST, HEAD = map(SEGMENTS.index, _TRUNK)


@dataclass(frozen=True)
class Axis:
    """One degree of freedom. Equal angles on the left and the right give a symmetric pose."""

    name: str  # such as "waist_flexion" or "hip_flexion_l"
    segment: int  # the one that it turns
    direction: tuple[float, float, float]
    range: tuple[float, float]  # degrees
    torque: tuple[float, float]  # N m, static peaks in the negative and positive directions
    speed: tuple[float, float]  # rad/s, at which no torque is left
    damping: float  # N m s


def _read_axes() -> tuple[Axis, ...]:
    axes = []
    for joint, table in built_in("anatomy/joints").items():
        movements = dict(table)
        segment = movements.pop("segment")
        for side in ("",) if segment in SEGMENTS else ("_l", "_r"):
            for movement, axis in movements.items():
                sign, letter = axis["about"]
                mirror = -1 if side == "_r" and letter != "y" else 1
                x, y, z = (mirror * float(f"{sign}1") * (letter == each) for each in "xyz")
                axes.append(
                    Axis(
                        f"{joint}_{movement}{side}",
                        SEGMENTS.index(segment + side),
                        (x, y, z),
                        tuple(axis["range"]),
                        tuple(axis["torque"]),
                        tuple(axis["speed"]),
                        axis["damping"],
                    )
                )
    return tuple(sorted(axes, key=lambda axis: axis.segment))


AXES = _read_axes()
# A name without _l or _r stands for both sides.
AXES_NAMED = {
    name: [index for index, axis in enumerate(AXES) if name in (axis.name, axis.name[:-2])]
    for axis in AXES
    for name in (axis.name, axis.name.removesuffix("_l").removesuffix("_r"))
}


def axis_named(name: str) -> Axis:
    """Return the first axis with this name, or raise ValueError suggesting the nearest name."""
    if name not in AXES_NAMED:
        close = get_close_matches(name, AXES_NAMED, n=1, cutoff=0)[0]
        raise ValueError(f"no joint axis is called {name!r}; did you mean {close!r}?")
    return AXES[AXES_NAMED[name][0]]


def angles_of(pose: Mapping[str, float]) -> "Floats":
    """Convert named angles in degrees to all 38 in radians. A name with _l or _r takes priority."""
    import numpy as np  # late, as validating a file needs only the names and ranges

    angles = np.zeros(len(AXES))
    for name in sorted(pose, key=len):
        angles[AXES_NAMED[name]] = pose[name]
    return np.radians(angles)
