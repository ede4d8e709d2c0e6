"""`extends`, `without` and named poses."""

import re

import pytest

from divesim.engine.runtime.errors import BadInput
from divesim.game.content.folders import user_content
from divesim.game.dives.library import Library


@pytest.fixture
def heir(swan, put, library):
    def heir(text):
        put("dives/heir", f'extends = "swan"\n{text}')
        library.refresh()
        return library.dive("heir")

    return heir


def test_a_file_changes_a_few_values_of_another(put, library):
    put("pools/deep", 'extends = "HOU"\ndepth = 7\n[board]\nmass = 70')
    deep, hou = library.pool("deep"), library.pool("hou")
    board = hou.board.model_copy(update={"mass": 70})
    assert deep == hou.model_copy(update={"depth": 7, "board": board})


def test_a_file_extends_its_own_name_in_each_earlier_folder(put, library):
    put("divers/woman", 'extends = "woman"\nmass = 58', user_content())
    put("divers/Woman", 'extends = "woman"\nheight = 1.7')
    put("divers/twin", 'extends = "woman"', user_content())
    woman = library.diver("woman")
    assert (woman.sex, woman.mass, woman.height) == ("female", 58, 1.7)
    assert library.diver("twin") == woman


def test_a_file_outside_the_folders_extends_its_neighbour(put, tmp_path):
    put("first", 'extends = "woman"\nmass = 58', tmp_path)
    assert Library().diver(put("second", 'extends = "first"', tmp_path)).mass == 58


def test_a_number_finds_a_file_that_inherits_it(heir, put, library):
    put("dives/tweak", 'extends = "swan"\n[[state]]\nname = "Entry"\nblend = 0.9')
    assert library.dive("101A", library.dive("swan").place).states[2].blend == 0.9


def test_a_state_takes_named_poses_with_later_ones_over_earlier(swan, library):
    stance, compression, _ = library.dive("swan").states
    assert stance.pose == {"shoulder_flexion": 170}
    assert compression.pose == {"shoulder_flexion": 170, "knee_flexion": 85, "hip_flexion_l": 80}


def test_a_state_is_changed_by_its_name(heir, library):
    dive = heir('[[state]]\nname = "Compression"\npose.hip_flexion = 50\nuntil.time = 2')
    stance, compression, entry = dive.states
    assert compression.pose == {"shoulder_flexion": 170, "knee_flexion": 85, "hip_flexion": 50}
    assert (compression.blend, compression.until.time, compression.until.takeoff) == (0.4, 2, True)
    assert (stance, entry) == library.dive("swan").states[::2]


def test_a_changed_pose_reaches_every_state_that_names_it(heir):
    states = heir("[poses.reach]\nshoulder_flexion = 100").states
    assert [state.pose["shoulder_flexion"] for state in states] == [100, 100, 175]


def test_states_and_keys_are_added_and_left_out(heir):
    dive = heir(
        'without = ["solved_for", "state.Stance", "state.Compression.until.takeoff"]\n'
        '[[state]]\nname = "Flight"\nafter = "Compression"'
    )
    assert [state.name for state in dive.states] == ["Compression", "Flight", "Entry"]
    assert not dive.solved_for and not dive.states[0].until.takeoff


def test_a_technique_does_not_pass_to_another_dive(heir):
    assert heir('number = "101a"\nfrom = "5 M"').states
    for change in 'from = "10m"', 'number = "103B"':
        assert not heir(change).states


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[state]]\nname = "Entry"\nblend = -1', r"4: state\[1\]\.blend: should be from 0 to 10"),
        ('[[state]]\nname = "Entry"\n[state.pose]\nknee_flexion = 170', "5: .*outside a person's"),
        ('[[state]]\nname = "Entyr"', r"3: no inherited state .*\(did you mean Entry\?\)"),
        ('[[state]]\nname = "New"\nafter = "Nap"', "4: no inherited state is called 'Nap'"),
        ('[[state]]\nname = "Entry"\n[[state]]\nname = "Entry"', "5: .* given twice"),
        ("[[state]]\nblend = 1", "2: this state needs a name"),
        ('[[state]]\nname = "Entry"\npose = "raech"', r"4: .*\(did you mean reach\?\)"),
        ("[poses.reach]\n\nknee_flexon = 3", r"4: poses\.reach: .*'knee_flexion'"),
        ('without = ["state.Entry.leen"]', "2: without: nothing inherited is called 'leen'"),
        ("[[state]]\n" * 1001, "2: state: 1,001 changes are too many"),
        ("".join(f"poses.p{n} = {{}}\n" for n in range(99)), "2: poses: 101 are too many; .* 100"),
        ("without = 3", "2: without: should be a list"),
        ("\nfulcrum = 3", "3: a fulcrum belongs to"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_found_on_the_heirs_own_line(heir, text, message):
    with pytest.raises(BadInput, match=rf"heir\.toml:{message}"):
        heir(text)


def test_a_fault_in_an_ancestor_is_reported_there(put, library):
    old = put("divers/old", 'extends = "woman"\n\nheight = 9')
    put("divers/young", 'extends = "old"\nmass = 50')
    with pytest.raises(BadInput, match=rf"^{re.escape(str(old))}:3: .*young\.toml extends this"):
        library.diver("young")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a": "b", "b": "c", "c": "a"}, "cycle: a extends b extends c extends a"),
        ({"a": "b", "b": "c", "c": "b"}, "cycle: a extends b extends c extends b"),
        ({"a": "a"}, "extends itself"),
        ({"a": "womn"}, r"no diver named 'womn' \(did you mean woman\?\)"),
        ({"a": "../pools/default"}, "no diver named"),
        (dict(zip("abcdefghi", [*"bcdefghi", "woman"], strict=True)), "at most 8"),
    ],
)
def test_a_chain_that_leads_nowhere_is_refused(put, library, files, message):
    for name, parent in files.items():
        put(f"divers/{name}", f'# Line 1\nextends = "{parent}"')
    with pytest.raises(BadInput, match=rf"a\.toml:2: extends: .*{message}"):
        library.diver("a")
    assert library.diver("woman").sex == "female"


def test_eight_ancestors_are_allowed(put, library):
    for name, parent in zip("abcdefgh", [*"bcdefgh", "woman"], strict=True):
        put(f"divers/{name}", f'extends = "{parent}"')
    assert library.diver("a") == library.diver("woman")
