"""The cost of the simulation."""

import statistics
import subprocess
import time
from importlib.util import find_spec

import esper
import mujoco
import numpy as np

from divesim.engine.ecs.schedule import STEP, Stage
from divesim.engine.water.fluid import (
    COLUMN_STEP,
    FluidColumns,
    Singles,
    agitate,
    filter_head,
    step_columns,
    update_pipes,
)
from divesim.engine.water.particles import Particles, fly, throw
from divesim.game.bench.measure import REPEATS, Result, milliseconds, script, standard_setup
from divesim.game.control.rig import build_rig
from divesim.game.simulation.attempt import Attempt

PER_SECOND = "ms per simulated second"
FLOOR = "bare physics steps and 60 cosine-transform pairs"
DROPS = 20_000
FOUNTAIN_SPEED = 4.0  # m/s, so that drops stay up about as long as a splash's


def simulation() -> Result:
    """Time a whole dive, from the stance until the diver surfaces, with DROPS always in the air."""
    cost = statistics.median(_dive_cost() for _ in range(REPEATS))
    return Result("simulation", PER_SECOND, cost, FLOOR, _floor())


def splash() -> Result:
    """Time the second after an entry, with its own spray and bubbles."""
    cost = statistics.median(_splash_cost() for _ in range(REPEATS))
    return Result("splash", PER_SECOND, cost, FLOOR, _floor())


def pipes() -> Result:
    water, head = columns_and_head()
    cost = milliseconds(lambda: update_pipes(water, head))
    return Result("pipes", "ms", cost, "Taichi on the CPU", _taichi_cost())


def columns() -> Result:
    """Time one step of four times the default pool's columns."""
    larger, usual = _step_cost(2), _step_cost(1)
    return Result("columns", "ms", larger, "four steps of a quarter as many", 4 * usual)


def drops() -> Result:
    """Time one step of ten times DROPS."""
    more, usual = _spray_cost(10 * DROPS), _spray_cost(DROPS)
    return Result("drops", "ms", more, "ten steps of a tenth as many", 10 * usual)


def columns_and_head(scale: int = 1) -> tuple[FluidColumns, Singles]:
    pool = standard_setup().pool
    shape = scale * pool.columns[0], scale * pool.columns[1]
    water = FluidColumns.at_rest((0.0, 0.0), shape, pool.column_size, pool.depth)
    return water, np.random.default_rng(0).normal(0, 1e-6, shape).astype(np.float32)


class Fountain(esper.Processor):
    def process(self, dt: float) -> None:
        for _, (water, spray) in esper.get_components(FluidColumns, Particles):
            _top_up(spray, water, DROPS)


def _top_up(spray: Particles, water: FluidColumns, count: int) -> None:
    """Throw drops as a splash does, from one row of the pool after another."""
    while spray.count < count:
        spouts = water.rise[spray.seed % len(water.rise), ::4]
        calm, spouts[:] = spouts.copy(), FOUNTAIN_SPEED
        throw(spray, water)
        spouts[:] = calm


def _dive_cost() -> float:
    with Attempt(standard_setup()) as attempt:
        attempt.world.add(Stage.PARTICLES, Fountain())
        began = time.perf_counter()
        attempt.finish()
        return 1000 * (time.perf_counter() - began) / attempt.world.time


def _splash_cost() -> float:
    with Attempt(standard_setup()) as attempt:
        while attempt.sense_log.wet_since is None:
            attempt.world.step()
        began = time.perf_counter()
        attempt.world.advance(1.0)
        return 1000 * (time.perf_counter() - began)


def _step_cost(scale: int) -> float:
    water, _ = columns_and_head(scale)
    agitate(water, standard_setup().pool.agitation)
    return milliseconds(lambda: step_columns(water))


def _spray_cost(count: int) -> float:
    (water, _), spray = columns_and_head(), Particles.empty(2 * count, seed=0)

    def step() -> None:
        fly(spray, water)
        _top_up(spray, water, count)

    for _ in range(round(3 / COLUMN_STEP)):  # until as many land as leave
        step()
    return milliseconds(step)


def _taichi_cost() -> float | None:
    if not find_spec("taichi"):
        return None
    return float(subprocess.check_output(script("taichi_pipes")).split()[-1])


def _floor() -> float:
    """Time the baseline, FLOOR. Its steps are the cheapest: free fall, no contact, no torque."""
    setup = standard_setup()
    model = build_rig(setup.diver, setup.dive, setup.pool).model
    data = mujoco.MjData(model)
    water, head = columns_and_head()

    def fall() -> None:
        data.qpos[2], data.qvel[2] = 100, 0
        mujoco.mj_step(model, data, round(1 / STEP))

    return milliseconds(fall) + 60 * milliseconds(lambda: filter_head(head.copy(), water.response))


BENCHMARKS = (simulation, splash, pipes, columns, drops)
