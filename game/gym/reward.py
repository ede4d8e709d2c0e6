"""The reward for a flight that reaches the water."""

from divesim.game.rules.judging import judge
from divesim.game.rules.metrics import Metrics
from divesim.game.rules.number import DiveNumber

LOWEST_MARK = 0.5  # of a dive that has not failed
JUMP = 1.0  # m/s upward; a slower take-off earns only that share of its mark


def reward_for(dive: Metrics, number: DiveNumber) -> tuple[float, str]:
    """Give a dive from 0 to 10, and a sentence on what cost it most.

    This is the judges' mark without their scatter.
    """
    verdict = judge(dive, number)
    if verdict.failed:
        mark, why = LOWEST_MARK * _share_turned(dive, number), verdict.failed
    else:
        mark = max(10 - sum(each.points for each in verdict.deductions), LOWEST_MARK)
        why = verdict.deductions[0].why if verdict.deductions else "The judges saw no fault."
    # Judges take only a point for height, so toppling in would be worth nearly a forward dive.
    if (up := dive.takeoff_velocity[2]) < JUMP and not number.armstand:
        return mark * max(up, 0) / JUMP, f"The diver did not jump, and left at {up:.1f} m/s upward."
    return mark, why


def _share_turned(dive: Metrics, number: DiveNumber) -> float:
    """Return how near the rotation came to the dive's, from 0 to 1, to guide a learner."""
    wanted = 180 * (number.half_somersaults + number.half_twists)
    return max(1 - (abs(dive.entry_angle) + abs(dive.entry_twist)) / wanted, 0)
