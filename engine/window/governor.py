"""Choosing the finest quality that holds the frame rate."""

import statistics

SAMPLE = 15  # frames to a verdict; their median ignores a hitch such as a shader's compilation
SLOW, FAST = 0.022, 0.006  # s of the GPU's time; a level costs up to three times the one below


class Governor:
    """Starts at the cheapest of the levels, and never returns to one that was too slow."""

    def __init__(self, levels: tuple[str, ...]) -> None:
        self._levels = levels
        self._index = 0
        self.reconsider()

    @property
    def level(self) -> str:
        return self._levels[self._index]

    def reconsider(self) -> None:
        """Forget what was too slow, as when the picture's size changes."""
        self._ceiling = len(self._levels) - 1
        self._costs: list[float] = []

    def note(self, seconds: float | None) -> None:
        """Count the cost of one picture, if it is known."""
        if seconds is None:
            return
        self._costs.append(seconds)
        if len(self._costs) < SAMPLE:
            return
        cost, self._costs = statistics.median(self._costs), []
        if cost > SLOW:
            self._ceiling = self._index = max(self._index - 1, 0)
        elif cost < FAST:
            self._index = min(self._index + 1, self._ceiling)
