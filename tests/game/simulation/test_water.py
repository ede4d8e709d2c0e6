"""The default diver's body, held rigid and straight with arms overhead, dropped into the pool."""

import functools
from types import SimpleNamespace

import esper
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Figure, Hull
from divesim.engine.ecs.schedule import GRAVITY, STEP, Stage, World
from divesim.engine.water.bubbles import Bubbles
from divesim.engine.water.fluid import FluidColumns
from divesim.engine.water.particles import Particles
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.body import build_body
from divesim.game.athlete.diver import Diver
from divesim.game.simulation import water

SMALL = Pool(length=9, width=9)
CALM = Pool(length=9, width=9, agitation=0)
ENTRY = np.array([2.0, 0.0])  # m


def streamlined(body):
    """Each segment's offset from the mass centre, and its rotation."""
    names, joints = body.skeleton.names, body.skeleton.joints
    turns, pivots = np.zeros((2, len(names), 3))
    for side, overhead in (("l", 192), ("r", -192)):
        arm = [names.index(f"{part}_{side}") for part in ("upper_arm", "forearm", "hand")]
        foot = names.index(f"foot_{side}")
        turns[arm, 0], pivots[arm] = overhead, joints[arm[0]]
        turns[foot, 1], pivots[foot] = 70, joints[foot]
    rotations = Rotation.from_rotvec(turns, degrees=True)
    centres = pivots + rotations.apply(body.skeleton.centres - pivots)
    return centres - np.average(centres, axis=0, weights=body.mass), rotations


class Plunge(esper.Processor):
    """Drops the body straight down at a fixed tilt, slowed by the water's load."""

    def __init__(self, tilt, speed=14, entry=ENTRY):
        body = build_body(Diver(sex="male", height=1.7, mass=65))
        offsets, rotations = streamlined(body)
        turn = Rotation.from_euler("y", 180 + tilt, degrees=True)
        offsets = turn.apply(offsets)
        position = offsets + np.r_[entry, 0.2 - offsets[:, 2].min()]
        orientation = (turn * rotations).as_quat(scalar_first=True)
        self.figure = Figure.posed(body.skeleton, position, orientation)
        self.hull = Hull(body.radii, body.volume, body.mass, body.inertia, np.zeros((15, 6)))
        self.climb, self.splash = -speed, water.Splash()
        esper.create_entity(self.figure, self.hull, self.splash)

    def process(self, dt):
        self.climb += dt * (self.hull.load[:, 2].sum() / self.hull.mass.sum() - GRAVITY)
        moved = self.figure.position + np.array([0, 0, self.climb * dt])
        self.figure.move_to(moved, self.figure.orientation)


def parts(entity):
    return esper.try_components(entity, FluidColumns, Particles, Bubbles)


def state(entity):
    columns, *swarms = parts(entity)
    arrays = [columns.height, columns.rise, columns.foam, columns.flow_x, columns.current]
    arrays += [rows[: one.count] for one in swarms for rows in (one.position, one.volume)]
    return [array.tobytes() for array in arrays]


@functools.cache
def dive(tilt, speed=14, pool=CALM, seconds=1.6, frame=STEP):
    with World() as world:
        entity = water.install(world, pool)
        world.add(Stage.PHYSICS, plunge := Plunge(tilt, speed))
        columns, drops, bubbles = parts(entity)
        frames = []
        while world.time < seconds - STEP:
            world.advance(frame)
            frames.append(
                SimpleNamespace(
                    spray=drops.position[: drops.count : 4] - np.r_[ENTRY, 0],
                    air=bubbles.position[: bubbles.count : 4] - np.r_[ENTRY, 0],
                    foam=columns.foam.sum(),
                    poses=(plunge.figure.position.copy(), plunge.figure.orientation.copy()),
                    lowest=columns.height.min(),
                    highest=columns.height.max(),
                    **water.report(entity),
                )
            )
        while world.time < seconds + 0.1:
            world.step()
        return SimpleNamespace(
            at=lambda time: frames[round(time / frame)],
            frames=frames,
            water=columns,
            litres=plunge.splash.litres,
            **water.report(entity),
        )


def test_the_default_pool_is_as_large_as_the_papers_and_no_agitation_throws_spray():
    with World() as world:
        entity = water.install(world, Pool(agitation=1))
        world.advance(2)
        columns = esper.component_for_entity(entity, FluidColumns)
        assert water.report(entity) == pytest.approx(
            {"columns": 256**2, "peak_particles": 0, "volume_error": 0}
        )
        assert columns.volume() / columns.depth >= 256
        assert columns.height.std() > 0.005


def test_a_clean_entry_throws_a_low_crown_and_then_a_narrow_jet():
    clean = dive(0)
    crown, jet = clean.at(0.25), clean.at(0.85)
    assert crown.lowest < -0.5
    assert np.hypot(*crown.spray[:, :2].T).min() > 0.1
    assert 0.1 < crown.spray[:, 2].max() < 0.6
    assert 1 < jet.spray[:, 2].max() < 2.2
    assert np.hypot(*jet.spray[jet.spray[:, 2] > 0.6, :2].T).mean() < 0.25
    assert 2000 < clean.peak_particles < 8000
    assert clean.water.foam.max() > 0.5


def test_a_cavity_opens_behind_the_body_closes_before_the_jet_and_leaves_a_plume_and_foam():
    clean = dive(0, seconds=14, frame=0.02)

    def width(time):
        air = clean.at(time).air
        return np.median(np.hypot(*air[np.abs(air[:, 2] + 1.2) < 0.2, :2].T))

    assert width(0.1) < 0.1 < width(0.2) > 1.5 * width(0.4)
    assert clean.at(0.54).highest > 3 * clean.at(0.38).highest
    assert clean.at(1).air[:, 2].min() < -2
    assert clean.at(3).air[:, 2].min() > clean.at(1).air[:, 2].min() + 0.5
    assert not len(clean.at(10).air)
    assert clean.at(4).foam > clean.at(1).foam > 0
    assert clean.at(13.9).foam < 0.01 * clean.at(4).foam


def test_the_splash_grows_with_tilt_and_with_speed():
    assert dive(0).litres < dive(20).litres < dive(45).litres < dive(90).litres
    assert dive(90).litres > 5 * dive(0).litres
    assert dive(90).peak_particles >= 20_000
    assert dive(0, 7).litres < dive(90, 7).litres < dive(90).litres


def test_a_tilted_entry_throws_its_water_to_one_side():
    def drift(tilt):
        return dive(tilt).at(0.4).spray[:, 0].mean() - dive(tilt).at(0.15).spray[:, 0].mean()

    assert drift(20) > 0.2
    assert drift(-20) < -0.2
    assert abs(drift(0)) < 0.05


@pytest.mark.parametrize("column_size", [0.0703125, 0.25])
def test_the_worst_flat_landing_keeps_the_volume_and_dies_down(column_size):
    pool = Pool(length=9, width=9, depth=3, column_size=column_size, agitation=0)
    flop = dive(90, 15, pool, seconds=12, frame=0.02)
    assert max(frame.volume_error for frame in flop.frames) < 1e-12
    assert min(frame.lowest for frame in flop.frames) > -pool.depth
    assert max(frame.highest for frame in flop.frames) < 1
    assert np.abs(flop.water.height).max() < 0.03
    assert not len(flop.frames[-1].spray)


def test_the_frame_rate_changes_nothing():
    slow, fast = dive(20, frame=1 / 30), dive(20, frame=1 / 144)
    assert slow.litres == fast.litres
    assert np.array_equal(slow.water.height, fast.water.height)


def test_agitation_hardly_changes_the_judges_measure():
    choppy = SMALL.model_copy(update={"agitation": 1})
    assert dive(0, pool=choppy).litres == pytest.approx(dive(0).litres, abs=3)


def test_a_hundred_dives_keep_the_volume_though_some_soak_the_deck():
    entries = [[frame.poses for frame in dive(tilt).frames[:150]] for tilt in (0, 20, 45, 90)]
    places = np.random.default_rng(0).uniform((-2.5, -3.5, 0), (3.5, 3.5, 0), (100, 3))
    with World() as world:
        entity = water.install(world, Pool(length=8, width=8, column_size=0.125))
        columns, drops, _ = parts(entity)
        figure, soaked = Plunge(0).figure, 0
        for number, place in enumerate(places):
            (position, orientation), *rest = entries[number % len(entries)]
            figure.move_to(position + place, orientation)
            for position, orientation in rest:
                figure.move_to(position + place, orientation)
                world.step()
            soaked += np.count_nonzero(np.abs(drops.position[: drops.count, 1]) > 4)
            assert water.report(entity)["volume_error"] < 1e-12
        figure.move_to(figure.position + np.array([0, 0, 10]), figure.orientation)
        world.advance(4)
        assert soaked > 1000
        assert drops.count == 0
        assert abs(columns.height.mean()) < 1e-12 * columns.depth


def test_two_divers_in_one_pool_each_get_their_own_measure():
    with World() as world:
        water.install(world, CALM)
        clean, over = Plunge(0, entry=(2, -1)), Plunge(20, entry=(2, 1))
        while not over.splash.done:
            clean.process(STEP)
            over.process(STEP)
            world.step()
    assert clean.splash.litres == pytest.approx(dive(0).litres, rel=0.15)
    assert over.splash.litres == pytest.approx(dive(20).litres, rel=0.15)


def test_a_click_splashes_where_it_is_and_only_inside_the_basin():
    with World() as world:
        entity = water.install(world, CALM)
        columns, drops, bubbles = parts(entity)
        for outside in ((-1.6, 0), (2, 4.6), (np.nan, 0)):
            water.splash_at(entity, *outside)
        world.advance(0.1)
        assert columns.still
        water.splash_at(entity, 4, -2)
        world.advance(0.6)
        for swarm in (drops, bubbles):
            assert swarm.count > 100
            middle = swarm.position[: swarm.count, :2].mean(axis=0)
            np.testing.assert_allclose(middle, (4, -2), atol=0.15)
        assert water.report(entity)["volume_error"] < 1e-12


def test_a_storm_of_clicks_in_one_corner_dies_down():
    with World() as world:
        entity = water.install(world, Pool(length=8, width=8, depth=3, agitation=0))
        columns, *_ = parts(entity)
        for _ in range(40):
            water.splash_at(entity, -1.49, 3.99)
            world.advance(0.05)
            assert np.abs(columns.height).max() < columns.depth
        world.advance(10)
        assert np.abs(columns.height).max() < 0.1
        assert water.report(entity)["volume_error"] < 1e-12


@pytest.mark.parametrize("steps", [0, 41, 102])
def test_running_on_from_a_snapshot_repeats_bit_for_bit(steps):
    poses = [frame.poses for frame in dive(20).frames]
    with World() as world:
        entity, figure = water.install(world, SMALL), Plunge(20).figure

        def play(start, end):
            figure.move_to(*poses[start])
            for pose in poses[start + 1 : end + 1]:
                figure.move_to(*pose)
                world.step()
            return state(entity), water.report(entity)

        then, saved = play(0, steps), water.snapshot(entity)
        later = play(steps, 200)
        for _ in range(2):
            water.restore(entity, saved)
            assert (state(entity), water.report(entity)) == then
            assert play(steps, 200) == later != then
