"""Long work in a process or a thread of its own, so that it never holds up a frame."""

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
    """Runs `work(progress=...)`, which must pickle, as must what it returns."""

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
        """Never waits. Raises the work's Failure."""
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
        """The work's next report of progress fails, which unwinds it and leaves no file."""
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
        """Never waits. Raises the work's Failure."""
        if done := self._future.done():
            self.result = self._future.result()
        return done

    def cancel(self) -> None:
        del self._future  # so that what it gives is freed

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
