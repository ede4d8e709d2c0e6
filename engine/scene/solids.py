"""White meshes one metre across, which are scaled and coloured into props and bones."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from divesim.engine.motion import Shape
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import band, box, merge, reverse, unit


def _turned(profile: Sequence[tuple[float, float]], sides: int) -> Mesh:
    """Revolve a profile of (radius, height) points, listed from the bottom up, about z."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    circle = np.c_[np.cos(angles), np.sin(angles), np.zeros_like(angles)]
    rings = [radius * circle + (0, 0, height) for radius, height in profile]
    return merge(band(lower, upper, 1.0) for lower, upper in pairwise(rings))


def _ball() -> Mesh:
    angles = np.linspace(0, np.pi, 11)
    mesh = _turned(list(zip(np.sin(angles) / 2, -np.cos(angles) / 2, strict=True)), 20)
    return replace(mesh, normals=unit(mesh.vertices))


def _dome() -> Mesh:
    """Build a dome with gores of two shades, like a parachute's canopy."""
    angles, gores = np.linspace(0, np.pi / 2, 8), 20
    mesh = _turned(list(zip(np.cos(angles) / 2, np.sin(angles) - 0.5, strict=True)), gores)
    shaded = np.arange(len(mesh.vertices)) // 4 % 2
    mesh = replace(mesh, colours=mesh.colours * (1 - 0.3 * shaded)[:, None])
    return merge([mesh, reverse(mesh)])


SOLIDS: dict[Shape, Mesh] = {
    "box": box(np.full(3, -0.5), np.full(3, 0.5), 1.0),
    "ellipsoid": _ball(),
    "cylinder": _turned([(0, -0.5), (0.5, -0.5), (0.5, 0.5), (0, 0.5)], 24),
    "dome": _dome(),
}
BONE = _turned([(0.15, 0), (0.5, 0.15), (0.15, 1)], 6)  # from the origin, up z
