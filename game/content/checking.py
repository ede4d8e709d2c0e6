"""Finding every fault in content files, for `divesim check`."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from divesim.engine.runtime.errors import BadInput
from divesim.game.content.extending import is_named
from divesim.game.content.files import misnamed, toml_files
from divesim.game.content.finder import Finder
from divesim.game.content.reader import Fault, Source, parse, read_text
from divesim.game.content.spec import Kind


def check(
    finder: Finder, kinds: Collection[Kind], paths: Sequence[Path]
) -> tuple[int, list[BadInput]]:
    """Count the files that were read, and list their faults. No paths means all content."""
    files, faults = [], list[BadInput]()
    for path in paths or [folder for folder in finder.folders if folder.is_dir()]:
        if not path.is_dir():
            files += [path] if path.exists() else _named(finder, kinds, path)
            continue
        subfolders = [path / kind.folder() for kind in kinds]
        before = len(files) + len(faults)
        for directory in [each for each in subfolders if each.is_dir()] or [path]:
            files += toml_files(directory)
            faults += misnamed(directory)
        if paths and len(files) + len(faults) == before:
            raise BadInput(f"there are no content files in {path}")
    for file in dict.fromkeys(files):
        faults += _faults(finder, kinds, file)
    return len(set(files)), faults


def _named(finder: Finder, kinds: Collection[Kind], name: Path) -> list[Path]:
    found = [path for kind in kinds if (path := finder.files(kind).find(str(name)))]
    if not found:
        raise BadInput(f"there is no file {name}")
    return found


def _faults(finder: Finder, kinds: Collection[Kind], path: Path) -> list[Fault]:
    try:
        source = parse(read_text(path), path)
        spec = finder.files(finder.kind_of(path, kinds)).load(source).value
    except Fault as fault:
        return [fault, *fault.others]
    broken = [source.fault(keys, what) for keys, what in spec.broken_references(finder, path)]
    return broken or list(_repeated_names(source))


def _repeated_names(source: Source) -> Iterator[Fault]:
    """Yield a fault for each repeated name in a list, such as two states with one name.

    Such a technique runs, but neither its report nor `extends` can tell the states apart.
    """
    for key, entries in source.table.items():
        names = [entry["name"] for entry in entries] if is_named(entries) else []
        for index, name in enumerate(names):
            if name in names[:index]:
                yield source.fault((key, index, "name"), f"the {key} {name!r} is given twice")
