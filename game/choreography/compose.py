"""Composing a chart's script into a Motion."""

import math
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from divesim.engine.math.arrays import Floats
from divesim.engine.math.quaternions import facing
from divesim.engine.motion import Event, Motion, Performer
from divesim.engine.runtime.errors import BadInput
from divesim.game.athlete.body import build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import PELVIS
from divesim.game.choreography import baking, recorded
from divesim.game.choreography.baking import BakedClip
from divesim.game.choreography.ball import ball_of
from divesim.game.choreography.blending import ClipSpan, blend_clips
from divesim.game.choreography.chart import Key, Member
from divesim.game.choreography.clip import LONGEST, Clip
from divesim.game.choreography.foot_locking import lock_feet
from divesim.game.choreography.route import Mark, route_of
from divesim.game.choreography.script import FIRST_CLIP, NO_GESTURE, Script
from divesim.game.dives.dive import Dive
from divesim.game.motion.performers import diver_performer
from divesim.game.motion.settings import YARD, Gridiron, notes

RATE = 50  # frames a second
MOST_SECONDS = 20_000  # of all the performers together, which take 42 kB each
DIVE = 12.0  # s allowed for a dive and its swim to the surface, where no duration is given
END = Key.model_construct(time=math.inf)


def compose(script: Script, name: str) -> Motion:
    return _Composer(script, name).motion()


class _Composer:
    def __init__(self, script: Script, name: str) -> None:
        self._script, self._chart, self._title = script, script.chart, script.chart.title or name
        self._baked, self._dive = cache(self._bake), cache(self._make_dive)
        self._events: list[Event] = []
        self._dives: list[tuple[float, Motion]] = []
        duration, count = self._chart.duration or self._natural_end(), len(script.divers)
        if duration * count > MOST_SECONDS:
            raise BadInput(
                f"{name}: {count} performers for {duration:g} s are too much; "
                f"the limit for so many is {MOST_SECONDS // count} s"
            )
        self._time = np.linspace(0, duration, round(duration * RATE) + 1)

    def motion(self) -> Motion:
        script, chart = self._script, self._chart
        performers = tuple(map(self._performer, chart.members, script.divers, script.colours))
        events = sorted((e for e in self._events if e.time <= self._time[-1]), key=lambda e: e.time)
        motion = Motion(self._time, performers, events=tuple(events), title=self._title)
        if chart.ball:
            motion = replace(motion, props=(ball_of(chart.ball, motion, self._metres),))
        if script.pool:
            from divesim.game.choreography.dives import at_the_pool

            return at_the_pool(motion, script.pool, chart.place, self._dives)
        if chart.setting == "field":
            ends = script.divers[0].suit, script.divers[-1].suit
            return replace(motion, setting=notes(Gridiron(ends=ends)))
        return motion

    def _metres(self, point: tuple[float, ...]) -> Floats:
        return np.add(point, self._chart.origin) * (YARD if self._chart.units == "yards" else 1)

    def _natural_end(self) -> float:
        """Return the time by which the last key has passed and every last clip has played once."""
        ends = [1.0, self._chart.ball.keys[-1].time if self._chart.ball else 0]
        for member, diver in zip(self._chart.members, self._script.divers, strict=True):
            last = self._changes(member)[-1]
            is_dive = isinstance(self._script.clips[str(last.clip)], Dive)
            length = DIVE if is_dive else self._baked(last.clip, diver.build).length
            ends += [member.keys[-1].time, last.time + length]
        return min(max(ends), LONGEST)

    def _changes(self, member: Member) -> list[Key]:
        """Return the keys at which the clip changes."""
        first = member.keys[0]
        keys = [first.model_copy(update={"clip": first.clip or FIRST_CLIP})]
        for key in member.keys[1:]:
            keys += [key] if key.clip not in (None, keys[-1].clip) else []
        return keys

    def _bake(self, name: str, build: Diver) -> BakedClip:
        clip = self._script.clips[name]
        assert isinstance(clip, Clip)
        if clip.bvh:
            return recorded.of_capture(clip, build)
        return baking.of_key_poses(clip, build_body(build))

    def _make_dive(self, name: str, build: Diver, length: float) -> Motion:
        from divesim.game.choreography.dives import simulated  # MuJoCo is slow to import

        dive, pool = self._script.clips[name], self._script.pool
        assert isinstance(dive, Dive) and pool
        return simulated(dive, build, pool, length)

    def _performer(self, member: Member, diver: Diver, colour: str) -> Performer:
        marks = {
            key.time: Mark(
                key.time,
                self._metres(key.at) if key.at else None,
                None if key.heading is None else math.radians(key.heading),
            )
            for key in member.keys
        }
        changes = pairwise([*self._changes(member), END])
        spans = [self._span(member.name, diver.build, *keys, marks) for keys in changes]
        route = route_of(marks.values(), self._time)
        poses = blend_clips(spans, self._gestures(member, diver.build), route, self._time)
        segments = lock_feet(build_body(diver), poses, route.place[:, 2], self._time[1])
        return replace(diver_performer(member.name, diver, *segments), colour=colour)

    def _span(
        self, who: str, build: Diver, key: Key, then: Key, marks: dict[float, Mark]
    ) -> ClipSpan:
        """Make the span for the clip from `key` to `then`.

        A clip that travels by itself gets an anchor, and its ends are added to the marks.
        """
        name, end = str(key.clip), min(then.time, max(self._time[-1], key.time))
        if isinstance(dive := self._script.clips[name], Dive):
            motion = self._dive(name, build, end - key.time)
            baked, place, heading = recorded.of_dive(motion, build, dive.place.height)
            place[1] += self._script.middle(dive) + key.lane
            self._dives.append((key.time, motion))
            for event in motion.events:
                if key.time + event.time < end:
                    self._events.append(replace(event, time=key.time + event.time, performer=who))
        else:
            baked = self._baked(name, build)
            self._events.append(Event(key.time, "state", name, who))
            led = any(key.time < x.time <= then.time and x.at is not None for x in marks.values())
            if baked.loop or led or not baked.travels:
                return ClipSpan(baked, key.time, then.time, key.blend, then.blend)
            route = route_of(marks.values(), self._time)
            place = np.array([np.interp(key.time, self._time, each) for each in route.place.T])
            heading = float(np.interp(key.time, self._time, route.heading))

        for moment in (key.time, key.time + min(key.blend, (then.time - key.time) / 2)):
            marks[moment] = Mark(moment, place, heading)
        if then is not END and marks[then.time].at is None:
            last = baked.roaming(np.array([then.time - key.time])).moved(place, heading)
            floor = np.r_[last.place[0, :2], 0 if isinstance(dive, Dive) else place[2]]
            marks[then.time] = Mark(then.time, floor, float(facing(last.turns[0, PELVIS])))
        return ClipSpan(baked, key.time, then.time, key.blend, then.blend, (place, heading))

    def _gestures(self, member: Member, build: Diver) -> list[ClipSpan]:
        """Return the spans of a performer's gestures.

        Each lasts until the next, or until a dive. One that does not loop ends by itself.
        """
        clips, spans = self._script.clips, list[ClipSpan]()
        for key in member.keys:
            name = NO_GESTURE if isinstance(clips.get(key.clip or ""), Dive) else key.gesture
            baked = self._baked(name, build) if name not in (None, NO_GESTURE) else None
            if name and spans and spans[-1].end > key.time:
                if spans[-1].baked is baked:
                    continue
                spans[-1] = replace(spans[-1], end=key.time, fade=key.blend)
            if baked:
                end = math.inf if baked.loop else key.time + baked.length
                spans.append(ClipSpan(baked, key.time, end, key.blend, END.blend))
        return spans
