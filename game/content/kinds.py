"""The kinds of content. A new kind is one entry here, with a file in `content/starters`."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from divesim.engine.runtime.errors import BadInput
from divesim.game.content import BUILT_IN

if TYPE_CHECKING:
    from divesim.game.content.spec import Spec

_imported = cache(resolve_name)


class Kind(NamedTuple):
    name: str
    spec_name: str  # imported on first use, so that a command pays only for the kinds it reads
    line: str  # of `divesim list`, filled from the row
    row: Callable[[Any], dict[str, Any]] = lambda spec: spec.model_dump(mode="json", by_alias=True)

    @property
    def plural(self) -> str:
        """Also the name of its subfolder."""
        return f"{self.name}s"

    @property
    def spec(self) -> "type[Spec]":
        return _imported(self.spec_name)

    @property
    def starter(self) -> Path:
        return BUILT_IN / "starters" / f"{self.name}.toml"


def _dive_row(dive: Any) -> dict[str, Any]:
    number = dive.number
    return {
        "number": str(number),
        "from": dive.place.name,
        "approach": dive.approach,
        "words": number.words,
    }


def _titled(spec: Any) -> dict[str, Any]:
    return {"title": spec.title}


KINDS = {
    kind.name: kind
    for kind in (
        Kind("dive", "divesim.game.dives.dive:Dive", "{number:<7}{from:<6}{words}", _dive_row),
        Kind("diver", "divesim.game.athlete.diver:Diver", "{sex}, {height:.2f} m, {mass:g} kg"),
        Kind(
            "pool", "divesim.game.apparatus.pool:Pool", "{length:g} × {width:g} m, {depth:g} m deep"
        ),
        Kind("show", "divesim.game.show.spec:Show", "{title}"),
        Kind("chart", "divesim.game.choreography.chart:Chart", "{title}", _titled),
        Kind("clip", "divesim.game.choreography.clip:Clip", "{title}", _titled),
        Kind("scene", "divesim.game.crash.scene:Scene", "{title}"),
    )
}


def kind_named(word: str) -> Kind:
    """In the singular or the plural."""
    if kind := KINDS.get(word.lower().removesuffix("s")):
        return kind
    raise BadInput(f"there is no content of the kind {word[:40]!r}; choose from {', '.join(KINDS)}")
