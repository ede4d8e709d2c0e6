"""For `divesim bench`: plays the first dive in the window, and prints when each frame began.

It runs the command as a user would, and loads little else, as imports count towards the start.
"""

import json
import runpy
import sys
import time

import psutil
import pyglet

from divesim.game.api.sources import FIRST_DIVE

DURATION = 8.0  # s


def main(launched: float) -> None:
    frames, resident = [], []

    def on_draw() -> None:
        frames.append(time.time() - launched)
        resident.append(psutil.Process().memory_info().rss)

    def watch(_: float) -> None:
        [window] = pyglet.app.windows
        window.push_handlers(on_draw)
        pyglet.clock.schedule_once(lambda _: pyglet.app.exit(), DURATION)

    pyglet.clock.schedule_once(watch, 0)
    sys.argv[1:] = ["view", FIRST_DIVE, "--quality", "low"]
    try:
        runpy.run_module("divesim")
    finally:  # it ends by raising its exit status
        print(json.dumps({"frames": frames, "resident": resident}))


if __name__ == "__main__":
    main(float(sys.argv[1]))
