import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from divesim.engine.runtime.errors import BadInput, Failure
from divesim.engine.runtime.files import ABANDONED, guarding, name_of, readable, replacing

pytestmark = pytest.mark.windows

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def write(path, text="new"):
    with replacing(path) as temporary:
        temporary.write_text(text)


def test_the_target_appears_only_when_whole(tmp_path):
    target = tmp_path / "new" / "folder" / "dive.mp4"
    with replacing(target) as temporary:
        temporary.write_text("new")
        assert (temporary.parent, temporary.suffix) == (target.parent, ".mp4")
        assert not target.exists()
    assert target.read_text() == "new"
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize(
    ("raised", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), Failure)],
)
def test_an_interrupted_write_keeps_the_old_file(tmp_path, raised, seen):
    target = tmp_path / "dive.toml"
    target.write_text("old")
    with pytest.raises(seen), replacing(target) as temporary:
        temporary.write_text("half")
        raise raised
    assert target.read_text() == "old"
    assert list(tmp_path.iterdir()) == [target]


def test_an_impossible_target_is_bad_input(tmp_path):
    write(tmp_path / "file")
    with pytest.raises(BadInput, match="it is a folder"):
        write(tmp_path)
    with pytest.raises(BadInput, match="not a folder"):
        write(tmp_path / "file" / "dive.png")


@posix
def test_permissions_are_those_of_a_plain_write(tmp_path):
    plain, target = tmp_path / "plain", tmp_path / "target"
    plain.touch()
    write(target)
    assert target.stat().st_mode == plain.stat().st_mode
    target.chmod(0o640)
    write(target)
    assert target.stat().st_mode & 0o777 == 0o640


@posix
def test_a_link_is_written_through_and_a_pipe_is_left_alone(tmp_path):
    real, link, pipe = tmp_path / "real", tmp_path / "link", tmp_path / "pipe"
    link.symlink_to(real)
    write(link)
    assert link.is_symlink() and real.read_text() == "new"
    os.mkfifo(pipe)
    with pytest.raises(BadInput, match="not an ordinary file"):
        write(pipe)
    with pytest.raises(OSError, match="not an ordinary file"):
        readable(pipe, 1024)


def test_a_read_only_file_is_kept(tmp_path, monkeypatch):
    write(target := tmp_path / "dive.toml", "old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # a mode would not stop root
    with pytest.raises(BadInput, match="read-only"):
        write(target)
    assert target.read_text() == "old"


def test_a_name_is_plain_text_whatever_the_files_is(tmp_path):
    assert name_of(tmp_path / "Zo\udcc3\udcab \udcff\x1b.bvh") == "Zoë \ufffd\\x1b"


@pytest.mark.parametrize("spelling", ["in", "./in", "missing/../in", "hard", "soft"])
def test_a_file_that_was_read_is_not_replaced_under_any_name(tmp_path, monkeypatch, spelling):
    monkeypatch.chdir(tmp_path)
    write(source := tmp_path / "in", "old")
    if spelling == "hard":
        Path(spelling).hardlink_to(source)
    if spelling == "soft":
        if os.name != "posix":
            pytest.skip("needs symbolic links")
        Path(spelling).symlink_to(source)
    with guarding(), pytest.raises(BadInput, match="one of the input files"):
        with guarding():
            readable(source, 10)
        write(Path(spelling))
    with guarding(Path(spelling)), pytest.raises(BadInput, match="one of the input files"):
        readable(source, 10)
    assert source.read_text() == "old"


def test_what_was_read_is_forgotten_after_the_block_and_a_cache_may_be_renewed(tmp_path):
    write(path := tmp_path / "in", "old")
    with guarding() as inputs:
        readable(path, 10)
        with replacing(path, cache=True) as temporary:
            temporary.write_text("renewed")
    assert inputs == {path} and path.read_text() == "renewed"
    write(path)
    assert path.read_text() == "new"


def test_a_finished_file_that_cannot_take_its_name_is_kept_under_another(tmp_path, monkeypatch):
    def held_open(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    write(target := tmp_path / "dive.mp4", "old")
    monkeypatch.setattr(Path, "replace", held_open)
    for kept in ("dive-2.mp4", "dive-3.mp4"):
        with pytest.raises(Failure, match=f"Access is denied; the result is kept as .*{kept}"):
            write(target, kept)
    with pytest.raises(Failure, match=r"denied$"), replacing(target, cache=True):
        pass
    found = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert found == {"dive.mp4": "old", "dive-2.mp4": "dive-2.mp4", "dive-3.mp4": "dive-3.mp4"}


def test_a_partial_file_is_cleared_once_its_writer_has_died(tmp_path):
    script = (
        "import os, sys, pathlib, divesim.engine.runtime.files\n"
        "with divesim.engine.runtime.files.replacing(pathlib.Path(sys.argv[1])):\n"
        "    print(flush=True); input(); os._exit(1)"
    )
    command = [sys.executable, "-c", script, tmp_path / "film.mp4"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        (partial,) = tmp_path.iterdir()
        os.utime(partial, (0, 0))
        write(tmp_path / "other")
        assert partial.exists()
        writer.communicate(b"\n")
    write(tmp_path / "other")
    assert not partial.exists()


def test_another_machines_partial_file_is_cleared_only_when_old(tmp_path):
    fresh, old = (tmp_path / f".partial-00000000-1-{digit * 12}.mp4" for digit in "ab")
    users = tmp_path / ".partial-notes.txt"
    for path, age in ((fresh, 60), (old, 2 * ABANDONED), (users, 2 * ABANDONED)):
        path.touch()
        os.utime(path, (time.time() - age,) * 2)
    write(tmp_path / "other")
    assert fresh.exists() and users.exists() and not old.exists()
