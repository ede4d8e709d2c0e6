"""A dive as a Motion that can be drawn and exported by itself."""

from dataclasses import replace

from divesim.engine.math.quaternions import rotate
from divesim.engine.motion import Event, Motion, Prop
from divesim.game.apparatus.springboard import THICKNESS, Springboard
from divesim.game.motion.origin import FAILED
from divesim.game.motion.performers import diver_performer
from divesim.game.motion.settings import Poolside, notes
from divesim.game.rules.difficulty import difficulty
from divesim.game.rules.judging import judge
from divesim.game.rules.scoring import total
from divesim.game.simulation import water
from divesim.game.simulation.attempt import Attempt, Setup
from divesim.game.simulation.report import BoardReport, Report, StateStart, WaterReport

BOARD_COLOUR = "#55aaa6"


def perform(setup: Setup, until: float = 0.0) -> Motion:
    """Simulate the whole dive, and go on to `until` seconds if that is later."""
    with Attempt(setup) as attempt:
        attempt.finish(until)
        return record_of(attempt)


def sketch(setup: Setup, swim: bool = False, until: float = 0.0) -> Motion:
    """Get the same poses far sooner, in still water and with no report: waves push no diver.

    Unless the `swim` is wanted, it ends where the judges stop looking.
    """
    with in_still_water(setup) as attempt:
        if swim:
            attempt.finish(until)
        else:
            attempt.run_to_verdict()
        return staged(attempt, setup)


def in_still_water(setup: Setup) -> Attempt:
    """Start an attempt whose water loads the diver as usual, but does not move."""
    calm = setup.pool.model_copy(update={"agitation": 0.0, "column_size": 0.25})
    attempt = Attempt(replace(setup, pool=calm))
    water.freeze(attempt.world)
    return attempt


def record_of(attempt: Attempt) -> Motion:
    """Make a finished attempt's Motion, with its report if it has one."""
    report = report_of(attempt)
    return replace(staged(attempt, attempt.setup), report=report.as_dict() if report else {})


def report_of(attempt: Attempt) -> Report | None:
    """Measure and mark a finished attempt. A diver who never flew to the water gets no report."""
    dive, metrics = attempt.setup.dive, attempt.sense_log.metrics()
    if metrics is None:
        return None
    splash, pool = attempt.splash.litres, water.report(attempt.water)
    verdict, degree = judge(metrics, dive.number), difficulty(dive.number, dive.place)
    board = None
    if attempt.board:
        deepest = float(attempt.motion().channels["deflection"].values.max())
        board = BoardReport(attempt.board.fulcrum, deepest)
    events = attempt.sense_log.events()
    return Report(
        number=str(dive.number),
        name=dive.number.words,
        place=dive.place.name,
        diver=attempt.setup.diver_name,
        approach=dive.approach_used,
        difficulty=degree.value if degree else None,
        difficulty_is_estimate=bool(degree and degree.estimate),
        somersaults=metrics.somersaults,
        twists=abs(metrics.twists),
        takeoff_velocity=list(metrics.takeoff_velocity),
        hurdle_speed=metrics.hurdle_speed,
        angular_momentum=metrics.angular_momentum,
        drift_correction=float(attempt.articulation.bodies.momentum["correction"][0]),
        flight_time=metrics.entry_time - metrics.takeoff_time,
        entry_angle=metrics.entry_angle,
        finish_angle=metrics.finish_angle,
        hits=list(metrics.hits),
        peak_torque_share=float(attempt.articulation.effort[0]),
        states=[StateStart(event.name, event.time) for event in events if event.kind == "state"],
        marks=list(verdict.marks),
        score=total(verdict.marks, degree.value) if degree else None,
        deductions=list(verdict.deductions),
        failed=verdict.failed,
        water=WaterReport(
            int(pool["columns"]), int(pool["peak_particles"]), pool["volume_error"], splash
        ),
        board=board,
    )


def staged(attempt: Attempt, setup: Setup) -> Motion:
    dive, board = setup.dive, attempt.board
    motion = attempt.motion()
    (diver,), (support,) = motion.performers, motion.props
    setting = Poolside(pool=setup.pool, place=dive.place, fulcrum=board and board.fulcrum)
    return replace(
        motion,
        performers=(diver_performer(diver.name, setup.diver, diver.position, diver.orientation),),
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
    struck = "".join(f"{hit}. " for hit in attempt.sense_log.hits.found.values())
    why: str | None = f"{struck}There was no flight to the water."
    if metrics:
        why = judge(metrics, dive.number).failed
    sentence = f"{dive.number} from {dive.place} failed. {why}"
    return [Event(0.0, FAILED, sentence, attempt.setup.diver_name)] if why else []


def _links(prop: Prop, board: Springboard) -> Prop:
    """Placed by the middles of their boxes. The physics gives points in the top surface."""
    position = prop.position.copy()
    for link, centre in enumerate(board.chain.centre):
        middle = board.chain.link / 2 - centre, 0, -THICKNESS / 2
        position[:, link] += rotate(prop.orientation[:, link], middle)
    return replace(prop, position=position, colour=BOARD_COLOUR)
