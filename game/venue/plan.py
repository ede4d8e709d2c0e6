"""The venue's floor plan. The place in use is at the origin, and the cameras are towards -y."""

from dataclasses import dataclass
from typing import NamedTuple

from divesim.game.apparatus.place import PLACES, Place
from divesim.game.apparatus.pool import Pool

PLATFORMS = [place for place in reversed(PLACES.values()) if not place.springboard]
# All in metres.
GAP, LEAST_GAP = 1.0, -0.2  # between platforms; below 0 the higher one overhangs its neighbour
BOARD_SPACING = 1.6  # between centre lines
BOARD_ROOM = 0.8  # from a board's centre line to a platform beside it
WALL_ROOM = 0.2  # from a platform to the pool's side
SIDE_OVERHANG = 1.25  # of a tower on the side wall
APRON = 4.5  # of deck between the water and a stand
TOWER_ROOM = 11.0  # of deck behind a wall that has a tower
CAMERA_ROOM = 22.0  # of deck and water towards -y, which the wide camera needs


class LiveBoard(NamedTuple):
    """A springboard that is simulated, and so bends."""

    y: float
    fulcrum: float


@dataclass(frozen=True)
class Plan:
    in_use: Place
    live: tuple[LiveBoard, ...]
    still_boards: dict[Place, float]  # the y of each centre line
    tower: dict[Place, float]  # likewise
    side_tower: dict[Place, float]  # the x of each; on the far side wall of a narrow pool
    low: tuple[float, float]  # the deck's corners
    high: tuple[float, float]


def plan_of(pool: Pool, in_use: Place, live: tuple[LiveBoard, ...]) -> Plan:
    """Lay out the venue. Only what is lower than the place in use stands on the cameras' side."""
    half, reach = pool.width / 2, pool.length - pool.overhang
    boards = {PLACES["1m"]: -min(6.4, half - 0.7), PLACES["3m"]: -min(4.6, half - 2.0)}
    tower = {}
    if in_use.springboard:
        last = max((board.y for board in live), default=0.0)
        boards[in_use] = 0.0
        if live:
            del boards[in_use]
        if in_use == PLACES["1m"]:
            last = boards[PLACES["3m"]] = last + BOARD_SPACING
        start = last + BOARD_ROOM
    else:
        tower[in_use] = 0.0
        start = in_use.size[1] / 2 + GAP

    spare = [place for place in PLATFORMS if place != in_use]
    beside = _row(spare, start, half - WALL_ROOM)
    aside = {} if beside else _row(spare, 0.3, reach + 0.2)
    return Plan(
        in_use,
        live,
        boards,
        tower | beside,
        aside,
        low=(-pool.overhang - TOWER_ROOM, -max(half + APRON, CAMERA_ROOM)),
        high=(max(reach + APRON, 13.0), half + (TOWER_ROOM if aside else APRON)),
    )


def _row(places: list[Place], start: float, end: float) -> dict[Place, float]:
    """Return centre lines for platforms side by side from `start`, or none if they pass `end`."""
    widths = [place.size[1] for place in places]
    gap = min((end - start - sum(widths)) / (len(places) - 1), GAP)
    if gap < LEAST_GAP:
        return {}
    return {
        place: start + sum(widths[:index]) + index * gap + widths[index] / 2
        for index, place in enumerate(places)
    }
