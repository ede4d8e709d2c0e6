"""Motion: the data that runs record and readers yield, and that players and exporters take.

Units are SI, z is up, and quaternions are w, x, y, z.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from divesim.engine.ecs.bodies import Skeleton, blend
from divesim.engine.math.arrays import Floats

# The most that a file of motion may hold.
MOST_THINGS = 2000  # performers, props, or segments of one performer
LONGEST = 4 * 3600  # s
LARGEST = 1e9  # of any number

Notes = dict[str, Any]  # plain JSON data, which the engine carries and the application reads
# A cylinder runs along z. A dome is the upper half of an ellipsoid, and is open below.
Shape = Literal["box", "ellipsoid", "cylinder", "dome"]


@dataclass(frozen=True)
class Channel:
    unit: str
    values: Floats  # (frames, columns)
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Performer:
    name: str
    skeleton: Skeleton
    position: Floats  # (frames, segments, 3) m, of the skeleton's `centres`
    orientation: Floats  # (frames, segments, 4), segment to world
    colour: str = "#ffc21a"  # sRGB, of its path and its bones
    look: Notes = field(default_factory=dict)  # the body to draw; with none, bones
    mass: Floats | None = None  # (segments,) kg
    inertia: Floats | None = None  # (segments, 3, 3) kg m², about each centre in its own axes
    channels: dict[str, Channel] = field(default_factory=dict)
    original: "Performer | None" = None  # as its file had it, if this one is retargeted


@dataclass(frozen=True)
class Prop:
    """A thing of one or more solids, such as a ball, a platform or the links of a board."""

    name: str
    size: Floats  # (parts, 3) m, from side to side
    position: Floats  # (frames, parts, 3) m
    orientation: Floats  # (frames, parts, 4)
    shape: Shape = "box"
    colour: str = "#c8c8c8"
    stretch: Floats | None = None  # (frames, parts, 3), which multiplies the size


@dataclass(frozen=True)
class Event:
    time: float  # s
    kind: str
    name: str = ""
    performer: str = ""


@dataclass(frozen=True)
class Motion:
    time: Floats  # (frames,) s, rising by any steps from any start
    performers: tuple[Performer, ...]  # at least one; no two performers or props share a name
    props: tuple[Prop, ...] = ()
    channels: dict[str, Channel] = field(default_factory=dict)  # those of no particular performer
    events: tuple[Event, ...] = ()  # in order of time
    title: str = ""
    setting: Notes = field(default_factory=dict)  # where it takes place
    report: Notes = field(default_factory=dict)  # its measurements and score, if any
    inputs: frozenset[Path] = frozenset()  # the files it was made from; not part of a recording

    def first(self, kind: str, performer: Performer | None = None) -> Event | None:
        names = performer and ("", performer.name)
        mine = (event for event in self.events if not names or event.performer in names)
        return next((event for event in mine if event.kind == kind), None)

    def channels_of(self, performer: Performer) -> dict[str, Channel]:
        return self.channels | performer.channels

    def sample(self, values: Floats, moment: float) -> Floats:
        """Interpolate an array with a row for each frame. Past either end, it holds still."""
        frame, share = self.locate(moment)
        if not share:
            return values[frame]
        return values[frame] + share * (values[frame + 1] - values[frame])

    def pose(self, thing: Performer | Prop, moment: float) -> tuple[Floats, Floats]:
        """Return positions and orientations at any moment. At a frame's time they are exact."""
        frame, share = self.locate(moment)
        pose = thing.position[frame], thing.orientation[frame]
        if not share:
            return pose
        return blend(pose, (thing.position[frame + 1], thing.orientation[frame + 1]), share)

    def size(self, prop: Prop, moment: float) -> Floats:
        return prop.size if prop.stretch is None else prop.size * self.sample(prop.stretch, moment)

    def locate(self, moment: float) -> tuple[int, float]:
        """Return the last frame at or before a moment, and the share of the way on to the next."""
        frame = int(self.time.searchsorted(moment, side="right")) - 1
        if not 0 <= frame < len(self.time) - 1:
            return max(frame, 0), 0.0
        start, end = self.time[frame : frame + 2].tolist()
        return frame, (moment - start) / (end - start)
