"""A point of view, from which one pass is drawn."""

from dataclasses import dataclass, replace

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.render.programs import Programs
from divesim.engine.render.resources import Target
from divesim.engine.scene.camera import Camera

Plane = tuple[float, float, float, float]  # keeps the points for which a x + b y + c z + d > 0
EVERYWHERE: Plane = (0, 0, 0, 1)


@dataclass(frozen=True)
class View:
    target: Target
    to_clip: Floats
    eye: Floats
    focal_length: float  # in the target's pixels
    kept: Plane = EVERYWHERE
    mirrored: bool = False

    @classmethod
    def of(cls, camera: Camera, target: Target) -> "View":
        return cls(target, camera.matrix(target.size), camera.eye, camera.focal_length(target.size))

    def into(self, target: Target, kept: Plane, stretch: float) -> "View":
        """Return this view for another target, with the world's heights scaled by `stretch`."""
        return replace(
            self,
            target=target,
            to_clip=np.diag([1, 1, stretch, 1]) @ self.to_clip,
            eye=self.eye / (1, 1, np.sign(stretch)),
            focal_length=self.focal_length * target.size[1] / self.target.size[1],
            kept=kept,
            mirrored=stretch < 0,
        )

    def use(self, programs: Programs) -> None:
        self.target.framebuffer.use()
        programs.context.front_face = "cw" if self.mirrored else "ccw"
        programs.set(
            to_clip=self.to_clip,
            eye=self.eye,
            kept=self.kept,
            screen_size=self.target.size,
            focal_length=self.focal_length,
        )

    def covering(self, points: Floats, radius: float) -> tuple[int, int, int, int]:
        """Return the pixel box (left, bottom, width, height) around spheres at these points."""
        if not len(points):
            return (0, 0, 0, 0)
        size = np.array(self.target.size)
        x, y, _, w = self.to_clip[:3].T @ points.T + self.to_clip[3, :, None]
        if w.min() <= radius:  # at the eye, or behind it
            return (0, 0, *self.target.size)
        middles, reach = (
            (0.5 + 0.5 * np.array([x, y]) / w) * size[:, None],
            radius * self.focal_length / w,
        )
        ends = np.clip([(middles - reach).min(axis=1), (middles + reach).max(axis=1)], 0, size)
        (left, bottom), (right, top) = np.rint(ends).astype(int).tolist()
        return (left, bottom, right - left, top - bottom)

    def outside(self, boxes: Floats) -> Floats:
        """Return how far outside the view each box is, in metres; negative if a part may show.

        `boxes` holds the low and the high corner of each, as (..., 2, 3).
        """
        x, y, _, w = self.to_clip.T
        planes = np.array([w + x, w - x, w + y, w - y, w, self.kept])
        normals, offsets = planes[:, :3], planes[:, 3]
        inside = boxes[..., 1, :] @ np.maximum(normals, 0).T + offsets
        inside += boxes[..., 0, :] @ np.minimum(normals, 0).T
        return -(inside / (np.linalg.norm(normals, axis=1) + 1e-12)).min(axis=-1)


def corners_of(box: Floats) -> Floats:
    return box[np.indices((2, 2, 2)).reshape(3, 8).T, np.arange(3)]


def box_about(points: Floats) -> Floats:
    columns = np.ascontiguousarray(points.T)  # NumPy is slow to reduce along a long first axis
    return np.array([columns.min(axis=1), columns.max(axis=1)])
