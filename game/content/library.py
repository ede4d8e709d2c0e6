"""Finding content in the built-in folder, the user's folder and `--content`."""

import logging
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.place import USUAL_PLACE, Place
from divesim.game.content import BUILT_IN
from divesim.game.content.folders import user_content
from divesim.game.content.kinds import KINDS, Kind
from divesim.game.content.reader import Fault, checked, parse, read_text
from divesim.game.content.shelf import Shelf, toml_files
from divesim.game.content.survey import survey
from divesim.game.dives.index import Heading, Index
from divesim.game.rules.number import DiveNumber

if TYPE_CHECKING:
    from divesim.game.apparatus.pool import Pool
    from divesim.game.athlete.diver import Diver
    from divesim.game.dives.dive import Dive

log = logging.getLogger(__name__)


class Library:
    """A later folder wins over an earlier one. Names are file stems, in any letter case."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        shelves = [kind.plural for kind in KINDS.values()]
        listed = ", ".join(shelves)
        for folder in folders:
            if not folder.is_dir():
                raise BadInput(f"there is no content folder {folder}")
            if toml_files(folder) and not any(toml_files(folder / shelf) for shelf in shelves):
                log.warning("%s: files are read only from its subfolders: %s", folder, listed)
        self.folders = [BUILT_IN, user_content(), *folders]
        self.opened: frozenset[Path] = frozenset()  # the files asked for by path
        self._warned: set[str] = set()
        self.refresh()

    def refresh(self) -> None:
        """Look again at which files there are, and which dives they hold."""
        self.shelves = {
            name: Shelf(kind, [folder / kind.plural for folder in self.folders])
            for name, kind in KINDS.items()
        }
        self._indexed: Index | None = None
        self._surveyed: set[str] = set()

    def file(self, kind: str, name: str | Path) -> Path:
        """By name or by path."""
        name, shelf = str(name), self.shelves[kind]
        if path := self._find(kind, name):
            return path
        if name.casefold().endswith(".toml"):
            raise BadInput(f"there is no file {name}")
        self._warn(shelf.misnamed())
        also = "give a number such as 307C, or " if kind == "dive" else ""
        raise BadInput(f"{shelf.missing(name)}; {also}see `divesim list {shelf.kind.plural}`")

    def one(self, kind: str, name: str | Path) -> Any:
        found = self.shelves[kind].read(self.file(kind, name))
        if kind not in self._surveyed:
            self._surveyed.add(kind)
            self.rows(kind)  # warns of broken files beside it
        return found

    def all(self, kind: str) -> dict[str, Any]:
        shelf, found = self.shelves[kind], {}
        self._warn(shelf.misnamed())
        for _, (*_, path) in sorted(shelf.versions.items()):
            try:
                found[path.stem] = shelf.read(path)
            except BadInput as fault:
                self._warn([fault])
        return dict(sorted(found.items(), key=lambda item: item[1].rank()))

    def rows(self, kind: str) -> list[dict[str, Any]]:
        """What `divesim list` shows of `all`. It is quick with thousands of files."""
        shelf, ranked = self.shelves[kind], []
        self._warn(shelf.misnamed())
        found = survey(shelf, "rows", lambda spec: [list(spec.rank()), shelf.kind.row(spec)])
        for _, (*_, path) in sorted(shelf.versions.items()):
            if isinstance(facts := found[path], Fault):
                self._warn([facts])
            else:
                ranked.append((facts[0], {"name": path.stem} | facts[1]))
        return [row for _, row in sorted(ranked, key=lambda each: each[0])]

    def kind_of(self, path: Path) -> Kind:
        """By the subfolder that a file is in, or else by its keys and what it extends."""
        for kind in KINDS.values():
            if path.absolute().parent.name == kind.plural:
                return kind
        table = parse(read_text(path), path).table

        def likeness(kind: Kind) -> float:
            keys = {field.alias or name for name, field in kind.spec.model_fields.items()}
            extended = self.shelves[kind.name].find(str(table.get("extends", "")))
            return len(keys & table.keys()) + 0.5 * bool(extended)

        return max(KINDS.values(), key=likeness)

    def beside(self, file: Path, name: str) -> Path | None:
        """A file that a content file names. One that it inherits may be in another folder."""
        shelf = self.kind_of(file).plural
        folders = [file.parent, *(folder / shelf for folder in reversed(self.folders))]
        return next(filter(os.path.isfile, (folder / name for folder in folders)), None)

    def diver(self, name: str = "default") -> "Diver":
        return self.one("diver", name)

    def pool(self, name: str = "default") -> "Pool":
        return self.one("pool", name)

    def dives(self) -> dict[str, "Dive"]:
        return self.all("dive")

    def headings(self) -> dict[str, Heading]:
        """What `dives` holds, in its order, but without reading the techniques."""
        index = self._index()
        self._warn(index.faults)
        paths = (paths[-1] for _, paths in sorted(self.shelves["dive"].versions.items()))
        headings = [index.headings[path] for path in paths if path in index.headings]
        headings.sort(key=Heading.rank)
        return {heading.path.stem: heading for heading in headings}

    def dive(
        self, name: str | Path, place: Place | None = None, approach: str | None = None
    ) -> "Dive":
        """By number, by name or by path. A number that no file holds has no states."""
        shelf, path = self.shelves["dive"], self.dive_file(name, place, approach)
        if number := _number(name):
            asked = {"number": number, "from": place or USUAL_PLACE}
            dive: Any = shelf.read(path) if path else checked(asked, shelf.kind.spec)
            self._warn(self._index().faults)
            return dive
        assert path
        dive = shelf.read(path)
        if place in (None, dive.place):
            return dive
        if dive.states:
            raise BadInput(
                f"{name} holds a technique from {dive.place}, not {place}; "
                f"ask for {dive.number} to have it from there"
            )
        moved = self.dive(str(dive.number), place, approach or dive.approach)
        return moved.model_copy(update={"approach": dive.approach}) if dive.approach else moved

    def identify(self, name: str, place: Place | None = None) -> tuple[DiveNumber, Place]:
        """Find the number and the place that a name stands for. Unlike `dive`, it takes jumps."""
        if (number := _number(name)) and number.jump:
            return number, place or self._index().highest_place(number)
        dive = self.dive(name, place)
        return dive.number, dive.place

    def placed(self, names: Sequence[str], place: Place | None) -> list[tuple[str, Place | None]]:
        """Pair each of a command's dives with the place to ask for it from.

        With no `place`, all numbers share one: the highest that any of them would have alone.
        A file gets None, as it says where it is from.
        """
        if place:
            return [(name, place) for name in names]
        alone = [self._index().highest_place(number) for number in map(_number, names) if number]
        shared = max(alone, key=lambda each: each.height, default=None)
        return [(name, shared if _number(name) else None) for name in names]

    def dive_file(
        self, name: str | Path, place: Place | None = None, approach: str | None = None
    ) -> Path | None:
        """Of the files that hold a number and a place, one with this approach is preferred."""
        name = str(name)
        if number := _number(name):
            number, index = number.to_perform(), self._index()
            return index.find(number, place or index.highest_place(number), approach)
        if re.fullmatch(r"[\d\s]+[A-Za-z]{0,2}\s*", name) and not self._find("dive", name):
            DiveNumber.parse(name)  # says what is wrong with it
        return self.file("dive", name)

    def _find(self, kind: str, name: str) -> Path | None:
        with suppress(OSError):  # too long for a path
            if name.casefold().endswith(".toml") and Path(name).exists():
                self.opened |= {Path(name)}
                return Path(name)
        return self.shelves[kind].find(name)

    def _index(self) -> Index:
        self._indexed = index = self._indexed or Index(self.shelves["dive"])
        return index

    def _warn(self, faults: Iterable[BadInput]) -> None:
        for fault in map(str, faults):
            if fault not in self._warned:
                self._warned.add(fault)
                log.warning("%s (file skipped)", fault)


def _number(name: str | Path) -> DiveNumber | None:
    with suppress(BadInput):
        return DiveNumber.parse(str(name))
    return None
