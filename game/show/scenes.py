"""What the cameras see: a dive that is being simulated, or a replay of one."""

import math
import random
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from divesim.engine.ecs.schedule import World
from divesim.engine.motion import Motion, Performer, Prop
from divesim.engine.render.renderer import Renderer
from divesim.engine.runtime.errors import Failure
from divesim.engine.scene.camera import Camera
from divesim.game.rendering.picture import Picture
from divesim.game.rules.judging import judge
from divesim.game.rules.metrics import Metrics
from divesim.game.rules.scoring import SYNCHRONISED, total
from divesim.game.rules.synchrony import pair_marks
from divesim.game.show.programme import Turn, state_starts, when
from divesim.game.simulation.attempt import Attempt, Setup
from divesim.game.simulation.record import staged
from divesim.game.viewing.cameras import Director
from divesim.game.viewing.overlays import Overlays
from divesim.game.viewing.replay import Replay
from divesim.game.viewing.shots import SHOTS
from divesim.game.viewing.subject import Take

# How a diver varies from one dive to the next.
WEIGHT = 0.02  # the most that their mass is off, which is what techniques are verified for
MISJUDGED = 7.0  # degrees, the standard deviation of the entry angle that they open for
OUT_OF_STEP = 0.025  # s, the standard deviation of when each diver of a pair starts


@dataclass
class Operator(Director):
    """A camera director that keeps a pair in the picture, and can widen to the whole dive."""

    lane: float = 0.0  # m, of the diver whom the shots follow
    delay: float = 0.0  # s by which the world runs behind its guide
    widening: float = 0.0  # 0 to 1

    def take(self, shot: str) -> None:
        self.cut_to(shot)
        if self.lane and shot != "wide":
            # From the side, one diver would hide the other.
            self.shift = np.array([0, -self.lane, 0])
            self.turn, self.zoom = (
                {"follow": 0.6, "judge": 0.3, "underwater": 0.7}.get(shot, 0),
                1.2,
            )

    def portrait(self, facing: int, progress: float) -> None:
        """Take a close shot from the side that the diver faces, drifting round with `progress`."""
        self.take("follow")
        # From behind, the rails would hide one of a pair.
        self.turn = (0.75 if facing > 0 or self.lane else -0.5) - 0.2 * facing * progress
        self.zoom *= 0.98 - 0.08 * progress
        self.shift = self.shift - (0, 0, 0.15)  # to stand clear of the card

    def aim(self, take: Take) -> Camera:
        take = replace(take, moment=take.moment - self.delay)
        near = super().aim(take)
        if not self.widening:
            return near
        far = replace(SHOTS["wide"](take), azimuth=near.azimuth)
        moved = ("target", "elevation", "distance", "field_of_view")
        ends = {name: (getattr(near, name), getattr(far, name)) for name in moved}
        return replace(near, **{name: a + self.widening * (b - a) for name, (a, b) in ends.items()})


@dataclass(frozen=True)
class Result:
    marks: tuple[float, ...]
    score: float
    metrics: Metrics  # the first diver's
    remark: str  # the costliest fault


class Scene:
    world: World
    speed = 1.0  # the scene's seconds in each second of the show

    def __init__(self, turn: Turn) -> None:
        self.turn, self.operator = turn, Operator(lane=turn.setups[0].lane)

    def advance(self, seconds: float) -> None:
        self.world.advance(self.speed * seconds)

    def draw(self) -> None:
        self.world.frame()


class LiveScene(Scene):
    """A dive that is being simulated.

    The divers first stand ready for `wait` seconds. With no `chance`, they dive exactly as in the
    preview.
    """

    def __init__(self, turn: Turn, wait: float, chance: random.Random | None) -> None:
        super().__init__(turn)
        self.operator.delay, self._chance = wait, chance
        self.attempts: list[Attempt] = []
        self._join(turn.setups[0])
        self.world = self.attempts[0].world

    def attach(self, renderer: Renderer) -> None:
        """Add any partner and the picture. This is separate so that it can take another frame."""
        for partner in self.turn.setups[1:]:
            self._join(partner)
        Picture(self.world, self.turn.guide, renderer, self.operator, Overlays())

    def until(self, kind: str) -> float:
        """Return the seconds left until the guide motion's "takeoff" or "entry"."""
        return self.operator.delay + when(self.turn.guide, kind) - self.world.moment

    def until_state(self, index: int) -> float:
        """Return the seconds left until this state begins in the guide motion."""
        return self.operator.delay + state_starts(self.turn.guide)[index] - self.world.moment

    @property
    def judged(self) -> bool:
        return all(attempt.judged for attempt in self.attempts)

    def result(self, seed: int) -> Result:
        all_metrics, verdicts = [], []
        for at, attempt in enumerate(self.attempts):
            if not (metrics := attempt.sense_log.metrics()):
                raise Failure("there was no flight to the water")
            all_metrics.append(metrics)
            verdicts.append(judge(metrics, self.turn.dive.number, 2 * seed + at))
        marks = verdicts[0].marks[: self.turn.judges]
        if self.turn.judges in SYNCHRONISED:
            marks = pair_marks(all_metrics, verdicts, self.turn.judges, seed)
        faults = [fault for verdict in verdicts for fault in verdict.deductions]
        remarks = [verdict.failed for verdict in verdicts if verdict.failed]
        remarks += [fault.why for fault in sorted(faults, key=lambda fault: -fault.points)]
        score = total(marks, self.turn.difficulty.value)
        return Result(marks, score, all_metrics[0], [*remarks, ""][0])

    def footage(self) -> Generator[None, None, Motion]:
        """Return the motion so far. It takes a frame for each diver."""
        motions = []
        for attempt in self.attempts:
            motions.append(staged(attempt, attempt.setup))
            yield
        first, frames = motions[0], slice(len(motions[0].time))
        props = {each.name: _part(each, frames) for motion in motions for each in motion.props}
        events = [event for motion in motions for event in motion.events]
        return replace(
            first,
            performers=tuple(_part(motion.performers[0], frames) for motion in motions),
            props=tuple(props.values()),
            events=tuple(sorted(events, key=lambda event: event.time)),
        )

    def _join(self, setup: Setup) -> None:
        wait, weight, misjudged = setup.wait + self.operator.delay, 1.0, 0.0
        if chance := self._chance:
            weight, misjudged = 1 + chance.uniform(-WEIGHT, WEIGHT), chance.gauss(0, MISJUDGED)
            wait += chance.gauss(0, OUT_OF_STEP) if len(self.turn.setups) > 1 else 0
        setup = replace(setup, weight=weight, wait=max(wait, 0))
        self.attempts.append(attempt := Attempt(setup, *self.attempts))
        attempt.control.misjudge(math.radians(misjudged))


class ReplayScene(Scene):
    """A replay of part of a dive's footage. Its water is simulated again from the poses."""

    def __init__(self, turn: Turn, footage: Motion, start: float, end: float) -> None:
        super().__init__(turn)
        frames = slice(*footage.time.searchsorted([start, end]))
        channels = footage.channels.items()
        self.motion = replace(
            footage,
            time=footage.time[frames],
            performers=tuple(_part(each, frames) for each in footage.performers),
            props=tuple(_part(each, frames) for each in footage.props),
            channels={name: replace(each, values=each.values[frames]) for name, each in channels},
        )
        self._replay = Replay(self.motion, memory=0)
        self.world, self.timeline = self._replay.world, self._replay.timeline
        self.timeline.loop = False

    def attach(self, renderer: Renderer, overlays: set[str]) -> None:
        Picture(self.world, self.motion, renderer, self.operator, Overlays(overlays))

    def advance(self, seconds: float) -> None:
        self.timeline.advance(self.speed * seconds)

    def draw(self) -> None:
        self._replay.frame(patience=math.inf)


def _part(thing: Performer | Prop, frames: slice) -> Any:
    return replace(thing, position=thing.position[frames], orientation=thing.orientation[frames])
