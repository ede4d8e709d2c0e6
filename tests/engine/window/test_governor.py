import pytest

from divesim.engine.window.governor import QualityGovernor


def levels_used(governor, **costs):
    used = []
    for frame in range(300):
        used.append(governor.level)
        governor.note(costs[governor.level] / 1000 + (frame % 10 == 0))  # with hitches of a second
    return used


@pytest.mark.parametrize(
    ("costs", "best"), [((1, 2, 7), "high"), ((4, 11, 30), "medium"), ((40, 100, 280), "low")]
)
def test_it_settles_on_the_finest_level_that_is_fast_enough(costs, best):
    names = ("low", "medium", "high")
    assert set(
        levels_used(QualityGovernor(names), **dict(zip(names, costs, strict=True)))[60:]
    ) == {best}


def test_a_level_that_was_too_slow_is_tried_again_only_when_asked():
    governor = QualityGovernor(("low", "high"))
    assert "high" in levels_used(governor, low=3, high=50)
    assert "high" not in levels_used(governor, low=3, high=9)
    governor.reconsider()
    assert levels_used(governor, low=3, high=9)[-1] == "high"
