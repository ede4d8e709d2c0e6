"""Starter files, for `divesim new`."""

import re
from contextlib import suppress
from pathlib import Path

import tomlkit

from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.files import replacing
from divesim.game.apparatus.place import USUAL_PLACE, place_named
from divesim.game.content.folders import user_content
from divesim.game.content.kinds import Kind
from divesim.game.content.library import Library
from divesim.game.content.reader import checked, read_text
from divesim.game.content.saving import users_file
from divesim.game.content.schema import schema_text
from divesim.game.rules.number import DiveNumber


def write_starter(library: Library, kind: Kind, name: str) -> Path:
    """Also writes the schema that its first line points editors at."""
    path = users_file(library, kind, name)
    if path.exists():
        raise BadInput(f"{path} exists already; edit it, or choose another name")
    text = read_text(kind.starter)
    if hidden := library.shelves[kind.name].find(name):
        # The new file will hide that one, so it starts as the same thing.
        examples = re.sub(r"(?m)^(?=[^#\n])", "# ", re.sub(r"(?m)^extends .*\n", "", text))
        text = f"{tomlkit.dumps({'extends': hidden.stem})}\n{examples}"
    elif kind.name == "dive":
        text = _as_named(text, path.stem, kind)
    files = {
        user_content() / "schemas" / f"{kind.name}.json": schema_text(kind),
        path: f"#:schema ../schemas/{kind.name}.json\n{text}",
    }
    for file, content in files.items():
        with replacing(file) as temporary:
            temporary.write_text(content, "utf-8")
    return path


def _as_named(text: str, name: str, kind: Kind) -> str:
    """A dive with a name such as `5253B-3m` holds that dive."""
    code, place, *_ = *name.split("-"), ""
    values = {}
    with suppress(BadInput, ValueError):
        values = {"number": str(DiveNumber.parse(code)), "from": USUAL_PLACE.name}
        values["from"] = place_named(place).name
    if values:
        checked(values, kind.spec)
    document = tomlkit.parse(text)
    document.update(values)
    return tomlkit.dumps(document)
