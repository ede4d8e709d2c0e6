"""A dive file: a number, a place and, if it has been solved, a technique."""

from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.board import Board, Fulcrum
from divesim.game.apparatus.place import USUAL_PLACE, Place, place_named
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import BUILD, Diver, JointLimits
from divesim.game.content.spec import FileSpec, Spec, Table
from divesim.game.dives.poses import describe_axes, with_pose_spelt_out
from divesim.game.dives.technique import Pose, State
from divesim.game.rules.number import DiveNumber, Group

MOST_STATES = 32
MOST_POSES = 100
WHO_RUNS = "only forward dives can, and reverse ones from a springboard"


def _number(value: Any) -> DiveNumber:
    try:
        return DiveNumber.parse(str(value)).to_perform()
    except BadInput as error:
        raise ValueError(str(error)) from None


Number = Annotated[
    DiveNumber, PlainValidator(_number, json_schema_input_type=str), PlainSerializer(str)
]
Poses = Annotated[dict[str, Pose], Field(max_length=MOST_POSES)]
States = Annotated[
    tuple[Annotated[State, BeforeValidator(with_pose_spelt_out)], ...],
    Field(max_length=MOST_STATES),
]


class Build(Spec):
    """What a technique depends on: the diver's body and any springboard, with its fulcrum."""

    sex: str
    height: float
    mass: float
    strength: float = 1
    leg_length: float = 1
    arm_length: float = 1
    joints: JointLimits = Field(default=(), alias="joint")
    board: Board = Board()
    fulcrum: Fulcrum | None = None

    @classmethod
    def of(cls, diver: Diver, place: Place, pool: Pool, fulcrum: float | None = None) -> Self:
        board = pool.board if place.springboard else Board()
        return cls(**{name: getattr(diver, name) for name in BUILD}, board=board, fulcrum=fulcrum)


class Dive(FileSpec):
    kind = "dive"
    line = "{number:<7}{from:<6}{words}"
    hint = "give a number such as 307C, or "

    number: Number  # such as "307C"
    place: Place = Field(USUAL_PLACE, alias="from")
    approach: Literal["standing", "running"] | None = None  # left out, what divers use for it
    fulcrum: Fulcrum | None = None  # left out, the one that it was solved for
    solved_for: Build | None = None  # another diver adapts the technique; left out, all use it
    poses: Poses = Field(default_factory=dict, exclude=True)  # by name, for the states to use
    states: States = Field((), alias="state")  # the technique; left out, the solver finds one

    @property
    def runs(self) -> bool:
        """Whether the approach is running: as asked, else as in the technique, else as usual."""
        if self.approach:
            return self.approach == "running"
        if self.states:
            return self.states[0].run_up > 0
        long = self.number.half_somersaults >= (5 if self.number.half_twists else 7)
        return self.can_run and (self.place.springboard or long)

    @property
    def can_run(self) -> bool:
        group = self.number.group
        return group is Group.FORWARD or (group is Group.REVERSE and self.place.springboard)

    @property
    def approach_used(self) -> Literal["standing", "running"]:
        return "running" if self.runs else "standing"

    @property
    def starts_as_asked(self) -> bool:
        """Whether the dive has a technique, and that technique uses the wanted approach."""
        return bool(self.states) and self.runs == (self.states[0].run_up > 0)

    def suits(self, diver: Diver, pool: Pool) -> bool:
        """Return whether the dive has a technique that this diver can use here unchanged."""
        solved = self.solved_for
        same = not solved or solved == Build.of(diver, self.place, pool, solved.fulcrum)
        return same and self.starts_as_asked

    def row(self) -> Table:
        where = {"number": str(self.number), "from": self.place.name}
        return where | {"approach": self.approach, "words": self.number.words}

    @classmethod
    def implied_by(cls, name: str) -> Table:
        """Give the number and the place in a name such as `5253B-3m`."""
        code, place, *_ = *name.split("-"), ""
        values = {}
        with suppress(BadInput, ValueError):
            values = {"number": str(DiveNumber.parse(code)), "from": USUAL_PLACE.name}
            values["from"] = place_named(place).name
        return values

    def rank(self) -> tuple[Any, ...]:
        """Return a sort key: the order of the difficulty table, then from the lowest place up."""
        return *self.number.rank(), self.place.height

    def withheld_from(self, child: Table) -> tuple[str, ...]:
        """Return the keys that a file which extends this one does not inherit.

        The technique does not pass to a different dive, unless that dive builds on its states.
        """
        same = True
        with suppress(ValueError):  # validation will report it
            approach = str(child.get("approach", self.approach)).strip().lower()
            same = (
                _number(child.get("number", self.number)) == self.number
                and place_named(child.get("from", self.place)) == self.place
                and self.approach in (None, approach)
            )
        return () if same or "state" in child else ("state", "solved_for")

    @classmethod
    def refine_schema(cls, schema: Table) -> None:
        describe_axes(schema)

    @model_validator(mode="after")
    def _suits_its_place(self) -> Self:
        if self.number.armstand and self.place.springboard:
            raise ValueError(f"{self.number} is an armstand dive, which needs a platform")
        if self.approach == "running" and not self.can_run:
            raise ValueError(f"{self.number} from {self.place} cannot be run into: {WHO_RUNS}")
        if self.fulcrum and not self.place.springboard:
            raise ValueError(f"a fulcrum belongs to the 1m and 3m springboards, not {self.place}")
        return self
