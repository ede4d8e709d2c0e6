"""Keeping work alive: it runs in a process of its own, which is replaced if it dies or hangs."""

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


class Lifeline:
    """The work's end of the pipe. If the watchdog has gone, using it ends the work."""

    def __init__(self, pipe: Any, inheritance: bytes | None) -> None:
        self.inheritance = inheritance  # what an earlier run bequeathed
        self._pipe, self._last = pipe, -PULSE

    def bequeath(self, inheritance: bytes) -> None:
        """For later runs. Until then, the work may take as long as it likes."""
        self._pipe.send(("inheritance", inheritance))

    def beat(self) -> None:
        if time.monotonic() - self._last >= PULSE:
            self._last = time.monotonic()
            self._pipe.send(("beat", None))


def keep_alive(work: Callable[[Lifeline], None]) -> None:
    """Until the work returns. It must pickle. If it never gets to a first beat, this fails too."""
    spawn = multiprocessing.get_context("spawn")
    inheritance, has_run, delay = None, False, FIRST_DELAY
    while True:
        pipe, theirs = spawn.Pipe(duplex=False)
        process = spawn.Process(target=_serve, args=(work, theirs, inheritance))
        process.start()
        theirs.close()
        began, patience = time.monotonic(), LOADING if inheritance else None
        failure = Failure("it stopped responding")
        try:
            while pipe.poll(patience):
                kind, value = pipe.recv()
                if kind == "beat":
                    has_run, patience = True, SILENCE
                elif kind == "inheritance":
                    inheritance, patience = value, LOADING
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


def _serve(work: Callable[[Lifeline], None], pipe: Any, inheritance: bytes | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the watchdog, which ends both
    with suppress(BrokenPipeError):
        try:
            work(Lifeline(pipe, inheritance))
            pipe.send(("done", None))
        except Failure as failure:
            pipe.send(("failure", failure))
