"""The set-up script, with a recorder in place of the programs that it starts, or a real pip."""

import ast
import http.server
import importlib.metadata
import importlib.util
import os
import shutil
import sys
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")


def load(folder):
    spec = importlib.util.spec_from_file_location("run", folder / "run.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    return script


class Machine:
    """A copy of run.py on a Debian machine that has everything but the environment."""

    def __init__(self, folder, patch):
        for name in ("run.py", "pyproject.toml"):
            shutil.copy(ROOT / name, folder)
        self.script = load(folder)
        self.missing, self.user, self.pip = set(), 0, lambda: 0
        patch.chdir(folder)
        patch.setattr(self.script, "hand_over", self.call)
        patch.setattr("subprocess.call", self.call)
        patch.setattr("shutil.which", lambda name: name not in self.missing)
        patch.setattr("ctypes.util.find_library", lambda name: name not in self.missing)
        patch.setattr("importlib.util.find_spec", lambda name: name not in self.missing)
        patch.setattr(os, "geteuid", lambda: self.user, raising=False)

    def call(self, command, **_):
        self.commands.append(" ".join(map(str, command)))
        if "venv" in command:
            self.script.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            self.script.PYTHON.touch()
        return self.pip() if "pip" in command else 0

    def run(self, *arguments):
        self.commands = []
        assert self.script.main(list(arguments)) == 0
        return "\n".join(self.commands)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    return Machine(tmp_path, monkeypatch)


def test_it_installs_once_and_again_when_the_project_changes(machine, tmp_path):
    first = machine.run("list", "dives")
    assert "-m venv" in first and "pip install" in first and "[dev" not in first
    assert machine.run("list", "dives").endswith("-m divesim list dives")
    assert len(machine.commands) == 1

    with (tmp_path / "pyproject.toml").open("a") as file:
        file.write("# changed\n")
    again = machine.run("list", "dives")
    assert "pip install" in again and "-m venv" not in again


def test_tests_add_the_extras_which_then_serve_everything(machine):
    machine.run("list")
    commands = machine.run("test", "-k", "water")
    assert "[dev,cluster,gym]" in commands and commands.endswith("-m pytest -k water")
    assert "pip" not in machine.run("list") + machine.run("test")


def test_an_interrupted_install_starts_afresh(machine):
    def interrupt():
        raise KeyboardInterrupt

    machine.pip = interrupt
    with pytest.raises(KeyboardInterrupt):
        machine.run("list")
    machine.pip = lambda: 0
    assert "-m venv --clear" in machine.run("list")


def test_a_failed_install_is_tried_again(machine):
    machine.pip = lambda: 1
    with pytest.raises(SystemExit, match="install failed"):
        machine.run("list")
    machine.pip = lambda: 0
    assert "pip install" in machine.run("list")


def test_an_old_python_is_explained(machine):
    machine.script.OLDEST_PYTHON = (4, 0)
    with pytest.raises(SystemExit, match=r"needs Python 4\.0 or later, and this is 3\."):
        machine.run()
    ast.parse((ROOT / "run.py").read_bytes(), feature_version=(3, 7))  # or it never gets that far


@linux
def test_root_installs_only_what_the_command_needs(machine):
    machine.missing = {"GLU", "Xvfb"}
    assert "apt-get" not in machine.run("simulate", "307C")
    drawing = machine.run("view", "307C")
    assert "libglu1-mesa" in drawing and "xvfb" not in drawing
    assert "xvfb" in machine.run("test")


@linux
def test_other_users_get_the_command_and_carry_on(machine, capsys):
    machine.missing, machine.user = {"GLU"}, 1000
    commands = machine.run("view", "307C")
    assert "apt-get" not in commands and commands.endswith("view 307C")
    assert "sudo apt-get install -y --no-install-recommends libglu1-mesa" in capsys.readouterr().err
    machine.missing.add("apt-get")
    machine.run("view", "307C")
    assert "sudo dnf install -y mesa-libGLU" in capsys.readouterr().err


@linux
def test_a_missing_venv_module_is_explained(machine, capsys):
    machine.missing, machine.user = {"ensurepip"}, 1000
    with pytest.raises(SystemExit):
        machine.run("list")
    assert f"python3.{sys.version_info.minor}-venv" in capsys.readouterr().err


@linux
def test_with_no_display_it_films_the_dive_under_a_free_name(
    machine, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("DISPLAY", ":0")
    assert machine.run().endswith("-m divesim")
    monkeypatch.delenv("DISPLAY")
    (tmp_path / "307C.mp4").touch()
    film = tmp_path / "307C-2.mp4"
    assert machine.run().endswith(f"render 307C -o {film}")
    assert str(film) in capsys.readouterr().out


class Index(http.server.BaseHTTPRequestHandler):
    """A package index that lists its server's `files`, or answers with its error `status`."""

    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.status is None:  # the connection drops
            return
        self.send_response(self.server.status)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        links = (f'<a href="/files/{name}">{name}</a>' for name in self.server.files)
        self.wfile.write(f"<!DOCTYPE html>{''.join(links)}".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def index(monkeypatch):
    """Points the real pip at an index of the test's own, and lets it install nothing."""
    server = http.server.HTTPServer(("127.0.0.1", 0), Index)
    server.status, server.files, server.asked = 200, [], []
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()


def install_from_the_index():
    script = load(ROOT)
    script.PYTHON = sys.executable
    options = "--dry-run", "--ignore-installed", "--no-cache-dir", "--retries=0"
    return script.pip_install(*options, "imgui-bundle>=1.93")


SOURCE = "imgui_bundle-1.93.0.tar.gz"
FOREIGN_WHEEL = "imgui_bundle-1.93.0-cp311-cp311-linux_sparc.whl"
OLD_WHEEL = "imgui_bundle-1.0.0-py3-none-any.whl"


@pytest.mark.parametrize("files", [[SOURCE], [FOREIGN_WHEEL], [OLD_WHEEL, FOREIGN_WHEEL, SOURCE]])
def test_a_system_with_no_wheel_is_told_in_one_sentence(index, files, monkeypatch, capfd):
    monkeypatch.setattr("platform.mac_ver", lambda: ("13.6", (), ""))
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    monkeypatch.setattr("platform.python_version", lambda: "3.12.1")
    index.files = files
    assert install_from_the_index() == (
        "DiveSim cannot be installed for Python 3.12.1 on macOS 13.6 (x86_64), because the "
        "library imgui-bundle has no ready-made build (wheel) for it."
    )
    assert capfd.readouterr() == ("", "")
    assert index.asked == ["/imgui-bundle/"]  # and not the source, so nothing was compiled


@pytest.mark.parametrize("status", [None, 503, 403, 200])
def test_an_index_that_is_down_or_empty_is_not_blamed_on_the_system(index, status, capfd):
    index.status = status
    assert "Run this again" in install_from_the_index()
    assert "imgui-bundle" in capfd.readouterr().err


def test_the_libraries_that_must_be_wheels_are_ones_that_are_used():
    for name in load(ROOT).WHEELS_ONLY.split(","):
        assert "Root-Is-Purelib: false" in importlib.metadata.distribution(name).read_text("WHEEL")
