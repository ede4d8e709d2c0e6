"""A diver's skeleton, mass and inertia, integrated from the body's own surface."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import inverse, rotate
from divesim.engine.surfaces.mass import Solid, close_parts, cone_volumes
from divesim.engine.surfaces.quilt import MIRROR
from divesim.game.athlete.anatomy import DRAWN_HEIGHT, KINDS, RIGHT, Anatomy, drawn_anatomy
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import PARENTS, PELVIS, SEGMENTS

BUILDS = 256  # how many are cached


@dataclass(frozen=True)
class Body:
    """A diver's skeleton, and each segment's mass and shape, in the rest pose.

    That pose stands on z = 0, with x forward, y left, the arms down and the palms inward.
    """

    skeleton: Skeleton
    mass: Floats  # (15,) kg
    inertia: Floats  # (15, 3, 3) kg m², about each mass centre
    volume: Floats  # (15,) m³
    radii: Floats  # (15, 3) m, an ellipsoid of the segment's volume and proportions
    bounds: Floats  # (15, 2, 3) m, the least and greatest corner of each segment's box


def build_body(diver: Diver) -> Body:
    """Return a diver's body. It is cached, and shared by divers who differ only in their looks."""
    return _body(diver.build)


def forget_bodies() -> None:
    _body.cache_clear()
    _anatomy.cache_clear()


@functools.lru_cache(BUILDS)
def _body(diver: Diver) -> Body:
    anatomy = anatomy_of(diver)
    faces, segments, densities = _closed(anatomy)
    joints, mirror = anatomy.joints, np.diag([*MIRROR, 1])
    solids: list[Solid] = []
    bounds = np.empty((len(SEGMENTS), 2, 3))
    for segment, kind in enumerate(KINDS):
        # The right side is the left's image, so that a symmetric dive stays so to the last digit.
        if RIGHT[segment]:
            solids.append(solids[KINDS.index(kind)].transformed(mirror))
            bounds[segment] = np.sort(bounds[KINDS.index(kind)] * MIRROR, axis=0)
            continue
        own = (segments == segment) & (densities > 0)
        corners = (faces[own].reshape(-1, 3) - joints[segment]) @ anatomy.turns[segment]
        corners += anatomy.rest_joints[segment]
        solid = Solid.within(corners.reshape(-1, 3, 3), densities[own])
        if kind in SEGMENTS:
            solid = Solid(solid.volume, (solid.moments + solid.transformed(mirror).moments) / 2)
        solids.append(solid)
        bounds[segment] = corners.min(axis=0), corners.max(axis=0)

    volume = np.array([solid.volume for solid in solids])
    radii = np.sqrt([np.diag(solid.spread) for solid in solids])
    radii *= np.cbrt(volume / (4 / 3 * np.pi * radii.prod(axis=1)))[:, None]
    centres = np.array([solid.centre for solid in solids])
    return Body(
        Skeleton(SEGMENTS, PARENTS, anatomy.rest_joints, centres),
        np.array([solid.mass for solid in solids]),
        np.array([solid.inertia for solid in solids]),
        volume,
        radii,
        bounds,
    )


def segment_positions(body: Body, hips: Floats, orientation: Floats) -> Floats:
    """Return the segments' positions, given their orientations and the pelvis's joint at `hips`."""
    joints, centres = body.skeleton.joints, body.skeleton.centres
    places = rotate(orientation[:, PARENTS], joints - joints[list(PARENTS)])
    places[:, PELVIS] = hips
    for child, parent in enumerate(PARENTS[1:], start=1):
        places[:, child] += places[:, parent]
    return places + rotate(orientation, centres - joints)


def undersides(body: Body, position: Floats, orientation: Floats) -> Floats:
    """Return the z of each segment's lowest point, with feet as boxes and the rest ellipsoids."""
    down = rotate(inverse(orientation), (0, 0, -1))
    halves = np.diff(body.bounds, axis=1)[:, 0] / 2 * down
    is_foot = np.char.startswith(SEGMENTS, "foot")
    reach = np.where(is_foot, np.abs(halves).sum(axis=-1), np.linalg.norm(halves, axis=-1))
    reach += np.vecdot(body.bounds.mean(axis=1) - body.skeleton.centres, down)
    return position[..., 2] - reach


def anatomy_of(diver: Diver) -> Anatomy:
    """Return the figure scaled to the diver's height, at the girth that gives the diver's mass."""
    return _anatomy(diver.build)


@functools.lru_cache(BUILDS)
def _anatomy(diver: Diver) -> Anatomy:
    figure = diver.sex, diver.leg_length, diver.arm_length
    roots = (_mass_by_girth(*figure) - diver.mass * (DRAWN_HEIGHT / diver.height) ** 3).roots()
    girth = roots[np.abs(roots - 1).argmin()].real
    return _proportioned(*figure).scaled(diver.height, girth)


def _proportioned(sex: str, legs: float, arms: float) -> Anatomy:
    return drawn_anatomy(sex).proportioned(legs, arms)


@functools.lru_cache(BUILDS)
def _mass_by_girth(sex: str, legs: float, arms: float) -> Polynomial:
    """Return the figure's mass as a polynomial in its girth.

    Every point moves in proportion to the girth, so the mass is exactly a cubic.
    """
    girths = [0.7, 0.9, 1.1, 1.3]
    figure = _proportioned(sex, legs, arms)
    shapes = (_closed(figure.scaled(DRAWN_HEIGHT, girth)) for girth in girths)
    return Polynomial.fit(girths, [cone_volumes(faces) @ each for faces, _, each in shapes], 3)


def _closed(anatomy: Anatomy) -> tuple[Floats, Floats, Floats]:
    """Return triangles that enclose each tissue of each segment, with their segment and density."""
    kinds, of_patch = np.unique([anatomy.segment, anatomy.density], axis=1, return_inverse=True)
    quilt = anatomy.quilt
    faces, part = close_parts(anatomy.vertices, quilt.triangles, of_patch[quilt.patch_of_triangle])
    segments, densities = kinds[:, part]
    return faces, segments, densities
