"""Finding content in the built-in folder, the user's folder and `--content`."""

import logging
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from divesim.engine.runtime.errors import BadInput
from divesim.game.content import BUILT_IN
from divesim.game.content.files import F, Files
from divesim.game.content.folders import user_content
from divesim.game.content.reader import parse, read_text
from divesim.game.content.spec import FileSpec, Kind, Table

log = logging.getLogger(__name__)


class Finder:
    """Finds and reads content of any kind, which is asked for by the class of its spec.

    A later folder wins over an earlier one. Names are file stems, in any letter case.
    """

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        for folder in folders:
            if not folder.is_dir():
                raise BadInput(f"there is no content folder {folder}")
        self.folders = [BUILT_IN, user_content(), *folders]
        self.opened: frozenset[Path] = frozenset()  # the files asked for by path
        self.revision = 0  # counts the refreshes
        self._warned: set[str] = set()
        self.refresh()

    def refresh(self) -> None:
        """Forget the folder listings, so that added and removed files are seen."""
        self._files: dict[Kind, Files[Any]] = {}
        self._checked: set[Kind] = set()
        self.revision += 1

    def files(self, kind: type[F]) -> Files[F]:
        if kind not in self._files:
            self._files[kind] = Files(kind, [folder / kind.folder() for folder in self.folders])
        return self._files[kind]

    def file(self, kind: Kind, name: str | Path) -> Path:
        """Find a file by its name or its path."""
        name, files = str(name), self.files(kind)
        if path := self._find(kind, name):
            return path
        if name.casefold().endswith(".toml"):
            raise BadInput(f"there is no file {name}")
        self._warn(files.misnamed())
        raise BadInput(f"{files.missing(name)}; {kind.hint}see `divesim list {kind.folder()}`")

    def one(self, kind: type[F], name: str | Path) -> F:
        """Read a file by its name or its path, and warn of any broken ones of its kind."""
        found = self.files(kind).read(self.file(kind, name))
        if kind not in self._checked:
            self._checked.add(kind)
            self.all(kind)
        return found

    def all(self, kind: type[F]) -> dict[str, F]:
        """Read every file of a kind, by name and in the order of a list."""
        return dict(sorted(self._each(kind), key=lambda each: each[1].rank()))

    def rows(self, kind: Kind) -> list[Table]:
        """Give what `divesim list` shows. Unlike `all`, it holds only one spec at a time."""
        ranked = ((spec.rank(), {"name": name} | spec.row()) for name, spec in self._each(kind))
        return [row for _, row in sorted(ranked, key=lambda each: each[0])]

    def kind_of(self, path: Path, kinds: Collection[Kind]) -> Kind:
        """Tell a file's kind by its subfolder, or else by its keys and what it extends."""
        for kind in kinds:
            if path.absolute().parent.name == kind.folder():
                return kind
        table = parse(read_text(path), path).table

        def similarity(kind: Kind) -> float:
            keys = {field.alias or name for name, field in kind.model_fields.items()}
            extended = self.files(kind).find(str(table.get("extends", "")))
            return len(keys & table.keys()) + 0.5 * bool(extended)

        return max(kinds, key=similarity)

    def beside(self, kind: Kind, file: Path, name: str) -> Path | None:
        """Find a file that a content file names. One that it inherits may be in another folder."""
        folders = [file.parent, *(folder / kind.folder() for folder in reversed(self.folders))]
        return next(filter(os.path.isfile, (folder / name for folder in folders)), None)

    def text_of(self, spec: FileSpec) -> str:
        """Write a spec as the text of a new file."""
        from divesim.game.content.writer import spec_text  # only writing should load tomlkit

        return spec_text(spec)

    def _each(self, kind: type[F]) -> Iterator[tuple[str, F]]:
        files = self.files(kind)
        self._warn(files.misnamed())
        for _, (*_, path) in sorted(files.versions.items()):
            try:
                yield path.stem, files.read(path)
            except BadInput as fault:
                self._warn([fault])

    def _find(self, kind: Kind, name: str) -> Path | None:
        with suppress(OSError):  # too long for a path
            if name.casefold().endswith(".toml") and Path(name).exists():
                self.opened |= {Path(name)}
                return Path(name)
        return self.files(kind).find(name)

    def _warn(self, faults: Iterable[BadInput]) -> None:
        for fault in map(str, faults):
            if fault not in self._warned:
                self._warned.add(fault)
                log.warning("%s (file skipped)", fault)
