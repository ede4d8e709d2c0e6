"""The angular momentum that a dive needs, from its flight time and the inertia of its shapes."""

import math

from divesim.engine.ecs.schedule import GRAVITY
from divesim.game.athlete.diver import Diver
from divesim.game.dives.dive import Dive
from divesim.game.rules.number import Position

# All fitted by eye to the solved dives. Inertia is about the somersault axis, over mass × height².
OPEN_INERTIA = 0.053
INERTIA = {
    Position.STRAIGHT: OPEN_INERTIA,
    Position.PIKE: 0.020,
    Position.TUCK: 0.0135,
    Position.FREE: 0.022,
}
OPEN_TIME = 0.5  # s, spent getting into the position and out of it
TWIST_TIME = (0.25, 0.14)  # s, to start and stop a twist, and for each half twist
HEAD_START = {False: 0.45, True: 1.0}  # rad turned at take-off, from the feet and from the hands
RISE = {False: 1.6, True: -0.3}  # m/s at take-off, likewise
BOARD_RISE = {False: 3.8, True: 5.2}  # m/s, from standing and from a hurdle


def momentum_needed(dive: Dive, diver: Diver) -> float:
    """Estimate the angular momentum, in kg m²/s, that allows a late but clean opening.

    It is a rough figure, for comparing dives.
    """
    number, place = dive.number, dive.place
    rise = BOARD_RISE[dive.runs] if place.springboard else RISE[number.armstand]
    flight = (rise + math.sqrt(rise**2 + 2 * GRAVITY * place.height)) / GRAVITY
    rotation = max(math.pi * number.half_somersaults - HEAD_START[number.armstand], 0)
    opened = OPEN_TIME
    if number.half_twists:
        opened += TWIST_TIME[0] + TWIST_TIME[1] * number.half_twists
    if number.flying:
        flown = math.pi if number.half_somersaults > 2 else math.pi / 2
        rotation += flown * (OPEN_INERTIA / INERTIA[number.position] - 1)
    folded = max(flight - opened, 0)
    size = diver.mass * diver.height**2
    return size * rotation / (folded / INERTIA[number.position] + (flight - folded) / OPEN_INERTIA)
