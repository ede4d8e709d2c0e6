"""A round parachute: a mass at the end of two sets of lines, with a drag that grows as it opens."""

import mujoco
import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import rotate, rotation_between
from divesim.engine.motion import Prop
from divesim.engine.motion.straps import Z, rods, strap
from divesim.engine.scene.shapes import unit
from divesim.game.crash.belts import Poses, Route, located
from divesim.game.crash.scene import Canopy, Point

AIR = 1.2  # kg/m³
STREAMING = 0.01  # of its full drag area, before it opens
# As it is drawn, by eye: its radius when full as a share of its flat diameter, and its rigging.
FULL_RADIUS = 1 / 3
RISER, LINE_WIDTH = 0.6, 0.014  # m
LINES = 20
SHOULDERS = [Point(on="chest", at=(0, side * 0.45, 0.85)) for side in (1, -1)]
WEBBING, CORD = "#d8442a", "#30343a"


class Parachute:
    """A parachute in a MuJoCo model. It starts with taut lines, straight downwind."""

    def __init__(
        self,
        spec: mujoco.MjSpec,
        canopy: Canopy,
        skin_points: list[Floats],
        poses: Poses,
        way: Floats,
    ) -> None:
        self._canopy, self.body = canopy, len(spec.bodies)
        self._come = 0.0  # m through the air
        shoulders = [located(point, skin_points) for point in SHOULDERS]
        self.routes = [
            Route(np.array([body, self.body]), np.array([arm, (0, 0, 0)]), np.zeros((2, 3)))
            for body, arm in shoulders
        ]
        neck = np.mean([poses[0][at] + rotate(poses[1][at], arm) for at, arm in shoulders], axis=0)
        mass = spec.worldbody.add_body(
            pos=neck - canopy.lines * way,
            ipos=(0, 0, 0),
            mass=canopy.mass,
            inertia=(1, 1, 1),
            explicitinertial=True,
        )
        for axis in np.eye(3):
            mass.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE, axis=axis)

    def drag(self, velocity: Floats, step: float) -> Floats:
        """Return the drag force for one step, limited so that it can at most stop the canopy."""
        canopy, speed = self._canopy, float(np.linalg.norm(velocity))
        self._come += speed * step
        area = canopy.drag * np.pi * canopy.diameter**2 / 4 * self._opened(self._come)
        damping = AIR * area * speed / 2
        return -velocity * damping / (1 + damping * step / canopy.mass)

    def props(self, poses: Poses) -> list[Prop]:
        hem, flat = poses[0][:, self.body], self._canopy.diameter
        come = np.r_[0, np.cumsum(np.linalg.norm(np.diff(hem, axis=0), axis=1))]
        radius = FULL_RADIUS * flat * np.sqrt(self._opened(come))
        height = np.sqrt(2 * (flat / np.pi) ** 2 - radius**2)  # so that the cloth keeps its length
        shoulders = np.stack([route.points(poses)[:, 0] for route in self.routes], axis=1)
        outward = unit(hem - shoulders.mean(axis=1))
        turn = rotation_between(Z, outward)[:, None]
        size = np.c_[2 * radius, 2 * radius, height][:, None]
        middle = (hem + outward * height[:, None] / 2)[:, None]
        dome = Prop("canopy", size[-1], middle, turn, "dome", self._canopy.colour, size / size[-1])

        links = shoulders + RISER * unit(hem[:, None] - shoulders)
        around = np.arange(LINES) * 2 * np.pi / LINES
        ring = np.c_[np.cos(around), np.sin(around), np.zeros(LINES)]
        tops = hem[:, None] + rotate(turn, radius[:, None, None] * ring)
        lines = rods("lines", links[:, np.arange(LINES) * 2 // LINES], tops, LINE_WIDTH, CORD)
        across = np.cross(shoulders[:, :1] - shoulders[:, 1:], outward[:, None])
        risers = [
            strap(f"{side} riser", np.stack([shoulders, links], axis=2)[:, at], across, WEBBING)
            for at, side in enumerate(("left", "right"))
        ]
        return [dome, lines, *risers]

    def _opened(self, come: Floats | float) -> Floats:
        """Return the share of the full drag area that is open after travelling this many metres."""
        return STREAMING + (1 - STREAMING) * np.minimum(come / self._canopy.filling, 1) ** 2
