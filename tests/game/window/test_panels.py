from unittest.mock import Mock

import numpy as np
import pytest

from divesim.game.apparatus.board import Board
from divesim.game.dives.technique import State, Until
from divesim.game.window import commands, editors, form, menu_bar, settings, timeline_bar
from divesim.game.window.plot_panel import thinned


@pytest.mark.parametrize("spec", [State, Until, Board])
def test_every_key_of_a_technique_and_a_board_has_a_control(spec):
    apart = {"name", "until", *editors.AXIS_TABLES}
    assert {name for name, field in form.fields_of(spec).items() if not form.simple(field)} <= apart


@pytest.mark.parametrize("frames", [1, 2, 149, 100_000])
def test_a_thinned_line_keeps_its_peaks_and_ends(frames):
    time, values = np.arange(frames) / 250, np.random.default_rng(0).normal(size=frames)
    when, kept = thinned(time, values, 0, time[-1])
    assert len(kept) < 400 and (when[0], when[-1]) == (0, time[-1])
    assert (kept.min(), kept.max()) == (values.min(), values.max())


@pytest.mark.parametrize("text", [b"", b"[]", b"\xff\xfe", b'{"size": [0, -1]}'])
def test_damaged_settings_give_the_defaults(home, text):
    settings.store(settings.Settings(plotting=True))
    assert settings.load().plotting
    (home / "settings" / "window.json").write_bytes(text)
    assert settings.load() == settings.Settings()


def test_every_button_and_menu_is_found_by_a_name():
    menus = commands.menus(Mock())
    names = [each.name for menu in menus.values() for group in menu for each in group if each.name]
    assert sorted(names) == sorted([*menu_bar.SWITCHES, *timeline_bar.BUTTONS])
    assert menus.keys() <= commands.MENU_TITLES.keys()
