"""Studies of one take-off across the fulcrum's settings, and across divers' masses."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import ValidationError

from divesim.engine.math.arrays import Floats
from divesim.engine.runtime.errors import BadInput, Failure
from divesim.engine.runtime.progress import progress_bar
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.coaching.jump import Jump, Takeoff
from divesim.game.coaching.table import Column, Table
from divesim.game.content import built_in
from divesim.game.dives.dive import Dive
from divesim.game.dives.fulcrum import fulcrum_for
from divesim.game.solver.neighbours import starts
from divesim.game.solver.template import Template

log = logging.getLogger(__name__)

ROUNDS = 3  # descents for each row
FULCRUM = Column("fulcrum", "Fulcrum")
MEASURES = (
    Column("speed", "Take-off speed", "m/s", ".2f", "Take-off speed, upward"),
    Column("height", "Height", "m", ".2f", "Peak over the board"),
    Column("depth", "Press depth", "m", ".3f", "Press depth"),
    Column("contact", "Contact time", "s", ".3f", "Contact time"),
    Column("faults", "Faults", format=""),
)
NOTES = [
    "Each row is re-timed for height by a short search, with the same poses and the dive's spin.",
    "Height is the mass centre's peak over the level board. Contact time is the last press's.",
]


Cases = dict[float, tuple[Dive, Diver]]  # by the value that is varied, from the least sag up


class Best(NamedTuple):
    takeoff: Takeoff
    timing: Floats
    jump: Jump


def across_fulcrums(dive: Dive, diver: Diver, pool: Pool, solved: Sequence[Dive]) -> Table:
    title = f"Standing take-off for {dive.number} from {dive.place}, by a {diver.mass:g} kg diver"
    return _table(title, FULCRUM, retimed(fulcrum_cases(dive, diver), pool, solved))


def across_masses(dive: Dive, diver: Diver, pool: Pool, solved: Sequence[Dive]) -> Table:
    dive = dive.model_copy(update={"fulcrum": fulcrum_for(dive, diver, pool)})
    cases = {}
    for mass in (round(share * diver.mass, 1) for share in built_in("studies/jump")["mass_shares"]):
        try:
            cases[mass] = dive, Diver.model_validate(diver.model_dump() | {"mass": mass})
        except ValidationError:
            log.warning("left out: no diver of %g m has a mass of %g kg", diver.height, mass)
    title = f"Standing take-off for {dive.number} from {dive.place}, at fulcrum {dive.fulcrum:g}"
    return _table(title, Column("mass", "Diver's mass", "kg", ".1f"), retimed(cases, pool, solved))


def fulcrum_cases(dive: Dive, diver: Diver) -> Cases:
    return {n: (dive.model_copy(update={"fulcrum": n}), diver) for n in range(1, 10)}


def retimed(cases: Cases, pool: Pool, solved: Sequence[Dive]) -> dict[float, Best]:
    """Find the highest jump for each case.

    Every case tries the others' timings too, so that none is ahead by a lucky descent.
    """
    takeoffs, found = _takeoffs(cases, pool, solved), {}
    timings = np.array([takeoff.first_timing for takeoff in takeoffs.values()])
    random, turns = np.random.default_rng(0), [*enumerate(takeoffs.values())] * ROUNDS
    with progress_bar("Re-timing the take-off for each row") as show:
        for done, (row, takeoff) in enumerate(turns, start=1):
            timings[row] = takeoff.improved(takeoff.best_of(timings), random)
            show(done / len(turns))
    for value, takeoff in takeoffs.items():
        timing = takeoff.best_of(timings)
        if jump := takeoff.jump(timing):
            found[value] = Best(takeoff, timing, jump)
        else:
            log.warning("left out: no take-off was found for the row at %g", value)
    if not found:
        raise Failure("no take-off was found for this diver on this board")
    return found


def _table(title: str, varied: Column, found: dict[float, Best]) -> Table:
    rows = [{varied.key: value} | best.jump._asdict() for value, best in found.items()]
    return Table(title, (varied, *MEASURES), rows, NOTES)


def _takeoffs(cases: Cases, pool: Pool, solved: Sequence[Dive]) -> dict[float, Takeoff]:
    """Build a take-off for each case that the board can bear, posed as the nearest solved dive."""
    dive, diver = next(iter(cases.values()))
    template = Template(dive)
    technique = starts(template, dive, diver, solved)[0]
    takeoffs = {}
    for value, (dive, diver) in cases.items():
        try:
            takeoffs[value] = Takeoff(template, technique, dive, diver, pool)
        except BadInput as too_heavy:
            if not takeoffs:
                raise
            log.warning("left out: %s", too_heavy)
    return takeoffs
