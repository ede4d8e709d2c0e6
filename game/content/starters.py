"""Starter files, for `divesim new`."""

import re
from pathlib import Path

import tomlkit

from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.files import replacing
from divesim.game.content import BUILT_IN
from divesim.game.content.finder import Finder
from divesim.game.content.folders import user_content
from divesim.game.content.reader import checked, read_text
from divesim.game.content.saving import users_file
from divesim.game.content.schema import schema_text
from divesim.game.content.spec import Kind


def write_starter(finder: Finder, kind: Kind, name: str) -> Path:
    """Write a starter file, and the schema that its first line points editors at."""
    path = users_file(finder, kind, name)
    if path.exists():
        raise BadInput(f"{path} exists already; edit it, or choose another name")
    text = read_text(BUILT_IN / "starters" / f"{kind.kind}.toml")
    if hidden := finder.files(kind).find(name):
        # The new file will hide that one, so it starts as the same thing.
        examples = re.sub(r"(?m)^(?=[^#\n])", "# ", re.sub(r"(?m)^extends .*\n", "", text))
        text = f"{tomlkit.dumps({'extends': hidden.stem})}\n{examples}"
    elif values := kind.implied_by(path.stem):
        checked(values, kind)
        document = tomlkit.parse(text)
        document.update(values)
        text = tomlkit.dumps(document)
    files = {
        user_content() / "schemas" / f"{kind.kind}.json": schema_text(kind),
        path: f"#:schema ../schemas/{kind.kind}.json\n{text}",
    }
    for file, content in files.items():
        with replacing(file) as temporary:
            temporary.write_text(content, "utf-8")
    return path
