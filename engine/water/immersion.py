"""The water's loads on each segment of a figure, and the segments' push on the surface.

Loads assume water at rest, so a figure moves the same whatever the waves and spray do.
"""

import math

import esper

from divesim.engine.ecs.bodies import Figure, Hull, Parts, RigidBody
from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.math.arrays import Floats, Ints, Poses
from divesim.engine.runtime.kernels import kernel
from divesim.engine.water.fluid import CURRENT_CELL, DENSITY, FluidColumns, Singles, Vector

Axes = tuple[Vector, Vector, Vector]

# Drag coefficients on frontal area: Hoerner's for an ellipsoid of diameter d and length l.
FORM_DRAG = 0.44  # times d/l
PLATE_DRAG = 1.17  # a flat plate's, and the most that any segment has
FRICTION_DRAG = 0.016  # times l/d + √(d/l); four times a skin friction of 0.004

# Tuned by eye.
BLUR = 0.16  # m, added to a segment's outline where it presses on the surface
WIDENING = 0.5  # m more blur for each metre of the segment's depth
REACH = 0.7  # m, the depth at which a segment no longer presses
SLAP = 1.25  # the most that a flat shape multiplies its push
BOW = 5.0  # how strongly a sideways push lifts the water ahead and draws it down behind
SHOVED_MASS = 35.0  # kg of water that a sideways push sets moving, which leans the spray
WALL_GAP = 0.2  # m from a segment's centre to a wall, within which the wall pushes it back
WALL_STIFFNESS = 1500.0  # m/s² for each metre inside that gap; enough to stop 7 m/s


class ImmersionSystem(esper.Processor):
    """Writes the water's load on each Hull, and on each RigidBody of the same figure."""

    def __init__(self) -> None:
        self._bodies = Parts(RigidBody)

    def process(self, dt: float) -> None:
        with_bodies = self._bodies.by_figure()
        for entity, (figure, hull) in esper.get_components(Figure, Hull):
            hull.load.fill(0)
            for _, columns in esper.get_component(FluidColumns):
                immerse(figure, hull, columns, dt)
            if entity in with_bodies:  # a replayed figure has none
                bodies, rows = with_bodies[entity]
                bodies.load[0, rows] = hull.load[rows]


def immerse(figure: Figure, hull: Hull, columns: FluidColumns, dt: float) -> None:
    """Add the water's load to the hull, and apply the drag's reaction to the surface."""
    now = figure.position, figure.orientation
    before = figure.previous_position, figure.previous_orientation
    surface = columns.height, columns.impulse, columns.current, columns.origin, columns.spacing
    shape = hull.radii, hull.volume, hull.mass, hull.inertia
    if _immerse(*now, *before, *shape, hull.load, *surface, dt):
        columns.still = False


def immerse_copies(
    ids: Ints, now: Poses, before: Poses, hull: Hull, loads: Floats, dt: float
) -> None:
    """Write the loads on copies of a figure, in open water that has no surface to disturb."""
    _immerse_copies(ids, *now, *before, hull.radii, hull.volume, hull.mass, hull.inertia, loads, dt)


@kernel
def _immerse_copies(
    ids: Ints,
    position: Floats,
    orientation: Floats,
    previous_position: Floats,
    previous_orientation: Floats,
    radii: Floats,
    volume: Floats,
    mass: Floats,
    inertia: Floats,
    loads: Floats,
    dt: float,
) -> None:
    for sim in ids:
        loads[sim] = 0.0
        for s in range(len(mass)):
            now, was = position[sim, s], previous_position[sim, s]
            turn, last_turn = orientation[sim, s], previous_orientation[sim, s]
            shape = radii[s], volume[s], mass[s], inertia[s]
            _add_load(now, turn, was, last_turn, *shape, loads[sim, s], dt)


@kernel
def _immerse(
    position: Floats,
    orientation: Floats,
    previous_position: Floats,
    previous_orientation: Floats,
    radii: Floats,
    volume: Floats,
    mass: Floats,
    inertia: Floats,
    load: Floats,
    height: Floats,
    impulse: Singles,
    current: Floats,
    origin: tuple[float, float],
    spacing: float,
    dt: float,
) -> bool:
    pressed = False
    length, width = height.shape[0] * spacing, height.shape[1] * spacing
    for s in range(len(position)):
        x, y, z = position[s, 0] - origin[0], position[s, 1] - origin[1], position[s, 2]
        if not (0 < x / spacing < height.shape[0] and 0 < y / spacing < height.shape[1]):
            continue
        poses = position[s], orientation[s], previous_position[s], previous_orientation[s]
        wet, force = _add_load(*poses, radii[s], volume[s], mass[s], inertia[s], load[s], dt)
        if not wet:
            continue
        for axis, (place, span) in enumerate(((x, length), (y, width))):
            overlap = min(max(place, WALL_GAP), span - WALL_GAP) - place
            load[s, axis] += WALL_STIFFNESS * overlap * mass[s] * wet

        if z > -REACH:
            size, axes = (radii[s, 0], radii[s, 1], radii[s, 2]), _axes(orientation[s])
            tall = math.sqrt(_extent(size, axes, 2, 2))
            near = 1 - (min(z, 0.0) / REACH) ** 2
            # A flat shape slaps the surface, where a pointed one slips through.
            flat = min(math.sqrt(size[0] * size[1] * size[2] / tall**3), SLAP)
            # A segment that follows another into its cavity finds no water there to press.
            cover = height[int(x / spacing), int(y / spacing)] - (z - tall)
            share = -dt * near * flat * min(max(cover / tall, 0.0), 1.0)
            push = (share * force[0], share * force[1], share * force[2])
            _press(impulse, spacing, (x, y, z), size, axes, push)
            _shove(current, int(x / CURRENT_CELL), int(y / CURRENT_CELL), push)
            pressed = True
    return pressed


@kernel
def _add_load(
    now: Floats,
    orientation: Floats,
    was: Floats,
    previous_orientation: Floats,
    radii: Floats,
    volume: float,
    mass: float,
    inertia: Floats,
    load: Floats,
    dt: float,
) -> tuple[float, Vector]:
    """Add one segment's drag and buoyancy to its load. Return its wet share, and the drag."""
    size, axes = (radii[0], radii[1], radii[2]), _axes(orientation)
    tall = math.sqrt(_extent(size, axes, 2, 2))
    if not now[2] < tall:
        return 0.0, (0.0, 0.0, 0.0)
    sunk = min((tall - now[2]) / (2 * tall), 1.0)
    wet = sunk * sunk * (3 - 2 * sunk)  # the share of an ellipsoid's volume in a cap

    velocity = ((now[0] - was[0]) / dt, (now[1] - was[1]) / dt, (now[2] - was[2]) / dt)
    spin = _spin(previous_orientation, orientation, dt)
    sliding, turning = _resistance(size)
    moments = (inertia[0, 0], inertia[1, 1], inertia[2, 2])
    force = _to_world(axes, _drag(_to_local(axes, velocity), sliding, wet, (mass, mass, mass), dt))
    torque = _to_world(axes, _drag(spin, turning, wet, moments, dt))
    for axis in range(3):
        load[axis] += force[axis]
        load[axis + 3] += torque[axis]
    load[2] += DENSITY * GRAVITY * volume * wet
    return wet, force


@kernel
def _press(
    impulse: Singles, spacing: float, centre: Vector, size: Vector, axes: Axes, push: Vector
) -> None:
    """Spread a push (N s) over an ellipsoid's blurred shadow on the surface."""
    x, y, z = centre
    blur = (max(BLUR, 2 * spacing) - WIDENING * min(z, 0.0)) ** 2
    xx, yy = _extent(size, axes, 0, 0) + blur, _extent(size, axes, 1, 1) + blur
    xy = _extent(size, axes, 0, 1)
    determinant = xx * yy - xy * xy
    peak = 3 / (math.pi * math.sqrt(determinant))  # 1/m², so that the weights integrate to 1
    lean = BOW / determinant**0.25
    nx, ny = impulse.shape
    wide, deep = math.sqrt(xx), math.sqrt(yy)
    for i in range(max(int((x - wide) / spacing), 0), min(int((x + wide) / spacing) + 1, nx)):
        for j in range(max(int((y - deep) / spacing), 0), min(int((y + deep) / spacing) + 1, ny)):
            dx, dy = (i + 0.5) * spacing - x, (j + 0.5) * spacing - y
            inside = 1 - (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / determinant
            if inside > 0:
                down = -push[2] - lean * (push[0] * dx + push[1] * dy)
                impulse[i, j] += peak * inside * inside * down


@kernel
def _shove(current: Floats, i: int, j: int, push: Vector) -> None:
    """Add a sideways push to the coarse current, as pipes carry only pressure-driven flow."""
    for row in range(max(i - 1, 0), min(i + 2, current.shape[0])):
        for cell in range(max(j - 1, 0), min(j + 2, current.shape[1])):
            current[row, cell, 0] += push[0] / SHOVED_MASS
            current[row, cell, 1] += push[1] / SHOVED_MASS


@kernel
def _extent(size: Vector, axes: Axes, i: int, j: int) -> float:
    """Return entry i, j of an ellipsoid's matrix in world axes; the diagonal is reach squared."""
    a, b, c = size
    u, v, w = axes
    return a * a * u[i] * u[j] + b * b * v[i] * v[j] + c * c * w[i] * w[j]


@kernel
def _resistance(size: Vector) -> tuple[Vector, Vector]:
    """Return an ellipsoid's drag area along each axis (m²) and its analogue for spin (m⁵)."""
    a, b, c = size
    x, y, z = _drag_area(a, b, c), _drag_area(b, c, a), _drag_area(c, a, b)
    strips = 8 / (15 * math.pi)  # the mean of |r|³ over an ellipse, as a share of its radius cubed
    return (x, y, z), (
        strips * (y * c**3 + z * b**3),
        strips * (z * a**3 + x * c**3),
        strips * (x * b**3 + y * a**3),
    )


@kernel
def _drag_area(along: float, across: float, other: float) -> float:
    """Return drag coefficient times frontal area, for an ellipsoid moving along its first axis."""
    bluntness = math.sqrt(across * other) / along
    friction = FRICTION_DRAG * (1 / bluntness + math.sqrt(bluntness))
    coefficient = min(FORM_DRAG * bluntness + friction, PLATE_DRAG)
    return coefficient * math.pi * across * other


@kernel
def _drag(velocity: Vector, areas: Vector, wet: float, masses: Vector, dt: float) -> Vector:
    """Return the quadratic drag on a velocity or a spin, in a segment's own axes.

    It obeys the drag equation along each axis, is the same every way for a sphere, and follows the
    cross-flow for a slender shape. Over one step it can at most stop the motion.
    """
    u, v, w = velocity
    p, q, r = areas[0] ** (2 / 3), areas[1] ** (2 / 3), areas[2] ** (2 / 3)
    rate = 0.5 * DENSITY * wet * math.sqrt(p * u * u + q * v * v + r * w * w)
    return (
        -u * min(rate * p, masses[0] / dt),
        -v * min(rate * q, masses[1] / dt),
        -w * min(rate * r, masses[2] / dt),
    )


@kernel
def _axes(quaternion: Floats) -> Axes:
    """Return a segment's three axes in world coordinates."""
    w, x, y, z = quaternion[0], quaternion[1], quaternion[2], quaternion[3]
    return (
        (1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)),
        (2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)),
        (2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)),
    )


@kernel
def _spin(before: Floats, after: Floats, dt: float) -> Vector:
    """Return the angular velocity in the segment's own axes, from two close orientations."""
    a, b, c, d = before[0], before[1], before[2], before[3]
    w, x, y, z = after[0], after[1], after[2], after[3]
    rate = math.copysign(2 / dt, a * w + b * x + c * y + d * z)  # q and −q are one orientation
    return (
        rate * (a * x - b * w - c * z + d * y),
        rate * (a * y - c * w - d * x + b * z),
        rate * (a * z - d * w - b * y + c * x),
    )


@kernel
def _to_local(axes: Axes, vector: Vector) -> Vector:
    x, y, z = vector
    return (
        axes[0][0] * x + axes[0][1] * y + axes[0][2] * z,
        axes[1][0] * x + axes[1][1] * y + axes[1][2] * z,
        axes[2][0] * x + axes[2][1] * y + axes[2][2] * z,
    )


@kernel
def _to_world(axes: Axes, vector: Vector) -> Vector:
    x, y, z = vector
    return (
        axes[0][0] * x + axes[1][0] * y + axes[2][0] * z,
        axes[0][1] * x + axes[1][1] * y + axes[2][1] * z,
        axes[0][2] * x + axes[1][2] * y + axes[2][2] * z,
    )
