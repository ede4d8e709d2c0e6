"""Writing content into the user's files, and losing nothing that is there."""

import re
from contextlib import suppress
from pathlib import Path

from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.files import replacing
from divesim.game.content import BUILT_IN
from divesim.game.content.editing import edited
from divesim.game.content.files import name_key
from divesim.game.content.finder import Finder
from divesim.game.content.folders import user_content
from divesim.game.content.reader import checked
from divesim.game.content.spec import FileSpec, Kind

MOST_NAME_BYTES = 200
_NOT_IN_NAMES = r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^\.'
_WINDOWS_DEVICES = r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?"


class Exists(BadInput):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} exists already")
        self.path = path


def save(
    finder: Finder, spec: FileSpec, name: str, source: Path | None = None, overwrite: bool = False
) -> Path:
    """Save under a name, keeping the comments of the file replaced or else of `source`."""
    kind = type(spec)
    spec = checked(spec.model_dump(by_alias=True, warnings=False), kind)
    finder.refresh()
    same_name = source and name_key(source.name) == name_key(name)
    path = source if same_name else finder.files(kind).find(name)
    if not path or path.resolve().is_relative_to(BUILT_IN.resolve()):
        path = users_file(finder, kind, name)

    files, newline = finder.files(kind), None
    if path.exists():
        if not overwrite:
            raise Exists(path)
        text = edited(spec, files, path, like=path)  # raises if broken, to keep unfinished work
        newline = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
    else:
        text = finder.text_of(spec)
        with suppress(BadInput):
            text = edited(spec, files, path, like=source) if source else text
    with replacing(path) as temporary:
        temporary.write_text(text, "utf-8", newline=newline)
    finder.refresh()
    return path


def users_file(finder: Finder, kind: Kind, name: str) -> Path:
    """Give a name's path in the user's folder. The name must be good on every system."""
    name = re.sub(r"(?i)\.toml$", "", name.strip())
    if not name or re.search(_NOT_IN_NAMES, name) or re.fullmatch(_WINDOWS_DEVICES, name):
        raise BadInput(
            f"{name[:60]!r} cannot be a file's name; use letters, digits, spaces and hyphens"
        )
    if len(name.encode()) > MOST_NAME_BYTES:
        raise BadInput(f"that name is too long; the limit is {MOST_NAME_BYTES} bytes")
    directory = user_content() / kind.folder()
    versions = finder.files(kind).versions.get(name_key(name), ())
    return next((path for path in versions if path.parent == directory), directory / f"{name}.toml")
