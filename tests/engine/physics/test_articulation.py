"""The articulated physics, on two hinged boxes thrown into the air."""

import mujoco
import numpy as np
import pytest

from divesim.engine.physics.articulation import FIRST, Articulation

BOXES = """
<mujoco><option timestep="0.004"/><worldbody><body><freejoint/>
  <geom type="box" size="0.1 0.16 0.4" contype="0"/>
  <body pos="0 0 -0.4"><joint name="hinge" axis="0 1 0" stiffness="300" damping="20"/>
    <geom type="box" size="0.08 0.14 0.4" pos="0 0 -0.4" contype="0"/></body>
</body></worldbody><actuator><motor joint="hinge"/></actuator></mujoco>
"""


def thrown(copies=1):
    model = mujoco.MjModel.from_xml_string(BOXES)
    body = Articulation(model, model.qpos0, copies)
    body.batch.qvel = [1, 0, 2, 0, 6, 12, 0]
    body.step(np.arange(copies, dtype=np.int32), loaded=True)
    return body


def true_momentum(body):
    data = body.batch.get_data(0)
    mujoco.mj_forward(body.model, data)
    mujoco.mj_subtreeVel(body.model, data)
    return data.subtree_angmom[1].copy()


def drift(loaded):
    body, measured = thrown(), []
    for _ in range(375):
        body.step(FIRST, loaded)
        measured.append(body.bodies.momentum["angular"][0].copy())
    return np.linalg.norm(measured - measured[0], axis=1).max() / np.linalg.norm(measured[0]), body


def test_momentum_is_measured_as_mujoco_computes_it():
    body = thrown()
    body.step(FIRST)
    momentum = true_momentum(body)
    assert body.bodies.momentum["angular"][0] == pytest.approx(
        momentum, abs=0.03 * abs(momentum).max()
    )
    assert body.bodies.momentum["velocity"][0] == pytest.approx([-1.0, 0, 2], abs=0.3)


def test_a_free_figure_keeps_its_spin_and_the_correction_is_reported():
    kept, body = drift(loaded=False)
    assert kept < 0.01
    assert body.bodies.momentum["correction"][0] > 0


def test_a_figure_that_something_touches_is_not_corrected():
    lost, body = drift(loaded=True)
    assert lost > 0.05
    assert body.bodies.momentum["correction"][0] == 0


def test_copies_side_by_side_move_as_one_alone_does():
    alone, together = thrown(), thrown(3)
    together.joints.torque[2] = 50
    for _ in range(100):
        alone.step(FIRST)
        together.step(np.arange(3, dtype=np.int32))
    assert (together.bodies.position[1] == alone.bodies.position[0]).all()
    assert (together.bodies.position[2] != alone.bodies.position[0]).any()
