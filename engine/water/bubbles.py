"""Air under water: the cavity that a fast body opens, and the plume into which it breaks.

A bubble starts as a point on the cavity's wall, a distance R from the body's path. The body
throws the wall outward and the pressure at depth d brings it back, as (R²)'' = -2gd, which is
Rayleigh's equation for a slender cavity. Where the wall closes, its bubbles go free, swirl and
rise, and then burst into foam. They hold no water, so they leave the pool's volume alone.
"""

import math
import random
from dataclasses import dataclass

import esper
import numpy as np

from divesim.engine.ecs.bodies import Figure, Hull
from divesim.engine.ecs.schedule import GRAVITY, STEP
from divesim.engine.math.arrays import Floats
from divesim.engine.runtime.kernels import kernel
from divesim.engine.water.fluid import COLUMN_STEP, DENSITY, STRIDE, FluidColumns, Singles, Vector
from divesim.engine.water.swarm import Swarm

# Tuned by eye.
VENTING_SPEED = 2.5  # m/s; a slower segment draws no air after it
AIR_REACH = 3.5  # m, the depth at which a segment has no air left
WALL_DENSITY = 1300.0  # bubbles on each m² of wall
SMALLEST, LARGEST = 0.004, 0.02  # m, a bubble's radius
OPENING = 0.45  # the wall's outward speed, as a share of the body's
WAKE = 0.15  # the wall's speed along the body's path, as a share of the body's
LEAST_HEAD = 0.5  # m of water; air that rushes in closes even the cavity's mouth
PINCHED = 0.03  # m, the radius at which the wall breaks up
BURIED = 0.25  # m, the deepest that a crater pushes a wall's bubbles under its floor
UPDRAFT = 0.25  # m/s, of the water that a plume lifts with it
EDDY_SIZE, EDDY_SPEED = 0.55, 0.3  # m, m/s
SETTLING = 0.3  # s for a free bubble to take up the water's speed
FOAM_THICKNESS = 0.003  # m of risen air that turns the surface white
BOIL = 3.0  # m/s, a bursting bubble's upward momentum over the mass of its volume of water

TURNS = 4  # a free bubble is steered once in this many steps, which is as good and cheaper


@dataclass
class Bubbles(Swarm):
    wall: Singles  # (capacity, 5) the outward direction, R² and its rate; R² is 0 once free

    @classmethod
    def empty(cls, capacity: int, seed: int) -> "Bubbles":
        position, velocity = np.zeros((2, capacity, 3), np.float32)
        wall = np.zeros((capacity, 5), np.float32)
        return cls(position, velocity, np.zeros(capacity), seed, 0, wall)


class BubbleSystem(esper.Processor):
    def process(self, dt: float) -> None:
        for _, (columns, bubbles) in esper.get_components(FluidColumns, Bubbles):
            if bubbles.count:
                columns.still = False  # keep stepping until the bubbles have burst
            if columns.due:
                drift(bubbles, columns)
                for _, (figure, hull) in esper.get_components(Figure, Hull):
                    if hull.load.any():
                        velocity = (figure.position - figure.previous_position) / STEP
                        entrain(bubbles, figure.position, velocity, hull.radii)


def entrain(bubbles: Bubbles, position: Floats, velocity: Floats, radii: Floats) -> None:
    """Add cavity-wall bubbles along the paths these ellipsoids took in the last COLUMN_STEP."""
    rows = bubbles.position, bubbles.velocity, bubbles.volume, bubbles.wall, bubbles.count
    bubbles.count = _entrain(*rows, position, velocity, radii, bubbles.next_seed())


def drift(bubbles: Bubbles, columns: FluidColumns) -> None:
    """Move the bubbles on by COLUMN_STEP, and burst those that have reached the surface."""
    rows = bubbles.position, bubbles.velocity, bubbles.volume, bubbles.wall, bubbles.count
    _steer(*rows, columns.ticks // STRIDE % TURNS)
    surface = columns.height, columns.foam, columns.impulse
    bubbles.count = _move(*rows, *surface, columns.origin, columns.spacing, columns.depth)


@kernel
def _entrain(
    position: Singles,
    velocity: Singles,
    volume: Floats,
    wall: Singles,
    count: int,
    centres: Floats,
    motions: Floats,
    radii: Floats,
    seed: int,
) -> int:
    random.seed(seed)
    for s in range(len(centres)):
        u, v, w = motions[s, 0], motions[s, 1], motions[s, 2]
        speed, depth = math.sqrt(u * u + v * v + w * w), -centres[s, 2]
        if not (speed > VENTING_SPEED and 0 < depth < AIR_REACH):
            continue
        radius = (radii[s, 0] * radii[s, 1] * radii[s, 2]) ** (1 / 3)
        area = math.tau * radius * (speed - VENTING_SPEED) * COLUMN_STEP
        many = int(WALL_DENSITY * area * (1 - depth / AIR_REACH) + random.random())
        for b in range(count, min(count + many, len(volume))):
            outward, ago = _across((u / speed, v / speed, w / speed)), random.random()
            for axis in range(3):
                back = ago * COLUMN_STEP * motions[s, axis]
                position[b, axis] = centres[s, axis] - back + radius * outward[axis]
                velocity[b, axis] = WAKE * motions[s, axis] + OPENING * speed * outward[axis]
                wall[b, axis] = outward[axis]
            wall[b, 3], wall[b, 4] = radius**2, 2 * radius * OPENING * speed
            size = SMALLEST + (LARGEST - SMALLEST) * random.random() ** 3
            volume[b] = 4 / 3 * math.pi * size**3
            count += 1
    return count


@kernel
def _across(path: Vector) -> Vector:
    """Return a random unit vector at right angles to `path`."""
    x, y, z = random.gauss(0.0, 1.0), random.gauss(0.0, 1.0), random.gauss(0.0, 1.0)
    along = x * path[0] + y * path[1] + z * path[2]
    x, y, z = x - along * path[0], y - along * path[1], z - along * path[2]
    size = math.sqrt(x * x + y * y + z * z)
    return x / size, y / size, z / size


@kernel
def _steer(
    position: Singles, velocity: Singles, volume: Floats, wall: Singles, count: int, turn: int
) -> None:
    for b in range(count):
        if wall[b, 3] == 0:
            continue
        radius = math.sqrt(wall[b, 3])
        wall[b, 4] -= 2 * GRAVITY * max(-position[b, 2], LEAST_HEAD) * COLUMN_STEP
        square = wall[b, 3] + wall[b, 4] * COLUMN_STEP
        pinched = square < PINCHED**2
        wall[b, 3] = 0.0 if pinched else square
        # The walls lose most of their speed when they collide.
        change = -0.8 if pinched else (math.sqrt(square) - radius) / COLUMN_STEP
        for axis in range(3):
            change -= velocity[b, axis] * wall[b, axis]
        for axis in range(3):
            velocity[b, axis] += change * wall[b, axis]

    share = TURNS * COLUMN_STEP / SETTLING
    for b in range(turn, count, TURNS):
        if wall[b, 3] != 0:
            continue
        x, y, z = position[b, 0], position[b, 1], position[b, 2]
        # Davies and Taylor's speed for a spherical cap, √(gr) near enough.
        rise = math.sqrt(GRAVITY * (0.75 / math.pi * volume[b]) ** (1 / 3))
        # No part of this flow varies along its own axis, so it neither gathers nor thins a plume.
        velocity[b, 0] += share * (_eddy(y) + _eddy(0.7 * z) - velocity[b, 0])
        velocity[b, 1] += share * (_eddy(0.6 * z + 0.2) + _eddy(x) - velocity[b, 1])
        velocity[b, 2] += share * (_eddy(0.8 * x + 0.5 * y) + UPDRAFT + rise - velocity[b, 2])


@kernel
def _eddy(place: float) -> float:
    """Return the eddy speed at a coordinate, as a triangle wave."""
    phase = place / EDDY_SIZE
    return EDDY_SPEED * (4 * abs(phase - math.floor(phase) - 0.5) - 1)


@kernel
def _move(
    position: Singles,
    velocity: Singles,
    volume: Floats,
    wall: Singles,
    count: int,
    height: Floats,
    foam: Singles,
    impulse: Singles,
    origin: tuple[float, float],
    spacing: float,
    depth: float,
) -> int:
    nx, ny = height.shape
    low = origin[0], origin[1], -depth
    high = origin[0] + (nx - 0.5) * spacing, origin[1] + (ny - 0.5) * spacing, np.inf
    for b in range(count - 1, -1, -1):
        for axis in range(3):
            moved = position[b, axis] + velocity[b, axis] * COLUMN_STEP
            position[b, axis] = min(max(moved, low[axis]), high[axis])
        i, j = int((position[b, 0] - low[0]) / spacing), int((position[b, 1] - low[1]) / spacing)
        if position[b, 2] < height[i, j]:
            continue
        if wall[b, 3] != 0 and height[i, j] < -PINCHED:
            # A crater has overtaken the cavity's wall, so free the bubble below the crater's floor.
            position[b, 2] = height[i, j] - BURIED * (b % 16 + 1) / 16
            wall[b, 3] = 0
            continue
        thickness = volume[b] / spacing**2
        foam[i, j] = min(foam[i, j] + thickness / FOAM_THICKNESS, 1.0)
        impulse[i, j] -= DENSITY * BOIL * thickness
        count -= 1
        volume[b] = volume[count]
        for axis in range(3):
            position[b, axis], velocity[b, axis] = position[count, axis], velocity[count, axis]
        for column in range(5):
            wall[b, column] = wall[count, column]
    return count
