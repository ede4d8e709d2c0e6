import csv
from collections import Counter
from itertools import product

import pytest

from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.place import PLACES, place_named
from divesim.game.rules.difficulty import Difficulty, by_formula, difficulty, table_rows
from divesim.game.rules.number import DiveNumber


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.mark.parametrize(
    ("number", "place", "expected"),
    [
        ("307C", "10m", Difficulty(3.4, "table")),
        ("307C", "3m", Difficulty(3.5, "table")),
        ("5133D", "3m", Difficulty(2.3, "formula")),  # unlisted: 1.5 + 0 + 0.8 + 0
        ("5132B", "10m", Difficulty(2.2, "formula", True)),  # 1.5 + 0.1 + 0.6 + 0; only D is listed
        ("613B", "10m", Difficulty(2.2, "formula", True)),  # unlisted: 1.5 + 0.3 + 0.2? + 0.2?
        ("109C", "5m", None),
        ("1013C", "10m", None),
        ("612B", "3m", None),
    ],
)
def test_worked_examples(number, place, expected):
    assert difficulty(DiveNumber.parse(number), place_named(place)) == expected


def test_every_row_of_the_reference_table_matches(shared):
    table = {
        (DiveNumber.parse(row["number"] + row["position"]), place_named(row["height_m"])): row
        for row in rows(shared / "reference" / "dive_table.csv")
    }
    assert Counter(table_rows()) == Counter(table.keys())
    for dive, row in table.items():
        assert difficulty(*dive) == Difficulty(float(row["dd"]), "table")
        computed = by_formula(*dive)
        assert (str(computed.value) if computed else "") == row["formula_dd"]


def test_the_formula_matches_the_reference_cells_for_unlisted_dives_too(shared):
    cells = {}
    for row in rows(shared / "reference" / "difficulty_formula.csv"):
        for halves in range(int(row["half_somersaults_min"]), int(row["half_somersaults_max"]) + 1):
            cells.setdefault((row["apparatus"], halves), []).append(row)

    def expected(number, place):
        wanted = {
            "height_m": [place.name.removesuffix("m")],
            "direction": [number.group.replace(" ", "_")],
            "position": [number.position, "fly" if number.flying else "*"],
            "half_twists": [str(number.half_twists)],
        }
        apparatus = "springboard" if place.springboard else "platform"
        used = [
            row
            for row in cells.get((apparatus, number.half_somersaults), [])
            if all(row[key] == "*" or row[key] in values for key, values in wanted.items())
        ]
        twisting = number.half_twists > 0
        needed = (
            "AB"
            + "B" * number.flying
            + "C" * twisting
            + "D" * (not twisting or not number.armstand)
        )
        if "".join(sorted(row["component"] for row in used)).rstrip("E") != needed:
            return None
        value = round(sum(float(row["value"]) for row in used), 1)
        return Difficulty(value, "formula", any(row["status"] == "unverified" for row in used))

    checked = 0
    for digits, letter in product(range(100, 6400), "ABCD"):
        try:
            number = DiveNumber.parse(f"{digits}{letter}")
        except BadInput:
            continue
        for place in PLACES.values():
            assert by_formula(number, place) == expected(number, place), (number, place)
            checked += 1
    assert checked > 10_000
