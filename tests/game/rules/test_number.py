import runpy
from contextlib import suppress

import pytest

from divesim.engine.runtime.errors import BadInput
from divesim.game.rules.number import DiveNumber

parse = DiveNumber.parse


@pytest.fixture(scope="module")
def accepted():
    numbers = {}
    for text in (f"{digits}{letter}" for digits in range(10_000) for letter in "ABCD"):
        with suppress(BadInput):
            numbers[text] = parse(text)
    return numbers


@pytest.mark.parametrize(
    ("text", "words", "head_first"),
    [
        ("101A", "forward dive, straight", True),
        ("200B", "back jump, pike", False),
        ("402C", "inward somersault, tuck", False),
        ("113B", "forward flying 1½ somersaults, pike", True),
        ("1011C", "forward 5½ somersaults, tuck", True),
        ("5111A", "forward dive with ½ twist, straight", True),
        ("5253B", "back 2½ somersaults with 1½ twists, pike", True),
        ("600A", "armstand dive, straight", True),
        ("631C", "armstand reverse half somersault, tuck", False),
        ("6243D", "armstand back double somersault with 1½ twists, free", True),
    ],
)
def test_names(text, words, head_first):
    assert (parse(text).words, parse(text).head_first) == (words, head_first)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("707B", "first digit .* not 7"),
        ("10B", "three or four digits .* not 2"),
        ("403E", "position letter .* not E"),
        ("403", "letter is missing"),
        ("123B", "second digit .* not 2"),
        ("300A", "third digit"),
        ("110B", "third digit"),
        ("1003B", "third digit"),
        ("1032B", "twisting dive starts with 5"),
        ("103D", "only for twisting"),
        ("113A", "flying"),
        ("513D", "fourth digit"),
        ("5130D", "fourth digit"),
        ("5532D", "second digit .* not 5"),
        ("601A", "second digit"),
        ("642B", "second digit .* not 4"),
        ("", "such as 307C"),
        ("²07C", "such as 307C"),
    ],
)
def test_an_impossible_number_names_the_wrong_part(text, part):
    with pytest.raises(BadInput, match=part):
        parse(text)


def test_case_and_spaces_do_not_matter():
    assert {parse(" 307 c\n"), parse("307C")} == {parse("307c")}


def test_numbers_sort_as_in_the_table():
    table = ["101A", "101B", "109C", "1011C", "112B", "201A", "5111A", "600A", "612B", "6122D"]
    assert [str(number) for number in sorted(map(parse, reversed(table)))] == table


def test_every_number_spells_itself_and_has_its_own_name(accepted):
    assert all(str(number) == text for text, number in accepted.items())
    assert len({number.words for number in accepted.values()}) == len(accepted)


def test_the_referee_reads_every_number_the_same_way(accepted, shared):
    referee = runpy.run_path(str(shared / "tools" / "referee.py"))
    for text, ours in accepted.items():
        theirs = referee["Dive"].parse(text)
        for name in ("half_somersaults", "half_twists", "position", "flying", "armstand"):
            assert getattr(ours, name) == getattr(theirs, name)
        facing, direction = referee["GROUPS"][theirs.group]
        assert facing in (0, ours.facing) and direction == ours.direction
