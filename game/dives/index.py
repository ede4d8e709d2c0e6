"""An index of which file holds which dive. It skips techniques, which are most of the text."""

import re
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.place import USUAL_PLACE, Place, place_named
from divesim.game.content.files import Files
from divesim.game.content.reader import Fault, parse, read_text
from divesim.game.dives.dive import Dive
from divesim.game.rules.number import DiveNumber


class Heading(NamedTuple):
    number: DiveNumber
    place: Place
    approach: str | None
    path: Path

    def rank(self) -> tuple[Any, ...]:
        """Return the same sort key as `Dive.rank`."""
        return *self.number.rank(), self.place.height


class Index:
    def __init__(self, files: Files[Dive]) -> None:
        self._files = files
        self.faults: list[BadInput] = [*files.misnamed()]
        self.headings: dict[Path, Heading] = {}  # of the files that are not known to be broken
        self._claims: dict[DiveNumber, list[Heading]] = {}
        for path in chain(*files.layers):
            try:
                dive = _head(files, path)
                claims = [Heading(dive.number, dive.place, dive.approach, path)]
                self.headings[path] = claims[0]
            except Fault as fault:
                self.faults.append(fault)
                claims = self._meant_by(path)
            for claim in claims:
                self._claims.setdefault(claim.number, []).append(claim)

    def highest_place(self, number: DiveNumber) -> Place:
        places = (claim.place for claim in self._claims.get(number, ()))
        return max(places, key=lambda place: place.height, default=USUAL_PLACE)

    def find(self, number: DiveNumber, place: Place, approach: str | None) -> Path | None:
        claims = [claim for claim in self._claims.get(number, ()) if claim.place == place]
        if approach:
            claims = [claim for claim in claims if claim.approach in (approach, None)] or claims
        return max(reversed(claims), key=self._standing).path if claims else None

    def _standing(self, claim: Heading) -> tuple[int, bool, bool]:
        """Rank a file among those that hold the same dive.

        The later folder wins. Within a folder, `105B-3m` beats `105B-3m-standing`, and that beats
        any other name.
        """
        layer = [*reversed(self._files.directories.values())].index(claim.path.parent)
        name = claim.path.stem.lower().replace(" ", "")
        usual = f"{claim.number}-{claim.place}".lower()
        return layer, name in (usual, usual.removesuffix("m")), name == f"{usual}-{claim.approach}"

    def _meant_by(self, path: Path) -> list[Heading]:
        """Guess which dive a broken file holds, so that asking for that dive reports the fault."""
        text = ""
        with suppress(BadInput):
            text = read_text(path)
        if parent := self._files.find(_scrape("extends", text)):
            with suppress(BadInput):
                text += f"\n{read_text(parent)}"
        number, place, approach, *_ = *path.stem.split("-"), "", ""
        approach = _scrape("approach", text) or approach
        written = _scrape("number", text), _scrape("from", text) or USUAL_PLACE.name
        claims = []
        for code, at in (number, place), written:
            with suppress(BadInput, ValueError):
                known = approach if approach in ("standing", "running") else None
                claims.append(Heading(DiveNumber.parse(code), place_named(at), known, path))
        return claims


def _head(files: Files[Dive], path: Path) -> Dive:
    """Read a file without its states, unless it extends another."""
    text = read_text(path)
    head = parse(text.partition("\n[[")[0], path)
    return files.load(parse(text, path) if "extends" in head.table else head).value


def _scrape(key: str, text: str) -> str:
    """Extract a key's value from a file that may not be valid TOML."""
    found = re.search(rf"(?mi)^[ \t]*{key}\W+([\w. -]+)", text)
    return found[1].strip() if found else ""
