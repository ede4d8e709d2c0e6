"""Saving in the background."""

import threading
from types import SimpleNamespace

from divesim.game.window import files
from divesim.game.window.background import Background


def test_a_slow_save_cannot_overwrite_a_later_one(monkeypatch, tmp_path):
    path, background, go_on = tmp_path / "dive.csv", Background(), threading.Event()
    monkeypatch.setattr(files, "FileDialog", lambda title, folder, suffixes, then, name: then)
    ui = SimpleNamespace(
        ask=lambda then: then(path),
        settings=SimpleNamespace(folder=tmp_path),
        viewer=SimpleNamespace(background=background, name="dive"),
    )
    files.save_as(ui, "a table", [".csv"], lambda to: go_on.wait(10) and to.write_text("first"))
    files.save_as(ui, "a table", [".csv"], lambda to: to.write_text("second"))
    assert "still being saved" in background.trouble
    assert not path.exists()
    go_on.set()
    background.close()
    assert path.read_text() == "first"
