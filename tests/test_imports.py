"""Which parts may import which. docs/architecture.md gives the rules in words."""

import ast
import re
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# From the lowest layer up. A package imports only those before it.
LAYERS = {
    "engine": """runtime math ecs motion physics water surfaces scene media lineart formats render
        window""",
    "game": """content apparatus rules athlete dives control motion simulation solver coaching venue
        mocap crash choreography viewing lineart rendering formats show api gym window bench cli""",
}
ORDER = [f"divesim.{top}.{name}" for top, names in LAYERS.items() for name in names.split()]
MODULES = {
    ".".join(("divesim", *path.relative_to(ROOT).with_suffix("").parts)): path
    for top in LAYERS
    for path in (ROOT / top).rglob("*.py")
}
OPENGL = ("moderngl", "glcontext", "pyglet", "OpenGL", "imgui_bundle")
DRAWING = ("divesim.engine.render", "divesim.engine.window", "divesim.game.rendering")
ON_TOP = tuple(f"divesim.game.{name}" for name in ("show", "api", "window", "bench", "cli"))
# What is imported, and the only parts that may import it.
RULES = {
    OPENGL: (
        "divesim.engine.render",
        "divesim.engine.window",
        "divesim.game.window",
        "divesim.game.show.screen",
        "divesim.game.bench.timed",
        "divesim.game.bench.tour",
    ),
    DRAWING: (*DRAWING, *ON_TOP),
}


def within(name, parts):
    return any(f"{name}.".startswith(f"{part}.") for part in parts)


@cache
def nodes_of(path):
    return list(ast.walk(ast.parse(path.read_bytes())))


@cache
def named_in(path):
    """Find all that a file imports, inside functions and under TYPE_CHECKING too."""
    names = set()
    for node in nodes_of(path):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path}: a relative import would escape these rules"
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def layer_of(name):
    """Give a name's place in the order. What is in no layer, as `divesim` itself, is on top."""
    return next((at for at, layer in enumerate(ORDER) if within(name, [layer])), len(ORDER))


def package_of(name):
    while f"{name}.__init__" not in MODULES and "." in name:
        name = name.rpartition(".")[0]
    return name


def loaded_by(*arguments):
    """Find the top-level packages that a fresh Python loads for a command."""
    command = [sys.executable, "-X", "importtime", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-2000:]
    lines = (line for line in done.stderr.splitlines() if line.startswith("import time:"))
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


def test_every_module_is_in_a_layer():
    found = {".".join(name.split(".")[:3]) for name in MODULES}
    assert found == {*ORDER, *(f"divesim.{top}.__init__" for top in LAYERS)}


def test_no_module_imports_a_higher_layer():
    upward = [
        (module, name)
        for module, path in MODULES.items()
        for name in named_in(path)
        if within(name, ["divesim", *LAYERS]) and layer_of(name) > layer_of(module)
    ]
    assert upward == []


def test_no_packages_import_each_other_even_within_a_layer():
    graph = TopologicalSorter()
    for module, path in MODULES.items():
        graph.add(package_of(module), *set(map(package_of, named_in(path))) - {package_of(module)})
    graph.prepare()  # raises CycleError


def test_no_string_names_a_module():
    named = re.compile(r"(divesim\.)?(engine|game)(\.\w+)+(:[\w.]+)?|divesim\.(engine|game)\.?")
    hidden = [
        f"{path}:{node.lineno}"
        for path in MODULES.values()
        for node in nodes_of(path)
        if isinstance(node, ast.Constant) and named.fullmatch(str(node.value).rstrip(".:"))
    ]
    assert hidden == []


@pytest.mark.parametrize("guarded", RULES, ids=lambda parts: parts[0])
def test_only_the_parts_that_are_allowed_to_import_it(guarded):
    importers = [
        module
        for module, path in MODULES.items()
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
        ("-m", "divesim", "list", "dives"),
        ("-c", "import divesim.game.rules.difficulty, divesim.game.rules.scoring"),
    ],
    ids=["help", "list", "rules"],
)
def test_it_loads_no_numpy(arguments):
    loaded = loaded_by(*arguments)
    assert "divesim" in loaded and "numpy" not in loaded
