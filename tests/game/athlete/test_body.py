import csv

import numpy as np
import pytest
from pydantic import ValidationError

from divesim.game.athlete.anatomy import drawn_anatomy
from divesim.game.athlete.body import build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import SEGMENTS
from divesim.game.content import BUILT_IN
from divesim.game.content.reader import read

SHIPPED = [read(path, Diver) for path in sorted((BUILT_IN / "divers").glob("*.toml"))]
EXTREMES = [
    Diver(sex=sex, height=height, mass=mass)
    for sex in ("female", "male")
    for height, mass in ((1.2, 50), (2.2, 68))
]
# The people whose lengths de Leva gives.
DE_LEVA = [Diver(sex="female", height=1.735, mass=61.9), Diver(sex="male", height=1.741, mass=73)]
every_diver = pytest.mark.parametrize(
    "diver", SHIPPED + EXTREMES, ids=lambda d: f"{d.sex}-{d.height}-{d.mass}"
)
both_sexes = pytest.mark.parametrize("diver", DE_LEVA, ids=lambda d: d.sex)
at = SEGMENTS.index


def combined(body, segments):
    """Mass, centre and principal moments along x, y and z."""
    mass, centres = body.mass[segments], body.skeleton.centres[segments]
    centre = mass @ centres / mass.sum()
    squares = mass @ (centres - centre) ** 2
    own = np.diag(body.inertia[segments].sum(axis=0))
    return mass.sum(), centre, own + squares.sum() - squares


@pytest.fixture
def table(shared):
    with (shared / "reference" / "segments.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def row_of(table, diver, segment, landmark=""):
    (row, *_) = (
        row
        for row in table
        if (row["sex"], row["segment"]) == (diver.sex, segment)
        and landmark in (row["from_landmark"], row["to_landmark"], "")
    )
    length = float(row["length_mm"]) / 1000
    radii = [float(row[f"r_{axis}"]) for axis in ("sagittal", "transverse", "longitudinal")]
    centre = float(row["com_fraction"]) * length
    return float(row["mass_fraction"]) * diver.mass, length, centre, np.array(radii) * length


@every_diver
def test_the_body_has_the_divers_mass_and_height(diver):
    body = build_body(diver)
    assert body.mass.sum() == pytest.approx(diver.mass, rel=1e-9)
    assert body.bounds[:, 1, 2].max() == pytest.approx(diver.height, abs=0.002)
    assert body.bounds[:, 0, 2].min() == pytest.approx(0, abs=0.001)
    assert 1000 < diver.mass / body.volume.sum() < 1060
    np.testing.assert_allclose(4 / 3 * np.pi * body.radii.prod(axis=1), body.volume)


@every_diver
def test_every_segment_could_be_a_real_solid(diver):
    body = build_body(diver)
    least, middle, greatest = np.linalg.eigvalsh(body.inertia).T
    assert (least > 0).all() and (least + middle > greatest).all()
    assert (body.bounds[:, 0] < body.skeleton.centres).all()
    assert (body.skeleton.centres < body.bounds[:, 1]).all()


@every_diver
def test_left_and_right_are_exact_mirror_images(diver):
    body, mirror = build_body(diver), np.array([1, -1, 1])
    other = [at(name.replace("_l", "_r")) for name in SEGMENTS if not name.endswith("_r")]
    own = [at(name) for name in SEGMENTS if not name.endswith("_r")]
    assert (body.mass[own] == body.mass[other]).all()
    assert (body.inertia[own] == body.inertia[other] * np.outer(mirror, mirror)).all()
    for places in (body.skeleton.joints, body.skeleton.centres):
        assert (places[own] == places[other] * mirror).all()


@every_diver
def test_the_limbs_hang_straight(diver):
    joints = build_body(diver).skeleton.joints
    for top in (at("upper_arm_l"), at("thigh_l")):
        np.testing.assert_allclose(joints[top : top + 3, :2] - joints[top, :2], 0, atol=1e-12)
    assert joints[at("foot_l"), 0] == 0
    np.testing.assert_allclose(joints[0], joints[[at("thigh_l"), at("thigh_r")]].mean(axis=0))


@both_sexes
@pytest.mark.parametrize(
    ("segment", "landmark", "mass_tolerance"),
    [
        ("upper_arm", "", 0.30),  # an athlete's, against a student's
        ("forearm", "", 0.10),
        ("hand", "middle_fingertip", 0.25),
        ("thigh", "", 0.20),  # de Leva cuts higher, through the buttock
        ("shank", "ankle_centre", 0.12),
    ],
)
def test_limbs_agree_with_de_leva(table, diver, segment, landmark, mass_tolerance):
    body, index = build_body(diver), at(f"{segment}_l")
    mass, length, centre, radii = row_of(table, diver, segment, landmark)
    own_mass, own_centre, moments = combined(body, [index])
    assert own_mass == pytest.approx(mass, rel=mass_tolerance)
    # From the far end, since the cuts at shoulder and hip differ.
    end = body.bounds[index, 0] if segment == "hand" else body.skeleton.joints[index + 1]
    assert own_centre[2] - end[2] == pytest.approx(length - centre, abs=0.12 * length)
    np.testing.assert_allclose(np.sqrt(moments / own_mass), radii, atol=0.08 * length)


@both_sexes
def test_head_trunk_and_feet_agree_with_de_leva(table, diver):
    body = build_body(diver)
    for name, segments, landmark, tolerance in (
        ("head", [at("head")], "c7", 0.15),
        ("trunk", [at("pelvis"), at("chest")], "c7", 0.12),
        ("foot", [at("foot_l")], "", 0.15),
    ):
        mass, _, _, radii = row_of(table, diver, name, landmark)
        own_mass, _, moments = combined(body, segments)
        assert own_mass == pytest.approx(mass, rel=tolerance), name
        assert np.sqrt(moments[1] / own_mass) == pytest.approx(radii[1], rel=0.12), name


@both_sexes
def test_trunk_and_thighs_together_agree_closely_wherever_they_are_cut(table, diver):
    own = build_body(diver).mass[[at(n) for n in ("pelvis", "chest", "thigh_l", "thigh_r")]].sum()
    expected = row_of(table, diver, "trunk")[0] + 2 * row_of(table, diver, "thigh")[0]
    assert own == pytest.approx(expected, rel=0.03)


@both_sexes
def test_somersault_inertia_agrees_with_de_levas_segments_stacked_up(table, diver):
    trunk, head = (row_of(table, diver, name, "c7") for name in ("trunk", "head"))
    arm = [row_of(table, diver, name) for name in ("upper_arm", "forearm", "hand")]
    leg = [row_of(table, diver, name) for name in ("thigh", "shank", "foot")]
    shoulder = row_of(table, diver, "trunk", "mid_shoulder")[1]
    parts = []
    for top, chain in [(trunk[1] + head[1], [head, trunk]), *[(shoulder, arm), (0, leg)] * 2]:
        for row in chain:
            mass, length, centre, radii = row
            drop = 0.03 if row is leg[2] else centre  # the foot lies flat
            parts.append((mass, top - drop, radii[1]))
            top -= length
    mass, z, radius = np.transpose(parts)
    expected = mass @ ((z - mass @ z / mass.sum()) ** 2 + radius**2)
    assert combined(build_body(diver), slice(None))[2][1] == pytest.approx(expected, rel=0.08)


def test_the_densities_are_dempsters(table):
    dempster = {r["segment"]: float(r["density_kg_m3"]) for r in table if r["set"] == "density"}
    names = {"pelvis": "abdomen_pelvis", "abdomen": "abdomen_pelvis"}
    names |= {"head": "head_neck", "shoulder": "shoulders"}
    anatomy = drawn_anatomy("male")
    for tissue in set(anatomy.tissue) - {"feature"}:
        assert anatomy.density[anatomy.tissue.index(tissue)] == dempster[names.get(tissue, tissue)]


def test_whole_body_inertia_is_near_that_of_yeadons_measured_man():
    """His figures come from the yeadon package. His shoulder joints are 4 cm closer."""
    body = build_body(Diver(sex="male", height=1.7, mass=58))
    _, _, (_, somersault, twist) = combined(body, slice(None))
    assert somersault == pytest.approx(9.6, rel=0.15)
    assert twist == pytest.approx(0.55, rel=0.2)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"height": 2.1, "mass": 40}, "does not suit a height of 2.1 m"),
        ({"height": 1.3, "mass": 120}, "expected 23.7 to 59.2 kg"),
        ({"suit": "red"}, "suit"),
    ],
)
def test_an_absurd_diver_is_refused(changes, message):
    with pytest.raises(ValidationError, match=message):
        Diver(**{"sex": "male", "height": 1.7, "mass": 65} | changes)
