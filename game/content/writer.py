"""Writing a spec, such as a solved dive, as a new file that a person can read and edit."""

from pathlib import Path
from typing import Any

import tomlkit

from divesim.engine.runtime.files import replacing
from divesim.game.content.spec import Spec, Table
from divesim.game.dives.dive import Dive


def file_name(dive: Dive) -> str:
    return f"{dive.number}-{dive.place}.toml"


def spec_text(spec: Spec) -> str:
    if isinstance(spec, Dive):
        return dive_text(spec)
    return tomlkit.dumps(_tidy(spec.model_dump(mode="json", by_alias=True, exclude_defaults=True)))


def dive_text(dive: Dive) -> str:
    fields = dive.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    states = fields.pop("state", [])
    document = tomlkit.document()
    document.add(tomlkit.comment(f"{dive.number.words.capitalize()}. Degrees, seconds and metres."))
    head = {"number": str(dive.number), "from": dive.place.name} | fields
    document.update({key: styled(value) for key, value in head.items()})
    if states:
        document["state"] = [entry_table(state) for state in states]
    return tomlkit.dumps(document)


def write_dive(path: Path, dive: Dive) -> None:
    """Write a technique into the solver's cache."""
    with replacing(path, cache=True) as temporary:
        temporary.write_text(dive_text(dive), "utf-8")


def entry_table(fields: Table) -> Table:
    """A state's tables of axes are long, so they come last, with a line for each axis."""
    long = {key: _tidy(fields[key]) for key in ("pose", "delay", "arc") if key in fields}
    return {key: styled(value) for key, value in fields.items() if key not in long} | long


def styled(value: Any) -> Any:
    """A value for one line."""
    if not isinstance(value, dict):
        return _tidy(value)
    table = tomlkit.inline_table()
    table.update(_tidy(value))
    return table


def _tidy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value
