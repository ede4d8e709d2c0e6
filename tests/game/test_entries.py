"""Entries, hits and edits, judged to the end of the dive."""

import numpy as np
import pytest

import divesim

FALL = """number = "101A"
from = "{place}"
[[state]]
name = "Stance"
stiffness = 2.5
lean = 0.06
until = {{ time = 0.5 }}
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / f"{name}.toml").write_text(text)
        return tmp_path / f"{name}.toml"

    return write


def edit(parent, *states, solved_for=True):
    head = f'extends = "{parent}"\n' + ("" if solved_for else 'without = ["solved_for"]\n')
    return head + "".join(f'[[state]]\nname = "{name}"\n{change}\n' for name, change in states)


def shins_at_the_surface(motion):
    """Degrees from vertical, from the poses alone."""
    diver = motion.performers[0]
    shin = diver.skeleton.names.index("shank_l")
    _, x, y, _ = diver.orientation[np.argmax(diver.position[:, shin, 2] <= 0), shin]
    return np.degrees(np.arccos(abs(1 - 2 * (x * x + y * y))))


@pytest.mark.parametrize("name", ["107B-3m", "205B-3m", "207C-10m", "407C-10m", "5231D-10m"])
def test_the_legs_go_in_vertical_and_nothing_is_hit(name):
    result = divesim.simulate(name)
    assert shins_at_the_surface(result.motion) < 15
    assert result.report.hits == [] and min(result.report.marks) >= 6


def test_legs_that_wash_over_with_no_save_get_a_low_mark(write):
    stiff = "pose = { hip_flexion = 0, waist_flexion = 0, knee_flexion = 0 }"
    late = "until = { spin_left = 0, water = 0.12 }"
    result = divesim.simulate(
        write("no-save", edit("205B-3m", ("Flight 2", late), ("Under water", stiff)))
    )
    assert not result.failed and result.report.finish_angle > 30
    assert result.report.finish_angle == pytest.approx(shins_at_the_surface(result.motion), abs=3)
    assert max(result.report.marks) <= 5.5


def test_flat_feet_cost_marks(write):
    flat = [(name, "pose = { ankle_flexion = 20 }") for name in ("Flight 1", "Flight 2", "Entry")]
    usual = divesim.simulate("205B-3m").report
    report = divesim.simulate(write("flat", edit("205B-3m", *flat))).report
    assert any("toes pointed only" in each.why for each in report.deductions)
    assert np.mean(report.marks) < np.mean(usual.marks) - 1


def test_no_mark_depends_on_the_grid_of_the_water(write):
    fine, coarse = (
        divesim.simulate("302A", pool=pool).report
        for pool in ("default", write("coarse", "column_size = 0.25"))
    )
    assert (fine.marks, fine.deductions) == (coarse.marks, coarse.deductions)
    assert fine.water.splash_litres != coarse.water.splash_litres


def test_the_floor_of_a_shallow_pool_is_hit_and_costs_nothing(write):
    deep, shallow = (
        divesim.simulate("102C-10m", pool=pool).report
        for pool in ("default", write("shallow", "depth = 3"))
    )
    (hit,) = shallow.hits
    assert (hit.what, hit.segment[:4], deep.hits) == ("floor", "foot", [])
    assert shallow.marks == deep.marks and "hit the floor" in str(shallow)


def test_a_blow_on_the_platform_is_a_hit_and_no_second_jump(write):
    close = edit("307C-10m", ("Compression", "lean = 0.0"), solved_for=False)
    result = divesim.simulate(write("close", close))
    assert "hit the platform" in (result.failed or str(result.report))
    assert "jumped twice" not in (result.failed or "")
    assert result.failed or max(result.report.marks) <= 2


def test_the_deck_is_solid_and_a_landing_on_it_is_no_entry(write):
    # From far back on the board, he topples off its side.
    topple = (
        'run_up = 1.6\n[[state]]\nname = "Topple"\npose = { waist_bend = 35, knee_flexion_l = 90 }'
    )
    result = divesim.simulate(write("topple", FALL.format(place="1m") + topple))
    assert "hit the deck" in result.failed
    assert result.motion.performers[0].position[..., 2].min() > 0.1


def test_a_dive_that_was_edited_to_open_late_opens_late_for_another_diver(write):
    late = write("late", edit("403B-10m", ("Flight 1", "until = { spin_left = -0.1 }")))
    for diver in ("default", "woman"):
        usual, edited = (divesim.simulate(x, diver=diver).report for x in ("403B-10m", late))
        assert edited.entry_angle > usual.entry_angle + 10
