"""A live attempt: its entities, its record, and its independence of the frame rate."""

from dataclasses import replace

import esper
import numpy as np
import pytest

from divesim.engine.ecs.bodies import Joint, RigidBody
from divesim.engine.runtime.errors import Failure
from divesim.engine.water.fluid import FluidColumns
from divesim.engine.water.particles import Particles
from divesim.game.apparatus.place import Place, place_named
from divesim.game.control.controller import Controller
from divesim.game.dives.library import Library
from divesim.game.rules.judging import judge
from divesim.game.simulation import water
from divesim.game.simulation.attempt import Attempt, Setup
from divesim.game.simulation.record import report_of
from divesim.game.solver.objective import Objective


def setup_for(name):
    library = Library()
    return Setup(library.dive(name), library.diver(), "default", library.pool())


def test_the_world_holds_a_diver_of_15_bodies_and_38_axes_and_a_pool():
    with Attempt(setup_for("403B")) as attempt:
        bodies = {body.name: body for _, body in esper.get_component(RigidBody)}
        joints = [joint for _, joint in esper.get_component(Joint)]
        assert len(bodies) == 15
        assert sum(body.mass for body in bodies.values()) == pytest.approx(65)
        assert sorted(len(joint.axes) for joint in joints) == [1] * 2 + [3] * 12
        assert [len(esper.get_component(c)) for c in (Controller, FluidColumns, Particles)] == [
            1
        ] * 3

        knee = next(joint for joint in joints if joint.axes == ("knee_flexion_l",))
        assert esper.component_for_entity(knee.child, RigidBody) is bodies["shank_l"]
        standing = bodies["pelvis"].position[2]
        while attempt.state != "Decompression":
            attempt.world.step()
        assert bodies["pelvis"].position[2] < standing - 0.04
        assert knee.shared.angle[0, knee.rows[0]] > np.radians(40)


@pytest.mark.parametrize("kind", [Joint, RigidBody])
def test_no_dive_is_made_without_these_components(kind):
    with Attempt(setup_for("403B")) as attempt:
        for entity, _ in esper.get_component(kind):
            esper.remove_component(entity, kind)
        attempt.world.advance(4)
        assert not attempt.motion().channels["joint_torque"].values.any()
        metrics = attempt.sense_log.metrics()
    assert metrics is None or judge(metrics, attempt.setup.dive.number).failed


def test_a_joint_that_is_removed_goes_limp_and_the_others_work_on():
    with Attempt(setup_for("403B")) as attempt:
        joints = esper.get_component(Joint)
        esper.delete_entity(next(at for at, x in joints if x.axes == ("knee_flexion_l",)))
        attempt.world.advance(1)
        torque = attempt.motion().channels["joint_torque"]
    limp = [name for name, x in zip(torque.columns, torque.values.T, strict=True) if not x.any()]
    assert limp == ["knee_flexion_l"]


def test_any_system_can_move_a_diver_through_the_joints():
    with Attempt(setup_for("403B")) as attempt:
        attempt.world.advance(0.1)
        esper.remove_component(attempt.figure, Controller)
        neck = next(x for _, x in esper.get_component(Joint) if "neck_rotation" in x.axes)
        axis = neck.rows[neck.axes.index("neck_rotation")]
        neck.shared.servo["target"][0, axis] = 0.5
        attempt.world.advance(0.4)
        assert neck.shared.angle[0, axis] == pytest.approx(0.5, abs=0.02)


def test_the_water_loads_only_the_segments_that_have_a_rigid_body():
    with Attempt(setup_for("403B")) as attempt:
        attempt.run_to_verdict()
        entity, head = next(x for x in esper.get_component(RigidBody) if x[1].name == "head")
        esper.remove_component(entity, RigidBody)
        before = head.shared.load[0].copy()
        attempt.world.step()
        unchanged = (head.shared.load[0] == before).all(axis=1)
    assert np.flatnonzero(unchanged).tolist() == list(head.rows)


def test_the_frame_rate_does_not_change_the_result():
    results = []
    for rate in (30, 144, None):
        with Attempt(setup_for("5231D")) as attempt:
            while rate and attempt.world.time < 4.5:
                attempt.world.advance(1 / rate)
                attempt.world.frame()
            attempt.finish()
            surface = esper.component_for_entity(attempt.water, FluidColumns).height
            poses = attempt.motion().performers[0].position
            results.append((report_of(attempt).as_dict(), surface.tobytes(), poses.tobytes()))
    assert results[0] == results[1] == results[2]


@pytest.mark.parametrize("name", ["403B", "307C", "5231D", "102C", "600A"])
def test_the_water_stops_the_diver_above_the_floor_and_keeps_its_volume(name):
    setup = setup_for(name)
    with Attempt(setup) as attempt:
        attempt.finish()
        attempt.world.advance(3)
        height = attempt.motion().performers[0].position[..., 2]
        assert -setup.pool.depth + 0.3 < height.min() < -1.5
        assert height[-1].mean() > height.mean(axis=1).min()  # on the way up again
        assert water.report(attempt.water)["volume_error"] < 1e-6


@pytest.mark.parametrize("name", ["307C", "5231D"])
def test_the_solver_sees_the_dive_that_the_window_shows(name):
    setup = setup_for(name)
    rehearsed = Objective(setup.dive, setup.diver, setup.pool).perform(setup.dive.states)
    with Attempt(setup) as attempt:
        attempt.finish()
        assert attempt.sense_log.metrics() == rehearsed


def test_the_motion_has_performers_props_channels_and_events():
    with Attempt(setup_for("403B")) as attempt:
        attempt.finish()
        motion = attempt.motion()
    frames = len(motion.time)
    assert motion.performers[0].orientation.shape == (frames, 15, 4)
    (platform,) = motion.props
    assert platform.position[-1, 0, 2] + platform.size[0, 2] / 2 == pytest.approx(10)
    assert motion.channels["joint_torque"].values.shape == (frames, 38)
    assert motion.channels["contact_force"].values[200, 2] == pytest.approx(65 * 9.81, rel=0.01)
    states = [event.name for event in motion.events if event.kind == "state"]
    assert states[1:6] == ["Compression", "Decompression", "Flight 1", "Flight 2", "Entry"]


def test_feedback_opens_the_dive_in_time_from_a_platform_it_was_not_solved_for():
    setup = setup_for("403C")
    lower = setup.dive.model_copy(update={"place": place_named("7.5m")})
    with Attempt(replace(setup, dive=lower)) as attempt:
        attempt.finish()
        assert abs(attempt.sense_log.metrics().entry_angle) < 20


def test_an_unstable_simulation_stops_with_a_message(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Attempt(setup_for("403B")) as attempt:
        attempt.articulation.joints.rate[0] = 1e12
        with pytest.raises(Failure, match="unstable"):
            attempt.finish()
    assert not list(tmp_path.iterdir())


def test_a_platform_may_be_as_low_as_a_springboard():
    setup = setup_for("101A-5m")
    low = Place("low", height=3.0, kind="platform", size=(4.0, 2.0, 0.3))
    with Attempt(replace(setup, dive=setup.dive.model_copy(update={"place": low}))) as attempt:
        attempt.run_to_verdict()
        motion = attempt.motion()
    (platform,) = motion.props
    assert attempt.board is None and platform.size.tolist() == [[4, 2, 0.3]]
    assert motion.performers[0].position[200, :, 2].min() == pytest.approx(3.04, abs=0.02)
    assert 0.7 < motion.first("entry").time - motion.first("takeoff").time < 1.2
