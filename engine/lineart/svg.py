"""A page as SVG: paths of straight lines and true arcs, and text that stays text."""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from scipy.spatial import KDTree

from divesim.engine.lineart.page import INK, PAPER, STRAIGHT, Arcs, Drawing, Fills, Strokes
from divesim.engine.math.arrays import Bools, Floats, Ints
from divesim.engine.math.colours import code_of

JOIN = 0.35  # pixels between two strokes that are drawn as one
SLIGHTEST = 0.5  # pixels; an arc with no greater radius is written as a line
_NOT_XML = re.compile("[^\t\n -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def svg(drawings: list[Drawing], size: tuple[int, int], title: str) -> bytes:
    width, height = map(str, size)
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=width, height=height)
    root.set("viewBox", f"0 0 {width} {height}")
    SubElement(root, "title").text = _NOT_XML.sub("", title)
    SubElement(root, "rect", width=width, height=height, fill=code_of(PAPER))
    root.extend(map(_drawing, drawings))
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def _drawing(drawing: Drawing) -> Element:
    x, y, width, height = map(str, (*drawing.corner, *drawing.size))
    frame = Element("svg", x=x, y=y, width=width, height=height)
    tints = SubElement(frame, "g", {"class": "fills"})
    for fills in drawing.fills:
        tints.extend(_fills(fills))
    pen = {"class": "lines", "fill": "none", "stroke-linecap": "round", "stroke-linejoin": "round"}
    lines = SubElement(frame, "g", pen)
    lines.extend(_strokes(strokes) for strokes in drawing.strokes if len(strokes.ends))
    for label in drawing.labels:
        font = {"font-family": "DejaVu Sans, Verdana, sans-serif", "font-size": f"{label.size:.1f}"}
        text = SubElement(frame, "text", font | {"text-anchor": "middle"}, fill=code_of(INK))
        text.set("x", f"{label.middle[0]:.1f}")
        text.set("y", f"{label.middle[1] + 0.35 * label.size:.1f}")  # the baseline
        text.text = _NOT_XML.sub("", label.text)
    return frame


def _fills(fills: Fills) -> Iterator[Element]:
    """Yield the fills' paths. Neighbours of one colour share a path, so that no seam shows."""
    paths = _paths(fills.ends, fills.arcs, np.diff(fills.polygon, prepend=-1) > 0)
    coloured = zip(map(code_of, fills.colours), paths, strict=True)
    for colour, run in groupby(coloured, lambda pair: pair[0]):
        yield Element("path", fill=colour, d="".join(path for _, path in run))


def _strokes(strokes: Strokes) -> Element:
    order, lifted = _chained(strokes.ends[..., :2])
    arcs = strokes.arcs or Arcs(np.full(len(order), STRAIGHT), np.eye(2)[None])
    paths = _paths(strokes.ends[order], Arcs(arcs.quarter[order], arcs.ellipses), lifted)
    pen = {"stroke": code_of(strokes.colour), "stroke-width": f"{strokes.width:.2f}"}
    return Element("path", pen, d="".join(paths))


def _chained(ends: Floats) -> tuple[Ints, Bools]:
    """Return an order in which edges join end to start, and where the pen must be lifted."""
    count = len(ends)
    _, nearest = KDTree(ends[:, 0]).query(ends[:, 1], 4, distance_upper_bound=JOIN)
    followers, free = nearest.tolist(), [True] * count + [False]
    followed = np.isin(np.arange(count), nearest[nearest != np.arange(count)[:, None]])
    order: list[int] = []
    lifted = np.zeros(count + 1, bool)
    for edge in followed.argsort(kind="stable").tolist():
        lifted[len(order)] = True
        while free[edge]:
            free[edge] = False
            order.append(edge)
            edge = next((each for each in followers[edge] if free[each]), count)
    return np.array(order), lifted[:-1]


def _paths(ends: Floats, arcs: Arcs, lifted: Bools) -> list[str]:
    """Return the path data between pen lifts. The chords of one quarter become one arc."""
    quarter = arcs.quarter
    starts = np.flatnonzero(lifted | (quarter == STRAIGHT) | (np.diff(quarter, prepend=-1) != 0))
    stops = np.r_[starts[1:], len(ends)][: len(starts)] - 1
    turns, radii, _ = np.linalg.svd(arcs.ellipses)
    shapes = np.c_[radii, np.degrees(np.arctan2(turns[:, 1, 0], turns[:, 0, 0])) % 180]
    shapes[radii[:, 0] - radii[:, 1] < 1e-3, 2] = 0
    shapes = shapes[quarter[starts] // 4] * (quarter[starts, None] != STRAIGHT)
    rows = np.c_[lifted[starts], ends[starts, 0, :2], ends[stops, 1, :2], shapes].round(2).tolist()
    paths: list[str] = []
    for lift, x0, y0, x, y, major, minor, turn in rows:
        if lift:
            paths.append(f"M{x0} {y0}L{x} {y}" if (x, y) == (x0, y0) else f"M{x0} {y0}")
        if (x, y) != (x0, y0):
            arc = f"A{major} {minor} {turn} 0 1 " if major > SLIGHTEST else "L"
            paths[-1] += f"{arc}{x} {y}"
    return paths
