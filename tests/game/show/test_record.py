from divesim.game.show.record import Record


def test_equal_totals_share_a_rank():
    record = Record(scores={"A": [10.1, 20.2], "B": [40], "C": [30.3], "D": [1]})
    assert [(rank, name) for rank, name, _ in record.standings()] == [
        (1, "B"), (2, "A"), (2, "C"), (4, "D"),
    ]  # fmt: skip


def test_standings_last_for_one_programme_and_best_scores_for_one_day(tmp_path):
    record = Record.load(path := tmp_path / "show.json")
    record.resume("one")
    record.advance("Türkiye", 70)
    for score in (30, 0, 50):
        record.add_visitor("105B", score)

    (replay := Record.load(path)).resume("one")
    assert (replay.played, replay.scores) == (1, {"Türkiye": [70]})
    replay.resume("another")
    assert not replay.scores and [best.visitor for best in replay.todays_best()] == [3, 1]
    replay.day = "2000-01-01"
    assert replay.todays_best() == []


def test_a_damaged_file_or_an_unwritable_folder_stops_nothing(tmp_path, caplog):
    (path := tmp_path / "show.json").write_text('{"played": ')
    assert Record.load(path).played == 0 and "start afresh" in caplog.text
    Record.load(path / "show.json").advance("A", 1)
    assert "cannot write" in caplog.text
