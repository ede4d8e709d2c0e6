"""A few facts from every file of a kind. With many files, they are kept from run to run.

Every file is still read each time. Facts are kept under a digest of all that they follow from, so
none is ever stale: the file's text, the program, and for an heir its path and the whole shelf.
"""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from divesim.engine.runtime.errors import Failure
from divesim.engine.runtime.files import replacing
from divesim.game.content import BUILT_IN, folders
from divesim.game.content.reader import Fault, read_text
from divesim.game.content.shelf import Loaded, Shelf

MANY = 500  # files; fewer are quick enough to validate each time

Facts = list[Any]  # of the types that JSON has


def survey(
    shelf: Shelf,
    name: str,
    facts_of: Callable[[Any], Facts],
    load: Callable[[Shelf, Path], Loaded] = Shelf.loaded,
) -> dict[Path, Facts | Fault]:
    """For each file of each layer, the facts of its spec, or its fault."""
    texts = {path: _text_or_fault(path) for layer in shelf.layers for path in layer}
    shelf = shelf.through(lambda path: _raised(texts[path]))  # parses only what was digested
    digests = {path: _digest([x]) if isinstance(x, str) else "" for path, x in texts.items()}
    whole = _digest(part for path, digest in digests.items() for part in (str(path), digest))
    store = _store(shelf, name) if len(digests) >= MANY else None
    known, kept = _recalled(store) if store else {}, {}
    found: dict[Path, Facts | Fault] = {}
    for path, digest in digests.items():
        key = digest if digest in known else _digest((whole, str(path)))
        try:
            if key in known:
                facts = known[key]
            else:
                loaded = load(shelf, path)
                key, facts = key if loaded.parent else digest, facts_of(loaded.value)
            found[path] = kept[key] = facts
        except Fault as fault:
            found[path] = fault
    if store and kept.keys() != known.keys():
        with suppress(Failure), replacing(store) as temporary:
            temporary.write_text(json.dumps({_program(): kept}), "ascii")
    return found


def _store(shelf: Shelf, name: str) -> Path:
    return folders.cache() / "surveys" / f"{name}-{_digest(map(str, shelf.directories))}.json"


def _recalled(store: Path) -> dict[str, Facts]:
    try:
        return json.loads(store.read_bytes())[_program()]
    except (OSError, ValueError, LookupError, TypeError):  # missing, damaged or out of date
        return {}


@cache
def _program() -> str:
    """Stands for the code and the data that say what a file may hold."""
    files = [*Path(__file__).parents[1].rglob("*.py"), *BUILT_IN.glob("anatomy/*.toml")]
    return _digest(str(_text_or_fault(path)) for path in sorted(files, key=str))


def _text_or_fault(path: Path) -> str | Fault:
    try:
        return read_text(path)
    except Fault as fault:
        return fault


def _raised(text: str | Fault) -> str:
    if isinstance(text, Fault):
        raise text
    return text


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]
