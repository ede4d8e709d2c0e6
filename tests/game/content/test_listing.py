"""A list shows what the files hold now, though parents are kept parsed."""

import json
import os

import pytest

DIVE = 'number = "{}"\nfrom = "5m"\n[[state]]\nname = "Stance"\nblend = {}\n'


@pytest.fixture
def dives(tmp_path, monkeypatch):
    monkeypatch.setattr("divesim.game.content.finder.BUILT_IN", tmp_path / "none")
    (folder := tmp_path / "mod" / "dives").mkdir(parents=True)
    (folder / "parent.toml").write_text(DIVE.format("101A", 1))
    (folder / "heir.toml").write_text('extends = "parent"')
    return folder


@pytest.fixture
def listed(divesim, dives):
    def run():
        result = divesim("list", "dives", "--json", "--content", dives.parent)
        assert result.status == 0
        return {row["name"]: row["number"] for row in json.loads(result.out)}

    assert run() == {"heir": "101A", "parent": "101A"}
    return run


def overwrite(path, text):
    """With the same size and time, as a quick save or an unpacked archive can."""
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def test_an_edit_shows_in_the_file_and_in_its_heir(listed, dives, divesim):
    assert "from 5m" in divesim("difficulty", "101A", "--content", dives.parent).out
    overwrite(dives / "parent.toml", DIVE.format("201B", 1))
    assert listed() == {"heir": "201B", "parent": "201B"}
    assert "from 10m" in divesim("difficulty", "101A", "--content", dives.parent).out
    assert "from 5m" in divesim("difficulty", "201B", "--content", dives.parent).out


def test_a_broken_technique_warns_every_time(listed, dives, caplog):
    overwrite(dives / "parent.toml", DIVE.format("101A", "x"))
    for _ in range(2):
        caplog.clear()
        assert listed() == {}
        assert "parent.toml:5:" in caplog.text


def test_an_heir_follows_files_that_come_and_go(listed, dives):
    (dives / "parent.toml").rename(dives / "other.toml")
    assert listed() == {"other": "101A"}
