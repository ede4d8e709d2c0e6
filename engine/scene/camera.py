"""The camera component: a target, and the eye's position on a sphere around it."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike
from pyrr import matrix44

from divesim.engine.math.arrays import Floats
from divesim.engine.scene.shapes import unit

UP = np.array([0.0, 0.0, 1.0])
NEAR, FAR = 0.2, 2000.0  # m


@dataclass
class Camera:
    target: Floats = field(default_factory=lambda: np.zeros(3))  # m
    azimuth: float = 0.0  # rad from +x towards +y, of the eye as seen from the target
    elevation: float = 0.0  # rad, likewise
    distance: float = 10.0  # m
    field_of_view: float = math.radians(40)  # across the picture's shorter side
    up: Floats = field(default_factory=UP.copy)
    near: float = NEAR  # m; nothing closer to the eye is drawn

    @property
    def eye(self) -> Floats:
        return self.target + self.distance * self._outward

    @property
    def axes(self) -> Floats:
        """The camera's axes as rows: right, up, and back towards the eye."""
        x, y, z = outward = self._outward
        crossing = np.array([(0, z, -y), (-z, 0, x), (y, -x, 0)])  # np.cross takes far longer
        right = unit(crossing @ self.up)
        return np.array([right, -crossing @ right, outward])

    @property
    def _outward(self) -> Floats:
        level, rise = math.cos(self.elevation), math.sin(self.elevation)
        return np.array([level * math.cos(self.azimuth), level * math.sin(self.azimuth), rise])

    def seen_from(self, eye: ArrayLike) -> "Camera":
        x, y, z = np.subtract(eye, self.target)
        return replace(
            self,
            azimuth=math.atan2(y, x),
            elevation=math.atan2(z, math.hypot(x, y)),
            distance=math.hypot(x, y, z),
        )

    def holding(self, points: Floats, size: tuple[int, int]) -> "Camera":
        """Return this camera at the least distance that keeps all the points in the picture."""
        seen = (points - self.target) @ self.axes.T
        needed = np.abs(seen[:, :2]) * 2 * self.focal_length(size) / size + seen[:, 2:]
        return replace(self, distance=float(needed.max()))

    def focal_length(self, size: tuple[int, int]) -> float:
        """Return the focal length in pixels: the size of a thing as wide as it is far away."""
        return min(size) / 2 / math.tan(self.field_of_view / 2)

    def ray(self, size: tuple[int, int], x: float, y: float) -> Floats:
        """Return the direction through point x, y of the picture, each 0 to 1 from the top left."""
        pixels = np.array([(x - 0.5) * size[0], (0.5 - y) * size[1], -self.focal_length(size)])
        return unit(pixels @ self.axes)

    def matrix(self, size: tuple[int, int]) -> Floats:
        """Return the matrix from world to clip space, for row vectors as in pyrr."""
        width, height = size
        vertical = math.degrees(2 * math.atan(height / 2 / self.focal_length(size)))
        view = matrix44.create_from_matrix33(self.axes.T)
        view[3, :3] = -self.eye @ view[:3, :3]
        lens = matrix44.create_perspective_projection(vertical, width / height, self.near, FAR)
        return view @ lens
