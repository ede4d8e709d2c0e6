import pytest

from divesim.engine.runtime.errors import BadInput
from divesim.game.apparatus.pool import Pool
from divesim.game.athlete.diver import Diver
from divesim.game.content.reader import read
from divesim.game.dives.dive import Dive

DIVER = '# A junior.\nsex = "female"\nheight = 1.52 # m\nmass = 44\n'
DIVE = """\
number = "403B"
from = "10m"

[[state]]
name = "Compression"
blend = 0.3
until = { time = 0.4 }

[[state]]
name = "Flight"
blend = 0.1

[state.pose]
hip_flexion = 120
knee_flexion = 0

[state.until]
water = 0.2
"""


@pytest.fixture
def load(tmp_path):
    def load(content, spec):
        path = tmp_path / "file.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, spec)

    return load


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("number", "\ufeffnumber"),
        ("\n", "\r\n"),
        ("403B", " 403b"),
        ("10m", "10 m"),
        ("10m", "10M"),
        ('"10m"', "10"),
    ],
)
def test_a_dive_reads_the_same_as_people_save_it(load, old, new):
    dive = load(DIVE.replace(old, new), Dive)
    assert dive == load(DIVE, Dive)
    assert (str(dive.number), dive.place.name, len(dive.states)) == ("403B", "10m", 2)


def test_a_height_may_have_a_decimal_comma(load):
    assert load(DIVE.replace("10m", "7,5m"), Dive).place.name == "7.5m"


def test_words_may_be_capitalised(load):
    assert load(DIVER.replace("female", "Male"), Diver).sex == "male"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("height", "hieght", r":3: unknown key hieght \(did you mean height\?\); allowed: sex, "),
        ("mass = 44", "", ":1: mass is missing"),
        ("1.52", "1,52", r":3: height: .* decimal comma: 1\.52"),
        ("1.52", '"1,52"', r":3: height: .* decimal comma: 1\.52"),
        ("1.52", "152", r":3: height: should be from 1\.2 to 2\.2, .* centimetres, .* 1\.52"),
        ("44", "44 kg", ":4: mass: write the number without 'kg'"),
        ("44", "nan", ":4: mass: should be a finite number"),
        ("44", "44\nmass = 45", ":5: mass: this key is given twice"),
        ('"female"', '"girl"', ":2: sex: should be 'female' or 'male', not 'girl'"),
        ('"female"', "female", ':2: sex: text needs quotes: "female"'),
        ('"female"', "“female”", ":2: sex: use straight quotes"),
        ("mass =", "mass\xa0=", ":4: mass: .*no-break space"),
        ("44", "44\nsuit = #ff0000", ':5: suit: a colour needs quotes: "#ff0000"'),
        ("44", '44\nsuit = "red"', ":5: suit: should be a colour of six"),
        ("44", '44\n"\\u001b[2J" = 1', r":5: unknown key \\x1b\[2J"),
        ("44", '44\nextend = "woman"', r":5: unknown key extend \(did you mean extends\?\)"),
        ("mass =", "mass:", ":4: .*expected `key = value`"),
    ],
)
def test_a_broken_diver_names_the_line_and_the_cure(load, old, new, message):
    with pytest.raises(BadInput, match=rf"file\.toml{message}"):
        load(DIVER.replace(old, new), Diver)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("403B", "403E", ":1: number: .* position letter"),
        ("10m", "12m", ":2: from: should be one of 1m, .*, 10m, not '12m'"),
        ("from", "form", r":2: unknown key form \(did you mean from\?\)"),
        ("time =", "tmie =", r":7: unknown key state\[1\]\.until\.tmie \(did you mean time\?\)"),
        ('name = "Flight"', "", r":9: state\[2\]\.name is missing"),
        ("blend = 0.1", "blend = -1", r":11: state\[2\]\.blend: should be from 0 to 10, not -1"),
        ("knee_flexion", "knee_flexon", r":15: state\[2\]\.pose: .*knee_flexon"),
        ("time = 0.4", "time = 0,4, water = 1", r":7: time: .* decimal comma: 0\.4"),
        ("time = 0.4", "takeoff = True", ":7: takeoff: write true in small letters"),
        ("{ time = 0.4 }", "{\n  water = 1,\n  time = -1,\n}", r":9: state\[1\]\.until\.time"),
        ("0.3", ".3", r":6: blend: write a digit on each side of the point: 0\.3"),
        ("120", "\N{MINUS SIGN}20", ":14: hip_flexion: type a plain hyphen"),
        ("water = 0.2", 'from = "3m"', ":18: .* move it above"),
        ("water = 0.2", "water = [", ":18: "),
        ("water = 0.2", 'water = "soon"', r":18: state\[2\]\.until\.water: should be a number"),
    ],
)
def test_a_broken_dive_names_the_line_and_the_cure(load, old, new, message):
    with pytest.raises(BadInput, match=rf"file\.toml{message}"):
        load(DIVE.replace(old, new), Dive)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"# fine\n# Z\xfcrich\n", ":2: this is not UTF-8"),
        ("depth = 5".encode("utf-16-le"), ":1: this is not UTF-8"),
        (b"#" * 300_000, ":1: .* too large"),
        (b"depth = " + b"[" * 5000, ":1: "),
        (b"depth = " + b"9" * 5000, ":1: "),
    ],
    ids=["latin-1", "utf-16", "large", "deep", "long"],
)
def test_a_file_that_is_no_content_is_refused(load, content, message):
    with pytest.raises(BadInput, match=message):
        load(content, Pool)
