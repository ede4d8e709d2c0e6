"""Scoring a dive that is already on screen. It comes later because the splash is slow to run."""

import time

from divesim.engine.motion import Notes
from divesim.game.simulation.attempt import Attempt, Setup
from divesim.game.simulation.record import record_of


class ScoringRun:
    """Runs the dive again in simulated water, a little at a time, and then fills in its report."""

    def __init__(self, setup: Setup, report: Notes) -> None:
        self._setup, self._report = setup, report
        self._attempt: Attempt | None = None  # made late, as a dragged slider never needs it

    def work(self, seconds: float) -> bool:
        """Simulate for up to `seconds` of wall time, and return whether the report is done."""
        deadline = time.perf_counter() + seconds
        attempt = self._attempt = self._attempt or Attempt(self._setup)
        while not attempt.finished:
            if time.perf_counter() > deadline:
                return False
            attempt.world.step()
        self._report.update(record_of(attempt).report)
        return True

    def close(self) -> None:
        if self._attempt:
            self._attempt.close()
