"""Lines of text in any script, as pictures.

Matplotlib's fonts do the work, because its wheels bring HarfBuzz and the bidirectional algorithm
to every system. Pillow's leave Arabic and Indic scripts unshaped on Windows and macOS.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font, LoadFlags
from PIL import Image

from divesim.engine.runtime.errors import BadInput


class Typeface:
    """A list of fonts. Each letter comes from the first of the font files that has it."""

    def __init__(self, files: Sequence[str]) -> None:
        self._font = font_manager.get_font(files)

    def width(self, text: str, size: float) -> float:
        return self._set(text, size).get_width_height()[0] / 64

    def ink(self, text: str, size: float) -> tuple[Image.Image, float]:
        """Render text, and return its coverage image and the baseline's distance from the top."""
        font = self._set(text, size)
        font.draw_glyphs_to_bitmap()
        image = Image.fromarray(font.get_image())
        return image, image.height - 1 - font.get_descent() / 64

    def wrap(self, text: str, size: float, room: float) -> list[str]:
        """Wrap text to lines `room` wide, at spaces or, if there are none, between any letters."""
        lines, words = [""], text.split()[::-1]
        while words:
            word = words.pop()
            longer = f"{lines[-1]} {word}".strip()
            if self.width(longer, size) <= room:
                lines[-1] = longer
            elif lines[-1]:
                lines.append("")
                words.append(word)
            else:
                cut = max(int(len(word) * room / self.width(word, size)), 1)
                lines[-1:] = word[:cut], ""
                words += filter(None, [word[cut:]])
        return [line for line in lines if line]

    def _set(self, text: str, size: float) -> FT2Font:
        self._font.set_size(max(size, 1), 72)  # at which a point is a pixel
        self._font.set_text(unicodedata.normalize("NFC", text), flags=LoadFlags.NO_HINTING)
        return self._font


def fonts_for(text: str, preferred: Sequence[Path]) -> tuple[list[str], str]:
    """Return the font files needed for this text, and the letters that no font has.

    The files are the preferred ones, followed by any system fonts that supply missing letters.
    """
    letters = unicodedata.normalize("NFC", text)
    lacking = {letter for letter in letters if unicodedata.category(letter) not in ("Cc", "Cf")}
    files = [str(path) for path in preferred]
    for file in files:
        try:
            lacking -= _among(lacking, FT2Font(file))
        except (OSError, RuntimeError):
            raise BadInput(f"{file} is not a TrueType or OpenType font") from None
    for file, font in _installed() if lacking else ():
        if found := _among(lacking, font):
            files.append(file)
            lacking -= found
        if not lacking:
            break
    return files, "".join(sorted(lacking))


def _among(letters: set[str], font: FT2Font) -> set[str]:
    return {letter for letter in letters if font.get_char_index(ord(letter))}


def _installed() -> Iterator[tuple[str, FT2Font]]:
    """Yield the system's fonts, plain bold faces first.

    They are searched for afresh, since Matplotlib's own list would miss a newly installed font.
    """

    def rank(file: str) -> tuple[bool, bool, str]:
        name = Path(file).name.lower()
        fancy = any(word in name for word in ("serif", "mono", "italic", "oblique"))
        return fancy, "bold" not in name, name

    for file in sorted(font_manager.findSystemFonts(), key=rank):
        try:
            font = FT2Font(file)
        except (OSError, RuntimeError):
            continue
        if font.scalable and "lastresort" not in font.family_name.lower().replace(" ", ""):
            yield file, font
