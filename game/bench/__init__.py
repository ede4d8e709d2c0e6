"""Benchmarks. Each is a cost, measured beside a baseline in the same run."""

from collections.abc import Iterator, Sequence

from divesim.engine.runtime.errors import BadInput
from divesim.game.bench import (
    actions,
    charts,
    content,
    drawing,
    formats,
    outline,
    replaying,
    showing,
    solving,
    water,
    window,
)
from divesim.game.bench.measure import Result

PARTS = (water, drawing, outline, window, replaying, showing, formats, charts, content, solving)
BENCHMARKS = {each.__name__: each for part in PARTS for each in part.BENCHMARKS}
# Each gives several results, and runs only when it is named.
LONG = {"soak": showing.soak, "actions": actions.actions}


def run(names: Sequence[str]) -> Iterator[Result]:
    for name in names:
        if name not in (known := [*BENCHMARKS, *LONG]):
            raise BadInput(f"there is no benchmark {name!r}; choose from {', '.join(known)}")
    for name in names or BENCHMARKS:
        yield from LONG[name]() if name in LONG else [BENCHMARKS[name]()]
