"""Starting points for a search, from the take-offs and flights of the most similar solved dives."""

import math
from collections.abc import Sequence

from divesim.engine.math.arrays import Floats
from divesim.game.athlete.diver import Diver
from divesim.game.dives.dive import Dive
from divesim.game.dives.technique import Role
from divesim.game.rules.number import Group
from divesim.game.solver.estimate import momentum_needed
from divesim.game.solver.search import distinct
from divesim.game.solver.template import Template, entry_spin, spin

TAKEOFF_ROLES = (Role.ROCK, Role.RISE, Role.CROUCH, Role.PRESS, Role.TAKEOFF)
WHOLE, TAKEOFFS, FLIGHTS = 6, 4, 3  # how many neighbours of each kind are tried


def family(dive: Dive) -> tuple[Group, bool, bool]:
    """Return what two dives must share for the take-off of one to suit the other."""
    return dive.number.group, dive.place.springboard, dive.runs


def starts(template: Template, dive: Dive, diver: Diver, solved: Sequence[Dive]) -> Floats:
    """Return starting points, likeliest first: whole techniques, mixed ones, then the guess."""
    number = dive.number
    solved = [other for other in solved if other.states]

    def effort(other: Dive) -> float:
        return math.log(momentum_needed(other, diver) + 10)

    def unlike_takeoff(other: Dive) -> float:
        twisting = bool(other.number.half_twists) != bool(number.half_twists)
        return 6 * abs(effort(other) - effort(dive)) + twisting

    def unlike_flight(other: Dive) -> float:
        theirs = other.number
        twists = abs(theirs.half_twists - number.half_twists)
        return (
            2 * abs(effort(other) - effort(dive))
            + 3 * (bool(theirs.half_twists) != bool(number.half_twists))
            + 0.3 * twists
            + 1.5 * (twists % 2)
            + 1.5 * (spin(theirs) != spin(number)) * bool(number.half_twists)
            + 0.7 * (entry_spin(theirs) != entry_spin(number))
            + 0.5 * (theirs.group != number.group)
            + 0.7 * (theirs.position != number.position)
            + 0.7 * (theirs.head_first != number.head_first)
            + 0.5 * (theirs.flying != number.flying)
            + 1.0 * (other.place.springboard != dive.place.springboard)
            + 0.5 * (other.runs != dive.runs)
            + 0.05 * abs(other.place.height - dive.place.height)
        )

    kin = [other for other in solved if family(other) == family(dive)]
    whole = sorted(kin, key=lambda other: unlike_takeoff(other) + unlike_flight(other))[:WHOLE]
    takeoffs = sorted(kin, key=unlike_takeoff)[:TAKEOFFS]
    flights = sorted(solved, key=unlike_flight)[:FLIGHTS]
    pairs = [(other, other) for other in whole]
    pairs += [(takeoff, flight) for flight in flights for takeoff in takeoffs]
    points = [
        # A twist begins on the board, so a plain take-off borrows that part of the flight's own.
        template.point(
            [state for state in takeoff.states if state.role in TAKEOFF_ROLES],
            rest=template.point(flight.states),
        )
        for takeoff, flight in pairs
    ]
    return distinct([*points, template.guess])
