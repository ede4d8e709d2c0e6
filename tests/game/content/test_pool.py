from contextlib import suppress

import pytest
from matplotlib.ft2font import FT2Font
from pydantic import ValidationError

from divesim.engine.media.fonts import roboto
from divesim.game.apparatus.pool import Pool, Venue
from divesim.game.dives.library import Library


def test_the_default_file_spells_out_the_defaults():
    assert Library().pool("default") == Pool()
    assert Pool().columns == (256, 256)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"length": 60, "width": 60, "column_size": 0.03}, "raise column_size"),
        ({"length": 8, "overhang": 3}, "more than overhang"),
        ({"depth": 0.5}, "depth"),
        ({"venue": {"rows": 500}}, "rows"),
        ({"venue": {"title": "跳水"}}, "font has no"),
        ({"colours": {"water": "blue"}}, "water"),
    ],
)
def test_a_pool_beyond_the_limits_is_refused(fields, message):
    with pytest.raises(ValidationError, match=message):
        Pool(**fields)


@pytest.mark.parametrize(
    ("title", "lettered"),
    [("An\u0303o Nuevo", "AÑO NUEVO"), ("Łódź – Київ", "ŁÓDŹ – КИЇВ"), ("Lǚshùn", "LUSHÙN")],
)
def test_a_title_keeps_every_accent_that_the_font_has(title, lettered):
    assert Pool(venue={"title": title}).venue.lettering == lettered


def test_the_font_has_every_letter_that_a_title_may_hold():
    lettered = set()
    for code in range(0x2200):
        with suppress(ValidationError):
            lettered |= set(Venue(title=chr(code)).lettering)
    assert len(lettered) > 400
    assert lettered <= set(map(chr, FT2Font(str(roboto("Bold"))).get_charmap()))


def test_the_shipped_pools_show_every_setting_and_both_times_of_day():
    venues = [pool.venue for pool in Library().all(Pool).values()]
    assert {venue.setting for venue in venues} == {"park", "coast", "hall"}
    assert {venue.time for venue in venues} == {"day", "dusk"}
