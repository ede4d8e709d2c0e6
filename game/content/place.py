"""Where a dive is made from."""

from enum import StrEnum


class Place(StrEnum):
    BOARD_1 = "1m"
    BOARD_3 = "3m"
    PLATFORM_5 = "5m"
    PLATFORM_7_5 = "7.5m"
    PLATFORM_10 = "10m"

    @classmethod
    def _missing_(cls, value: object) -> "Place | None":
        """Accept what people type: `10 m`, `10M`, `10`, `7,5`."""
        typed = str(value).lower().replace(" ", "").replace(",", ".")
        typed = typed.removesuffix("m").removesuffix(".0") + "m"
        return next((place for place in cls if place.value == typed), None)

    @property
    def height(self) -> float:
        """Metres above the water."""
        return float(self.value.removesuffix("m"))

    @property
    def springboard(self) -> bool:
        return self.height <= 3
