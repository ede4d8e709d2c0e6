"""The `divesim` command. Each command imports what it needs as it runs, so all start fast."""

import sys
from typing import NoReturn

import typer

from divesim.engine.runtime.errors import Failure
from divesim.engine.runtime.stopping import stoppable
from divesim.game.cli import (
    export,
    modding,
    process,
    queries,
    show,
    simulate,
    study,
    view,
)

app = typer.Typer(
    help="A diving simulator: type a dive number, and physics performs it.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (view, show, simulate, export, queries, modding):
    for command in module.COMMANDS:
        app.command(command.__name__.rstrip("_"))(command)
app.add_typer(study.app, name="study")


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        view.view()


def main() -> None:
    process.prepare()
    try:
        with stoppable():
            app(prog_name="divesim")
    except Failure as failure:
        _end(failure)
    except MemoryError:
        _end(Failure("there is not enough memory for that"))
    except OSError as error:  # of standard output, a library's cache or a folder on a path
        sys.stdout = None  # or Python would try to flush it again
        _end(Failure(f"{error.filename or 'stopped'}: {error.strerror or error}"))


def _end(failure: Failure) -> NoReturn:
    print(failure, file=sys.stderr)
    sys.exit(failure.status)
