"""2D drawings, written as SVG or drawn as pixels. x runs right and y down, in pixels."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.math.arrays import Bools, Floats, Ints

STRAIGHT = -1
INK, PAPER = np.array([0.08, 0.09, 0.12]), np.ones(3)  # colours are sRGB, from 0 to 1


@dataclass(frozen=True)
class Arcs:
    """A record of which edges are chords of ellipses. Each runs clockwise within one quarter."""

    quarter: Ints  # (edges,) 4 × its ellipse + its quarter, or STRAIGHT
    ellipses: Floats  # (n, 2, 2), each from the unit circle


@dataclass(frozen=True)
class Strokes:
    """Edges drawn with one round pen. One that has no length is a dot."""

    ends: Floats  # (edges, 2, 2 or more); a third number is depth
    colour: ArrayLike  # PAPER itself, or one darker than what it is drawn on
    width: float
    arcs: Arcs | None = None

    def where(self, kept: Bools) -> "Strokes":
        arcs = self.arcs and replace(self.arcs, quarter=self.arcs.quarter[kept])
        return replace(self, ends=self.ends[kept], arcs=arcs)


@dataclass(frozen=True)
class Fills:
    """Convex polygons, in the order in which they are painted."""

    ends: Floats  # (edges, 2, 2 or more)
    polygon: Ints  # (edges,), rising
    colours: Floats  # (polygons, 3)
    arcs: Arcs


@dataclass(frozen=True)
class Label:
    text: str
    middle: tuple[float, float]
    size: float  # of the font


@dataclass(frozen=True)
class Drawing:
    """Fills, strokes and labels, drawn in that order and clipped to a rectangle of a page."""

    size: tuple[int, int]
    fills: list[Fills] = field(default_factory=list)
    strokes: list[Strokes] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    corner: tuple[int, int] = (0, 0)  # its top left on the page


@dataclass(eq=False)
class Page:
    """A component of drawings shown over the frame. Its owner may change it before each frame."""

    drawings: list[Drawing] = field(default_factory=list)
    opaque: bool = False  # on paper, in place of the scene
