"""Parsing a BVH file into joints and a table of numbers, in its own units and axes."""

import logging
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from divesim.engine.formats import numerals
from divesim.engine.math.arrays import Floats
from divesim.engine.motion import LARGEST, LONGEST, MOST_THINGS
from divesim.engine.runtime.decoding import decode, require_utf8
from divesim.engine.runtime.errors import BadInput, printable
from divesim.engine.runtime.files import readable
from divesim.engine.runtime.kernels import kernel

MOST_BYTES, MOST_HEADER_BYTES = 2**30, 2**22
MOST_JOINTS, DEEPEST = MOST_THINGS, 200
MOST_POSES = 20_000_000  # frames times joints
RATES = 0.01, 1_000_000  # the least and the most frames a second that can be asked for
CHANNELS = [axis + kind for kind in ("position", "rotation", "scale") for axis in "xyz"]

_KIND = {name: index for index, name in enumerate(CHANNELS)}
_LAST_HEADING = re.compile(rb"(?i)[\r\n][ \t]*frame ?time[^\r\n]*")
_STATEMENT = re.compile(r"[{}]|[^{}\s][^{}\r\n]*")
_WORD = re.compile(rb"[^ \t\r\n]+")
_ROW = re.compile(rb"[\r\n][ \t]*[-+.]*\d")
_POWERS = 10.0 ** np.arange(309)
_MOST_DIGITS = 18  # that an integer holds; later decimals change nothing
_FULL, _ENDED, _NO_NUMBER, _WRONG_COUNT = range(4)  # why the rows stopped


@dataclass
class Joint:
    name: str
    parent: int  # -1 for a ROOT
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    channels: list[int] = field(default_factory=list)  # of CHANNELS, in the order written
    end: tuple[float, ...] = (0.0, 0.0, 0.0)  # its End Site's offset


@dataclass(frozen=True)
class Bvh:
    joints: list[Joint]  # in the order written
    step: float  # s
    values: Floats  # (frames, channels); no rows for a file that is only a skeleton


def parse(path: Path, fps: float | None = None) -> Bvh:
    """Read a BVH file. `fps` takes the place of its Frame Time, whatever that says."""
    if fps is not None and not RATES[0] <= fps <= RATES[1]:
        raise BadInput(f"--fps takes frames a second, from {RATES[0]} to {RATES[1]:,}, not {fps:g}")
    text = _Text(path)
    joints, frames, step = _Header(text).read(fps)
    text.check_rows()
    values = _rows(text, frames, sum(len(joint.channels) for joint in joints), len(joints))
    if len(values) > 1 and not 1e-6 <= step <= LONGEST / (len(values) - 1):
        what = f"Frame Time must be above 0, and the motion at most {LONGEST // 3600} hours long"
        found = f"this is {len(values):,} frames of {step:g} s"
        raise text.fault(text.start, f"{what}; {found}. Give the true rate with --fps")
    return Bvh(joints, step, values)


def _rows(text: "_Text", frames: int, width: int, joints: int) -> Floats:
    """Read the complete rows, up to `frames`, and warn if some are missing or left over."""
    room = (len(text.data) - text.start) // (2 * width) + 1 if width else 0
    most = MOST_POSES // joints
    too_many = f"a skeleton of {joints:,} joints can have at most {most:,} frames"
    if min(frames, room) > most:
        raise text.fault(text.start, too_many)
    values = np.empty((min(frames or most, room), width))  # a live recorder may write a count of 0
    rows, why, at, found = _fill(values, np.frombuffer(text.data, np.uint8), text.start, _POWERS)

    if why == _FULL:
        if (more := _WORD.search(text.data, at)) and not (frames and width):
            raise text.fault(at, too_many if width else "there are numbers, but no CHANNELS")
        if more:
            text.warn(more.start(), f"Frames is {frames:,}, so this and what follows is left out")
        return values
    at_end = rows and not _ROW.search(text.data, at)
    if why == _WRONG_COUNT and not (at_end and found < width):
        raise text.fault(at, f"this frame has {found} numbers, but there are {width} channels")
    if why == _NO_NUMBER and not (at_end and (not found or text.cut)):
        word = decode(text.data[at : at + 80].split()[0])
        require_utf8(word, text.fault_on, text.line_at(at))
        raise text.fault(at, f"expected a number, not {_quoted(word)}")
    if why == _ENDED and text.cut and 1 < rows < frames:
        rows -= 1
    if frames and not rows:
        raise text.fault(at, f"the file ends before the first of its {frames:,} frames")
    if frames or why != _ENDED:
        whole = f"{rows:,} of the {frames:,} frames" if frames else f"{rows:,} frames"
        text.warn(at, f"the motion is cut short: only {whole} are whole, and those are used")
    return values[:rows]


class _Text:
    """A file's bytes, and messages about places in them."""

    def __init__(self, path: Path) -> None:
        self._path, self.data = path, b""
        try:
            self.data = readable(path, MOST_BYTES).read_bytes()
        except OSError as error:
            raise self.fault(0, f"cannot be read: {error.strerror}") from None
        self.cut = not self.data[-1:].isspace()  # the file may be cut off within its last number
        if not self.data.endswith((b"\n", b"\r")):
            self.data += b"\n"
        heading = _LAST_HEADING.search(self.data, 0, MOST_HEADER_BYTES)
        self.start = heading.end() if heading else min(len(self.data), MOST_HEADER_BYTES)  # of rows
        # The marks that the file holds, but never as a decimal mark for certain.
        present = (mark for mark in numerals.MARKS if mark.encode() in self.data)
        self._doubtful = [mark for mark in present if not numerals.is_decimal(mark, self.data)]

    def refuse_thousands(self, numbers: bytes, fault: Callable[[int, str], BadInput]) -> None:
        """Raise `fault(place, message)` for a number that has, or may have, a separator."""
        for mark in self._doubtful:
            if found := numerals.find_grouped(mark, numbers):
                what = f"{decode(found[0])!r} has a thousands separator; save the file without them"
                raise fault(found.start(), what)
            if found := numerals.find_ambiguous(mark, numbers):
                raise fault(found.start(), numerals.explain_ambiguous(decode(found[0])))

    def check_rows(self) -> None:
        if self._doubtful:
            rows = self.data[self.start :]
            self.refuse_thousands(rows, lambda at, what: self.fault(self.start + at, what))

    def line_at(self, at: int) -> int:
        ends = sum(self.data.count(each, 0, at) for each in (b"\n", b"\r"))
        return 1 + ends - self.data.count(b"\r\n", 0, at)

    def fault(self, at: int, what: str) -> BadInput:
        return self.fault_on(self.line_at(at), what)

    def fault_on(self, line: int, what: str) -> BadInput:
        return BadInput(f"{self._path}:{line}: {what}")

    def warn(self, at: int, what: str) -> None:
        logging.getLogger(__name__).warning("%s", self.fault(at, what))


class _Header:
    def __init__(self, text: _Text) -> None:
        self._text, self._at = text, 0
        self._joints: list[Joint] = []
        self._open: list[int | None] = []  # the joints whose braces are open; None is an End Site
        self._header = decode(text.data[: text.start])
        self._statements = _STATEMENT.finditer(self._header)

    def read(self, fps: float | None) -> tuple[list[Joint], int, float]:
        """Return the joints, the number of frames, and the seconds between frames."""
        while (words := self._next("MOTION").split(None, 1))[0].upper() != "MOTION":
            self._take(words[0], words[1] if len(words) > 1 else "")
        if self._open or not self._joints:
            raise self._fault("a } is missing before MOTION" if self._open else "there is no ROOT")
        written = self._after("Frames")
        (frames,) = self._numbers(written, 1, "Frames")
        if frames < 0 or frames % 1:
            raise self._fault(f"Frames must be a whole number in digits, not {_quoted(written)}")
        written = self._after("Frame Time")
        (step,) = (1 / fps,) if fps else self._numbers(written, 1, "Frame Time")
        return self._joints, int(frames), step

    def _take(self, keyword: str, rest: str) -> None:
        joints, opened = self._joints, self._open
        in_joint = bool(opened) and opened[-1] is not None
        match keyword.upper():
            case "OFFSET" if in_joint:
                joints[opened[-1] or 0].offset = self._numbers(rest, 3, "OFFSET")
            case "OFFSET" if opened:
                joints[opened[-2] or 0].end = self._numbers(rest, 3, "OFFSET")
            case "CHANNELS" if in_joint and opened[-1] == len(joints) - 1:
                joints[-1].channels = self._channels(rest)
            case "}" if opened:
                opened.pop()
            case "JOINT" if in_joint:
                self._begin(rest)
            case "ROOT" if not opened:
                self._begin(rest)
            case "END" | "ENDSITE" if in_joint:
                self._brace(None)
            case "HIERARCHY" if not joints:
                pass
            case _:
                inside = "OFFSET, CHANNELS, JOINT, End Site or }" if in_joint else "OFFSET or }"
                outside = "ROOT or MOTION" if joints else "a BVH file's HIERARCHY and ROOT"
                expected = inside if opened else outside
                raise self._fault(f"expected {expected}, not {_quoted(keyword)}")

    def _begin(self, name: str) -> None:
        if len(self._joints) >= MOST_JOINTS:
            raise self._fault(f"there are more than {MOST_JOINTS:,} joints")
        if len(self._open) >= DEEPEST:
            raise self._fault(f"the joints are nested more than {DEEPEST} deep")
        name = printable(name.strip())
        parent = (self._open[-1] or 0) if self._open else -1
        self._joints.append(Joint(name or f"joint{len(self._joints)}", parent))
        self._brace(len(self._joints) - 1)

    def _brace(self, joint: int | None) -> None:
        if (found := self._next("{")) != "{":
            raise self._fault(f"expected {{, not {_quoted(found)}")
        self._open.append(joint)

    def _channels(self, text: str) -> list[int]:
        count, *names = text.lower().split() or [""]
        if count != str(len(names)):
            raise self._fault(f"CHANNELS gives a count of {_quoted(count)}, but names {len(names)}")
        if len(names) > len(CHANNELS):
            raise self._fault(f"a joint has at most {len(CHANNELS)} channels")
        try:
            return [_KIND[name] for name in names]
        except KeyError as unknown:
            what = _quoted(unknown.args[0])
            raise self._fault(f"{what} is not a channel, such as Xposition or Zrotation") from None

    def _after(self, label: str) -> str:
        """Return the text after this label, which must start the next statement."""
        statement = self._next(f"{label}:")
        if not (found := re.match(f"(?i){label.replace(' ', ' ?')}[ \t]*:?", statement)):
            raise self._fault(f"expected {label}:, not {_quoted(statement)}")
        return statement[found.end() :]

    def _numbers(self, text: str, count: int, label: str) -> tuple[float, ...]:
        self._text.refuse_thousands(text.encode(), lambda _, what: self._fault(what))
        try:  # not `split`, which would cut 1 234 in two at its no-break space
            numbers = tuple(map(float, re.findall(r"[^ \t]+", text.replace(",", "."))[:count]))
        except ValueError:
            numbers = ()
        if len(numbers) < count or not math.hypot(*numbers) <= LARGEST:
            wanted = "three numbers" if count > 1 else "a number"
            raise self._fault(f"{label} takes {wanted} up to {LARGEST:g}, not {_quoted(text)}")
        return numbers

    def _next(self, expected: str) -> str:
        for found in self._statements:
            self._at = found.start()
            if not found[0].startswith(("#", "//", ";")):
                require_utf8(found[0], lambda _, what: self._fault(what))
                return found[0]
        if self._text.start == MOST_HEADER_BYTES:
            raise self._fault(f"the hierarchy is over {MOST_HEADER_BYTES >> 20} MB")
        raise self._fault(f"the file ends before {'its last }' if self._open else expected}")

    def _fault(self, what: str) -> BadInput:
        return self._text.fault_on(1 + self._header.count("\n", 0, self._at), what)


def _quoted(text: str) -> str:
    return ascii(text.strip()[:40])


@kernel(error_model="numpy")
def _fill(values: Floats, text: np.ndarray, start: int, powers: Floats) -> tuple:
    """Read lines of numbers into rows, several times as fast as `np.loadtxt`.

    The text must end with a line break. Return the rows filled, why it stopped, where, and how many
    numbers it had found on that line. It is one function, as passing the text on doubles its time.
    """
    at, one = np.uint64(start), np.uint64(1)  # unsigned, so that indexing needs no test of sign
    width, row, column = values.shape[1], 0, 0
    while row < len(values) and at < np.uint64(len(text)):
        if text[at] <= ord(" "):
            if column and (text[at] == ord("\n") or text[at] == ord("\r")):
                if column != width:
                    return row, _WRONG_COUNT, np.int64(at), column
                row, column = row + 1, 0
            at += one
            continue
        first, sign = at, 1.0 - 2 * (text[at] == ord("-"))
        at += np.uint64((text[at] == ord("-")) | (text[at] == ord("+")))
        digits, count, exponent = 0, 0, 0
        while ord("0") <= text[at] <= ord("9") and count < _MOST_DIGITS:
            digits, count, at = 10 * digits + (text[at] - ord("0")), count + 1, at + one
        if text[at] == ord(".") or text[at] == ord(","):
            at += one
            while ord("0") <= text[at] <= ord("9"):
                if count < _MOST_DIGITS:
                    digits, exponent = 10 * digits + (text[at] - ord("0")), exponent - 1
                count, at = count + 1, at + one
        if text[at] | 32 == ord("e"):
            way, power = 1 - 2 * (text[at + one] == ord("-")), 0
            at += one + np.uint64(way < 0 or text[at + one] == ord("+"))
            count *= ord("0") <= text[at] <= ord("9")
            while ord("0") <= text[at] <= ord("9"):
                power, at = min(10 * power + (text[at] - ord("0")), len(powers)), at + one
            exponent += way * power
        scale = powers[min(abs(exponent), len(powers) - 1)]
        number = digits * scale if exponent > 0 else digits / scale
        if not count or text[at] > ord(" ") or number > LARGEST:
            return row, _NO_NUMBER, np.int64(first), column
        if column < width:
            values[row, column] = sign * number
        column += 1
    return row, _FULL if row == len(values) else _ENDED, max(np.int64(at) - 1, start), 0
