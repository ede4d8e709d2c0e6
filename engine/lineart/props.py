"""Boxes, cylinders, domes and straps as solids."""

from dataclasses import replace

import numpy as np

from divesim.engine.lineart.page import PAPER
from divesim.engine.lineart.projection import Projection
from divesim.engine.lineart.solids import Solids, loose, spans
from divesim.engine.math.arrays import Floats, in_pairs
from divesim.engine.motion import Shape

SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])  # y and z, anticlockwise about x
BOX = np.array([[(x, y, z) for y, z in SQUARE] for x in (-1, 1)])
TINT = 0.25  # the share of its colour that a solid has
CORD, STRAP = 0.015, 0.008  # m; a thinner cylinder is a line, and a thinner box has no edges
STRAP_GROWTH = np.array([0.004, 0, 0.003])  # m each way, so that links meet and show edge on
LINING = 0.9  # the shade inside a dome
DOME_RINGS, DOME_SEAMS = 16, 12


def tinted(colour: Floats, share: float = TINT) -> Floats:
    return PAPER + share * (colour - PAPER)


def solids_of(
    shape: Shape, size: Floats, position: Floats, turns: Floats, colour: Floats, view: Projection
) -> tuple[list[Solids], Floats]:
    """Return a prop's parts as solids, and as lines those too thin for that."""
    axes = turns * size[:, None] / 2
    if shape == "box" and size.min(axis=1).max() < STRAP:
        return [_straps(position, axes + turns * STRAP_GROWTH, colour)], np.empty((0, 2, 3))
    thin = (shape == "cylinder") & (size[:, :2].max(axis=1) < CORD)
    cords = position[thin, None] + axes[thin, None, :, 2] * [[-1], [1]]
    make = _MAKERS[shape]
    parts = zip(position[~thin], axes[~thin], strict=True)
    return [make(centre, own, tinted(colour), view) for centre, own in parts], cords


def prism(sections: Floats, colour: Floats, view: Projection) -> Solids:
    """Build a prism through rectangles (n, 4, 3), each anticlockwise about the way to the next."""
    turned = np.roll(sections, -1, axis=1)
    walls = np.stack([sections[:-1], turned[:-1], turned[1:], sections[1:]], axis=2)
    quads = np.r_[walls.swapaxes(0, 1).reshape(-1, 4, 3), sections[:1, ::-1], sections[-1:]]
    face = np.r_[np.repeat(np.arange(4), len(walls)), 4, 5]
    normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
    shown = view.faces(quads[:, 0], normals - 1e-9 * view.axes[2])  # not if edge on
    return polygons(quads[shown], colour, view, np.diff(face[shown], prepend=-1) > 0)


def polygons(quads: Floats, colour: Floats, view: Projection, hem: np.ndarray) -> Solids:
    """Build one part from flat quads, cutting away what is behind the eye."""
    edges, left = view.ahead(np.stack([quads, np.roll(quads, -1, axis=1)], axis=2))
    spare = edges[np.arange(len(edges)), left.argmax(axis=1)]
    points = np.where(left[..., None, None], edges, spare[:, None]).reshape(-1, 3)
    return loose(points, np.zeros((len(points), 3, 3)), spans(len(quads), 8, 8), colour, hem)


def _box(centre: Floats, axes: Floats, colour: Floats, view: Projection) -> Solids:
    return prism(centre + BOX @ axes.T, colour, view)


def _ellipsoid(centre: Floats, axes: Floats, colour: Floats, _: Projection) -> Solids:
    return loose(centre[None], axes[None], spans(1, 1, 1), colour, np.zeros(1, bool))


def _cylinder(centre: Floats, axes: Floats, colour: Floats, _: Projection) -> Solids:
    ends, rims = centre + np.outer((-1, 1), axes[:, 2]), np.tile(axes * (1, 1, 0), (3, 1, 1))
    # The top has an oval of its own, by which its hem is known.
    span = np.array([(0, 1), (0, 2), (2, 3)])
    return loose(ends[[0, 1, 1]], rims, span, colour, np.array([False, True, True]))


def _dome(centre: Floats, axes: Floats, colour: Floats, _: Projection) -> Solids:
    rise = np.linspace(0, np.pi / 2, DOME_RINGS + 1)
    base, axes = centre - axes[:, 2], axes * (1, 1, 2)
    rings = np.cos(rise)[:, None, None] * axes * (1, 1, 0)
    span = np.r_[[(0, 1)], spans(DOME_RINGS, 1, 2)]
    hem = np.arange(len(span)) == 1
    dome = loose(base + np.outer(np.sin(rise), axes[:, 2]), rings, span, colour, hem)

    around = np.linspace(0, 2 * np.pi, DOME_SEAMS, endpoint=False)
    level, height = np.cos(rise)[:, None], np.sin(rise)[:, None].repeat(DOME_SEAMS, axis=1)
    sphere = np.stack([level * np.cos(around), level * np.sin(around), height], axis=-1)
    seams = in_pairs(sphere).swapaxes(1, 2).reshape(-1, 2, 3)
    normals = seams.mean(axis=1, keepdims=True) @ np.linalg.pinv(axes)
    marks = np.concatenate([base + seams @ axes.T, normals], axis=1)
    dome.colour[0] *= LINING
    return replace(dome, marks=marks, marked=np.zeros(len(marks), int))


def _straps(centres: Floats, axes: Floats, colour: Floats) -> Solids:
    """Build a strap with a part for each link, so a belt can pass in front of and behind a body."""
    count = len(centres)
    points = (centres[:, None] + BOX.reshape(8, 3) @ axes.mT).reshape(-1, 3)
    none = np.zeros(count, bool)
    links = loose(points, np.zeros((len(points), 3, 3)), spans(count, 8, 8), colour, none)
    parent, joint = links.parent.repeat(count), links.joint.repeat(count)
    return replace(links, part=np.arange(count), parent=parent, joint=joint, inked=none)


_MAKERS = {"box": _box, "ellipsoid": _ellipsoid, "cylinder": _cylinder, "dome": _dome}
