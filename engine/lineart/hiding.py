"""Hidden-line removal.

Of two parts that overlap on the page, one is wholly in front. So a thigh pressed into the chest
keeps its whole outline, as an artist would draw it, where a depth test would break it up.
"""

import heapq
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from divesim.engine.lineart.page import INK, STRAIGHT, Arcs, Fills, Strokes
from divesim.engine.lineart.projection import Projection
from divesim.engine.lineart.silhouettes import Silhouettes, silhouettes_of
from divesim.engine.lineart.solids import Solids
from divesim.engine.math.arrays import Bools, Floats, Ints

TIE = 0.02  # m; of two parts nearer in depth than this, the later is in front
ALIKE = 0.1  # colours that differ by more keep the line between them, even at a joint
MARK = -1  # the piece number given to a line that is not part of a silhouette
CRUMB = 0.3  # pixels; what a cut leaves of a line is dropped if it is shorter


class Traced(NamedTuple):
    fills: Fills
    outline: Strokes
    trims: list[Strokes]  # the edges of parts that are not inked, in their own colours
    seen: Silhouettes


def trace(solids: Solids, view: Projection, width: float) -> Traced:
    seen = silhouettes_of(solids, view)
    ends, quarter, part, source = _lines(solids, view, seen)
    colour = solids.colour[source]
    parts = len(solids.parent)
    lines, pieces = (each.searchsorted(np.arange(parts + 1)) for each in (part, seen.part))
    everything = np.tile((0, len(seen.part)), (parts, 1))
    tasks = np.c_[lines[:-1], lines[1:], everything, pieces[:-1], pieces[1:]]
    line, piece, shares = seen.crossings(ends, tasks, exhaustive=True)

    own, other = part[line], seen.part[piece]
    pairs, pair = np.unique(
        np.minimum(own, other) * parts + np.maximum(own, other), return_inverse=True
    )
    within = _between(ends[line], shares)
    behind = seen.behind(within, piece).mean(axis=1)
    lead = np.sign(other - own) * behind + TIE * view.scale
    leads = np.bincount(pair, lead * _lengths(within))  # above 0 if the later is in front
    in_front = (leads[pair] > 0) == (own > other)

    child = np.where(solids.parent[own] == other, own, other)
    contrast = np.abs(colour[line] - solids.colour[seen.source[piece]]).max(axis=1)
    joined = in_front & (solids.parent[child] == own + other - child) & (contrast < ALIKE)
    joint = solids.joint[child[joined]]
    near = _in_oval(ends[line[joined]], seen.centres[joint], seen.axes[joint])
    shares[joined] = np.clip(near, shares[joined, :1], shares[joined, 1:])
    cut = np.where(source[line] == MARK, ~in_front & (behind > 0), joined | ~in_front)
    ends, kept = _uncut(ends, line[cut], shares[cut])

    edges = Strokes(ends, INK, width, Arcs(quarter[kept], seen.axes[:, :2, :2]))
    inked, colour = solids.inked[part[kept]], colour[kept]
    trims = [
        replace(edges.where(~inked & (colour == each).all(axis=1)), colour=each)
        for each in np.unique(colour[~inked], axis=0)
    ]
    order = _back_to_front(parts, pairs // parts, pairs % parts, leads.astype(float))
    return Traced(_fills(solids, seen, order), edges.where(inked), trims, seen)


def visible_lines(segments: Floats, view: Projection, seen: Silhouettes) -> tuple[Floats, Ints]:
    """Return the visible parts of 3D lines on the page, and the line that each came from."""
    segments, left = view.ahead(segments)
    ends, lines = view.points(segments[left]), np.arange(left.sum())
    tasks = np.c_[lines, lines + 1, np.tile((0, len(seen.part), 0, 0), (len(lines), 1))]
    line, piece, shares = seen.crossings(ends, tasks, exhaustive=True)
    start, end = seen.behind(ends[line], piece).T - 1e-3  # one on a face shows
    through = start / np.where(start == end, 1, start - end)
    beyond = np.c_[np.where(start > 0, 0, through), np.where(end > 0, 1, through)]
    ends, kept = _uncut(ends, line, np.clip(beyond, shares[:, :1], shares[:, 1:]))
    return ends, np.flatnonzero(left)[kept]


def flat_fills(solids: Solids, view: Projection) -> Fills:
    """Return the solids' fills with no outlines, in order of part."""
    return _fills(solids, silhouettes_of(solids, view), np.arange(len(solids.parent)))


def _lines(solids: Solids, view: Projection, seen: Silhouettes) -> tuple[Floats, Ints, Ints, Ints]:
    """Return each part's lines as if it were alone, with the quarter, part and piece of each."""
    pieces = np.arange(len(seen.part))
    stops = seen.part.searchsorted(seen.part, side="right")
    tasks = np.c_[seen.firsts[:-1], seen.firsts[1:], seen.layer, stops, pieces, pieces + 1]
    line, _, shares = seen.crossings(seen.ends, tasks, exhaustive=False)
    ends, kept = _uncut(seen.ends, line, shares)

    marks, shown = view.ahead(solids.marks[:, :2])
    shown &= view.faces(marks.mean(axis=1), solids.marks[:, 2]) & np.isin(solids.marked, seen.part)
    part = np.r_[seen.part[seen.piece[kept]], solids.marked[shown]]
    quarter = np.r_[seen.quarter[kept], np.full(shown.sum(), STRAIGHT)]
    source = np.r_[seen.source[seen.piece[kept]], np.full(shown.sum(), MARK)]
    ends, order = np.r_[ends, view.points(marks[shown])], part.argsort(kind="stable")
    return ends[order], quarter[order], part[order], source[order]


def _uncut(ends: Floats, line: Ints, shares: Floats) -> tuple[Floats, Ints]:
    """Cut these shares out of lines. Return the remaining bits, and the line each came from."""
    # Lay all lines on one axis, where line n runs from 2n to 2n + 1.
    whole: Bools = np.ones(len(ends), bool)
    whole[line[shares[:, 1] - shares[:, 0] == 1]] = False
    real = whole[line] & (shares[:, 0] < shares[:, 1])
    left = 2.0 * np.flatnonzero(whole)
    gaps = np.c_[np.r_[-1, left + 1], np.r_[left, np.inf]]
    cuts = np.r_[shares[real] + 2 * line[real, None], gaps]
    cuts = cuts[cuts[:, 0].argsort()]
    bits = np.c_[np.maximum.accumulate(cuts[:-1, 1]), cuts[1:, 0]]
    bits = bits[bits[:, 0] < bits[:, 1]]
    kept = (bits[:, 0] // 2).astype(int)
    remains = _between(ends[kept], bits - 2 * kept[:, None])
    worthy = _lengths(remains) > np.where(bits[:, 1] - bits[:, 0] == 1, 1e-3, CRUMB)
    return remains[worthy], kept[worthy]


def _between(ends: Floats, shares: Floats) -> Floats:
    return ends[:, :1] + shares[..., None] * (ends[:, 1:] - ends[:, :1])


def _lengths(ends: Floats) -> Floats:
    return np.hypot(*(ends[:, 1, :2] - ends[:, 0, :2]).T)


def _in_oval(ends: Floats, centres: Floats, axes: Floats) -> Floats:
    """Return the shares at which each line enters and leaves an ellipsoid; equal if it misses."""
    start, end = np.linalg.solve(axes, (ends - centres[:, None]).mT).transpose(2, 0, 1)
    along = end - start
    square = np.vecdot(along, along) + 1e-18
    nearest = -np.vecdot(start, along) / square
    half = np.sqrt(np.maximum(nearest**2 + (1 - np.vecdot(start, start)) / square, 0))
    return np.c_[nearest - half, nearest + half]


def _back_to_front(count: int, earlier: Ints, later: Ints, leads: Floats) -> Ints:
    """Return each part's place in painting order, breaking cycles where least overlap is lost."""
    back, front = np.where(leads > 0, (earlier, later), (later, earlier))
    weights = np.ceil(np.abs(leads)).astype(int)
    covering = defaultdict(list)
    for under, over, weight in zip(back.tolist(), front.tolist(), weights.tolist(), strict=True):
        covering[under].append((over, weight))
    waits = np.bincount(front, weights, count).tolist()  # for what it covers that is not painted
    queue = sorted(zip(waits, range(count), strict=True))
    places: dict[int, int] = {}
    while queue:
        _, part = heapq.heappop(queue)
        if part not in places:
            places[part] = len(places)
            for over, weight in covering[part]:
                waits[over] -= weight
                heapq.heappush(queue, (waits[over], over))
    return np.array([places[part] for part in range(count)])


def _fills(solids: Solids, seen: Silhouettes, order: Ints) -> Fills:
    pieces = order[seen.part].argsort(kind="stable")
    counts = np.diff(seen.firsts)[pieces]
    polygon = np.repeat(np.arange(len(pieces)), counts)
    edges = np.arange(len(polygon)) + (seen.firsts[pieces] - counts.cumsum() + counts)[polygon]
    arcs = Arcs(seen.quarter[edges], seen.axes[:, :2, :2])
    return Fills(seen.ends[edges], polygon, solids.colour[seen.source[pieces]], arcs)
