"""Reading ATB's output as a Motion of skinned people, with planes, ellipsoids and belts."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.interpolate import make_interp_spline

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.formats.crash import atb
from divesim.engine.formats.crash.angles import OVER, flip_z_axis
from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import matrices, multiply, quaternions_of
from divesim.engine.motion import Motion, Performer, Prop, Shape
from divesim.engine.motion.figures import tips
from divesim.engine.motion.straps import rods, strap
from divesim.engine.runtime.files import name_of
from divesim.game.athlete.diver import Diver
from divesim.game.crash.belts import over_skin
from divesim.game.crash.dummy import in_skin, scaled, skeleton_of, usual_build
from divesim.game.crash.framing import framed
from divesim.game.crash.passive_body import skin_points
from divesim.game.crash.tables import MARGIN, SIZES, size_of
from divesim.game.mocap.sizing import UNITS, metres_in
from divesim.game.motion.performers import diver_of

# ATB's usual names, in the order of the dummy's segments. Some bodies call the centre torso MT.
CODES = "LT CT UT N H LUA RUA LLA RLA LUL RUL LLL RLL LF RF".split()  # noqa: SIM905
FEET = [CODES.index("LF"), CODES.index("RF")]
TOES_DOWN = np.array([1, 0, 1, 0]) / np.sqrt(2)  # the turn of a flat foot into ATB's zero pose
TRUST = 1e-3  # the weight of the dummy's joint positions, relative to the frames' evidence
THICKNESS = 0.012  # m, of a plane
BOXY = 6  # the power from which a hyperellipsoid is drawn as a box
PLANE, SOLID, BELT = "#9aa7b8", "#c8ccd2", "#d8442a"


def read_atb(
    path: Path, build: Diver | None = None, units: str | None = None, bones: bool = False
) -> Motion:
    """Read ATB's output. Its people get a skin of this build, unless `bones` are asked for."""
    run = atb.read(path)
    position, axes = flip_z_axis(run.position, run.axes)
    turns, people = quaternions_of(axes), _people(run)
    dummies = [Performer("", skeleton_of("body"), position[:, x], turns[:, x]) for x in people]
    metres = metres_in(units) if units else _unit(str(path), dummies)
    bodies = Performer("", _point(""), metres * position, turns)

    performers = [
        _person(run, bodies, rows, None if bones else build or usual_build()) for rows in people
    ]
    skinned = {row for rows in people for row in rows}
    others = [row for row in range(len(run.segments)) if row not in skinned]
    for row in others:
        name = run.segments[row].name
        performers.append(Performer(name, _point(name), bodies.position[:, [row]], turns[:, [row]]))
    # Ellipsoids on a skinned person are left out: they only guide a belt or pad the body.
    solids = [x for x in (*run.segments, *run.ellipsoids) if bones or x.body not in skinned]
    props = [_ellipsoid(each, bodies, metres) for each in solids]
    props += _planes(run.planes, bodies, metres)
    props += [_belt(belt, performers, metres) for belt in run.belts]

    names = _distinct([each.name for each in performers] + [each.name for each in props])
    motion = Motion(
        run.time,
        tuple(replace(each, name=next(names)) for each in performers),
        tuple(replace(each, name=next(names)) for each in props),
        title=run.title or name_of(path),
    )
    return framed(motion, bodies.position[:, : len(run.segments)], MARGIN)


def _people(run: atb.Run) -> list[tuple[int, ...]]:
    """Return the rows of each person's 15 segments. A second person's names may be numbered."""
    rows = defaultdict(list)
    for row, segment in enumerate(run.segments):
        rows[re.sub("[^A-Z]", "", segment.name.upper()).replace("MT", "CT")].append(row)
    return list(zip(*(rows[code] for code in CODES), strict=False))


def _unit(name: str, people: list[Performer]) -> float:
    """Guess the unit in metres: inches, unless only another gives the first person a human size."""
    size = size_of(people[0]) if people else 1 / UNITS["in"]
    fitting = (x for x in ("in", "m", "cm", "mm", "ft") if SIZES[0] < size * UNITS[x] < SIZES[1])
    if (unit := next(fitting, "in")) != "in":
        logging.getLogger(__name__).warning("%s: assumed units of %s (--units)", name, unit)
    return UNITS[unit]


def _person(
    run: atb.Run, bodies: Performer, rows: tuple[int, ...], build: Diver | None
) -> Performer:
    chosen = list(rows)
    own = Performer("occupant", skeleton_of("body"), *_poses(bodies, chosen))
    # In ATB's zero pose, a foot's long axis is z.
    pointed = [foot for foot in FEET if run.segments[rows[foot]].radii.argmax() == 2]
    flat = own.orientation.copy()
    flat[:, pointed] = multiply(flat[:, pointed], TOES_DOWN)
    standing = _jointed(replace(own, orientation=flat))

    skeleton = standing.skeleton
    centres, ends = skeleton.centres.copy(), tips(skeleton).copy()
    for points in (centres, ends):
        x, y, z = (points - skeleton.joints)[pointed].T
        points[pointed] = skeleton.joints[pointed] + np.c_[z, y, -x]
    names = tuple(_distinct([run.segments[row].name for row in rows]))
    own = replace(own, skeleton=replace(skeleton, names=names, centres=centres, tips=ends))
    return in_skin(replace(standing, original=own), build) if build else own


def _jointed(person: Performer) -> Performer:
    """Estimate the joints, which the file lacks. Each is the point fixed in both its segments."""
    usual = scaled(person.skeleton, size_of(person))
    joints, centres = usual.joints.copy(), usual.centres.copy()
    axes = matrices(person.orientation)
    for child, parent in enumerate(usual.parents[1:], start=1):
        guess = (usual.joints[child] - usual.centres[[parent, child]]).ravel()
        both = np.concatenate([axes[:, parent], -axes[:, child]], axis=-1).reshape(-1, 6)
        gap = (person.position[:, child] - person.position[:, parent]).ravel() - both @ guess
        steadied = both.T @ both + TRUST**2 * len(axes) * np.eye(6)
        in_parent, in_child = (guess + np.linalg.solve(steadied, both.T @ gap)).reshape(2, 3)
        joints[child] = centres[parent] + in_parent
        centres[child] = joints[child] - in_child
    ends = centres + tips(usual) - usual.centres
    return replace(person, skeleton=replace(usual, joints=joints, centres=centres, tips=ends))


def _ellipsoid(solid: atb.Ellipsoid, bodies: Performer, metres: float) -> Prop:
    centre, axes = flip_z_axis(metres * solid.centre, solid.axes)
    shape: Shape = "box" if solid.power >= BOXY else "ellipsoid"
    poses = _fixed(bodies, solid.body, centre, axes)
    return Prop(f"{solid.name} ellipsoid", 2 * metres * solid.radii[None], *poses, shape, SOLID)


def _planes(planes: list[atb.Plane], bodies: Performer, metres: float) -> Iterator[Prop]:
    """Yield a prop for each plane. A sideways one is only edges, or it would hide the occupant."""
    # A plane is listed again for each kind of contact that it has.
    for name, body, corners in {(x.body, x.corners.tobytes()): x for x in planes}.values():
        first, second, third = metres * OVER * corners
        along, up = second - first, third - first
        normal = np.cross(along, up)
        if (area := np.linalg.norm(normal)) < 1e-9:
            continue
        if abs(normal[1]) > 0.7 * area:
            ring = np.array([first, second, second + up, third])
            points = np.hstack([_fixed(bodies, body, each, np.eye(3))[0] for each in ring])
            yield rods(name, points, np.roll(points, 1, axis=1), THICKNESS, PLANE)
            continue
        length, normal = np.linalg.norm(along), normal / area
        axes = np.c_[along / length, np.cross(normal, along / length), normal]
        middle = (second + third - THICKNESS * normal) / 2
        size = np.array([[length, area / length, THICKNESS]])
        yield Prop(name, size, *_fixed(bodies, body, middle, axes), "box", PLANE)


def _belt(belt: atb.Belt, performers: list[Performer], metres: float) -> Prop:
    """Make a belt's prop, lifted clear of the skin, which may cover the ellipsoids it lies on."""
    ends = np.arange(belt.points.shape[1])
    finer = make_interp_spline(ends, np.stack(belt), k=1, axis=2)
    points, outward = metres * OVER * finer(np.arange(2 * ends[-1] + 1) / 2)
    for performer in performers:
        if build := diver_of(performer):
            points = over_skin(points, performer, skin_points(build))
    across = np.cross(np.diff(points, axis=1), outward[:, 1:] + outward[:, :-1])
    return strap("belt", points, across, BELT)


def _fixed(bodies: Performer, body: int, point: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """Return the poses of a part that is fixed in a body."""
    position, turns = _poses(bodies, [body])
    return position + matrices(turns) @ point, multiply(turns, quaternions_of(axes))


def _poses(bodies: Performer, rows: list[int]) -> tuple[Floats, Floats]:
    return bodies.position[:, rows], bodies.orientation[:, rows]


def _point(name: str) -> Skeleton:
    return Skeleton((name or "segment",), (-1,), np.zeros((1, 3)), np.zeros((1, 3)))


def _distinct(names: list[str]) -> Iterator[str]:
    taken = set()
    for name in names:
        numbered = (f"{name or 'part'} {number}" for number in range(2, len(names) + 2))
        name = name if name and name not in taken else next(x for x in numbered if x not in taken)
        taken.add(name)
        yield name
