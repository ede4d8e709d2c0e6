"""A basin of water as vertical columns joined by virtual pipes.

Plain pipes give every wave the shallow-water speed. Here the pressure that drives them is first
filtered by tanh(kH)/(kH) in a cosine transform, whose modes are those of a basin with reflecting
walls, so that each wave runs at Airy's speed. Water moves only through pipes, which conserves it.
"""

import math
import random
from dataclasses import dataclass

import esper
import numpy as np
from numpy.typing import NDArray
from scipy import fft

from divesim.engine.ecs.schedule import GRAVITY, STEP
from divesim.engine.math.arrays import Floats
from divesim.engine.runtime.kernels import kernel

Singles = NDArray[np.float32]
Vector = tuple[float, float, float]

DENSITY = 1000.0  # kg/m³
STRIDE = 4  # fixed steps per step of the columns
COLUMN_STEP = STRIDE * STEP  # s
PADDING = 16  # values added to each row; rows 2ⁿ bytes apart would evict each other from the cache
LEEWAY = 0.1  # the share by which a column's side may differ from the one asked for

# Tuned by eye. A wave of angular frequency ω decays at (FRICTION + LAG ω²) / 2 a second.
FRICTION = 0.25  # 1/s, models the loss to the gutters
LAG = 0.004  # s, models viscosity
TURBULENCE = 0.004  # s more lag for each m/s at which the surface rises
BREAKING_SPEED = 1.0  # m/s, a surface that moves faster than this traps air
FOAM_PER_METRE = 3.0  # foam formed per metre that the surface travels above that speed
FOAM_LIFE = 9.0  # s for full foam to clear
FOAM_SPREAD = 0.012  # m²/s
CURRENT_CELL = 0.5  # m
CURRENT_LIFE = 0.7  # s
PATTER_RATE = 12.0  # taps a second on each m² of an agitated surface
PATTER_RADIUS = 0.25  # m
PATTER_IMPULSE = 50.0  # Pa s at full agitation
HEAD_START, HEAD_START_STEPS = 2.0, 16  # this multiple of agitation and steps matches a long run
CALM = 1e-5  # m and m/s; a surface flatter and slower than this is no longer stepped


@dataclass
class FluidColumns:
    """The state of a basin's water columns. Arrays are indexed [x, y] and written in place."""

    origin: tuple[float, float]  # m, the basin's low corner
    spacing: float  # m
    depth: float  # m
    height: Floats  # (nx, ny) m above the rest level, which is z = 0
    foam: Singles  # (nx, ny) 0 to 1
    rise: Singles  # (nx, ny) m/s, each column's upward speed
    flow_x: Singles  # (nx + 1, ny) m²/s, through each metre of a column's low face
    flow_y: Singles  # (nx, ny + 1)
    impulse: Singles  # (nx, ny) Pa s, pressed on the surface since the columns' last step
    current: Floats  # (.., .., 2) m/s, where a body has shoved the water aside, in coarse cells
    response: Singles  # (nx, ny) the pressure filter, for each cosine mode
    agitation: float = 0.0  # 0 to 1, how hard the surface is kept rippling
    still: bool = True  # code that disturbs the water must set this to False
    ticks: int = 0  # fixed steps so far

    @classmethod
    def at_rest(
        cls, origin: tuple[float, float], shape: tuple[int, int], spacing: float, depth: float
    ) -> "FluidColumns":
        nx, ny = shape
        cells = (int(n * spacing / CURRENT_CELL) + 1 for n in shape)
        return cls(
            origin,
            spacing,
            depth,
            height=np.zeros(shape),
            foam=np.zeros(shape, np.float32),
            rise=np.zeros(shape, np.float32),
            flow_x=np.zeros((nx + 1, ny), np.float32),
            flow_y=np.zeros((nx, ny + 1), np.float32),
            impulse=np.zeros(shape, np.float32),
            current=np.zeros((*cells, 2)),
            response=_airy_response(shape, spacing, depth),
        )

    @property
    def due(self) -> bool:
        """Whether the water moves in this fixed step. Drops and bubbles move with it."""
        return self.ticks % STRIDE == 0 and not self.still

    def lag(self, blend: float) -> float:
        """Return the seconds to rewind the water by, for smooth motion in a frame between steps."""
        return COLUMN_STEP - (self.ticks % STRIDE + blend) * STEP

    def covers(self, x: float, y: float) -> bool:
        (left, near), (nx, ny) = self.origin, self.height.shape
        return 0 <= x - left < nx * self.spacing and 0 <= y - near < ny * self.spacing

    def volume(self) -> float:
        """Return the volume of water in the basin, in m³."""
        return float(self.height.sum() + self.height.size * self.depth) * self.spacing**2


class FluidSystem(esper.Processor):
    def process(self, dt: float) -> None:
        for _, columns in esper.get_component(FluidColumns):
            columns.ticks += 1
            if columns.due:
                step_columns(columns)


def quick_grid(length: float, width: float, spacing: float) -> tuple[tuple[int, int], float]:
    """Return a grid shape that transforms quickly, and its spacing, the nearest to `spacing`.

    A count with a large prime factor takes several times as long as its neighbours.
    """
    for step in sorted(range(-500, 501), key=abs):
        side = spacing * (1 + LEEWAY * step / 500)
        shape = round(length / side), round(width / side)
        if all(fft.next_fast_len(count) == count for count in shape):
            return shape, side
    return (round(length / spacing), round(width / spacing)), spacing


def agitate(columns: FluidColumns, agitation: float) -> None:
    """Keep the surface rippling from now on, and start with the ripples already there."""
    columns.agitation = agitation * HEAD_START
    for _ in range(HEAD_START_STEPS):
        columns.ticks += STRIDE  # the tick count seeds the ripples
        step_columns(columns)
    columns.agitation = agitation


def tap(columns: FluidColumns, x: float, y: float, radius: float, impulse: float) -> None:
    """Strike the surface around a point. The impulse, in Pa s, is that at the middle."""
    left, near = columns.origin
    _tap(columns.impulse, columns.spacing, x - left, y - near, radius, impulse)
    columns.still = False


def step_columns(columns: FluidColumns) -> None:
    """Advance the water by COLUMN_STEP."""
    if columns.agitation:
        _patter(columns.impulse, columns.spacing, columns.agitation, columns.ticks)
    nx, ny = columns.height.shape
    head = np.empty((nx, ny + PADDING), np.float32)
    # With more lag than this, one step would reverse the grid's shortest wave.
    most_lag = np.float32(columns.spacing / (math.sqrt(2) * math.pi * GRAVITY * COLUMN_STEP))
    _gather_head(head, columns.height, columns.rise, columns.impulse, most_lag)
    head[:, :ny] = filter_head(head[:, :ny], columns.response)
    update_pipes(columns, head)
    columns.current *= 1 - COLUMN_STEP / CURRENT_LIFE
    spread = min(FOAM_SPREAD * COLUMN_STEP / columns.spacing**2, 1 / 6)  # the cap keeps it stable
    _age_foam(columns.foam, columns.rise, np.float32(spread))
    columns.still = not columns.agitation and bool(
        columns.rise.max() < CALM and np.ptp(columns.height) < CALM and not columns.foam.any()
    )


def filter_head(head: Singles, response: Singles) -> Singles:
    """Filter the pressure head by `response`, with a pair of cosine transforms. Overwrites it."""
    modes = fft.dctn(head, overwrite_x=True)
    modes *= response
    return fft.idctn(modes, overwrite_x=True)


def update_pipes(columns: FluidColumns, head: Singles) -> None:
    """Accelerate each pipe by the difference in head across it, then move the water."""
    gain = np.float32(GRAVITY * columns.depth * COLUMN_STEP / columns.spacing)
    _pipes(
        columns.height, columns.rise, columns.flow_x, columns.flow_y, head, gain, columns.spacing
    )


def _airy_response(shape: tuple[int, int], spacing: float, depth: float) -> Singles:
    """Return the filter tanh(kH)/(kH), with ω and k corrected for the finite time and space steps.

    The correction cancels the grid's own dispersion, so rings stay round down to the shortest wave.
    """
    kx, ky = np.meshgrid(*(np.pi * np.arange(n) / (n * spacing) for n in shape), indexing="ij")
    k = np.hypot(kx, ky)
    omega = np.sqrt(GRAVITY * k * np.tanh(k * depth))
    stepped_omega = 2 / COLUMN_STEP * np.sin(omega * COLUMN_STEP / 2)
    grid_k = 2 / spacing * np.hypot(np.sin(kx * spacing / 2), np.sin(ky * spacing / 2))
    grid_k[0, 0] = np.inf  # the mean level drives nothing
    response = (stepped_omega**2 / (GRAVITY * depth * grid_k**2)).astype(np.float32)
    response.flags.writeable = False
    return response


@kernel
def _patter(impulse: Singles, spacing: float, agitation: float, seed: int) -> None:
    """Tap the surface up and down at random, to model a pool's sprinklers or bubblers."""
    random.seed(seed)
    length, width = impulse.shape[0] * spacing, impulse.shape[1] * spacing
    for _ in range(int(PATTER_RATE * COLUMN_STEP * length * width)):
        x, y = length * random.random(), width * random.random()
        size = agitation * PATTER_IMPULSE * (2 * random.random() - 1)
        _tap(impulse, spacing, x, y, PATTER_RADIUS, size)


@kernel
def _tap(impulse: Singles, spacing: float, x: float, y: float, radius: float, size: float) -> None:
    nx, ny = impulse.shape
    x, y, radius = x / spacing, y / spacing, radius / spacing
    for i in range(max(int(x - radius), 0), min(int(x + radius) + 1, nx)):
        for j in range(max(int(y - radius), 0), min(int(y + radius) + 1, ny)):
            inside = 1 - ((i + 0.5 - x) ** 2 + (j + 0.5 - y) ** 2) / radius**2
            impulse[i, j] += size * max(inside, 0.0) ** 2


@kernel
def _gather_head(
    head: Singles, height: Floats, rise: Singles, impulse: Singles, most_lag: np.float32
) -> None:
    """Fill `head` with the pressure under the surface, in metres of water, and zero `impulse`."""
    per_impulse = np.float32(1 / (DENSITY * GRAVITY * COLUMN_STEP))
    for i in range(height.shape[0]):
        for j in range(height.shape[1]):
            pressed = impulse[i, j] * per_impulse
            rising = max(rise[i, j], np.float32(0))
            lag = min(np.float32(LAG) + np.float32(TURBULENCE) * rising, most_lag)
            head[i, j] = np.float32(height[i, j]) + lag * rise[i, j] + pressed
            impulse[i, j] = 0


@kernel
def _pipes(
    height: Floats,
    rise: Singles,
    flow_x: Singles,
    flow_y: Singles,
    head: Singles,
    gain: np.float32,
    spacing: float,
) -> None:
    nx, ny = height.shape
    keep = np.float32(1 - FRICTION * COLUMN_STEP)
    per_width = 1 / spacing
    for i in range(nx):
        # The pipes through the walls are never written, and stay shut.
        if i + 1 < nx:
            for j in range(ny):
                flow_x[i + 1, j] = keep * flow_x[i + 1, j] + gain * (head[i, j] - head[i + 1, j])
        for j in range(ny - 1):
            flow_y[i, j + 1] = keep * flow_y[i, j + 1] + gain * (head[i, j] - head[i, j + 1])
        for j in range(ny):
            # Summed in double precision, so what one column loses its neighbour gains.
            inflow = np.float64(flow_x[i, j]) - flow_x[i + 1, j] + flow_y[i, j] - flow_y[i, j + 1]
            rise[i, j] = inflow * per_width
            height[i, j] += inflow * per_width * COLUMN_STEP


@kernel
def _age_foam(foam: Singles, rise: Singles, spread: np.float32) -> None:
    """Form foam where the surface breaks, then spread and fade it. Edge cells copy neighbours."""
    nx, ny = foam.shape
    none, full = np.float32(0), np.float32(1)
    fade = np.float32(COLUMN_STEP / FOAM_LIFE)
    churn = np.float32(FOAM_PER_METRE * COLUMN_STEP)
    old = foam.copy()
    for i in range(nx):
        low, high = max(i - 1, 0), min(i + 1, nx - 1)
        for j in range(ny - 2):
            here = old[i, j + 1]
            around = old[low, j + 1] + old[high, j + 1] + old[i, j] + old[i, j + 2]
            formed = churn * max(abs(rise[i, j + 1]) - np.float32(BREAKING_SPEED), none)
            amount = here + spread * (around - np.float32(4) * here) + formed - fade
            foam[i, j + 1] = min(max(amount, none), full)
        foam[i, 0], foam[i, ny - 1] = foam[i, 1], foam[i, ny - 2]
