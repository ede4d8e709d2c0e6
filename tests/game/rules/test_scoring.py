import pytest

from divesim.engine.runtime.errors import BadInput
from divesim.game.rules.scoring import total


def test_seven_judges_lose_two_marks_at_each_end():
    assert total([7.5, 8, 7, 7.5, 8.5, 7, 8], 3.5) == 80.5


def test_five_judges_lose_one_mark_at_each_end():
    assert total([10, 6, 6.5, 0, 7], 3.4) == 66.3


def test_nine_judges_pool_the_execution_marks():
    # Both of the first diver's marks go: 7 and 7.5 stay, with 7.5, 8 and 8 for synchrony.
    assert total([5, 9, 7, 7.5, 8, 7.5, 8, 9, 6], 3) == 68.4
    assert total([5, 5.5, 9, 9.5, 8, 8, 8, 8, 8], 3) == 69.3


def test_eleven_judges_keep_the_middle_mark_for_each_diver():
    # 6 and 9 stay. Pooled, the six would keep 6.5 and 7.
    assert total([5, 6.5, 6, 9, 9.5, 7, 8, 7.5, 8, 9, 6], 3) == 69.3


@pytest.mark.parametrize("judges", [0, 2, 4, 6, 8, 10, 12])
def test_other_panels_are_refused(judges):
    with pytest.raises(BadInput, match=f"5 or 7 marks, not {judges}"):
        total([7] * judges, 2)


@pytest.mark.parametrize("mark", [7.3, -0.5, 10.5, float("nan"), float("inf")])
def test_a_mark_is_a_half_from_0_to_10(mark):
    with pytest.raises(BadInput, match=f"in halves.* not {mark}"):
        total([7, 7, mark, 7, 7], 2)


@pytest.mark.parametrize("difficulty", [0, -2, 34, float("nan")])
def test_an_absurd_difficulty_is_refused(difficulty):
    with pytest.raises(BadInput, match="degree of difficulty"):
        total([7] * 5, difficulty)
