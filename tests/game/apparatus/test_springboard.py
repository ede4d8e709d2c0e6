import mujoco
import numpy as np
import pytest

from divesim.engine.ecs.schedule import GRAVITY, STEP
from divesim.game.apparatus.board import Board
from divesim.game.apparatus.springboard import add_board, chain_of, sag

PLUCK = 300  # N at the tip


def plucked(board, fulcrum, seconds):
    """The tip's sinking, and the energy over that at rest, after a weight is lifted off."""
    chain, spec = chain_of(board, fulcrum), mujoco.MjSpec()
    spec.option.timestep, spec.option.gravity = STEP, (0, 0, -GRAVITY)
    spec.option.enableflags = mujoco.mjtEnableBit.mjENBL_ENERGY
    add_board(spec.worldbody.add_body(), board, chain)
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    at_rest = data.energy.sum()
    data.qpos = sag(chain, PLUCK, 0)
    rows = []
    for _ in range(round(seconds / STEP)):
        mujoco.mj_step(model, data)
        rows.append((chain.levers(0) @ data.qpos, data.energy.sum() - at_rest))
    return np.array(rows).T


def test_the_default_is_a_competition_board():
    chain = chain_of(Board(), 7.5)
    assert chain.tip_stiffness() == pytest.approx(5446)
    assert chain.frequency() == pytest.approx(3.9, abs=0.05)


def test_each_number_on_the_stand_softens_it():
    stiffness = [chain_of(Board(), number).tip_stiffness() for number in range(1, 10)]
    assert (np.diff(stiffness) < 0).all()


@pytest.mark.parametrize("fulcrum", [1, 5, 9])
def test_a_plucked_board_rings_at_its_chains_frequency(fulcrum):
    tip, _ = plucked(Board(), fulcrum, 3)
    rises = STEP * np.flatnonzero((tip[:-1] > 0) & (tip[1:] <= 0))
    expected = chain_of(Board(), fulcrum).frequency()
    assert 1 / np.diff(rises).mean() == pytest.approx(expected, rel=0.01)


def test_the_ringing_dies_at_the_boards_damping():
    board = Board(damping=0.05)
    _, energy = plucked(board, 5, 2)
    decay = -np.polyfit(STEP * np.arange(len(energy)), np.log(energy), 1)[0]
    assert decay / (4 * np.pi * chain_of(board, 5).frequency()) == pytest.approx(0.05, rel=0.05)


@pytest.mark.parametrize("board", [Board(damping=0), Board(damping=0, stiffness=20_000, mass=25)])
@pytest.mark.parametrize("fulcrum", [1, 9])
def test_an_undamped_board_gains_no_energy(board, fulcrum):
    _, energy = plucked(board, fulcrum, 40)
    # The integrator's energy ripples within each swing, so whole stretches are compared.
    first, *later = energy.reshape(4, -1).mean(axis=1)
    assert later == pytest.approx([first] * 3, rel=0.005)


def test_a_diver_too_heavy_for_the_board_is_told_so(divesim, tmp_path):
    for name, text in {
        "divers/heavy": 'sex = "male"\nheight = 2.0\nmass = 130',
        "pools/soft": "[board]\nstiffness = 2000",
    }.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / f"{name}.toml").write_text(text)
    chosen = ("--diver", "heavy", "--pool", "soft", "--content", tmp_path)
    done = divesim("simulate", "101C", "--from", "3m", *chosen)
    assert (done.status, done.out) == (2, "")
    assert "130 kg is too heavy for this board" in done.err


@pytest.mark.parametrize("fulcrum", [0, 9.5, "nan"])
def test_a_fulcrum_out_of_range_is_refused(divesim, fulcrum):
    done = divesim("simulate", "101C", "--from", "3m", "--fulcrum", fulcrum)
    assert (done.status, done.out) == (2, "")
    assert "--fulcrum takes a number from 1 (stiff) to 9 (soft)" in done.err


def test_an_impossible_board_is_refused_at_its_line(divesim, tmp_path):
    path = tmp_path / "odd.toml"
    path.write_text("[board]\nstiffness = -1\n")
    done = divesim("simulate", "101C", "--from", "3m", "--pool", path)
    assert done.status == 2 and done.err.startswith(f"{path}:2:") and "stiffness" in done.err
