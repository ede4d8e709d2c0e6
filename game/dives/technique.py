"""The states of a technique. Angles are in degrees, times in seconds and lengths in metres."""

from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from divesim.game.athlete.joints import axis_named
from divesim.game.content.spec import Spec

MOST_STIFFNESS = 4.0
MOST_DAMPING = 1.5


class Role(StrEnum):
    """The part that a state plays in a dive, by which the solver finds it."""

    STANCE = "stance"
    SHIFT = "shift"
    FIRST_STEP = "first step"
    SECOND_STEP = "second step"
    LAST_STEP = "last step"
    PLANT = "plant"
    DRIVE = "drive"
    HURDLE = "hurdle"
    PEAK = "peak"
    ROCK = "rock"
    RISE = "rise"
    CROUCH = "crouch"
    PRESS = "press"
    TAKEOFF = "takeoff"
    FLY = "fly"
    TWIST = "twist"
    WRAP = "wrap"
    SQUARE_OUT = "square out"
    POSITION = "position"
    COME_OUT = "come out"
    ENTRY = "entry"
    UNDER_WATER = "under water"


# The name that the solver gives each state. A state with such a name need not give its role.
USUAL_NAMES = {role: role.capitalize() for role in Role} | {
    Role.FIRST_STEP: "Step 1",
    Role.SECOND_STEP: "Step 2",
    Role.LAST_STEP: "Step 3",
    Role.CROUCH: "Compression",
    Role.TAKEOFF: "Decompression",
    Role.POSITION: "Flight 1",
    Role.COME_OUT: "Flight 2",
}
_USUAL_ROLES = {name: role for role, name in USUAL_NAMES.items()}


def _known_axes(values: dict[str, float]) -> dict[str, float]:
    for name in values:
        axis_named(name)
    return values


def _within_range(pose: dict[str, float]) -> dict[str, float]:
    for name, angle in pose.items():
        low, high = axis_named(name).range
        if not low <= angle <= high:
            raise ValueError(f"{name} = {angle:g} is outside a person's {low} to {high} degrees")
    return pose


_AXES = AfterValidator(_known_axes)
Seconds = Annotated[float, Field(ge=0, le=10)]
Detour = Annotated[float, Field(ge=-180, le=180)]
Pose = Annotated[dict[str, float], _AXES, AfterValidator(_within_range)]


class Until(Spec):
    """When a state ends: at the first of these to hold, but not before `at_least`."""

    time: Seconds | None = None  # since the state began
    takeoff: bool = False  # the diver has left the platform
    somersault: float | None = None  # turned since the start
    twist_left: float | None = None  # of the dive's twist
    spin_left: float | None = None  # of the present spin, for a vertical entry
    water: Seconds | None = None  # before reaching it
    landing: Annotated[float, Field(ge=-1, le=1)] | None = None  # toes over the board, falling
    at_least: Seconds = 0


class State(Spec):
    name: Annotated[str, Field(min_length=1, max_length=60)]  # shown in the window and the report
    role: Role | None = None  # what the solver takes it for; left out, it follows from a usual name
    pose: Pose = Field({})  # set points; an axis left out goes to 0
    blend: Seconds = 0.2  # for the set points to move there from the last state's
    delay: Annotated[dict[str, Seconds], _AXES] = Field({})  # before an axis starts to move
    arc: Annotated[dict[str, Detour], _AXES] = Field({})  # added to it halfway there
    stiffness: Annotated[float, Field(ge=0, le=MOST_STIFFNESS)] = 1
    damping: Annotated[float, Field(ge=0, le=MOST_DAMPING)] = 1
    lean: Annotated[float, Field(ge=-0.5, le=0.5)] | None = None  # balance this far to the toes
    steer: Annotated[float, Field(ge=0, le=10)] = 0  # arm swing for each degree of stray twist
    run_up: Annotated[float, Field(ge=0, le=3)] = 0  # heights from the edge, in the first state
    on: Literal["left", "right"] | None = None  # the foot that stands alone
    stride: Annotated[float, Field(ge=0, le=0.8)] | None = None  # heights, by the other foot
    sway: Annotated[float, Field(ge=-0.5, le=0.5)] = 0  # as `lean`, toward the standing side
    reach: Annotated[float, Field(ge=-0.5, le=0.5)] | None = None  # the ankles ahead, in the air
    square: bool = False  # damp a sideways fall and a turn, on both feet
    until: Until = Until()

    @model_validator(mode="before")
    @classmethod
    def _with_usual_role(cls, table: Any) -> Any:
        if isinstance(table, dict) and "role" not in table:
            return table | {"role": _USUAL_ROLES.get(str(table.get("name")))}
        return table

    @model_validator(mode="after")
    def _strides_are_timed(self) -> Self:
        if self.stride is not None and not (self.on and self.until.time and self.lean is not None):
            raise ValueError("a stride needs `on`, `lean` and a `time` in `until`")
        return self
