"""Background jobs in a process or a thread, so that long work never holds up a frame."""

import multiprocessing
import pickle
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from divesim.engine.runtime.errors import Failure

Progress = Callable[[float], None]
GRACE = 2.0  # s that cancelled work has to tidy up before the program exits


class Job:
    """Runs `work(progress=...)` in a new process. The work and its result must be picklable."""

    def __init__(self, work: Callable[..., Any]) -> None:
        spawn = multiprocessing.get_context("spawn")  # a fork would share the OpenGL context
        self._pipe, theirs = spawn.Pipe(duplex=False)
        # As bytes, or `start` would wait while the process imports all that the work needs.
        self._process = spawn.Process(target=_serve, args=(pickle.dumps(work), theirs), daemon=True)
        self._process.start()
        theirs.close()
        self.share = 0.0
        self.result: Any = None

    def finished(self) -> bool:
        """Return whether the work is done, without waiting. Raise its Failure if it failed."""
        try:
            while self._pipe.poll():
                kind, value = self._pipe.recv()
                if kind == "failure":
                    raise Failure(value)
                if kind == "result":
                    self.result = value
                    return True
                self.share = value
        except (EOFError, BrokenPipeError):
            raise Failure("the work stopped unexpectedly") from None
        return False

    def cancel(self) -> None:
        """Cancel the work: its next progress report fails, which unwinds it and leaves no file."""
        self._pipe.close()

    def close(self) -> None:
        self.cancel()
        self._process.join(GRACE)


class ThreadJob:
    """Runs `work()` in a thread, which starts at once and copies nothing, but cannot be stopped.

    The work must use no world, since esper's current one is shared by all threads.
    """

    def __init__(self, work: Callable[[], Any]) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._future = self._thread.submit(work)
        self._thread.shutdown(wait=False)
        self.result: Any = None

    def finished(self) -> bool:
        """Return whether the work is done, without waiting. Raise its Failure if it failed."""
        if done := self._future.done():
            self.result = self._future.result()
        return done

    def cancel(self) -> None:
        del self._future  # so that its result is freed

    def close(self) -> None:
        self._thread.shutdown()


def _serve(pickled: bytes, pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the window, which then cancels
    work = pickle.loads(pickled)
    with suppress(BrokenPipeError):
        try:
            pipe.send(("result", work(progress=lambda share: pipe.send(("share", share)))))
        except Failure as failure:
            pipe.send(("failure", str(failure)))
