"""A scene file: a passive body in a vehicle that stops, or under a canopy that opens."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from divesim.game.athlete.diver import Diver
from divesim.game.content.spec import Colour, FileSpec, Spec
from divesim.game.dives.technique import Pose

Metres = Annotated[float, Field(ge=-10, le=10)]
Vector = tuple[Metres, Metres, Metres]
Name = Annotated[str, Field(min_length=1, max_length=40)]


class Vehicle(Spec):
    """A vehicle that stops with a deceleration of half a sine wave."""

    pulse: float = Field(ge=0.02, le=3, description="How long it takes to stop, in s")


class Panel(Spec):
    """A slab that is fixed in the vehicle."""

    face: tuple[tuple[Metres, Metres], tuple[Metres, Metres]] = Field(
        description="From one [x, z] to another, in m; the slab lies to the right of that line"
    )
    across: tuple[Metres, Metres] = Field(description="From one y to another, in m")
    depth: float = Field(default=0.1, ge=0.01, le=2, description="Behind the face, in m")
    colour: Colour = Field(default="#b8bcc2", description="As #rrggbb")
    give: float = Field(
        default=0.015, ge=0.002, le=0.1, description="How long it takes to stop a blow, in s"
    )
    clear: bool = Field(default=False, description="It stops the body, but is not drawn")

    @model_validator(mode="after")
    def _has_size(self) -> Self:
        if math.dist(*self.face) < 0.01:
            raise ValueError("the two ends of face must be at least 0.01 m apart")
        if abs(self.across[1] - self.across[0]) < 0.01:
            raise ValueError("the two sides of across must be at least 0.01 m apart")
        return self


class Point(Spec):
    """A place in the vehicle, or on the trunk."""

    on: Literal["pelvis", "chest"] | None = Field(default=None, description="Else, the vehicle")
    at: Vector = Field(description="In m; on the body, from -1 to 1 across that segment's box")


class Belt(Spec):
    """A belt, drawn taut round the trunk in the plane of its three points."""

    start: Point = Field(alias="from", description="One anchor")
    over: Point = Field(description="Where it crosses the body")
    end: Point = Field(alias="to", description="The other anchor")
    stiffness: float = Field(default=5e4, ge=1e3, le=3e5, description="In N for each m of stretch")
    slack: float = Field(default=0, ge=0, le=1, description="In m")
    limit: float = Field(default=1e6, ge=100, le=1e6, description="It pays out at this many N")
    colour: Colour = Field(default="#d8442a", description="As #rrggbb")


class Canopy(Spec):
    """A round parachute, whose drag area grows as the square of the distance travelled."""

    diameter: float = Field(ge=1, le=12, description="Of the cloth laid flat, in m")
    drag: float = Field(default=0.75, ge=0.1, le=2, description="Coefficient, on the flat area")
    mass: float = Field(default=4, ge=2, le=30, description="In kg")
    filling: float = Field(ge=1, le=200, description="How far it travels as it opens, in m")
    lines: float = Field(ge=1, le=12, description="From the shoulders to the hem, in m")
    stiffness: float = Field(default=2e4, ge=1e3, le=1e5, description="Of each side's, in N/m")
    colour: Colour = Field(default="#f2701d", description="As #rrggbb")


class Neck(Spec):
    """The ligaments and muscles of each of the eight joints from the torso to the skull."""

    bending: float = Field(ge=5, le=2000, description="In N m/rad")
    shear: float = Field(ge=1e4, le=1e6, description="In N/m")
    axial: float = Field(ge=1e4, le=1e6, description="In N/m")
    damping: float = Field(ge=0, le=0.2, description="Over stiffness, in s")
    range: float = Field(ge=1, le=30, description="Each way, in degrees")


class Scene(FileSpec):
    """A passive body in a stopping vehicle or under a canopy. x is forward, y left and z up."""

    kind = "scene"

    title: str = Field(max_length=80, description="What it shows")
    duration: float = Field(ge=0.01, le=3, description="In s")
    speed: float = Field(ge=0, le=100, description="At the start, in m/s")
    direction: Vector = Field(default=(1, 0, 0), description="Of travel")
    body: Diver | None = Field(default=None, description="Left out, a 50th-percentile man")
    hips: tuple[Metres, Metres, Annotated[float, Field(ge=0, le=1000)]] = Field(
        default=(0, 0, 1), description="Where the body starts, in m"
    )
    pitch: float = Field(default=0, ge=-180, le=180, description="Of the pelvis, degrees forward")
    pose: Pose = Field(default={}, description="Joint angles in degrees, as in a dive")
    tone: float = Field(default=1, ge=0, le=10, description="How firmly the joints hold the pose")
    neck: Neck | None = Field(default=None, description="With this, only the head and neck move")
    vehicle: Vehicle | None = Field(default=None, description="Left out, the body is in the air")
    panel: dict[Name, Panel] = Field(default={}, max_length=60, description="Seat and cabin")
    belt: dict[Name, Belt] = Field(default={}, max_length=20, description="Or a harness's straps")
    canopy: Canopy | None = Field(default=None, description="Its risers hold the shoulders")

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if math.hypot(*self.direction) < 1e-3:
            raise ValueError("direction must not be [0, 0, 0]")
        if self.vehicle and self.canopy:
            raise ValueError("a scene has a vehicle or a canopy, not both")
        anchors = [point for belt in self.belt.values() for point in (belt.start, belt.end)]
        if not self.vehicle and (self.neck or self.panel or not all(x.on for x in anchors)):
            raise ValueError("a neck, a panel or a belt with a fixed anchor needs a vehicle")
        whole = {"panel", "belt", "pose", "hips", "pitch", "tone"}
        if self.neck and (given := sorted(whole & self.model_dump(exclude_defaults=True).keys())):
            raise ValueError(f"{given[0]} is for a whole body, and this scene has a neck")
        return self
