"""The director, which aims the camera: a named shot of one performer, as the viewer moved it."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.motion import Motion
from divesim.engine.scene.camera import Camera
from divesim.game.apparatus.pool import Pool
from divesim.game.motion.performers import is_team
from divesim.game.motion.settings import CrashSite, setting_of
from divesim.game.viewing.shots import FIXED, SHOTS, crash_shot
from divesim.game.viewing.style import Style
from divesim.game.viewing.subject import Take

CAMERAS = tuple(SHOTS)
LOWEST_EYE = 0.5  # m above the water or the ground
WALL = 0.4  # m that an eye under water keeps from the basin and the surface
STEEPEST = math.radians(89)
ZOOM_RANGE = (0.05, 5.0)


@dataclass
class Director:
    shot: str = CAMERAS[0]
    performer: int = 0  # the one that is followed
    style: Style | None = None  # None for the one that suits the motion
    turn: float = 0.0  # rad
    tilt: float = 0.0  # rad
    zoom: float = 1.0  # the shot's distance is multiplied by this
    shift: Floats = field(default_factory=lambda: np.zeros(3))  # m
    _drag: Floats = field(default_factory=lambda: np.zeros((2, 3)))  # m for a pan of 1 each way

    def style_for(self, motion: Motion) -> Style:
        setting = setting_of(motion)
        usual = setting.style if isinstance(setting, CrashSite) else None
        return Style(self.style or usual or Style.SKIN)

    def cut_to(self, shot: str) -> None:
        self.shot, self.turn, self.tilt, self.zoom, self.shift = shot, 0.0, 0.0, 1.0, np.zeros(3)

    def follow(self, performer: int) -> None:
        self.performer, self.shift = performer, np.zeros(3)
        if self.shot in FIXED:
            self.cut_to("follow")

    def orbit(self, turn: float, tilt: float) -> None:
        self.turn += turn
        self.tilt += tilt

    def dolly(self, factor: float) -> None:
        self.zoom = float(np.clip(self.zoom * factor, *ZOOM_RANGE))

    def pan(self, right: float, up: float) -> None:
        """Move the scene by these shares of the picture's height."""
        self.shift = self.shift - (right, up) @ self._drag

    def aim(self, take: Take) -> Camera:
        """Return the camera for a frame: the shot, with the viewer's orbit, zoom and pan."""
        if self.shot == "eyes":
            return SHOTS[self.shot](take)
        crash = take.subject.crash
        shot = crash_shot(self.shot, take) if crash else SHOTS[self.shot](take)
        camera = replace(
            shot,
            target=shot.target + self.shift,
            azimuth=shot.azimuth + self.turn,
            elevation=float(np.clip(shot.elevation + self.tilt, -STEEPEST, STEEPEST)),
            distance=shot.distance * self.zoom,
        )
        self.tilt = camera.elevation - shot.elevation  # discard any drag past the pole
        pool = take.subject.pool
        if pool and self.shot == "underwater":
            camera = camera.seen_from(_in_basin(camera.eye, pool))
        elif not (pool and self.shot == "orbit" and _is_in_basin(camera.eye, pool)):
            floor = crash.floor if crash else 0
            lowest = floor + LOWEST_EYE * (1 if pool else take.subject.scale)
            camera = camera.seen_from(np.maximum(camera.eye, (-np.inf, -np.inf, lowest)))
        self._drag = (
            camera.axes[:2] * camera.distance * take.size[1] / camera.focal_length(take.size)
        )
        return camera


def usual_shot(motion: Motion) -> str:
    """Return the default shot. A team gets the wide one, as following one misses the rest."""
    return "wide" if is_team(motion) else CAMERAS[0]


def _in_basin(point: Floats, pool: Pool) -> Floats:
    low, high = np.array(pool.corners)
    return np.clip(point, low + WALL, high - WALL)


def _is_in_basin(point: Floats, pool: Pool) -> bool:
    return bool((_in_basin(point, pool) == point).all())
