"""`score` and `difficulty`, with what real meets put on a score sheet."""

import json

import pytest

from divesim.game.content import BUILT_IN


@pytest.mark.parametrize(
    ("arguments", "score"),
    [
        ("101C 5 5 5 --from 1m", 18.00),
        ("101C 0 10 5 --from 1m", 18.00),  # all three count
        ("101C 6,0 4,5 5,0 5,0 5,0 --from 3m", 21.00),
        ("101C 6 4½ 5 5 5 --from 3m", 21.00),
        ("101C ½ 0½ 9½ --from 3m", 14.70),
        ("101C 5 5 5 --difficulty 2,1", 31.50),
        ("101C 5 5 5 --difficulty 2½", 37.50),
        ("100A 5 5 5 5 5 --from 1m", 15.00),
        ("200c 5 5 5 --difficulty 0,8", 12.00),
        ("626C 5 4 3.5 3.5 3.5 4 4.5 --from 10m --balk", 18.15),  # a published result
        ("101C 0,5 1½ 3 --from 1m --balk", 1.20),  # no mark goes below 0
        ("103B 8 8 8 8 8 8 8 8 8 --difficulty 2 --balk", 36.00),
    ],
)
def test_scores(divesim, arguments, score):
    run = divesim("score", *arguments.split(), "--json")
    assert (run.status, json.loads(run.out)["score"]) == (0, score)
    assert f"= {score:.2f}" in divesim("score", *arguments.split()).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score 101C 5 5 5 5", "3, 5 or 7 marks, not 4"),
        ("score 101C 5 5 five", "a mark is a number such as 2.5, 2,5 or 2½, not 'five'"),
        ("score 101C 5 5 5,5,5", "not '5,5,5'"),
        ("score 101C 5 5 4.5½", "not '4.5½'"),
        ("score 101C 5 5 1_0", "not '1_0'"),
        ("score 101C 5 5 7,8", "in halves"),
        ("score 101C 5 5 11 --balk", "from 0 to 10"),
        ("score 101C 5 5 1.2 --balk", "in halves"),
        ("score 101C 5 5 5 --difficulty hard", "--difficulty is a number"),
        ("score 101C 5 5 5 --difficulty 0", "above 0"),
        ("score 100D 5 5 5", "only for twisting"),
        ("score 300A 5 5 5", "only in 100, 200 and 600"),
        ("difficulty 109A --from 10m", "not in the table, which has 109B and 109C"),
        ("difficulty 307C-3m 307C-10m --json", "307C from two heights"),
    ],
)
def test_bad_input_gets_one_message(divesim, arguments, message):
    run = divesim(*arguments.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err and len(run.err.splitlines()) == 1


def test_a_height_may_have_a_decimal_comma(divesim):
    run = divesim("difficulty", "401B", "--from", "7,5", "--json")
    assert (json.loads(run.out), run.err) == ({"401B": 1.4}, "")


def test_every_jump_counts_1(divesim):
    jumps = [f"{digits}{letter}" for digits in (100, 200) for letter in "ABC"]
    assert json.loads(divesim("difficulty", *jumps, "--json").out) == dict.fromkeys(jumps, 1.0)
    assert "1.0  back jump, tuck" in divesim("difficulty", "200C", "--from", "3m").out


@pytest.mark.parametrize(
    "arguments",
    ["simulate 100A", "solve 200C", "export 100b -o a.csv", "new dive 100A", "simulate jump.toml"],
)
def test_a_jump_cannot_be_performed(divesim, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "jump.toml").write_text('number = "100A"\n')
    run = divesim(*arguments.split())
    assert run.status == 2 and "can be scored but not yet performed" in run.err


def test_an_assumed_height_is_named(divesim):
    run = divesim("score", "101B", 7, 7, 7, 7, 7)
    assert run.out == "101B from 10m: (7 + 7 + 7) × 1.5 = 31.50\n"
    assert "10m is assumed" in run.err
    assert divesim("score", "101B-10m", 7, 7, 7).err == ""


def test_one_height_is_assumed_for_all_numbers(divesim):
    assert "3m is assumed" in divesim("difficulty", "101C").err
    run = divesim("difficulty", "101C", "101B", "--json")
    assert json.loads(run.out) == {"101C": 1.4, "101B": 1.5}
    assert "10m is assumed" in run.err
    rows = json.loads(divesim("difficulty", "101C", "101B", "307C-3m", "--details").out)
    places = [(row["from"], row["from_is_assumed"]) for row in rows]
    assert places == [("10m", True), ("10m", True), ("3m", False)]


@pytest.mark.parametrize(
    ("number", "place", "instead"),
    [
        ("5333B", "1m", "which has 5333D)"),
        ("5251D", "10m", "which has 5251B and 5251C)"),
        ("105A", "1m", "which has 105B and 105C)"),
        ("5227B", "5m", "which has 5227D only from other heights)"),
        ("5133B", "3m", "not in the table)"),  # in no position; its like are all free
    ],
)
def test_a_position_that_is_not_offered_gets_an_estimate(divesim, number, place, instead):
    for command in (("difficulty", number), ("score", number, 5, 5, 5)):
        for said in (
            divesim(*command, "--from", place).out,
            divesim(*command, "--from", place, "--json").err,
        ):
            assert "an estimate" in said and instead in said


def test_details_tell_an_estimate_from_a_listed_value(divesim):
    asked = ("difficulty", "5255D", "5255B", "5133D", "100A", "--from", "3m")
    rows = json.loads(divesim(*asked, "--details").out)
    assert [(row["difficulty_source"], row["difficulty_is_estimate"]) for row in rows] == [
        ("formula", True),
        ("table", False),
        ("formula", False),
        ("jump", False),
    ]
    assert rows[0]["listed"] == ["5255B", "5255C"]
    plain = {row["number"]: row["difficulty"] for row in rows}
    assert json.loads(divesim(*asked, "--json").out) == plain


def test_details_only_add_to_a_scores_json(divesim):
    asked = ("score", "5255D", 5, 5, 5, "--from", "10m")
    plain, more = (json.loads(divesim(*asked, option).out) for option in ("--json", "--details"))
    assert list(plain) == ["number", "from", "difficulty", "counted", "score"]
    assert more["difficulty_is_estimate"] and more | plain == more
    fixed = json.loads(divesim(*asked, "--difficulty", 2, "--details").out)
    assert (fixed["difficulty_source"], fixed["difficulty_is_estimate"]) == ("given", False)


def test_a_report_calls_such_a_position_an_estimate(divesim, tmp_path):
    path = tmp_path / "mine.toml"
    text = (BUILT_IN / "dives" / "5251B-10m.toml").read_text("utf-8")
    path.write_text(text.replace('"5251B"', '"5251D"'), "utf-8")
    assert (
        "about 2.2 (not in the table, which has 5251B and 5251C)" in divesim("simulate", path).out
    )
