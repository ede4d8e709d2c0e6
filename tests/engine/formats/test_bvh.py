import csv
import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from divesim.engine.formats import bvh_text
from divesim.engine.formats.bvh_poses import read
from divesim.engine.motion.figures import world_points
from divesim.engine.runtime.errors import BadInput

ARM = """HIERARCHY
ROOT base
{
  OFFSET 7 7 7
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT upper arm
  {
    OFFSET 0 10.5 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 5 0 0
    }
  }
}
MOTION
Frames: 3
Frame Time: .05
1.5 2 3 0 0 0 0 0 0
1.5 2 3 90 0 0 0 0 90
-1.5e1 +2. .3E+1 10 20 30 40 50 60.25
"""


@pytest.fixture
def opened(tmp_path):
    def open_(text):
        path = tmp_path / "a.bvh"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read(path)

    return open_


def test_joints_are_where_published_readers_put_them(shared):
    motions = {path.name: read(path) for path in (shared / "bvh").glob("*.bvh")}
    rows = list(csv.DictReader((shared / "bvh" / "expected.csv").read_text("utf-8").splitlines()))
    assert {row["file"] for row in rows} == set(motions)
    for row in rows:
        [performer] = motions[row["file"]].performers
        place = performer.position[int(row["frame"]), performer.skeleton.names.index(row["joint"])]
        assert place == pytest.approx([float(row[axis]) for axis in "xyz"], abs=1e-4), row


def test_channels_compose_in_the_order_written_and_replace_the_offset(opened):
    motion = opened(ARM)
    [arm] = motion.performers
    assert arm.skeleton.names == ("base", "upper arm")
    assert motion.time == pytest.approx([0, 0.05, 0.1])
    base = Rotation.from_euler("ZXY", [10, 20, 30], degrees=True)
    upper = base * Rotation.from_euler("XYZ", [40, 50, 60.25], degrees=True)
    tip = np.add((-15, 2, 3), base.apply((0, 10.5, 0))) + upper.apply((5, 0, 0))
    tips = world_points(arm, [1], arm.skeleton.tips[1:])[:, 0]
    assert tips == pytest.approx(np.array([(6.5, 12.5, 3), (-14, 2, 3), tip]))


@pytest.mark.parametrize(
    "saved",
    [
        ARM.replace("\n", "\r\n"),
        ARM.replace("\n", "\r"),
        ARM.replace("\n", " \t\n\n"),
        ARM.rstrip(),
        "\ufeff" + ARM,
        "# from a plug-in\n" + ARM.lower(),
        ARM.replace(".", ","),
        ARM.replace(".", ",").replace("60,25", "60,250"),
        ("# 1,200 Bilder für Jörg\n" + ARM).encode("cp1252"),
        re.sub(r"\n\s*\{\s*", " { ", ARM),
        ARM.replace("End Site", "End Site arm_end"),
        ARM.replace("10.5 0", "10.5 0 0 0 90"),
        ARM.replace("Frames: 3", "Frames:\t0"),
        ARM.replace("60.25", "60.25" + "0" * 30),
    ],
)
def test_a_file_as_it_is_really_saved_gives_the_same_motion(opened, saved, caplog):
    clean, found = (opened(text).performers[0] for text in (ARM, saved))
    assert found.position == pytest.approx(clean.position)
    assert found.orientation == pytest.approx(clean.orientation)
    assert found.skeleton.tips == pytest.approx(clean.skeleton.tips) and not caplog.text


@pytest.mark.parametrize("name", ["Tête", "voilà", "头", "Bone 1,234"])
def test_a_joint_keeps_its_name(opened, name):
    assert opened(ARM.replace("upper arm", name)).performers[0].skeleton.names[1] == name


def test_numbers_are_read_as_python_reads_them(tmp_path):
    random = np.random.default_rng(1)
    numbers = random.normal(size=900) * 10.0 ** random.integers(-12, 8, 900)
    words = [random.choice(["%r", "%.6f", "%e", "%+.3G", "%.25f"]) % x for x in numbers.tolist()]
    rows = "".join(" ".join(words[at : at + 9]) + "\n" for at in range(0, 900, 9))
    path = tmp_path / "a.bvh"
    path.write_text(ARM[: ARM.index("1.5 2")].replace("Frames: 3", "Frames: 100") + rows)
    found = bvh_text.parse(path).values.ravel()
    assert found == pytest.approx([float(word) for word in words], rel=1e-14, abs=1e-17)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "ends before"),
        ("time,x,y\n1,2,3\n", 1, "HIERARCHY"),
        (ARM.encode("utf-16"), 1, "not UTF-8"),
        (ARM.encode("utf-16-le"), 1, "not UTF-8"),
        (ARM.replace("upper arm", "Tête").encode("cp1252"), 6, "not UTF-8 text, at 'JOINT T?te'"),
        (ARM.replace(" 90 0", " 90° 0").encode("cp1252"), 20, "not UTF-8"),
        (ARM.replace(" 90 0", " 1,080 0"), 20, "comma in '1,080' may be a thousands separator"),
        (ARM.replace(".", ",").replace(" 90 0", " 1.080 0"), 20, "the point in '1.080'"),
        (ARM.replace(" 90 0", " 1,080.5 0"), 20, "'1,080.5' has a thousands separator"),
        (ARM.replace("10.5", "1,050"), 8, "without thousands separators (1050), or write 1,0500"),
        (ARM.replace("10.5", "1\xa0050"), 8, "three numbers"),
        (ARM.replace("Frames: 3", "Frames: 1,000"), 17, "the comma in '1,000'"),
        (ARM[: ARM.index("End Site")], 9, "ends before its last }"),
        (ARM.replace("  }\n}", "  }"), 15, "} is missing"),
        (ARM.replace("MOTION", "}\nMOTION"), 16, "expected ROOT or MOTION"),
        (ARM.replace("10.5 0", "10.5"), 8, "three numbers"),
        (ARM.replace("10.5", "nan"), 8, "three numbers"),
        (ARM.replace("CHANNELS 3", "CHANNELS 4"), 9, "names 3"),
        (ARM.replace("3 Xrot", "3 Wrot"), 9, "'wrotation' is not a channel"),
        (ARM.replace("Frames: 3", "Frames: -3"), 17, "whole number"),
        (ARM.replace("Frame Time: .05\n", ""), 18, "expected Frame Time"),
        (ARM.replace(".05", "0"), 18, "above 0"),
        (ARM.replace(".05", "0"), 18, "Give the true rate with --fps"),
        (ARM.replace(".05", "9000"), 18, "4 hours"),
        (ARM[: ARM.index("1.5 2")], 18, "before the first"),
        (ARM.replace(" 90 0", " 90").replace("\n", "\r"), 20, "8 numbers, but there are 9"),
        (ARM.replace(" 90 0", " 90 0 0").replace("\n", "\r\n"), 20, "10 numbers"),
        (ARM.replace(" 90 0", " -1.#IND 0"), 20, "not '-1.#IND'"),
        (ARM.replace(" 90 0", " 1e999 0"), 20, "not '1e999'"),
        (ARM.replace("60.25", "nan"), 21, "not 'nan'"),
        ("ROOT a\n{\n" + "JOINT b\n{\n" * 10_000, 401, "200 deep"),
        ("ROOT a\n{\n" + "JOINT b { }\n" * 10_000, 2002, "2,000 joints"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_is_given_with_its_line_and_cause(opened, text, line, cause):
    with pytest.raises(BadInput, match=rf"a\.bvh:{line}: .*{re.escape(cause)}"):
        opened(text)


@pytest.mark.parametrize(
    ("limit", "cause"), [("MOST_BYTES", "too large"), ("MOST_POSES", "at most 2")]
)
def test_a_file_past_a_limit_is_refused(opened, monkeypatch, limit, cause):
    monkeypatch.setattr(bvh_text, limit, 4)
    with pytest.raises(BadInput, match=cause):
        opened(ARM)


@pytest.mark.parametrize(
    ("text", "frames", "warning"),
    [
        (ARM[:-12], 2, ":21: the motion is cut short: only 2 of the 3"),
        (ARM[: ARM.index("e1") + 1], 2, ":21: the motion is cut short"),
        (ARM.replace("Frames: 3", "Frames: 999999999")[:-2], 2, "cut short"),
        (ARM.replace("Frames: 3", "Frames: 4"), 3, "only 3 of the 4"),
        (ARM.replace("Frames: 3", "Frames: 4") + "The end\n", 3, ":22: "),
        (ARM.replace("Frames: 3", "Frames: 2"), 2, ":21: Frames is 2"),
    ],
)
def test_whole_frames_are_kept_when_the_count_is_wrong(opened, caplog, text, frames, warning):
    assert len(opened(text).time) == frames and warning in caplog.text


def test_a_file_cut_anywhere_opens_or_is_refused(opened):
    whole = opened(ARM).performers[0].position
    for end in range(len(ARM)):
        try:
            position = opened(ARM[:end]).performers[0].position
        except BadInput as error:
            assert re.search(r"a\.bvh:\d+: ", str(error))
        else:
            assert position == pytest.approx(whole[: len(position)])


def test_position_channels_full_of_zeros_add_to_the_offsets(opened):
    joint = "JOINT j { OFFSET 0 4 0\nCHANNELS 3 Xposition Yposition Zposition\n"
    text = f"ROOT r {{ {joint * 3} }} }} }} }}\nMOTION\nFrames: 1\nFrame Time: 0\n"
    assert opened(text + "0 0 0 " * 3).performers[0].position[0, :, 1] == pytest.approx(
        [0, 4, 8, 12]
    )
    assert opened(text + "0 5 0 " * 3).performers[0].position[0, :, 1] == pytest.approx(
        [0, 5, 10, 15]
    )


def test_a_skeleton_with_no_frames_is_in_its_zero_pose(opened):
    [arm] = opened(ARM[: ARM.index("1.5 2")].replace("Frames: 3", "Frames: 0")).performers
    assert arm.position == pytest.approx(arm.skeleton.joints[None])


def scaled(*rows):
    """The arm, with three scale channels at its base."""
    head, _ = ARM.split("Frames")
    head = head.replace("6 Xposition", "9 Xscale Yscale Zscale Xposition")
    return head + "Frames: 2\nFrame Time: 1\n" + "".join(f"{x} 1 2 3 90 0 0 0 0 0\n" for x in rows)


def test_a_joints_scale_resizes_all_that_hangs_from_it(opened, caplog):
    [arm] = opened(scaled("2 2 2", "2 2 2")).performers
    assert arm.position[1] == pytest.approx(np.array([(1, 2, 3), (-20, 2, 3)]))
    assert arm.skeleton.tips[1] - arm.skeleton.joints[1] == pytest.approx((10, 0, 0))
    assert not caplog.text


@pytest.mark.parametrize("rows", [("1 1 1", "2 2 2"), ("1 2 1", "1 2 1"), ("0 0 0", "0 0 0")])
def test_a_scale_that_no_rigid_bone_can_have_is_named(opened, caplog, rows):
    [arm] = opened(scaled(*rows)).performers
    assert arm.position[1, 1] == pytest.approx((-9.5, 2, 3))
    assert "not used, as at base" in caplog.text
