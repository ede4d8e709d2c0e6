"""Figures beside a replay, read from what the diver sensed in the dive itself."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from scipy.ndimage import uniform_filter1d

from divesim.engine.math.arrays import Floats
from divesim.game.show.cards import MARGIN, Cards
from divesim.game.show.graphics import Canvas, Graphics, Piece

WIDTH, HEIGHT = 430, 104
SMOOTHING = 9  # steps


def _spin(log: np.ndarray) -> Floats:
    return log["momentum"][:, 1] / log["inertia"] / (2 * np.pi)


# Each one's label, how its figure is written, the figure at a full bar, and how to get it.
GAUGES: dict[str, tuple[str, str, float, Callable[[np.ndarray], Floats]]] = {
    "spin": ("Somersault", "{:.1f} turns/s", 3.5, _spin),
    "inertia": ("Inertia", "{:.1f} kg m²", 15, lambda log: log["inertia"]),
    "momentum": (
        "Momentum",
        "{:.0f} kg m²/s",
        80,
        lambda log: np.linalg.norm(log["momentum"], axis=1),
    ),
    "tilt": ("Tilt", "{:.0f}°", 20, lambda log: np.degrees(log["tilt"])),
    "twist": ("Twist", "{:.1f} turns/s", 5, lambda log: log["twist_rate"] / (2 * np.pi)),
}


class Gauges:
    def __init__(
        self, names: Sequence[str], log: np.ndarray, graphics: Graphics, cards: Cards
    ) -> None:
        self._names, self._graphics, self._cards = names, graphics, cards
        self._time, self._moment = log["time"].copy(), 0.0
        self._values = {
            name: abs(uniform_filter1d(GAUGES[name][3](log), SMOOTHING)) for name in names
        }
        self.pieces = list(self._pieces())

    def follow(self, moment: float) -> None:
        if moment != self._moment:
            self._moment = moment
            for piece in self.pieces:
                piece.overlay = None  # so that it is painted again

    def _pieces(self) -> Iterator[Piece]:
        for at, name in enumerate(self._names):
            corner = self._graphics.width - MARGIN - WIDTH, 170 + at * (HEIGHT + 6)
            yield Piece(corner, (WIDTH, HEIGHT), partial(self._paint, name), 0.1 * at, (40, 0))

    def _paint(self, name: str, canvas: Canvas) -> None:
        (label, written, full, _), cards = GAUGES[name], self._cards
        value = float(np.interp(self._moment, self._time, self._values[name]))
        canvas.box(0, 0, WIDTH, HEIGHT, cards.panel + "eb")
        canvas.text(label, (22, 36), 28, cards.soft, bold=False)
        canvas.text(written.format(value), (WIDTH - 22, 36), 36, cards.text, "right")
        canvas.box(22, 68, WIDTH - 44, 18, cards.raised)
        canvas.box(22, 68, (WIDTH - 44) * min(value / full, 1), 18, cards.accent)
