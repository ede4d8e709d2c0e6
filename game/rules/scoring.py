"""A dive's score from a panel's marks, by the World Aquatics diving regulations."""

import re
from collections.abc import Sequence

from divesim.engine.runtime.errors import BadInput

# For each size of panel, its groups of judges in order: how many there are, and how many count.
# A pair's judges mark the first diver, then the second, then the synchrony.
PANELS = {
    3: ((3, 3),),
    5: ((5, 3),),
    7: ((7, 3),),
    9: ((4, 2), (5, 3)),
    11: ((3, 1), (3, 1), (5, 3)),
}
SYNCHRONY_JUDGES = 5
SYNCHRONISED = (9, 11)
PAIR_FACTOR = 0.6  # brings a pair's five marks to the scale of one diver's three
MOST_DIFFICULTY = 10  # twice the table's highest; more is a slip, such as 34 for 3.4
BALK = 2  # points off each mark, when a diver starts again


def read_figure(text: str, what: str) -> float:
    """Read a mark or a difficulty as a score sheet has it: 4.5, 4,5 or 4½."""
    typed = re.sub(r"\s*½", ".5", text.strip()).replace(",", ".")
    if not re.fullmatch(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)", typed):
        raise BadInput(f"{what} is a number such as 2.5, 2,5 or 2½, not {text[:40]!r}")
    return float(typed)


def after_balk(marks: Sequence[float]) -> list[float]:
    """Take the penalty for a balk from each mark, down to 0."""
    _check(marks)  # first, or the penalty would turn an 11 into a valid mark
    return [max(mark - BALK, 0.0) for mark in marks]


def counting(marks: Sequence[float]) -> list[int]:
    """Find the judges whose marks count: the middle ones of each group."""
    _check(marks)
    judges, first = [], 0
    for size, kept in PANELS[len(marks)]:
        dropped = (size - kept) // 2
        ranked = sorted(range(first, first + size), key=marks.__getitem__)
        judges += ranked[dropped : dropped + kept]
        first += size
    return judges


def counted(marks: Sequence[float]) -> list[float]:
    """Return the marks that count."""
    return [marks[judge] for judge in counting(marks)]


def total(marks: Sequence[float], difficulty: float) -> float:
    """Return a dive's score: the counted marks times the difficulty, scaled down for a pair."""
    if not 0 < difficulty <= MOST_DIFFICULTY:
        raise BadInput(
            f"a degree of difficulty is above 0 and at most {MOST_DIFFICULTY}, not {difficulty:g}"
        )
    factor = PAIR_FACTOR if len(marks) in SYNCHRONISED else 1
    return round(sum(counted(marks)) * factor * difficulty, 2)


def working(marks: Sequence[float], difficulty: float) -> str:
    """Write out the sum behind a score, such as "(6.5 + 7 + 7) × 3.4"."""
    factor = f" × {PAIR_FACTOR}" if len(marks) in SYNCHRONISED else ""
    return f"({' + '.join(f'{mark:g}' for mark in counted(marks))}){factor} × {difficulty}"


def _check(marks: Sequence[float]) -> None:
    if len(marks) not in PANELS:
        raise BadInput(
            f"a panel gives 3, 5 or 7 marks, not {len(marks)}; for synchronised diving, 9 or 11"
        )
    for mark in marks:
        if not 0 <= mark <= 10 or mark % 0.5:
            raise BadInput(f"a mark is from 0 to 10 in halves, such as 7.5, not {mark:.15g}")
