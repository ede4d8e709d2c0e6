"""Degrees of difficulty: the table's value for a listed dive, and the formula's for any other."""

from dataclasses import replace
from typing import Literal, NamedTuple

from divesim.game.apparatus.place import PLACES, Place
from divesim.game.content import built_in
from divesim.game.rules.number import DiveNumber, Position

JUMP = 1.0  # the table has no jumps; this is what beginners' meets usually give them
_BLANK = "."
_UNVERIFIED = "?"


class Difficulty(NamedTuple):
    value: float
    source: Literal["table", "formula", "jump", "given"]
    estimate: bool = False  # the rules do not offer the position, or a formula cell is unverified


def difficulty(number: DiveNumber, place: Place) -> Difficulty | None:
    """Look up a dive's degree of difficulty. None for an unlisted one beyond the formula."""
    if number.jump:
        return Difficulty(JUMP, "jump")
    if listed := _listed(str(number)).get(place):
        return Difficulty(listed, "table")
    degree = by_formula(number, place)
    # The formula has a cell for positions that no meet accepts, such as a twisting 1½ in pike.
    if degree and (listed_positions(number, place) or not _usual_position(number)):
        return degree._replace(estimate=True)
    return degree


def listed_positions(number: DiveNumber, place: Place) -> list[DiveNumber]:
    """Find this dive in each position that the table has from this place."""
    return [each for each in _in_every_position(number) if place in _listed(str(each))]


def not_listed(number: DiveNumber, place: Place) -> str:
    """Say what the table has instead, as in "not in the table, which has 5333D"."""
    if here := listed_positions(number, place):
        return f"not in the table, which has {' and '.join(map(str, here))}"
    if elsewhere := [code for code in map(str, _in_every_position(number)) if _listed(code)]:
        return f"not in the table, which has {' and '.join(elsewhere)} only from other heights"
    return "not in the table"


def table_rows() -> list[tuple[DiveNumber, Place]]:
    """Return every listed dive, in the table's order and from the lowest place up."""
    return [
        (DiveNumber.parse(code), place)
        for code in built_in("rules/table")
        for place in _listed(code)
    ]


def by_formula(number: DiveNumber, place: Place) -> Difficulty | None:
    """Add up the formula's components for a dive. None if the formula lacks one of them."""
    formula, group = built_in("rules/formula"), number.group
    if place.name not in formula["somersaults"]:
        return None

    def cell(rows: dict[str, str], name: str) -> str:
        return dict(enumerate(rows.get(name, "").split())).get(number.half_somersaults, _BLANK)

    cells = [
        cell(formula["somersaults"], place.name),
        cell(formula["position"][place.kind], f"{group} {number.position}"),
    ]
    if number.flying:
        cells.append(cell(formula["position"][place.kind], f"{group} flying"))
    if number.half_twists:
        cells.append(cell(formula["twists"][place.kind], f"{group} {number.half_twists}"))
    elif (unnatural := cell(formula["entry"][place.kind], group)) != _BLANK:
        cells.append(unnatural)
    if not (number.armstand and number.half_twists):
        cells.append(cell(formula["approach"][place.name], group))

    if _BLANK in cells:
        return None
    tenths = sum(int(cell.removesuffix(_UNVERIFIED)) for cell in cells)
    return Difficulty(tenths / 10, "formula", any(_UNVERIFIED in cell for cell in cells))


def _in_every_position(number: DiveNumber) -> list[DiveNumber]:
    return [replace(number, position=position) for position in Position]


def _usual_position(number: DiveNumber) -> bool:
    """Return whether the table has this position for any like dive with as many somersaults."""

    def kind(dive: DiveNumber) -> tuple[object, ...]:
        return dive.armstand, dive.half_twists > 0, dive.half_somersaults, dive.position

    return any(kind(DiveNumber.parse(code)) == kind(number) for code in built_in("rules/table"))


def _listed(code: str) -> dict[Place, float]:
    cells = zip(PLACES.values(), built_in("rules/table").get(code, "").split(), strict=False)
    return {place: int(tenths) / 10 for place, tenths in cells if tenths != _BLANK}
