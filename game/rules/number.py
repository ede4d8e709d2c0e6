"""Dive numbers, such as 307C: what they ask of a diver, and their names in words."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache, total_ordering

from divesim.engine.runtime.errors import BadInput


class Position(StrEnum):
    STRAIGHT = "A"
    PIKE = "B"
    TUCK = "C"
    FREE = "D"


class Group(StrEnum):
    FORWARD = "forward"
    BACK = "back"
    REVERSE = "reverse"
    INWARD = "inward"
    ARMSTAND_FORWARD = "armstand forward"
    ARMSTAND_BACK = "armstand back"
    ARMSTAND_REVERSE = "armstand reverse"


_STANDING = {"1": Group.FORWARD, "2": Group.BACK, "3": Group.REVERSE, "4": Group.INWARD}
_ARMSTAND = {"1": Group.ARMSTAND_FORWARD, "2": Group.ARMSTAND_BACK, "3": Group.ARMSTAND_REVERSE}
_DIGIT = {group: digit for digit, group in (*_STANDING.items(), *_ARMSTAND.items())}
_MULTIPLES = {4: "double", 6: "triple", 8: "quadruple"}
_POSITIONS = "A (straight), B (pike), C (tuck) or D (free)"


@total_ordering
@dataclass(frozen=True, slots=True)
class DiveNumber:
    """A parsed dive number.

    A twisting dive has the group of its second digit, and 600 counts as armstand forward.
    """

    group: Group
    half_somersaults: int
    position: Position
    half_twists: int = 0
    flying: bool = False

    @classmethod
    def parse(cls, text: str) -> "DiveNumber":
        """Read a number in either letter case. The error names the part that is wrong."""
        try:
            return _read("".join(text.split()).upper())
        except ValueError as fault:
            raise BadInput(f"{text.strip()[:40]!r} is not a dive number: {fault}") from None

    def to_perform(self) -> "DiveNumber":
        """Return this number, or raise BadInput if it cannot be simulated."""
        if self.jump:
            raise BadInput(f"{self} is a jump, which can be scored but not yet performed")
        return self

    def __str__(self) -> str:
        digit = _DIGIT[self.group]
        if self.armstand:
            start = f"6{digit if self.half_somersaults else 0}"
        else:
            start = f"5{digit}" if self.half_twists else f"{digit}{self.flying:d}"
        return f"{start}{self.half_somersaults}{self.half_twists or ''}{self.position}"

    def __lt__(self, other: "DiveNumber") -> bool:
        return self.rank() < other.rank()

    def rank(self) -> tuple[str, int, int, Position]:
        """Return a sort key for the order of the rule book's table, where 1011 follows 109."""
        return str(self)[:2], self.half_somersaults, self.half_twists, self.position

    @property
    def armstand(self) -> bool:
        return self.group in _ARMSTAND.values()

    @property
    def jump(self) -> bool:
        """Whether it is a plain jump, 100 or 200: feet first, with no somersault."""
        return not self.half_somersaults and not self.armstand

    @property
    def head_first(self) -> bool:
        return self.half_somersaults % 2 != self.armstand

    @property
    def facing(self) -> int:
        """+1 if the chest faces the water (+x) at the start, else -1."""
        return 1 if self.group in (Group.FORWARD, Group.REVERSE, Group.ARMSTAND_BACK) else -1

    @property
    def direction(self) -> int:
        """Sign of the somersault about +y; +1 carries whatever is uppermost out over the water."""
        return -1 if self.group in (Group.REVERSE, Group.INWARD, Group.ARMSTAND_REVERSE) else 1

    @property
    def words(self) -> str:
        """The dive's name in words, such as "back 2½ somersaults with 1½ twists, pike"."""
        if self.jump:
            return f"{self.group} jump, {self.position.name.lower()}"
        halves = self.half_somersaults
        words = [self.group.value if halves else "armstand"]
        if self.flying:
            words.append("flying")
        if halves <= 1:
            words.append("half somersault" if self.armstand and halves else "dive")
        elif halves in _MULTIPLES:
            words.append(f"{_MULTIPLES[halves]} somersault")
        else:
            words.append("somersault" if halves == 2 else _turns(halves, "somersault"))
        if self.half_twists:
            words.append(f"with {_turns(self.half_twists, 'twist')}")
        return f"{' '.join(words)}, {self.position.name.lower()}"


def _turns(halves: int, noun: str) -> str:
    return f"{halves // 2 or ''}{'½' * (halves % 2)} {noun}{'s' * (halves > 2)}"


@lru_cache(2048)  # thousands of files hold the same few hundred numbers
def _read(code: str) -> DiveNumber:
    parts = re.fullmatch(r"([0-9]+)([A-Z]*)", code)
    if not parts:
        raise ValueError("it takes three or four digits and a position letter, such as 307C")
    digits, letter = parts.groups()
    if len(digits) not in (3, 4):
        raise ValueError(f"it needs three or four digits before the letter, not {len(digits)}")
    group, half_somersaults, half_twists, flying = _read_digits(digits)

    if not letter:
        raise ValueError(f"the position letter is missing; add {_POSITIONS}")
    if letter not in list(Position):
        raise ValueError(f"the position letter must be {_POSITIONS}, not {letter[:8]}")
    position = Position(letter)
    if position is Position.FREE and not half_twists:
        raise ValueError("position D (free) is only for twisting dives; use A, B or C")
    if position is Position.STRAIGHT and flying:
        raise ValueError("a flying dive's position is B (pike) or C (tuck), not A")
    return DiveNumber(group, half_somersaults, position, half_twists, flying)


def _read_digits(digits: str) -> tuple[Group, int, int, bool]:
    first, second, third, fourth = *digits[:3], digits[3:]
    if digits == "600":
        return Group.ARMSTAND_FORWARD, 0, 0, False
    if digits in ("100", "200"):
        return _STANDING[first], 0, 0, False

    if first in _STANDING:
        group = _STANDING[first]
        if second not in "01":
            raise ValueError(f"the second digit must be 0 (plain) or 1 (flying), not {second}")
    elif first == "5":
        if second not in _STANDING:
            raise ValueError(f"a twisting dive's second digit is its group, 1 to 4, not {second}")
        if not fourth:
            raise ValueError("a twisting dive needs a fourth digit, its half twists")
        group = _STANDING[second]
    elif first == "6":
        if second not in _ARMSTAND:
            raise ValueError(
                "an armstand's second digit must be 1 (forward), 2 (back) or 3 (reverse), "
                f"not {second}; only 600 has a 0 there"
            )
        group = _ARMSTAND[second]
    else:
        raise ValueError(f"the first digit is the group, 1 to 6, not {first}")

    if third == "0":
        raise ValueError(
            "the third digit counts half somersaults, and is 0 only in 100, 200 and 600"
        )
    if first in _STANDING:
        if fourth and third != "1":
            raise ValueError(
                f"the last two digits ask for {third}{fourth} half somersaults; "
                "a twisting dive starts with 5"
            )
        return group, int(third + fourth), 0, second == "1"
    if fourth == "0":
        raise ValueError("the fourth digit counts half twists, 1 to 9, not 0")
    return group, int(third), int(fourth or 0), False
