"""A text file of results, and messages about its lines."""

from pathlib import Path

import numpy as np

from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.runtime.decoding import decode, require_utf8
from divesim.engine.runtime.errors import BadInput
from divesim.engine.runtime.files import readable

MOST_BYTES, MOST_LINES = 2**28, 2_000_000
LONGEST = 3600  # s
LARGEST = 1e7  # of any number
MOST_QUOTED = 40  # characters


class Text:
    """A file's lines. A reader calls `require_utf8` from the first line that it uses."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            text = decode(readable(path, MOST_BYTES).read_bytes())
        except OSError as error:
            raise self.fault(1, f"cannot be read: {error.strerror}") from None
        if text.count("\n") > MOST_LINES:
            raise self.fault(MOST_LINES + 1, f"a file can have at most {MOST_LINES:,} lines")
        self.lines = text.removesuffix("\x1a").split("\n")

    def fault(self, line: int, what: str) -> BadInput:
        return BadInput(f"{self.path}:{line}: {what}")

    def require_utf8(self, first_line: int = 1) -> None:
        """Refuse the file if it has text in another encoding, from this line on."""
        require_utf8("\n".join(self.lines[first_line - 1 :]), self.fault, first_line)

    def numbers(self, words: list[str], lines: Ints, what: str = "a number") -> Floats:
        """Parse words as numbers. `lines` gives each word's line, for error messages."""
        try:
            values = np.array(words, dtype=float)
        except ValueError:
            values = np.array([number(word) for word in words])
        if (wrong := ~(np.abs(values) <= LARGEST)).any():
            at = wrong.argmax()
            limit = f" of at most {LARGEST:,.0f}" if np.isfinite(values[at]) else ""
            raise self.fault(lines[at], f"expected {what}{limit}, not {quoted(words[at])}")
        return values

    def check_time(self, time: Floats, lines: Ints) -> None:
        """Refuse times that run backwards or too long. Equal times are left to the caller."""
        if (back := np.diff(time) < 0).any():
            at = back.argmax()
            what = f"time runs backwards, from {time[at]:g} s to {time[at + 1]:g} s"
            raise self.fault(lines[at + 1], what)
        if (late := time > time[0] + LONGEST).any():
            raise self.fault(lines[late.argmax()], f"a motion can last at most {LONGEST:,} s")


def number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return np.nan


def quoted(word: str) -> str:
    return repr(word[:MOST_QUOTED]) if word else "an empty cell"
