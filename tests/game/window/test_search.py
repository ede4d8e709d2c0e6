import pytest

from divesim.game.dives.library import Library
from divesim.game.window import search


@pytest.fixture(scope="module")
def rows():
    return search.catalogue(Library())


@pytest.mark.parametrize("query", ["403b 3m", " 403B  3 M", "inward pike 1.5 3m", "403B-3m"])
def test_a_dive_is_found_as_people_type_it(rows, query):
    assert search.matching(rows, query)[0].name == "403B-3m"


def test_divers_and_pools_are_found_too(rows):
    assert {row.kind for row in search.matching(rows, "default")} == {"diver", "pool"}
    assert search.matching(rows, "") == rows


def test_a_number_offers_its_files_and_then_each_place_that_has_none(rows):
    filed = [row for row in rows if row.name in ("403B-3m", "403B-10m")]
    found = search.matching(filed, "403b")
    assert [row.name[5:] for row in found] == ["10m", "3m", "7.5m", "5m", "1m"]
    assert [row.detail.startswith("Solve") for row in found] == [False] * 2 + [True] * 3
    assert [row.name for row in search.matching([], "613B")] == ["613B-10m", "613B-7.5m", "613B-5m"]


def test_a_wrong_number_is_explained(rows):
    assert not search.matching(rows, "403D")
    assert "only for twisting dives" in search.why_nothing("403D")
