"""Simple solids as meshes, and ways to put them together.

`box`, `tube` and `card` make many at once when they are given rows of points.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.math.arrays import Floats
from divesim.engine.scene import Mesh, Pixels

QUAD = np.array([[0, 1, 2], [0, 2, 3]])
NO_JOINTS = 0.5  # a uv in the middle of a tile
# Which corner, low or high on each axis, each face of a box runs through.
BOX_FACES = np.array(
    [
        [[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]],
        [[0, 0, 0], [0, 1, 0], [1, 1, 0], [1, 0, 0]],
        [[1, 0, 0], [1, 1, 0], [1, 1, 1], [1, 0, 1]],
        [[0, 0, 0], [0, 0, 1], [0, 1, 1], [0, 1, 0]],
        [[0, 1, 0], [0, 1, 1], [1, 1, 1], [1, 1, 0]],
        [[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1]],
    ]
)


def unit(vectors: Floats) -> Floats:
    """Normalise vectors to length 1. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def quads(corners: ArrayLike, colour: ArrayLike) -> Mesh:
    """Build flat four-sided faces from corners of shape (faces, 4, 3)."""
    faces = np.asarray(corners, dtype=float).reshape(-1, 4, 3)
    normals = unit(np.cross(faces[:, 2] - faces[:, 0], faces[:, 3] - faces[:, 1]))
    count = 4 * len(faces)
    return Mesh(
        vertices=faces.reshape(count, 3),
        normals=normals.repeat(4, axis=0),
        colours=np.broadcast_to(colour, faces.shape).reshape(count, 3),
        uv=np.full((count, 2), NO_JOINTS),
        triangles=(np.arange(0, count, 4)[:, None, None] + QUAD).reshape(-1, 3),
    )


def box(low: ArrayLike, high: ArrayLike, colour: ArrayLike) -> Mesh:
    low, high = (np.asarray(corner)[..., None, None, :] for corner in (low, high))
    return quads(np.where(BOX_FACES, high, low), colour)


def band(lower: ArrayLike, upper: ArrayLike, colour: ArrayLike) -> Mesh:
    """Build the faces between two lines of points, which run left to right from the front."""
    below, above = np.asarray(lower), np.asarray(upper)
    return quads(np.stack([below[:-1], below[1:], above[1:], above[:-1]], axis=1), colour)


def tube(
    start: ArrayLike, end: ArrayLike, radius: float, colour: ArrayLike, sides: int = 6
) -> Mesh:
    """Build a smooth open-ended cylinder."""
    ends = np.stack(np.broadcast_arrays(start, end), axis=-2).reshape(-1, 2, 3)
    along = unit(ends[:, 1] - ends[:, 0])
    first = unit(np.cross(along, np.eye(3)[np.abs(along).argmin(axis=1)]))
    angles = 2 * np.pi / sides * (np.arange(sides)[:, None] + [0, 1, 1, 0])
    outward = np.einsum(
        "afc,atx->tfcx", [np.cos(angles), np.sin(angles)], [first, np.cross(along, first)]
    )
    mesh = quads(ends[:, None, [0, 0, 1, 1]] + radius * outward, colour)
    return replace(mesh, normals=outward.reshape(-1, 3))


def card(
    left: ArrayLike,
    right: ArrayLike,
    height: ArrayLike,
    across: ArrayLike = (0, 1),
    down: ArrayLike = (0, 1),
    tint: ArrayLike = 1.0,
) -> Mesh:
    """Build an upright face from left to right, showing spans `across` and `down` of a picture."""
    left, right, up = np.broadcast_arrays(left, right, np.multiply.outer(height, (0, 0, 1)))
    faces = quads(np.stack([left, right, right + up, left + up], axis=-2), tint)
    return pictured(faces, across, down)


def pictured(faces: Mesh, across: ArrayLike = (0, 1), down: ArrayLike = (0, 1)) -> Mesh:
    """Map a span of a picture's width, left to right, and of its height onto each quad."""
    uv = np.empty((len(faces.uv) // 4, 4, 2))
    uv[..., 0] = np.take(across, [0, 1, 1, 0], axis=-1)
    uv[..., 1] = np.take(down, [1, 1, 0, 0], axis=-1)
    return replace(faces, uv=uv.reshape(-1, 2))


def reverse(mesh: Mesh) -> Mesh:
    """Flip a mesh's faces, so that they are seen from behind."""
    return replace(mesh, normals=-mesh.normals, triangles=mesh.triangles[:, ::-1])


def smooth(mesh: Mesh) -> Mesh:
    """Blend a band's normals from each face to the next."""
    faces = mesh.normals[::4]
    padded = np.concatenate([faces[:1], faces, faces[-1:]])
    seams = unit(padded[:-1] + padded[1:])
    corners = np.stack([seams[:-1], seams[1:], seams[1:], seams[:-1]], axis=1)
    return replace(mesh, normals=corners.reshape(-1, 3))


def tiled(mesh: Mesh, size: float) -> Mesh:
    """Give a mesh tile joints `size` apart, along the two axes nearest to each face's plane."""
    in_plane = np.array([[1, 2], [0, 2], [0, 1]])[np.abs(mesh.normals).argmax(axis=1)]
    return replace(mesh, uv=np.take_along_axis(mesh.vertices, in_plane, axis=1) / size)


def placed(mesh: Mesh, turn: float, offset: ArrayLike) -> Mesh:
    """Rotate a mesh about z by `turn` radians, then move it by `offset`."""
    cos, sin = np.cos(turn), np.sin(turn)
    rotation = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    return replace(
        mesh, vertices=mesh.vertices @ rotation + offset, normals=mesh.normals @ rotation
    )


def merge(
    meshes: Iterable[Mesh],
    picture: Pixels | None = None,
    casts_shadow: bool = False,
    glow: float = 0.0,
    reflected: bool = True,
) -> Mesh:
    parts = list(meshes)
    starts = np.cumsum([0] + [len(part.vertices) for part in parts[:-1]])
    return Mesh(
        vertices=np.concatenate([part.vertices for part in parts]),
        normals=np.concatenate([part.normals for part in parts]),
        colours=np.concatenate([part.colours for part in parts]),
        uv=np.concatenate([part.uv for part in parts]),
        triangles=np.concatenate(
            [part.triangles + start for part, start in zip(parts, starts, strict=True)]
        ),
        picture=picture,
        casts_shadow=casts_shadow,
        glow=glow,
        reflected=reflected,
    )
