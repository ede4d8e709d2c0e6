"""The files of one kind across the content folders, and reading them with what they extend."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from divesim.game.content.extending import merged, without
from divesim.game.content.messages import suggestion
from divesim.game.content.reader import Fault, Source, parse, read_text, validate
from divesim.game.content.spec import Extension, FileSpec, Kind, Table

MOST_ANCESTORS = 8
MOST_PARENTS = 1024  # that are kept parsed; more than the shipped dives

F = TypeVar("F", bound=FileSpec)


@dataclass(frozen=True, eq=False)
class Loaded:
    table: Table  # with what it inherits
    value: Any  # the spec
    parent: "Loaded | None"


class Files(Generic[F]):
    """The files of one kind. Folders are listed once, and a file is read afresh each time."""

    def __init__(self, kind: type[F], directories: Sequence[Path]) -> None:
        self.kind = kind
        # A folder given twice takes its later place.
        self.directories = {each.resolve(): each for each in reversed(directories)}
        self._beside: dict[Path, Files[F]] = {}

    @cached_property
    def layers(self) -> list[list[Path]]:
        """Each folder's files, from the first folder to the one that wins."""
        return [toml_files(directory) for directory in reversed(self.directories.values())]

    @cached_property
    def versions(self) -> dict[str, list[Path]]:
        """The files of each name, ending with the one that wins."""
        found: dict[str, list[Path]] = {}
        for layer in self.layers:
            for path in layer:
                found.setdefault(name_key(path.name), []).append(path)
        return found

    def find(self, name: str) -> Path | None:
        versions = self.versions.get(name_key(name))
        return versions[-1] if versions else None

    def missing(self, name: str) -> str:
        """Return the error message for a name that no file has."""
        hint = suggestion(name[:60], (paths[-1].stem for paths in self.versions.values()))
        return f"there is no {self.kind.kind} named {name[:60]!r}{hint}"

    def misnamed(self) -> list[Fault]:
        return [fault for directory in self.directories.values() for fault in misnamed(directory)]

    def read(self, path: Path) -> F:
        return self.load(parse(read_text(path), path)).value

    def load(self, source: Source) -> Loaded:
        parent = self._around(source.path)._parent(source, ()) if _extends(source) else None
        return _build(source, self.kind, parent)

    def _around(self, path: Path) -> "Files[F]":
        """Return the files that `path` can extend.

        If it is outside the content folders, its own folder is laid over them.
        """
        directory = path.parent
        if directory not in self._beside:
            inside = directory.resolve() in self.directories
            layers = [*reversed(self.directories.values()), directory]
            self._beside[directory] = self if inside else Files(self.kind, layers)
        return self._beside[directory]

    def _parent(self, source: Source, children: tuple[Source, ...]) -> Loaded:
        chain = (*children, source)
        path = self._extended(chain)
        try:
            text = read_text(path)
            parsed = _parse_once(text, path)
            above = self._parent(parsed, chain) if _extends(parsed) else None
            return _build_once(text, path, self.kind, above)
        except Fault as fault:
            if children or str(fault).startswith(f"{source.path}:"):
                raise
            raise Fault(f"{fault} ({source.path.name} extends this file)") from None

    def _extended(self, chain: tuple[Source, ...]) -> Path:
        """Find the file that the last one of the chain extends.

        It is the winning file of that name or, if the chain has that name already, the one before.
        """
        first, source = chain[0], chain[-1]
        name = source.table["extends"]
        versions = self.versions.get(name_key(name), [])
        links = [link.path for link in chain if name_key(link.path.name) == name_key(name)]
        if links:
            directories = [path.parent.resolve() for path in versions]
            with suppress(ValueError):  # a file that is about to be written
                versions = versions[: directories.index(links[-1].parent.resolve())]
        if len(chain) > MOST_ANCESTORS:
            what = f"a file inherits from at most {MOST_ANCESTORS} others in a row"
            raise first.fault(("extends",), f"extends: {what}")
        if versions:
            return versions[-1]
        if not links:
            what = f"{self.missing(name)}; see `divesim list {self.kind.folder()}`"
        elif links[-1] == source.path:
            what = f"this file extends itself, as no earlier folder has one named {name!r}"
        else:
            cycle = " extends ".join([*(link.path.stem for link in chain), name])
            source, what = first, f"these files form a cycle: {cycle}"
        raise source.fault(("extends",), f"extends: {what}")


def name_key(name: str) -> str:
    """Normalise a name, so that letter case and the encoding of accents do not matter."""
    return unicodedata.normalize("NFC", name.strip()).casefold().removesuffix(".toml")


def toml_files(directory: Path) -> list[Path]:
    return [directory / name for name in _names(directory, ".toml")]


def misnamed(directory: Path) -> Iterator[Fault]:
    """Yield a fault for each file that cannot be found because of its name."""
    seen: dict[str, str] = {}
    for name in reversed(_names(directory, ".toml")):
        if (other := seen.setdefault(name_key(name), name)) != name:
            what = f"it has the same name as {other}; rename one of them"
            yield Fault.at(directory / name, 1, what)
    for name in _names(directory, ".toml.txt"):  # as Notepad saves it
        yield Fault.at(directory / name, 1, "its name must end in .toml; take off the .txt")


def _names(directory: Path, ending: str) -> list[str]:
    """List the file names with this ending, sorted and without hidden files.

    Those are editors' locks, macOS's `._` companions and half-written results.
    """
    try:
        names = os.listdir(directory)  # noqa: PTH208, as paths are slow to make and to sort
    except OSError:
        return []
    return sorted(name for name in names if name.lower().endswith(ending) and name[0] != ".")


def _extends(source: Source) -> bool:
    if not source.table.keys() & Extension.model_fields:
        return False
    table = {key: value for key, value in source.table.items() if key in Extension.model_fields}
    if validate(table, Extension, source).extends is None:
        raise source.fault(("without",), "without is for a file that extends another")
    return True


def _build(source: Source, spec: Kind, parent: Loaded | None) -> Loaded:
    table = source.table
    if parent:
        base = parent.table
        for index, path in enumerate(table.get("without", ())):
            try:
                base = without(base, path)
            except ValueError as error:
                raise source.fault(("without", index), f"without: {error}") from None
        withheld = parent.value.withheld_from(table)
        base = {key: value for key, value in base.items() if key not in withheld}
        own = {key: value for key, value in table.items() if key not in Extension.model_fields}
        table = merged(base, own, source.fault)
    return Loaded(table, validate(table, spec, source), parent)


# Many files may extend one. Its text is part of the key, so these are never stale.
_parse_once = lru_cache(MOST_PARENTS)(parse)


@lru_cache(MOST_PARENTS)
def _build_once(text: str, path: Path, spec: Kind, parent: Loaded | None) -> Loaded:
    return _build(_parse_once(text, path), spec, parent)
