"""A diver file."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from divesim.game.athlete.joints import AXES, axis_named
from divesim.game.content.spec import Colour, FileSpec, Spec

# kg/m², from a slight child to a heavy adult: the builds that the body's shape stretches to.
LEAST_BMI, GREATEST_BMI = 14, 35
SHORTEST, TALLEST = 1.2, 2.2  # m
LIGHTEST, HEAVIEST = 25, 140  # kg

Cut = Literal["classic", "long", "football"]
Pattern = Literal["plain", "sides", "band", "chevron"]


class JointLimit(Spec):
    """How one axis of a diver falls short of the human limits in content/anatomy/joints.toml."""

    name: str = Field(description="An axis, such as hip_flexion or knee_flexion_l")
    range: tuple[float, float] | None = Field(default=None, description="In degrees")
    strength: float = Field(default=1, ge=0.2, le=1, description="Share of the diver's own")

    @model_validator(mode="after")
    def _within_human_limits(self) -> Self:
        low, high = axis_named(self.name).range
        if self.range and not (low <= self.range[0] <= 0 <= self.range[1] <= high):
            raise ValueError(
                f"the range of {self.name} must hold 0, and lie within a person's {low} to {high}"
            )
        if self.range and self.range[0] == self.range[1]:
            raise ValueError(f"the range of {self.name} must leave it room to move")
        return self


Proportion = Annotated[float, Field(ge=0.9, le=1.1)]
JointLimits = Annotated[tuple[JointLimit, ...], Field(max_length=2 * len(AXES))]
BUILD = {"sex", "height", "mass", "strength", "leg_length", "arm_length", "joints"}  # not the looks


class Diver(FileSpec):
    """A diver's build and looks."""

    kind = "diver"
    line = "{sex}, {height:.2f} m, {mass:g} kg"

    sex: Literal["female", "male"] = Field(description="Which figure is scaled to the build")
    height: float = Field(ge=SHORTEST, le=TALLEST, description="Standing height, in m")
    mass: float = Field(
        ge=LIGHTEST,
        le=HEAVIEST,
        description=f"In kg: {LEAST_BMI} to {GREATEST_BMI} times the height squared",
    )
    strength: float = Field(
        default=1, ge=0.5, le=1, description="Share of the human limit on each joint's torque"
    )
    leg_length: Proportion = 1  # over the usual for this height; the trunk makes up the rest
    arm_length: Proportion = 1  # over the usual for this height
    joints: JointLimits = Field(default=(), alias="joint")  # those that are stiffer or weaker
    skin: Colour = Field(default="#d9a07c", description="The skin's colour, as #rrggbb")
    suit: Colour = Field(default="#14307a", description="The swimsuit's colour, as #rrggbb")
    trim: Colour = Field(default="#f2f2ee", description="The pattern's colour, as #rrggbb")
    cap: Colour = Field(default="#d8262c", description="The cap's colour, as #rrggbb")
    cut: Cut = Field(
        default="classic",
        description="Briefs or a one-piece; the same with legs; or a football kit",
    )
    pattern: Pattern = Field(
        default="plain", description="Where the swimsuit has the colour of its trim"
    )

    @property
    def build(self) -> "Diver":
        """This diver with the default looks. Divers of one build share what is slow to make."""
        return Diver(**{name: getattr(self, name) for name in BUILD})

    def at_height(self, height: float) -> "Diver":
        """Return this diver at the nearest allowed height, with the same body mass index."""
        height = min(max(height, SHORTEST), TALLEST)
        if height == self.height:
            return self
        # Stay a little inside the limits, so that rounding cannot pass them.
        least = max(LIGHTEST, (LEAST_BMI + 0.01) * height**2)
        greatest = min(HEAVIEST, (GREATEST_BMI - 0.01) * height**2)
        mass = min(max(self.mass * (height / self.height) ** 2, least), greatest)
        return self.model_copy(update={"height": height, "mass": float(mass)})

    @model_validator(mode="after")
    def _mass_suits_height(self) -> Self:
        least, greatest = LEAST_BMI * self.height**2, GREATEST_BMI * self.height**2
        if not least <= self.mass <= greatest:
            raise ValueError(
                f"a mass of {self.mass:g} kg does not suit a height of {self.height:g} m: "
                f"expected {least:.1f} to {greatest:.1f} kg"
            )
        return self
