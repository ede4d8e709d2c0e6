"""Damaged input is refused with a message, or gives a motion that every writer can take."""

import io
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from divesim.engine.motion.figures import at_frames
from divesim.engine.runtime.errors import BadInput
from divesim.game.api.sources import Request, motion_of
from divesim.game.formats.export import Choices, export
from divesim.game.formats.recordings import read_recording
from divesim.game.motion.performers import diver_of
from divesim.game.rendering import film
from divesim.game.rules.number import DiveNumber
from divesim.game.viewing.plots import plots_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

RECORDING = Path(__file__).parent / "formats" / "version-1.motion"
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=40)
NUMBERS = ["0", "-1", "1e-30", "1e5", "1e9"]
JUNK = [*NUMBERS, "", "nan", "{", "}", "\n", ",", '"', "\x85", "\x1b", "é", "JOINT", "head"]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """Three frames of a dive, as a BVH file and as each kind of crash table."""
    folder, dive = tmp_path_factory.mktemp("samples"), read_recording(RECORDING)
    diver = replace(at_frames(dive.performers[0], np.arange(3)), channels={})
    short = replace(dive, time=dive.time[:3], performers=(diver,), props=(), channels={})
    export(short, folder / "a.bvh")
    export(short, folder / "calspan.csv", Choices(layout="calspan"))
    dummy = motion_of(Request(str(folder / "calspan.csv"), layout="calspan"))
    export(dummy, folder / "ucin.csv", Choices(layout="ucin"))
    return folder


def use(path, **options):
    try:
        motion = motion_of(Request(str(path), **options))
    except BadInput as fault:
        assert re.match(rf"{re.escape(str(path))}:(\d+:| cannot be opened)", str(fault))
        return
    for plot in plots_of(motion).values():
        assert all(np.isfinite(line).all() for line in plot.lines.values())
    export(motion, path.with_name("out.bvh"))
    film.render(motion, path.with_name("out.svg"), (64, 36))


@settings(SEEDED, max_examples=300)
@given(some.text("0123456789abCDe -²٣\n", max_size=7) | some.text(max_size=6))
def test_a_dive_number_is_refused_or_spells_itself(text):
    with suppress(BadInput):
        number = DiveNumber.parse(text)
        assert str(number) == "".join(text.upper().split()) and number.words


@pytest.mark.parametrize("name", ["a.bvh", "calspan.csv", "ucin.csv"])
@SEEDED
@given(random=some.randoms(use_true_random=True), flatten=some.booleans())
def test_a_damaged_text(samples, name, random, flatten):
    """Some words become junk, or a run of numbers becomes one, as in a dropped frame."""
    words = re.findall(r"[\w.+-]+|\W", (samples / name).read_text("utf-8"))
    at = random.randrange(len(words))
    if flatten:
        number, run = random.choice(["0", *NUMBERS]), slice(at, at + random.choice([12, 200, 9999]))
        words[run] = [re.sub(r"^-?\d+\.\d+$", number, word) for word in words[run]]
    else:
        words[at : at + random.choice([0, 1, 30])] = [random.choice(JUNK)]
    (path := samples / f"damaged-{name}").write_text("".join(words), "utf-8")
    use(path, layout="calspan" if "calspan" in name else None)


@pytest.mark.parametrize(
    "member", ["time", "props/0/position", "props/0/size", "performers/0/centres"]
)
@pytest.mark.parametrize(
    ("factor", "kind"), [(0, "f8"), (1e-300, "f8"), (1e7, "f8"), (1, "i1"), (1e5, "f2")]
)
def test_a_recording_with_an_odd_array(tmp_path, member, factor, kind):
    path = tmp_path / "odd.motion"
    with zipfile.ZipFile(RECORDING) as good, zipfile.ZipFile(path, "w") as odd:
        for name in good.namelist():
            data = good.read(name)
            if name == f"{member}.npy":
                with np.errstate(over="ignore"):
                    array = (np.load(io.BytesIO(data)).astype(float) * factor).astype(kind)
                np.save(file := io.BytesIO(), array)
                data = file.getvalue()
            odd.writestr(name, data)
    use(path)


def test_a_body_with_a_bone_of_no_length_still_gets_its_skin(samples):
    rows = [row.split(",") for row in (samples / "ucin.csv").read_text("utf-8").split("\n")]
    shoulder, elbow = (next(x for x in rows if x[0] == f"{at}_arm_l") for at in ("upper", "lower"))
    elbow[2:5] = shoulder[2:5]
    (path := samples / "short-arm.csv").write_text("\n".join(map(",".join, rows)), "utf-8")
    assert diver_of(motion_of(Request(str(path))).performers[0])
    use(path)
