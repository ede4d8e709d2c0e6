"""The commands that simulate and draw nothing."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from divesim.engine.runtime.errors import BadInput, Failure
from divesim.engine.runtime.files import guarding, writable
from divesim.game.api.sources import library_of
from divesim.game.cli.options import (
    Approach,
    Content,
    DiveName,
    DiverName,
    From,
    Fulcrum,
    Json,
    PlaceName,
    PoolName,
    print_json,
)
from divesim.game.cli.process import uncollected


@uncollected()
def simulate(
    name: DiveName,
    trace: Annotated[
        Path | None, Option(metavar="F.npz", help="Write the segments' paths.")
    ] = None,
    place: PlaceName = None,
    diver: DiverName = None,
    pool: PoolName = None,
    approach: Approach = None,
    fulcrum: Fulcrum = None,
    content: Content = None,
    json: Json = False,
) -> None:
    """Run a dive and report on it, solving it first if need be."""
    from divesim.game.api import functions

    report = functions.simulate(
        name,
        trace=trace,
        place=place,
        diver=diver,
        pool=pool,
        approach=approach,
        fulcrum=fulcrum,
        content=content,
    ).report
    if json:
        print_json(report.as_dict())
    else:
        print(report)
    if report.failed:
        raise Failure(f"Failed dive. {report.failed}")


def solve(
    names: Annotated[
        list[str] | None, Argument(metavar="DIVE...", help="Numbers or names.")
    ] = None,
    every: Annotated[bool, Option("--all", help="Every row of the table. Resumes.")] = False,
    rebuild: Annotated[
        bool, Option("--rebuild", help="Every shipped dive, from the drills alone. Resumes.")
    ] = False,
    effort: Annotated[
        int, Option(min=1, max=100, metavar="N", help="Search harder, and up to N times as long.")
    ] = 1,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same technique.")] = 0,
    out: Annotated[Path | None, Option(metavar="DIR", help="[default: your dives folder]")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Of a Dask cluster.")] = None,
    place: From = None,
    diver: DiverName = None,
    pool: PoolName = None,
    approach: Approach = None,
    fulcrum: Fulcrum = None,
    content: Content = None,
    json: Json = False,
) -> None:
    """Find techniques and write them as dive files."""
    if every + rebuild + bool(names) != 1:
        raise BadInput("give either dives, as in `divesim solve 5253B`, or --all, or --rebuild")
    if rebuild and (approach or fulcrum or not out):
        raise BadInput("--rebuild needs --out, and takes no --approach or --fulcrum")
    from divesim.game.content.folders import user_content
    from divesim.game.dives.library import dive_of
    from divesim.game.rules.difficulty import table_rows

    library = library_of(content)
    rows = [(str(number), at) for number, at in table_rows() if place in (None, at)]
    asked = rows if every else library.placed(names or (), place)
    dives = [dive_of(library, name, at, approach, fulcrum) for name, at in asked]

    from divesim.game.solver.batch import Batch
    from divesim.game.solver.rebuild import Rebuild, shipped_without_techniques

    with guarding() as inputs:  # not the dives, whose files it updates and keeps copies of
        subject = library.diver(diver), library.pool(pool)
    settings = *subject, out or user_content() / "dives", seed, effort, scheduler
    batch = (Rebuild if rebuild else Batch)(*settings)
    dives = shipped_without_techniques(place) if rebuild else dives
    for dive in dives:
        writable(batch.path(dive), inputs)
    results: list[dict[str, Any]] = []
    for solution in batch.run(dives, resume=every):
        dive = solution.dive
        results.append(
            {
                "number": str(dive.number),
                "from": dive.place.name,
                "solved": not solution.reason,
                "rollouts": solution.rollouts,
                "seconds": round(solution.seconds, 2),
            }
            | ({"reason": solution.reason} if solution.reason else {})
        )
        outcome = solution.reason or f"{batch.path(dive)} ({solution.seconds:.1f} s)"
        stream = sys.stderr if json else sys.stdout
        print(f"{dive.number} from {dive.place}: {outcome}", file=stream, flush=True)
    if json:
        order = [(str(dive.number), dive.place.name) for dive in dives]
        print_json(sorted(results, key=lambda row: order.index((row["number"], row["from"]))))
    if not all(result["solved"] for result in results):
        raise Exit(Failure.status)


def bench(
    names: Annotated[list[str] | None, Argument(metavar="NAME...", help="[default: all]")] = None,
    json: Json = False,
) -> None:
    """Run the benchmarks, each beside its baseline."""
    from divesim.game.bench.suite import run

    results = []
    for result in run(names or ()):
        results.append(result._asdict())
        if not json:
            print(result, flush=True)
    if json:
        print_json(results)


COMMANDS = (simulate, solve, bench)
