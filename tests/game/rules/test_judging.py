from dataclasses import replace
from statistics import mean

import pytest

from divesim.game.rules.judging import judge
from divesim.game.rules.metrics import Hit, Metrics
from divesim.game.rules.number import DiveNumber
from divesim.game.rules.scoring import total

# A clean 307C, with the small faults that a good diver still has.
CLEAN = Metrics(
    takeoff_time=1.0,
    entry_time=2.6,
    takeoff_velocity=(1.2, 0.0, 1.9),
    angular_momentum=47,
    somersault_momentum=47,
    hurdle_speed=0.0,
    hop=0,
    slide=0.02,
    stray_torque=0.01,
    snag=0,
    peak_push=3.5,
    crouch=90,
    stoop=35,
    lean_back=5,
    backswing=0.3,
    reach=0.3,
    takeoff_toes=10,
    takeoff_knee=20,
    hurdle_knee=0,
    rise=0.18,
    head_clearance=0.6,
    clearance=0.3,
    distance=2.1,
    somersaults=3.49,
    twists=0,
    fold=145,
    knee_bend=140,
    dish=80,
    toes=55,
    come_out=0.17,
    held=0.9,
    flown=40,
    feet_apart=0.15,
    lined_up=0.15,
    entry_angle=-15,
    middle_angle=-2,
    finish_angle=5,
    finish_tilt=0,
    middle_knee=4,
    hole=0.4,
    entry_twist=1,
    entry_twist_rate=0,
    entry_tilt=0,
    entry_hip=18,
    entry_knee=4,
    entry_hands=-0.45,
    entry_feet_apart=0.12,
    entry_hands_apart=0.1,
)


def verdict(number="307C", seed=0, **changes):
    return judge(replace(CLEAN, **changes), DiveNumber.parse(number), seed)


def cost(verdict, what):
    return sum(points for name, points, _ in verdict.deductions if name == what)


def test_a_clean_dive_is_very_good_and_the_panel_nearly_agrees():
    panels = [verdict(seed=seed).marks for seed in range(50)]
    assert all(8 <= total(marks, 1) / 3 <= 9.5 for marks in panels)
    assert all(len(marks) == 7 and max(marks) - min(marks) <= 1.5 for marks in panels)
    assert len(set(panels)) > 10 and verdict(seed=3).marks == panels[3]


def test_the_deductions_account_for_the_marks():
    lost = [deduction.points for deduction in verdict(finish_angle=20).deductions]
    marks = [mark for seed in range(100) for mark in verdict(finish_angle=20, seed=seed).marks]
    assert mean(marks) == pytest.approx(10 - sum(lost), abs=0.05)
    assert lost == sorted(lost, reverse=True)


@pytest.mark.parametrize(
    ("changes", "what", "figure"),
    [
        ({"hop": 0.1}, "take-off", "0.10 s"),
        ({"rise": 0.02}, "height", "0.02 m"),
        ({"takeoff_velocity": (2.5, 0, 1.9), "distance": 4.2}, "distance", "4.2 m"),
        ({"clearance": 0.01}, "distance", "0.01 m"),
        ({"fold": 105}, "position", "105°"),
        ({"feet_apart": 0.5}, "position", "0.50 m"),
        ({"toes": -20}, "position", "-20°"),
        ({"come_out": 0.02}, "position", "0.02 s"),
        ({"stoop": 75}, "approach", "75°"),
        ({"hurdle_knee": 80, "crouch": 120}, "approach", "80°"),
        ({"finish_angle": -25}, "entry angle", "25° short"),
        ({"finish_angle": 25}, "entry angle", "25° over"),
        ({"middle_angle": 32}, "entry angle", "thighs went in 32° over"),
        ({"entry_angle": 25}, "entry angle", "25° over"),
        ({"entry_angle": -55}, "entry angle", "55° short"),
        ({"finish_tilt": -25}, "entry angle", "25° aside"),
        ({"entry_twist": -40}, "twist", "40° short"),
        ({"entry_knee": 45}, "entry form", "45°"),
        ({"hole": 1.1}, "splash", "1.10 m"),
    ],
)
def test_each_fault_costs_points_and_is_reported_with_its_figure(changes, what, figure):
    clean, faulty = verdict(), verdict(**changes)
    assert cost(faulty, what) > cost(clean, what) + 0.5
    assert sum(faulty.marks) < sum(clean.marks) and not faulty.failed
    assert any(name == what and figure in why for name, _, why in faulty.deductions)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"entry_twist": 90}, "twist"),
        ({"entry_angle": -170, "somersaults": 3.03}, "different dive"),
        ({"hop": 0.3}, "jumped twice"),
        ({"hits": (Hit(2.0, "foot_l", "deck"),)}, "The left foot hit the deck at 2.00 s"),
        ({"hits": (Hit(1.5, "head", "board"),), "entry_angle": -120}, "The head hit the board"),
    ],
)
def test_a_failed_dive_gets_no_points(changes, reason):
    failed = verdict(**changes)
    assert failed.marks == (0,) * 7 and reason in failed.failed


@pytest.mark.parametrize("angle", [-30, 30, 38])
def test_legs_that_go_in_30_degrees_off_are_a_plain_fault(angle):
    assert 3 <= mean(verdict(finish_angle=angle).marks) <= 5.5


def test_the_judges_ignore_a_hit_under_water():
    assert verdict(hits=(Hit(3.0, "foot_l", "floor"),)) == verdict()


def test_the_worst_completed_dive_is_not_failed():
    worst = verdict(entry_twist=89, entry_angle=89, finish_angle=89)
    assert worst.marks == (0.5,) * 7 and worst.failed is None


@pytest.mark.parametrize(
    ("number", "changes", "cap"),
    [
        ("307B", {}, 2),
        ("307A", {}, 2),
        ("307C", {"knee_bend": 5}, 2),
        ("307C", {"head_clearance": 0.15}, 2),
        ("307C", {"hits": (Hit(1.5, "hand_r", "platform"),)}, 2),
        ("307C", {"entry_hands": 0.1}, 4.5),
        ("306C", {"entry_hands": 0.1}, 4.5),
        ("313C", {"flown": 120}, 4.5),
        ("312C", {"flown": 40}, 4.5),
    ],
)
def test_the_rule_books_caps(number, changes, cap):
    capped = verdict(number, **changes)
    assert max(capped.marks) == cap
    assert any(f"no mark is above {cap}" in why for *_, why in capped.deductions)


@pytest.mark.parametrize(
    ("number", "changes"),
    [
        ("307B", {"knee_bend": 5}),
        ("301A", {"fold": 20, "knee_bend": 5, "held": 0}),
        ("5231D", {"fold": 50, "knee_bend": 5, "held": 0}),
        ("312C", {"flown": 120, "entry_hands_apart": 0.5}),
        ("626C", {"rise": 0}),
    ],
)
def test_each_kind_of_dive_is_held_to_its_own_form(number, changes):
    assert mean(verdict(number, **changes).marks) >= 8.5
