"""The 2D drawings of a motion at a moment: the whole picture in a line style, and the clock."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from divesim.engine.ecs.bodies import Figure
from divesim.engine.lineart.clock import clock, reading
from divesim.engine.lineart.page import Drawing, Label, Strokes
from divesim.engine.lineart.projection import Projection
from divesim.engine.math.arrays import Floats, in_pairs
from divesim.engine.math.colours import rgb
from divesim.engine.motion import Motion, Performer
from divesim.engine.motion.timeline import SLACK
from divesim.engine.scene.camera import UP, Camera
from divesim.engine.scene.overlays import Dots, Lines
from divesim.game.lineart import strobe
from divesim.game.lineart.drafting import LineRenderer, Pose
from divesim.game.lineart.scenery import FAINT, Scenery, scenery_of
from divesim.game.motion.performers import flight_of
from divesim.game.motion.settings import Poolside, setting_of
from divesim.game.viewing.cameras import Director
from divesim.game.viewing.overlays import GHOST, TRACES, Overlays, ghost_poses
from divesim.game.viewing.shots import FIXED
from divesim.game.viewing.style import Style
from divesim.game.viewing.subject import Subject, Take

SQUARE = math.radians(15)  # the side view turns by such steps, to look straight along a box
TRACKING = ("follow", "front", "judge")  # with no splash to wait for, these look under the water
PANEL_ZOOM = 0.72  # of the distance of a shot that follows, in a small frame
LONGEST_TITLE = 100  # letters
Size = tuple[int, int]


def is_spread(motion: Motion, performer: Performer) -> bool:
    """Return whether the strobe is one flight spread across the page, and not a set of frames."""
    return isinstance(setting_of(motion), Poolside) and bool(motion.first("entry", performer))


class Artist:
    """Draws a motion at any moment, without a world.

    It reads the director and the overlays afresh for each frame.
    """

    def __init__(self, motion: Motion, director: Director, overlays: Overlays) -> None:
        self._motion, self._director, self._overlays = motion, director, overlays
        self._duration = float(motion.time[-1] - motion.time[0])
        self._subjects = cache(lambda index: Subject(motion, motion.performers[index]))
        self._traces = cache(lambda name, subject: TRACES[name](motion, subject.performer))
        self._ghost_cache: tuple[Motion, Subject, Callable[[float], Pose]] | None = None
        self.camera = Camera()  # of the last drawing

    @property
    def style(self) -> Style:
        return self._director.style_for(self._motion)

    @property
    def index(self) -> int:
        """The index of the performer that is followed."""
        chosen = self._director.performer
        return chosen if chosen < len(self._motion.performers) else 0

    @property
    def subject(self) -> Subject:
        return self._subjects(self.index)

    def drawings(self, moment: float, size: Size) -> list[Drawing]:
        motion, lined = self._motion, self.style != Style.SKIN
        if lined and "strobe" in self._overlays.shown:
            dives = is_spread(motion, self.subject.performer)
            text = " ".join(motion.title.split())[:LONGEST_TITLE]
            lettering = min(size[1] / 32, 1.6 * size[0] / (len(text) + 1))
            title = Label(text, (size[0] / 2, strobe.TITLE * size[1] / 2), lettering)
            page = self._spread(moment, size) if dives else self._panels(moment, size)
            if self._overlays.clock:  # only if asked for, as each pose has its own time
                start = flight_of(motion, self.subject.performer)[0] if dives else 0
                page.append(clock(moment - start, self._duration, size, top=dives))
            return [*page, Drawing(size, labels=[title])]
        clocks = [clock(moment, self._duration, size)] if self._overlays.timed(motion) else []
        return [*(self._frame(moment, size) if lined else ()), *clocks]

    def _view(self, moment: float, size: Size) -> Projection:
        """Return the projection at a moment. The side view keeps only a shot's target and scale."""
        subject, director, side = self.subject, self._director, self.style == Style.SIDE
        pose = self._motion.pose(subject.performer, moment)
        if side and director.shot == "eyes":
            director = Director()
        figure = Figure.posed(subject.performer.skeleton, *pose)
        camera = director.aim(take := Take(subject, moment, figure, size))
        if subject.pool and director.shot in TRACKING:
            sinking = UP * (subject.tracked(moment) - take.aim)
            camera = replace(camera, target=camera.target + sinking).seen_from(camera.eye)
        if side:
            heading = SQUARE * round(subject.heading / SQUARE)
            camera = replace(camera, azimuth=heading - math.pi / 2, elevation=0.0)
        if side and director.shot in FIXED:
            extent = np.ptp(subject.corners @ camera.axes[:2].T, axis=0)
            distance = 1.1 * director.zoom * camera.focal_length(size) * (extent / size).max()
            camera = replace(camera, distance=distance)
        self.camera = camera
        return Projection(camera, size, parallel=side)

    def _frame(self, moment: float, size: Size, closer: float = 1) -> list[Drawing]:
        motion, subject, view = self._motion, self.subject, self._view(moment, size)
        view = replace(view, camera=replace(view.camera, distance=closer * view.camera.distance))
        renderer = LineRenderer(self.style, view, bool(subject.pool), len(motion.performers))
        figures = [renderer.figure(each, motion.pose(each, moment)) for each in motion.performers]
        scenery = scenery_of(subject, moment, view)
        if subject.performer.look.get("clear"):  # the props show through it
            body = renderer.drawing(figures, replace(scenery, solids=[]))
            drawings = [body, renderer.drawing([], Scenery(scenery.solids))]
        else:
            drawings = [renderer.drawing(figures, scenery)]
        return drawings + self._draw_overlays(renderer, self._overlays.shown, moment, np.zeros(3))

    def _draw_overlays(
        self, renderer: LineRenderer, names: set[str], moment: float, shift: Floats
    ) -> list[Drawing]:
        """Draw the ghost and the named overlays at a moment, moved by `shift`."""
        drawings = []
        if ghost := self._overlays.ghost:
            position, orientation = self._ghost_pose(ghost, moment)
            double = renderer.figure(ghost.performers[0], (position + shift, orientation))
            drawings.append(renderer.ghost(double, rgb(GHOST)))
        for name in sorted(names & TRACES.keys()):
            for (marks,) in self._traces(name, self.subject)(moment):
                assert isinstance(marks, Lines | Dots)
                drawings.append(renderer.overlay(marks, shift))
        return drawings

    def _ghost_pose(self, ghost: Motion, moment: float) -> Pose:
        subject, known = self.subject, self._ghost_cache
        if not (known and known[0] is ghost and known[1] is subject):
            known = ghost, subject, ghost_poses(self._motion, subject.performer, ghost)
            self._ghost_cache = known
        return known[2](moment)

    def _spread(self, moment: float, size: Size) -> list[Drawing]:
        """Draw a dive's strobe as poses spread across the page, as a coaching manual does."""
        motion, director, performer = self._motion, self._director, self.subject.performer
        start, _ = flight = flight_of(motion, performer)
        facing = Camera(azimuth=self._view(start, size).camera.azimuth)
        ghost, shown = self._overlays.ghost, self._overlays.shown

        def points(time: float) -> Floats:
            double = [self._ghost_pose(ghost, time)[0]] if ghost else []
            return np.vstack([motion.sample(performer.position, time), *double])

        times, shifts, captions, camera = strobe.spread(flight, points, facing, size)
        self.camera = replace(
            camera, target=camera.target + director.shift, distance=camera.distance * director.zoom
        )
        view = Projection(self.camera, size, parallel=True)
        renderer, scenery = (
            LineRenderer(self.style, view, True),
            scenery_of(self.subject, start, view),
        )
        figures, over = [], []
        for time, shift, caption in zip(times, shifts, captions, strict=True):
            if time <= max(moment, start) + SLACK:
                position, orientation = motion.pose(performer, time)
                figures.append(renderer.figure(performer, (position + shift, orientation)))
                over += self._draw_overlays(renderer, shown - {"paths"}, time, shift)
                if self._overlays.clock is not False:
                    scenery.notes.append((f"{time - start:.2f} s", caption))
        if "paths" in shown:
            drawn_out = strobe.drawn_out(motion, performer, times, shifts)
            ((paths,),) = TRACES["paths"](drawn_out, drawn_out.performers[0])(moment)
            assert isinstance(paths, Lines)
            over.append(renderer.overlay(paths, np.zeros(3)))
        return [renderer.drawing(figures, scenery), *over]

    def _panels(self, moment: float, size: Size) -> list[Drawing]:
        """Draw the strobe of any motion but a dive, as a few of its frames in panels."""
        times = strobe.moments(self.subject)
        panel, corners = strobe.panels(len(times), size)
        closer = 1 if self.subject.crash or self._director.shot in FIXED else PANEL_ZOOM
        box = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * panel
        border, lettering = Strokes(in_pairs(box), FAINT, 1), min(size) / 40
        drawings, timed = [], self._overlays.clock is not False
        for time, corner in zip(times[times <= moment + SLACK], corners, strict=False):
            label = Label(reading(time, self._duration), (2.8 * lettering, lettering), lettering)
            parts = [
                *self._frame(time, panel, closer),
                Drawing(panel, strokes=[border], labels=[label] if timed else []),
            ]
            drawings += [replace(each, corner=corner) for each in parts]
        return drawings
