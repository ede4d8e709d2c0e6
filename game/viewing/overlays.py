"""Overlays for studying a motion: paths, arrows, a strobe, the control net and a ghost.

An overlay is made once for a performer. It is then a function from a moment to the entities that
show it, each a tuple of components, which it keeps from one frame to the next.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import esper
import numpy as np

from divesim.engine.ecs.bodies import Figure
from divesim.engine.math.arrays import Floats, in_pairs
from divesim.engine.math.colours import rgb
from divesim.engine.math.quaternions import IDENTITY, about, matrices, multiply, rotate
from divesim.engine.motion import Channel, Motion, Performer, kinematics
from divesim.engine.runtime.errors import BadInput
from divesim.engine.scene.overlays import Dots, Lines
from divesim.engine.scene.shapes import unit
from divesim.game.athlete.surface import build_skin
from divesim.game.motion.performers import diver_of, flight_of
from divesim.game.motion.settings import CrashSite, setting_of
from divesim.game.viewing.appearance import components_for, frozen_copies

Entities = list[tuple[object, ...]]
Overlay = Callable[[float], Entities]

PATH_POINTS = 20_000  # in all the paths together
VELOCITY_ARROW = 0.15  # m for each m/s
FORCE_ARROW = 0.0006  # m for each N
STROBE_SPACING, STROBE_POSES = 0.8, (6, 24)  # m between them; the fewest and the most
STROBE_OPACITY, GHOST_OPACITY = 0.75, 0.7
HEAD, FEET, VELOCITY, FORCE, NET = "#ff4b3e", "#19e0ff", "#5dff4a", "#ff3df0", "#00ffc8"
GHOST = "#52e8ff"


@dataclass
class Overlays:
    shown: set[str] = field(default_factory=set)  # of OVERLAYS
    ghost: Motion | None = None
    clock: bool | None = None  # None shows it only at a crash site

    def timed(self, motion: Motion) -> bool:
        """Return whether the clock is shown for this motion."""
        return isinstance(setting_of(motion), CrashSite) if self.clock is None else self.clock

    def check(self, motion: Motion, performer: Performer) -> None:
        """Refuse an overlay that would show nothing of this performer."""
        if "force" in self.shown and not _contact_force(motion, performer):
            raise BadInput(f"--overlay force needs a contact force, and {performer.name} has none")
        if "net" in self.shown and not diver_of(performer):
            raise BadInput(f"--overlay net needs a skin, and {performer.name} is drawn as bones")


def _paths(motion: Motion, _: Performer) -> Overlay:
    """Trace each mass centre in its performer's colour, and a lone performer's head and feet."""
    traced = [(kinematics.mass_centre(each), each.colour) for each in motion.performers]
    if len(traced) == 1:
        (alone,) = motion.performers
        for word, colour in (("head", HEAD), ("foot", FEET)):
            if (segment := kinematics.find(alone.skeleton, word)) is not None:
                traced.append((alone.position[:, segment], colour))
    stride = 1 + len(traced) * len(motion.time) // PATH_POINTS
    lines = Lines(
        np.concatenate([in_pairs(points[::stride]) for points, _ in traced]),
        np.repeat([_rgba(colour) for _, colour in traced], len(motion.time[::stride]) - 1, axis=0),
    )
    return lambda moment: [(lines,)]


def _centre(motion: Motion, performer: Performer) -> Overlay:
    path = kinematics.mass_centre(performer)
    velocity = kinematics.rate(motion.time, path)
    dot = Dots(colours=_rgba(VELOCITY), width=11, on_top=True)
    lines = Lines(colours=_rgba(VELOCITY), width=3, on_top=True)

    def show(moment: float) -> Entities:
        point = motion.sample(path, moment)
        dot.points = point[None]
        lines.segments = _arrow(point, VELOCITY_ARROW * motion.sample(velocity, moment))
        return [(lines,), (dot,)]

    return show


def _contact_force(motion: Motion, performer: Performer) -> Channel | None:
    channel = motion.channels_of(performer).get("contact_force")
    return channel if channel and len(channel.columns) == 3 else None


def _force(motion: Motion, performer: Performer) -> Overlay:
    if not (channel := _contact_force(motion, performer)):
        return lambda moment: []
    lines = Lines(colours=_rgba(FORCE), width=3, on_top=True)

    def show(moment: float) -> Entities:
        push = FORCE_ARROW * motion.sample(channel.values, moment)
        lines.segments = _arrow(_support(motion, performer, moment), push)
        return [(lines,)]

    return show


def _strobe_times(motion: Motion, performer: Performer) -> Floats:
    """Return times evenly spaced by distance along the flight.

    At even times, poses would pile up at the top of the flight.
    """
    fine = np.linspace(*flight_of(motion, performer), 500)
    path = kinematics.mass_centre(performer)
    moves = np.diff([motion.sample(path, time) for time in fine], axis=0)
    along = np.cumsum([0, *np.linalg.norm(moves, axis=1) + 1e-6])
    count = int(np.clip(along[-1] / STROBE_SPACING, *STROBE_POSES))
    return np.interp(np.linspace(0, along[-1], count, endpoint=False), along, fine)


def _strobe(motion: Motion, performer: Performer) -> Overlay:
    """Show poses left behind along the flight."""
    times = _strobe_times(motion, performer)
    poses = frozen_copies(
        performer, [motion.pose(performer, time) for time in times], STROBE_OPACITY
    )
    return lambda moment: [(pose,) for pose in poses[: times.searchsorted(moment)]]


def _net(motion: Motion, performer: Performer) -> Overlay:
    """Show the control points of the skin's NURBS patches, and the lines that join them."""
    if not (diver := diver_of(performer)):
        return lambda moment: []
    skin, lines = build_skin(diver), Lines(colours=_rgba(NET, 0.5), width=1)
    edges = skin.quilt.net

    def show(moment: float) -> Entities:
        position, orientation = motion.pose(performer, moment)
        points = skin.deformation.points(position, matrices(orientation))
        lines.segments = points[edges]
        return [(lines,)]

    return show


def ghost_poses(
    motion: Motion, performer: Performer, other: Motion
) -> Callable[[float], tuple[Floats, Floats]]:
    """Return a function from a moment to the ghost's pose.

    The ghost is the other motion's first performer, moved to take off when and where this one does.
    """
    double = other.performers[0]
    own, theirs = _takeoff(motion, performer), _takeoff(other, double)
    here, there = _support(motion, performer, own), _support(other, double, theirs)
    # A capture faces any way, so it is turned to face as the other does.
    apart = kinematics.heading(performer) - kinematics.heading(double)
    turn = IDENTITY if motion.setting and other.setting else about((0, 0, 1), apart)

    def pose(moment: float) -> tuple[Floats, Floats]:
        position, orientation = other.pose(double, moment - own + theirs)
        return here + rotate(turn, position - there), multiply(turn, orientation)

    return pose


def _ghost(motion: Motion, performer: Performer, other: Motion) -> Overlay:
    double, pose = other.performers[0], ghost_poses(motion, performer, other)
    figure = Figure.posed(double.skeleton, double.position[0], double.orientation[0])
    components = (figure, *components_for(double, GHOST_OPACITY, GHOST))

    def show(moment: float) -> Entities:
        figure.hold(*pose(moment))
        return [components]

    return show


def _ghost_strobe(motion: Motion, performer: Performer, other: Motion) -> Overlay:
    """Show the ghost's poses at the moments of the performer's strobe."""
    times, pose = _strobe_times(motion, performer), ghost_poses(motion, performer, other)
    poses = frozen_copies(other.performers[0], list(map(pose, times)), GHOST_OPACITY, GHOST)
    return lambda moment: [(each,) for each in poses[: times.searchsorted(moment)]]


_KINDS = {
    "paths": ("Paths", _paths),
    "centre": ("Mass centre and velocity", _centre),
    "force": ("Contact force", _force),
    "strobe": ("Strobe", _strobe),
    "net": ("NURBS control net", _net),
}
OVERLAYS = {name: label for name, (label, _) in _KINDS.items()}
TRACES = {name: _KINDS[name][1] for name in _KINDS if name != "strobe"}  # only lines and dots


class Layer:
    """Keeps the current world's entities in step with what a set of Overlays asks for."""

    def __init__(self, motion: Motion, overlays: Overlays) -> None:
        self._motion, self._overlays = motion, overlays
        self._performer, self._ghost = 0, overlays.ghost  # what `_made` was made for
        self._made: dict[str, Overlay] = {}
        self._entities: dict[int, int] = {}  # by the id of each one's first component

    def show(self, performer: int, moment: float) -> None:
        motion, ghost, made = self._motion, self._overlays.ghost, self._made
        if performer != self._performer or ghost is not self._ghost:
            self._performer, self._ghost = performer, ghost
            made.clear()
        makers = {name: _KINDS[name][1] for name in sorted(self._overlays.shown)}
        if ghost:
            makers["ghost"] = partial(_ghost, other=ghost)
        if ghost and "strobe" in makers:
            makers["ghost's strobe"] = partial(_ghost_strobe, other=ghost)
        for name in makers.keys() - made.keys():
            made[name] = makers[name](motion, motion.performers[performer])
        wanted = {id(parts[0]): parts for name in makers for parts in made[name](moment)}
        for key in self._entities.keys() - wanted.keys():
            esper.delete_entity(self._entities.pop(key), immediate=True)
        for key, parts in wanted.items():
            if key not in self._entities:
                self._entities[key] = esper.create_entity(*parts)


def _takeoff(motion: Motion, performer: Performer) -> float:
    """Return the time of the take-off or, if none is marked, when the mass centre rises fastest."""
    if event := motion.first("takeoff", performer):
        return event.time
    rise = kinematics.rate(motion.time, kinematics.mass_centre(performer)[:, 2])
    ahead = min(2, len(rise) - 1)  # a capture's first frame may be a reference pose
    return float(motion.time[ahead + rise[ahead:].argmax()])


def _support(motion: Motion, performer: Performer, moment: float) -> Floats:
    """Return the middle of the lowest segments: one foot, both feet, or the hands."""
    position, _ = motion.pose(performer, moment)
    weights = np.exp((position[:, 2].min() - position[:, 2]) / 0.03)
    return weights @ position / weights.sum()


def _arrow(start: Floats, vector: Floats) -> Floats:
    length = float(np.linalg.norm(vector))
    if length < 0.01:
        return np.empty((0, 2, 3))
    along, tip = vector / length, start + vector
    side = unit(np.cross(along, np.eye(3)[np.abs(along).argmin()]))
    other = np.cross(along, side)
    barbs = tip + min(0.14, length / 2) * (0.4 * np.array([side, -side, other, -other]) - along)
    return np.array([(end, tip) for end in (start, *barbs)])


def _rgba(colour: str, opacity: float = 1.0) -> Floats:
    return np.append(rgb(colour), opacity)
