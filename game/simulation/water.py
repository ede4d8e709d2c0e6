"""The pool's water, what can be done to it, and what the report reads from it."""

from dataclasses import dataclass

import esper
import numpy as np

from divesim.engine.ecs.bodies import Figure, Hull
from divesim.engine.ecs.schedule import STEP, Stage, World
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.physics.articulation import Articulation
from divesim.engine.water.bubbles import Bubbles, BubbleSystem, drift, entrain
from divesim.engine.water.fluid import (
    COLUMN_STEP,
    FluidColumns,
    FluidSystem,
    agitate,
    quick_grid,
    tap,
)
from divesim.engine.water.immersion import ImmersionSystem, immerse_copies
from divesim.engine.water.particles import Particles, ParticleSystem, fly, throw
from divesim.engine.water.snapshot import Snapshot
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.body import Body
from divesim.game.athlete.joints import SEGMENTS

MOST_DROPS = 65_536  # a flat landing throws about 36,000
MOST_BUBBLES = 16_384
HELD_BREATH = 0.07e-3  # m³ for each kg of diver, beyond what a cadaver's chest holds
NEAR = 0.12  # m over the water; the senses are a step behind, in which a limb can fall that far
SPLASH_TIME = 1.5  # s from the entry, by which the crown and the jet have been thrown
SPLASH_REACH = 3.0  # m from the entry
# A click is about a football thrown in hard. Tuned by eye.
CLICK_RADIUS, CLICK_IMPULSE, CLICK_SPEED = 0.35, 1100.0, 10.0  # m, Pa s, m/s


@dataclass(frozen=True)
class Filling:
    """The water's starting volume, against which the volume error is measured."""

    volume: float  # m³ at the start


@dataclass
class Splash:
    """The measure of one figure's entry: the spray thrown soon after it and near it."""

    litres: float = 0.0
    point: Floats | None = None  # x and y of the figure when it met the water
    age: float = 0.0  # s since then

    @property
    def done(self) -> bool:
        return self.age >= SPLASH_TIME


class SplashSystem(esper.Processor):
    def process(self, dt: float) -> None:
        splashes, points = [], []
        for _, (figure, hull, splash) in esper.get_components(Figure, Hull, Splash):
            if splash.point is None and hull.load.any():
                splash.point = figure.position[:, :2].mean(axis=0)
            if splash.point is not None and not splash.done:
                splash.age += dt
                splashes.append(splash)
                points.append(splash.point)
        for _, drops in esper.get_component(Particles):
            if splashes and drops.fresh:
                fresh = slice(drops.count - drops.fresh, drops.count)
                distance = np.hypot(*(drops.position[fresh, :2] - np.array(points)[:, None]).T)
                litres = 1000 * drops.volume[fresh] * (distance.min(axis=1) < SPLASH_REACH)
                shares = np.bincount(distance.argmin(axis=1), litres, len(splashes))
                for splash, share in zip(splashes, shares.tolist(), strict=True):
                    splash.litres += share


def install(world: World, pool: Pool) -> int:
    """Fill the pool, and return the entity that holds its water."""
    world.add(Stage.FLUID, ImmersionSystem())
    world.add(Stage.FLUID, FluidSystem())
    world.add(Stage.PARTICLES, ParticleSystem())
    world.add(Stage.PARTICLES, BubbleSystem())
    world.add(Stage.PARTICLES, SplashSystem())
    grid = quick_grid(pool.length, pool.width, pool.column_size)
    columns = FluidColumns.at_rest(pool.corners[0][:2], *grid, pool.depth)
    drops, bubbles = Particles.empty(MOST_DROPS, seed=0), Bubbles.empty(MOST_BUBBLES, seed=0)
    # With nothing to move yet, these load the kernels, so that the first splash does not stall.
    fly(drops, columns)
    throw(drops, columns)
    drift(bubbles, columns)
    entrain(bubbles, *np.zeros((3, 0, 3)))
    agitate(columns, pool.agitation)
    return esper.create_entity(columns, drops, bubbles, Filling(columns.volume()))


def freeze(world: World) -> None:
    """Stop simulating the water. It still pushes on the figures, but no longer moves."""
    world.activate()
    for system in (FluidSystem, ParticleSystem, BubbleSystem):
        esper.remove_processor(system)


def hull(body: Body) -> Hull:
    """Return the Hull component that lets the water act on a diver's Figure."""
    volume = body.volume.copy()
    volume[SEGMENTS.index("chest")] += HELD_BREATH * body.mass.sum()
    return Hull(body.radii, volume, body.mass, body.inertia, np.zeros((len(SEGMENTS), 6)))


def load_copies(ids: Ints, copies: Articulation, shape: Hull, lowest: Floats) -> None:
    """Put the water's load on those of a batch's copies whose `lowest` point has reached it."""
    if len(near := ids[lowest[ids] <= NEAR]):
        immerse_copies(near, *copies.poses(near), shape, copies.bodies.load, STEP)


def splash_at(entity: int, x: float, y: float) -> None:
    """Strike the water at a point. Outside the basin, nothing happens."""
    columns, _, bubbles = _parts(entity)
    if not columns.covers(x, y):
        return
    tap(columns, x, y, max(CLICK_RADIUS, 2 * columns.spacing), CLICK_IMPULSE)
    depths = CLICK_SPEED * COLUMN_STEP * np.arange(1, 7)
    path = np.array([(x, y, -depth) for depth in depths])
    velocity = np.tile((0, 0, -CLICK_SPEED), (len(path), 1))
    entrain(bubbles, path, velocity, np.full_like(path, CLICK_RADIUS / 3))


def snapshot(entity: int) -> Snapshot:
    """Save all of the water's state, and nothing of the figures."""
    return Snapshot(_parts(entity))


def restore(entity: int, saved: Snapshot) -> None:
    saved.restore(_parts(entity))


def report(entity: int) -> dict[str, float]:
    """Return the water's column count, peak particle count and relative volume error."""
    columns, drops, _ = _parts(entity)
    start = esper.component_for_entity(entity, Filling).volume
    return {
        "columns": columns.height.size,
        "peak_particles": drops.peak,
        "volume_error": abs(columns.volume() + drops.airborne() - start) / start,
    }


def _parts(entity: int) -> tuple[FluidColumns, Particles, Bubbles]:
    part = esper.component_for_entity
    return part(entity, FluidColumns), part(entity, Particles), part(entity, Bubbles)
