"""One live attempt at a dive: the world with its diver, its water and its record."""

from dataclasses import dataclass

import esper
import numpy as np

from engine import physics
from engine.bodies import Bodies, Joints
from engine.closing import Closing
from engine.motion import Channel, Event, Motion, Prop
from engine.motion.recorder import Recorder, Role
from engine.schedule import STEP, Stage, World
from game import board, swim, water
from game.content.dive import Dive
from game.content.diver import Diver
from game.content.place import Place
from game.content.pool import Pool
from game.control import controller
from game.control.controller import Controller
from game.control.senses import SENSES
from game.diver.joints import AXES
from game.diver.rig import build_rig
from game.performance import Performance, measure
from game.staging import BOARDS, PLATFORM

AFLOAT = 1.0  # s that an attempt runs on after the diver surfaces
AFTERMATH = (3.0, 9.0)  # s that it runs on after the entry, at least and at most
LONGEST = 20.0  # s, for a diver who never reaches the water


@dataclass(frozen=True)
class Entry:
    """A line of a dive sheet: who does what, and where."""

    dive: Dive
    diver: Diver
    diver_name: str
    pool: Pool
    weight: float = 1.0  # on the day, as a share of the mass that the technique is for
    lane: float = 0.0  # m to the left of the centre line
    wait: float = 0.0  # s that the diver is posed in the stance before their physics starts


class Starter(esper.Processor):
    """Gives a waiting diver the components that set them moving."""

    def __init__(self, entity: int, components: tuple[object, ...], wait: float) -> None:
        self._entity, self._components, self._left = entity, components, wait + STEP
        self.process(STEP)

    def process(self, step: float) -> None:
        self._left -= step
        if self._left < step / 2:
            for component in self._components:
                esper.add_component(self._entity, component)
            self._components = ()


class Logbook(esper.Processor):
    """Keeps the diver's senses from each step, and the moments at which things happened."""

    def __init__(self, control: Controller, entry: Entry) -> None:
        self._control, self._entry = control, entry
        self._rows = bytearray()
        self.starts: list[float] = []  # of each state reached
        self.wet_since: float | None = None

    def process(self, step: float) -> None:
        senses = self._control.senses
        if senses["time"][0] < -1.5 * step:  # the diver has yet to start
            return
        self._rows += senses.tobytes()
        if senses["state"][0] == len(self.starts):
            self.starts.append(self._entry.wait + float(self._control.progress["began"][0]))
        if self.wet_since is None and senses["lowest"][0] <= 0:
            self.wet_since = self._entry.wait + float(senses["time"][0])

    def log(self) -> np.ndarray:
        log = np.frombuffer(self._rows.copy(), SENSES)[1:]  # the first comes before any physics
        log["time"] += self._entry.wait
        return log

    def performance(self) -> Performance | None:
        return measure(self.log(), self._entry.dive.number, self._entry.diver.mass)

    def events(self) -> list[Event]:
        who, states = self._entry.diver_name, self._entry.dive.states
        events = [
            Event(start, "state", state.name, who)
            for start, state in zip(self.starts, states, strict=False)
        ]
        if performance := self.performance():
            events.append(Event(performance.takeoff_time, "takeoff", performer=who))
            events.append(Event(performance.entry_time, "entry", performer=who))
        return events


class Attempt(Closing):
    """One diver's. A partner's is made `beside` the first, and shares its world and its water."""

    world: World
    water: int

    def __init__(self, entry: Entry, beside: "Attempt | None" = None) -> None:
        self.entry = entry
        rig = build_rig(entry.diver, entry.dive, entry.pool).weighing(entry.weight)
        self.body = rig.body
        self.control = Controller(rig, entry.dive.number, entry.dive.states)
        self.logbook = Logbook(self.control, entry)

        self.world, self.water = (beside.world, beside.water) if beside else _fresh(entry.pool)
        self.world.activate()
        # The controller works about y = 0, whatever the lane.
        self.articulation = articulation = rig.articulated(self.control.start, lane=entry.lane)
        self.swimmer, self.splash = swim.Swimmer(), water.Splash()
        parts = (Role(entry.diver_name), self.swimmer, self.splash)
        self.figure = physics.spawn(articulation, rig.body.skeleton, *parts)
        recorded, channels = [self.figure], _channels(articulation.bodies, articulation.joints)
        self.board = None
        if rig.board:
            fulcrum = board.fulcrum_for(entry.dive, entry.diver, entry.pool)
            self.board = board.Springboard(entry.pool.board, fulcrum, rig.board, rig.level)
            recorded.append(board.spawn(articulation, self.board, BOARDS[bool(beside)]))
            channels["deflection"] = Channel("m", self.board.deflection, ("tip",))
        self._recorder = Recorder(recorded, channels)
        self.world.add(Stage.RECORD, self._recorder)
        self.world.add(Stage.RECORD, self.logbook)
        moving = (articulation, self.control, water.hull(rig.body))
        self.world.add(Stage.RECORD, Starter(self.figure, moving, entry.wait))

    @property
    def state(self) -> str:
        return self.entry.dive.states[self.control.state].name

    @property
    def finished(self) -> bool:
        wet, surfaced, (least, most) = self.swimmer.wet, self.swimmer.surfaced, AFTERMATH
        if not wet:
            return self.world.time >= self.entry.wait + LONGEST
        return wet >= (most if surfaced is None else min(max(surfaced + AFLOAT, least), most))

    @property
    def judged(self) -> bool:
        """Whether it has run as far as the judges look, which is all that a report needs."""
        return self.splash.done or self.finished

    def finish(self, until: float = 0.0) -> None:
        """And run on to `until` seconds, if that is later."""
        while not self.finished:
            self.world.step()
        while self.world.time < until:
            self.world.step()

    def run_to_verdict(self) -> None:
        while not self.judged:
            self.world.step()

    def motion(self) -> Motion:
        fixtures = [] if self.board else [_platform(self.entry.dive.place)]
        events = self.logbook.events()
        if self.logbook.wet_since and self.swimmer.surfaced:
            time = self.logbook.wet_since + self.swimmer.surfaced
            events.append(Event(time, "surface", performer=self.entry.diver_name))
        return self._recorder.motion(fixtures, events)

    def close(self) -> None:
        self.world.close()


def _fresh(pool: Pool) -> tuple[World, int]:
    world = World()
    for feature in (controller, swim, physics, board):
        feature.install(world)
    return world, water.install(world, pool)


def _platform(place: Place) -> Prop:
    size, centre = np.array(place.size), np.array(place.centre)
    return Prop(PLATFORM, size[None], centre[None, None], np.eye(1, 4)[None])


def _channels(bodies: Bodies, joints: Joints) -> dict[str, Channel]:
    axes, xyz = tuple(axis.name for axis in AXES), ("x", "y", "z")
    return {
        "joint_angle": Channel("rad", joints.angle[0], axes),
        "joint_torque": Channel("N m", joints.torque[0], axes),
        "contact_force": Channel("N", bodies.contact_force[0], xyz),
        "angular_momentum": Channel("kg m²/s", bodies.momentum["angular"][0], xyz),
    }
