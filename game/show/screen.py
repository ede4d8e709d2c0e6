"""A show on a monitor, with its loudspeaker, keyboard and gamepads."""

import logging
import math
import pickle
from contextlib import ExitStack, closing
from typing import Any

import pyglet
import wakepy

from divesim.engine.media.speaker import Speaker
from divesim.engine.render.context import window_context
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.watchdog import Lifeline
from divesim.engine.window import loop
from divesim.engine.window.create import create_window, fill_monitor, monitors
from divesim.engine.window.gamepads import Gamepads
from divesim.engine.window.governor import SAMPLE, Governor
from divesim.game.content.files import name_key
from divesim.game.dives.library import Library
from divesim.game.show.broadcast import Broadcast
from divesim.game.show.keeping import Booking, folder
from divesim.game.show.programme import Programme, prepare
from divesim.game.show.record import Record
from divesim.game.show.scenes import Again
from divesim.game.show.studio import Script, Studio

log = logging.getLogger(__name__)

MOST_FRAMES = 120  # a second, where the driver ignores vsync
# The most seconds by which one frame moves the show on. A replay skips frames to keep time. A live
# dive runs late instead: each skipped step must still be simulated, and a visitor must see it.
LONGEST_REPLAY_FRAME, LONGEST_LIVE_FRAME = 2.0, 0.25
INSTEAD = "film the show with `divesim show -o show.mp4`"


def present(booking: Booking, lifeline: Lifeline) -> None:
    """Run the show on screen.

    The first run prepares the programme. A restart gets it from the watchdog, and reads no content.
    """
    screens = monitors(INSTEAD)
    if lifeline.inheritance:
        programme, until = pickle.loads(lifeline.inheritance)
        record = _record(programme)
    else:
        if booking.monitor > len(screens):
            sizes = (f"{at} ({each.width}x{each.height})" for at, each in enumerate(screens, 1))
            raise BadInput(f"there is no monitor {booking.monitor}; choose from {', '.join(sizes)}")
        programme = prepare(
            Library(booking.content or ()), booking.name, booking.pool, booking.seed
        )
        record = _record(programme)
        if booking.fresh:
            record.fingerprint = record.day = ""
        record.resume(programme.fingerprint)
        record.muted = booking.mute
        record.save()
        until = (
            programme.after_rounds(record.played, booking.rounds) if booking.rounds else math.inf
        )
        lifeline.bequeath(pickle.dumps((programme, until)))

    title = f"DiveSim | {programme.show.title}"
    if booking.window:
        window = create_window(title, booking.window, INSTEAD)
    else:  # on the last one that is left, if the chosen monitor has been unplugged
        window = fill_monitor(title, screens[: booking.monitor][-1])
        window.set_mouse_visible(False)
    with ExitStack() as stack:
        stack.enter_context(closing(window))
        if not stack.enter_context(wakepy.keep.presenting(on_fail="pass")).active:
            log.warning("This system would not keep the screen awake: turn off its sleep timers.")
        size = window.get_framebuffer_size()
        renderer = Renderer(window_context(), size, booking.quality or Quality.LOW)
        broadcast = stack.enter_context(Broadcast(programme, renderer, record, until))
        if not booking.quality:
            list(_choosing_quality(broadcast.studio))
        broadcast.warm_up()
        broadcast.mixer.muted = record.muted
        stack.enter_context(closing(Speaker(broadcast.mixer)))
        screen = Screen(window, broadcast, record, lifeline)
        while not (screen.quitting or broadcast.over):  # the system's own "quit" ends the loop too
            loop.run(window.draw, 1 / MOST_FRAMES)
    record.tries = 0
    record.save()


class Screen:
    def __init__(
        self, window: Any, broadcast: Broadcast, record: Record, lifeline: Lifeline
    ) -> None:
        self._window, self._broadcast = window, broadcast
        self._record, self._lifeline = record, lifeline
        self._gamepads = Gamepads(broadcast.press, broadcast.step)
        self.quitting = False
        window.push_handlers(self)

    # pyglet's events. One that returns True keeps pyglet's own handler from running.

    def on_refresh(self, seconds: float) -> None:
        studio, size = self._broadcast.studio, self._window.get_framebuffer_size()
        if size != studio.renderer.size and min(size) > 0:
            studio.resize(size)
        longest = LONGEST_REPLAY_FRAME if isinstance(studio.scene, Again) else LONGEST_LIVE_FRAME
        self._broadcast.frame(min(seconds, longest))
        self._lifeline.beat()
        if self._broadcast.over:
            pyglet.app.exit()

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        key = pyglet.window.key
        steps = {key.UP: -1, key.LEFT: -1, key.DOWN: 1, key.RIGHT: 1}
        chord = modifiers & key.MOD_CTRL and modifiers & key.MOD_SHIFT
        if chord and symbol == key.Q:
            self._quit()
        elif chord and symbol == key.M:
            self._record.muted = self._broadcast.mixer.muted = not self._record.muted
            self._record.save()
        elif symbol in (key.SPACE, key.ENTER, key.NUM_ENTER):
            self._broadcast.press()
        elif symbol in steps:
            self._broadcast.step(steps[symbol])
        return True

    def on_close(self) -> bool:
        if not self._window.fullscreen:
            self._quit()
        return True

    def _quit(self) -> None:
        self.quitting = True
        pyglet.app.exit()


def _record(programme: Programme) -> Record:
    return Record.load(folder() / f"{name_key(programme.name)}.json")


def _choosing_quality(studio: Studio) -> Script:
    """Find the finest quality that the GPU holds.

    This runs only before the start, because a change compiles every shader afresh.
    """
    live = yield from studio.live(studio.programme.turns[0], 0)
    live.operator.take("wide")
    studio.cut(live)
    governor, renderer = Governor(tuple(Quality)), studio.renderer
    renderer.timed = True
    while True:
        for _ in range(SAMPLE):
            studio.draw()
            governor.note(renderer.take_cost())
        if governor.level == renderer.quality:
            renderer.timed = False
            return
        renderer.set_quality(Quality(governor.level))
