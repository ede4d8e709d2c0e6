"""Components of an articulated figure.

Each segment and each joint is an entity, and systems share data through components: control writes
a Joint's servo, water writes a RigidBody's load, and physics reads both and writes the rest. The
components of one figure share arrays, so that a system handles them all in one call.
Quaternions are w, x, y, z.
"""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

import esper
import numpy as np

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.math.quaternions import nlerp

Shared = TypeVar("Shared")
Rows = Ints | slice
EVERY_ROW = slice(None)

# A controller's command for one joint axis.
SERVO = np.dtype(
    [
        ("target", float),  # rad
        ("target_rate", float),  # rad/s
        ("stiffness", float),  # N m/rad
        ("damping", float),  # N m s
        ("share", float),  # the fraction of the resulting torque that is applied, 0 to 1
    ],
    align=True,
)


@dataclass(frozen=True)
class Skeleton:
    """A tree of segments in its rest pose, where every segment's axes are the world's."""

    names: tuple[str, ...]
    parents: tuple[int, ...]  # -1 for the root; a parent comes before its children
    joints: Floats  # (n, 3) m, where each segment hangs from its parent
    centres: Floats  # (n, 3) m, the mass centres, or whatever other points its poses place
    tips: Floats | None = None  # (n, 3) m, where each segment that has no child ends


@dataclass
class Figure:
    """A skeleton's pose now and one step ago. Arrays are written in place."""

    skeleton: Skeleton
    position: Floats  # (n, 3) m, the mass centres
    orientation: Floats  # (n, 4), segment to world
    previous_position: Floats
    previous_orientation: Floats

    @classmethod
    def posed(cls, skeleton: Skeleton, position: Floats, orientation: Floats) -> "Figure":
        poses = (position, orientation, position, orientation)
        return cls(skeleton, *(np.array(rows, dtype=float) for rows in poses))

    def move_to(self, position: Floats, orientation: Floats, rows: Rows = EVERY_ROW) -> None:
        """Move all segments, or only `rows`, to this pose, and keep the old pose as previous."""
        self.previous_position[:] = self.position
        self.previous_orientation[:] = self.orientation
        self.position[rows] = position[rows]
        self.orientation[rows] = orientation[rows]

    def hold(self, position: Floats, orientation: Floats) -> None:
        """Set both the current and the previous pose, so that the figure is at rest."""
        self.position[:] = self.previous_position[:] = position
        self.orientation[:] = self.previous_orientation[:] = orientation

    def between(self, fraction: float) -> tuple[Floats, Floats]:
        """Return the pose interpolated `fraction` of the way through the last step."""
        before = self.previous_position, self.previous_orientation
        return blend(before, (self.position, self.orientation), fraction)


def blend(
    before: tuple[Floats, Floats], after: tuple[Floats, Floats], share: float
) -> tuple[Floats, Floats]:
    """Interpolate positions and orientations `share` of the way from one pose to another."""
    (here, start), (there, end) = before, after
    return here + share * (there - here), nlerp(start, end, share)


@dataclass
class Hull:
    """A figure's shape for fluid forces: one ellipsoid about each segment's mass centre."""

    radii: Floats  # (n, 3) m, along the segment's own axes
    volume: Floats  # (n,) m³ displaced when under water
    mass: Floats  # (n,) kg
    inertia: Floats  # (n, 3, 3) kg m², about the mass centre in the segment's axes
    load: Floats  # (n, 6) world force and torque at the mass centre, in the last step


@dataclass
class Contacts:
    """What a figure touched in the last step, as physics writes it."""

    touching: set[tuple[int, str]] = field(default_factory=set)  # a segment, and what it met


@dataclass(frozen=True)
class Bodies:
    """The arrays that a figure's RigidBody components share. Each has a leading axis of copies.

    Physics writes all but `load`. They describe the start of the last step, which MuJoCo gives at
    no extra cost; the Figure has the poses at its end.
    """

    load: Floats  # (copies, n, 6) world force and torque at each mass centre, for the next step
    position: Floats  # (copies, n, 3) m, the mass centres
    rotation: Floats  # (copies, n, 3, 3), segment to world
    origin: Floats  # (copies, n, 3) m, where each hangs from its parent
    spin: Floats  # (copies, 3) rad/s of the root now, in its own axes
    contact_force: Floats  # (copies, 3) N, of all contacts together
    momentum: np.ndarray  # (copies,) of MOMENTUM


@dataclass(frozen=True)
class Joints:
    """The arrays that a figure's Joint components share, each shaped (copies, axes)."""

    servo: np.ndarray  # of SERVO, which control writes; physics writes the rest
    angle: Floats  # rad
    rate: Floats  # rad/s
    torque: Floats  # N m


@dataclass(frozen=True)
class Part(Generic[Shared]):
    """A component that refers to some rows of its figure's shared arrays."""

    figure: int  # the entity that holds the Figure
    shared: Shared
    rows: range


@dataclass(frozen=True)
class RigidBody(Part[Bodies]):
    name: str
    mass: float  # kg
    inertia: Floats  # (3, 3) kg m², about the mass centre in the segment's axes
    position: Floats  # (3,) view of the Figure
    orientation: Floats  # (4,) likewise


@dataclass(frozen=True)
class Joint(Part[Joints]):
    parent: int  # entities with a RigidBody
    child: int
    axes: tuple[str, ...]  # one for each row


class Parts(Generic[Shared]):
    """A cached query for the parts of one kind, grouped by figure."""

    def __init__(self, kind: type[Part[Shared]]) -> None:
        self._kind = kind
        self._components: object = None
        self._gathered: dict[int, tuple[Shared, Rows]] = {}

    def by_figure(self) -> dict[int, tuple[Shared, Rows]]:
        """Return each figure's shared arrays, and the rows that still have a component."""
        components = esper.get_component(self._kind)
        if components is not self._components:  # esper keeps its list until an entity changes
            shared = {part.figure: part.shared for _, part in components}
            self._components = components
            self._gathered = {
                figure: (arrays, _rows([x for _, x in components if x.figure == figure]))
                for figure, arrays in shared.items()
            }
        return self._gathered


def _rows(parts: list[Part[Shared]]) -> Rows:
    """Return the parts' rows, as a slice if there are no gaps, since a slice indexes faster."""
    rows = sorted(row for part in parts for row in part.rows)
    return slice(len(rows)) if rows == list(range(len(rows))) else np.array(rows)
