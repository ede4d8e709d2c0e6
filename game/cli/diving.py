"""The commands that simulate and draw nothing."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from engine.errors import BadInput, Failure
from engine.files import guarding, writable
from game.cli.options import (
    Approach,
    Content,
    DiveName,
    DiverName,
    From,
    Fulcrum,
    Json,
    PoolName,
    print_json,
)
from game.sources import dive_of, entry_of, library_of


def simulate(
    name: DiveName,
    trace: Annotated[
        Path | None, Option(metavar="F.npz", help="Write the segments' paths.")
    ] = None,
    place: From = None,
    diver: DiverName = "default",
    pool: PoolName = "default",
    approach: Approach = None,
    fulcrum: Fulcrum = None,
    content: Content = None,
    json: Json = False,
) -> None:
    """Run a dive and report on it, solving it first if need be."""
    with guarding(trace) as inputs:
        library = library_of(content)
        entry = entry_of(library, dive_of(library, name, place, approach, fulcrum), diver, pool)

    from game.attempt import Attempt
    from game.formats.trace import write_trace
    from game.origin import read_from
    from game.report import as_text, report

    with Attempt(entry) as attempt:
        attempt.finish()
        if trace:
            write_trace(trace, read_from(attempt.motion(), inputs), attempt.body)
        result = report(attempt)
    if json:
        print_json(result)
    else:
        print(as_text(result))
    if result["failed"]:
        raise Failure(f"Failed dive. {result['failed']}")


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
    diver: DiverName = "default",
    pool: PoolName = "default",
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
    from game.content.folders import user_content
    from game.rules.difficulty import table_rows

    library = library_of(content)
    rows = [(str(number), at) for number, at in table_rows() if place in (None, at)]
    asked = rows if every else library.placed(names or (), place)
    dives = [dive_of(library, name, at, approach, fulcrum) for name, at in asked]

    from game.solver.campaign import Campaign
    from game.solver.rebuild import Rebuild, shipped_without_techniques

    with guarding() as inputs:  # not the dives, whose files it updates and keeps copies of
        subject = library.diver(diver), library.pool(pool)
    settings = *subject, out or user_content() / "dives", seed, effort, scheduler
    campaign = (Rebuild if rebuild else Campaign)(*settings)
    dives = shipped_without_techniques(place) if rebuild else dives
    for dive in dives:
        writable(campaign.path(dive), inputs)
    results: list[dict[str, Any]] = []
    for solution in campaign.run(dives, resume=every):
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
        outcome = solution.reason or f"{campaign.path(dive)} ({solution.seconds:.1f} s)"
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
    from game.bench import run

    results = []
    for result in run(names or ()):
        results.append(result._asdict())
        if not json:
            print(result, flush=True)
    if json:
        print_json(results)


COMMANDS = (simulate, solve, bench)
