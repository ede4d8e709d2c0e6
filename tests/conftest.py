import signal
from pathlib import Path
from types import SimpleNamespace

import pytest

from divesim.game.cli import main


@pytest.fixture(autouse=True, scope="session")
def _session_home(tmp_path_factory):
    """Keeps fixtures of a wider scope than one test out of the user's own folders too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DIVESIM_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True, scope="session")
def _ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and tests need to press it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty DIVESIM_HOME for each test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("DIVESIM_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """Reference data and outside tools, kept beside the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("there is no shared folder beside the repository")
    return folder


@pytest.fixture
def divesim(monkeypatch, capsys):
    """Runs the command in this process, and gives its exit status and what it printed."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["divesim", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ended.value.code, out=out, err=err)

    return run
