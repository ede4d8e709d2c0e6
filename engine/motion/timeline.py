"""The playback clock: its position in a motion, its speed, and whether it loops."""

from dataclasses import dataclass, field

import numpy as np

from divesim.engine.math.arrays import Floats

SLACK = 1e-9  # s, within which two moments are the same


@dataclass
class Timeline:
    frames: Floats  # s, the time of each
    speed: float = 1.0  # negative plays in reverse
    paused: bool = False
    loop: bool = True
    time: float = field(init=False)

    def __post_init__(self) -> None:
        self.reset()

    @property
    def start(self) -> float:
        return float(self.frames[0])

    @property
    def end(self) -> float:
        return float(self.frames[-1])

    @property
    def ended(self) -> bool:
        """Whether playback has reached the end, or the start when playing in reverse."""
        return self.time == (self.end if self.speed >= 0 else self.start)

    def reset(self) -> None:
        self.time = self.start

    def seek(self, time: float) -> None:
        self.time = min(max(time, self.start), self.end)

    def step(self, count: int) -> None:
        """Pause, and move `count` of the motion's frames forward, or back if it is negative."""
        self.paused = True
        # From between two frames, the first step reaches the nearer one in that direction.
        if count > 0:
            frame = np.searchsorted(self.frames, self.time + SLACK) - 1
        else:
            frame = np.searchsorted(self.frames, self.time - SLACK)
        self.time = float(self.frames.take(frame + count, mode="clip"))

    def advance(self, seconds: float) -> None:
        """Play for this much wall time."""
        if self.paused:
            return
        time = self.time + self.speed * seconds
        if self.loop and self.end > self.start and not self.start <= time <= self.end:
            time = self.start + (time - self.start) % (self.end - self.start)
        self.seek(time)

    def follow(self, other: "Timeline") -> None:
        """Copy another timeline's position, speed, and pause and loop settings."""
        self.speed, self.paused, self.loop = other.speed, other.paused, other.loop
        self.seek(other.time)
