"""Finding every fault in content files, for `divesim check`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from divesim.engine.runtime.errors import BadInput
from divesim.game.content.extending import is_named
from divesim.game.content.kinds import KINDS
from divesim.game.content.library import Library
from divesim.game.content.reader import Fault, Source, parse, read_text
from divesim.game.content.shelf import misnamed, toml_files


def check(library: Library, paths: Sequence[Path]) -> tuple[int, list[BadInput]]:
    """How many files were read, and their faults. With no paths, it is all the library's."""
    files, faults = [], list[BadInput]()
    for path in paths or [folder for folder in library.folders if folder.is_dir()]:
        if not path.is_dir():
            files += [path] if path.exists() else _named(library, path)
            continue
        shelves = [path / kind.plural for kind in KINDS.values()]
        before = len(files) + len(faults)
        for directory in [shelf for shelf in shelves if shelf.is_dir()] or [path]:
            files += toml_files(directory)
            faults += misnamed(directory)
        if paths and len(files) + len(faults) == before:
            raise BadInput(f"there are no content files in {path}")
    for file in dict.fromkeys(files):
        faults += _faults(library, file)
    return len(set(files)), faults


def _named(library: Library, name: Path) -> list[Path]:
    found = [path for shelf in library.shelves.values() if (path := shelf.find(str(name)))]
    if not found:
        raise BadInput(f"there is no file {name}")
    return found


def _faults(library: Library, path: Path) -> list[Fault]:
    try:
        source = parse(read_text(path), path)
        spec = library.shelves[library.kind_of(path).name].load(source).value
    except Fault as fault:
        return [fault, *fault.others]
    loose = [source.fault(keys, what) for keys, what in spec.loose_ends(library, path)]
    return loose or list(_repeated_names(source))


def _repeated_names(source: Source) -> Iterator[Fault]:
    """Such a technique runs, but neither its report nor `extends` can tell the states apart."""
    for key, entries in source.table.items():
        names = [entry["name"] for entry in entries] if is_named(entries) else []
        for index, name in enumerate(names):
            if name in names[:index]:
                yield source.fault((key, index, "name"), f"the {key} {name!r} is given twice")
