"""Noticing when a diver hits something, as opposed to standing on it."""

import math
from dataclasses import dataclass, field

import esper

from divesim.engine.ecs.bodies import Contacts
from divesim.engine.ecs.schedule import Stage, World
from divesim.game.athlete.joints import SEGMENTS
from divesim.game.control.controller import Controller
from divesim.game.rules.judging import SECOND_JUMP
from divesim.game.rules.metrics import Hit

TURNED = math.radians(45)  # of somersault, after which coming down on the feet is no second jump


@dataclass
class Hits:
    """The first hit on each thing, in order."""

    start: float  # s, at which the diver's own clock starts
    found: dict[str, Hit] = field(default_factory=dict)
    launched: bool = False  # whether the diver has flown and turned


class HitSystem(esper.Processor):
    def process(self, step: float) -> None:
        for _, (control, contacts, hits) in esper.get_components(Controller, Contacts, Hits):
            now = control.senses[0]
            if not hits.launched and now["airborne"] >= SECOND_JUMP / 2:
                hits.launched = abs(now["turned"]) > TURNED
            for segment, what in sorted(contacts.touching):
                stands = what in ("board", "platform") and segment in control.supports
                if (hits.launched or not stands) and what not in hits.found:
                    time = hits.start + float(now["time"]) + step
                    hits.found[what] = Hit(time, SEGMENTS[segment], what)


def install(world: World) -> None:
    world.add(Stage.RECORD, HitSystem())
