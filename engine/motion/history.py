"""Seeking to any step of a world, by restoring a snapshot and stepping forward from it."""

import math
import time
from collections import deque
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from divesim.engine.ecs.schedule import World

SPACING = 200  # steps between snapshots, while they all fit
CLOSE_SPACING, CLOSE = 50, 2  # the last few are closer, so playing backward has little to run
NEARBY = 500  # steps; snapshots this near the present are the last to be thinned out


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Snapshot = TypeVar("Snapshot", bound=Sized)


class History(Generic[Snapshot]):
    """Snapshots of a world, for seeking to any step.

    The world must be at its first step, and `save` and `restore` must cover all its changing state.
    """

    def __init__(
        self,
        world: World,
        save: Callable[[], Snapshot],
        restore: Callable[[Snapshot], None],
        memory: int,  # bytes
    ) -> None:
        self._world, self._save, self._restore, self._memory = world, save, restore, memory
        self._snapshots = {0: save()}  # each from before its step's disturbances
        self._passing: deque[int] = deque()  # the steps of those that lie between the spaced ones
        self._disturbances: dict[int, list[Callable[[], None]]] = {}

    @property
    def nbytes(self) -> int:
        return sum(snapshot.nbytes for snapshot in self._snapshots.values())

    def go_to(self, step: int, patience: float = math.inf) -> None:
        """Take the world to `step`. After `patience` seconds, stop; the next call carries on."""
        world, deadline = self._world, time.perf_counter() + patience
        world.activate()
        nearest = max(kept for kept in self._snapshots if kept <= step)
        if not nearest <= world.steps <= step:
            self._restore(self._snapshots[nearest])
            world.steps = nearest
        while world.steps < step and time.perf_counter() < deadline:
            for disturb in self._disturbances.get(world.steps, ()):
                disturb()
            world.step()
            if world.steps % CLOSE_SPACING == 0:
                self._keep()

    def work_ahead(self, last: int) -> bool:
        """Simulate a little way towards the next snapshot. Return False if all are taken."""
        latest = max(self._snapshots)
        if latest >= last - last % SPACING:
            return False
        self._world.activate()
        now, present = self._world.steps, self._save()
        self.go_to(latest)
        self.go_to(latest + CLOSE_SPACING)
        self._restore(present)
        self._world.steps = now
        return True

    def disturb(self, step: int, action: Callable[[], None]) -> None:
        """Schedule `action` to run whenever the world steps on from `step`."""
        self._disturbances.setdefault(step, []).append(action)
        self._forget_after(step)

    def undisturb(self) -> None:
        """Remove every scheduled action, and the snapshots that they affected."""
        if self._disturbances:
            self._forget_after(min(self._disturbances))
            self._disturbances.clear()

    def make_room(self) -> None:
        """Rewind and free every snapshot but the first. They are taken again when needed."""
        self._forget_after(0)

    def _forget_after(self, step: int) -> None:
        self.go_to(min(step, self._world.steps))
        self._snapshots = {at: kept for at, kept in self._snapshots.items() if at <= step}

    def _keep(self) -> None:
        now = self._world.steps
        if now % SPACING and now not in self._passing:
            self._passing.append(now)
            if len(self._passing) > CLOSE:
                self._snapshots.pop(self._passing.popleft(), None)
        self._snapshots[now] = self._save()
        while len(self._snapshots) > 2 and self.nbytes > self._memory:
            steps = sorted(self._snapshots)
            gaps = {
                step: (after - before) * (4 if abs(step - now) < NEARBY else 1)
                for before, step, after in zip(steps, steps[1:], steps[2:], strict=False)
            }
            del self._snapshots[min(gaps, key=gaps.__getitem__)]
