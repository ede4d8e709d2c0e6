"""Preparing a show: reading, solving and previewing all that it will need.

The programme is self-contained, so a file that is broken afterwards changes nothing.
"""

import hashlib
import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from divesim.engine.ecs.schedule import STEP
from divesim.engine.motion import Event, Motion
from divesim.engine.runtime.errors import BadInput, Failure
from divesim.game.apparatus.place import Place
from divesim.game.content.messages import choices
from divesim.game.content.reader import parse, read_text
from divesim.game.dives.dive import Dive
from divesim.game.dives.library import Library
from divesim.game.motion.performers import diver_performer
from divesim.game.rules.difficulty import Difficulty, difficulty, not_listed
from divesim.game.rules.number import Position
from divesim.game.show.branding import fonts_of, logo_of
from divesim.game.show.spec import MOST_CHOICES, Competitor, Round, Show, Slot
from divesim.game.simulation.attempt import Setup
from divesim.game.simulation.record import sketch
from divesim.game.solver.ready import setup_of

log = logging.getLogger(__name__)

LANES = (-0.75, 0.75)  # m, of a synchronised pair
PAIR_ROOM = 2.5  # m of a platform's width
THINNING = 10  # simulation steps to each frame of a guide motion
VISITOR = "Visitor"


@dataclass(frozen=True)
class Turn:
    """One dive, ready to be performed."""

    slot: Slot
    round: int
    judges: int
    setups: tuple[Setup, ...]  # one diver's, or a pair's
    guide: Motion  # a preview run, from which the cameras know where the divers will go
    difficulty: Difficulty

    @property
    def difficulty_text(self) -> str:
        """The difficulty as the cards show it."""
        return f"{'≈' * self.difficulty.estimate}{self.difficulty.value}"

    @property
    def name(self) -> str:
        return str(self.slot.by)

    @property
    def dive(self) -> Dive:
        return self.setups[0].dive

    @property
    def opening(self) -> int | None:
        """The index of the state that a visitor's button ends, if it has a tuck or a pike."""
        folded = self.dive.number.position in (Position.TUCK, Position.PIKE)
        timed = (
            at for at, state in enumerate(self.dive.states) if state.until.spin_left is not None
        )
        return next(timed, None) if folded and self.dive.number.half_somersaults > 1 else None


@dataclass(frozen=True)
class Programme:
    name: str
    show: Show
    turns: tuple[Turn, ...]  # in running order
    choices: tuple[Turn, ...]  # the dives that a visitor is offered
    fonts: tuple[list[str], list[str]]  # plain and bold
    logo: Image.Image | None
    left_out: int

    @property
    def fingerprint(self) -> str:
        """A hash of the running order and its difficulties, to which saved standings belong."""
        order = [(turn.round, turn.name, turn.slot.dive, turn.difficulty) for turn in self.turns]
        return hashlib.sha256(repr(order).encode()).hexdigest()[:16]

    def turn(self, played: int) -> Turn:
        return self.turns[played % len(self.turns)]

    def opens_round(self, played: int) -> bool:
        return (
            played % len(self.turns) == 0 or self.turn(played - 1).round != self.turn(played).round
        )

    def after_rounds(self, played: int, rounds: int) -> int:
        """Return how many dives will have been played when this many more rounds are over."""
        whole, rounds = divmod(rounds, len({turn.round for turn in self.turns}))
        if whole and not rounds:  # the last may have been begun already
            whole, rounds = whole - 1, len({turn.round for turn in self.turns})
        played += whole * len(self.turns)
        while rounds:
            played += 1
            rounds -= self.opens_round(played)
        return played


def prepare(
    library: Library,
    name: str,
    pool: str | None = None,
    seed: int | None = None,
    visitors: bool = True,
) -> Programme:
    """Build a show's programme.

    A fault in the show's own file raises BadInput. A dive that cannot be done is left out.
    """
    path = library.file(Show, name)
    show = library.one(Show, path)
    source = parse(read_text(path), path)
    for keys, what in show.broken_references(library, path):
        raise source.fault(keys, what)
    show = show.model_copy(
        update={"pool": pool or show.pool, "seed": show.seed if seed is None else seed}
    )
    library.pool(show.pool)
    fonts, logo = fonts_of(show, library, source), logo_of(show, library, source)

    builder, turns, left_out = _TurnBuilder(library, show), list[Turn](), 0
    wanted = [(index, *each) for index in range(len(show.rounds)) for each in show.order(index)]
    if visitors and show.visitors.welcome:
        slots = (Slot(by=VISITOR, dive=name) for name in show.visitors.dives)
        wanted += [(-1, ("visitors", "dives"), slot) for slot in slots]
    for index, keys, slot in wanted:
        try:
            turns.append(turn := builder.turn(slot, index))
        except Failure as failure:
            log.warning("%s", source.fault(keys, f"{slot.dive} is left out: {failure}"))
            left_out += 1
            continue
        if turn.difficulty.estimate:
            unlisted = not_listed(turn.dive.number, turn.dive.place)
            what = f"the difficulty of {slot.dive} is an estimate: {unlisted}"
            log.warning("%s", source.fault(keys, what))
    order = tuple(turn for turn in turns if turn.round >= 0)
    if not order:
        raise Failure(f"{path}: none of its dives can be performed")
    offered = [turn for turn in turns if turn.round < 0]
    if visitors and show.visitors.welcome and not show.visitors.dives:
        offered = list(builder.easiest(order))
    return Programme(path.stem, show, order, tuple(offered), fonts, logo, left_out)


class _TurnBuilder:
    def __init__(self, library: Library, show: Show) -> None:
        self._library, self._show = library, show
        self._competitors = {competitor.name: competitor for competitor in show.competitors}
        self._visitor = Competitor(
            name=VISITOR, diver=show.visitors.diver, suit=show.colours.accent
        )
        self._previews: dict[tuple[str, Place | None, str], tuple[Setup, Motion]] = {}

    def turn(self, slot: Slot, index: int) -> Turn:
        """Make a slot's turn in the round with this index, or a visitor's turn for -1."""
        round_ = self._show.rounds[index] if index >= 0 else Round(name=VISITOR)
        who = self._competitors[str(slot.by)] if index >= 0 else self._visitor
        divers = (who.diver, who.partner or who.diver) if round_.synchronised else (who.diver,)
        place = slot.place or round_.place
        setups, guide = _together([self._preview(slot.dive, place, each) for each in divers], who)
        dive = setups[0].dive
        narrow = not dive.place.springboard and dive.place.size[1] < PAIR_ROOM
        if round_.synchronised and narrow:
            raise BadInput(f"the {dive.place} platform is too narrow for two")
        fixed = Difficulty(round_.difficulty, "given") if round_.difficulty else None
        if not (degree := fixed or difficulty(dive.number, dive.place)):
            unlisted = not_listed(dive.number, dive.place)
            raise BadInput(f"it has no degree of difficulty, and is {unlisted}")
        moments = ["title", *(event.name or event.kind for event in guide.events)]
        for at in (caption.at for caption in slot.captions if caption.at not in moments):
            raise BadInput(f"a caption cannot be at {at!r}{choices(at, moments)}")
        judges = round_.judges or (11 if round_.synchronised else 7)
        turn = Turn(slot, index, judges, setups, guide, degree)
        if index < 0 and turn.opening is None:
            raise BadInput("a visitor needs a somersault in tuck or pike to open out of")
        return turn

    def easiest(self, turns: tuple[Turn, ...]) -> Iterator[Turn]:
        """Yield the easiest of the show's own dives that a visitor can perform."""
        # By each dive's own difficulty, which a visitor gets even if its round fixes another.
        rated = [
            (degree.value, turn)
            for turn in turns
            if turn.opening is not None
            and (degree := difficulty(turn.dive.number, turn.dive.place))
        ]
        suitable = {
            (turn.dive.number, turn.dive.place): turn.slot.dive
            for _, turn in sorted(rated, key=lambda each: each[0])
        }
        for (_, place), name in list(suitable.items())[:MOST_CHOICES]:
            try:
                yield self.turn(Slot(by=VISITOR, dive=name, place=place), -1)
            except Failure as failure:
                log.warning("Visitors cannot choose %s: %s", name, failure)

    def _preview(self, name: str, place: Place | None, diver: str) -> tuple[Setup, Motion]:
        if (name, place, diver) not in self._previews:
            dive = self._library.dive(name, place)
            setup = setup_of(self._library, dive, diver, self._show.pool)
            motion = sketch(setup)
            if not motion.first("entry"):
                raise Failure("there was no flight to the water")
            self._previews[name, place, diver] = setup, motion
        return self._previews[name, place, diver]


def when(motion: Motion, kind: str) -> float:
    """Return the time of the first diver's first event of a kind, such as "takeoff" or "entry"."""
    return next(event.time for event in _lead_events(motion) if event.kind == kind)


def state_starts(motion: Motion) -> list[float]:
    """Return the time at which each of the first diver's states begins, by its index."""
    return [event.time for event in _lead_events(motion) if event.kind == "state"]


def caption_time(motion: Motion, at: str) -> float:
    """Return the time that a caption's `at` names: "takeoff", "entry" or a state's name."""
    return next(event.time for event in _lead_events(motion) if at == (event.name or event.kind))


def _lead_events(motion: Motion) -> Iterator[Event]:
    return (event for event in motion.events if event.performer == motion.performers[0].name)


def _together(
    previews: list[tuple[Setup, Motion]], who: Competitor
) -> tuple[tuple[Setup, ...], Motion]:
    """Combine the divers' previews into their setups and one guide motion.

    They wear the competitor's colours, stand side by side, and are timed to take off as one.
    """
    looks = who.model_dump(include={"suit", "trim", "cap", "skin"}, exclude_none=True)
    takeoff = max(when(motion, "takeoff") for _, motion in previews)
    lead = previews[0][1]
    time = np.arange(0, takeoff - when(lead, "takeoff") + lead.time[-1], THINNING * STEP)
    setups, performers, events = [], [], list[Event]()
    for at, (setup, motion) in enumerate(previews):
        name, diver = f"diver {at + 1}", setup.diver.model_copy(update=looks)
        lane = LANES[at] if len(previews) > 1 else 0.0
        wait = takeoff - when(motion, "takeoff")
        setups.append(replace(setup, diver=diver, diver_name=name, lane=lane, wait=wait))
        frames = motion.time.searchsorted(time - wait).clip(max=len(motion.time) - 1)
        (poses,) = motion.performers
        position = poses.position[frames] + (0, lane, 0)
        performers.append(diver_performer(name, diver, position, poses.orientation[frames]))
        events += [replace(each, time=each.time + wait, performer=name) for each in motion.events]
    events.sort(key=lambda event: event.time)
    guide = Motion(time, tuple(performers), events=tuple(events), setting=lead.setting)
    return tuple(setups), guide
