"""The styles in which a motion can be drawn."""

from enum import StrEnum


class Style(StrEnum):
    SKIN = "skin"
    OUTLINE = "outline"
    SIDE = "side"
