"""The solids of a line drawing: parts, each a union of pieces, each the hull of some ovals.

An oval is an ellipsoid, which may be flat, or a point. The hull of two parallel ellipses is
Willmert's non-uniform elliptic cylinder: his equation 4 joins the points whose tangents are
parallel, as a hull does. The hull of two spheres is seen as two circular arcs and two lines.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np

from divesim.engine.lineart.page import PAPER
from divesim.engine.math.arrays import Bools, Floats, Ints

LOOSE = -1  # the parent of a part that is joined to none


@dataclass(frozen=True)
class Solids:
    # For each oval:
    centres: Floats  # (ovals, 3) m
    axes: Floats  # (ovals, 3, 3) m, its semi-axes as columns
    # For each piece, with each part's together:
    span: Ints  # (pieces, 2), its first oval and the one past its last
    part: Ints
    colour: Floats  # (pieces, 3)
    hem: Bools  # a line separates it from the piece before, which lies under its first oval
    # For each part:
    parent: Ints
    joint: Ints  # the oval within which no line separates it from a parent of its colour
    inked: Bools
    # Lines on the surface, which show where it is turned to the eye:
    marks: Floats = field(default_factory=lambda: np.empty((0, 3, 3)))  # two ends and a normal
    marked: Ints = field(default_factory=lambda: np.empty(0, int))  # the part of each


def loose(centres: Floats, axes: Floats, span: Ints, colour: Floats, hem: Bools) -> Solids:
    """Build Solids with a single part that has no parent."""
    colours, part = np.tile(colour, (len(span), 1)), np.zeros(len(span), int)
    alone = np.array([LOOSE]), np.zeros(1, int), np.ones(1, bool)
    return Solids(centres, axes, span, part, colours, hem, *alone)


def spans(count: int, step: int, ovals: int) -> Ints:
    """Return the spans of `count` pieces that each have `ovals` ovals and start `step` apart."""
    return step * np.arange(count)[:, None] + (0, ovals)


def together(several: Sequence[Solids]) -> Solids:
    """Merge several Solids into one, renumbering their ovals and parts."""
    nothing = loose(np.empty((0, 3)), np.empty((0, 3, 3)), spans(0, 1, 1), PAPER, np.empty(0, bool))
    ovals = parts = 0
    renumbered = []
    for each in several or [nothing]:
        renumbered.append(
            replace(
                each,
                span=each.span + ovals,
                part=each.part + parts,
                parent=np.where(each.parent == LOOSE, LOOSE, each.parent + parts),
                joint=each.joint + ovals,
                marked=each.marked + parts,
            )
        )
        ovals, parts = ovals + len(each.centres), parts + len(each.parent)
    names = [each.name for each in fields(Solids)]
    return Solids(*(np.concatenate([getattr(x, name) for x in renumbered]) for name in names))
