"""Editing a content file's text as little as possible, so that it holds a given spec."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from divesim.engine.runtime.errors import BadInput, Failure
from divesim.game.content.extending import is_named
from divesim.game.content.files import Files, Loaded
from divesim.game.content.reader import parse, read_text
from divesim.game.content.spec import Spec, Table
from divesim.game.content.writer import entry_table, styled

_STRING_OR_COMMENT = re.compile(
    r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|"(?:\\.|[^"\\])*"|'[^']*'|(#.*)'''
)


def edited(spec: Spec, files: Files[Any], path: Path, like: Path) -> str:
    """Return the text of the file `like`, edited so that it reads as `spec` at `path`."""
    text = read_text(like)
    loaded = files.load(parse(text, path))
    old, new = _values(loaded.value), _values(spec)
    differing = [key for key in old | new if old.get(key) != new.get(key)]
    reshaped = [key for key in differing if not _same_shape(old.get(key), new.get(key))]
    # Not every change can be made in place, such as deleting an inherited value. So each try
    # writes more keys out whole, until the text reads back as it should.
    for whole in [], reshaped, differing, list(old | new):
        with suppress(BadInput, TOMLKitError):
            document = tomlkit.parse(text)
            _change(document, *({k: v[k] for k in v if k not in whole} for v in (old, new)))
            _write_out(document, whole, spec, loaded)
            result = _with_comments_of(text, tomlkit.dumps(document))
            if _values(files.load(parse(result, path)).value) == new:
                return result
    raise Failure(f"{like} cannot be edited to hold these values; save under another name")


def _values(spec: Spec, **options: Any) -> Table:
    return spec.model_dump(mode="json", by_alias=True, exclude_none=True, **options)


def _same_shape(old: Any, new: Any) -> bool:
    return new is not None and _names(old) == _names(new)


def _names(value: Any) -> list[str]:
    return [entry["name"] for entry in value] if is_named(value) else []


def _change(table: Any, old: Table, new: Table) -> None:
    for key in old.keys() - new.keys():
        table.pop(key, None)
    for key, value in new.items():
        if (was := old.get(key)) == value:
            continue
        if isinstance(value, dict) and isinstance(was, dict):
            _change(_own_table(table, key), was, value)
        elif is_named(value) or is_named(was):
            _change_entries(table, key, was, value)
        else:
            table[key] = styled(value)


def _own_table(table: Any, key: str) -> Any:
    """Return the table to write changes in. For a named pose, add one after the name."""
    if isinstance(table.get(key), str):
        table[key] = [table[key].unwrap()]
    if isinstance(parts := table.get(key), list):
        if not parts or not isinstance(parts[-1], dict):
            parts.append(tomlkit.inline_table())
        return parts[-1]
    if key not in table:
        table[key] = tomlkit.inline_table()
    return table[key]


def _change_entries(table: Any, key: str, old: Any, new: Any) -> None:
    if _names(old) != _names(new):
        return
    inherited = _names(table.get(key)) != _names(old)
    for index, (was, entry) in enumerate(zip(old, new, strict=True)):
        if was != entry:
            if inherited and entry["name"] not in _names(table.get(key)):
                if not table.get(key):
                    table[key] = tomlkit.aot()
                table[key].append({"name": entry["name"]})
            own = _names(table[key]).index(entry["name"]) if inherited else index
            _change(table[key][own], was, entry)


def _write_out(document: Any, keys: Iterable[str], spec: Spec, loaded: Loaded) -> None:
    """Give these keys their whole values, with nothing inherited."""
    values = _values(spec, exclude_defaults=True)
    for key in keys:
        if loaded.parent and key in loaded.parent.table:
            others = [path for path in document.get("without", []) if path.split(".")[0] != key]
            document["without"] = [*others, key]
        if key not in values:
            document.pop(key, None)
        elif is_named(values[key]):
            document[key] = _entries(document.get(key), values[key])
        else:
            document[key] = styled(values[key])


def _entries(written: Any, wanted: list[Table]) -> AoT:
    """Build a list of named tables, reusing those already written so that their comments stay."""
    tables = {table["name"]: table for table in written} if isinstance(written, AoT) else {}
    entries = tomlkit.aot()
    for entry in wanted:
        if table := tables.pop(entry["name"], None):
            _change(table, table.unwrap(), entry)
        entries.append(table or entry_table(entry))
    return entries


def _with_comments_of(original: str, text: str) -> str:
    """Append to `text` each comment of `original` that it has lost."""

    def comments(text: str) -> Counter[str]:
        return Counter(found.rstrip() for found in _STRING_OR_COMMENT.findall(text) if found)

    lost = list((comments(original) - comments(text)).elements())
    return "\n".join([text.rstrip(), "", *lost, ""]) if lost else text
