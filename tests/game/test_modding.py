"""`new`, `check` and `schema`, and the modding guide, as a modder uses them."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft4Validator

from divesim.game.api.kinds import KINDS
from divesim.game.cli.options import KIND_NAMES
from divesim.game.content import BUILT_IN
from divesim.game.content.folders import user_content
from divesim.game.dives.library import Library

GUIDE = (BUILT_IN.parent / "docs" / "modding.md").read_text("utf-8")
BLOCKS = re.findall(r"(?s)```(\w+)\n(.*?)```", GUIDE)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def test_the_guide_works_from_top_to_bottom(divesim):
    for language, text in BLOCKS:
        if language == "toml":
            write(user_content() / text.split()[1], text)
        elif language == "text":
            assert text.strip() in divesim("check").err.replace("\\", "/")
        else:
            for command in text.splitlines():
                arguments = command.split()[1:]
                # The window has tests of its own; here its options only have to exist.
                run = divesim(*arguments, *["--help"] * (arguments[0] == "view"))
                assert run.status == 0, f"{command}: {run.err}"


@pytest.mark.parametrize("kind", KIND_NAMES)
def test_a_starter_is_valid_and_points_at_its_schema(divesim, kind):
    path = Path(divesim("new", kind, "Zoë's").out.strip())
    assert path == user_content() / f"{kind}s" / "Zoë's.toml"
    assert divesim("check", path).status == 0
    assert "Zoë's" in [row["name"] for row in json.loads(divesim("list", f"{kind}s", "--json").out)]

    text = path.read_text("utf-8")
    schema = (path.parent / re.match(r"#:schema (.*)", text)[1]).read_text("utf-8")
    assert json.loads(schema) == json.loads(divesim("schema", kind).out)
    Draft4Validator.check_schema(json.loads(schema))
    shipped = [file.read_text("utf-8") for file in (BUILT_IN / f"{kind}s").glob("*.toml")][::10]
    guides = [text for _, text in BLOCKS if text.startswith(f"# {kind}s/") and "typo" not in text]
    for example in text, *shipped, *guides:
        Draft4Validator(json.loads(schema)).validate(tomllib.loads(example))


@pytest.mark.parametrize(
    "text",
    [
        'from = "3m"',
        'number = "101A"\nform = "3m"',
        'number = "101A"\nfrom = "4m"',
        'number = "101A"\n[[state]]\nblend = 1',
        'number = "101A"\n[[state]]\nname = "A"\npose.knee_flexion = 170',
        'number = "101A"\n[[state]]\nname = "A"\ndelay.knee = 1',
        'number = "101A"\n[poses.tuck]\nknee_flexon = 90',
    ],
)
def test_the_schema_and_check_refuse_the_same(divesim, tmp_path, text):
    schema = json.loads(divesim("schema", "dive").out)
    assert not Draft4Validator(schema).is_valid(tomllib.loads(text))
    assert divesim("check", write(tmp_path / "loose.toml", text)).status == 2


def test_new_never_replaces_a_file_or_leaves_the_folder(divesim):
    path = write(user_content() / "divers" / "Junior.toml", "# Mine")
    for name in "junior", "../junior":
        assert divesim("new", "diver", name).status == 2
    assert [*user_content().rglob("*.toml")] == [path] and path.read_text("utf-8") == "# Mine"


def test_a_starter_follows_its_name(divesim):
    before = Library().diver()
    divesim("new", "diver", "default")
    divesim("new", "dive", "5154b-3m")
    assert Library().diver() == before
    dive = Library().dive("5154B-3m")
    assert (str(dive.number), dive.place.name) == ("5154B", "3m")


def test_check_reports_every_fault_of_every_file(divesim, tmp_path):
    write(tmp_path / "divers" / "good.toml", 'extends = "woman"')
    diver = write(tmp_path / "divers" / "bad.toml", 'sex = "boy"\nheight = nan\nmass = 50')
    dive = write(
        tmp_path / "dives" / "bad.toml", 'number = "101A"\n' + '[[state]]\nname = "A"\n' * 2
    )
    run = divesim("check", tmp_path)
    assert (run.status, run.out) == (2, "")
    starts = [line.partition(": ")[0] for line in run.err.splitlines()]
    assert starts == [f"{dive}:5", f"{diver}:1", f"{diver}:2", "3 faults in 3 files"]


@pytest.mark.parametrize(
    "text", ['number = "101a"', 'extends = "woman"\nmass = 50', "depth = 4", 'extends = "hou"']
)
def test_check_tells_the_kind_of_a_file_outside_the_folders(divesim, tmp_path, text):
    assert divesim("check", write(tmp_path / "loose.toml", text)).out == "No faults in 1 file\n"


def test_check_does_not_pass_what_is_not_there(divesim, tmp_path):
    assert divesim("check", tmp_path).status == divesim("check", tmp_path / "gone.toml").status == 2


def test_the_help_names_every_kind():
    assert tuple(each.kind for each in KINDS) == KIND_NAMES
