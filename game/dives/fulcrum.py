"""The setting of the springboard's fulcrum that a dive is made with."""

import numpy as np

from divesim.game.apparatus.pool import Pool
from divesim.game.apparatus.springboard import chain_of
from divesim.game.athlete.diver import Diver
from divesim.game.dives.dive import Dive

RHYTHM = 1.4  # Hz of the board with the diver on it, to which the shipped take-offs keep time


def fulcrum_for(dive: Dive, diver: Diver, pool: Pool) -> float:
    """Return the user's setting, else the technique's, else the one nearest the usual rhythm."""
    if dive.fulcrum:
        return dive.fulcrum
    if dive.solved_for and dive.solved_for.fulcrum and dive.suits(diver, pool):
        return dive.solved_for.fulcrum
    return min(
        np.arange(1, 9.5, 0.5).tolist(),
        key=lambda number: abs(chain_of(pool.board, number).frequency(diver.mass) - RHYTHM),
    )
