"""A chart file: several performers, each with keys of place, heading and clip, and a ball."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from divesim.game.apparatus.place import USUAL_PLACE, Place
from divesim.game.athlete.diver import Cut, Pattern
from divesim.game.choreography.clip import (
    IN_ORDER,
    LONGEST,
    MOST_KEYS,
    Clip,
    Degrees,
    Moment,
    fault_in,
)
from divesim.game.content.spec import Colour, FileSpec, Keys, Spec, Table
from divesim.game.dives.library import Library

MOST_PERFORMERS = 1000


def _with_height(point: tuple[float, ...]) -> tuple[float, ...]:
    if len(point) not in (2, 3):
        raise ValueError("should be [x, y] or [x, y, z]")
    return (*point, 0.0)[:3]


def _some(entries: tuple[Spec, ...]) -> tuple[Spec, ...]:
    """Refuse an empty list.

    Pydantic's `min_length` would also report a list whose only entry is invalid.
    """
    if not entries:
        raise ValueError("should not be empty")
    return entries


SOME = AfterValidator(_some)
Name = Annotated[str, Field(min_length=1, max_length=60)]
FileName = Annotated[str, Field(min_length=1, max_length=1000)]
Point = Annotated[
    tuple[Annotated[float, Field(ge=-1000, le=1000)], ...], AfterValidator(_with_height)
]
Side = Annotated[float, Field(ge=0.01, le=2)]


class Key(Spec):
    """A performer's place, heading or clip at one time. Whatever it leaves out carries on."""

    time: Moment = Field(description="In s")
    at: Point | None = Field(default=None, description="[x, y], or [x, y, z] for a raised floor")
    heading: Degrees | None = Field(default=None, description="Degrees to the left of +x")
    clip: FileName | None = Field(default=None, description="A clip, a BVH file or a dive")
    gesture: FileName | None = Field(default=None, description='A clip laid over that, or "none"')
    blend: float = Field(default=0.3, ge=0.02, le=10, description="Seconds that a change takes")
    lane: float = Field(default=0, ge=-1.5, le=1.5, description="Of a dive: m left of the middle")


class Look(Spec):
    """A performer's appearance: a diver file, and changes to it."""

    colour: Colour | None = Field(default=None, description="Of the path, and else of the suit")
    diver: FileName | None = Field(default=None, description="The name of a diver file")
    height: float | None = Field(default=None, description="In m")
    mass: float | None = Field(default=None, description="In kg")
    skin: Colour | None = None
    suit: Colour | None = None
    trim: Colour | None = None
    cap: Colour | None = None
    cut: Cut | None = None
    pattern: Pattern | None = None


class Member(Look):
    name: Name
    team: Name | None = Field(default=None, description="Whose look lies under this one's own")
    keys: Annotated[tuple[Key, ...], SOME, IN_ORDER] = Field(max_length=MOST_KEYS)


class Catch(Spec):
    """The ball's arrival in a performer's hand, or at a place."""

    time: Moment = Field(description="When it arrives, in s")
    holder: Name | None = Field(default=None, description="The name of a performer")
    hand: Literal["right", "left", "both"] = "right"
    at: Point | None = Field(default=None, description="Where it comes to rest, with no holder")
    flight: float = Field(default=0.1, ge=0.02, le=10, description="Seconds in the air before")

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        if bool(self.holder) == bool(self.at):
            raise ValueError("give either a holder or a place (at)")
        return self


def _caught_before_thrown(keys: tuple[Catch, ...]) -> tuple[Catch, ...]:
    for index, (before, after) in enumerate(pairwise(keys), start=1):
        if after.time - after.flight < before.time - 1e-9:
            what = f"a flight of {after.flight:g} s would start before the ball arrives"
            raise fault_in(index, f"{what}, at {before.time:g} s")
    return keys


class Ball(Spec):
    size: tuple[Side, Side] = Field(default=(0.28, 0.17), description="Length and width, in m")
    colour: Colour = "#8a4420"
    keys: Annotated[tuple[Catch, ...], SOME, IN_ORDER, AfterValidator(_caught_before_thrown)] = (
        Field(max_length=MOST_KEYS)
    )


class Chart(FileSpec):
    """Performers who play clips along paths.

    x runs along the field or out over the pool, y to the left and z up.
    """

    kind = "chart"

    title: str = Field(default="", max_length=80, description="What it shows")
    setting: Literal["ground", "field", "pool"] = Field(
        default="ground", description="A plain floor, an American football field or a diving pool"
    )
    pool: FileName = Field(default="default", description="The name of a pool file")
    place: Place = Field(
        default=USUAL_PLACE, alias="from", description="Whose edge is at [0, 0], in a pool"
    )
    units: Literal["metres", "yards"] = Field(default="metres", description="Of at and origin")
    origin: Point = Field(default=(0, 0, 0), description="It is added to every place")
    duration: Annotated[float, Field(ge=0.1, le=LONGEST)] | None = Field(
        default=None, description="In s; left out, until the last key or clip ends"
    )
    teams: dict[Name, Look] = Field(default={}, alias="team", description="Looks to share")
    clips: dict[Name, Clip] = Field(default={}, alias="clip", description="This chart's own")
    ball: Ball | None = None
    members: Annotated[tuple[Member, ...], SOME] = Field(
        alias="performer", max_length=MOST_PERFORMERS
    )

    @model_validator(mode="after")
    def _pool_is_in_use(self) -> Self:
        given = self.model_dump(include={"pool", "place"}, exclude_defaults=True, by_alias=True)
        if given and self.setting != "pool":
            raise ValueError(f'{min(given)} needs setting = "pool"')
        return self

    def look_of(self, member: Member) -> dict[str, str]:
        """Lay a performer's own look over their team's."""
        team = self.teams.get(member.team or "", Look()).model_dump(exclude_none=True)
        return team | member.model_dump(include=set(Look.model_fields), exclude_none=True)

    def row(self) -> Table:
        return {"title": self.title}

    def broken_references(self, library: Library, path: Path) -> Iterator[tuple[Keys, str]]:
        from divesim.game.choreography.script import BrokenReference, Script

        try:
            Script.of(self, library, path)
        except BrokenReference as end:
            yield end.keys, end.what
