"""Setting up the process for any command, before any library is loaded."""

import atexit
import gc
import io
import logging
import os
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def prepare() -> None:
    logging.basicConfig(format="%(message)s")
    # An ASCII locale, or a pipe on Windows, has no ½ and few of the letters in people's names.
    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors, line_buffering=True)
    warnings.filterwarnings("ignore", category=SyntaxWarning)  # pyrr's, from Python 3.12 on
    # The matrices here are tiny, and idle BLAS threads spin on the cores that the physics wants.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or Python takes 0.1 s to walk the libraries as it ends
    if not os.access(Path(__file__).parent, os.W_OK) and "NUMBA_CACHE_DIR" not in os.environ:
        os.environ["NUMBA_CACHE_DIR"] = _kernel_folder()


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause garbage collection, which would walk the libraries again and again as they load."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # with `unfreeze`, this makes all objects old, so that no collection is due
        gc.unfreeze()
        gc.enable()


def _kernel_folder() -> str:
    """Return a folder for Numba's cache in a read-only install."""
    from divesim.game.content.folders import cache

    try:
        folder = cache() / "kernels"
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return str(folder)
    except OSError:
        scratch = tempfile.mkdtemp(prefix="divesim-")
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        return scratch
