"""Cards over the picture: painting them, and bringing them on and off.

Lengths are in units, of which the picture has at least WIDTH across and HEIGHT down, whatever its
shape.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from PIL import Image, ImageColor

from divesim.engine.media.text import Typeface
from divesim.engine.scene.overlays import ImageOverlay

WIDTH, HEIGHT = 1280, 1000
SLANT = 0.25  # of a slanted edge, across for each unit down
ARRIVING, LEAVING = 0.35, 0.2  # s
CAPITALS = 0.71  # their height, as a share of the type's size


class Canvas:
    def __init__(
        self, size: tuple[float, float], unit: float, faces: tuple[Typeface, Typeface]
    ) -> None:
        self.width, self.height = size
        self._unit, self._faces = unit, faces
        self.image = Image.new("RGBA", [max(round(side * unit), 1) for side in size])

    def box(
        self, left: float, top: float, width: float, height: float, colour: str, slant: str = ""
    ) -> None:
        """Fill a box.

        `slant` names the edges that lean: "l", "r" or both. A colour may be #rrggbbaa.
        """
        x, y, right, bottom = (
            round(self._unit * at) for at in (left, top, left + width, top + height)
        )
        ink = ImageColor.getcolor(colour, "RGBA")
        lean = round(SLANT * (bottom - y))
        inner = x + lean * ("l" in slant), right - lean * ("r" in slant)
        self.image.paste(ink, (inner[0], y, max(inner), max(bottom, y + 1)))
        if slant and lean:
            edge = np.linspace(lean, 0, bottom - y, dtype=np.float32)[:, None]
            wedge = (255 * (np.arange(1, lean + 1, dtype=np.float32) - edge).clip(0, 1)).astype(
                np.uint8
            )
            for side, at, mask in (("l", x, wedge), ("r", inner[1], 255 - wedge)):
                if side in slant:
                    self.image.paste(ink, (at, y), Image.fromarray(mask))

    def text(
        self,
        text: str,
        at: tuple[float, float],
        size: float,
        colour: str,
        align: Literal["left", "centre", "right"] = "left",
        room: float = np.inf,
        bold: bool = True,
    ) -> None:
        """Draw text, shrunk to fit `room`. `at` is level with the middle of the capitals."""
        face, unit = self._faces[bold], self._unit
        ink, baseline = face.ink(text, size * unit)
        if ink.width > room * unit:
            size *= room * unit / ink.width
            ink, baseline = face.ink(text, size * unit)
        x = at[0] * unit - ink.width * ("left", "centre", "right").index(align) / 2
        y = (at[1] + CAPITALS * size / 2) * unit - baseline
        self.image.paste(ImageColor.getcolor(colour, "RGBA"), (round(x), round(y)), ink)

    def picture(
        self, picture: Image.Image, left: float, top: float, width: float, height: float
    ) -> None:
        """Draw a picture as large as fits this box, and centred in it."""
        scale = self._unit * min(width / picture.width, height / picture.height)
        fitted = picture.resize(
            [max(round(side * scale), 1) for side in picture.size], reducing_gap=2
        )
        x, y = self._unit * (left + width / 2), self._unit * (top + height / 2)
        self.image.alpha_composite(
            fitted, (round(x - fitted.width / 2), round(y - fitted.height / 2))
        )


@dataclass
class Piece:
    """Part of a card. It is painted only when it is due, which spreads the work over frames."""

    at: tuple[float, float]  # its top left corner
    size: tuple[float, float]
    paint: Callable[[Canvas], None]
    delay: float = 0.0  # s
    slide: tuple[float, float] = (-40, 0)  # from where it arrives
    overlay: ImageOverlay | None = field(default=None, init=False)


@dataclass
class _Card:
    pieces: list[Piece]
    shown: float  # s
    hidden: float = np.inf


class Graphics:
    """The cards on screen, one to a slot. Later cards lie over earlier ones."""

    def __init__(
        self, faces: tuple[Typeface, Typeface], size: tuple[int, int], clock: Callable[[], float]
    ) -> None:
        self.faces = faces  # plain and bold
        self._slots: dict[str, _Card] = {}
        self._cards: list[_Card] = []
        self._clock = clock
        self.resize(size)

    def resize(self, size: tuple[int, int]) -> None:
        self.unit = min(size[0] / WIDTH, size[1] / HEIGHT)  # pixels
        self.width, self.height = size[0] / self.unit, size[1] / self.unit

    def show(self, slot: str, pieces: Iterable[Piece]) -> None:
        self.hide(slot)
        self._slots[slot] = card = _Card(list(pieces), self._clock())
        self._cards.append(card)

    def hide(self, *slots: str) -> None:
        for slot in slots:
            if card := self._slots.pop(slot, None):
                card.hidden = self._clock()

    def clear(self) -> None:
        self.hide(*self._slots)

    def paint(self, piece: Piece) -> ImageOverlay:
        canvas = Canvas(piece.size, self.unit, self.faces)
        piece.paint(canvas)
        piece.overlay = ImageOverlay(np.asarray(canvas.image), anchor=(0, 0))
        return piece.overlay

    def overlays(self) -> list[ImageOverlay]:
        now = self._clock()
        self._cards = [card for card in self._cards if now < card.hidden + LEAVING]
        shown: list[ImageOverlay] = []
        for card in self._cards:
            for piece in card.pieces:
                if min(now, card.hidden) > card.shown + piece.delay:
                    overlay = piece.overlay or self.paint(piece)
                    away = (1 - min((now - card.shown - piece.delay) / ARRIVING, 1)) ** 3
                    x, y = (
                        round(self.unit * (at + away * by))
                        for at, by in zip(piece.at, piece.slide, strict=True)
                    )
                    overlay.offset, overlay.layer = (x, y), len(shown)
                    overlay.opacity = (1 - away) * min(1 - (now - card.hidden) / LEAVING, 1)
                    shown.append(overlay)
        return shown
