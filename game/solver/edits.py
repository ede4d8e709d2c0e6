"""Carrying a modder's edits of a shipped technique over to another diver's."""

from collections.abc import Iterable
from contextlib import suppress

from pydantic import ValidationError

from divesim.game.dives.dive import Dive
from divesim.game.dives.technique import State
from divesim.game.solver.template import Template


def original_of(dive: Dive, shipped: Iterable[Dive]) -> Dive | None:
    """Find the shipped dive from which this one differs in a few of the values that are searched.

    A technique that differs in most of them was solved afresh, and has no edits to keep.
    """
    for other in shipped:
        same = (other.number, other.place, other.runs) == (dive.number, dive.place, dive.runs)
        copied = same and dive.starts_as_asked and other.solved_for == dive.solved_for
        if copied and other.states != dive.states:
            template = Template(dive)
            own, theirs = template.values(dive.states), template.values(other.states)
            changed = sum(own.get(each) != theirs.get(each) for each in template.parameters)
            if 0 < changed < len(template.parameters) / 2:
                return other.model_copy(update={"fulcrum": dive.fulcrum})
    return None


def with_edits(adapted: Dive, original: Dive, edited: Dive) -> Dive:
    """Move each value of the edited dive as far as adapting its original moved that value."""
    template = Template(edited)
    new, old = template.values(adapted.states), template.values(original.states)
    states = list(edited.states)
    for parameter, value in template.values(edited.states).items():
        if parameter in new and parameter in old:
            at = [state.role for state in states].index(parameter.role)
            table = states[at].model_dump(exclude_defaults=True)
            parameter.write(table, round(value + new[parameter] - old[parameter], 3))
            with suppress(ValidationError):  # it would pass a limit, so it stays as it was edited
                states[at] = State.model_validate(table)
    return edited.model_copy(update={"states": tuple(states), "solved_for": adapted.solved_for})
