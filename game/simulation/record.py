"""A dive as a Motion that can be drawn and exported by itself."""

from dataclasses import replace

from divesim.engine.math.quaternions import rotate
from divesim.engine.motion import Event, Motion, Prop
from divesim.engine.runtime.errors import Failure
from divesim.game.apparatus.springboard import THICKNESS, Springboard
from divesim.game.motion.origin import FAILED
from divesim.game.motion.performers import embodied
from divesim.game.motion.settings import Poolside, notes
from divesim.game.rules.judging import judge
from divesim.game.simulation import water
from divesim.game.simulation.attempt import Attempt, Setup
from divesim.game.simulation.report import report

BOARD_COLOUR = "#55aaa6"


def perform(setup: Setup, until: float = 0.0) -> Motion:
    """The whole dive, and on to `until` seconds if that is later."""
    with Attempt(setup) as attempt:
        attempt.finish(until)
        return record_of(attempt)


def sketch(setup: Setup, swim: bool = False, until: float = 0.0) -> Motion:
    """The same poses far sooner, since waves never push a diver, and with no report.

    Unless the `swim` is wanted, it ends where the judges stop looking.
    """
    calm = setup.pool.model_copy(update={"agitation": 0.0, "column_size": 0.25})
    with Attempt(replace(setup, pool=calm)) as attempt:
        water.freeze(attempt.world)
        if swim:
            attempt.finish(until)
        else:
            attempt.run_to_verdict()
        return staged(attempt, setup)


def record_of(attempt: Attempt) -> Motion:
    """Of a finished attempt."""
    motion = staged(attempt, attempt.setup)
    try:
        return replace(motion, report=report(attempt))
    except Failure:  # a diver who never reaches the water can be watched, but not marked
        return motion


def staged(attempt: Attempt, setup: Setup) -> Motion:
    dive, board = setup.dive, attempt.board
    motion = attempt.motion()
    (diver,), (support,) = motion.performers, motion.props
    setting = Poolside(pool=setup.pool, place=dive.place, fulcrum=board and board.fulcrum)
    return replace(
        motion,
        performers=(embodied(diver.name, setup.diver, diver.position, diver.orientation),),
        props=(
            _links(support, board) if board else replace(support, colour=setup.pool.colours.tower),
        ),
        events=(*_failure(attempt), *motion.events),
        title=f"{dive.number} from {dive.place}: {dive.number.words}",
        setting=notes(setting),
    )


def _failure(attempt: Attempt) -> list[Event]:
    """An event that says why the dive failed, if it did. It is at the start, so no cut loses it."""
    dive, metrics = attempt.setup.dive, attempt.sense_log.metrics()
    why: str | None = "There was no flight to the water."
    if metrics:
        why = judge(metrics, dive.number, attempt.splash.litres).failed
    sentence = f"{dive.number} from {dive.place} failed. {why}"
    return [Event(0.0, FAILED, sentence, attempt.setup.diver_name)] if why else []


def _links(prop: Prop, board: Springboard) -> Prop:
    """Placed by the middles of their boxes. The physics gives points in the top surface."""
    position = prop.position.copy()
    for link, centre in enumerate(board.chain.centre):
        middle = board.chain.link / 2 - centre, 0, -THICKNESS / 2
        position[:, link] += rotate(prop.orientation[:, link], middle)
    return replace(prop, position=position, colour=BOARD_COLOUR)
