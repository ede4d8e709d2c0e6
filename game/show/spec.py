"""A show file: who dives what, and how it is presented."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.place import Place
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.content.messages import choices
from divesim.game.content.spec import Colour, FileSpec, Keys, Kind, Spec
from divesim.game.dives.dive import Dive
from divesim.game.dives.library import Library
from divesim.game.rules.scoring import MOST_DIFFICULTY, SYNCHRONISED

MOST_COMPETITORS = 100
MOST_ROUNDS, MOST_DIVES = 50, 100  # in a show, and in a round
MOST_CHOICES = 6  # dives that a visitor is offered

_ONE_LINE = AfterValidator(lambda text: " ".join(text.split()))
Name = Annotated[str, Field(max_length=60, pattern=r"\S"), _ONE_LINE]
Line = Annotated[str, Field(max_length=100), _ONE_LINE]
Shot = Literal["follow", "wide", "judge", "front", "overhead", "underwater", "eyes"]
Shots = Annotated[
    tuple[Shot, ...],
    Field(min_length=1),
    BeforeValidator(lambda one: [one] if isinstance(one, str) else one, Shot | list[Shot]),
]
Pause = Annotated[float, Field(ge=0, le=60)]
Speed = Annotated[float, Field(ge=0.05, le=1)]
Degree = Annotated[float, Field(ge=0.1, le=MOST_DIFFICULTY)]
Gauge = Literal["spin", "inertia", "momentum", "tilt", "twist"]
Overlay = Literal["strobe", "paths", "centre", "force", "net"]


class Palette(Spec):
    panel: Colour = "#0a1c40"  # behind names and tables
    accent: Colour = "#ffc629"  # dive numbers, scores and the row that matters


class Cameras(Spec):
    """The cameras for each part of a dive. Successive dives cycle through each list."""

    approach: Shots = ("wide", "front")  # until just before the take-off
    flight: Shots = ("follow", "judge")  # from then on
    replay: Shots = ("follow",)  # in slow motion; `follow` draws back to show the whole strobe
    entry: Shots = ("underwater",)  # for the second replay


class Seconds(Spec):
    """How many seconds each part is shown for. 0 leaves it out."""

    opening: Pause = 4  # the show's title, and then each round's start list
    title: Pause = 4  # before each dive
    marks: Pause = 5
    standings: Pause = 4


class Caption(Spec):
    at: Name  # "title", or where the replay stops: "takeoff", "entry" or a state's name
    after: Annotated[float, Field(ge=-2, le=2)] = 0  # s from then
    text: Annotated[str, Field(max_length=240, pattern=r"\S"), _ONE_LINE]


class Slot(Spec):
    """One dive in a round."""

    by: Name | None = None  # the competitor; left out, the first
    dive: str  # a number, or a dive file's name
    place: Place | None = Field(None, alias="from")  # left out, the round's
    camera: Shot | None = None  # for the replay; left out, the show's
    overlays: tuple[Overlay, ...] = ("strobe",)  # in the replay
    gauges: Annotated[tuple[Gauge, ...], Field(max_length=5)] = ()  # beside the replay
    captions: Annotated[tuple[Caption, ...], Field(max_length=12)] = ()


class Round(Spec):
    name: Name
    note: Line = ""  # over its start list
    place: Place | None = Field(None, alias="from")  # left out, the highest with a file
    synchronised: bool = False  # each competitor dives with a partner
    judges: Literal[3, 5, 7, 9, 11] | None = None  # left out, 7; or 11 if it is synchronised
    difficulty: Degree | None = None  # of every dive, as 2.0 in a pair's first two rounds
    slots: Annotated[tuple[Slot, ...], Field(max_length=MOST_DIVES)] = Field((), alias="dive")

    @model_validator(mode="after")
    def _panel_suits_it(self) -> Self:
        if self.judges and (self.judges in SYNCHRONISED) != self.synchronised:
            raise ValueError("judges must be 3, 5 or 7, or 9 or 11 with synchronised = true")
        return self


class Competitor(Spec):
    name: Name  # in any script
    diver: str = "default"  # the name of a diver file
    partner: str | None = None  # the same, for synchronised rounds; left out, a twin
    suit: Colour | None = None  # left out, the diver file's
    trim: Colour | None = None
    cap: Colour | None = None
    skin: Colour | None = None
    dives: tuple[str, ...] = ()  # one for each round, in order


class Visitors(Spec):
    welcome: bool = True  # whether a key or a gamepad lets someone dive
    dives: Annotated[tuple[str, ...], Field(max_length=MOST_CHOICES)] = ()  # left out, the show's
    diver: str = "default"
    speed: Speed = 0.3  # of their flight; slower is easier


class Show(FileSpec):
    kind = "show"

    title: Name
    subtitle: Line = ""
    pool: str = "default"  # the name of a pool file
    logo: str | None = None  # a PNG or JPEG file beside this one
    fonts: Annotated[tuple[str, ...], Field(max_length=20)] = ()  # files beside this one
    seed: int = 0  # of the variations from dive to dive
    replay_speed: Speed = 0.3
    colours: Palette = Palette()
    cameras: Cameras = Cameras()
    seconds: Seconds = Seconds()
    visitors: Visitors = Visitors()
    competitors: tuple[Competitor, ...] = Field(
        alias="competitor", min_length=1, max_length=MOST_COMPETITORS
    )
    rounds: tuple[Round, ...] = Field(alias="round", min_length=1, max_length=MOST_ROUNDS)

    def order(self, index: int) -> Iterator[tuple[Keys, Slot]]:
        """Yield a round's dives with their keys in the file: competitors' lists, then its own."""
        for at, competitor in enumerate(self.competitors):
            if index < len(competitor.dives):
                slot = Slot(by=competitor.name, dive=competitor.dives[index])
                yield ("competitor", at, "dives", index), slot
        for at, slot in enumerate(self.rounds[index].slots):
            by = slot.by or self.competitors[0].name
            yield ("round", index, "dive", at), slot.model_copy(update={"by": by})

    def broken_references(self, library: Library, path: Path) -> Iterator[tuple[Keys, str]]:
        names = [competitor.name for competitor in self.competitors]
        named: list[tuple[Keys, Kind, str]] = [(("pool",), Pool, self.pool)]
        named.append((("visitors", "diver"), Diver, self.visitors.diver))
        named += [(("visitors", "dives"), Dive, name) for name in self.visitors.dives]
        for at, competitor in enumerate(self.competitors):
            if competitor.name in names[:at]:
                yield ("competitor", at, "name"), f"{competitor.name!r} is given twice"
            if len(competitor.dives) > len(self.rounds):
                yield ("competitor", at, "dives"), "there are more dives here than rounds"
            for key in ("diver", "partner"):
                if name := getattr(competitor, key):
                    named.append((("competitor", at, key), Diver, name))
        for index in range(len(self.rounds)):
            if not (order := list(self.order(index))):
                yield ("round", index, "name"), "nobody has a dive in this round"
            for keys, slot in order:
                named.append(((*keys, "dive") if keys[0] == "round" else keys, Dive, slot.dive))
                if slot.by not in names:
                    hint = choices(str(slot.by), names)
                    yield (*keys, "by"), f"no competitor is called {slot.by!r}{hint}"
        for keys, kind, name in named:
            try:
                library.dive_file(name) if kind is Dive else library.file(kind, name)
            except BadInput as fault:
                yield keys, str(fault)
        for key, files in (("logo", filter(None, [self.logo])), ("fonts", self.fonts)):
            for name in files:
                if not library.beside(Show, path, name):
                    yield (key,), f"there is no file {name!r} beside this one"
