"""The content in use: each item as its file has it, and as the panels have changed it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from divesim.game.api.kinds import KINDS, kind_named
from divesim.game.api.sources import Request
from divesim.game.choreography.script import Script
from divesim.game.content import saving
from divesim.game.content.watcher import Live, Watcher
from divesim.game.dives.library import Library, dive_of
from divesim.game.dives.writer import file_name

Kind = Literal["dive", "diver", "pool", "chart", "scene"]


@dataclass(eq=False)
class Item:
    kind: Kind
    name: str
    source: Path | None  # a dive that is only a number has none
    filed: Live[Any]
    draft: Any = None  # changed, and not yet saved

    @property
    def value(self) -> Any:
        return self.draft or self.filed.value


Choice = dict[Kind, Item]  # it has no dive while any other motion is shown


class OpenContent:
    """The content that the window has open, with its unsaved drafts.

    A draft lasts until it is saved or reverted, or its file changes, whatever is on screen.
    """

    def __init__(self, library: Library) -> None:
        self.library = library
        self._items: dict[tuple[Kind, Path | str], Item] = {}
        self._watcher = Watcher(library, KINDS)

    def dive(self, request: Request) -> Item:
        asked = request.name, request.place, request.approach
        load = partial(dive_of, self.library, *asked, request.fulcrum)
        source = self.library.dive_file(*asked)
        name = (source or Path(file_name(load()))).stem
        return self._item("dive", name, source, load)

    def named(self, kind: Kind, name: str) -> Item:
        """Open an item by its name or its path."""
        if kind == "dive":
            return self.dive(Request(name))
        source = self.library.file(kind_named(kind), name)
        load: Callable[[], Any] = partial(self.library.one, kind_named(kind), name)
        if kind == "chart":  # its script also changes with the clips and divers that it names
            load = partial(Script.read, self.library, name)
        return self._item(kind, source.stem, source, load)

    def drafts(self) -> list[Item]:
        return [item for item in self._items.values() if item.draft]

    def poll(self) -> bool:
        """Tell whether any file has changed."""
        return bool(self._watcher.poll())

    def reload(self, chosen: list[Item]) -> list[Item]:
        """Reload items from their files, and return those of `chosen` that changed."""
        changed = [item for item in {*chosen, *self.drafts()} if item.filed.reload()]
        for item in changed:
            item.draft = None
        return [item for item in dict.fromkeys(chosen) if item in changed]

    def faults(self, choice: Choice) -> list[str]:
        errors = [*(item.filed.error for item in choice.values()), *self._watcher.errors]
        return list(dict.fromkeys(filter(None, errors)))

    def save(self, item: Item, value: Any, name: str, overwrite: bool) -> Item:
        path = saving.save(self.library, value, name, item.source, overwrite)
        item.draft = None
        listed = self.library.files(kind_named(item.kind)).find(path.stem) == path
        return self.named(item.kind, path.name if listed else str(path))

    def close(self) -> None:
        self._watcher.close()

    def _item(self, kind: Kind, name: str, source: Path | None, load: Callable[[], Any]) -> Item:
        key = kind, source or name
        if key not in self._items or not self._items[key].draft:
            self._items[key] = Item(kind, name, source, Live(load))
        return self._items[key]
