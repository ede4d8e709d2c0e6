"""One live attempt at a dive: the world with its diver, its water and its record."""

from dataclasses import dataclass

import esper
import numpy as np

from divesim.engine.ecs.bodies import Bodies, Contacts, Joints
from divesim.engine.ecs.schedule import STEP, Stage, World
from divesim.engine.motion import Channel, Event, Motion, Prop
from divesim.engine.motion.recorder import Recorder, Tag
from divesim.engine.physics import system as physics
from divesim.engine.runtime.closing import Closing
from divesim.game.apparatus import springboard
from divesim.game.apparatus.place import Place
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import AXES
from divesim.game.control import controller, swim
from divesim.game.control.controller import Controller
from divesim.game.control.rig import build_rig
from divesim.game.control.senses import SENSES
from divesim.game.dives.dive import Dive
from divesim.game.dives.fulcrum import fulcrum_for
from divesim.game.motion.settings import BOARDS, PLATFORM
from divesim.game.rules.metrics import Metrics
from divesim.game.simulation import hits, water
from divesim.game.simulation.measuring import measure

AFLOAT = 1.0  # s that an attempt runs on after the diver surfaces
AFTERMATH = (3.0, 9.0)  # s that it runs on after the entry, at least and at most
LONGEST = 20.0  # s, for a diver who never reaches the water


@dataclass(frozen=True)
class Setup:
    """The dive, the diver and the pool of one attempt."""

    dive: Dive
    diver: Diver
    diver_name: str
    pool: Pool
    weight: float = 1.0  # on the day, as a share of the mass that the technique is for
    lane: float = 0.0  # m to the left of the centre line
    wait: float = 0.0  # s that the diver is posed in the stance before their physics starts


class Starter(esper.Processor):
    """Starts a diver after a wait, by adding the components that set them moving."""

    def __init__(self, entity: int, components: tuple[object, ...], wait: float) -> None:
        self._entity, self._components, self._left = entity, components, wait + STEP
        self.process(STEP)

    def process(self, step: float) -> None:
        self._left -= step
        if self._left < step / 2:
            for component in self._components:
                esper.add_component(self._entity, component)
            self._components = ()


class SenseLog(esper.Processor):
    """Keeps the diver's senses from each step, and the moments at which things happened."""

    def __init__(self, control: Controller, setup: Setup) -> None:
        self._control, self._setup = control, setup
        self._rows = bytearray()
        self.hits = hits.Hits(setup.wait)
        self.starts: list[float] = []  # of each state reached
        self.wet_since: float | None = None

    def process(self, step: float) -> None:
        senses = self._control.senses
        if senses["time"][0] < -1.5 * step:  # the diver has yet to start
            return
        self._rows += senses.tobytes()
        if senses["state"][0] == len(self.starts):
            self.starts.append(self._setup.wait + float(self._control.progress["began"][0]))
        if self.wet_since is None and senses["lowest"][0] <= 0:
            self.wet_since = self._setup.wait + float(senses["time"][0])

    def log(self) -> np.ndarray:
        log = np.frombuffer(self._rows.copy(), SENSES)[1:]  # the first comes before any physics
        log["time"] += self._setup.wait
        return log

    def metrics(self) -> Metrics | None:
        setup, found = self._setup, tuple(self.hits.found.values())
        return measure(self.log(), setup.dive.number, setup.diver.mass, found)

    def events(self) -> list[Event]:
        who, states = self._setup.diver_name, self._setup.dive.states
        events = [
            Event(start, "state", state.name, who)
            for start, state in zip(self.starts, states, strict=False)
        ]
        if metrics := self.metrics():
            events.append(Event(metrics.takeoff_time, "takeoff", performer=who))
            events.append(Event(metrics.entry_time, "entry", performer=who))
        return events


class Attempt(Closing):
    """One diver's attempt at a dive.

    A partner's attempt is made `beside` the first, and shares its world and its water.
    """

    world: World
    water: int

    def __init__(self, setup: Setup, beside: "Attempt | None" = None) -> None:
        self.setup = setup
        rig = build_rig(setup.diver, setup.dive, setup.pool).weighing(setup.weight)
        self.body = rig.body
        self.control = Controller(rig, setup.dive.number, setup.dive.states)
        self.sense_log = SenseLog(self.control, setup)

        self.world, self.water = (beside.world, beside.water) if beside else _new_world(setup.pool)
        self.world.activate()
        # The controller works about y = 0, whatever the lane.
        self.articulation = articulation = rig.articulated(self.control.start, lane=setup.lane)
        self.swimmer, self.splash = swim.Swimmer(), water.Splash()
        parts = (Tag(setup.diver_name), self.swimmer, self.splash, Contacts(), self.sense_log.hits)
        self.figure = physics.spawn(articulation, rig.body.skeleton, *parts)
        recorded, channels = [self.figure], _channels(articulation.bodies, articulation.joints)
        self.board = None
        if rig.board:
            fulcrum = fulcrum_for(setup.dive, setup.diver, setup.pool)
            self.board = springboard.Springboard(setup.pool.board, fulcrum, rig.board, rig.level)
            recorded.append(springboard.spawn(articulation, self.board, BOARDS[bool(beside)]))
            channels["deflection"] = Channel("m", self.board.deflection, ("tip",))
        self._recorder = Recorder(recorded, channels)
        self.world.add(Stage.RECORD, self._recorder)
        self.world.add(Stage.RECORD, self.sense_log)
        moving = (articulation, self.control, water.hull(rig.body))
        self.world.add(Stage.RECORD, Starter(self.figure, moving, setup.wait))

    @property
    def state(self) -> str:
        return self.setup.dive.states[self.control.state].name

    @property
    def finished(self) -> bool:
        wet, surfaced, (least, most) = self.swimmer.wet, self.swimmer.surfaced, AFTERMATH
        if not wet:
            return self.world.time >= self.setup.wait + LONGEST
        return wet >= (most if surfaced is None else min(max(surfaced + AFLOAT, least), most))

    @property
    def judged(self) -> bool:
        """Whether the attempt has run far enough to be judged, which is all that a report needs."""
        return self.splash.done or self.finished

    def finish(self, until: float = 0.0) -> None:
        """Step until the dive has ended, and at least to `until` seconds."""
        while not self.finished:
            self.world.step()
        while self.world.time < until:
            self.world.step()

    def run_to_verdict(self) -> None:
        while not self.judged:
            self.world.step()

    def motion(self) -> Motion:
        fixtures = [] if self.board else [_platform(self.setup.dive.place)]
        events = self.sense_log.events()
        if self.sense_log.wet_since and self.swimmer.surfaced:
            time = self.sense_log.wet_since + self.swimmer.surfaced
            events.append(Event(time, "surface", performer=self.setup.diver_name))
        return self._recorder.motion(fixtures, events)

    def close(self) -> None:
        self.world.close()


def _new_world(pool: Pool) -> tuple[World, int]:
    world = World()
    for feature in (controller, swim, physics, springboard, hits):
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
