"""Calspan and UCIN tables, as users bring them."""

import csv
import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from divesim.engine.math.quaternions import angle, matrices
from divesim.engine.motion.figures import world_points
from divesim.engine.runtime.errors import BadInput
from divesim.game.motion.performers import diver_of

INCH = 0.0254
HEADER = "time,segment,x,y,z,alpha,beta,gamma"
TRUNK = {"lower_torso": 38, "center_torso": 43, "upper_torso": 51, "neck": 59, "head": 64}
LIMBS = {"upper_arm": 50, "lower_arm": 38, "upper_leg": 29, "lower_leg": 13, "foot": 1.5}
# Inches to the left and up, of a man who stands.
STANDING = {name: (0, z) for name, z in TRUNK.items()} | {
    f"{name}_{side}": (y * (6.5 if "arm" in name else 3.3), z)
    for name, z in LIMBS.items()
    for side, y in (("l", 1), ("r", -1))
}
SEATED = [name for name in STANDING if not re.match("neck|foot", name)]
PARACHUTIST = [*SEATED, "neck"]
NECK = ["upper_torso", *(f"c{level}" for level in range(7, 0, -1)), "head"]


def calspan(sign=-1):
    """He moves 2.5 inches forward and turns his head. With a sign of -1, z is down."""
    rows = [
        f"{time},{name},{250 * time},{sign * y},{sign * z},{turn if name == 'head' else '0,0,0'}"
        for time, turn in ((0, "0,0,0"), (0.01, "10.5,20,30"))
        for name, (y, z) in STANDING.items()
    ]
    return "\n".join([HEADER, *rows, ""])


def ucin(top, names, **values):
    rows = [f"0,{name},{values.get(name, '0,0,0,0,0,0')}" for name in names]
    return "\n".join([top, HEADER, *rows, ""])


def own(motion):
    return motion.performers[0].original or motion.performers[0]


def place(performer, name, points="centres"):
    at = performer.skeleton.names.index(name)
    return world_points(performer, [at], getattr(performer.skeleton, points)[[at]])[0, 0]


def way(performer, start, end):
    along = place(performer, end, "joints") - place(performer, start, "joints")
    return along / np.linalg.norm(along)


@pytest.mark.parametrize("sign", [-1, 1])
def test_calspan_is_exported_in_world_axes_whichever_way_its_z_points(divesim, tmp_path, sign):
    (tmp_path / "in.csv").write_text(calspan(sign))
    out = tmp_path / "out.csv"
    run = divesim("export", tmp_path / "in.csv", "--layout", "calspan", "-o", out)
    assert (run.status, run.err) == (0, "")
    with out.open(encoding="utf-8-sig") as file:
        rows = {row["name"]: row for row in csv.DictReader(file) if float(row["time"])}
    assert rows.keys() == STANDING.keys()
    for name, (y, z) in STANDING.items():
        assert [float(rows[name][x]) for x in "xyz"] == pytest.approx(INCH * np.r_[2.5, y, z])
    turn = Rotation.from_quat([float(rows["head"][f"q{x}"]) for x in "xyzw"])
    assert turn.as_euler("XYZ", degrees=True) == pytest.approx([10.5, 20 * sign, 30 * sign], 1e-4)


def test_calspan_is_drawn_on_a_man_of_the_50th_percentile(read):
    (man,) = read(calspan(), layout="calspan").performers
    assert diver_of(man).height == pytest.approx(1.77, abs=0.02)
    assert place(man, "thigh_l") == pytest.approx(
        INCH * np.r_[0, STANDING["upper_leg_l"]], abs=0.02
    )
    assert angle(man.orientation[:, 2], man.original.orientation[:, 4]).max() < 1e-6


@pytest.mark.parametrize("names", [SEATED, PARACHUTIST, list(STANDING)], ids=len)
def test_ucin_sits_with_its_upper_arms_level_and_its_lower_arms_up(read, names):
    (man,) = read(ucin("model,seated", names)).performers
    assert set(man.original.skeleton.names) == set(names)
    assert way(man, "thigh_r", "shank_r") == pytest.approx([1, 0, 0], abs=1e-5)
    assert way(man, "shank_r", "foot_r") == pytest.approx([0, 0, -1], abs=1e-5)
    assert way(man, "upper_arm_l", "forearm_l") == pytest.approx([1, 0, 0], abs=1e-5)
    assert way(man, "forearm_l", "hand_l") == pytest.approx([0, 0, 1], abs=1e-5)


def test_the_parachutist_stands_and_his_angles_add_up_along_the_chain(read):
    """The transposed matrix makes a positive beta lean back, or lift a limb forward."""
    turns = dict.fromkeys(("center_torso", "upper_arm_l", "lower_arm_l"), "0,0,0,0,30,0")
    man = own(read(ucin("model,standing", PARACHUTIST, lower_torso="10,0,40,0,0,0", **turns)))
    assert place(man, "lower_torso") == pytest.approx([10 * INCH, 0, 40 * INCH])
    assert way(man, "upper_leg_l", "lower_leg_l") == pytest.approx([0, 0, -1])
    assert way(man, "neck", "head") == pytest.approx([-0.5, 0, np.sqrt(3) / 2])
    reach = place(man, "lower_arm_l") - place(man, "lower_arm_l", "joints")
    assert reach / np.linalg.norm(reach) == pytest.approx([1, 0, 0])


def test_vertebrae_shift_along_the_axes_of_the_one_below(read):
    turned = {"c7": ",,,0,0,90"}
    still = own(read(ucin("model,neck", NECK, **turned)))
    motion = read(ucin("model,neck", NECK, **turned, c5="0.1,,,0,0,0"))
    moved = (own(motion).position - still.position)[0]
    assert moved == pytest.approx(np.outer([0, 0, 0, 1, 1, 1, 1, 1, 1], [0, -0.1 * INCH, 0]))
    assert {len(prop.size) for prop in motion.props} == {7}
    assert motion.setting["style"] == "side"


SEGMENTS = """segment,parent,joint_x,joint_y,joint_z,centre_x,centre_y,centre_z,tip_x,tip_y,tip_z
Post,,0,0,0,0,0,1,0,0,2
Jib,Post,0,0,2,1,0,2,2,0,2"""


def test_a_ucin_table_may_declare_any_segments(read):
    text = ucin(SEGMENTS, ["jib", "post"], post="5,0,1,0,0,0", jib="0,0,0,0,90,0")
    (crane,) = read(text, units="m").performers
    assert crane.skeleton.names == ("Post", "Jib")
    assert crane.position[0] == pytest.approx(np.array([[5, 0, 1], [5, 0, 3]]))
    assert matrices(crane.orientation)[0, 1, :, 0] == pytest.approx([0, 0, 1])


@pytest.mark.parametrize("source", ["crash", "307C"])
def test_one_motion_in_both_layouts_gives_the_same_poses(
    divesim, read, tmp_path, performed, source
):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    assert divesim("export", source, "-o", first, "--to-layout", "calspan").status == 0
    both = "--layout", "calspan", "--to-layout", "ucin"
    assert divesim("export", first, "-o", second, *both).status == 0
    one, other = (read(x.read_text(), layout=y) for x, y in ((first, "calspan"), (second, "ucin")))
    assert one.time == pytest.approx(other.time)
    assert np.abs(own(one).position - own(other).position).max() < 1e-6
    assert angle(own(one).orientation, own(other).orientation).max() < 1e-6

    (before,), (after,) = performed(source).performers, other.performers
    legs = [0, 9, 10, 11, 12, 13, 14]  # the dummy has no wrists, and a spine of its own
    assert angle(before.orientation[:, legs], after.orientation[:, legs]).max() < 1e-4


def test_a_neck_is_written_with_its_shifts(divesim, read, tmp_path, performed):
    assert (
        divesim("export", "head-neck", "-o", tmp_path / "n.csv", "--to-layout", "ucin").status == 0
    )
    back, simulated = read((tmp_path / "n.csv").read_text()), performed("head-neck")
    assert np.abs(back.performers[0].position - simulated.performers[0].position).max() < 1e-6


def in_millimetres(text):
    return re.sub(r"(?m)^([\d.]+,\w+),([^,]+)", lambda x: f"{x[1]},{25.4 * float(x[2])}", text)


SAVED = {
    "semicolons and decimal commas": lambda x: x.replace(",", ";").replace(".", ","),
    "tabs": lambda x: x.replace(",", "\t"),
    "aligned": lambda x: "  " + x.replace(",", "   ").replace("\n", "\n  "),
    "capitals and spaces": lambda x: x.title().replace("_", " ").replace("Center", "Centre"),
    "quoted": lambda x: re.sub(r"[^,\n]+", r'"\g<0>"', x),
    "Windows": lambda x: "\ufeff" + x.replace("\n", "\r\n"),
    "title": lambda x: "Run 4: time, segment and angles,,\nModel,Hybrid III\n,,\n" + x,
    "title in a code page": lambda x: ("Versuch für 30° Aufprall\n" + x).encode("cp1252"),
    "blank rows and columns": lambda x: "," + x.replace("\n", ",,\n\n,,,\n,"),
    "header on each page": lambda x: x.replace("0.01,lower_torso", f"{HEADER}\n0.01,lower_torso"),
    "merged times": lambda x: re.sub(r"(?m)^[\d.]+,(?!lower_torso)", ",", x),
    "units in the header": lambda x: in_millimetres(x).replace(",x,", ",X (mm),"),
    "full-width brackets": lambda x: in_millimetres(x).replace(",x,", ",x\uff08mm\uff09,"),
    "a row of units": lambda x: in_millimetres(x).replace("gamma", "gamma\ns,,mm,in,in,°,deg,deg"),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_table_from_a_spreadsheet_gives_the_same_motion(read, saved):
    clean, other = (read(x, layout="calspan") for x in (calspan(), SAVED[saved](calspan())))
    assert other.time == pytest.approx(clean.time)
    assert own(other).position == pytest.approx(own(clean).position)
    assert own(other).orientation == pytest.approx(own(clean).orientation)


def post(*places, separator="\t"):
    """A UCIN table of one segment, which is at each of these x in turn, in millimetres."""
    text = ucin(SEGMENTS.rpartition("\n")[0], []).replace(",x,", ",x (mm),")
    text += "".join(f"{time},post,{{}},0,0,0,0,0\n" for time in range(len(places)))
    return text.replace(",", separator).format(*places)


@pytest.mark.parametrize(
    ("places", "millimetres"),
    [
        (("2,254.5", "-1,021"), (2254.5, -1021)),
        (("2.254,5", "\N{MINUS SIGN}1.021"), (2254.5, -1021)),
        (("1,002,254", "1,021"), (1_002_254, 1021)),
        (("2 254,500", "-1\N{NARROW NO-BREAK SPACE}021"), (2254.5, -1021)),
        (("2'254.5", "1\N{NO-BREAK SPACE}021"), (2254.5, 1021)),
        (("2,254", "0,125"), (2.254, 0.125)),
        (("2.254", "1000.125"), (2.254, 1000.125)),
        (("2,254", "1,5E+03"), (2.254, 1500)),
        (("2,2540", "7"), (2.254, 7)),
    ],
)
def test_the_other_numbers_show_what_a_comma_or_a_point_is(read, places, millimetres):
    assert 1000 * own(read(post(*places))).position[:, 0, 0] == pytest.approx(millimetres)


@pytest.mark.parametrize(
    ("text", "value", "fix"),
    [
        (post("7", "2,254"), "comma in '2,254'", "(2254), or write 2,2540"),
        (post("7", "-2.254", separator=";"), "point in '-2.254'", "(-2254), or write -2.2540"),
        (post("0,5", "2.254"), "point in '2.254'", "(2254), or write 2,2540"),
        (post("0.5", '"2,254"', separator=","), "comma in '2,254'", "(2254), or write 2.2540"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_mark_that_may_part_thousands_is_never_guessed(read, text, value, fix):
    with pytest.raises(BadInput, match=rf"run\.csv:5: the {value} .*{re.escape(fix)}"):
        read(text)


def test_the_segments_share_the_decimal_mark_of_the_poses(read):
    motion = read(post("0,5").replace("\t2\n", "\t2,125\n"), units="mm")
    assert own(motion).skeleton.tips[0, 2] == pytest.approx(0.002125)


@pytest.mark.parametrize(
    ("text", "encoding", "line"),
    [
        (ucin(SEGMENTS.replace("Jib", "Flèche"), ["post"]), "cp1252", 3),
        (ucin(SEGMENTS, ["post", "flèche"]), "cp1252", 6),
        ("Essai n° 4\r\n" + calspan().replace("alpha", "alpha (°)"), "cp1252", 2),
        (calspan(), "utf-16", 1),
        (calspan(), "utf-16-le", 1),
    ],
    ids=["segments", "poses", "degree sign", "UTF-16", "UTF-16 with no mark"],
)
def test_text_in_another_encoding_is_refused_with_its_line(read, text, encoding, line):
    with pytest.raises(BadInput, match=rf"run\.csv:{line}: this is not UTF-8 .*CSV UTF-8"):
        read(text.encode(encoding))


def test_names_keep_their_accents(read):
    text = ucin(SEGMENTS.replace("Post", "Mât"), ["mât", "jib"])
    assert own(read(text)).skeleton.names == ("Mât", "Jib")


def test_options_give_other_units(read):
    text = calspan().replace("10.5,20,30", "0.5,0,0")
    motion = read(text, layout="calspan", units="0.03", angle_units="rad", time_units="ms", up="z")
    assert motion.time[-1] == pytest.approx(1e-5)
    assert own(motion).position[0, 4] == pytest.approx([0, 0, -64 * 0.03])
    assert own(motion).orientation[1, 4] == pytest.approx([np.cos(0.25), np.sin(0.25), 0, 0])


def test_a_body_of_no_human_size_casts_doubt_on_the_units(read, caplog):
    read(calspan(), layout="calspan", units="mm")
    assert "check --units" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (r"0\.01,neck.*\n", "", ":17: the frame at 0.01 s, which starts here, lacks neck"),
        ("0,neck", "0,nek", ":5: unknown segment 'nek': did you mean neck"),
        ("0,neck", "0,head", ":6: head is given twice at 0 s"),
        ("gamma", "gamma,speed", ":1: unknown column 'speed': delete it"),
        ("beta", "betta", ":1: unknown column 'betta': did you mean beta"),
        (",gamma", "", ":1: the header lacks gamma"),
        (",x,", ",x (deg),", ":1: x cannot be in 'deg'"),
        (r"0\.01,head", "0.005,head", ":21: time runs backwards, from 0.01 s to 0.005 s"),
        (r"10\.5", "", ":21: expected a number for alpha, not an empty cell"),
        (r"10\.5", "nan", ":21: expected a number for alpha, not 'nan'"),
        (r"10\.5", "10,5", ":21: this row has a value in a column that has no heading"),
        (r"10\.5", '"1,050"', ":21: the comma in '1,050' may be a thousands separator"),
        (r"(?m)^0\.01", "4000", ":17: a motion can last at most 3,600 s"),
        (HEADER, "", ":1: there is no header row"),
        (HEADER, f"model,seated\n{HEADER}", ":1: only a UCIN table declares its segments"),
    ],
)
def test_a_fault_in_a_table_is_given_with_its_line(read, old, new, message):
    with pytest.raises(BadInput, match=re.escape(f"run.csv{message}")):
        read(re.sub(old, new, calspan()), layout="calspan")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ucin("", SEATED), ":1: a UCIN table declares its segments"),
        (ucin("model,sitting", SEATED), ":1: a UCIN table declares its segments"),
        (ucin("model,standing", SEATED), ":3: the frame at 0 s, which starts here, lacks neck"),
        (ucin("model,seated", SEATED, lower_torso=",,,0,0,0"), ":3: expected a number for x"),
        (ucin(SEGMENTS.replace("Jib,Post", "Jib,Mast"), ["a"]), ":3: the parent must be"),
        (ucin(SEGMENTS.replace("Jib", "post"), ["a"]), ":3: post is declared twice"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_in_a_ucin_table_is_given_with_its_line(read, text, message):
    with pytest.raises(BadInput, match=re.escape(f"run.csv{message}")):
        read(text, layout="ucin")


def test_the_layout_is_never_guessed_and_idle_options_are_refused(read):
    with pytest.raises(BadInput, match="--layout calspan or ucin"):
        read(calspan())
    with pytest.raises(BadInput, match="--fulcrum is not for a table"):
        read(calspan(), layout="calspan", fulcrum=3)
    with pytest.raises(BadInput, match="--fps is not for a table"):
        read(calspan(), layout="calspan", fps=30)


def test_a_table_of_any_suffix_is_drawn_beside_a_ghost_that_is_no_table(divesim, tmp_path):
    (tmp_path / "run.txt").write_text(calspan())
    table, output = (tmp_path / "run.txt", "--layout", "calspan"), ("-o", tmp_path / "run.svg")
    assert divesim("render", *table, *output, "--ghost", "head-neck").status == 0
    assert "--to-layout" in divesim("render", "307C", "--layout", "ucin", *output).err


def test_damaged_tables(fuzz):
    fuzz(calspan(), "run.csv", layout="calspan")
    fuzz(ucin(SEGMENTS, ["post", "jib"]), "run.csv", layout="ucin")
