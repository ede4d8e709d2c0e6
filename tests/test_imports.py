"""Which parts may import which. docs/architecture.md gives the rules in words."""

import ast
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OPENGL = ("moderngl", "glcontext", "pyglet", "OpenGL", "imgui_bundle")
ON_TOP = ("divesim.game.window", "divesim.game.show", "divesim.game.bench", "divesim.game.cli")
DRAWING = (
    "divesim.engine.render",
    "divesim.engine.window",
    "divesim.game.rendering.picture",
    "divesim.game.rendering.film",
)
# What is imported, and the only parts that may import it.
RULES = {
    ("game",): ("game",),
    OPENGL: (
        "divesim.engine.render",
        "divesim.engine.window",
        "divesim.game.window",
        "divesim.game.show.screen",
    ),
    DRAWING: (*DRAWING, *ON_TOP),
    ON_TOP: (*ON_TOP, "divesim.game.__main__"),
}


def within(name, parts):
    return any(f"{name}.".startswith(f"{part}.") for part in parts)


@cache
def named_in(path):
    """All that a file imports, inside functions too."""
    names = set()
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path}: a relative import would escape these rules"
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def loaded_by(*arguments):
    """The top-level packages that a fresh Python loads for a command."""
    command = [sys.executable, "-X", "importtime", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-2000:]
    lines = (line for line in done.stderr.splitlines() if line.startswith("import time:"))
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


@pytest.mark.parametrize("guarded", RULES, ids=lambda parts: parts[0])
def test_only_the_parts_that_are_allowed_to_import_it(guarded):
    importers = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for folder in ("engine", "game")
        for path in (ROOT / folder).rglob("*.py")
        if any(within(name, guarded) for name in named_in(path))
    ]
    assert importers and [name for name in importers if not within(name, RULES[guarded])] == []


def test_the_set_up_script_needs_only_the_standard_library():
    assert all(within(name, sys.stdlib_module_names) for name in named_in(ROOT / "run.py"))


def test_simulating_loads_no_opengl():
    loaded = loaded_by("-m", "divesim", "simulate", "403B")
    assert "mujoco" in loaded and loaded.isdisjoint(OPENGL)


@pytest.mark.parametrize(
    "arguments",
    [
        ("-m", "divesim", "--help"),
        ("-c", "import divesim.game.rules.difficulty, divesim.game.rules.scoring"),
    ],
    ids=["help", "rules"],
)
def test_it_loads_no_numpy(arguments):
    loaded = loaded_by(*arguments)
    assert "game" in loaded and "numpy" not in loaded
