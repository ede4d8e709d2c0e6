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
    """Whether it has more performers than a shot that follows one of them can hold."""
    return len(motion.performers) > 2


def diver_of(performer: Performer) -> Diver | None:
    """Whose NURBS body it has. None for one that is drawn as bones."""
    return Diver.model_validate(performer.look["diver"]) if "diver" in performer.look else None


def flight_of(motion: Motion, performer: Performer) -> tuple[float, float]:
    """The times of the take-off and the entry or, with none marked, of the whole motion."""
    takeoff, entry = (motion.first(kind, performer) for kind in ("takeoff", "entry"))
    return (takeoff.time, entry.time) if takeoff and entry else (motion.time[0], motion.time[-1])


def embodied(name: str, diver: Diver, position: Floats, orientation: Floats) -> Performer:
    """A performer with a diver's body, from poses of its 15 segments."""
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
