"""ATB's `.sa1` files."""

import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from divesim.engine.math.quaternions import matrices
from divesim.engine.runtime.errors import BadInput
from divesim.game.crash.framing import corners
from divesim.game.motion.performers import diver_of

INCH = 0.0254
OVER = np.array([1, -1, -1])
# Inches to the right and down, of a man who stands.
MAN = {"LT": (0, -38), "CT": (0, -43), "UT": (0, -51), "N": (0, -59), "H": (0, -64)} | {
    side + name: (y * across, z)
    for limb, across in (({"UL": -29, "LL": -13, "F": -1.5}, 3.3), ({"UA": -50, "LA": -38}, 6.5))
    for side, y in (("R", 1), ("L", -1))
    for name, z in limb.items()
}
TURN = Rotation.from_euler("ZYX", [40, 25, 10], degrees=True).as_matrix()  # yaw, pitch and roll


def numbers(values, each, form="{:16.9G}  "):
    words = [form.format(value) for value in np.ravel(values)]
    return ["".join(words[at : at + each]) for at in range(0, len(words), each)]


def block(name, kind, count, lines):
    return [f"{name:32}{kind:5}{count:5}", *lines, f"End   {name:32}"]


def sa1(segments=MAN, scale=1.0, elbow=None):
    """Two frames. In the second, the segments and the vehicle have turned and moved as one, and
    the right forearm has bent about the `elbow`, if there is one."""
    vehicle, radii = len(segments) + 1, scale * np.array([2.0, 3.0, 5.0])
    shape = [*radii, 0, 0, 0, *np.diag(radii**-2).ravel(), *np.zeros(9)]
    ellipsoids = [
        line
        for at, name in enumerate(segments, start=1)
        for line in (f"{name:>8}  {1:5}{at:5}", *numbers(shape, 3))
    ]
    floor = numbers(scale * np.array([0, 10, 0, 40, 10, 0, 0, -10, 0]), 3)
    lines = [
        *(" Program = ATB ;  Version = 5.3", "    5", "2 MAY 2020", "", "A FALL", "", ""),
        *block("Segment Ellipsoids", 1, len(segments), ellipsoids),
        *block("Planes", 2, 1, [f"{'FLOOR 2 OF 3':20}  {0:5}{vehicle:5}", *floor]),
        *block("PL Array", 41, 1, numbers(np.zeros(17), 6)),
        *block(
            "Harness Belts", 6, 1, ["    1    3", *numbers([1, 3, *[vehicle, 0] * 3], 10, "{:5}")]
        ),
        *block(
            "Dynamic Data Header",
            101,
            3,
            numbers([0, 1, 2, 2, vehicle + 1, 2, 12, 1, 1], 3, "{:5}"),
        ),
        "End Objects",
    ]
    flat = Rotation.from_euler("y", 90, degrees=True).as_matrix()  # a foot's z is along it
    for time, turn, shift in ((0, np.eye(3), 0), (0.002, TURN, 7)):
        lines += numbers(time, 1)
        for name, (y, z) in (segments | {"vehicle": (0, 0)}).items():
            axes = turn @ flat if re.search("F$|F2", name) else turn
            centre = np.array([0, y, z])
            if elbow and time and name == "RLA":
                centre, axes = elbow + flat @ (centre - elbow), turn @ flat
            lines += numbers([*scale * (turn @ centre + shift), *axes.ravel()], 6)
        lines += numbers([0, 0, 0, *np.eye(3).ravel()], 6)
        belt = [(0, 0, 0, 30, y, z, 0, 0, -1) for y, z in ((-9, 0), (0, -50), (9, 0))]
        lines += numbers(scale * np.array(belt), 6) + numbers([1, 9, 3, 9, 0, 0], 10, "{:5}")
        lines += ["    2"]
    return "\n".join([*lines, ""])


def test_segments_keep_their_names_centres_and_axes(read):
    motion = read(sa1(), "run.sa1")
    (man,) = motion.performers
    assert (motion.title, motion.time.tolist()) == ("A FALL", [0, 0.002])
    assert set(man.original.skeleton.names) == MAN.keys()
    head = man.original.skeleton.names.index("H")
    assert man.original.position[1, head] == pytest.approx(INCH * OVER * (TURN @ (0, 0, -64) + 7))
    facing = matrices(man.orientation)[1, :, :, 0]  # of the skin's segments, and so its flat feet
    assert facing[[0, 2, 11, 14]] == pytest.approx(np.tile(OVER * TURN[:, 0], (4, 1)), abs=1e-6)


def test_planes_and_belts_go_with_their_bodies(read):
    floor, belt = read(sa1(), "run.sa1").props
    assert floor.name == "FLOOR 2 OF 3"
    assert floor.position[1, 0] == pytest.approx(INCH * OVER * (TURN @ (20, 0, 0) + 7), abs=0.01)
    assert floor.size[0, :2] == pytest.approx(INCH * np.array([40, 20]))
    # Its middle point is out of play, so it runs straight.
    assert belt.position[0, :, 2] == pytest.approx(INCH)
    assert np.ptp(corners(belt)[0, :, 1]) == pytest.approx(18 * INCH, abs=0.005)


def test_two_people_and_things_that_are_neither(read):
    second = {f"{name}2": (y + 30, z) for name, (y, z) in MAN.items()}
    motion = read(sa1({"DOOR": (0, 0)} | MAN | second), "run.sa1")
    assert [bool(diver_of(each)) for each in motion.performers] == [True, True, False]
    assert motion.props[0].name == "DOOR ellipsoid"
    assert np.ptp(corners(motion.props[0])[0], axis=0) == pytest.approx(INCH * np.array([4, 6, 10]))


@pytest.mark.parametrize("style", ["skin", "outline"])
def test_a_run_with_no_person_is_drawn(divesim, tmp_path, style):
    (tmp_path / "ball.sa1").write_text(sa1({"BALL": (0, -5)}))
    output = "-o", tmp_path / "ball.png", "--size", "64x48", "--style", style
    assert divesim("render", tmp_path / "ball.sa1", *output).status == 0


def test_a_run_in_metres_is_recognised(read, caplog):
    inches, metres = (read(sa1(scale=scale), "run.sa1").performers[0] for scale in (1, INCH))
    assert metres.position == pytest.approx(inches.position, abs=1e-5)
    assert "assumed units of m" in caplog.text


def test_a_run_that_was_stopped_keeps_its_whole_frames(read, caplog):
    assert len(read(sa1()[:-500], "run.sa1").time) == 1
    assert "the last frame is cut short" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Program", "Title", "not ATB's output"),
        ("           0.002", "          -0.002", "time runs backwards"),
        ("           0.002", "           *****", "expected a number, not '*****'"),
        ("           0.002", "0.002 1", "expected 1 numbers here, not 2"),
        ("OF 3              0   16", "OF 3              0   18", "there is no body 18"),
        ("   12    1    1", "   13    1    1", "data of type 13"),
    ],
)
def test_a_fault_is_given_with_its_line(read, old, new, message):
    line = sa1().partition(old)[0].count("\n") + 1
    with pytest.raises(BadInput, match=f"run.sa1:{line}: .*{re.escape(message)}"):
        read(sa1().replace(old, new, 1), "run.sa1")


def test_damaged_files(fuzz):
    fuzz(sa1(), "run.sa1")


@pytest.mark.parametrize("elbow", [(0, 6.5, -42), (1, 6.5, -46)])
def test_a_joint_is_found_where_the_frames_bend(read, elbow):
    skeleton = read(sa1(elbow=elbow), "run.sa1").performers[0].original.skeleton
    forearm = skeleton.names.index("RLA")
    found = OVER * (skeleton.joints - skeleton.centres)[forearm] / INCH
    # A hinge says nothing of where the joint lies along it.
    assert found[[0, 2]] == pytest.approx([elbow[0], elbow[2] - MAN["RLA"][1]], abs=0.05)


def test_a_title_is_never_garbled(read):
    text = sa1().replace("A FALL", "CHUTE À 30°")
    assert read(text, "run.sa1").title == "CHUTE À 30°"
    with pytest.raises(BadInput, match=r"run\.sa1:5: this is not UTF-8"):
        read(text.encode("cp1252"), "run.sa1")
