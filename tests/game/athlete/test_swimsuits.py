import numpy as np
import pytest

from divesim.game.athlete.diver import Diver
from divesim.game.athlete.surface import build_skin
from divesim.game.dives.library import Library


def areas(sex, **style):
    """The shares of the body's vertices that wear the suit's colour, and the trim's."""
    diver = Diver(sex=sex, height=1.7, mass=62, suit="#ff0000", trim="#0000ff", **style)
    colours = build_skin(diver).colours
    return [np.mean((colours == paint).all(axis=1)) for paint in ((1, 0, 0), (0, 0, 1))]


@pytest.mark.parametrize("sex", ["female", "male"])
def test_each_cut_and_pattern_shows(sex):
    suit, trim = areas(sex)
    assert trim == 0
    assert areas(sex, cut="long")[0] > 1.05 * suit
    for pattern in ("sides", "band", "chevron"):
        assert 0.1 * suit < areas(sex, pattern=pattern)[1] < suit


def test_no_two_shipped_divers_are_alike():
    divers = Library().all(Diver).values()
    for key in ("height", "skin", "suit", "cap"):
        assert len({getattr(diver, key) for diver in divers}) == len(divers)
