"""The performer that a camera follows: its smoothed path, and where it meets the water."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy.ndimage import gaussian_filter1d

from divesim.engine.ecs.bodies import Figure
from divesim.engine.math.arrays import Floats
from divesim.engine.math.curves import smoothstep
from divesim.engine.motion import Motion, Performer, kinematics
from divesim.engine.scene.camera import Camera
from divesim.game.apparatus.pool import Pool
from divesim.game.motion.settings import BALL, CrashSite, Gridiron, Poolside, setting_of

REACH = 1.1  # m from the mass centre to the farthest segment, of the figure that the shots suit
STEADYING, SLACK = 0.5, 0.35  # s over which a shot evens out a path, and m that it may trail by
RATE = 25  # points a second on that path
BOBBING = 1.5  # m/s; to go under more slowly than this is no entry
SPRAY = 0.22  # m of height for each m/s of an entry


class Subject:
    """A performer's path, size and entries over a whole motion, from which shots are composed."""

    def __init__(self, motion: Motion, performer: Performer) -> None:
        self.motion, self.performer = motion, performer
        setting = setting_of(motion)
        self.pool: Pool | None = setting.pool if isinstance(setting, Poolside) else None
        self.crash = setting if isinstance(setting, CrashSite) else None
        self.on_field = isinstance(setting, Gridiron)
        self.centre = kinematics.mass_centre(performer)
        self._times = np.arange(motion.time[0], motion.time[-1] + 1 / RATE, 1 / RATE)
        frames = motion.time.searchsorted(self._times).clip(max=len(motion.time) - 1)
        arms = performer.position[frames] - self.centre[frames, None]
        self.scale = max(float(np.linalg.norm(arms, axis=2).max()) / REACH, 0.25)
        self._steady = self._smoothed(self.centre)
        balls = (prop.position[:, 0] for prop in motion.props if prop.name == BALL)
        self._play = self._smoothed(next(balls, self.centre))
        self.heading = 0.0 if self.pool or self.on_field else self._travel()
        height = self.centre[:, 2]
        self._falling = -np.diff(height) / np.diff(motion.time)  # m/s
        under = (height[:-1] >= 0) & (height[1:] < 0) & (self._falling > BOBBING)
        self._entries = np.flatnonzero(under & bool(self.pool))  # frames

    @cached_property
    def corners(self) -> Floats:
        """The corners of the box in which all performers move, above the water or the ground."""
        if self.crash:
            return np.vstack([self.focus(moment) for moment in self._times])
        performers = self.motion.performers
        low = np.min([each.position.min(axis=(0, 1)) for each in performers], axis=0)
        high = np.max([each.position.max(axis=(0, 1)) for each in performers], axis=0)
        low, high = low - 0.3 * self.scale, high + 0.3 * self.scale
        low[2], high[2] = (-0.5 if self.pool else 0.0), max(high[2], self.scale)
        return np.array(list(product(*zip(low, high, strict=True))))

    def focus(self, moment: float) -> Floats:
        """Return the corners of the box that the cameras hold in a crash."""
        assert self.crash
        box = np.array(list(product(*zip(*self.crash.focus, strict=True))))
        return box + self.crash.travels * (self.motion.sample(self.centre, moment) - self.centre[0])

    def steady(self, moment: float) -> Floats:
        """Return the smoothed mass centre. It looks ahead, so a shot can start a move early."""
        return self._along(self._steady, moment)

    def play(self, moment: float) -> Floats:
        """Return the ball's smoothed position, or the mass centre's if there is no ball."""
        return self._along(self._play, moment)

    def tracked(self, moment: float) -> Floats:
        """Return the mass centre, with most of its bobbing and swaying removed."""
        centre, slack = self.motion.sample(self.centre, moment), SLACK * self.scale
        return centre - slack * np.tanh((centre - self.steady(moment)) / slack)

    def entry(self, moment: float) -> tuple[float, Floats]:
        """Return the time and place of the nearest entry or, with none, the present ones."""
        if not len(self._entries):
            return moment, self.tracked(moment)
        frame = self._entries[np.abs(self.motion.time[self._entries] - moment).argmin()]
        return self.motion.time[frame], self.centre[frame]

    def spray(self, moment: float) -> float:
        """Return roughly how high the splash stands, in m."""
        speed, since = self._falling[self._entries], moment - self.motion.time[self._entries]
        return float(np.max(SPRAY * speed * ease(since, 0, 0.9) * ease(since, 5, 2), initial=0))

    def _smoothed(self, path: Floats) -> Floats:
        axes = np.array([np.interp(self._times, self.motion.time, each) for each in path.T])
        return gaussian_filter1d(axes, STEADYING * RATE, mode="nearest")

    def _along(self, path: Floats, moment: float) -> Floats:
        return np.array([np.interp(moment, self._times, each) for each in path])

    def _travel(self) -> float:
        """Return the heading that the performer travels in or, if it stays put, that it faces."""
        x, y, _ = self.centre[-1] - self.centre[0]
        if math.hypot(x, y) > self.scale and not self.crash:
            return math.atan2(y, x)
        return kinematics.heading(self.performer)


@dataclass(frozen=True)
class Take:
    """The inputs to a shot for one frame."""

    subject: Subject
    moment: float
    figure: Figure  # the subject's, as it is drawn
    size: tuple[int, int]

    @cached_property
    def sunk(self) -> float:
        """How far the subject has sunk, from 0 above the water to 1 deep in it."""
        return float(ease(self.subject.steady(self.moment)[2], 1.0, -3.0))

    @cached_property
    def aim(self) -> Floats:
        """The point to aim at: the subject, braking to rest just above the water by its splash."""
        point, lowest = self.subject.tracked(self.moment), 0.4  # m
        if self.subject.pool:
            point += (self.subject.entry(self.moment)[1] - point) * self.sunk / 2
            point[2] = lowest + beyond(point[2], lowest, 0.9)
        return point

    def camera(self, target: Floats, azimuth: float, elevation: float, lens: float) -> Camera:
        """Make a camera from angles in degrees. The azimuth is from the subject's heading."""
        turn, tilt, view = np.radians([azimuth, elevation, lens]).tolist()
        return Camera(target, self.subject.heading + turn, tilt, field_of_view=view)


def ease(value: Floats | float, start: float, end: float) -> Floats:
    """Rise smoothly from 0 to 1 as `value` goes from `start` to `end`."""
    return smoothstep(np.subtract(value, start) / (end - start))


def beyond(value: float, limit: float, rounding: float) -> float:
    """Return how far a value is past a limit, or 0, with the corner rounded so no camera jolts."""
    return rounding * float(np.logaddexp(0, (value - limit) / rounding))
