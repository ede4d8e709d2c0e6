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
from divesim.engine.runtime.watchdog import Heartbeat
from divesim.engine.window import loop
from divesim.engine.window.create import create_window, fill_monitor, monitors
from divesim.engine.window.gamepads import Gamepads
from divesim.engine.window.governor import SAMPLE, QualityGovernor
from divesim.game.content.files import name_key
from divesim.game.dives.library import Library
from divesim.game.show.broadcast import Broadcast
from divesim.game.show.presenter import Presenter, Script
from divesim.game.show.programme import Programme, prepare
from divesim.game.show.record import Record
from divesim.game.show.scenes import ReplayScene
from divesim.game.show.supervisor import ShowOptions, folder

log = logging.getLogger(__name__)

MOST_FRAMES = 120  # a second, where the driver ignores vsync
# The most seconds by which one frame moves the show on. A replay skips frames to keep time. A live
# dive runs late instead: each skipped step must still be simulated, and a visitor must see it.
LONGEST_REPLAY_FRAME, LONGEST_LIVE_FRAME = 2.0, 0.25
INSTEAD = "film the show with `divesim show -o show.mp4`"


def present(options: ShowOptions, heartbeat: Heartbeat) -> None:
    """Run the show on screen.

    The first run prepares the programme. A restart gets it from the watchdog, and reads no content.
    """
    screens = monitors(INSTEAD)
    if heartbeat.saved_state:
        programme, until = pickle.loads(heartbeat.saved_state)
        record = _record(programme)
    else:
        if options.monitor > len(screens):
            sizes = (f"{at} ({each.width}x{each.height})" for at, each in enumerate(screens, 1))
            raise BadInput(f"there is no monitor {options.monitor}; choose from {', '.join(sizes)}")
        programme = prepare(
            Library(options.content or ()), options.name, options.pool, options.seed
        )
        record = _record(programme)
        if options.fresh:
            record.fingerprint = record.day = ""
        record.resume(programme.fingerprint)
        record.muted = options.mute
        record.save()
        until = (
            programme.after_rounds(record.played, options.rounds) if options.rounds else math.inf
        )
        heartbeat.save_state(pickle.dumps((programme, until)))

    title = f"DiveSim | {programme.show.title}"
    if options.window:
        window = create_window(title, options.window, INSTEAD)
    else:  # on the last one that is left, if the chosen monitor has been unplugged
        window = fill_monitor(title, screens[: options.monitor][-1])
        window.set_mouse_visible(False)
    with ExitStack() as stack:
        stack.enter_context(closing(window))
        if not stack.enter_context(wakepy.keep.presenting(on_fail="pass")).active:
            log.warning("This system would not keep the screen awake: turn off its sleep timers.")
        size = window.get_framebuffer_size()
        renderer = Renderer(window_context(), size, options.quality or Quality.LOW)
        broadcast = stack.enter_context(Broadcast(programme, renderer, record, until))
        if not options.quality:
            list(_choosing_quality(broadcast.presenter))
        broadcast.warm_up()
        broadcast.mixer.muted = record.muted
        stack.enter_context(closing(Speaker(broadcast.mixer)))
        screen = Screen(window, broadcast, record, heartbeat)
        while not (screen.quitting or broadcast.over):  # the system's own "quit" ends the loop too
            loop.run(window.draw, 1 / MOST_FRAMES)
    record.tries = 0
    record.save()


class Screen:
    def __init__(
        self, window: Any, broadcast: Broadcast, record: Record, heartbeat: Heartbeat
    ) -> None:
        self._window, self._broadcast = window, broadcast
        self._record, self._heartbeat = record, heartbeat
        self._gamepads = Gamepads(broadcast.press, broadcast.step)
        self.quitting = False
        window.push_handlers(self)

    # pyglet's events. One that returns True keeps pyglet's own handler from running.

    def on_refresh(self, seconds: float) -> None:
        presenter, size = self._broadcast.presenter, self._window.get_framebuffer_size()
        if size != presenter.renderer.size and min(size) > 0:
            presenter.resize(size)
        longest = (
            LONGEST_REPLAY_FRAME if isinstance(presenter.scene, ReplayScene) else LONGEST_LIVE_FRAME
        )
        self._broadcast.frame(min(seconds, longest))
        self._heartbeat.beat()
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


def _choosing_quality(presenter: Presenter) -> Script:
    """Find the finest quality that the GPU holds.

    This runs only before the start, because a change compiles every shader afresh.
    """
    live = yield from presenter.live(presenter.programme.turns[0], 0)
    live.operator.take("wide")
    presenter.cut(live)
    governor, renderer = QualityGovernor(tuple(Quality)), presenter.renderer
    renderer.timed = True
    while True:
        for _ in range(SAMPLE):
            presenter.draw()
            governor.note(renderer.take_cost())
        if governor.level == renderer.quality:
            renderer.timed = False
            return
        renderer.set_quality(Quality(governor.level))
