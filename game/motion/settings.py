"""Where a Motion takes place: on plain ground, at a pool, on a field or at a crash site."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from divesim.game.apparatus.board import Fulcrum
from divesim.game.apparatus.place import Place
from divesim.game.apparatus.pool import Pool
from divesim.game.content.spec import Colour, Spec

if TYPE_CHECKING:  # `divesim check` of a chart needs only the names below, and no NumPy
    from divesim.engine.motion import Motion

# The props that a pool draws as parts of itself. The second board is for a synchronised partner.
PLATFORM, BOARDS = "platform", ("board", "second board")
BALL = "ball"
YARD = 0.9144  # m
SHORTEST_CRASH = 2.5  # s of playback


class Ground(Spec):
    """A plain floor at z = 0."""

    kind: Literal["ground"] = "ground"


class Poolside(Spec):
    """A pool, with the water at z = 0 and the edge of `place` at x = 0."""

    kind: Literal["pool"] = "pool"
    pool: Pool
    place: Place
    fulcrum: Fulcrum | None = None


class Gridiron(Spec):
    """An American football field at z = 0, along x, with midfield at the origin."""

    kind: Literal["field"] = "field"
    ends: tuple[Colour, Colour]  # of the end zones, at -x and at +x


Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]
Corner = tuple[Coordinate, Coordinate, Coordinate]


class CrashSite(Spec):
    """A crash or the like: a brief event, watched closely and slowly against a clock."""

    kind: Literal["trial"] = "trial"
    floor: Coordinate  # its z
    focus: tuple[Corner, Corner]  # of the box that the cameras hold
    travels: bool = False  # whether that box goes with the first performer
    style: Literal["side"] | None = None  # in which it is drawn, unless another is asked for


Setting = Ground | Poolside | Gridiron | CrashSite
_SETTING: TypeAdapter[Setting] = TypeAdapter(Annotated[Setting, Field(discriminator="kind")])


def notes(spec: Spec) -> dict[str, Any]:
    """Dump a spec with its defaults, so that a recording does not change when a default does."""
    return spec.model_dump(mode="json", by_alias=True)


def setting_of(motion: Motion) -> Setting:
    return _SETTING.validate_python(motion.setting) if motion.setting else Ground()


def usual_speed(motion: Motion) -> float:
    """Return the default playback speed: 1, or slow enough for a crash to last some seconds."""
    if not isinstance(setting_of(motion), CrashSite):
        return 1.0
    length = motion.time[-1] - motion.time[0]
    return next((x for x in (1.0, 0.5, 0.25, 0.1, 0.05) if length / x >= SHORTEST_CRASH), 0.05)
