"""The drawn figures of content/anatomy, fitted to a diver's build."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from typing import Any

import numpy as np
import scipy  # which loads `interpolate` on first use; a skinned picture never needs it

from divesim.engine.lineart.mannequin import Mannequin
from divesim.engine.lineart.page import PAPER
from divesim.engine.lineart.props import tinted
from divesim.engine.lineart.solids import LOOSE, Solids, spans, together
from divesim.engine.math.arrays import Floats, Ints, in_pairs
from divesim.engine.math.colours import rgb
from divesim.engine.math.curves import smoothstep
from divesim.engine.surfaces.quilt import MIRROR
from divesim.game.athlete.anatomy import DRAWN_HEIGHT, KINDS, RIGHT, drawn_anatomy, read
from divesim.game.athlete.body import build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import CHEST, HEAD, PARENTS, SEGMENTS

DRAWN_MASS = 65  # kg
FINENESS = 3  # cylinders from one section to the next
CLOTH_TINT = 0.5
# The segment of each part. The trunk bends over the first three. A tie in depth goes to the later.
PARTS = (CHEST, *range(9, 15), HEAD, *range(3, 9))
SIDES = np.array([0 if SEGMENTS[at] in KINDS else -1 if RIGHT[at] else 1 for at in PARTS])  # in y
SKULL = np.array([33, 0, 1590])  # mm; the head's marks face away from here


class Detail(IntEnum):
    DISTANT = 0  # with only some of the ovals
    PLAIN = 1  # as in the file, without marks
    FINE = 2  # with marks, and smooth between the sections


@functools.lru_cache(maxsize=256)
def mannequin_of(diver: Diver, style: str, detail: Detail) -> Mannequin:
    parts, weights = zip(*(_part(diver, style, detail, at) for at in PARTS), strict=True)
    parents = [PARTS.index(max(PARENTS[segment], CHEST)) for segment in PARTS[1:]]
    rest = replace(together(parts), parent=np.array([LOOSE, *parents]))
    centres = build_body(diver).skeleton.centres
    return Mannequin(rest, centres, np.concatenate(weights), np.array(PARTS)[rest.marked])


def _part(diver: Diver, style: str, detail: Detail, segment: int) -> tuple[Solids, Floats]:
    """Build one part of the mannequin, with the weight of each segment on each of its ovals."""
    table = read(style)["trunk" if segment == CHEST else KINDS[segment]]
    table = table | table.get(diver.sex, {})
    ovals, span, slopes = [_rows(table.get("joint", "0 0 0 0"))], [], [0.0]
    for strand, pieces, slope in _strands(table, detail, paired=SEGMENTS[segment] in KINDS):
        span.append(pieces + len(slopes))
        ovals.append(strand)
        slopes += [slope] * len(strand)
    rows, pieces = np.concatenate(ovals), np.concatenate(span)
    heights = rows[:, 2]

    colours = np.tile(PAPER, (len(pieces), 1))
    middles = (heights[pieces[:, 0]] + heights[pieces[:, 1] - 1]) / 2
    for cloth in {"suit", "cap"} & table.keys():
        low, high = table[cloth]
        colours[(low < middles) & (middles < high)] = tinted(rgb(getattr(diver, cloth)), CLOTH_TINT)
    hem = np.abs(np.diff(colours, axis=0, prepend=colours[:1])).max(axis=1) > 0

    weights = np.eye(len(SEGMENTS))[np.full(len(rows), segment)]
    if segment == CHEST:
        bent = np.clip([(heights - low) / (high - low) for low, high in table["bends"]], 0, 1)
        waist, neck = (bent + smoothstep(bent)) / 2
        weights[:, :3] = np.c_[1 - waist, waist - neck, neck]

    axes = rows[:, None, 3:] * np.eye(3)
    axes[:, 2, 0] = slopes * rows[:, 3]
    stretch, marks = (
        _stretch(diver, segment),
        _marks(table.get("marks", []) if detail == Detail.FINE else []),
    )
    marks[:, :2] = _fitted(marks[:, :2], diver, segment)
    solids = Solids(
        _fitted(rows[:, :3], diver, segment),
        stretch[:, None] * axes,
        pieces,
        np.zeros(len(pieces), int),
        colours,
        hem,
        parent=np.array([LOOSE]),
        joint=np.zeros(1, int),
        inked=np.ones(1, bool),
        marks=marks,
        marked=np.zeros(len(marks), int),
    )
    return solids, weights


def _strands(
    table: dict[str, Any], detail: Detail, paired: bool
) -> Iterator[tuple[Floats, Ints, float]]:
    """Yield each run of ovals, in the order of the file, with its pieces and its slope."""
    stride = 1 if detail > Detail.DISTANT else 2 if paired else 3
    for key in table:
        if key == "sections":
            rows, steps = _rows(table[key], stride), FINENESS if detail == Detail.FINE else 1
            places = np.arange((len(rows) - 1) * steps + 1) / steps
            heights = np.interp(places, np.arange(len(rows)), rows[:, 2])
            ovals = scipy.interpolate.PchipInterpolator(rows[:, 2], rows)(heights)
            ovals[places % 1 > 0, 5] = 0
            yield ovals, spans(len(ovals) - 1, 1, 2), table.get("slope", 0.0)
        elif key == "chains":
            for chain in table[key][: 1 if detail == Detail.DISTANT else None]:
                rows = _rows(chain, stride)
                step = 2 if paired and rows[:, 1].any() else 1
                ovals = np.stack([rows, rows * (*MIRROR, 1, 1, 1)][:step], axis=1).reshape(-1, 6)
                yield ovals, spans(max(len(rows) - 1, 1), step, min(2 * step, len(ovals))), 0.0


def _rows(text: str, stride: int = 1) -> Floats:
    """Parse ovals, each as a centre and three semi-axes. A stride thins them, keeping both ends."""
    rows = np.loadtxt([row for row in text.replace(",", "\n").splitlines() if row], ndmin=2)
    rows = rows[[*range(0, len(rows) - 1, stride), -1]]
    return np.c_[rows[:, :3], np.broadcast_to(rows[:, 3:], (len(rows), 3))]


def _marks(lines: list[str]) -> Floats:
    curves = [np.loadtxt(line.split(",")) for line in lines]
    splines = [scipy.interpolate.CubicSpline(np.linspace(0, 1, len(c)), c) for c in curves]
    left = [in_pairs(each(np.linspace(0, 1, FINENESS * len(each.x)))) for each in splines]
    ends = np.concatenate([np.empty((0, 2, 3)), *left, *(each * MIRROR for each in left)])
    return np.concatenate([ends, (ends.mean(axis=1, keepdims=True) - SKULL) * (1, 1.7, 1)], axis=1)


def _stretch(diver: Diver, segment: int) -> Floats:
    """Return the metres for each millimetre of the drawn figure, along x, y and z."""
    tall = diver.height / DRAWN_HEIGHT
    share = read("tissues")["segments"][KINDS[segment]]["girth"]
    girth = 1 + share * (np.sqrt(diver.mass / DRAWN_MASS / tall**3) - 1)
    return tall * np.array([girth, girth, 1]) / 1000


def _fitted(points: Floats, diver: Diver, segment: int) -> Floats:
    """Move points of the drawn figure onto the diver, keeping them beside their limb's joints."""
    limb = segment // 3 * 3 + np.arange(3)
    drawn, own = 1000 * drawn_anatomy("male").rest_joints[limb], build_body(diver).skeleton.joints
    points = points * (MIRROR if RIGHT[segment] else 1)
    stretch, order = _stretch(diver, segment), drawn[:, 2].argsort()
    shifts = (own[limb] - stretch * drawn)[order]
    shift = [np.interp(points[..., 2], drawn[order, 2], each) for each in shifts.T]
    return stretch * points + np.stack(shift, axis=-1)
