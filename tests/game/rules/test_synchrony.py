from dataclasses import replace
from statistics import mean

from divesim.game.rules.judging import Verdict
from divesim.game.rules.metrics import Metrics
from divesim.game.rules.synchrony import pair_marks

ONE = Metrics.blank()
VERDICTS = [Verdict((8.0,) * 7, []), Verdict((6.0,) * 7, [])]


def test_each_diver_has_their_own_judges_and_a_late_partner_costs_synchrony():
    together = pair_marks([ONE, ONE], VERDICTS, 11, 0)
    apart = pair_marks([ONE, replace(ONE, takeoff_time=0.2, entry_time=0.2)], VERDICTS, 9, 0)
    assert together[:6] == (8, 8, 8, 6, 6, 6) and apart[:4] == (8, 8, 6, 6)
    assert len(together) == 11 and len(apart) == 9 and mean(together[6:]) > mean(apart[4:]) + 2


def test_if_one_diver_fails_the_pair_does():
    failed = Verdict((0.0,) * 7, [], "a different dive")
    assert pair_marks([ONE, ONE], [VERDICTS[0], failed], 9, 0) == (0,) * 9
