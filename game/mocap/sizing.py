"""Guessing the unit and the up axis of a file that states neither."""

import math

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.motion.figures import Y_UP
from divesim.engine.runtime.errors import BadInput
from divesim.engine.scene.shapes import unit
from divesim.game.mocap.humanoid import LEGS, Humanoid, stands, trunk

# In metres. The last is that of Carnegie Mellon's library: an inch divided by 0.45.
UNITS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "cmu": 0.056444}
SPELLINGS = {"inch": "in", "inches": "in", "foot": "ft", "feet": "ft"} | {
    prefix + word: short + "m"
    for short, prefix in (("", ""), ("d", "deci"), ("c", "centi"), ("m", "milli"))
    for word in ("metre", "metres", "meter", "meters")
}
USUAL_HEIGHT, HEIGHTS = 1.72, (1.0, 2.5)  # m, of a person
SIZES = (0.3, 30.0)  # m, of any other figure

# By the axis that is up, the turn from a file's axes to the world's.
_OVER = np.diag([1.0, -1.0, -1.0])
AXES = {"y": Y_UP.T, "z": np.eye(3), "x": Y_UP}
AXES |= {f"-{name}": _OVER @ axes for name, axes in AXES.items()}


def metres_in(units: str) -> float:
    """Return a unit's length in metres, given its name or that length as text."""
    name = SPELLINGS.get(units.lower(), units.lower())
    try:
        metres = UNITS.get(name) or float(name)
    except ValueError:
        metres = math.nan
    if not 1e-6 <= metres <= 1000:
        raise BadInput(f"--units takes {', '.join(UNITS)} or a length in metres, not {units!r}")
    return metres


def axis_named(up: str) -> str:
    if (name := up.lower().removeprefix("+")) not in AXES:
        raise BadInput(f"--up takes {', '.join(AXES)}, not {up!r}")
    return name


def units_of_person(height: float) -> str:
    """Guess the unit that makes this a person's height. If none does, give a length in metres."""
    name = min(UNITS, key=lambda name: abs(math.log(height * UNITS[name] / USUAL_HEIGHT)))
    least, most = HEIGHTS
    return name if least <= height * UNITS[name] <= most else f"{USUAL_HEIGHT / height:.3g}"


def units_of_thing(size: float) -> str:
    """Guess a non-human figure's unit: the commonest one that gives it a size within SIZES."""
    least, most = SIZES
    return next(
        (name for name in ("cm", "m", "dm", "mm") if least <= size * UNITS[name] <= most), "cm"
    )


def up_of(humanoid: Humanoid) -> str:
    """Guess the up axis, from the frames if the figure mostly stands, or from its rest pose.

    The two differ for a swimmer, and for a rig that is turned at its root. Only the second has its
    feet at a height of about 0.
    """
    places = humanoid.sampled
    posed, share = _nearest(unit(trunk(places)).mean(axis=0))
    if not stands(humanoid.rest):
        return posed if share > 0.7 else "y"
    floor = (places[:, LEGS[:, 2]] @ AXES[posed][2]).min(axis=1)
    on_floor = abs(np.median(floor)) < 0.15 * humanoid.height
    return posed if share > 0.7 and on_floor else _nearest(trunk(humanoid.rest))[0]


def _nearest(direction: Floats) -> tuple[str, float]:
    return max(((name, axes[2] @ direction) for name, axes in AXES.items()), key=lambda x: x[1])
