"""Getting a technique for any diver: from the dive's file, from the cache, or by solving."""

import functools
import hashlib
import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from divesim.engine.runtime.errors import BadInput, Failure
from divesim.engine.runtime.progress import progress_bar
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import BUILD, Diver
from divesim.game.content import BUILT_IN, folders
from divesim.game.content.reader import read
from divesim.game.dives.dive import Build, Dive
from divesim.game.dives.writer import write_dive
from divesim.game.rules.judging import judge
from divesim.game.simulation.attempt import Setup
from divesim.game.simulation.record import in_still_water
from divesim.game.solver.edits import original_of, with_edits
from divesim.game.solver.objective import Objective
from divesim.game.solver.solve import Solution, Technique, solve

log = logging.getLogger(__name__)


@functools.cache
def shipped() -> dict[str, Dive]:
    """Return the built-in dives, by name."""
    return {path.stem: read(path, Dive) for path in sorted((BUILT_IN / "dives").glob("*.toml"))}


def learn(
    dive: Dive,
    diver: Diver,
    pool: Pool,
    seed: int = 0,
    effort: int = 1,
    known: Sequence[Dive] | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Solution:
    """Solve a dive from its own technique and the `known` ones, by default those shipped.

    Where the approach is left open and the usual one fails, the other is tried.
    """
    solved = (dive, *(shipped().values() if known is None else known))
    usual = solve(dive, diver, pool, solved, seed, effort, progress)
    if not usual.reason or dive.approach or dive.states or not dive.can_run:
        return usual
    otherwise = dive.model_copy(update={"approach": "standing" if dive.runs else "running"})
    other = solve(otherwise, diver, pool, solved, seed, effort, progress)
    spent = usual.rollouts + other.rollouts, usual.seconds + other.seconds
    kept = usual if other.reason else other
    return Solution(kept.dive, *spent, kept.reason)


def ready(
    dive: Dive, diver: Diver, pool: Pool, progress: Callable[[float], None] | None = None
) -> Dive:
    """Return the dive with a technique for this diver, solving and caching one if needed.

    With no `progress` callback, a progress bar is shown in the terminal.
    """
    if dive.suits(diver, pool):
        return dive
    if original := original_of(dive, shipped().values()):
        edited = with_edits(ready(original, diver, pool, progress), original, dive)
        # Edits that leave the dive whole for their author must leave it whole for others.
        if _performs(edited, diver, pool) or not _performs(dive, _author(dive), pool):
            return edited
    path = _cache_path(dive, diver, pool)
    with suppress(BadInput):  # missing or damaged
        cached = read(path, Dive)
        learnt = dive.model_copy(update={"states": cached.states, "solved_for": cached.solved_for})
        if learnt.suits(diver, pool) and _passes(Objective(dive, diver, pool), learnt.states):
            return learnt

    title = f"Learning {dive.number} from {dive.place}"
    with nullcontext(progress) if progress else progress_bar(title) as show:
        solution = learn(dive, diver, pool, progress=show)
    if solution.reason:
        raise Failure(f"no technique for {dive.number} from {dive.place}: {solution.reason}")
    try:
        write_dive(path, solution.dive)
    except Failure as error:
        log.warning("the technique will be solved again next time: %s", error)
    return solution.dive


def _author(dive: Dive) -> Diver:
    assert dive.solved_for
    return Diver(**{name: getattr(dive.solved_for, name) for name in BUILD})


def _performs(dive: Dive, diver: Diver, pool: Pool) -> bool:
    """Return whether the judges would mark the dive, as it is written, rather than fail it."""
    with in_still_water(Setup(dive, diver, "", pool)) as attempt:
        attempt.run_to_verdict()
        metrics = attempt.sense_log.metrics()
    return bool(metrics and not judge(metrics, dive.number).failed)


def _passes(objective: Objective, states: Technique) -> bool:
    return objective.template.fits(states) and not objective.faults(objective.perform(states))


def _cache_path(dive: Dive, diver: Diver, pool: Pool) -> Path:
    """Return a technique's cache file, named by a hash of all that it depends on but the code.

    `ready` covers changes to the code by simulating a cached technique before using it.
    """
    key = hashlib.sha256(
        (dive.model_dump_json() + Build.of(diver, dive.place, pool).model_dump_json()).encode()
    )
    for name in (f"anatomy/{diver.sex}", "anatomy/joints", "anatomy/tissues", "technique/drills"):
        key.update((BUILT_IN / f"{name}.toml").read_bytes())
    name = f"{dive.number}-{dive.place}-{key.hexdigest()[:16]}.toml"
    return folders.cache() / "techniques" / name
