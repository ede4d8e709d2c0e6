"""What the browser lists for a search."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from divesim.engine.runtime.errors import BadInput
from divesim.game.api.kinds import kind_named
from divesim.game.api.sources import PLAYED, Request
from divesim.game.apparatus.place import PLACES
from divesim.game.dives.library import Library
from divesim.game.rules.number import DiveNumber
from divesim.game.window.open_content import Kind


class Row(NamedTuple):
    kind: Kind
    name: str
    title: str
    detail: str
    what: str | Request  # for Viewer.choose
    dive: tuple[DiveNumber, str] | None = None  # a dive's number, and the name of its place


def catalogue(library: Library) -> list[Row]:
    """List all content as rows.

    Each is opened by its whole file name, as a bare stem may read as a number.
    """
    rows = []
    for name, dive in library.headings().items():
        title = f"{dive.number} from {dive.place}"
        if name != f"{dive.number}-{dive.place}":
            title += f" · {name.removeprefix(f'{dive.number}-{dive.place}-')}"
        detail, key = dive.number.words.capitalize(), (dive.number, dive.place.name)
        rows.append(Row("dive", name, title, detail, dive.path.name, key))
    for kind in ("diver", "pool", "chart", "scene"):
        for listed in library.rows(kind_named(kind)):
            name, detail = listed["name"], kind_named(kind).line.format_map(listed)
            what = f"{name}.toml" if kind in PLAYED else name
            rows.append(Row(kind, name, name, detail[:1].upper() + detail[1:], what))
    return rows


def matching(rows: list[Row], query: str) -> list[Row]:
    """Return the rows in which each word of the query begins a word.

    A dive number also gives rows that offer to solve it.
    """
    wanted = _words(query)
    found = [row for row in rows if not wanted or _matches(wanted, row)]
    try:
        number = DiveNumber.parse(wanted[0] if wanted else "")
    except BadInput:
        return found
    filed = {row.dive for row in rows}
    fresh = [row for row in _to_solve(number) if row.dive not in filed and _matches(wanted, row)]
    return found[::-1] + fresh  # from the highest place, as on the command line


def why_nothing(query: str) -> str:
    if typed := re.match(r"\s*\d{3}\w*", query):
        try:
            DiveNumber.parse(typed[0]).to_perform()
        except BadInput as fault:
            return str(fault)
    return "Nothing matches."


def _to_solve(number: DiveNumber) -> Iterator[Row]:
    for place in reversed(PLACES.values()):
        if not (number.jump or (number.armstand and place.springboard)):
            detail, request = f"Solve: {number.words}", Request(str(number), place)
            name, title = f"{number}-{place}", f"{number} from {place}"
            yield Row("dive", name, title, detail, request, (number, place.name))


def _matches(wanted: list[str], row: Row) -> bool:
    text = _spaced(row.name, row.title, row.detail)
    return all(f" {start}" in text for start in wanted)


@cache  # or each letter that is typed would split thousands of rows again
def _spaced(*texts: str) -> str:
    return " " + " ".join(_words(" ".join(texts)))


def _words(text: str) -> list[str]:
    """Split text into search words, so that `10 m` finds 10m, and `2.5` finds 2½."""
    text = re.sub(r"(?<=\d) m\b", "m", text.casefold().replace("½", ".5"))
    return re.findall(r"[\w.]+", text)
