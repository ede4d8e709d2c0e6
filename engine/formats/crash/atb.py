"""A reader for the `.sa1` file that ATB writes for VIEW, in the file's own units and axes."""

import logging
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from divesim.engine.formats.crash.text import Text, quoted
from divesim.engine.math.arrays import Bools, Floats, Ints
from divesim.engine.runtime.errors import BadInput

MOST = 500  # bodies, ellipsoids, planes or belt points; ATB itself allows fewer
ELLIPSOIDS, PLANES, MORE_ELLIPSOIDS, HARNESSES, FRAMES = 1, 2, 5, 6, 101  # the blocks' types
TIME, BODIES, BELTS = 0, 2, 12  # the types of what a frame holds
HYPER = 2  # the kind of an ellipsoid whose powers are above 2
ON_BODY = 100  # a belt point's number, less any multiple of this, is its body's


class Ellipsoid(NamedTuple):
    name: str
    body: int  # from 0
    radii: Floats
    centre: Floats  # in its body's axes
    axes: Floats  # (3, 3), its own as columns
    power: float  # 2, or more for one that is nearer to a box


class Plane(NamedTuple):
    name: str
    body: int
    corners: Floats  # (3, 3) in its body's axes; its edges run from the first to the others


class Belt(NamedTuple):
    points: Floats  # (frames, n, 3); one that is out of play lies between its neighbours
    outward: Floats  # likewise, from the middle of the ellipsoid that each is on


@dataclass
class Run:
    """The contents of one file. Its bodies are the segments, then the vehicles, then the ground."""

    title: str = ""
    segments: list[Ellipsoid] = field(default_factory=list)  # each segment's own ellipsoid
    ellipsoids: list[Ellipsoid] = field(default_factory=list)
    planes: list[Plane] = field(default_factory=list)
    belts: list[Belt] = field(default_factory=list)
    time: Floats = field(init=False)
    position: Floats = field(init=False)  # (frames, bodies, 3), of the mass centres
    axes: Floats = field(init=False)  # (frames, bodies, 3, 3), from each body to the ground


def read(path: Path) -> Run:
    return _Reader(Text(path)).read()


class _Reader:
    def __init__(self, text: Text) -> None:
        self._text, self._at, self._run = text, 0, Run()
        self._bodies = 0
        self._used: list[tuple[int, int]] = []  # each body that the header names, and its line
        self._belt_sizes: Ints = np.zeros(0, int)
        self._belt_bodies: Ints = np.zeros(0, int)  # for each point

    def read(self) -> Run:
        self._text.require_utf8()
        if "program" not in self._next().lower():
            raise self._fault("this is not ATB's output, which starts with `Program = ATB`")
        (count,) = self._named(1)[1]
        titles = self._text.lines[self._at + 1 : self._at + count]  # after the date
        self._at += count
        self._run.title = " ".join(next(filter(str.strip, titles), "").split())[:80]
        while (line := self._next()).split() != ["End", "Objects"]:
            self._at -= 1
            self._block(*self._named(2)[1])
        if not (self._run.segments and self._bodies):
            raise self._fault(f"there must be segments and a Dynamic Data Header above {line!r}")
        for body, at in self._used:
            if not 1 <= body <= self._bodies:
                raise self._text.fault(at, f"there is no body {body}; a frame has {self._bodies}")
        self._frames()
        return self._run

    def _block(self, kind: int, count: int) -> None:
        run = self._run
        if kind == ELLIPSOIDS:
            run.segments = [self._ellipsoid(2, 24) for _ in range(count)]
            self._used.append((count, self._at))
        elif kind == MORE_ELLIPSOIDS:
            run.ellipsoids = [self._ellipsoid(3, 36) for _ in range(count)]
        elif kind == PLANES:
            run.planes = [self._plane() for _ in range(count)]
        elif kind == HARNESSES:
            self._harnesses(count)
        elif kind == FRAMES:
            self._frame_header(count)
        else:
            while not self._next().startswith("End"):
                pass
            return
        if not (line := self._next()).startswith("End"):
            raise self._fault(f"expected the End of a block of {count}, not {quoted(line)}")

    def _ellipsoid(self, integers: int, reals: int) -> Ellipsoid:
        name, (kind, body, *_) = self._named(integers)
        body, line = self._body(body), self._at
        values = self._reals(reals)
        radii, matrix, power = np.abs(values[:3]), values[6:15].reshape(3, 3), 2.0
        if kind == HYPER:
            axes, power = matrix, float(values[18:21].min())
        else:  # the matrix of xᵀAx = 1, whose least eigenvalue is the longest axis's
            axes = np.linalg.eigh(matrix)[1][:, np.argsort(np.argsort(-radii))]
            axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
        if not _are_rotations(axes):
            raise self._text.fault(line, "this ellipsoid's orientation is not a rotation")
        return Ellipsoid(name, body, radii, values[3:6], axes, power)

    def _plane(self) -> Plane:
        name, (_, body) = self._named(2)
        return Plane(name, self._body(body), self._reals(9).reshape(3, 3))

    def _harnesses(self, count: int) -> None:
        belts, points = self._named(2)[1]
        listed = self._reals(count + belts + 2 * points).astype(int)[count:]
        self._belt_sizes, bodies = listed[:belts], np.abs(listed[belts::2]) % ON_BODY
        if self._belt_sizes.sum() != points or (self._belt_sizes < 0).any():
            raise self._fault(f"the belts' points do not add up to {points}")
        # A point that ties two belts together may be on no body, and then uses the ground's axes.
        self._belt_bodies = np.array([self._body(body) if body else -1 for body in bodies], int)

    def _frame_header(self, count: int) -> None:
        for _ in range(count):
            kind, size, _ = self._named(3)[1]
            if kind not in (TIME, BODIES, BELTS):
                raise self._fault(f"frames that hold data of type {kind} cannot be read")
            self._bodies = size if kind == BODIES else self._bodies

    def _frames(self) -> None:
        text, run, bodies = self._text, self._run, self._bodies
        belts, points = len(self._belt_sizes), len(self._belt_bodies)
        # How many numbers each line of a frame has.
        parts = (1, 1), (12 * bodies, 6), (9 * points, 6), (2 * points, 10), (belts, 10)
        widths = [min(each, count - at) for count, each in parts for at in range(0, count, each)]
        rows = [line.split() for line in text.lines[self._at :]]
        counts = np.array([len(row) for row in rows], int)
        (filled,) = counts.nonzero()
        lines, counts = filled + self._at + 1, counts[filled]
        wanted = np.resize(widths, len(lines))
        if (wrong := counts != wanted)[:-1].any():
            at = wrong.argmax()
            raise text.fault(lines[at], f"expected {wanted[at]} numbers here, not {counts[at]}")
        frames = (len(lines) - wrong.sum()) // len(widths)  # a run that was stopped ends anywhere
        if not frames:
            raise text.fault(len(text.lines), "the file ends before its first frame does")
        if (whole := frames * len(widths)) < len(lines):
            what = f"the last frame is cut short, so the {frames:,} before it are used"
            logging.getLogger(__name__).warning("%s", text.fault(lines[whole], what))

        words = [word for at in filled[:whole] for word in rows[at]]
        where = lines[:whole].repeat(counts[:whole]).reshape(frames, -1)
        values = text.numbers(words, where.ravel()).reshape(frames, -1)
        text.check_time(values[:, 0], where[:, 0])
        latest = np.r_[np.diff(values[:, 0]) > 0, True]  # of frames with one time, as at a restart
        values, where = values[latest], where[latest]
        ends = np.cumsum([count for count, _ in parts])
        time, poses, places, played, counted, _ = np.split(values, ends, axis=1)
        poses = poses.reshape(-1, bodies, 12)
        run.time, run.position = time[:, 0], poses[..., :3]
        run.axes = poses[..., 3:].reshape(-1, bodies, 3, 3)
        if not (turns := _are_rotations(run.axes)).all():
            frame, body = np.argwhere(~turns)[0]
            what = f"the direction cosines of body {body + 1} are not those of a rotation"
            raise text.fault(where[frame, 1 + 12 * body], what)
        if points:
            self._belts(places.reshape(-1, points, 3, 3), played[:, ::2], counted, where[:, -1])

    def _belts(self, places: Floats, played: Floats, counts: Floats, lines: Ints) -> None:
        """Compute each belt's points in every frame.

        `places` ends with a point's offset from its ellipsoid's centre, then that centre in its
        body.
        """
        run, bodies = self._run, self._belt_bodies
        outward, centres = np.einsum("fpij,fpkj->kfpi", run.axes[:, bodies], places[:, :, 1:])
        points = run.position[:, bodies] + centres + outward
        both = np.concatenate([points, outward], axis=-1)
        every = np.split(np.arange(len(bodies)), np.cumsum(self._belt_sizes)[:-1])
        for frame, line in enumerate(lines):
            lists = np.split(played[frame].astype(int) - 1, np.cumsum(counts[frame], dtype=int))
            for own, in_play in zip(every, lists, strict=False):
                if not set(in_play) <= set(own):
                    raise self._text.fault(line, "a belt's points in play are not its own")
                if len(in_play):
                    share = np.interp(own, np.sort(in_play), np.arange(len(in_play)))[:, None]
                    knots = both[frame, np.sort(in_play)]
                    before, after = (knots[f(share[:, 0]).astype(int)] for f in (np.floor, np.ceil))
                    both[frame, own] = before + share % 1 * (after - before)
        run.belts = [Belt(both[:, own, :3], both[:, own, 3:]) for own in every if len(own) > 1]

    def _next(self) -> str:
        """Return the next line that is not blank."""
        while self._at < len(self._text.lines):
            self._at += 1
            if line := self._text.lines[self._at - 1].strip():
                return line
        raise self._fault("the file ends before `End Objects`")

    def _named(self, count: int) -> tuple[str, list[int]]:
        """Read a line with a name, which may hold blanks or digits, and then `count` integers."""
        words = ["", *(line := self._next()).rsplit(maxsplit=count)]
        numbers = [int(word) for word in words[-count:] if re.fullmatch("[0-9]{1,5}", word)]
        if len(numbers) < count or max(numbers) > MOST:
            what = f"{count} whole number{'s' * (count > 1)} of at most {MOST}"
            raise self._fault(f"expected {what} at the end of {quoted(line)}")
        return "".join(filter(str.isprintable, "".join(words[:-count])))[:40], numbers

    def _reals(self, count: int) -> Floats:
        words, lines = list[str](), list[int]()
        while len(words) < count:
            words += self._next().split()
            lines += [self._at] * (len(words) - len(lines))
        values = self._text.numbers(words, np.array(lines))
        if len(values) > count:
            raise self._fault(f"there are {len(values) - count} numbers too many here")
        return values

    def _body(self, number: int) -> int:
        self._used.append((number, self._at))
        return number - 1

    def _fault(self, what: str) -> BadInput:
        return self._text.fault(self._at, what)


def _are_rotations(matrices: Floats) -> Bools:
    square = np.abs(matrices @ matrices.mT - np.eye(3)).max(axis=(-2, -1)) < 0.05
    return square & (np.linalg.det(matrices) > 0)
