"""The sequence for one dive: its title, the dive, two replays, the marks and the standings."""

import random
from collections.abc import Generator
from statistics import median

import numpy as np

from divesim.engine.math.curves import smoothstep
from divesim.engine.motion import Motion
from divesim.game.show import sounds, tables
from divesim.game.show.gauges import Gauges
from divesim.game.show.programme import Turn, when
from divesim.game.show.record import Record
from divesim.game.show.scenes import Again, Live, Result
from divesim.game.show.studio import Script, Studio

# All in seconds. A replay's are in the dive's time, not the show's.
HUSH = 1.6  # from the end of the title until the diver starts
CUT_BEFORE = 1.4  # how long before the take-off, and any hurdle, the flight camera takes over
LINGER = 0.6  # after the judges have seen the splash
RUN_IN, RUN_OUT = 0.35, 0.4  # of the first replay, before the take-off and after the entry
ENTRY_IN, ENTRY_OUT = 0.1, 0.95  # of the second, about the entry
GLANCE, READING = 1.5, 0.055  # for a caption, and for each of its letters
CLOSE = 0.4  # the share of the flight before a replay draws back to show the strobe
INVITATION = "Press SPACE or any button to dive"


def cover(studio: Studio, record: Record, inviting: bool) -> Script:
    """Present the next dive of the running order, and record it as soon as it is judged."""
    programme, played = studio.programme, record.played
    show, turn = programme.show, programme.turn(played)
    graphics, cards, seconds = studio.graphics, studio.cards, show.seconds
    chance = random.Random(f"{show.seed} {played}")
    shots = {part: each[played % len(each)] for part, each in show.cameras}
    first, last = (at % len(programme.turns) == 0 for at in (played, played + 1))
    openings, intros = first + programme.opens_round(played), _intros(turn, seconds.title)

    wait = openings * seconds.opening + sum(length for _, length in intros) + HUSH
    live = yield from studio.live(turn, wait, chance)
    yield from studio.wipe(live)
    studio.strike(live)
    studio.murmur(1)
    if openings:
        yield from tables.open_round(studio, live, first)
    _label(studio, turn, INVITATION * inviting)
    standing = _standing(record, turn) if seconds.standings else ""
    yield from _introduce(studio, live, intros, standing)

    graphics.show("tag", cards.tag("LIVE", live=True))
    studio.murmur(0.25)
    live.operator.take(shots["approach"])
    while live.until("takeoff") > CUT_BEFORE:
        yield
    live.operator.take(shots["flight"])
    result = yield from judging(studio, live, chance.getrandbits(32))
    record.advance(turn.name, result.score)
    yield from _replays(studio, live, turn.slot.camera or shots["replay"], shots["entry"])

    live.operator.take("follow")
    yield from studio.wipe(live)
    studio.strike(live)
    studio.murmur(1)
    _label(studio, turn, INVITATION * inviting)
    if seconds.marks:
        graphics.show("card", cards.marks(turn, result))
        sounds.react(studio.mixer, median(result.marks), studio.crowd / 2)
        yield from studio.wait(seconds.marks)
    if seconds.standings and len(show.competitors) > 1:
        yield from tables.standings(studio, live, record, last)
    if inviting and programme.opens_round(played + 1) and record.todays_best():
        graphics.clear()
        tables.show_best(studio, record)
        graphics.show("prompt", cards.prompt(INVITATION))
        yield from studio.wait(seconds.opening)


def judging(studio: Studio, live: Live, seed: int) -> Generator[None, None, Result]:
    """Wait until the judges have seen the splash, and return the result. The crowd reacts first."""
    while not all(attempt.splash.age > 0.3 or attempt.finished for attempt in live.attempts):
        yield
    sounds.react(studio.mixer, median(live.result(seed).marks), studio.crowd)
    while not live.judged:
        yield
    return live.result(seed)


def _label(studio: Studio, turn: Turn, tag: str) -> None:
    studio.graphics.show("badge", studio.cards.badge(studio.programme.show.rounds[turn.round].name))
    studio.graphics.show("tag", studio.cards.tag(tag) if tag else ())


def _intros(turn: Turn, least: float) -> list[tuple[str, float]]:
    """Return the captions over the title card, each with its seconds."""
    texts = [caption.text for caption in turn.slot.captions if caption.at == "title"]
    return [(text, max(_reading_time(text), least)) for text in texts] or [("", least)]


def _introduce(
    studio: Studio, live: Live, intros: list[tuple[str, float]], standing: str
) -> Script:
    began, whole = studio.now, sum(seconds for _, seconds in intros)

    def drift(_: float) -> None:
        live.operator.portrait(live.turn.dive.number.facing, (studio.now - began) / whole)

    studio.graphics.show("card", studio.cards.title(live.turn, standing))
    for words, seconds in intros:
        studio.graphics.show("caption", studio.cards.caption(words, above=192) if words else ())
        yield from studio.wait(seconds, drift)
    studio.graphics.hide("card", "caption")


def _replays(studio: Studio, live: Live, flight_shot: str, entry_shot: str) -> Script:
    turn, footage = live.turn, (yield from live.footage())
    takeoff, entry, stops = when(footage, "takeoff"), when(footage, "entry"), _stops(turn, footage)
    moments = [takeoff, entry, *(moment for moment, _ in stops)]
    span = min(moments) - RUN_IN, max(moments) + RUN_OUT
    slow = yield from studio.again(turn, footage, span, set(turn.slot.overlays))
    plunge = yield from studio.again(turn, footage, (entry - ENTRY_IN, entry + ENTRY_OUT), set())
    slow.operator.take(flight_shot)
    plunge.operator.take(entry_shot)
    yield from studio.wait(LINGER)
    yield from studio.wipe(slow)
    _label(studio, turn, "REPLAY")
    studio.murmur(0.6)
    yield from _flight(studio, slow, live, stops)
    studio.cut(plunge)
    while not plunge.timeline.ended:
        yield


def _stops(turn: Turn, footage: Motion) -> list[tuple[float, str]]:
    """Return the times at which the replay stops for a caption, each with its text."""
    captions = (caption for caption in turn.slot.captions if caption.at != "title")
    return sorted((when(footage, each.at) + each.after, each.text) for each in captions)


def _flight(studio: Studio, slow: Again, live: Live, stops: list[tuple[float, str]]) -> Script:
    timeline, graphics = slow.timeline, studio.graphics
    gauges = Gauges(slow.turn.slot.gauges, live.attempts[0].sense_log.log(), graphics, studio.cards)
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
        graphics.show("caption", studio.cards.caption(words))
        yield from studio.wait(_reading_time(words))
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
