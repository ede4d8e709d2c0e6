"""A springboard: the `[board]` table of a pool file."""

from typing import Annotated

from pydantic import Field

from divesim.game.content.spec import Spec

Fulcrum = Annotated[float, Field(ge=1, le=9)]  # the number on the stand; 9 is the softest


class Board(Spec):
    """A springboard. The defaults are a competition board's, sourced in docs/springboard.md."""

    length: Annotated[float, Field(ge=4, le=6)] = 4.88  # m
    mass: Annotated[float, Field(ge=25, le=150)] = 63  # kg
    stiffness: Annotated[float, Field(ge=2000, le=20_000)] = 5446  # N/m at the tip, fulcrum 7.5
    taper: Annotated[float, Field(ge=0.2, le=1)] = 0.69  # the tip's depth over the middle's
    damping: Annotated[float, Field(ge=0, le=0.3)] = 0.03  # of critical, with no load
