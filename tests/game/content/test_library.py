import pytest

from divesim.engine.runtime.errors import BadInput
from divesim.game.api.sources import library_of
from divesim.game.apparatus.place import place_named
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.content.folders import cache, user_content
from divesim.game.dives.library import Library


def put(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def put_dive(folder, name, number="307C", place="10m", label=None):
    text = f'number = "{number}"\nfrom = "{place}"\n[[state]]\nname = "{label or name}"\n'
    return put(folder, f"dives/{name}.toml", text)


def label(dive):
    return dive.states[0].name


@pytest.fixture
def built_in(tmp_path, monkeypatch):
    monkeypatch.setattr("divesim.game.content.finder.BUILT_IN", tmp_path / "built-in")
    put_dive(tmp_path / "built-in", "307C-10m", label="built in")
    return tmp_path / "built-in"


@pytest.fixture
def mod(tmp_path, built_in):
    (tmp_path / "mod").mkdir()
    return tmp_path / "mod"


def test_all_shipped_content_loads(caplog):
    library = Library()
    assert library.diver() == library.all(Diver)["default"]
    assert library.pool() == library.all(Pool)["default"]
    for name, dive in library.dives().items():
        assert library.dive(name) == dive
    assert list(library.headings()) == list(library.dives())
    assert not caplog.records


def test_divesim_home_holds_the_users_folders(home, monkeypatch):
    assert user_content().parent == cache().parent == home
    monkeypatch.delenv("DIVESIM_HOME")
    assert home not in user_content().parents and "divesim" in cache().parts


def test_a_later_folder_wins_and_then_the_file_so_named(mod):
    assert label(Library([mod]).dive("307c")) == "built in"
    put_dive(user_content(), "users")
    assert label(Library([mod]).dive("307C")) == "users"
    put_dive(mod, "0-first")
    put_dive(mod, "last")
    assert label(Library([mod]).dive("307C")) == "last"
    put_dive(mod, "307c-10M")
    assert label(Library([mod]).dive("307C")) == "307c-10M"


def test_a_number_goes_by_what_a_file_holds(mod):
    put_dive(mod, "307C-10m", number="305C")
    assert label(Library([mod]).dive("307C")) == "built in"
    assert label(Library([mod]).dive("305C")) == "307C-10m"


def test_the_place_is_the_highest_with_a_file_or_else_10m(mod):
    put_dive(mod, "low", "403B", "5m")
    put_dive(mod, "high", "403B", "7.5m")
    library = Library([mod])
    assert label(library.dive("403B")) == "high"
    assert label(library.dive("403B", place_named("5m"))) == "low"
    for dive in library.dive("403B", place_named("10m")), library.dive("5253B"):
        assert (dive.place, dive.states) == (place_named("10m"), ())


def test_a_name_or_a_path_finds_its_file_unless_the_place_differs(mod, tmp_path):
    put_dive(mod, "Mine", place="5m").rename(mod / "dives" / "Mine.TOML")
    library = Library([mod])
    assert label(library.dive("mine")) == label(library.dive("Mine", place_named("5m"))) == "Mine"
    with pytest.raises(BadInput, match="holds a technique from 5m"):
        library.dive("mine", place_named("10m"))
    assert label(library.dive(put_dive(tmp_path / "elsewhere", "loose"))) == "loose"


@pytest.mark.parametrize(
    ("name", "place", "message"),
    [
        ("707B", None, "first digit"),
        ("307C-10", None, r"no dive named '307C-10' \(did you mean 307C-10m\?\)"),
        ("gone/dive.toml", None, "there is no file gone"),
        ("612B", place_named("3m"), "needs a platform"),
    ],
)
def test_what_is_not_there_is_bad_input(built_in, name, place, message):
    with pytest.raises(BadInput, match=message):
        Library().dive(name, place)


def test_a_missing_content_folder_is_bad_input(tmp_path):
    with pytest.raises(BadInput, match="no content folder"):
        Library([tmp_path / "gone"])


def test_files_outside_their_subfolder_are_pointed_out(mod, caplog):
    put(mod, "mine.toml", 'number = "101A"')
    library_of([mod])
    assert "only from its subfolders: dives, divers, pools" in caplog.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("307C-10m", "not TOML"),
        ("307C-10m", 'number = "307X"'),
        ("mine", "number = 307C\nfrom = 10m"),
        ("mine", 'extends = "307C-10m"\nfulcrum = '),
        ("mine", 'number = "307C"\nform = "10m"'),
        ("mine", 'number = "307C"\n[[state]]\nnmae = "x"'),
    ],
)
def test_a_broken_file_is_not_passed_over_for_an_earlier_one(mod, name, text):
    path = put(mod, f"dives/{name}.toml", text)
    with pytest.raises(BadInput) as raised:
        Library([mod]).dive("307C")
    assert str(raised.value).startswith(f"{path}:")


def test_a_broken_file_that_is_not_needed_warns_once(mod, caplog):
    broken = put(mod, "dives/broken.toml", '\nnumber = "707B"')
    put(mod, "dives/._broken.toml", "\0")
    library = Library([mod])
    assert label(library.dive("307C")) == "built in"
    assert len(caplog.messages) == 1
    assert list(library.dives()) == ["307C-10m"]
    assert len(caplog.messages) == 1 and caplog.messages[0].startswith(f"{broken}:2:")


def test_divers_are_layered_by_name(built_in, mod, caplog):
    put(built_in, "divers/junior.toml", 'sex = "female"\nheight = 1.52\nmass = 44')
    put(mod, "divers/junior.toml", 'sex = "female"\nheight = 1.52\nmass = 47')
    put(mod, "divers/giant.toml", 'sex = "male"\nheight = 3\nmass = 99')
    library = Library([mod])
    assert library.diver("Junior").mass == 47
    assert "giant.toml:2:" in caplog.text
    with pytest.raises(BadInput, match=r"giant\.toml:2: height"):
        library.diver("giant")
    with pytest.raises(BadInput, match="did you mean junior"):
        library.diver("junoir")


def test_an_approach_chooses_among_the_files_of_one_number(mod):
    for name, approach in (
        ("105B-3m", "running"),
        ("105B-3m-standing", "standing"),
        ("z", "running"),
    ):
        text = f'number = "105B"\nfrom = "3m"\napproach = "{approach}"'
        put(mod, f"dives/{name}.toml", text)
    library = Library([mod])
    found = [library.dive_file("105B", None, each).stem for each in (None, "running", "standing")]
    assert found == ["105B-3m", "105B-3m", "105B-3m-standing"]
    assert library.dive("105B", place_named("3m"), "standing").approach == "standing"
    assert label(library.dive("307C", None, "running")) == "built in"


def test_an_accent_matches_however_it_is_spelt(mod):
    put_dive(mod, "Zoe\N{COMBINING DIAERESIS}", label="as macOS spells it")
    assert label(Library([mod]).dive("ZOË")) == "as macOS spells it"


def test_files_that_their_names_hide_are_pointed_out(mod, caplog):
    put(mod, "dives/notes.toml.txt", 'number = "101A"')
    put_dive(mod, "twin")
    put_dive(mod, " twin")
    Library([mod]).dive("307C")
    assert "take off the .txt" in caplog.text and "the same name as twin.toml" in caplog.text


def test_a_weaker_diver_needs_a_technique_of_their_own(tmp_path):
    library = Library()
    dive, pool = library.dive("307C"), library.pool()
    weaker = library.diver(put(tmp_path, "weaker.toml", 'extends = "default"\nstrength = 0.8'))
    assert dive.suits(library.diver(), pool) and not dive.suits(weaker, pool)
