"""A watchdog that runs work in its own process, and restarts it if it dies or hangs."""

import logging
import multiprocessing
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from divesim.engine.runtime.errors import Failure

log = logging.getLogger(__name__)

SILENCE = 15.0  # s without a beat, after which the work has hung
LOADING = 180.0  # s allowed before the first beat
PULSE = 0.5  # s between the beats that are sent
FIRST_DELAY, LONGEST_DELAY = 0.25, 30.0  # s before a restart; it doubles while they fail
SETTLED = 60.0  # s of beats, after which a run no longer counts as a failed restart


class Heartbeat:
    """The worker's end of the pipe to the watchdog. If that has gone, using it ends the work."""

    def __init__(self, pipe: Any, saved_state: bytes | None) -> None:
        self.saved_state = saved_state  # data saved by an earlier run
        self._pipe, self._last = pipe, -PULSE

    def save_state(self, saved_state: bytes) -> None:
        """Save data for later runs. No time limit applies until this or a beat is sent."""
        self._pipe.send(("state", saved_state))

    def beat(self) -> None:
        if time.monotonic() - self._last >= PULSE:
            self._last = time.monotonic()
            self._pipe.send(("beat", None))


def keep_alive(work: Callable[[Heartbeat], None]) -> None:
    """Run `work` until it returns, and restart it whenever it dies or hangs.

    The work must be picklable. If it fails before its first beat, that Failure is raised.
    """
    spawn = multiprocessing.get_context("spawn")
    saved_state, has_run, delay = None, False, FIRST_DELAY
    while True:
        pipe, theirs = spawn.Pipe(duplex=False)
        process = spawn.Process(target=_serve, args=(work, theirs, saved_state))
        process.start()
        theirs.close()
        began, patience = time.monotonic(), LOADING if saved_state else None
        failure = Failure("it stopped responding")
        try:
            while pipe.poll(patience):
                kind, value = pipe.recv()
                if kind == "beat":
                    has_run, patience = True, SILENCE
                elif kind == "state":
                    saved_state, patience = value, LOADING
                elif kind == "failure":
                    failure = value
                    break
                else:
                    process.join(SILENCE)
                    return
        except (EOFError, OSError):
            process.join(SILENCE)
            failure = Failure(f"it ended unexpectedly, with status {process.exitcode}")
        finally:
            process.kill()
            process.join()
            pipe.close()
        if not has_run:
            raise failure
        if patience == SILENCE and time.monotonic() - began > SETTLED:
            delay = FIRST_DELAY
        log.warning("Restarting in %g s: %s", delay, failure)
        time.sleep(delay)
        delay = min(2 * delay, LONGEST_DELAY)


def _serve(work: Callable[[Heartbeat], None], pipe: Any, saved_state: bytes | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the watchdog, which ends both
    with suppress(BrokenPipeError):
        try:
            work(Heartbeat(pipe, saved_state))
            pipe.send(("done", None))
        except Failure as failure:
            pipe.send(("failure", failure))
