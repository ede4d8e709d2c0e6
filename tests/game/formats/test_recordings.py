import io
import json
import zipfile
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

from divesim.engine.motion import Channel
from divesim.engine.runtime.errors import BadInput
from divesim.game.formats.recordings import read_recording, write_recording
from divesim.game.motion.performers import diver_of
from divesim.game.motion.settings import setting_of

# Every 40th frame of a dive, as version 1 wrote it. Never write it again: it must keep opening.
SAMPLE = Path(__file__).with_name("version-1.motion")


def test_a_motion_comes_back_whole(performed, parade, tmp_path):
    first, second = parade.performers
    pulse = {"pulse": Channel("1/s", parade.time[:, None], ("wrist",))}
    adapted = replace(parade, performers=(replace(first, original=second, channels=pulse), second))
    for motion in (adapted, performed("403B")):
        write_recording(tmp_path / "Zoë's.motion", motion)
        whole = asdict(replace(motion, inputs=frozenset()))  # it names no file of its maker's
        np.testing.assert_equal(asdict(read_recording(tmp_path / "Zoë's.motion")), whole)


def test_the_first_version_still_opens_and_draws(divesim, tmp_path):
    motion = read_recording(SAMPLE)
    assert (setting_of(motion).place.name, motion.report["number"]) == ("1m", "103C")
    assert diver_of(motion.performers[0]).mass == 65
    assert divesim("render", SAMPLE, "-o", tmp_path / "a.png", "--size", "64x36").status == 0


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def header(change):
    def edit(data):
        change(found := json.loads(data))
        return json.dumps(found)

    return "motion.json", edit


def array(name, change):
    return f"{name}.npy", lambda data: npy(change(np.load(io.BytesIO(data))))


def vast(_):
    claim = {"descr": "<f8", "fortran_order": False, "shape": (10**14,)}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), claim)
    return file.getvalue()


@pytest.mark.parametrize(
    ("member", "edit", "message"),
    [
        (*header(lambda h: h.update(version=2, performers=None)), "version 2"),
        (*header(lambda h: h.update(performers=[])), "performers"),
        (*header(lambda h: h["performers"][0]["parents"].reverse()), "not a tree"),
        (*header(lambda h: h["performers"][0]["segments"].reverse()), "not its segments"),
        (*header(lambda h: h["performers"][0]["look"]["diver"].update(mass=1e6)), "mass"),
        (*header(lambda h: h["setting"]["pool"].update(column_size=1e-6)), "column_size"),
        (*header(lambda h: h["setting"].update(place="10m")), "board"),
        (*header(lambda h: h["report"].update(marks="ten")), "marks"),
        (*header(lambda h: h["report"].update(marks=[7.0])), "marks, not 1"),
        (*header(lambda h: h["events"][0].update(time=float("nan"))), "finite"),
        ("motion.json", lambda _: "[" * 100_000, "JSON"),
        ("motion.json", lambda data: data + b" " * 2**23, "over 8 MB"),
        ("motion.json", lambda _: None, "not a recording"),
        ("time.npy", lambda _: None, "time is missing"),
        ("time.npy", vast, "time is damaged"),
        (*array("time", lambda time: time.astype(object)), "not an array of numbers"),
        (*array("time", lambda time: time[::-1]), "does not run forward"),
        (*array("time", lambda time: time * 1000), "10 minutes"),
        (*array("performers/0/position", lambda rows: rows[1:]), "wrong shape"),
        (*array("performers/0/position", lambda rows: rows * np.nan), "NaN"),
        (*array("performers/0/orientation", np.zeros_like), "unit length"),
    ],
)
def test_a_bad_file_is_refused_with_its_fault(tmp_path, member, edit, message):
    path = tmp_path / "bad.motion"
    with zipfile.ZipFile(SAMPLE) as good, zipfile.ZipFile(path, "w") as bad:
        for name in good.namelist():
            if data := edit(good.read(name)) if name == member else good.read(name):
                bad.writestr(name, data)
    with pytest.raises(BadInput, match=f"bad.motion: cannot be opened: .*{message}"):
        read_recording(path)


def test_a_file_that_is_cut_short_or_damaged_is_refused_or_unharmed(tmp_path):
    data, path, random = SAMPLE.read_bytes(), tmp_path / "a.motion", np.random.default_rng(0)
    for length in (0, 3, len(data) // 2, len(data) - 1):
        path.write_bytes(data[:length])
        with pytest.raises(BadInput, match="cut short"):
            read_recording(path)
    whole = asdict(read_recording(SAMPLE))
    for at in [*random.integers(len(data), size=40), *-random.integers(2, 1500, size=120)]:
        path.write_bytes(data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :])
        try:
            motion = read_recording(path)
        except BadInput:
            continue
        np.testing.assert_equal(asdict(motion), whole)


def test_what_would_not_open_is_not_written(parade, tmp_path):
    with pytest.raises(BadInput, match="4 hours"):
        write_recording(tmp_path / "a.motion", replace(parade, time=parade.time * 1e5))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.motion"], "No such file"),
        ([SAMPLE, "--diver", "woman"], "not for a recording"),
        ([__file__], "must end in .motion"),
    ],
)
def test_a_command_says_why_it_cannot_take_a_file(divesim, tmp_path, arguments, message):
    run = divesim("plot", *arguments, "-o", tmp_path / "a.csv")
    assert run.status == 2 and message in run.err
