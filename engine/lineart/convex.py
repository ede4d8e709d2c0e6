"""The two inner loops: tracing the hull of some ellipses, and finding the lines that cross it."""

import math

import numpy as np

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.runtime.kernels import kernel

SAG = 0.05  # pixels between an arc and the chords that approximate it
MARGIN = 1e-4  # pixels; a line that is no deeper than this in a hull is on its edge
DIRECTIONS, HALVINGS = 24, 18  # in the search for where a hull passes to the next ellipse


@kernel
def trace(centres: Floats, axes: Floats, span: Ints) -> tuple[Floats, Ints, Ints]:
    """Trace silhouettes. Return their corners, each edge's quarter and each piece's first edge.

    The ovals are as `Projection.ellipsoids` gives them, and the quarters as `Arcs` takes them.
    """
    corners = [(0.0, 0.0, 0.0, 0.0) for _ in range(0)]
    firsts = np.zeros(len(span) + 1, np.int64)
    for piece in range(len(span)):
        first, stop = span[piece, 0], span[piece, 1]
        began = angle = 0.0
        oval = _outermost(centres, axes, first, stop, angle)
        for step in range(1, DIRECTIONS + 1):
            end = math.tau * step / DIRECTIONS
            while _outermost(centres, axes, first, stop, end) != oval:
                after = end
                for _ in range(HALVINGS):
                    middle = (angle + after) / 2
                    if _outermost(centres, axes, first, stop, middle) == oval:
                        angle = middle
                    else:
                        after = middle
                _add_arc(corners, centres, axes, oval, began, after)
                began = angle = after
                oval = _outermost(centres, axes, first, stop, after)
            angle = end
        _add_arc(corners, centres, axes, oval, began, angle)
        firsts[piece + 1] = len(corners)

    points, quarters = np.empty((len(corners), 3)), np.empty(len(corners), np.int64)
    for at in range(len(corners)):
        points[at, 0], points[at, 1], points[at, 2], quarters[at] = corners[at]
    return points, quarters, firsts


@kernel
def _outermost(centres: Floats, axes: Floats, first: int, stop: int, angle: float) -> int:
    x, y = math.cos(angle), math.sin(angle)
    best, farthest = first, -math.inf
    for oval in range(first, stop):
        u, v = axes[oval, 0, 0] * x + axes[oval, 1, 0] * y, axes[oval, 1, 1] * y
        reach = centres[oval, 0] * x + centres[oval, 1] * y + math.sqrt(u * u + v * v)
        if reach > farthest:
            best, farthest = oval, reach
    return best


@kernel
def _parameter(axes: Floats, oval: int, angle: float) -> float:
    """Return the parameter at which an ellipse's normal has this angle. It rises with the angle."""
    x, y = math.cos(angle), math.sin(angle)
    u, v = axes[oval, 0, 0] * x + axes[oval, 1, 0] * y, axes[oval, 1, 1] * y
    return angle + math.atan2(x * v - y * u, x * u + y * v)


@kernel
def _add_arc(
    corners: list, centres: Floats, axes: Floats, oval: int, began: float, ended: float
) -> None:
    radius = math.hypot(max(axes[oval, 0, 0], axes[oval, 1, 1]), axes[oval, 1, 0])
    chords = math.ceil(math.pi / 2 * math.sqrt(radius / (8 * SAG)))  # in a quarter
    step = math.pi / 2 / chords
    start, end = _parameter(axes, oval, began), _parameter(axes, oval, ended)
    last = math.ceil(end / step)
    for at in range(math.floor(start / step), last + 1):
        turn = min(max(at * step, start), end)
        u, v = math.cos(turn), math.sin(turn)
        x = centres[oval, 0] + axes[oval, 0, 0] * u
        y = centres[oval, 1] + axes[oval, 1, 0] * u + axes[oval, 1, 1] * v
        depth = centres[oval, 2] + axes[oval, 2, 0] * u + axes[oval, 2, 1] * v
        corners.append((x, y, depth, -1.0 if at == last else 4.0 * oval + at // chords % 4))


@kernel
def crossings(
    ends: Floats, tasks: Ints, sides: Floats, firsts: Ints, boxes: Floats, exhaustive: bool
) -> tuple[Ints, Floats]:
    """Return the (line, piece) pairs that cross, and the shares at which each enters and leaves.

    A task is three ranges: of lines, of pieces to try them on, and of pieces to leave out.
    Inside a piece, a x + b y + c > 0 for each of its `sides`. Unless the search is exhaustive, it
    leaves a line as soon as one piece holds all of it.
    """
    found = [(0, 0, 0.0, 0.0) for _ in range(0)]
    near = np.empty(len(boxes), np.int64)
    for task in range(len(tasks)):
        box = math.inf, math.inf, -math.inf, -math.inf
        for line in range(tasks[task, 0], tasks[task, 1]):
            box = _widened(box, ends, line)
        count = 0
        for piece in range(tasks[task, 2], tasks[task, 3]):
            if _meet(box, boxes, piece) and not tasks[task, 4] <= piece < tasks[task, 5]:
                near[count] = piece
                count += 1
        for line in range(tasks[task, 0], tasks[task, 1]):
            box = _widened((math.inf, math.inf, -math.inf, -math.inf), ends, line)
            for at in range(count):
                piece = near[at]
                if _meet(box, boxes, piece):
                    enters, leaves = _inside(ends, line, sides, firsts[piece], firsts[piece + 1])
                    if enters < leaves:
                        found.append((line, piece, enters, leaves))
                    if leaves - enters == 1 and not exhaustive:
                        break

    pairs, shares = np.empty((len(found), 2), np.int64), np.empty((len(found), 2))
    for at in range(len(found)):
        pairs[at, 0], pairs[at, 1], shares[at, 0], shares[at, 1] = found[at]
    return pairs, shares


@kernel
def _widened(box: tuple, ends: Floats, line: int) -> tuple:
    x0, y0, x1, y1 = ends[line, 0, 0], ends[line, 0, 1], ends[line, 1, 0], ends[line, 1, 1]
    return min(box[0], x0, x1), min(box[1], y0, y1), max(box[2], x0, x1), max(box[3], y0, y1)


@kernel
def _meet(box: tuple, boxes: Floats, piece: int) -> bool:
    across = box[0] < boxes[piece, 2] and box[2] > boxes[piece, 0]
    return across and box[1] < boxes[piece, 3] and box[3] > boxes[piece, 1]


@kernel
def _inside(ends: Floats, line: int, sides: Floats, first: int, stop: int) -> tuple[float, float]:
    """Clip a line to a convex piece (Cyrus-Beck). Return the shares where it enters and leaves."""
    x0, y0, x1, y1 = ends[line, 0, 0], ends[line, 0, 1], ends[line, 1, 0], ends[line, 1, 1]
    enters, leaves = 0.0, 1.0
    for side in range(first, stop):
        a, b, c = sides[side, 0], sides[side, 1], sides[side, 2] - MARGIN
        start, end = a * x0 + b * y0 + c, a * x1 + b * y1 + c
        if start <= 0 and end <= 0:
            return 0.0, 0.0
        if start < 0:
            enters = max(enters, start / (start - end))
        elif end < 0:
            leaves = min(leaves, start / (start - end))
    return enters, leaves
