"""Belts and lines: their routes round the body, and their tension."""

from collections.abc import Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

import mujoco
import numpy as np
from scipy.spatial import ConvexHull

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.math.quaternions import inverse, rotate
from divesim.engine.motion import Performer, Prop
from divesim.engine.motion.straps import WEBBING, strap
from divesim.engine.runtime.errors import BadInput
from divesim.engine.scene.shapes import unit
from divesim.game.athlete.joints import SEGMENTS
from divesim.game.crash.scene import Belt, Point

TRUNK = ("pelvis", "chest")
CLEARANCE, SPACING = 0.008, 0.035  # m from the skin, and between a belt's points on it
# Webbing lets go this many times as steeply as it stretches, and so gives back only that share of
# the work. Tuned by eye, on the rebound.
UNLOADING = 5.0

Poses = tuple[Floats, Floats]  # of the mass centres of a model's bodies; the first is the world


class Route(NamedTuple):
    """Points that are fixed in a model's bodies, and through which a belt slides freely."""

    bodies: Ints
    arms: Floats  # (n, 3) m, from each body's mass centre in its own axes
    across: Floats  # (n, 3), the way that the belt's width lies, likewise

    def points(self, poses: Poses) -> Floats:
        position, orientation = (rows[..., self.bodies, :] for rows in poses)
        return position + rotate(orientation, self.arms)

    def prop(self, name: str, poses: Poses, colour: str) -> Prop:
        across = rotate(poses[1][:, self.bodies], self.across)
        return strap(name, self.points(poses), across[:, 1:] + across[:, :-1], colour)

    def add_to(self, spec: mujoco.MjSpec) -> None:
        """Add the route to a model as a tendon, with a motor that `Webbing` drives."""
        name = f"tendon {len(spec.tendons)}"
        tendon = spec.add_tendon(name=name)
        for at, (body, arm) in enumerate(zip(self.bodies, self.arms, strict=True)):
            link = spec.bodies[body]
            link.add_site(name=f"{name} {at}", pos=arm + (link.ipos if body else 0))
            tendon.wrap_site(f"{name} {at}")
        spec.add_actuator(trntype=mujoco.mjtTrn.mjTRN_TENDON, target=name)


class Webbing:
    """The tension in belts.

    Each pulls as a spring up to its limit, never pushes, and keeps most of any stretch.
    """

    def __init__(self, lengths: Floats, makes: Sequence[tuple[float, float, float]]) -> None:
        self._stiffness, slack, self._limit = np.reshape(makes, (-1, 3)).T
        self._new = lengths + slack  # m, the length at which it first pulls
        self._worn = self._new.copy()  # m, the same after stretching

    def tension(self, lengths: Floats) -> Floats:
        steep = UNLOADING * self._stiffness
        most = np.clip(self._stiffness * (lengths - self._new), 0, self._limit)
        self._worn = np.maximum(self._worn, lengths - most / steep)
        return np.maximum(steep * (lengths - self._worn), 0)


def over_skin(points: Floats, performer: Performer, skin_points: list[Floats]) -> Floats:
    """Move any of these (frames, n, 3) points that are inside the trunk straight out of it."""
    ways = unit(np.array([way for way in product(range(-2, 3), repeat=3) if any(way)], float))
    for segment in map(SEGMENTS.index, TRUNK):
        centre, turn = performer.position[:, [segment]], performer.orientation[:, [segment]]
        sides = ways / ((skin_points[segment] @ ways.T).max(axis=0) + CLEARANCE)[:, None]
        arms = rotate(inverse(turn), points - centre)
        share = reduce(np.maximum, (arms @ side for side in sides))  # of the way to the skin
        points = centre + (points - centre) / share.clip(0.1, 1)[..., None]
    return points


def located(point: Point, skin_points: list[Floats]) -> tuple[int, Floats]:
    """Return the index of the model's body that a point is on, and its position in that body."""
    if not point.on:
        return 0, np.array(point.at)
    skin = skin_points[SEGMENTS.index(point.on)]
    middle, half = (skin.min(axis=0) + skin.max(axis=0)) / 2, np.ptp(skin, axis=0) / 2
    return 1 + SEGMENTS.index(point.on), middle + half * point.at


def routed(name: str, belt: Belt, skin_points: list[Floats], poses: Poses) -> Route:
    """Route a belt by the shortest way between its anchors that stays outside the trunk."""
    position, orientation = poses
    marks = [located(point, skin_points) for point in (belt.start, belt.end, belt.over)]
    start, end, over = (position[body] + rotate(orientation[body], arm) for body, arm in marks)
    normal = np.cross(end - start, over - start)
    if np.linalg.norm(normal) < 1e-4:
        raise BadInput(f"the belt {name!r} has its three points in one line")
    along, normal = unit(end - start), unit(normal)
    axes = np.array([along, np.cross(normal, along), normal])

    trunk = [1 + SEGMENTS.index(segment) for segment in TRUNK]
    owners = np.repeat(trunk, [len(skin_points[body - 1]) for body in trunk])
    arms = np.concatenate([skin_points[body - 1] for body in trunk])
    skin = (position[owners] + rotate(orientation[owners], arms) - start) @ axes.T
    under = (np.abs(skin[:, 2]) < WEBBING[0] / 2) & (skin[:, 1] > 0)
    section = skin[under, :2]
    if len(section) > 2:
        section = section + CLEARANCE * unit(section - section.mean(axis=0))
    # The anchors, and a point on the far side that closes the hull.
    length = np.linalg.norm(end - start)
    flat = np.r_[[(0, 0), (length, 0), (length / 2, -1e-6)], section]
    hull = ConvexHull(flat).vertices[::-1] if len(section) else np.array([2, 0, 1])
    way = [0]
    for corner in np.roll(hull, -int(np.argmin(flat[hull, 1])))[1:]:
        if corner > 2 and np.linalg.norm(flat[corner] - flat[way[-1]]) > SPACING:
            way.append(corner)
    way.append(1)

    bodies = np.r_[marks[0][0], marks[1][0], 0, owners[under]][way]
    back = inverse(orientation[bodies])
    arms = rotate(back, start + flat[way] @ axes[:2] - position[bodies])
    return Route(bodies, arms, rotate(back, normal))
