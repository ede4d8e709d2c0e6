"""Where a dive is made from: a platform or a springboard, at a height."""

from dataclasses import dataclass
from typing import Any, Literal

from divesim.game.content import built_in

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Place:
    """A platform or a springboard, with its front edge at x = 0 and its centre line at y = 0."""

    name: str
    height: float  # m above the water
    kind: Literal["platform", "springboard"]
    size: Vector = (0, 0, 0)  # m, a platform's length, width and thickness

    def __str__(self) -> str:
        return self.name

    @property
    def springboard(self) -> bool:
        return self.kind == "springboard"

    @property
    def centre(self) -> Vector:
        """The middle of a platform's solid."""
        length, _, thickness = self.size
        return -length / 2, 0, self.height - thickness / 2

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        """Make a spec read and write a place by its name."""
        from pydantic_core import core_schema

        return core_schema.no_info_plain_validator_function(
            lambda value: value if isinstance(value, cls) else place_named(value),
            json_schema_input_schema=core_schema.literal_schema([*PLACES]),
            serialization=core_schema.to_string_ser_schema(when_used="always"),
        )


PLACES = {
    name: Place(name, table["height"], table["kind"], tuple(table.get("size", Place.size)))
    for name, table in built_in("apparatus/places").items()
}
USUAL_PLACE = PLACES["10m"]


def place_named(typed: object) -> Place:
    """Find a place as people type it: `10 m`, `10M`, `10` or `7,5`. Raises ValueError."""
    name = str(typed).lower().replace(" ", "").replace(",", ".")
    if place := PLACES.get(name.removesuffix("m").removesuffix(".0") + "m"):
        return place
    raise ValueError(f"should be one of {', '.join(PLACES)}, not {str(typed)[:40]!r}")
