"""A dive as a Motion that can be drawn and exported by itself."""

from dataclasses import replace

from engine.errors import Failure
from engine.motion import Event, Motion, Prop
from engine.quaternions import rotate
from game import water
from game.attempt import Attempt, Entry
from game.board import THICKNESS, Springboard
from game.origin import FAILED
from game.report import report
from game.rules.judging import judge
from game.staging import Poolside, embodied, notes

BOARD_COLOUR = "#55aaa6"


def perform(entry: Entry, until: float = 0.0) -> Motion:
    """The whole dive, and on to `until` seconds if that is later."""
    with Attempt(entry) as attempt:
        attempt.finish(until)
        return record_of(attempt)


def sketch(entry: Entry, swim: bool = False, until: float = 0.0) -> Motion:
    """The same poses far sooner, since waves never push a diver, and with no report.

    Unless the `swim` is wanted, it ends where the judges stop looking.
    """
    calm = entry.pool.model_copy(update={"agitation": 0.0, "column_size": 0.25})
    with Attempt(replace(entry, pool=calm)) as attempt:
        water.freeze(attempt.world)
        if swim:
            attempt.finish(until)
        else:
            attempt.run_to_verdict()
        return staged(attempt, entry)


def record_of(attempt: Attempt) -> Motion:
    """Of a finished attempt."""
    motion = staged(attempt, attempt.entry)
    try:
        return replace(motion, report=report(attempt))
    except Failure:  # a diver who never reaches the water can be watched, but not marked
        return motion


def staged(attempt: Attempt, entry: Entry) -> Motion:
    dive, board = entry.dive, attempt.board
    motion = attempt.motion()
    (diver,), (support,) = motion.performers, motion.props
    setting = Poolside(pool=entry.pool, place=dive.place, fulcrum=board and board.fulcrum)
    return replace(
        motion,
        performers=(embodied(diver.name, entry.diver, diver.position, diver.orientation),),
        props=(
            _links(support, board) if board else replace(support, colour=entry.pool.colours.tower),
        ),
        events=(*_failure(attempt), *motion.events),
        title=f"{dive.number} from {dive.place}: {dive.number.words}",
        setting=notes(setting),
    )


def _failure(attempt: Attempt) -> list[Event]:
    """An event that says why the dive failed, if it did. It is at the start, so no cut loses it."""
    dive, performance = attempt.entry.dive, attempt.logbook.performance()
    why: str | None = "There was no flight to the water."
    if performance:
        why = judge(performance, dive.number, attempt.splash.litres).failed
    sentence = f"{dive.number} from {dive.place} failed. {why}"
    return [Event(0.0, FAILED, sentence, attempt.entry.diver_name)] if why else []


def _links(prop: Prop, board: Springboard) -> Prop:
    """Placed by the middles of their boxes. The physics gives points in the top surface."""
    position = prop.position.copy()
    for link, centre in enumerate(board.chain.centre):
        middle = board.chain.link / 2 - centre, 0, -THICKNESS / 2
        position[:, link] += rotate(prop.orientation[:, link], middle)
    return replace(prop, position=position, colour=BOARD_COLOUR)
