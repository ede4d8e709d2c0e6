"""`divesim export`, with each file read back by a few lines that follow its format's rules."""

import csv
import json
import re
import struct
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from divesim.engine.formats.keyframes import Deviation
from divesim.engine.math import quaternions
from divesim.engine.motion.figures import Y_UP, world_points
from divesim.game.athlete.surface import build_skin
from divesim.game.formats.export import SUFFIXES, Choices, export
from divesim.game.formats.recordings import read_recording
from divesim.game.motion.performers import diver_of

USUAL = Deviation(np.radians(3), 0.0127)
POINT = "ROOT a {\nOFFSET 0 0 0\n}\nMOTION\nFrames: 1\nFrame Time: 0\n"


def between(keys, values, moments):
    """Points, or rotations."""
    if isinstance(values, Rotation):
        return Slerp(keys, values)(np.clip(moments, keys[0], keys[-1]))
    return np.column_stack([np.interp(moments, keys, axis) for axis in values.T])


def matrices(translation, rotation, count):
    made = np.tile(np.eye(4), (count, 1, 1))
    made[:, :3, :3], made[:, :3, 3] = rotation.as_matrix(), translation
    return made


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        [length] = struct.unpack_from("<I", data, 12)
        self.json, self._binary = json.loads(data[20 : 20 + length]), data[28 + length :]

    def array(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        data = self._binary[view["byteOffset"] :][: view["byteLength"]]
        return np.frombuffer(data, kind).reshape(accessor["count"], -1)

    def joints(self, moments):
        """The first skin's, as (moments, joints, 4, 4)."""
        [animation], nodes = self.json["animations"], self.json["nodes"]
        poses = [
            {
                "translation": x.get("translation", 0),
                "rotation": Rotation(x.get("rotation", [0, 0, 0, 1])),
            }
            for x in nodes
        ]
        for channel in animation["channels"]:
            sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
            keys, values = self.array(sampler["input"])[:, 0], self.array(sampler["output"])
            values = Rotation(values) if target["path"] == "rotation" else values
            poses[target["node"]][target["path"]] = between(keys.astype(float), values, moments)
        world = [matrices(**pose, count=len(moments)) for pose in poses]
        for joint in self.json["skins"][0]["joints"]:
            for child in nodes[joint].get("children", ()):
                world[child] = world[joint] @ world[child]
        return np.stack([world[joint] for joint in self.json["skins"][0]["joints"]], axis=1)

    def vertices(self, moment):
        attributes = self.json["meshes"][0]["primitives"][0]["attributes"]
        rest, joints, weights = (
            self.array(attributes[x]) for x in ("POSITION", "JOINTS_0", "WEIGHTS_0")
        )
        unbind = self.array(self.json["skins"][0]["inverseBindMatrices"]).reshape(-1, 4, 4).mT
        moves = (self.joints([moment])[0] @ unbind)[joints]
        return np.einsum("vk,vkij,vj->vi", weights, moves, np.c_[rest, np.ones(len(rest))])[:, :3]


def x3d_joints(path, moments):
    """Each HAnimJoint's centre, by its name."""
    scene = ElementTree.parse(path).getroot()
    named = {node.get("DEF"): node for node in scene.iter()}
    drivers = {(x.get("toNode"), x.get("toField")): x.get("fromNode") for x in scene.iter("ROUTE")}
    shares = moments / float(named["Clock"].get("cycleInterval"))

    def numbers(node, field, width):
        return np.array(node.get(field).replace(",", " ").split(), float).reshape(-1, width)

    def played(joint, field, width):
        keys = (
            named[drivers[key]] if (key := (joint.get("DEF"), f"set_{field}")) in drivers else None
        )
        values = numbers(joint, field, width) if keys is None else numbers(keys, "keyValue", width)
        values = Rotation.from_rotvec(values[:, :3] * values[:, 3:]) if width == 4 else values
        return values if keys is None else between(numbers(keys, "key", 1)[:, 0], values, shares)

    def walk(parent, above):
        for joint in parent.findall("HAnimJoint[@DEF]"):
            [centre], turn = numbers(joint, "center", 3), played(joint, "rotation", 4)
            shift = played(joint, "translation", 3) + centre - turn.apply(centre)
            world = above @ matrices(shift, turn, len(moments))
            yield joint.get("name"), (world @ np.r_[centre, 1])[:, :3]
            yield from walk(joint, world)

    return dict(walk(scene.find(".//HAnimHumanoid"), np.eye(4)))


def joints_of(motion):
    performer = motion.performers[0]
    return world_points(performer, slice(None), performer.skeleton.joints) @ Y_UP.T


def test_a_recording_and_a_pose_table_hold_every_frame(divesim, tmp_path):
    assert divesim("export", "103B", "--from", "3m", "-o", tmp_path / "a.motion").status == 0
    assert divesim("export", tmp_path / "a.motion", "-o", tmp_path / "a.CSV").status == 0
    motion = read_recording(tmp_path / "a.motion")
    [diver] = motion.performers
    header, *rows = csv.reader((tmp_path / "a.CSV").read_text("utf-8").splitlines())
    assert header == ["time", "name", "x", "y", "z", "qw", "qx", "qy", "qz"]
    assert [row[1] for row in rows] == [*diver.skeleton.names] * len(motion.time)
    table = np.array([[row[0], *row[2:]] for row in rows], float).reshape(-1, 15, 8)
    assert np.abs(table[:, 0, 0] - motion.time).max() < 1e-7
    assert np.abs(table[..., 1:4] - diver.position).max() < 1e-7
    assert np.abs(np.vecdot(table[..., 4:], diver.orientation)).min() > 1 - 1e-6


@pytest.mark.parametrize(("tolerance", "bound"), [(None, 1e-4), (USUAL, USUAL.distance)])
def test_gltf_and_x3d_play_the_dive(performed, tmp_path, tolerance, bound):
    motion = performed("5253B")
    for name in ("a.glb", "a.x3d"):
        export(motion, tmp_path / name, Choices(tolerance, scenery=False))
    moments, wanted = motion.time - motion.time[0], joints_of(motion)
    found = Glb(tmp_path / "a.glb").joints(moments)[..., :3, 3]
    assert np.linalg.norm(found - wanted, axis=-1).max() < bound
    named = x3d_joints(tmp_path / "a.x3d", moments)
    for name, joint in (
        ("humanoid_root", 0),
        ("skullbase", 2),
        ("l_radiocarpal", 5),
        ("r_talocrural", 14),
    ):
        assert np.linalg.norm(named[name] - wanted[:, joint], axis=-1).max() < bound


def test_the_gltf_skin_keeps_close_to_the_nurbs_skin(performed, tmp_path):
    motion = performed("5253B")
    export(motion, tmp_path / "a.glb")
    glb, [diver] = Glb(tmp_path / "a.glb"), motion.performers
    skin = build_skin(diver_of(diver))
    for moment in np.linspace(0, motion.first("entry").time, 9):
        position, orientation = motion.pose(diver, moment)
        skin.points = skin.deformation.points(position, quaternions.matrices(orientation))
        gaps = np.linalg.norm(glb.vertices(moment) - skin.vertices @ Y_UP.T, axis=1)
        # An arm's twist is not spread along it, which slides its skin round by up to its width.
        assert gaps.mean() < 0.01 and gaps.max() < 0.13
    colours = {
        x["name"]: x["pbrMetallicRoughness"]["baseColorFactor"] for x in glb.json["materials"]
    }
    assert (
        np.argmax(colours["default cap"][:3]) == 0 and np.argmax(colours["default suit"][:3]) == 2
    )


def test_compression_reports_the_size_and_the_error(divesim, performed, tmp_path):
    export(performed("5253B"), source := tmp_path / "a.motion")
    sizes = []
    for options in ((), ("--millimetres", 2, "--degrees", 0.5), ("--compress",)):
        said = divesim("export", source, "-o", tmp_path / "a.glb", *options).out
        sizes.append((tmp_path / "a.glb").stat().st_size)
    assert sizes[0] > sizes[1] > sizes[2] and f"saves {1 - sizes[2] / sizes[0]:.0%}" in said
    degrees, millimetres = re.search(r"is (\S+) degrees and (\S+) mm", said).groups()
    assert 0 < float(degrees) <= 3 and 4 < float(millimetres) <= 12.7


def test_removed_joints_leave_the_rest_and_their_flesh_in_place(divesim, performed, tmp_path):
    motion = performed("5253B")
    export(motion, tmp_path / "whole.glb")
    export(motion, source := tmp_path / "a.motion")
    said = divesim("export", source, "-o", tmp_path / "a.glb", "--remove", "Chest,hand_*").out
    assert said == "Removed 3 of 15 joints: chest, hand_l, hand_r.\n"
    glb, kept = Glb(tmp_path / "a.glb"), np.setdiff1d(np.arange(15), (1, 5, 8))
    assert np.abs(glb.joints(motion.time)[..., :3, 3] - joints_of(motion)[:, kept]).max() < 1e-4
    assert np.abs(glb.vertices(0) - Glb(tmp_path / "whole.glb").vertices(0)).max() < 0.005


def test_a_prop_that_stretches_has_its_scale_keyed(parade, tmp_path):
    stretch = np.linspace((1, 1, 1), (2, 3, 0), len(parade.time))[:, None]
    motion = replace(parade, props=(replace(parade.props[0], stretch=stretch),))
    for name in ("a.glb", "a.x3d"):
        export(motion, tmp_path / name)
    glb = Glb(tmp_path / "a.glb")
    [animation] = glb.json["animations"]
    assert animation["channels"][-1]["target"]["path"] == "scale"
    assert glb.array(animation["samplers"][-1]["output"])[-1] == pytest.approx([3, 1e-5, 2])
    keys = ElementTree.parse(tmp_path / "a.x3d").find(".//*[@DEF='Prop_ball_scale']")
    assert keys.get("keyValue").endswith(", 3 0.00001 2")


def test_motionless_joints_are_removed(parade, tmp_path):
    [said] = export(parade, tmp_path / "a.csv", Choices(remove_still=True))
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8").splitlines()))
    assert said.startswith("Removed 8 of 10")
    assert {row["name"] for row in rows} == {"Zoë:Hips", "Bo:Hips", "ball"}


def test_a_team_shares_its_mesh_and_no_name_in_a_world(performed, tmp_path):
    motion = performed("5253B")
    [diver] = motion.performers
    diver = replace(diver, position=diver.position[:2], orientation=diver.orientation[:2])
    team = [
        replace(diver, name=name, look={"diver": diver.look["diver"] | {"suit": f"#00000{at}"}})
        for at, name in enumerate(["a b", "a_b", "é", "è", "107B"])
    ]
    sizes = []
    for count in (1, 5):
        export(
            replace(motion, time=motion.time[:2], performers=team[:count], props=()),
            tmp_path / "a.wrl",
            Choices(scenery=False),
        )
        sizes.append(len(text := (tmp_path / "a.wrl").read_text("utf-8")))
    names = re.findall(r"\bDEF (\S+)", text)
    assert len(set(names)) == len(names) and all(
        re.fullmatch(r"[A-Za-z]\w*", x, re.A) for x in names
    )
    assert text.count("TimeSensor") == 1 and text.count(" Humanoid {") == 5
    assert text.count(" Viewpoint {") == 1 + 2 * 5 and 'name "l_wrist"' in text
    assert sizes[1] < 1.3 * sizes[0]


def test_names_stay_text(parade, tmp_path):
    odd = '=1+1,"%s" \\ ]]> <b>&\x01'
    first, second = parade.performers
    motion = replace(parade, title=odd, performers=(replace(first, name=odd), second))
    for suffix in SUFFIXES:
        export(motion, tmp_path / f"a{suffix}")
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8").splitlines()))
    assert rows[1][1] == f"'{odd}:Hips" and {len(row) for row in rows} == {9}
    assert (
        ElementTree.parse(tmp_path / "a.x3d").find(".//HAnimHumanoid").get("name") == odd[:-1] + " "
    )
    assert r'name "=1+1,\"%s\" \\ ]]> <b>& "' in (tmp_path / "a.wrl").read_text("utf-8")
    assert "<b>" not in (tmp_path / "a.html").read_text("utf-8")
    assert Glb(tmp_path / "a.glb").json["scenes"][0]["name"] == odd


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_least_motion_can_be_exported(divesim, tmp_path, suffix):
    (tmp_path / "in.bvh").write_text(POINT)
    assert divesim("export", tmp_path / "in.bvh", "-o", tmp_path / f"a{suffix}").status == 0
    assert not re.search(rb"\bnan\b", (tmp_path / f"a{suffix}").read_bytes()[:20_000].lower())


def test_units_are_not_taken_for_those_of_the_output(divesim, tmp_path):
    refused = divesim("export", "103B", "-o", tmp_path / "a.bvh", "--units", "m")
    assert refused.status == 2 and "how to read" in refused.err


def test_one_performer_can_be_chosen(divesim, parade, tmp_path):
    export(parade, tmp_path / "a.motion")
    assert (
        divesim(
            "export", tmp_path / "a.motion", "-o", tmp_path / "a.bvh", "--performer", "bo"
        ).status
        == 0
    )
    assert re.findall("ROOT.*", (tmp_path / "a.bvh").read_text("utf-8")) == ["ROOT Hips"]


@pytest.mark.parametrize(
    ("output", "options", "cause"),
    [
        ("a.fbx", (), "must end in"),
        ("in.bvh", (), "one of the input files"),
        ("a.bvh", ("--compress",), "every frame"),
        ("a.csv", ("--scenery",), "--scenery"),
        ("a.motion", ("--remove-still",), "whole motion"),
        ("a.glb", ("--degrees", 0), "--degrees"),
        ("a.glb", ("--millimetres", "nan"), "--millimetres"),
        ("a.glb", ("--remove", "a"), "no joint that can be removed"),
    ],
)
def test_a_bad_request_writes_nothing(divesim, tmp_path, output, options, cause):
    (tmp_path / "in.bvh").write_text(POINT)
    refused = divesim("export", tmp_path / "in.bvh", "-o", tmp_path / output, *options)
    assert refused.status == 2 and cause in refused.err
    assert [path.read_text() for path in tmp_path.iterdir()] == [POINT]
