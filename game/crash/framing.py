"""The setting of a crash scene or of imported results: its floor, and the cameras' framing."""

from dataclasses import replace
from itertools import product
from typing import Literal

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import rotate
from divesim.engine.motion import Motion, Prop, kinematics
from divesim.engine.runtime.errors import BadInput
from divesim.game.motion.settings import CrashSite, notes

FARTHEST = 2.0  # m that a body may go from its start before the cameras go with it
WIDEST = 1e8  # m from the origin
CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))


def framed(
    motion: Motion,
    points: Floats,
    margin: float,
    floor: float | None = None,
    style: Literal["side"] | None = None,
) -> Motion:
    """Give a motion a setting whose cameras frame these (frames, n, 3) points.

    Unless it is given, the floor is just under everything.
    """
    centre = kinematics.mass_centre(motion.performers[0])
    moved = (centre - centre[0])[:, None]
    travels = bool(np.linalg.norm(moved, axis=-1).max() > FARTHEST)
    held = (points - travels * moved).reshape(-1, 3)
    if floor is None:
        lowest = [each.position[..., 2].min() - 0.1 for each in motion.performers]
        floor = float(min(*lowest, *(corners(x)[..., 2].min() for x in motion.props), np.inf))
    focus = (held.min(axis=0) - margin).tolist(), (held.max(axis=0) + margin).tolist()
    if np.abs([floor, *focus[0], *focus[1]]).max() > WIDEST:
        raise BadInput(f"this motion goes more than {WIDEST / 1000:,.0f} km away: check --units")
    setting = CrashSite(floor=floor, focus=focus, travels=travels, style=style)
    return replace(motion, setting=notes(setting))


def corners(prop: Prop) -> Floats:
    """Return the corners of the bounding boxes of a prop's parts, as (frames, n, 3)."""
    size = prop.size if prop.stretch is None else prop.size * prop.stretch
    arms = rotate(prop.orientation[:, :, None], size[..., None, :] * CORNERS)
    return (prop.position[:, :, None] + arms).reshape(len(arms), -1, 3)
