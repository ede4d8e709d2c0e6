"""Playing a Motion, with a camera and overlays that carry over to the next one."""

from divesim.engine.motion import Motion
from divesim.engine.motion.timeline import SLACK, Timeline
from divesim.engine.render.renderer import Renderer
from divesim.game.motion.settings import usual_speed
from divesim.game.rendering.picture import Picture
from divesim.game.simulation.attempt import Setup
from divesim.game.viewing.cameras import Director, usual_shot
from divesim.game.viewing.overlays import Overlays
from divesim.game.viewing.replay import PATIENCE, Replay
from divesim.game.window.scoring_run import ScoringRun

# A slow frame skips more water, which must still be run. So the water may take this share of the
# last frame's length, up to a limit that keeps the window answering.
WATER_SHARE, MOST_PATIENCE = 2 / 3, 1.0  # the latter in s


class Player:
    """Plays one motion. If it comes with a `setup`, it is a sketch and gets its report later."""

    def __init__(self, motion: Motion, setup: Setup | None = None) -> None:
        self.director = Director(usual_shot(motion))
        self.overlays = Overlays()
        self._replay = Replay(motion)
        self.timeline.speed = usual_speed(motion)
        self._picture: Picture | None = None  # made when it is first drawn
        self._behind = False  # whether the water last drawn had not reached the timeline
        self._loading = True  # whether the time since the last `advance` went on loading
        self._patience = PATIENCE  # s that the next frame may spend on water
        self.scoring: ScoringRun | None = None  # while the report has yet to come
        self._mark(setup)

    @property
    def motion(self) -> Motion:
        return self._replay.motion

    @property
    def timeline(self) -> Timeline:
        return self._replay.timeline

    @property
    def playing(self) -> bool:
        timeline = self.timeline
        return not timeline.paused and (timeline.loop or not timeline.ended)

    @property
    def moving(self) -> bool:
        return self.playing or self._behind

    @property
    def states(self) -> list[tuple[str, float, float]]:
        """The followed performer's states, each as its name, start and end."""
        mine = ("", self.motion.performers[self.director.performer].name)
        events = [e for e in self.motion.events if e.kind == "state" and e.performer in mine]
        ends = [event.time for event in events[1:]] + [self.timeline.end]
        return [(event.name, event.time, end) for event, end in zip(events, ends, strict=False)]

    @property
    def state(self) -> str:
        return self.state_at(self.timeline.time)

    def state_at(self, moment: float) -> str:
        return next((name for name, start, _ in reversed(self.states) if start <= moment), "")

    def load(self, motion: Motion, fresh: bool, setup: Setup | None = None) -> None:
        """Replace the motion. Unless it is `fresh`, play on from the present moment."""
        old, self._replay, self._picture = self._replay, Replay(motion), None
        self._loading = True
        self.timeline.follow(old.timeline)
        if usual_speed(motion) != usual_speed(old.motion):
            self.timeline.speed = usual_speed(motion)
        if usual_shot(motion) != usual_shot(old.motion):
            self.director.cut_to(usual_shot(motion))
        if fresh:
            self.restart()
            self.timeline.paused = False
        if self.director.performer >= len(motion.performers):
            self.director.performer = 0
        old.close()
        self._mark(setup)

    def make_room(self) -> None:
        """Free memory in the replay's history, for simulating the next motion."""
        if self._replay.history:
            self._replay.history.make_room()

    def set_ghost(self, ghost: Motion | None) -> None:
        self.overlays.ghost = ghost

    def restart(self) -> None:
        self._replay.reset()
        self.timeline.speed = abs(self.timeline.speed)

    def advance(self, seconds: float) -> None:
        """Play for this much wall time, however many frames that skips.

        Time spent loading a motion and first drawing it does not count, or its start would be lost.
        """
        played = seconds if self.playing and not self._loading else 0.0
        self._loading = False
        self._patience = min(max(WATER_SHARE * played, PATIENCE), MOST_PATIENCE)
        self.timeline.advance(played)

    def scrub(self, moment: float) -> None:
        self.timeline.seek(moment)
        self.timeline.paused = True

    def toggle_pause(self) -> None:
        timeline = self.timeline
        timeline.paused = self.playing
        if timeline.ended and not timeline.paused:
            timeline.seek(timeline.start if timeline.speed > 0 else timeline.end)

    def step_through_states(self, step: int) -> None:
        timeline = self.timeline
        marks = [timeline.start, *(start for _, start, _ in self.states), timeline.end]
        beyond = (mark for mark in marks[::step] if step * (mark - timeline.time) > 0)
        self.scrub(next(beyond, timeline.time))

    def draw(self, renderer: Renderer, patience: float | None = None) -> None:
        """Draw the timeline's moment. `patience` is the most seconds to spend on its water."""
        replay = self._replay
        if not self._picture:
            self._loading = True
            self._picture = Picture(
                replay.world, replay.motion, renderer, self.director, self.overlays
            )
        replay.frame(self._patience if patience is None else patience)
        self._behind = self.timeline.start + replay.world.time < self.timeline.time - SLACK

    def work_ahead(self) -> None:
        if not self._behind:
            self._replay.work_ahead()

    def work_on_marks(self, seconds: float) -> None:
        if self.scoring and self.scoring.work(seconds):
            self._mark(None)

    def click(self, x: float, y: float) -> str:
        """Follow the performer or splash the water at a point.

        Returns the performer's name, or "". `x` and `y` are shares of the picture, from its top
        left.
        """
        if not self._picture:
            return ""
        if (performer := self._picture.performer_at(x, y)) is not None:
            self.director.follow(performer)
            return self.motion.performers[performer].name
        if (point := self._picture.water_at(x, y)) is not None:
            self._replay.splash(point)
        return ""

    def close(self) -> None:
        self._mark(None)
        self._replay.close()

    def _mark(self, setup: Setup | None) -> None:
        if self.scoring:
            self.scoring.close()
        self.scoring = ScoringRun(setup, self.motion.report) if setup else None
