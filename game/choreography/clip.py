"""A clip: what a performer of a chart does on the spot. It is a few key poses, or a BVH file."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationError, model_validator

from divesim.game.content.finder import Finder
from divesim.game.content.spec import FileSpec, Keys, Kind, Spec, Table
from divesim.game.dives.technique import Pose

LONGEST = 600  # s, of a clip or a chart
CLOSEST = 0.01  # s between two keys
MOST_KEYS = 1000

Moment = Annotated[float, Field(ge=0, le=LONGEST)]
Degrees = Annotated[float, Field(ge=-360, le=360)]
Tilt = tuple[Degrees, Degrees, Degrees]


def fault_in(index: int, what: str) -> ValidationError:
    """Make an error for a list's validator to raise, so that it is reported at one entry's line."""
    error: Any = {"type": "value_error", "loc": (index,), "input": None, "ctx": {"error": what}}
    return ValidationError.from_exception_data("entry", [error])


def _in_order(keys: Sequence[Any]) -> Sequence[Any]:
    for index, (before, after) in enumerate(pairwise(keys), start=1):
        if after.time - before.time < 0.999 * CLOSEST:
            what = f"times must rise by {CLOSEST:g} s or more, and {after.time:g} follows"
            raise fault_in(index, f"{what} {before.time:g}")
    return keys


IN_ORDER = AfterValidator(_in_order)


class KeyPose(Spec):
    time: Moment = Field(description="In s from the start of the clip")
    on: Literal["feet", "left", "right", "body", "air", "water"] = Field(
        default="feet", description="What bears the weight, until the next key"
    )
    pelvis: Tilt | None = Field(default=None, description="Left out, the clip's")
    pose: Pose = Field(default={}, description="Laid over the clip's")


class Clip(FileSpec):
    kind = "clip"

    title: str = Field(default="", max_length=80, description="What it shows")
    loop: bool = Field(default=False, description="It repeats; else it holds its last pose")
    length: Annotated[float, Field(ge=0.05, le=LONGEST)] | None = Field(
        default=None, description="In s; a loop of several keys needs it"
    )
    mirror: bool = Field(default=False, description="The second half is the first, sides swapped")
    pelvis: Tilt = Field(default=(0, 0, 0), description="Degrees forward, to the left and round")
    pose: Pose = Field(default={}, description="Joint angles in degrees, under those of every key")
    keys: Annotated[tuple[KeyPose, ...], IN_ORDER] = Field(
        default=(), alias="key", max_length=MOST_KEYS
    )

    bvh: str | None = Field(default=None, description="A file beside this one, in place of poses")
    start: Moment = Field(default=0, description="The first moment to use of it, in s")
    units: str | None = Field(default=None, description="Of that file, as for --units")
    up: str | None = Field(default=None, description="Its up axis, as for --up")
    mapping: str | None = Field(default=None, alias="map", description="A file, as for --map")
    fps: Annotated[float, Field(ge=0.01, le=1_000_000)] | None = Field(
        default=None, description="Its true frames a second, as for --fps"
    )

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        given = self.model_dump(exclude_defaults=True, by_alias=True).keys()
        if self.bvh and (odd := sorted(given & {"mirror", "pelvis", "pose", "key"})):
            raise ValueError(f"{odd[0]} is for key poses, and this clip is a BVH file")
        if not self.bvh and (odd := sorted(given & {"start", "units", "up", "map", "fps"})):
            raise ValueError(f"{odd[0]} is for a clip that names a BVH file")
        if self.mirror and not (self.loop and self.length):
            raise ValueError("mirror is for a clip that loops, and has a length")
        if not self.keys:
            return self
        if self.keys[0].time:
            raise ValueError("the first key must be at time 0")
        if self.loop and len(self.keys) > 1 and not self.length:
            raise ValueError("a loop needs a length: the time at which the first key comes again")
        least = (self.keys[-1].time + CLOSEST * self.loop) * (1 + self.mirror)
        if self.length and self.length < least - 1e-9:
            raise ValueError(f"length must be at least {least:g} s, to hold all the keys")
        return self

    def row(self) -> Table:
        return {"title": self.title}

    def broken_references(self, library: Finder, path: Path) -> Iterator[tuple[Keys, str]]:
        return self.missing_files(library, Clip, path)

    def missing_files(self, library: Finder, kind: Kind, path: Path) -> Iterator[tuple[Keys, str]]:
        """Yield the keys whose files are not beside `path`, the clip or chart that holds them."""
        for key, name in (("bvh", self.bvh), ("map", self.mapping)):
            if name and not library.beside(kind, path, name):
                yield (key,), f"there is no file {name[:200]!r} beside this one"
