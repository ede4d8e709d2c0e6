"""Spray: drops that rising columns throw, after O'Brien, Wooten and Hodgins.

A drop takes its volume from its column, flies under gravity alone, and gives the volume back
where it lands. Drops leave in strands, as the fingers of a real crown and jet do.
"""

import math
import random
from dataclasses import dataclass

import esper
import numpy as np

from divesim.engine.ecs.schedule import GRAVITY
from divesim.engine.math.arrays import Floats
from divesim.engine.runtime.kernels import kernel
from divesim.engine.water.fluid import COLUMN_STEP, CURRENT_CELL, FluidColumns, Singles, Vector
from divesim.engine.water.swarm import Swarm

# Tuned by eye.
RISING_SPEED = 0.3  # m/s, only a column that rises faster than this throws spray
TEARING_SPEED = 1.8  # m/s, and only if the spray would leave it faster than this
CAVITY_LEVEL = -0.1  # m, below which the walls of a cavity would catch the spray
SHED_SHARE = 0.15  # the share shed of water that leaves faster than TEARING_SPEED
DROP_VOLUME = 0.6e-6  # m³ for each m/s at which it leaves, on average
LAYER = 0.2  # m, the depth of water that carries a splash's flow
LIFT = 1.6  # upward speed for each m/s of that flow, which climbs the crater's wall
FLARE = 0.63  # share of that climb which a sheet of spray keeps as it curls outward
SLOWEST = 0.45  # share of full speed at the sheet's root, which trails its rim
STRAND = 8  # drops in a strand
BEAD = 0.4  # the share of a strand's water in the drop at its tip
STRETCH = 0.25  # the share by which a strand's last drop is slower than its tip
SCATTER = 0.04  # random spread of a strand in each direction, as a share of its speed
FRAYING = 0.015  # the same for each drop within a strand
FOAM_THICKNESS = 0.01  # m of fallen spray that turns the surface white


@dataclass
class Particles(Swarm):
    peak: int = 0
    fresh: int = 0  # how many of the last live rows were thrown in this fixed step

    @classmethod
    def empty(cls, capacity: int, seed: int) -> "Particles":
        position, velocity = np.zeros((2, capacity, 3), np.float32)
        return cls(position, velocity, np.zeros(capacity), seed, count=0)

    def airborne(self) -> float:
        """Return the volume of spray in the air, in m³."""
        return float(self.volume[: self.count].sum())


class ParticleSystem(esper.Processor):
    def process(self, dt: float) -> None:
        for _, (columns, drops) in esper.get_components(FluidColumns, Particles):
            drops.fresh = 0
            if drops.count:
                columns.still = False  # keep stepping until the drops have landed
            if columns.due:
                fly(drops, columns)
                throw(drops, columns)


def throw(drops: Particles, columns: FluidColumns) -> None:
    """Emit the spray for one column step. If the arrays are full, the water stays in its column."""
    rows = drops.position, drops.velocity, drops.volume, drops.count
    water = columns.height, columns.rise, columns.flow_x, columns.flow_y, columns.current
    count = _throw(*rows, *water, columns.origin, columns.spacing, drops.next_seed())
    drops.count, drops.fresh, drops.peak = count, count - drops.count, max(drops.peak, count)


def fly(drops: Particles, columns: FluidColumns) -> None:
    """Move the drops on by COLUMN_STEP, and return the water of those that land to the columns.

    What lands on the deck drains into the nearest column.
    """
    _fly(drops.position.ravel(), drops.velocity.ravel(), drops.count)
    rows = drops.position, drops.velocity, drops.volume, drops.count
    surface = columns.height, columns.foam, columns.height.max()
    drops.count = _land(*rows, *surface, columns.origin, columns.spacing)


@kernel
def _throw(
    position: Singles,
    velocity: Singles,
    volume: Floats,
    count: int,
    height: Floats,
    rise: Singles,
    flow_x: Singles,
    flow_y: Singles,
    current: Floats,
    origin: tuple[float, float],
    spacing: float,
    seed: int,
) -> int:
    random.seed(seed)
    nx, ny = height.shape
    for i in range(nx):
        rising = 0
        for j in range(ny):  # vector instructions pass quickly over a quiet row
            rising += rise[i, j] > np.float32(RISING_SPEED)
        for j in range(ny if rising else 0):
            if rise[i, j] <= RISING_SPEED or height[i, j] <= CAVITY_LEVEL:
                continue
            faces = flow_x[i, j], flow_x[i + 1, j], flow_y[i, j], flow_y[i, j + 1]
            speed = rise[i, j] + _sheet(faces, 0.5, 0.5)[2]
            shed = SHED_SHARE * (speed - TEARING_SPEED) * COLUMN_STEP * spacing**2
            strand = STRAND * DROP_VOLUME * speed  # m³
            for _ in range(int(shed / strand + random.random())):
                if count + STRAND > len(volume):
                    return count
                u, v = random.random(), random.random()
                root = origin[0] + (i + u) * spacing, origin[1] + (j + v) * spacing, height[i, j]
                out_x, out_y, up = _sheet(faces, u, v)
                pace = random.uniform(SLOWEST, 1.0)
                cell = current[int(i * spacing / CURRENT_CELL), int(j * spacing / CURRENT_CELL)]
                up = pace * FLARE * up + rise[i, j]
                launch = pace * out_x + cell[0], pace * out_y + cell[1], up
                taken = _strand(position, velocity, volume, count, root, launch, strand)
                height[i, j] -= taken / spacing**2
                count += STRAND
    return count


@kernel
def _sheet(faces: tuple[float, float, float, float], u: float, v: float) -> Vector:
    """Return the velocity that a column's flow gives spray at point u, v (0 to 1) on its top."""
    along_x = ((1 - u) * faces[0] + u * faces[1]) / LAYER
    along_y = ((1 - v) * faces[2] + v * faces[3]) / LAYER
    return along_x, along_y, LIFT * math.sqrt(along_x**2 + along_y**2)


@kernel
def _strand(
    position: Singles,
    velocity: Singles,
    volume: Floats,
    first: int,
    root: Vector,
    launch: Vector,
    mean_volume: float,
) -> float:
    """Write a leading drop and the smaller, slower ones behind it. Return their total volume."""
    # Each strand left at its own moment in the step, or the spray would fly in shells.
    flown = COLUMN_STEP * random.random()
    for axis in range(3):
        tip = launch[axis] + SCATTER * launch[2] * random.gauss(0.0, 1.0)
        for k in range(STRAND):
            fray = FRAYING * launch[2] * (random.random() - 0.5)
            velocity[first + k, axis] = tip * (1 - STRETCH * k / STRAND) + fray
            position[first + k, axis] = root[axis] + velocity[first + k, axis] * flown
    taken = 0.0
    for k in range(STRAND):
        share = (1 - BEAD) / (STRAND - 1) if k else BEAD
        volume[first + k] = mean_volume * share * 3 * random.random() ** 2  # mostly small
        taken += volume[first + k]
    return taken


@kernel
def _fly(position: Singles, velocity: Singles, count: int) -> None:
    """Move the drops under gravity. The arrays are flat so that the compiler can vectorise."""
    step, pull = np.float32(COLUMN_STEP), np.float32(GRAVITY * COLUMN_STEP)
    for k in range(3 * count):
        gained = pull if np.uint32(k) % np.uint32(3) == 2 else np.float32(0)
        position[k] += (velocity[k] - gained * np.float32(0.5)) * step
        velocity[k] -= gained


@kernel
def _land(
    position: Singles,
    velocity: Singles,
    volume: Floats,
    count: int,
    height: Floats,
    foam: Singles,
    crest: float,
    origin: tuple[float, float],
    spacing: float,
) -> int:
    nx, ny = height.shape
    for drop in range(count - 1, -1, -1):
        if (position[drop, 2] > crest) | (velocity[drop, 2] > 0):  # one branch mispredicts less
            continue
        i = min(max(int((position[drop, 0] - origin[0]) / spacing), 0), nx - 1)
        j = min(max(int((position[drop, 1] - origin[1]) / spacing), 0), ny - 1)
        if position[drop, 2] > height[i, j]:
            continue
        thickness = volume[drop] / spacing**2
        height[i, j] += thickness
        foam[i, j] = min(foam[i, j] + thickness / FOAM_THICKNESS, 1.0)
        count -= 1
        volume[drop] = volume[count]
        for axis in range(3):
            position[drop, axis] = position[count, axis]
            velocity[drop, axis] = velocity[count, axis]
    return count
