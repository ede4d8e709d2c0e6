"""All the benchmarks, by name."""

from collections.abc import Iterator, Sequence

from divesim.engine.runtime.errors import BadInput
from divesim.game.bench import (
    actions,
    choreography,
    content,
    drawing,
    formats,
    gym,
    lineart,
    replaying,
    show,
    solving,
    water,
    window,
)
from divesim.game.bench.measure import Result

PARTS = (
    water,
    drawing,
    lineart,
    window,
    replaying,
    show,
    formats,
    choreography,
    content,
    solving,
    gym,
)
USUAL = {each.__name__: each for part in PARTS for each in part.BENCHMARKS}
# Each gives several results, and runs only when it is named.
LONG = {"soak": show.soak, "actions": actions.actions}


def run(names: Sequence[str]) -> Iterator[Result]:
    for name in names:
        if name not in (known := [*USUAL, *LONG]):
            raise BadInput(f"there is no benchmark {name!r}; choose from {', '.join(known)}")
    for name in names or USUAL:
        yield from LONG[name]() if name in LONG else [USUAL[name]()]
