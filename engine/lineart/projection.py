"""Projection from the world to a page: x right, y down and depth away from the eye, in pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from divesim.engine.math.arrays import Bools, Floats
from divesim.engine.scene.camera import Camera

# Pixels. Nothing is thinner, so two solids that share a flat face overlap, even seen edge on.
THINNEST = 0.3


@dataclass(frozen=True)
class Projection:
    camera: Camera
    size: tuple[int, int]
    parallel: bool = False  # with no perspective, at the scale of the camera's target

    @cached_property
    def scale(self) -> float:
        """Pixels per metre at the camera's target."""
        return self.camera.focal_length(self.size) / self.camera.distance

    @cached_property
    def axes(self) -> Floats:
        return self.camera.axes

    @cached_property
    def matrix(self) -> Floats:
        """The world-to-page matrix, for homogeneous column vectors.

        The fourth coordinate is a point's distance ahead divided by the target's.
        """
        camera = self.camera
        axes = self.axes * [[1], [-1], [-1]]
        matrix = np.eye(4)
        matrix[:3] = np.c_[axes, -axes @ camera.target]
        if not self.parallel:
            matrix[3] += matrix[2] / camera.distance
        matrix[:3] *= self.scale
        matrix[:2] += np.outer(self.size, matrix[3]) / 2
        return matrix

    def scale_at(self, point: Floats) -> float:
        return self.scale / max(float(self._homogeneous(point)[3]), 1e-3)

    def points(self, points: Floats) -> Floats:
        seen = self._homogeneous(points)
        return seen[..., :3] / seen[..., 3:]

    def in_world(self, points: Floats) -> Floats:
        inverse = np.linalg.inv(self.matrix)
        world = points @ inverse[:, :3].T + inverse[:, 3]
        return world[..., :3] / world[..., 3:]

    def faces(self, points: Floats, normals: Floats) -> Bools:
        """Return whether each surface faces the eye."""
        back = self.axes[2] if self.parallel else self.camera.eye - points
        return np.vecdot(normals, back) > 0

    def ahead(self, segments: Floats) -> tuple[Floats, Bools]:
        """Clip lines (..., 2, 3) near the eye. Return them, and whether any of each is left."""
        clear = self._homogeneous(segments)[..., 3:] - 2 * self._nearest
        cut = (clear < 0) & (clear[..., ::-1, :] > 0)
        share = np.divide(clear, clear - clear[..., ::-1, :], np.zeros_like(clear), where=cut)
        return segments + share * (segments[..., ::-1, :] - segments), clear.max((-1, -2)) > 0

    def ellipsoids(self, centres: Floats, axes: Floats) -> tuple[Floats, Floats, Bools]:
        """Project ellipsoids exactly. Return centres, axes and which are in view.

        The axes are lower triangular, and their first two columns trace the silhouette, with its
        depth.
        """
        middle, spread = self._homogeneous(centres), self.matrix[:, :3] @ axes
        ahead = middle[:, 3] - np.linalg.norm(spread[:, 3], axis=1) > self._nearest
        middle[~ahead], spread[~ahead] = (0, 0, 0, 1), 0
        # The dual quadric is taken about the centre's image, or one far away would lose its size.
        images, depth = middle[:, :3] / middle[:, 3:], spread[:, 3:]
        scale = np.sqrt(middle[:, 3:, None] ** 2 - depth @ depth.mT)
        across = (spread[:, :3] - images[..., None] * depth) / scale
        shift = -across @ depth.mT / scale
        squares = across @ across.mT + shift @ shift.mT
        thinnest = THINNEST**2 + 1e-14 * squares.max(axis=(1, 2), keepdims=True)  # over rounding
        return images + shift[..., 0], np.linalg.cholesky(squares + thinnest * np.eye(3)), ahead

    @property
    def _nearest(self) -> float:
        return 0.0 if self.parallel else self.camera.near / self.camera.distance

    def _homogeneous(self, points: Floats) -> Floats:
        return points @ self.matrix[:, :3].T + self.matrix[:, 3]
