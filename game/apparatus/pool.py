"""A pool file: the basin, how finely its water is simulated, and the venue about it."""

import re
import unicodedata
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from divesim.game.apparatus.board import Board
from divesim.game.content.spec import Colour, FileSpec, Spec

MOST_COLUMNS = 1024 * 1024
DECK_LEVEL = 0.2  # m above the water
LEAST_REACH = 6.0  # m of water in front of the platform's edge
# Matches what the signs' font lacks: it has Latin, Vietnamese, Greek, Cyrillic and punctuation.
_LACKING = re.compile(r"[^ -~¡-ſƏƠƯȘȚẠ-ỸΆΈ-ΊΌΎ-ΡΣ-ΫЀ-ҁҊ-Ԓ–—‘-„]")  # noqa: RUF001


def _colour(default: str, meaning: str) -> Any:
    return Field(default=default, description=f"{meaning}, as #rrggbb")


class Colours(Spec):
    """The venue's colours, as they look by day."""

    water: Colour = _colour("#4fbce0", "What white looks like through 5 m of the water")
    tiles: Colour = _colour("#cfe6ee", "The basin's floor and walls")
    markings: Colour = _colour("#123a6b", "The stripes on the floor and the band at the waterline")
    deck: Colour = _colour("#b9b3a6", "The paving round the pool")
    tower: Colour = _colour("#d9d8d3", "Concrete: the tower, the boards' piers and the stands")
    accent: Colour = _colour("#0f5aa8", "Platform edges, hoardings, murals and seats")
    sky: Colour = _colour("#3f86d9", "Overhead; in a hall, through the windows")


class Venue(Spec):
    """The surroundings of the pool. They are only drawn, and change no result."""

    title: str = Field(
        default="DiveSim Open",
        max_length=32,
        description="On the scoreboard and the hoardings, in Latin, Greek or Cyrillic letters",
    )
    setting: Literal["park", "coast", "hall"] = Field(
        default="park", description="Among trees, on a bay with a city, or indoors"
    )
    time: Literal["day", "dusk"] = Field(
        default="day", description="At dusk, floodlights and lamps under the water are lit"
    )
    rows: int = Field(default=9, ge=0, le=30, description="Rows of seats in the stands")
    crowd: float = Field(default=0.85, ge=0, le=1, description="Share of the seats that are taken")

    @property
    def lettering(self) -> str:
        """The title in capitals. A rare letter that the signs' font lacks loses its accent."""
        capitals = unicodedata.normalize("NFKC", self.title.upper())
        letters = _LACKING.sub(lambda rare: unicodedata.normalize("NFD", rare[0]), capitals)
        return "".join(letter for letter in letters if not unicodedata.combining(letter))

    @model_validator(mode="after")
    def _check_title(self) -> Self:
        if missing := _LACKING.search(self.lettering):
            raise ValueError(f"the signs' font has no {missing[0]!r}: respell the title")
        return self


class Pool(FileSpec):
    """A pool. Its water spans x from -overhang to length - overhang, and is centred on y = 0."""

    kind = "pool"
    line = "{length:g} × {width:g} m, {depth:g} m deep"

    length: float = Field(default=18.0, ge=8, le=60, description="Out from the tower, in m")
    width: float = Field(default=18.0, ge=8, le=60, description="Along the tower's wall, in m")
    depth: float = Field(default=5.0, ge=3, le=12, description="Of the water, in m")
    overhang: float = Field(
        default=1.5, ge=1, le=3, description="From the wall to the platform's edge, in m"
    )
    column_size: float = Field(
        default=0.0703125, ge=0.03, le=0.25, description="The side of one column of water, in m"
    )
    agitation: float = Field(
        default=0.3,
        ge=0,
        le=1,
        description="Ripples that let divers see the surface: 0 is a mirror and 1 is choppy",
    )
    board: Board = Field(default=Board(), description="Both springboards")
    venue: Venue = Field(default=Venue(), description="What stands about the pool")
    colours: Colours = Field(default=Colours(), description="The venue's colours")

    @property
    def columns(self) -> tuple[int, int]:
        """The number of water columns along x and along y, at exactly `column_size`.

        The simulation uses nearby counts that are quicker.
        """
        return round(self.length / self.column_size), round(self.width / self.column_size)

    @property
    def corners(self) -> tuple[tuple[float, float, float], tuple[float, float, float]]:
        """The lowest and the highest corner of the water at rest, each as x, y and z."""
        near, half = -float(self.overhang), self.width / 2
        return (near, -half, -self.depth), (self.length - self.overhang, half, 0.0)

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        along, across = self.columns
        if along * across > MOST_COLUMNS:
            raise ValueError(
                f"{along} × {across} columns are more than {MOST_COLUMNS:,}: raise column_size"
            )
        if self.length - self.overhang < LEAST_REACH:
            raise ValueError(f"length must be at least {LEAST_REACH:g} m more than overhang")
        return self
