import re

import pytest

from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.place import place_named
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.content import BUILT_IN
from divesim.game.content.folders import user_content
from divesim.game.content.saving import Exists, save
from divesim.game.dives.dive import Dive


def changed(spec, **values):
    return spec.model_copy(update=values)


def with_state(dive, index, **values):
    states = list(dive.states)
    states[index] = changed(states[index], **values)
    return changed(dive, states=tuple(states))


def comments(text):
    return sorted(re.findall(r"# .*", text))


def test_a_built_in_file_is_saved_into_the_users_folder(library):
    source = library.file(Diver, "woman")
    before = source.read_text("utf-8")
    path = save(library, changed(library.diver("woman"), mass=57.0), "woman", source)
    assert path == user_content() / "divers" / "woman.toml"
    assert path.read_text("utf-8") == before.replace("55", "57")
    assert source.read_text("utf-8") == before and source.is_relative_to(BUILT_IN)
    assert library.diver("woman").mass == 57


def test_a_file_is_replaced_only_when_told_and_keeps_its_line_ends(put, library):
    text = '# Zoë\r\nextends = "woman"\r\nmass = 50 # kg\r\n'
    path = put("divers/Zoë", text)
    heavier = changed(library.diver("zoë"), mass=52.0)
    with pytest.raises(Exists) as raised:
        save(library, heavier, "ZOË")
    assert raised.value.path == path and path.read_bytes() == text.encode()
    save(library, heavier, "ZOË", overwrite=True)
    assert path.read_bytes() == text.replace("50", "52").encode()


def test_one_changed_value_changes_one_line(swan, library):
    before = swan.read_text("utf-8")
    save(library, with_state(library.dive("swan"), 0, lean=0.07), "swan", swan, overwrite=True)
    assert swan.read_text("utf-8") == before.replace("0.06", "0.07")


EDITS = {
    "named pose": lambda dive: with_state(dive, 0, pose={"shoulder_flexion": 160.0}),
    "list of poses": lambda d: with_state(d, 1, pose=d.states[1].pose | {"knee_flexion": 70.0}),
    "axis removed": lambda dive: with_state(dive, 2, pose={"shoulder_flexion": 175.0}),
    "named axis removed": lambda dive: with_state(dive, 1, pose={"knee_flexion": 85.0}),
    "back to a default": lambda dive: with_state(dive, 1, blend=0.2),
    "key removed": lambda dive: with_state(dive, 0, lean=None),
    "table added": lambda dive: with_state(dive, 2, delay={"hip_flexion": 0.1}),
    "for everyone": lambda dive: changed(dive, solved_for=None),
    "state renamed": lambda dive: with_state(dive, 1, name='Dip\n"# \\'),
    "states reordered": lambda dive: changed(dive, states=dive.states[::-1]),
    "no technique": lambda dive: changed(dive, states=(), solved_for=None),
    "another place": lambda dive: changed(dive, place=place_named("10m")),
    "key added": lambda dive: changed(dive, approach="standing"),
}


LAYOUTS = {
    "heir": '# Mine\nextends = "swan" # why\n[[state]]\nname = "Entry" # it\nblend = 0.3',
    "inline heir": 'extends = "swan"\nstate = [\n  { name = "Stance", lean = 0.1 }, # it\n]\n',
    "dotted heir": """\
extends = "swan"
solved_for.mass = 66 # kg
[[state]]
name = "Compression"
pose.knee_flexion = 60 # deep
until = {
  time = 2, # long
}
pose.neck_flexion = 5
[poses.reach] # between the states
wrist_flexion = 5
[[state]]
name = "Entry"
""",
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("name", ["swan", *LAYOUTS])
def test_any_change_reads_back_with_every_comment(swan, put, library, name, edit):
    if name in LAYOUTS:
        put(f"dives/{name}", LAYOUTS[name])
    path, wanted = library.dive_file(name), EDITS[edit](library.dive(name))
    before = path.read_text("utf-8")
    assert save(library, wanted, name, path, overwrite=True) == path
    after = path.read_text("utf-8")
    assert library.dive(name).model_dump() == wanted.model_dump()
    assert set(comments(before)) <= set(comments(after))
    assert ("extends" in after) == (name in LAYOUTS)


def test_a_file_that_extends_gains_only_what_differs(swan, put, library):
    path = put("dives/heir", 'extends = "swan"\n')
    save(library, with_state(library.dive("heir"), 1, blend=0.5), "heir", overwrite=True)
    assert path.read_text("utf-8").split() == (
        'extends = "swan" [[state]] name = "Compression" blend = 0.5'.split()  # noqa: SIM905
    )


@pytest.mark.parametrize(("kind", "name"), [(Dive, "307C-10m"), (Diver, "woman"), (Pool, "hou")])
def test_what_came_from_no_file_is_saved_whole(library, kind, name):
    spec = library.one(kind, name)
    assert library.files(kind).read(save(library, spec, "copy")) == spec


def test_a_broken_file_is_never_written_over(put, library):
    path = put("divers/draft", "# An hour's work\nmass = ")
    with pytest.raises(BadInput, match=r"draft\.toml:2:"):
        save(library, library.diver(), "draft", overwrite=True)
    assert path.read_text("utf-8").startswith("# An hour's work")


@pytest.mark.parametrize("name", ["../up", "a\\b", "C:x", "", ".hidden", "NUL", "a\nb", "é" * 101])
def test_a_name_cannot_lead_out_of_the_folder(library, home, name):
    with pytest.raises(BadInput, match="name"):
        save(library, library.diver(), name)
    assert not list(home.iterdir())


def test_a_value_out_of_range_is_not_saved(library, home):
    with pytest.raises(BadInput, match="height: should be from"):
        save(library, changed(library.diver(), height=9.0), "giant")
    assert not list(home.iterdir())
