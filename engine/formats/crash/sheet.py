"""Tables as spreadsheets save them: any separator or letter case, blank rows and a title."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from divesim.engine.formats import numerals
from divesim.engine.formats.crash.text import Text, quoted
from divesim.engine.formats.digits import blocks, printed
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.motion import MOST_THINGS
from divesim.engine.runtime.errors import BadInput

POSES = ("time", "segment", "x", "y", "z", "alpha", "beta", "gamma")  # the columns
SEPARATORS = ",;\t| "
LATEST_HEADER = 2 * MOST_THINGS  # lines
LONGEST_LINE = 10_000  # characters
BATCH = 500  # rows that are held as separate cells at once


def _spelt(*units: tuple[float, str]) -> dict[str, float]:
    return {word: size for size, words in units for word in words.split()}


# For each quantity, its units in m, rad or s. The first is the default.
UNITS = {
    "length": _spelt(
        (0.0254, "in inch inches"), (1, "m"), (0.01, "cm"), (0.001, "mm"), (0.3048, "ft")
    ),
    "angle": _spelt((math.pi / 180, "deg degree degrees °"), (1, "rad radian radians")),
    "time": _spelt((1, "s sec second seconds"), (0.001, "ms msec millisecond milliseconds")),
}
Units = Mapping[str, float]  # of the quantities for which the user has named one


class Row(NamedTuple):
    line: int
    cells: list[str]


@lru_cache(2 * MOST_THINGS)
def key(name: str) -> str:
    """Normalise a name for matching, ignoring case, spacing and the spelling of centre."""
    return "_".join(re.findall(r"[^\W_]+", name.lower())).replace("centre", "center")


def hint(name: str, known: Sequence[str]) -> str:
    """Suggest the known name closest to this one, or else list the known names."""
    close = get_close_matches(name[:40], known, n=1)
    return f"did you mean {close[0]}?" if close else f"expected {', '.join(known[:20])}"


def headings(row: Row) -> list[str]:
    return [_heading(cell)[0] for cell in row.cells]


class Table:
    """The rows under a header, by column. A unit may follow a heading, or stand under it."""

    def __init__(
        self, text: Text, rows: Iterable[Row], columns: Sequence[str], units: Units, mark: str = ""
    ) -> None:
        """Read a header and its rows.

        `mark` is the decimal mark of another table in the file, used if this one shows none.
        """
        self.text, self._given, rows = text, units, iter(rows)
        self._header = next(rows)
        text.require_utf8(self._header.line)
        names, stated = zip(*map(_heading, self._header.cells), strict=True)
        self._check_header(names, columns)
        rows = (row for row in rows if row.cells != self._header.cells)  # repeated on each page
        top = list(islice(rows, 1))
        if top and not any(character.isdigit() for character in "".join(top[0].cells)):
            below = [cell.strip("()[]-").lower() for cell in top[0].cells] + [""] * len(names)
            if not any(below) or any(set(below) & sizes.keys() for sizes in UNITS.values()):
                stated, top = tuple(map(max, stated, below)), []
        self._stated = dict(zip(names, stated, strict=True))
        self.lines, self._columns = self._by_column(names, chain(top, rows))
        self.mark = self._settle_marks(mark)

    def cells(self, column: str) -> list[str]:
        return self._columns[column].split("\n")

    def rewrite(self, column: str, cells: Iterable[str]) -> None:
        self._columns[column] = "\n".join(cells)

    def numbers(self, quantity: str, *columns: str) -> Floats:
        """Return these columns in m, rad or s, with a row for each row of the table."""
        found = []
        for name in columns:
            words = self._columns[name].replace(self.mark or ".", ".").split("\n")
            values = self.text.numbers(words, self.lines, f"a number for {name}")
            found.append(values * self._unit(name, quantity))
        return np.column_stack(found)

    def frames(self, segments: Sequence[str]) -> tuple[Floats, Floats, Floats]:
        """Return the times, and each segment's position and three angles at each time."""
        fault = self.text.fault
        # Merged cells give a frame's time once.
        self.rewrite("time", accumulate(self.cells("time"), lambda above, cell: cell or above))
        time = self.numbers("time", "time")[:, 0]
        self.text.check_time(time, self.lines)
        starts = np.r_[True, np.diff(time) > 0]
        frame = np.cumsum(starts) - 1

        index = {key(name): at for at, name in enumerate(segments)}
        segment = np.array([index.get(key(name), -1) for name in self.cells("segment")])
        if segment.min() < 0:
            name = self.cells("segment")[at := int(segment.argmin())]
            what = f"unknown segment {quoted(name)}" if name else "the segment's name is missing"
            raise fault(self.lines[at], f"{what}: {hint(key(name), segments)}")
        slot = frame * len(segments) + segment
        order = slot.argsort(kind="stable")
        if len(again := order[1:][np.diff(slot[order]) == 0]):
            what = f"{segments[segment[again[0]]]} is given twice at {time[again[0]]:g} s"
            raise fault(self.lines[again[0]], what)
        if len(short := np.flatnonzero(np.bincount(frame) < len(segments))):
            there = frame == short[0]
            missing = ", ".join(np.delete(segments, segment[there])[:20])
            what = f"the frame at {time[there][0]:g} s, which starts here, lacks {missing}"
            raise fault(self.lines[there][0], what)

        shape = (-1, len(segments), 3)
        places, angles = self.numbers("length", *POSES[2:5]), self.numbers("angle", *POSES[5:])
        return time[starts], places[order].reshape(shape), angles[order].reshape(shape)

    def _settle_marks(self, usual: str) -> str:
        """Take thousands separators out of the numbers, and return the decimal mark, if any.

        A number such as 1,234 is refused, unless another shows which of the two its mark is.
        """
        columns = {
            name: numerals.without_spaces(cells.replace("\N{MINUS SIGN}", "-"))
            for name, cells in self._columns.items()
            if name not in ("segment", "parent")
        }

        def shown(test: Callable[[str, str], object], mark: str) -> bool:
            return any(test(mark, cells) for cells in columns.values())

        decimal = next((x for x in numerals.MARKS if shown(numerals.is_decimal, x)), usual)
        for mark in numerals.MARKS.replace(decimal, ""):
            if shown(numerals.find_grouped, mark):
                columns = {name: numerals.without_thousands(mark, x) for name, x in columns.items()}
            for cells in columns.values():
                if found := numerals.find_ambiguous(mark, cells):
                    line = self.lines[cells.count("\n", 0, found.start())]
                    raise self.text.fault(line, numerals.explain_ambiguous(found[0], decimal))
        self._columns |= columns
        return decimal

    def _check_header(self, names: Sequence[str], columns: Sequence[str]) -> None:
        line, wanted = self._header.line, [key(name) for name in columns]
        for name, cell in zip(names, self._header.cells, strict=True):
            if cell and name not in wanted:
                fix = "delete it" if set(wanted) <= set(names) else hint(name, columns)
                raise self.text.fault(line, f"unknown column {quoted(cell)}: {fix}")
            if cell and names.count(name) > 1:
                raise self.text.fault(line, f"there are two columns called {name}")
        if missing := [name for name in columns if key(name) not in names]:
            raise self.text.fault(line, f"the header lacks {', '.join(missing)}")

    def _by_column(self, names: Sequence[str], rows: Iterator[Row]) -> tuple[Ints, dict[str, str]]:
        """Return the line numbers, and each column as one string, in a sixth of the memory."""
        nameless, lines, batches = [at for at, name in enumerate(names) if not name], [], []
        while batch := list(islice(rows, BATCH)):
            for line, cells in batch:
                cells += [""] * (len(names) - len(cells))
                if len(cells) > len(names) or (nameless and any(cells[at] for at in nameless)):
                    what = "this row has a value in a column that has no heading"
                    raise self.text.fault(line, f"{what}; look for a comma or a space in a number")
                lines.append(line)
            batches.append([*map("\n".join, zip(*(row.cells for row in batch), strict=True))])
        if not lines:
            raise self.text.fault(self._header.line, "there are no rows under this header")
        columns = zip(names, zip(*batches, strict=True), strict=True)
        return np.array(lines), {name: "\n".join(parts) for name, parts in columns if name}

    def _unit(self, column: str, quantity: str) -> float:
        sizes, stated, line = UNITS[quantity], self._stated[column], self._header.line
        if not stated:
            return self._given.get(quantity, next(iter(sizes.values())))
        if stated not in sizes:
            what = f"{column} cannot be in {quoted(stated)}: choose from {', '.join(sizes)}"
            raise self.text.fault(line, what)
        if self._given.get(quantity, sizes[stated]) != sizes[stated]:
            raise self.text.fault(line, f"{column} is in {stated}, and an option says otherwise")
        return sizes[stated]


class Sheet(NamedTuple):
    above: list[Row]  # a title, and whatever else comes before the header
    poses: Table


def read_sheet(path: Path, units: Units) -> Sheet:
    text = Text(path)

    def likeness(place: tuple[int, str]) -> tuple[int, int]:
        at, separator = place
        found = {name for row in _rows(text, separator, at, at + 1) for name in headings(row)}
        return len(found & set(POSES)) - (len(found - {"", *POSES}) > len(POSES)), -at

    near_top = enumerate(text.lines[:LATEST_HEADER])
    lines = [at for at, line in near_top if re.search("(?i)time|segment|alpha", line)]
    best = max(((at, each) for at in lines for each in SEPARATORS), key=likeness, default=None)
    if not best or likeness(best)[0] < 2:
        text.require_utf8()  # UTF-16 hides the header
        raise text.fault(1, f"there is no header row; it must name {', '.join(POSES)}")
    at, separator = best
    poses = Table(text, _rows(text, separator, at, len(text.lines)), POSES, units)
    return Sheet(list(_rows(text, separator, 0, at)), poses)


def unit_named(option: str, quantity: str, name: str) -> float:
    if name.lower() not in UNITS[quantity]:
        raise BadInput(f"{option} takes {', '.join(UNITS[quantity])}, not {quoted(name)}")
    return UNITS[quantity][name.lower()]


def write_sheet(
    path: Path,
    above: Sequence[Sequence[object]],
    time: Floats,
    names: Sequence[str],
    poses: Callable[[slice], tuple[Floats, Floats]],
) -> None:
    """Write a pose table under the rows `above`.

    `poses` returns the positions and angles for a slice of frames. The names must need no quotes.
    """
    endings = tuple(x for name in names for x in (f",{name},", *"," * 5, "\n"))
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([*above, POSES])
        for frames in blocks(len(time), len(endings)):
            places, angles = poses(frames)
            moments = np.broadcast_to(time[frames, None, None], places[..., :1].shape)
            parts = moments, in_inches(places), np.degrees(angles).round(6)
            file.write(printed(np.concatenate(parts, -1).reshape(-1, len(endings)), endings, 9))


def in_inches(metres: Floats) -> Floats:
    return (metres / UNITS["length"]["in"]).round(6) + 0  # and -0 becomes 0


def _rows(text: Text, separator: str, start: int, end: int) -> Iterator[Row]:
    """Yield the rows that are not empty, without their trailing empty cells."""
    for line, words in enumerate(text.lines[start:end], start=start + 1):
        if len(words) > LONGEST_LINE:
            raise text.fault(line, f"this line is longer than {LONGEST_LINE:,} characters")
        if separator == " ":
            cells = re.findall(r'"[^"]*"|\S+(?: [(\[]\S+[)\]])?', words)
        elif '"' in words:
            cells = next(csv.reader([words], delimiter=separator, skipinitialspace=True))
        else:
            cells = words.split(separator)
        cells = [x.strip().strip('"') for x in cells] if '"' in words else [*map(str.strip, cells)]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _heading(cell: str) -> tuple[str, str]:
    """Split a heading into the column's name and the unit, if one follows in brackets."""
    name, unit, *_ = *re.split(r"[(\[\])]", normalize("NFKC", cell)), ""  # full-width brackets too
    return key(name), unit.strip().lower()
