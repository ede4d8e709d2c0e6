"""The commands that make and check content files."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from divesim.engine.runtime.errors import BadInput
from divesim.game.api.sources import library_of
from divesim.game.cli.options import KIND_NAMES, Content
from divesim.game.cli.process import uncollected

KindName = Annotated[str, Argument(metavar="|".join(KIND_NAMES))]


def new(kind: KindName, name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Write a starter file into your content folder, and print its path."""
    from divesim.game.api.kinds import kind_named
    from divesim.game.content.starters import write_starter

    print(write_starter(library_of(None), kind_named(kind), name))


@uncollected()
def check(
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="PATH...", help="Files, folders or names. [default: all content]"),
    ] = None,
    content: Content = None,
) -> None:
    """Validate content files."""
    from divesim.game.api.kinds import KINDS
    from divesim.game.content import checking

    paths = paths or []
    # A content folder is checked as it would be used, laid over the others.
    mods = [path for path in paths if any((path / kind.folder()).is_dir() for kind in KINDS)]
    count, faults = checking.check(library_of([*(content or ()), *mods]), KINDS, paths)
    for fault in faults:
        print(fault, file=sys.stderr)
    if faults:
        raise BadInput(f"{_counted(len(faults), 'fault')} in {_counted(count, 'file')}")
    print(f"No faults in {_counted(count, 'file')}")


def schema(kind: KindName) -> None:
    """Print a JSON Schema, for completion in an editor."""
    from divesim.game.api.kinds import kind_named
    from divesim.game.content.schema import schema_text

    print(schema_text(kind_named(kind)))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


COMMANDS = (new, check, schema)
