"""The content that the program asks for: any kind by name, and dives by their numbers too."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.place import USUAL_PLACE, Place
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.content.finder import Finder
from divesim.game.content.reader import checked
from divesim.game.content.spec import FileSpec
from divesim.game.dives.dive import WHO_RUNS, Dive
from divesim.game.dives.index import Heading, Index
from divesim.game.rules.number import DiveNumber

DEFAULT = "default"  # the name of the diver and the pool to use when none is asked for


class Library(Finder):
    """A Finder that also knows which file holds which dive."""

    def refresh(self) -> None:
        super().refresh()
        self._indexed: Index | None = None

    def diver(self, name: str | Path | None = None) -> Diver:
        return self.one(Diver, DEFAULT if name is None else name)

    def pool(self, name: str | Path | None = None) -> Pool:
        return self.one(Pool, DEFAULT if name is None else name)

    def dives(self) -> dict[str, Dive]:
        return self.all(Dive)

    def headings(self) -> dict[str, Heading]:
        """List what `dives` holds, in its order, but without reading the techniques."""
        index = self._index()
        self._warn(index.faults)
        paths = (paths[-1] for _, paths in sorted(self.files(Dive).versions.items()))
        headings = [index.headings[path] for path in paths if path in index.headings]
        headings.sort(key=Heading.rank)
        return {heading.path.stem: heading for heading in headings}

    def dive(
        self, name: str | Path, place: Place | None = None, approach: str | None = None
    ) -> Dive:
        """Find a dive by number, name or path. A number that no file holds has no states."""
        files, path = self.files(Dive), self.dive_file(name, place, approach)
        if number := _number(name):
            asked = {"number": number, "from": place or USUAL_PLACE}
            dive = files.read(path) if path else checked(asked, Dive)
            self._warn(self._index().faults)
            return dive
        assert path
        dive = files.read(path)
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
        """Find a dive's file. Of those with its number and place, one with this approach wins."""
        name = str(name)
        if number := _number(name):
            number, index = number.to_perform(), self._index()
            return index.find(number, place or index.highest_place(number), approach)
        if re.fullmatch(r"[\d\s]+[A-Za-z]{0,2}\s*", name) and not self._find(Dive, name):
            DiveNumber.parse(name)  # says what is wrong with it
        return self.file(Dive, name)

    def text_of(self, spec: FileSpec) -> str:
        from divesim.game.dives.writer import dive_text

        return dive_text(spec) if isinstance(spec, Dive) else super().text_of(spec)

    def _index(self) -> Index:
        self._indexed = index = self._indexed or Index(self.files(Dive))
        return index


def dive_of(
    library: Library, name: str, place: Place | None, approach: str | None, fulcrum: float | None
) -> Dive:
    """Find a dive, and give it the approach and the fulcrum that were asked for."""
    dive = library.dive(name, place, approach)
    if fulcrum is not None and not 1 <= fulcrum <= 9:
        raise BadInput(f"--fulcrum takes a number from 1 (stiff) to 9 (soft), not {fulcrum:g}")
    if fulcrum and not dive.place.springboard:
        raise BadInput(f"--fulcrum is for --from 1m or 3m, and this dive is from {dive.place}")
    if approach == "running" and not dive.can_run:
        raise BadInput(f"{dive.number} from {dive.place} cannot be run into: {WHO_RUNS}")
    chosen = {"approach": approach or dive.approach, "fulcrum": fulcrum or dive.fulcrum}
    return dive.model_copy(update=chosen)


def _number(name: str | Path) -> DiveNumber | None:
    with suppress(BadInput):
        return DiveNumber.parse(str(name))
    return None
