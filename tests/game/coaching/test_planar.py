import numpy as np
import pytest
from scipy.integrate import solve_ivp

from divesim.engine.ecs.schedule import GRAVITY
from divesim.game.coaching import planar
from divesim.game.control.rig import build_rig
from divesim.game.dives.library import Library
from divesim.game.solver.template import Template

MIDDLING = np.full(len(planar.LEAST), 0.5)


@pytest.fixture(scope="module")
def rig():
    library = Library()
    return build_rig(library.diver(), library.dive("101A-3m-standing"), library.pool())


@pytest.fixture(scope="module")
def model(rig):
    template = Template(Library().dive("101A-3m-standing"))
    return planar.FourBodies(rig, template.states(template.guess))


def test_its_force_moves_the_board_as_the_papers_equation_says(rig, model):
    curves = model.curves(MIDDLING)
    levers = rig.board.levers(planar.values(MIDDLING)[0])
    spring = 1 / (levers**2 / rig.board.stiffness).sum()
    mass = spring / (2 * np.pi * rig.board.frequency()) ** 2
    force = curves.force * rig.body.mass.sum() * GRAVITY

    def board(time, state):
        return state[1], (np.interp(time, curves.time, force) - spring * state[0]) / mass

    start, span = (force[0] / spring, 0), curves.time[[0, -1]]
    solved = solve_ivp(board, span, start, t_eval=curves.time, max_step=planar.TICK)
    assert np.ptp(curves.deflection) > 0.15
    assert solved.y[0] == pytest.approx(curves.deflection, abs=0.005)


def test_optimising_gains_height_within_the_joints_limits(model):
    best = model.optimised(MIDDLING, np.random.default_rng(0))
    (before, *_), (height, lightest, *efforts) = model.measures(np.array([MIDDLING, best]))
    assert height > before + 0.1 and lightest > 0
    assert max(efforts) == pytest.approx(1, abs=0.02)
