"""Laying a file's own values over those of the file that it extends."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from divesim.engine.runtime.errors import BadInput
from divesim.game.content.messages import choices
from divesim.game.content.spec import Keys, Table

MOST_ENTRIES = 1000  # that one file changes or adds in a list

Blame = Callable[[Keys, str], BadInput]


def merged(base: Any, own: Any, blame: Blame, keys: Keys = ()) -> Any:
    """Merge a file's own values over inherited ones.

    Tables merge by key, and lists of named tables by name. Anything else is replaced.
    """
    if isinstance(own, dict) and isinstance(base, dict):
        changed = {key: merged(base.get(key), own[key], blame, (*keys, key)) for key in own}
        return overlaid(base, changed)
    if isinstance(own, dict) and keys[-1] == "pose" and base:  # changes to named poses
        return [*as_list(base), own]
    if own and isinstance(own, list) and is_named(base):
        return _merged_by_name(base, own, blame, keys)
    return own


def overlaid(*tables: Table) -> Table:
    """Merge tables, with later values winning. A key for both sides replaces its `_l` and `_r`."""

    def lay(under: Table, over: Table) -> Table:
        sided = {key + side for key in over for side in ("_l", "_r")}
        return {key: value for key, value in under.items() if key not in sided} | over

    return reduce(lay, tables, {})


def without(value: Any, path: str) -> Any:
    """Return a copy without the item at a dotted path, such as `state.Entry.lean`."""
    named = is_named(value)
    entries = [(entry["name"], entry) for entry in value] if named else []
    entries += value.items() if isinstance(value, dict) else []
    kept = [
        (name, without(entry, path[len(name) + 1 :]) if path.startswith(f"{name}.") else entry)
        for name, entry in entries
        if name != path
    ]
    if kept == entries:
        hint = choices(path.partition(".")[0], [name for name, _ in entries])
        raise ValueError(f"nothing inherited is called {path[:60]!r}{hint}")
    return [entry for _, entry in kept] if named else dict(kept)


def is_named(value: Any) -> bool:
    """Tell whether a value is a list of tables with names, as a technique's states are."""
    entries = value if isinstance(value, list) else []
    return bool(entries) and all(isinstance(each, dict) and "name" in each for each in entries)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _merged_by_name(base: list[Table], own: list[Any], blame: Blame, keys: Keys) -> list[Table]:
    entries, what = list(base), keys[-1]
    if len(own) > MOST_ENTRIES:
        raise blame(
            keys, f"{what}: {len(own):,} changes are too many; the limit is {MOST_ENTRIES:,}"
        )

    def position(name: Any, where: Keys, advice: str = "") -> int:
        names = [entry["name"] for entry in entries]
        if names.count(name) > 1:
            raise blame(where, f"more than one inherited {what} is called {name!r}")
        if name not in names:
            hint = choices(str(name), names)
            raise blame(where, f"no inherited {what} is called {str(name)[:60]!r}{hint}{advice}")
        return names.index(name)

    seen = set()
    for index, entry in enumerate(own):
        here = (*keys, index)
        if not isinstance(entry, dict) or not isinstance(name := entry.get("name"), str):
            raise blame(here, f"this {what} needs a name, to say which inherited one it changes")
        if name in seen:
            raise blame((*here, "name"), f"the {what} {name[:60]!r} is given twice")
        seen.add(name)
        values = {key: value for key, value in entry.items() if key != "after"}
        if "after" not in entry:
            at = position(name, (*here, "name"), '. A new one needs after = "NAME"')
            entries[at] = merged(entries[at], values, blame, here)
        elif any(name == other["name"] for other in entries):
            raise blame((*here, "after"), f"after is for a new {what}, and {name!r} is inherited")
        else:
            entries.insert(position(entry["after"], (*here, "after")) + 1, values)
    return entries
