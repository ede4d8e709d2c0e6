"""Choosing the highest quality level that holds the frame rate."""

import statistics

SAMPLE = 15  # frames per decision; their median ignores a hitch such as a shader's compilation
SLOW, FAST = 0.022, 0.006  # s of the GPU's time; a level costs up to three times the one below


class QualityGovernor:
    """Picks a quality level, starting at the cheapest and never retrying one that was too slow."""

    def __init__(self, levels: tuple[str, ...]) -> None:
        self._levels = levels
        self._index = 0
        self.reconsider()

    @property
    def level(self) -> str:
        return self._levels[self._index]

    def reconsider(self) -> None:
        """Forget which levels were too slow, for instance when the picture's size changes."""
        self._ceiling = len(self._levels) - 1
        self._costs: list[float] = []

    def note(self, seconds: float | None) -> None:
        """Record one frame's GPU time, if known, and change level when a sample calls for it."""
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
