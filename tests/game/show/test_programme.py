"""Show files, and the check before a show."""

import json

import pytest
from PIL import Image

from divesim.engine.runtime.errors import BadInput
from divesim.game.content import BUILT_IN
from divesim.game.dives.library import Library
from divesim.game.rules.scoring import counted
from divesim.game.show.programme import prepare
from divesim.game.show.spec import Show


def edit(club, old, new):
    path = club / "shows" / "club.toml"
    text = path.read_text("utf-8").replace(old, new, 1)
    path.write_text(text, "utf-8")
    return f"{path}:{text[: text.index(new.strip().splitlines()[-1])].count(chr(10)) + 1}:"


def test_three_shows_ship_and_each_of_their_dives_has_a_technique(divesim):
    shows = json.loads(divesim("list", "shows", "--json").out)
    assert {show["name"] for show in shows} == {"highlights", "final", "explainer"}
    library = Library()
    for path in [*BUILT_IN.glob("shows/*.toml"), BUILT_IN / "starters" / "show.toml"]:
        show = library.files(Show).read(path)
        assert not list(show.broken_references(library, path))
        dives = [(name, None) for name in show.visitors.dives]
        for at, round_ in enumerate(show.rounds):
            for _, slot in show.order(at):
                dives.append((slot.dive, slot.place or round_.place))
                states = {state.name for state in library.dive(*dives[-1]).states}
                assert {each.at for each in slot.captions} <= {"title", "takeoff", "entry", *states}
        pool = library.pool(show.pool)
        assert all(library.dive(*each).suits(library.diver(), pool) for each in set(dives))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('pool = "tub"', 'pool = "tib"', "did you mean tub"),
        ('["mine"]', '["mien"]', "no dive named 'mien'"),
        ('"Μπλε"', '"Rød" ', "given twice"),
        ("synchronised = true", "judges = 9", "9 or 11 with synchronised"),
        ("synchronised = true", "difficulty = 20", "difficulty"),
        ('["mine"]', '["100A"]', "can be scored but not yet performed"),
        ("replay_speed = 1", 'logo = "club.png"', "no file 'club.png'"),
        ("synchronised = true", 'dive = [{ by = "Rod", dive = "101A" }]', "no competitor"),
    ],
)
def test_a_fault_in_the_show_is_named_with_its_line(divesim, club, old, new, message):
    place = edit(club, old, new + " # here")
    for command in (("check", "club"), ("show", "club", "--check")):
        run = divesim(*command)
        assert run.status == 2 and place in run.err and message in run.err


def test_a_letter_that_no_font_has_is_reported_before_the_start(divesim, club):
    place = edit(club, "Μπλε", "\U0010fff0")
    run = divesim("show", "club", "--check")
    assert run.status == 2 and place in run.err and "no font" in run.err


def test_a_broken_dive_file_is_left_out(club, caplog):
    (club / "dives" / "mine.toml").write_text("extends = \n")
    Image.new("P", (3000, 500)).save(club / "shows" / "club.png")
    edit(club, "replay_speed = 1", 'logo = "club.png"')
    programme = prepare(Library(), "club", visitors=False)
    assert [turn.name for turn in programme.turns] == ["Rød", "Rød"] and programme.left_out == 1
    assert "mine is left out" in caplog.text and "mine.toml:1:" in caplog.text
    assert programme.logo.size == (1024, 171)


def test_a_round_can_fix_the_difficulty_and_have_three_judges(club, on_air):
    edit(club, "synchronised = true", "synchronised = true\ndifficulty = 2")
    edit(club, 'name = "Alone"', 'name = "Alone"\njudges = 3')
    edit(club, 'visitors.dives = ["305C-10m"]', "visitors.welcome = true")
    programme = prepare(Library(), "club")
    assert [turn.difficulty_text for turn in programme.turns] == ["1.8", "1.8", "2.0"]
    assert [turn.difficulty_text for turn in programme.choices] == ["1.8"]
    for played, judges, factor in ((0, 3, 1.8), (2, 11, 0.6 * 2)):
        broadcast, record = on_air(played=played, show=programme)
        while not record.scores:
            broadcast.frame(0.5)
        result = broadcast.presenter.scene.result(0)
        assert len(result.marks) == judges
        assert result.score == pytest.approx(sum(counted(result.marks)) * factor) and result.score


def test_an_estimated_difficulty_is_shown_as_one(club, caplog):
    text = (BUILT_IN / "dives" / "5251B-10m.toml").read_text("utf-8")
    (club / "dives" / "mine.toml").write_text(text.replace('"5251B"', '"5251D"'), "utf-8")
    programme = prepare(Library(), "club", visitors=False)
    assert programme.turns[1].difficulty_text == "≈2.2"
    assert "mine is an estimate: not in the table, which has 5251B and 5251C" in caplog.text


def test_a_logo_is_opened_only_as_a_png_or_a_jpeg(club):
    Image.new("RGB", (8, 8)).save(club / "shows" / "club.png", "TIFF")
    edit(club, "replay_speed = 1", 'logo = "club.png"')
    with pytest.raises(BadInput, match="not a PNG or JPEG"):
        prepare(Library(), "club", visitors=False)


def test_rounds_are_counted_from_wherever_the_show_stands(programme):
    assert [programme.after_rounds(0, rounds) for rounds in range(1, 6)] == [2, 3, 5, 6, 8]
    assert [programme.after_rounds(1, rounds) for rounds in range(1, 4)] == [2, 3, 5]
