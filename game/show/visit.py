"""A visitor's turn: they choose a dive, and one button opens them out of the somersault."""

from collections.abc import Generator, Iterator

import numpy as np

from divesim.engine.runtime.errors import Failure
from divesim.game.dives.technique import Until
from divesim.game.show.cards import BAND, PAPER, Row
from divesim.game.show.dive_sequence import judging
from divesim.game.show.graphics import Canvas, Piece
from divesim.game.show.presenter import Presenter, Script
from divesim.game.show.programme import Turn, state_starts, when
from divesim.game.show.record import Record
from divesim.game.show.scenes import LiveScene, Result
from divesim.game.show.tables import show_best

IDLE = 15.0  # s with no key, after which the visitor has left
LONGEST_CHOICE = 90.0  # s, for a gamepad whose stick drifts
READY = 2.0  # s before the diver starts
RESULT = 4.0  # s for the marks, and again for the table
GOOD = 0.02  # s either side of the preview's opening, as the meter marks it
CLEAN, FLAT = 15, 50  # degrees from vertical


class Visit:
    def __init__(self, presenter: Presenter, record: Record) -> None:
        self._presenter, self._record = presenter, record
        self._choice, self._pressed = 0, False
        self._live: LiveScene | None = None  # while the button counts
        self._opened: float | None = None  # s late

    def step(self, by: int) -> None:
        self._choice = (self._choice + by) % len(self._presenter.programme.choices)

    def press(self) -> None:
        self._pressed = True
        if self._live and self._opened is None:
            control, opening = self._live.attempts[0].control, self._live.turn.opening
            if control.state == opening:
                control.set_cues(opening, Until(time=0))
                self._opened = -self._live.until_state(_after_opening(self._live.turn))

    def script(self) -> Script:
        while turn := (yield from self._choose()):
            yield from self._dive(turn)

    def _choose(self) -> Generator[None, None, Turn | None]:
        presenter, choices = self._presenter, self._presenter.programme.choices
        backdrop = yield from presenter.live(choices[self._choice], LONGEST_CHOICE)
        backdrop.operator.take("wide")
        yield from presenter.wipe(backdrop)
        presenter.close_scenes(backdrop)
        presenter.murmur(1)
        presenter.graphics.show(
            "prompt", presenter.cards.prompt("▲ ▼ to choose  ·  SPACE or any button to dive")
        )
        began = touched = presenter.now
        shown, self._pressed = None, False
        while not self._pressed:
            if shown != self._choice:
                rows = [
                    Row(
                        str(turn.dive.number),
                        None,
                        turn.dive.number.words.capitalize(),
                        f"{turn.dive.place.height:g} m",
                        turn.difficulty_text,
                        at == self._choice,
                    )
                    for at, turn in enumerate(choices)
                ]
                note = "You decide when to open out. A higher difficulty earns more points."
                presenter.graphics.show(
                    "card", presenter.cards.table("Your turn", note, rows, shown is None)
                )
                shown, touched = self._choice, presenter.now
            if presenter.now > min(touched + IDLE, began + LONGEST_CHOICE):
                return None
            yield
        return choices[self._choice]

    def _dive(self, turn: Turn) -> Script:
        presenter, graphics, cards = (
            self._presenter,
            self._presenter.graphics,
            self._presenter.cards,
        )
        live = yield from presenter.live(turn, READY)
        _hand_over(live)
        live.operator.take("follow")
        yield from presenter.wipe(live)
        presenter.close_scenes(live)
        presenter.murmur(0.25)
        graphics.show("tag", cards.tag("YOUR DIVE", live=True))
        graphics.show("prompt", cards.prompt("Press when the marker reaches the green", above=76))
        *meter, marker = self._meter(turn)
        graphics.show("card", [*meter, marker])
        self._live, self._opened = live, None
        flight = when(turn.guide, "entry") - when(turn.guide, "takeoff")
        while live.attempts[0].sense_log.wet_since is None:
            if live.attempts[0].finished:
                raise Failure("there was no flight to the water")
            flown = -live.until("takeoff")
            live.speed = float(
                np.interp(flown, (-0.2, 0.2), (1, presenter.programme.show.visitors.speed))
            )
            if self._opened is None:
                marker.at = (cards.left + BAND * min(max(flown / flight, 0), 1) - 6, marker.at[1])
            yield
        self._live, live.speed = None, 1.0
        graphics.hide("prompt")

        result = yield from judging(presenter, live, self._record.visitors)
        new = self._record.add_visitor(str(turn.dive.number), result.score)
        graphics.show("tag", cards.tag(f"VISITOR {new.visitor}"))
        graphics.show("card", cards.marks(turn, result))
        graphics.show("prompt", cards.prompt(_verdict(result, self._opened), 48, above=266))
        presenter.murmur(1)
        yield from self._linger()
        if self._record.best:
            graphics.hide("prompt")
            show_best(presenter, self._record, new)
            yield from self._linger()

    def _linger(self) -> Script:
        """Hold a result on screen. A press skips only the second half, so a late one does not."""
        yield from self._presenter.wait(RESULT / 2)
        self._pressed = False
        yield from self._presenter.wait(RESULT / 2, lambda _: self._pressed)

    def _meter(self, turn: Turn) -> Iterator[Piece]:
        """Yield the timing meter: the flight from left to right, marking when to open."""
        cards, opening = self._presenter.cards, state_starts(turn.guide)[_after_opening(turn)]
        takeoff, entry = when(turn.guide, "takeoff"), when(turn.guide, "entry")
        scale = BAND / (entry - takeoff)

        def track(canvas: Canvas) -> None:
            canvas.box(0, 0, BAND, 48, cards.panel + "eb")
            canvas.text("TAKE-OFF", (20, 24), 22, cards.soft)
            canvas.text("WATER", (BAND - 20, 24), 22, cards.soft, "right")
            for reach, colour in ((3 * GOOD, "#1c7a4a"), (GOOD, "#2fe57f")):
                canvas.box(scale * (opening - takeoff - reach), 0, 2 * scale * reach, 48, colour)

        top, still = cards.foot - 56, (0, 0)
        yield Piece((cards.left, top), (BAND, 48), track, 0, still)
        yield Piece(
            (cards.left, top - 10), (12, 68), lambda c: c.box(0, 0, 12, 68, PAPER), 0, still
        )


def _after_opening(turn: Turn) -> int:
    assert turn.opening is not None
    return turn.opening + 1


def _hand_over(live: LiveScene) -> None:
    """Leave the opening to the visitor, by removing the cue that would rescue a late press.

    The states that follow keep the lengths that they had in the preview.
    """
    turn, control = live.turn, live.attempts[0].control
    assert turn.opening is not None
    control.set_cues(turn.opening, Until())
    starts = state_starts(turn.guide)
    for at in range(turn.opening + 1, len(starts) - 1):
        until = turn.dive.states[at].until
        if until.spin_left is not None:
            time = starts[at + 1] - starts[at]
            control.set_cues(at, Until(time=time, water=until.water, at_least=until.at_least))


def _verdict(result: Result, late: float | None) -> str:
    if late is None:
        return "You never opened!"
    # Half a turn too far is upright again, and 90 degrees is as flat as can be.
    angle = result.metrics.finish_angle
    if abs(angle) < CLEAN:
        return "A clean entry!"
    timing = f"{abs(late):.2f} s too {'late' if late > 0 else 'early'}"
    return f"Splat! {timing}" if FLAT < abs(angle) % 180 < 180 - FLAT else f"You opened {timing}"
