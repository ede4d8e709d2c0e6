"""The cards of a broadcast. Each is a few pieces; `graphics` explains the units."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from divesim.game.athlete.diver import Diver
from divesim.game.rules.scoring import PANELS, SYNCHRONISED, counting
from divesim.game.show.graphics import Canvas, Graphics, Piece
from divesim.game.show.programme import Programme, Turn
from divesim.game.show.scenes import Result

MARGIN, BAND = 48, 1184  # from the picture's edge, and the width of a card along its foot
PAPER, INK, GREY, RED = "#f4f6fa", "#101828", "#8b95a7", "#e5252e"
ROW, MOST_ROWS = 66, 10


class Row(NamedTuple):
    rank: str
    diver: Diver | None  # whose colours to show
    name: str
    detail: str
    figure: str
    marked: bool = False


class Cards:
    def __init__(self, graphics: Graphics, programme: Programme) -> None:
        self._graphics, self._show = graphics, programme.show
        self.panel, self.accent = programme.show.colours.panel, programme.show.colours.accent
        self.text, self.on_accent = _readable(self.panel), _readable(self.accent)
        self.soft = _mixed(self.panel, self.text, 0.72)  # lesser text
        self.raised = _mixed(self.panel, self.text, 0.1)
        self._logo = programme.logo or _waves(self.panel if self.text == PAPER else INK)

    def banner(self) -> Iterator[Piece]:
        """Yield the show's title as a large banner."""

        def paint(canvas: Canvas) -> None:
            canvas.box(0, 0, BAND, 240, self.panel, "lr")
            canvas.box(0, 0, 356, 240, self.accent, "lr")
            canvas.box(0, 0, 340, 240, PAPER, "lr")
            canvas.picture(self._logo, 66, 36, 208, 168)
            title, bold = self._show.title, self._graphics.faces[1]
            lines = bold.wrap(title, 56, 1.15 * 720)
            size, level = 56 if lines[1:] else 88, 92 if self._show.subtitle else 120
            for at, line in enumerate(lines):
                y = level + 62 * (at - (len(lines) - 1) / 2)
                canvas.text(line, (390, y), size, self.text, room=720)
            canvas.text(self._show.subtitle, (390, 178), 38, self.soft, room=720, bold=False)

        yield Piece(
            (self.left, self._graphics.height / 2 - 120), (BAND, 240), paint, 0.3, (-160, 0)
        )

    def badge(self, line: str) -> Iterator[Piece]:
        """Yield the logo, the show's title and one more line, for the top left corner."""
        plain, bold = self._graphics.faces
        room = min(max(bold.width(self._show.title, 30), plain.width(line, 24)), 520)

        def paint(canvas: Canvas) -> None:
            canvas.box(0, 0, canvas.width, 84, self.panel + "eb", "r")
            canvas.box(0, 0, 96, 84, PAPER)
            canvas.picture(self._logo, 8, 8, 80, 68)
            canvas.text(self._show.title, (114, 27), 30, self.text, room=room)
            canvas.text(line, (114, 61), 24, self.soft, room=room, bold=False)

        yield Piece((MARGIN, MARGIN), (room + 160, 84), paint)

    def tag(self, words: str, live: bool = False) -> Iterator[Piece]:
        """Yield a short tag, such as LIVE, for the top right corner."""
        width = self._graphics.faces[1].width(words, 28) + 72
        ground, ink = (RED, PAPER) if live else (self.accent, self.on_accent)

        def paint(canvas: Canvas) -> None:
            canvas.box(0, 0, width, 52, ground, "lr")
            canvas.text(words, (width / 2, 26), 28, ink, "centre")

        yield Piece((self._graphics.width - MARGIN - width, MARGIN), (width, 52), paint, 0, (40, 0))

    def title(self, turn: Turn, standing: str) -> Iterator[Piece]:
        """Yield the card that says who dives next, and which dive."""
        top, dive = self.foot - 176, turn.dive
        kind = dive.place.kind
        place = f"{dive.place.height:g} m {'synchronised' if len(turn.setups) > 1 else kind}"

        def words(canvas: Canvas) -> None:
            canvas.box(0, 0, canvas.width, 76, PAPER)
            canvas.box(0, 0, 210, 76, self.accent, "r")
            canvas.text(str(dive.number), (98, 38), 46, self.on_accent, "centre", room=160)
            canvas.text(dive.number.words.capitalize(), (232, 38), 38, INK, room=canvas.width - 256)

        yield self._name(turn, top, place, standing)
        yield Piece((self.left, top + 100), (BAND - 220, 76), words, 0.15)
        yield self._figure(top, 176, "DIFFICULTY", turn.difficulty_text, 0.3, bright=False)

    def marks(self, turn: Turn, result: Result) -> Iterator[Piece]:
        """Yield the card of marks. They appear one by one, and dropped ones are struck out."""
        pair = turn.judges in SYNCHRONISED
        top, width = self.foot - 246, BAND - 220
        sizes = [size for size, _ in PANELS[turn.judges]]
        gaps = np.repeat(np.arange(len(sizes)), sizes) * 16
        pitch = (width - 32 - gaps[-1]) / turn.judges
        lefts = (20 + pitch * np.arange(turn.judges) + gaps).tolist()

        def ground(canvas: Canvas) -> None:
            canvas.box(0, 0, width, 146, self.raised)
            if pair:
                canvas.text("EXECUTION", (lefts[0], 122), 22, self.soft)
                canvas.text("SYNCHRONY", (lefts[-5], 122), 22, self.soft)
            else:
                canvas.text(result.remark, (20, 121), 26, self.soft, room=width - 40, bold=False)

        def mark(value: float, counts: bool, canvas: Canvas) -> None:
            middle, size = canvas.width / 2, min(50, 0.5 * pitch)
            canvas.box(0, 0, canvas.width, 80, PAPER if counts else self.panel)
            canvas.text(
                f"{value:.1f}", (middle, 40), size, INK if counts else GREY, "centre", pitch - 16
            )
            if not counts:
                canvas.box(middle - 0.8 * size, 39, 1.6 * size, 3, GREY)

        yield self._name(turn, top, str(turn.dive.number), f"Difficulty {turn.difficulty_text}")
        yield Piece((self.left, top + 100), (width, 146), ground, 0.08)
        kept = counting(result.marks)
        for at, (left, value) in enumerate(zip(lefts, result.marks, strict=True)):
            paint, delay = partial(mark, value, at in kept), 0.4 + 0.8 * at / turn.judges
            yield Piece((self.left + left, top + 116), (pitch - 8, 80), paint, delay, (0, 24))
        yield self._figure(top, 246, "SCORE", f"{result.score:.2f}", 1.3, bright=True)

    def table(
        self, heading: str, note: str, rows: Sequence[Row], slide: bool = True
    ) -> Iterator[Piece]:
        """Yield a table. A long one is cut to its first rows and its marked row."""
        beyond = [row for row in rows[MOST_ROWS:] if row.marked][:1]
        rows = [*rows[: MOST_ROWS - len(beyond)], *beyond]
        top = max((self._graphics.height - 128 - ROW * len(rows)) / 2, 160)

        def head(canvas: Canvas) -> None:
            canvas.box(0, 0, BAND, 124, self.panel)
            canvas.box(0, 0, 190, 118, PAPER, "r")
            canvas.picture(self._logo, 20, 14, 130, 90)
            canvas.box(0, 118, BAND, 6, self.accent)
            canvas.text(heading, (216, 43 if note else 60), 52, self.text, room=940)
            canvas.text(note, (216, 92), 28, self.soft, room=940, bold=False)

        def line(row: Row, canvas: Canvas) -> None:
            ground, ink = (self.accent, self.on_accent) if row.marked else (self.panel, self.text)
            canvas.box(0, 0, BAND, ROW + 1, self.raised)
            canvas.box(0, 0, BAND, ROW - 3, ground)
            canvas.box(BAND - 200, 0, 200, ROW - 3, PAPER if row.marked else self.raised, "l")
            canvas.text(row.rank, (52, 31), 34, ink, "centre", room=90)
            if row.diver:
                _colours(canvas, row.diver, 104, 11, 40)
            left, right = 186 if row.diver else 124, BAND - 224
            spent = min(self._graphics.faces[0].width(row.detail, 27), 480)
            canvas.text(row.name, (left, 31), 36, ink, room=right - left - spent - 24)
            lesser = ink if row.marked else self.soft
            canvas.text(row.detail, (right, 31), 27, lesser, "right", 480, bold=False)
            canvas.text(row.figure, (BAND - 26, 31), 38, INK if row.marked else ink, "right", 150)

        yield Piece((self.left, top), (BAND, 124), head, 0, (-40 * slide, 0))
        for at, row in enumerate(rows):
            corner, delay = (self.left, top + 123 + ROW * at), (0.12 + 0.07 * at) * slide
            yield Piece(corner, (BAND, ROW + 1), partial(line, row), delay, (-40 * slide, 0))

    def caption(self, words: str, above: float = 0) -> Iterator[Piece]:
        lines = self._graphics.faces[0].wrap(words, 40, BAND - 88)
        height = 52 * len(lines) + 40

        def paint(canvas: Canvas) -> None:
            canvas.box(0, 0, BAND, height, self.panel + "f0")
            canvas.box(0, 0, 12, height, self.accent)
            for at, line in enumerate(lines):
                canvas.text(line, (44, 45 + 52 * at), 40, self.text, room=BAND - 80, bold=False)

        yield Piece((self.left, self.foot - above - height), (BAND, height), paint, 0.1, (0, 30))

    def prompt(self, words: str, size: float = 36, above: float = 0) -> Iterator[Piece]:
        """Yield one line of text, centred at the foot of the picture."""
        width, height = min(self._graphics.faces[1].width(words, size) + 3 * size, BAND), 1.9 * size

        def paint(canvas: Canvas) -> None:
            canvas.box(0, 0, width, height, self.accent, "lr")
            canvas.text(
                words, (width / 2, height / 2), size, self.on_accent, "centre", width - 2 * size
            )

        corner = (self._graphics.width - width) / 2, self.foot - above - height
        yield Piece(corner, (width, height), paint, 0, (0, 24))

    def wipe(self) -> Piece:
        """Return the wipe, which crosses the whole picture to hide a cut."""
        height = self._graphics.height
        width = self._graphics.width + height / 2 + 240

        def paint(canvas: Canvas) -> None:
            canvas.box(0, 0, width, height, self.accent, "lr")
            canvas.box(70, 0, width - 140, height, self.panel, "lr")
            canvas.box(width / 2 - 260, height / 2 - 150, 520, 300, PAPER, "lr")
            canvas.picture(self._logo, width / 2 - 170, height / 2 - 110, 340, 220)

        return Piece((0, 0), (width, height), paint)

    @property
    def left(self) -> float:
        return (self._graphics.width - BAND) / 2

    @property
    def foot(self) -> float:
        return self._graphics.height - MARGIN - 8

    def _name(self, turn: Turn, top: float, upper: str, lower: str) -> Piece:
        def paint(canvas: Canvas) -> None:
            right = canvas.width - 24
            canvas.box(0, 0, canvas.width, 100, self.panel)
            _colours(canvas, turn.setups[0].diver, 22, 20, 60)
            canvas.text(turn.name, (132, 50), 58, self.text, room=right - 420)
            canvas.text(upper, (right, 33 if lower else 50), 28, self.text, "right", 270)
            canvas.text(lower, (right, 70), 26, self.soft, "right", 270, bold=False)

        return Piece((self.left, top), (BAND - 220, 100), paint)

    def _figure(
        self, top: float, height: float, label: str, figure: str, delay: float, bright: bool
    ) -> Piece:
        ground, ink = (self.accent, self.on_accent) if bright else (self.raised, self.text)

        def paint(canvas: Canvas) -> None:
            canvas.box(0, 0, 220, height, ground)
            canvas.text(label, (110, height / 2 - 48), 25, ink if bright else self.soft, "centre")
            canvas.text(figure, (110, height / 2 + 20), 92, ink, "centre", room=184)

        return Piece((self.left + BAND - 220, top), (220, height), paint, delay, (40, 0))


def _colours(canvas: Canvas, diver: Diver, left: float, top: float, height: float) -> None:
    """Paint a competitor's suit colour, with a stripe of its trim and one of the cap."""
    canvas.box(left - 3, top - 2, 1.45 * height + 6, height + 4, PAPER, "lr")
    for start, colour in ((0, diver.suit), (0.8, diver.trim), (0.93, diver.cap)):
        canvas.box(left + start * height, top, (1.45 - start) * height, height, colour, "lr")


def _waves(colour: str) -> Image.Image:
    """Draw the default logo, for a show that has none."""
    image, x = Image.new("RGBA", (512, 384), colour + "00"), np.linspace(24, 488, 60)
    for y in (72, 192, 312):
        middle = y + 30 * np.sin((x - 24) / 464 * 4 * np.pi)
        outline = np.r_[np.c_[x, middle - 30], np.c_[x, middle + 30][::-1]]
        ImageDraw.Draw(image).polygon(outline.ravel().tolist(), colour)
    return image


def _readable(ground: str) -> str:
    return INK if np.dot(ImageColor.getrgb(ground), (0.3, 0.59, 0.11)) > 140 else PAPER


def _mixed(colour: str, other: str, share: float) -> str:
    first, second = (np.array(ImageColor.getrgb(each)) for each in (colour, other))
    return "#" + (first + share * (second - first)).astype(np.uint8).tobytes().hex()
