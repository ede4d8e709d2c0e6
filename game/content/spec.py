"""The base classes of all content specs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

COLOUR = r"^#[0-9a-fA-F]{6}$"

Colour = Annotated[str, Field(pattern=COLOUR)]  # sRGB
Table = dict[str, Any]  # as TOML gives it
Keys = tuple[str | int, ...]  # the way to a value in a table


class Spec(BaseModel):
    # Validators are built on first use, so a command pays only for the kinds that it reads.
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, populate_by_name=True, defer_build=True
    )


class FileSpec(Spec):
    """The spec of a whole content file. Each subclass is one kind of content."""

    kind: ClassVar[str]  # such as "diver"
    line: ClassVar[str] = "{title}"  # of `divesim list`, filled from the row
    hint: ClassVar[str] = ""  # another way to ask for one, for a name that no file has

    @classmethod
    def folder(cls) -> str:
        """Name the subfolder of a content folder that holds this kind."""
        return f"{cls.kind}s"

    def row(self) -> Table:
        """Give the values that `divesim list` shows."""
        return self.model_dump(mode="json", by_alias=True)

    def rank(self) -> tuple[Any, ...]:
        """Give its sort key in a list. Equal keys go by name."""
        return ()

    def withheld_from(self, child: Table) -> tuple[str, ...]:
        """List the keys that a file which extends this one does not inherit."""
        return ()

    def broken_references(self, library: Any, path: Path) -> Iterator[tuple[Keys, str]]:
        """Yield the keys that name something which is not there, each with a message."""
        return iter(())

    @classmethod
    def implied_by(cls, name: str) -> Table:
        """Give the values that a new file should start with, going by its name."""
        return {}

    @classmethod
    def refine_schema(cls, schema: Table) -> None:
        """Add to the JSON Schema the rules that validators enforce and the types do not show."""


Kind = type[FileSpec]


class Extension(Spec):
    """The keys that a file of any kind may have."""

    extends: str | None = None  # the name of a file of the same kind, whose values this one changes
    without: tuple[str, ...] = ()  # inherited keys to leave out, such as "state.Entry.until.water"
