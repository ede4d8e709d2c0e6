"""Running a show frame by frame. It has no window or wall clock, so a film is the same show."""

import gc
import logging
import math
from contextlib import suppress

from divesim.engine.media.sound import Mixer
from divesim.engine.render.renderer import Renderer
from divesim.engine.render.skins import FINENESSES
from divesim.engine.runtime.closing import Closing
from divesim.engine.runtime.errors import Failure
from divesim.game.athlete.surface import build_skin
from divesim.game.show.dive_sequence import present_dive
from divesim.game.show.presenter import Presenter, Script
from divesim.game.show.programme import Programme, when
from divesim.game.show.record import Record
from divesim.game.show.visit import Visit

log = logging.getLogger(__name__)

MOST_TRIES = 2  # at a dive that crashes the process, before it is skipped
HURRY = 1.0  # s of the show in each frame of the warm-up


class Broadcast(Closing):
    """A running show. It is over once `record` has `until` dives played."""

    def __init__(
        self, programme: Programme, renderer: Renderer, record: Record, until: float = math.inf
    ) -> None:
        self.mixer = Mixer()
        self.presenter = Presenter(programme, renderer, self.mixer)
        self.over = False
        self.skipped = 0
        self._programme, self._record, self._until = programme, record, until
        self._visit: Visit | None = None
        self._script = self._running_order()

    def frame(self, seconds: float) -> None:
        """Advance the show by `seconds`, and draw it."""
        presenter = self.presenter
        presenter.now += seconds
        try:
            if presenter.scene:
                presenter.scene.advance(seconds)
            next(self._script)
        except StopIteration:
            self.over = True
        except Exception:  # whatever it was, the audience gets the next dive
            self._recover()
        presenter.draw()

    def press(self) -> None:
        """Handle a visitor's button press."""
        self._visit.press() if self._visit else self._welcome()

    def step(self, by: int) -> None:
        """Handle a visitor's arrow key."""
        self._visit.step(by) if self._visit else self._welcome()

    def warm_up(self) -> None:
        """Draw everything once, unseen, so that nothing is compiled or built before an audience."""
        presenter = self.presenter
        with suppress(Failure):  # which is logged when that dive's turn comes
            for _ in _warm_up_script(presenter):
                presenter.now += HURRY
                if presenter.scene:
                    presenter.scene.advance(HURRY)
                    presenter.draw()
        presenter.graphics.clear()
        presenter.close_scenes()
        presenter.now, presenter.scene = presenter.now + HURRY, None
        self.mixer.stop_sounds()
        gc.collect()
        gc.freeze()  # or each full collection walks the libraries, and stalls for several frames

    def close(self) -> None:
        self._script.close()
        self.presenter.close_scenes()

    def _running_order(self) -> Script:
        record = self._record
        if self._visit:
            yield from self._visit.script()
            self._visit = None
        while record.played < self._until:
            if record.played % len(self._programme.turns) == 0:
                record.scores = {}
            if record.tries >= MOST_TRIES:
                log.warning(
                    "Skipped %s: the show stopped there %d times", self._next(), record.tries
                )
                self._skip()
                continue
            record.tries += 1
            record.save()
            yield from present_dive(self.presenter, record, inviting=bool(self._programme.choices))

    def _welcome(self) -> None:
        """Start a visitor's turn.

        The interrupted dive is shown again later, unless it was judged.
        """
        if self._programme.choices:
            self._record.tries = 0
            self._visit, self._script = Visit(self.presenter, self._record), self._running_order()

    def _recover(self) -> None:
        if self._record.tries:
            log.exception("Skipped %s", self._next())
            self._skip()
        else:
            log.exception("Cut short %s", "a visitor's dive" if self._visit else "a replay")
        if self.presenter.scene:
            self.presenter.scene.speed = 0.0
            self.presenter.close_scenes(self.presenter.scene)
        self._visit, self._script = None, self._running_order()

    def _next(self) -> str:
        turn = self._programme.turn(self._record.played)
        return f"{turn.dive.number} by {turn.name}"

    def _skip(self) -> None:
        self.skipped += 1
        self._record.advance(self._programme.turn(self._record.played).name, None)


def _warm_up_script(presenter: Presenter) -> Script:
    """Build each skin, draw each venue, and then present the most demanding dive in full."""
    programme = presenter.programme
    turns = (*programme.turns, *programme.choices)
    for diver in {setup.diver for turn in turns for setup in turn.setups}:
        for fineness in FINENESSES:
            build_skin(diver).tessellate(fineness)
    for turn in {(turn.dive.place, len(turn.setups)): turn for turn in turns}.values():
        live = yield from presenter.live(turn, 0)
        presenter.cut(live)
        presenter.close_scenes(live)
        live.operator.delay = -when(turn.guide, "entry")  # so that the cameras see the water
        for shot in ("wide", "judge", "front", "underwater"):
            live.operator.take(shot)
            presenter.draw()
        presenter.keep_venue_uploaded()
    demands = [
        (len(turn.setups), turn.dive.place.springboard, len(turn.slot.overlays))
        for turn in programme.turns
    ]
    yield from present_dive(presenter, Record(played=demands.index(max(demands))), inviting=False)
