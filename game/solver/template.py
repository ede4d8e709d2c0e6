"""The states that a dive number calls for, and the values in them that the solver may change."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.game.content import built_in
from divesim.game.content.spec import Table
from divesim.game.control.controller import compiled
from divesim.game.dives.dive import Dive
from divesim.game.dives.technique import USUAL_NAMES, Role, State
from divesim.game.rules.number import DiveNumber


@dataclass(frozen=True)
class Parameter:
    """One value in a state that the solver may change, with its range and first guess."""

    role: Role  # of its state
    path: tuple[str, ...]  # such as ("pose", "hip_flexion")
    low: float
    guess: float
    high: float

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def write(self, table: Table, value: float) -> None:
        """Set it in its state's table."""
        _owner(table, self.path)[self.path[-1]] = value


class Template:
    """A dive's states with their parameters left open.

    A point, with one number from 0 to 1 for each parameter, makes it a technique.
    """

    def __init__(self, dive: Dive, settled: Sequence[State] = ()) -> None:
        """Build the template from the drills. Any `settled` first states get no parameters."""
        self._tables = _as_edited(_drills_for(traits(dive)), dive)
        self._tables[: len(settled)] = map(_table, settled)
        self._roles = [table.get("role") for table in self._tables]
        self.parameters = [
            Parameter(table["role"], path, *values)
            for table in self._tables
            for path, values in _searched(table)
        ]
        self.settled = self.index(self.parameters[0].role)
        self.guess = np.array([parameter.share(parameter.guess) for parameter in self.parameters])

        # The servos' table is linear in every parameter, so a whole batch compiles as one product.
        lowest = compiled(self.states(np.zeros(len(self.parameters))))
        self._type, self._base = lowest.dtype, lowest.view(float)
        tops = [
            compiled(self.states(corner)).view(float) for corner in np.eye(len(self.parameters))
        ]
        self._slopes = np.nan_to_num(tops, posinf=0) - np.nan_to_num(self._base, posinf=0)

    def index(self, role: Role) -> int:
        return self._roles.index(role)

    def states(self, point: Floats) -> tuple[State, ...]:
        """Return the technique at a point, rounded to about four figures of each range."""
        tables = copy.deepcopy(self._tables)
        for parameter, share in zip(self.parameters, point.tolist(), strict=True):
            span = parameter.high - parameter.low
            value = round(parameter.low + share * span, 1 if span > 10 else 3)
            parameter.write(tables[self.index(parameter.role)], value)
        return tuple(State.model_validate(table) for table in tables)

    def fits(self, states: Sequence[State]) -> bool:
        """Return whether these states are this template's, apart from the parameters' values."""
        return tuple(states) == self.states(self.point(states))

    def techniques(self, points: Floats) -> np.ndarray:
        """Return the compiled technique at each point."""
        return (self._base + points @ self._slopes).view(self._type)

    def point(self, states: Sequence[State], rest: Floats | None = None) -> Floats:
        """Read the parameters from these states, and any that they lack from `rest`."""
        point = (self.guess if rest is None else rest).copy()
        values = self.values(states)
        for index, parameter in enumerate(self.parameters):
            if parameter in values:
                point[index] = parameter.share(values[parameter])
        return point.clip(0, 1)

    def values(self, states: Sequence[State]) -> dict[Parameter, float]:
        """Read those of the parameters that these states give, whatever their ranges."""
        tables = {state.role: state.model_dump() for state in states}
        found = {
            each: _owner(tables[each.role], each.path).get(each.path[-1])
            for each in self.parameters
            if each.role in tables
        }
        return {each: value for each, value in found.items() if value is not None}


def spin(number: DiveNumber) -> int:
    """Return +1 if the diver feels the somersault as forward, and -1 if as backward."""
    return number.direction * number.facing * (-1 if number.armstand else 1)


def entry_spin(number: DiveNumber) -> int:
    """Return the spin that the diver feels at the entry, which each half twist reverses."""
    return spin(number) * (-1) ** number.half_twists


def traits(dive: Dive) -> set[str]:
    """Return the words for a dive that a drill's `when` and `unless` are matched against."""
    number = dive.number
    held = {
        "back to the water": number.facing < 0,
        "springboard": dive.place.springboard,
        "running": dive.runs,
        "askew": dive.runs or number.half_twists > 0,
        "flying": number.flying,
        "long flying": number.flying and number.half_somersaults > 2,
        "plain": number.half_somersaults == 1 and not (number.half_twists or number.armstand),
        "twisting": number.half_twists > 0,
        "odd twist": number.half_twists % 2 == 1,
    }
    return {trait for trait, holds in held.items() if holds} | {
        number.group.value,
        number.position.name.lower(),
        "armstand" if number.armstand else "standing",
        "forward spin" if spin(number) > 0 else "backward spin",
        "forward entry" if entry_spin(number) > 0 else "backward entry",
        "head first" if number.head_first else "feet first",
    }


def _drills_for(traits: set[str]) -> dict[Role, Table]:
    tables: dict[Role, Table] = {}
    for drill in copy.deepcopy(built_in("technique/drills")["drill"]):
        if traits.issuperset(drill.pop("when", ())) and traits.isdisjoint(drill.pop("unless", ())):
            role = Role(drill.pop("role"))
            table = tables.setdefault(role, {"name": USUAL_NAMES[role], "role": role})
            for key, value in drill.items():
                table[key] = table.get(key, {}) | value if isinstance(value, dict) else value
    return tables


def _as_edited(drills: dict[Role, Table], dive: Dive) -> list[Table]:
    """Put the drills' parameters into the dive's own states, if those have the drills' roles."""
    own = [_table(state) for state in dive.states]
    drilled = [table for table in own if table.get("role") in drills]
    if [table["role"] for table in drilled] != list(drills) or not dive.starts_as_asked:
        return list(drills.values())
    for table in drilled:
        for path, values in _searched(drills[table["role"]]):
            _owner(table, path)[path[-1]] = values
    return own


def _table(state: State) -> Table:
    return state.model_dump(exclude_defaults=True)


def _searched(table: Table) -> Iterator[tuple[tuple[str, ...], list[float]]]:
    for key, value in table.items():
        if isinstance(value, list):
            yield (key,), value
        elif isinstance(value, dict):
            yield from (((key, *path), values) for path, values in _searched(value))


def _owner(table: Table, path: tuple[str, ...]) -> Table:
    return table.setdefault(path[0], {}) if len(path) > 1 else table
