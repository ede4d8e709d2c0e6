"""Reading one content file into its spec. Every fault is reported as `FILE:LINE: what`."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import partial, reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import rtoml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from divesim.engine.runtime.decoding import decode, require_utf8
from divesim.engine.runtime.errors import BadInput, printable
from divesim.engine.runtime.files import readable
from divesim.game.content.messages import explain_syntax, explain_value
from divesim.game.content.spec import Keys, Spec, Table

MOST_BYTES = 256 * 1024  # a hundred times a solved dive
MOST_FAULTS = 10  # reported for one file
MOST_CHARACTERS = 1000  # of a message, which may quote the file

S = TypeVar("S", bound=Spec)


class Fault(BadInput):
    """An error in a content file: the first one found, with any more in `others`."""

    others: Sequence["Fault"] = ()

    @classmethod
    def at(cls, path: Path, line: int, what: str) -> "Fault":
        return cls(printable(f"{path}:{line}: {what[:MOST_CHARACTERS]}"))


class Source(NamedTuple):
    """A file's path, text and parsed table, with nothing inherited."""

    path: Path
    text: str
    table: Table

    def fault(self, keys: Keys, what: str) -> Fault:
        return Fault.at(self.path, _line_of(keys, self.text), what)


def read(path: Path, spec: type[S]) -> S:
    """Read a file that stands alone. `Files.read` also follows `extends`."""
    source = parse(read_text(path), path)
    return validate(source.table, spec, source)


def read_text(path: Path) -> str:
    """Read a content file's text, all of which must be UTF-8."""
    try:
        with readable(path, MOST_BYTES).open("rb", buffering=0) as file:  # twice as fast as text
            text = decode(file.read())
    except OSError as error:
        raise Fault.at(path, 1, f"cannot be read: {error.strerror}") from error
    require_utf8(text, partial(Fault.at, path))
    return text


def parse(text: str, path: Path) -> Source:
    try:
        return Source(path, text, rtoml.loads(text))  # nine times as fast as tomllib
    except ValueError as error:
        what, _, where = str(error).partition(" at line ")
        lines = text.rstrip().split("\n")
        line = min(int(where.split()[0]) if where else 1, len(lines))
        raise Fault.at(path, line, explain_syntax(what, lines[line - 1])) from None


def validate(table: Table, spec: type[S], source: Source) -> S:
    """Validate a table as a spec, and report any errors at lines of `source`.

    `table` is the source's own, or that merged over a valid one, so any error is the source's.
    """
    try:
        return _in_any_case(table, spec)
    except ValidationError as invalid:
        errors = invalid.errors()
    # A misspelt key is also a missing one, and the spelling is what needs mending.
    if any(error["type"] == "extra_forbidden" for error in errors):
        errors = [error for error in errors if error["type"] != "missing"]
    first, *others = (_fault(error, table, spec, source) for error in errors[:MOST_FAULTS])
    first.others = others
    raise first


def checked(table: Table, spec: type[S]) -> S:
    """Validate values that come from no file. Raises BadInput."""
    try:
        return spec.model_validate(table)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise BadInput(explain_value(error, _written(table, error["loc"]), spec)) from None


def _in_any_case(table: Table, spec: type[S]) -> S:
    """Validate a table, accepting a fixed choice in any letter case, as in `sex = "Male"`."""
    try:
        return spec.model_validate(table)
    except ValidationError as invalid:
        for error in invalid.errors():
            word = error["input"]
            if error["type"] in ("literal_error", "enum") and isinstance(word, str):
                *parents, key = _written(table, error["loc"])
                holder: Any = reduce(getitem, parents, table)  # type: ignore[arg-type]
                if holder[key] == word:
                    holder[key] = word.strip().lower()
        return spec.model_validate(table)


def _fault(error: ErrorDetails, table: Table, spec: type[Spec], source: Source) -> Fault:
    keys = _written(table, error["loc"])
    own = _in_own(keys, table, source.table)
    what = explain_value(error, own + keys[len(own) :], spec)
    # A check of a whole table is blamed on the first key of this file that its message names.
    words = re.findall(r"\w+", error["msg"]) if error["type"] == "value_error" else []
    named = (each for word in words if _written(source.table, each := (*own, word)) == each)
    return source.fault(next(named, own), what)


def _written(table: Any, keys: Keys) -> Keys:
    """Return the `keys` that exist in the table, dropping missing ones and pydantic's labels."""
    found = []
    for key in keys:
        entries = dict(enumerate(table)) if isinstance(table, list) else table
        if isinstance(entries, dict) and key in entries:
            table = entries[key]
            found.append(key)
    return tuple(found)


def _in_own(keys: Keys, whole: Any, own: Any) -> Keys:
    """Convert keys into the merged table to keys into the file's own, as far as they exist."""
    if not keys or whole is own:
        return keys
    key, rest = keys[0], keys[1:]
    if isinstance(own, dict) and key in own:
        return (key, *_in_own(rest, whole[key], own[key]))
    if isinstance(own, list) and isinstance(key, int):
        for index, entry in enumerate(own):
            if entry["name"] == whole[key]["name"]:
                return (index, *_in_own(rest, whole[key], entry))
    return ()


def _line_of(keys: Keys, text: str) -> int:
    """Find the line that defines these keys.

    Parsed values keep no positions, so this looks for the first line after which the keys exist.
    """
    lines = text.split("\n")

    def exist_after(line: int) -> bool:
        for closing in ("", "]", "}", "}]", "]}", "}}", "]]", '"""', "'''"):  # of a cut value
            with suppress(ValueError):
                return _written(rtoml.loads("\n".join([*lines[:line], closing])), keys) == keys
        return False

    return bisect_left(range(1, len(lines)), True, key=exist_after) + 1
