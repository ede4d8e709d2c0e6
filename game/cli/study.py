"""The springboard studies."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, Typer

from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.files import guarding, replacing
from divesim.game.api.sources import library_of
from divesim.game.apparatus.place import PLACES, Place
from divesim.game.cli.options import Content, DiverName, From, Fulcrum, Json, PoolName, print_json
from divesim.game.content import built_in

if TYPE_CHECKING:
    from divesim.game.apparatus.pool import Pool
    from divesim.game.athlete.diver import Diver
    from divesim.game.coaching.table import Table
    from divesim.game.dives.dive import Dive
    from divesim.game.dives.library import Library

Output = Annotated[
    Path | None, Option("-o", "--output", metavar="F", help="A .csv, .png or .svg file.")
]

app = Typer(help="Run a springboard study: a table, and a plot with -o.", rich_markup_mode=None)


def _study(command: Callable[..., None]) -> Callable[..., None]:
    """Add a study as a command whose output cannot replace a file that it reads."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        with guarding(given["output"]):
            command(**given)

    return app.command()(run)


@_study
def frequency(
    output: Output = None,
    pool: PoolName = "hou",
    fulcrum: Fulcrum = 5,
    content: Content = None,
    json: Json = False,
) -> None:
    """Tabulate the board's frequency with a block on it, beside Hou's measurements."""
    library = library_of(content)
    setting = _dive(library, None, fulcrum).fulcrum
    assert setting

    from divesim.game.coaching.frequency import across_positions

    _publish(lambda: across_positions(library.pool(pool).board, setting), output, json)


@_study
def fulcrum(
    output: Output = None,
    place: From = None,
    diver: DiverName = None,
    pool: PoolName = None,
    content: Content = None,
    json: Json = False,
) -> None:
    """Simulate a standing take-off at each setting of the fulcrum."""
    subject = _subject(content, place, None, diver, pool)

    from divesim.game.coaching.sweeps import across_fulcrums

    _publish(lambda: across_fulcrums(*subject), output, json)


@_study
def mass(
    output: Output = None,
    place: From = None,
    diver: DiverName = None,
    pool: PoolName = None,
    fulcrum: Fulcrum = None,
    content: Content = None,
    json: Json = False,
) -> None:
    """Simulate a standing take-off by lighter and heavier divers."""
    subject = _subject(content, place, fulcrum, diver, pool)

    from divesim.game.coaching.sweeps import across_masses

    _publish(lambda: across_masses(*subject), output, json)


@_study
def takeoff(
    output: Output = None,
    place: From = None,
    diver: DiverName = None,
    pool: PoolName = None,
    content: Content = None,
    json: Json = False,
) -> None:
    """Compare Hou's four-body model with the full diver, and find the best fulcrum and timing."""
    subject = _subject(content, place, None, diver, pool)

    from divesim.game.coaching.advice import advice

    _publish(lambda: advice(*subject), output, json)


def _subject(
    content: Content, place: From, fulcrum: Fulcrum, diver: DiverName, pool: PoolName
) -> tuple["Dive", "Diver", "Pool", list["Dive"]]:
    """Return a take-off study's dive, diver and pool, and the dives to start solving from."""
    library = library_of(content)
    dive = _dive(library, place, fulcrum)
    return dive, library.diver(diver), library.pool(pool), [*library.dives().values()]


def _dive(library: "Library", place: Place | None, fulcrum: float | None) -> "Dive":
    from divesim.game.dives.library import dive_of

    if place and not place.springboard:
        raise BadInput(f"a study is of a springboard, so --from takes 1m or 3m, not {place}")
    return dive_of(
        library, built_in("studies/jump")["dive"], place or PLACES["3m"], "standing", fulcrum
    )


def _publish(study: Callable[[], "Table"], output: Path | None, json: bool) -> None:
    """Run a study and print it. An output that cannot be written is refused first."""
    from divesim.game.coaching.table import writer_for

    if output:
        write = writer_for(output)
        with replacing(output) as temporary:
            table = study()
            write(table.curves or table, temporary)
    else:
        table = study()
    if json:
        print_json(table.rows)
    else:
        print(table)
