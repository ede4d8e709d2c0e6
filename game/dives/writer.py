"""Writing a dive as a new file that a person can read and edit."""

from pathlib import Path

import tomlkit

from divesim.engine.runtime.files import replacing
from divesim.game.content.writer import entry_table, styled
from divesim.game.dives.dive import Dive


def file_name(dive: Dive) -> str:
    return f"{dive.number}-{dive.place}.toml"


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
