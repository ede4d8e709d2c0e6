"""The sequence for one dive: its title, the dive, two replays, the marks and the standings."""

import random
from collections.abc import Generator
from statistics import median

import numpy as np

from divesim.engine.math.curves import smoothstep
from divesim.engine.motion import Motion
from divesim.game.show import sounds, tables
from divesim.game.show.gauges import Gauges
from divesim.game.show.presenter import Presenter, Script
from divesim.game.show.programme import Turn, caption_time, when
from divesim.game.show.record import Record
from divesim.game.show.scenes import LiveScene, ReplayScene, Result

# All in seconds. A replay's are in the dive's time, not the show's.
HUSH = 1.6  # from the end of the title until the diver starts
CUT_BEFORE = 1.4  # how long before the take-off, and any hurdle, the flight camera takes over
LINGER = 0.6  # after the judges have seen the splash
RUN_IN, RUN_OUT = 0.35, 0.4  # of the first replay, before the take-off and after the entry
ENTRY_IN, ENTRY_OUT = 0.1, 0.95  # of the second, about the entry
GLANCE, READING = 1.5, 0.055  # for a caption, and for each of its letters
CLOSE = 0.4  # the share of the flight before a replay draws back to show the strobe
INVITATION = "Press SPACE or any button to dive"


def present_dive(presenter: Presenter, record: Record, inviting: bool) -> Script:
    """Present the next dive of the running order, and record it as soon as it is judged."""
    programme, played = presenter.programme, record.played
    show, turn = programme.show, programme.turn(played)
    graphics, cards, seconds = presenter.graphics, presenter.cards, show.seconds
    chance = random.Random(f"{show.seed} {played}")
    shots = {part: each[played % len(each)] for part, each in show.cameras}
    first, last = (at % len(programme.turns) == 0 for at in (played, played + 1))
    openings, intros = first + programme.opens_round(played), _intros(turn, seconds.title)

    wait = openings * seconds.opening + sum(length for _, length in intros) + HUSH
    live = yield from presenter.live(turn, wait, chance)
    yield from presenter.wipe(live)
    presenter.close_scenes(live)
    presenter.murmur(1)
    if openings:
        yield from tables.open_round(presenter, live, first)
    _label(presenter, turn, INVITATION * inviting)
    standing = _standing(record, turn) if seconds.standings else ""
    yield from _introduce(presenter, live, intros, standing)

    graphics.show("tag", cards.tag("LIVE", live=True))
    presenter.murmur(0.25)
    live.operator.take(shots["approach"])
    while live.until("takeoff") > CUT_BEFORE:
        yield
    live.operator.take(shots["flight"])
    result = yield from judging(presenter, live, chance.getrandbits(32))
    record.advance(turn.name, result.score)
    yield from _replays(presenter, live, turn.slot.camera or shots["replay"], shots["entry"])

    live.operator.take("follow")
    yield from presenter.wipe(live)
    presenter.close_scenes(live)
    presenter.murmur(1)
    _label(presenter, turn, INVITATION * inviting)
    if seconds.marks:
        graphics.show("card", cards.marks(turn, result))
        sounds.react(presenter.mixer, median(result.marks), presenter.crowd / 2)
        yield from presenter.wait(seconds.marks)
    if seconds.standings and len(show.competitors) > 1:
        yield from tables.standings(presenter, live, record, last)
    if inviting and programme.opens_round(played + 1) and record.todays_best():
        graphics.clear()
        tables.show_best(presenter, record)
        graphics.show("prompt", cards.prompt(INVITATION))
        yield from presenter.wait(seconds.opening)


def judging(presenter: Presenter, live: LiveScene, seed: int) -> Generator[None, None, Result]:
    """Wait until the judges have seen the splash, and return the result. The crowd reacts first."""
    while not all(attempt.splash.age > 0.3 or attempt.finished for attempt in live.attempts):
        yield
    sounds.react(presenter.mixer, median(live.result(seed).marks), presenter.crowd)
    while not live.judged:
        yield
    return live.result(seed)


def _label(presenter: Presenter, turn: Turn, tag: str) -> None:
    presenter.graphics.show(
        "badge", presenter.cards.badge(presenter.programme.show.rounds[turn.round].name)
    )
    presenter.graphics.show("tag", presenter.cards.tag(tag) if tag else ())


def _intros(turn: Turn, least: float) -> list[tuple[str, float]]:
    """Return the captions over the title card, each with its seconds."""
    texts = [caption.text for caption in turn.slot.captions if caption.at == "title"]
    return [(text, max(_reading_time(text), least)) for text in texts] or [("", least)]


def _introduce(
    presenter: Presenter, live: LiveScene, intros: list[tuple[str, float]], standing: str
) -> Script:
    began, whole = presenter.now, sum(seconds for _, seconds in intros)

    def drift(_: float) -> None:
        live.operator.portrait(live.turn.dive.number.facing, (presenter.now - began) / whole)

    presenter.graphics.show("card", presenter.cards.title(live.turn, standing))
    for words, seconds in intros:
        presenter.graphics.show(
            "caption", presenter.cards.caption(words, above=192) if words else ()
        )
        yield from presenter.wait(seconds, drift)
    presenter.graphics.hide("card", "caption")


def _replays(presenter: Presenter, live: LiveScene, flight_shot: str, entry_shot: str) -> Script:
    turn, footage = live.turn, (yield from live.footage())
    takeoff, entry, stops = when(footage, "takeoff"), when(footage, "entry"), _stops(turn, footage)
    moments = [takeoff, entry, *(moment for moment, _ in stops)]
    span = min(moments) - RUN_IN, max(moments) + RUN_OUT
    slow = yield from presenter.replay(turn, footage, span, set(turn.slot.overlays))
    plunge = yield from presenter.replay(
        turn, footage, (entry - ENTRY_IN, entry + ENTRY_OUT), set()
    )
    slow.operator.take(flight_shot)
    plunge.operator.take(entry_shot)
    yield from presenter.wait(LINGER)
    yield from presenter.wipe(slow)
    _label(presenter, turn, "REPLAY")
    presenter.murmur(0.6)
    yield from _flight(presenter, slow, live, stops)
    presenter.cut(plunge)
    while not plunge.timeline.ended:
        yield


def _stops(turn: Turn, footage: Motion) -> list[tuple[float, str]]:
    """Return the times at which the replay stops for a caption, each with its text."""
    captions = (caption for caption in turn.slot.captions if caption.at != "title")
    return sorted((caption_time(footage, each.at) + each.after, each.text) for each in captions)


def _flight(
    presenter: Presenter, slow: ReplayScene, live: LiveScene, stops: list[tuple[float, str]]
) -> Script:
    timeline, graphics = slow.timeline, presenter.graphics
    gauges = Gauges(
        slow.turn.slot.gauges, live.attempts[0].sense_log.log(), graphics, presenter.cards
    )
    graphics.show("gauges", gauges.pieces)
    takeoff, entry = when(slow.motion, "takeoff"), when(slow.motion, "entry")
    drawing_back = slow.operator.shot == "follow" and "strobe" in slow.turn.slot.overlays

    def follow() -> None:
        gauges.follow(min(timeline.time, entry - 0.03))  # before the water acts
        share = np.array((timeline.time - takeoff) / (entry - takeoff))
        slow.operator.widening = drawing_back * float(smoothstep((share - CLOSE) / (1 - CLOSE)))

    for moment, words in stops:
        while timeline.time < moment and not timeline.ended:
            follow()
            yield
        timeline.seek(moment)
        timeline.paused = True
        follow()
        graphics.show("caption", presenter.cards.caption(words))
        yield from presenter.wait(_reading_time(words))
        graphics.hide("caption")
        timeline.paused = False
    while not timeline.ended:
        follow()
        yield
    graphics.hide("gauges")


def _standing(record: Record, turn: Turn) -> str:
    ranks = (
        f"Rank {rank} · {total:.2f}"
        for rank, name, total in record.standings()
        if name == turn.name
    )
    return next(ranks, "")


def _reading_time(words: str) -> float:
    return GLANCE + READING * len(words)
