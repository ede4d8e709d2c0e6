"""The body that each performer of a Motion has."""

from __future__ import annotations

from typing import TYPE_CHECKING

from divesim.game.athlete.diver import Diver
from divesim.game.motion.settings import notes

if TYPE_CHECKING:  # `divesim check` of a chart needs no NumPy
    from divesim.engine.math.arrays import Floats
    from divesim.engine.motion import Motion, Performer

COLOURS = ("#ffc21a", "#ff4b3e", "#19e0ff", "#5dff4a", "#ff3df0")  # of each performer in turn


def is_team(motion: Motion) -> bool:
    """Return whether a motion has more performers than a shot that follows one can hold."""
    return len(motion.performers) > 2


def diver_of(performer: Performer) -> Diver | None:
    """Return the diver whose NURBS body a performer has, or None if it is drawn as bones."""
    return Diver.model_validate(performer.look["diver"]) if "diver" in performer.look else None


def flight_of(motion: Motion, performer: Performer) -> tuple[float, float]:
    """Return the take-off and entry times, or the motion's start and end if either is missing."""
    takeoff, entry = (motion.first(kind, performer) for kind in ("takeoff", "entry"))
    return (takeoff.time, entry.time) if takeoff and entry else (motion.time[0], motion.time[-1])


def diver_performer(name: str, diver: Diver, position: Floats, orientation: Floats) -> Performer:
    """Make a performer with a diver's body, from poses of its 15 segments."""
    from divesim.engine.motion import Performer
    from divesim.game.athlete.body import build_body

    body = build_body(diver)
    return Performer(
        name,
        body.skeleton,
        position,
        orientation,
        look={"diver": notes(diver)},
        mass=body.mass,
        inertia=body.inertia,
    )
