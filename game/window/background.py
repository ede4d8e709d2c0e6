"""Work that goes on while the window draws, and what the user is told of it."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from divesim.engine.motion import Motion
from divesim.engine.runtime.errors import Failure
from divesim.engine.runtime.jobs import Job, Progress, ThreadJob
from divesim.game.api.sources import Request, motion_of
from divesim.game.simulation.attempt import Setup
from divesim.game.solver import cache

NOTICE_TIME = 5.0  # s


@dataclass
class Task:
    label: str
    job: Job | ThreadJob
    then: Callable[[Any], None]
    began: float = field(default_factory=time.monotonic)


class Background:
    def __init__(self) -> None:
        self.tasks: dict[str, Task] = {}  # by purpose; a new one replaces the last of its purpose
        self.notice = ""  # fades by itself
        self.trouble = ""  # stays until it is dismissed, or something else is shown
        self._fades = 0.0
        self._cancelled: list[Job | ThreadJob] = []

    def start(
        self, purpose: str, label: str, job: Job | ThreadJob, then: Callable[[Any], None]
    ) -> None:
        self.cancel(purpose)
        self.tasks[purpose] = Task(label, job, then)

    def cancel(self, purpose: str) -> None:
        if task := self.tasks.pop(purpose, None):
            task.job.cancel()
            self._cancelled = [*self._cancelled[-3:], task.job]

    def update(self) -> None:
        if time.monotonic() > self._fades:
            self.notice = ""
        for purpose, task in list(self.tasks.items()):
            with self.reporting():
                del self.tasks[purpose]
                if task.job.finished():
                    task.then(task.job.result)
                else:
                    self.tasks[purpose] = task

    def say(self, notice: str) -> None:
        self.notice, self._fades = notice, time.monotonic() + NOTICE_TIME

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show any Failure in the block on screen, and carry on."""
        try:
            yield
        except Failure as failure:
            print(failure, file=sys.stderr)
            self.trouble = str(failure)

    def close(self) -> None:
        for job in (*self._cancelled, *(task.job for task in self.tasks.values())):
            job.close()


# Work for a Job.


def composed(request: Request, progress: Progress) -> Motion:
    return motion_of(request)


def made_ready(setup: Setup, progress: Progress) -> Setup:
    dive = cache.ready(setup.dive, setup.diver, setup.pool, _eager(progress))
    return replace(setup, dive=dive)


def solved_again(setup: Setup, progress: Progress) -> Setup:
    solution = cache.learn(setup.dive, setup.diver, setup.pool, progress=_eager(progress))
    if solution.reason:
        raise Failure(f"no technique for {setup.dive.number}: {solution.reason}")
    return replace(setup, dive=solution.dive)


def _eager(progress: Progress) -> Progress:
    """Stretch the start of a progress bar, because most searches use little of their budget."""
    return lambda share: progress(share**0.5)
