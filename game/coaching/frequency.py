"""The board's natural frequency with a block on it, beside Hou's measurements."""

import numpy as np

from divesim.game.apparatus.board import Board
from divesim.game.apparatus.springboard import chain_of
from divesim.game.coaching.table import Column, Table
from divesim.game.content import built_in

COLUMNS = (
    Column("position", "Back from the tip", "m", ".2f"),
    Column("frequency", "Board model", "Hz", ".4f", "Natural frequency", "-"),
    Column("measured", "Measured by Hou", "Hz", ".4f", "Natural frequency", "ko"),
    Column("line", "Least-squares line", "Hz", ".4f", "Natural frequency", "--"),
    Column("error", "Model's error", "%", "+.2f"),
)


def across_positions(board: Board, fulcrum: float) -> Table:
    """Tabulate the modelled and the measured frequency for each position of the block."""
    paper, chain = built_in("studies/frequency"), chain_of(board, fulcrum)
    positions, measured = np.array(paper["measured"]).T
    model = np.array([chain.frequency(paper["block"], back) for back in positions])
    slope, intercept = np.polyfit(positions, measured, 1)
    errors = 100 * (model / measured - 1)
    values = np.column_stack([positions, model, measured, intercept + slope * positions, errors])
    keys = [column.key for column in COLUMNS]
    return Table(
        f"Natural frequency with a {paper['block']:g} kg block, at fulcrum {fulcrum:g}",
        COLUMNS,
        [dict(zip(keys, row, strict=True)) for row in values.tolist()],
        [
            f"The line through the measurements is {intercept:.4f} Hz + {slope:.4f} Hz/m.",
            f"The model's largest error is {abs(errors).max():.2f}%.",
        ],
    )
