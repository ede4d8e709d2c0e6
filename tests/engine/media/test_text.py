import unicodedata
from pathlib import Path

import matplotlib
import numpy as np
import pytest

from divesim.engine.media.text import Typeface, fonts_for
from divesim.engine.runtime.errors import BadInput

FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
LATIN, DEJAVU = FONTS / "cmr10.ttf", FONTS / "DejaVuSans.ttf"
FACE = Typeface([str(DEJAVU)])


def ink(text, face=FACE):
    return np.asarray(face.ink(text, 40)[0])


def test_an_accent_looks_the_same_however_it_was_typed():
    assert np.array_equal(ink("Việt Nam"), ink(unicodedata.normalize("NFD", "Việt Nam")))
    assert not np.array_equal(ink("Việt Nam"), ink("Viet Nam"))


def test_arabic_is_joined_and_runs_from_the_right():
    # The same word in Unicode's ready-joined forms, forced to run from the left.
    assert np.array_equal(ink("مصر"), ink("\u202d\ufeae\ufebc\ufee3\u202c"))


def test_a_letter_comes_from_the_first_font_that_has_it():
    files, lacking = fonts_for("Kyiv Київ \U0010fff0", [LATIN, DEJAVU])
    assert lacking == "\U0010fff0"
    assert np.array_equal(ink("Київ", Typeface(files)), ink("Київ"))
    with pytest.raises(BadInput, match="not a TrueType"):
        fonts_for("a", [Path(__file__)])


@pytest.mark.parametrize("text", ["the quick brown fox " * 3, "αβγδεζηθ" * 8])
def test_wrapping_keeps_every_letter_within_the_room(text):
    lines = FACE.wrap(text, 40, 300)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(120 < FACE.width(line, 40) <= 300 for line in lines[:-1])
