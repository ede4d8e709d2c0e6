"""Clean exit on Ctrl-C, `kill` or a closed terminal, with the work unwound and no traceback."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer
from typing import Any

SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
AGAIN = 0.05  # s after which an interruption that was lost is repeated


@contextmanager
def keeping_handlers() -> Iterator[None]:
    """Restore, after the block, any handlers of SIGNALS that a library has replaced."""
    handlers = {number: signal.getsignal(number) for number in SIGNALS}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            if signal.getsignal(number) != handler:
                signal.signal(number, handler)


@contextmanager
def stoppable() -> Iterator[None]:
    """Make each of SIGNALS raise KeyboardInterrupt, and exit with 128 plus the signal's number."""
    heard: list[int] = []
    report = sys.unraisablehook

    def stop(number: int, _: object) -> None:
        heard.append(number)
        raise KeyboardInterrupt

    def lost(what: Any) -> None:
        """Raise the signal again if its KeyboardInterrupt was dropped.

        Python drops an exception in a callback from C, and Numba compiles through such callbacks.
        """
        if not isinstance(what.exc_value, KeyboardInterrupt):
            return report(what)
        timer = Timer(AGAIN, signal.raise_signal, heard[:1])
        timer.daemon = True
        timer.start()
        undo.callback(timer.cancel)

    with ExitStack() as undo:
        for number in SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as `nohup` sets it
                undo.callback(signal.signal, number, signal.signal(number, stop))
        sys.unraisablehook = lost
        try:
            yield
        finally:
            sys.unraisablehook = report
            if heard:  # even if a library turned the interruption into another error
                sys.exit(128 + heard[0])
