"""BVH files on the diver's body."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.formats.joints import kept_ancestors, local_poses, without
from divesim.engine.math.quaternions import angle, inverse, multiply, rotate
from divesim.engine.motion import Motion, Performer
from divesim.engine.motion.figures import at_frames, transformed, world_points
from divesim.engine.scene.shapes import unit
from divesim.game.api.sources import Request, motion_of
from divesim.game.athlete.joints import SEGMENTS
from divesim.game.athlete.surface import build_skin
from divesim.game.formats.export import export
from divesim.game.mocap.capture import read_capture
from divesim.game.mocap.humanoid import ARMS, LEGS, find_humanoid, named_humanoid
from divesim.game.mocap.retarget import retarget
from divesim.game.motion.performers import diver_of
from divesim.game.viewing.overlays import ghost_poses

SAMPLES = {  # the unit, the up axis, and the left shoulder and hip
    "biovision_example": ("in", "Y", "LeftUpArm", "LeftUpLeg"),
    "cmu_3dsmax_hop": ("cmu", "Y", "LeftShoulder", "LeftHip"),
    "cmu_motionbuilder_walk": ("cmu", "Y", "LeftArm", "LeftUpLeg"),
    "front_flip": ("cm", "Y", "LeftArm", "LeftUpLeg"),
    "makehuman_face_poses": ("dm", "Z", "upperarm01.L", "upperleg01.L"),
    "mixamo_names": ("cm", "Y", "mixamorig:LeftArm", "mixamorig:LeftUpLeg"),
    "mixed_orders_z_up": ("in", "Z", "LeftArm", "LeftUpLeg"),
    "mocapbank": ("cm", "Y", "LeftShoulder", "LeftHip"),
    "motionbuilder_backflip": ("cm", "Y", "Character1_LeftArm", "Character1_LeftUpLeg"),
    "poser_dance": ("in", "Y", "lShldr", "lThigh"),
    "rokoko_dance": ("cm", "Y", "LeftArm", "LeftUpLeg"),
    "soma_six_channels": ("cm", "Y", "LeftArm", "LeftLeg"),
    "xsens_style": ("cm", "Y", "LeftShoulder", "LeftHip"),
}
LONG_BONES = np.r_[ARMS[:, :2], LEGS[:, :2]].ravel()


@pytest.fixture(scope="module")
def diver(performed):
    """Every fifth frame of a twisting dive, at 50 a second."""
    [whole] = performed("5253B").performers
    return at_frames(whole, np.arange(0, len(whole.position), 5))


@pytest.fixture
def saved(tmp_path):
    def save(performer):
        export(Motion(np.arange(len(performer.position)) / 50, (performer,)), tmp_path / "a.bvh")
        return tmp_path / "a.bvh"

    return save


def joints_of(performer):
    return world_points(performer, slice(None), performer.skeleton.joints)


def nameless(performer):
    names = tuple(f"b{at}" for at in range(len(performer.skeleton.names)))
    return replace(performer, skeleton=replace(performer.skeleton, names=names))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_drives_the_body_and_stands_on_the_ground(shared, name):
    path, (units, up, shoulder, hip) = shared / "bvh" / f"{name}.bvh", SAMPLES[name]
    _, [humanoid], assumed = read_capture(path)
    assert f"units of {units}," in assumed and f"{up} up" in assumed
    names = [humanoid.marks.names[humanoid.joints[top]] for top in (ARMS[0, 0], LEGS[0, 0])]
    assert names == [shoulder, hip]
    unnamed = find_humanoid(nameless(humanoid.performer))
    assert np.abs(unnamed.sampled - humanoid.sampled)[:, LONG_BONES].max() < 0.1

    [body] = motion_of(Request(str(path))).performers
    body = at_frames(body, humanoid.marks.frames)
    ours, theirs = (
        unit(x[:, LONG_BONES + 1] - x[:, LONG_BONES]) for x in (joints_of(body), humanoid.sampled)
    )
    assert np.vecdot(ours, theirs).min() > 0.9999
    # A mistake about the rest pose would leave a joint twisted by a quarter turn.
    turns = local_poses(body)[1]
    twists = np.degrees(2 * np.arctan(turns[..., 3] / turns[..., 0])).mean(axis=0)
    assert np.abs(twists[[1, 2, *LEGS.ravel()]]).max() < 60
    assert rotate(turns[:, ARMS[:, 1]], (0, 0, -1))[..., 0].mean() > 0  # elbows bend forward

    skin, axes = (
        build_skin(diver_of(body)),
        Rotation.from_quat(body.orientation[0], scalar_first=True),
    )
    skin.points = skin.deformation.points(body.position[0], axes.as_matrix())
    assert -0.02 < skin.vertices[:, 2].min() < 0.08


def test_a_reference_pose_is_kept_in_tables_and_out_of_velocities(shared):
    motion = motion_of(Request(str(shared / "bvh" / "cmu_motionbuilder_walk.bvh")))
    [body] = motion.performers
    assert np.abs(np.diff(body.position, axis=0)).max() < 0.1
    assert np.abs(np.diff(body.original.position[:2], axis=0)).max() > 0.3  # the arms drop


def test_a_dive_comes_back_from_bvh_on_the_same_body(diver, saved):
    [back] = motion_of(Request(str(saved(diver)), floor=0)).performers
    assert diver_of(back).height == diver_of(diver).height
    assert np.abs(back.original.position - joints_of(diver)).max() < 1e-4
    assert np.abs(joints_of(back) - joints_of(diver)).max() < 1e-3
    others = np.setdiff1d(np.arange(15), ARMS[:, 1])  # a forearm takes its hand's twist
    assert angle(back.orientation, diver.orientation)[:, others].max() < 1e-3


@pytest.mark.parametrize("seed", range(4))
def test_any_names_and_rest_pose_give_the_same_body(diver, saved, seed):
    """Each joint's own axes are turned, so that the zero pose is a tangle."""
    frames = Rotation.create_group("O")[np.random.default_rng(seed).integers(24, size=15)]
    source = transformed(diver, np.eye(3))
    skeleton, turns = source.skeleton, frames.as_quat(scalar_first=True)
    joints = skeleton.joints.copy()
    for child, parent in enumerate(skeleton.parents[1:], start=1):
        bone = skeleton.joints[child] - skeleton.joints[parent]
        joints[child] = joints[parent] + rotate(inverse(turns[parent]), bone)
    tips = joints + rotate(inverse(turns), skeleton.tips - skeleton.joints)
    tangle = replace(skeleton, joints=joints, centres=joints, tips=tips)
    rig = Performer("rig", tangle, joints_of(diver), multiply(diver.orientation, turns))
    [back] = motion_of(Request(str(saved(nameless(rig))), floor=0)).performers
    assert np.abs(joints_of(back) - joints_of(diver)).max() < 0.02
    assert np.degrees(angle(back.orientation, diver.orientation)).max() < 30


def test_a_dummy_with_no_hands_keeps_its_place_off_the_ground(diver):
    dummy = without(diver, kept_ancestors(diver.skeleton, ARMS[:, 2].tolist()))
    humanoid = named_humanoid(dummy, {SEGMENTS[bone]: SEGMENTS[bone] for bone in LONG_BONES})
    assert find_humanoid(dummy).joints == humanoid.joints
    body = retarget(humanoid, diver_of(diver), on_ground=False)
    assert np.abs(joints_of(body) - joints_of(diver)).max() < 1e-3


@pytest.mark.parametrize(
    ("scale", "turn", "guess"),
    [(10, 0, "mm"), (0.01, 0, "m,"), (1 / 2.54, 90, "Z up"), (1, 180, "-Y up"), (4.6, 0, "0.002")],
)
def test_units_and_the_up_axis_are_found(diver, saved, scale, turn, guess):
    axes = Rotation.from_euler("y", turn, degrees=True).as_matrix()
    standing = transformed(at_frames(diver, np.arange(20)), axes, scale)
    _, [humanoid], assumed = read_capture(saved(standing))
    assert guess in assumed and "floor" in assumed
    assert humanoid.height == pytest.approx(1.7, abs=0.03)
    assert humanoid.lowest().min() == pytest.approx(0, abs=1e-6)
    assert humanoid.sampled[0, 2, 2] == pytest.approx(1.45, abs=0.05)  # the head


def test_a_swimmer_is_not_stood_up(diver, saved):
    still = at_frames(diver, np.arange(3))
    prone = Rotation.from_euler("y", -90, degrees=True).as_quat(scalar_first=True)
    position, orientation = rotate(prone, still.position), multiply(prone, still.orientation)
    assert (
        "Y up"
        in read_capture(saved(replace(still, position=position, orientation=orientation))).assumed
    )


def test_options_override_what_would_be_assumed(diver, saved, divesim, tmp_path, caplog):
    path, table = saved(at_frames(diver, [0])), tmp_path / "a.csv"
    caplog.clear()  # of what saving said
    assert (
        divesim("export", path, "-o", table, "--units", "mm", "--up", "z", "--floor", 500).status
        == 0
    )
    x, y, z = joints_of(diver)[0, 0]
    first = np.loadtxt(table, delimiter=",", skiprows=1, usecols=(2, 3, 4))[0]
    assert first == pytest.approx(np.array([y, z, x - 5]) / 10, abs=1e-6) and not caplog.text
    assert divesim("export", path, "-o", table).status == 0 and "assumed units of cm" in caplog.text
    for option, value in (
        ("--units", "furlong"),
        ("--units", "0"),
        ("--up", "w"),
        ("--floor", "nan"),
    ):
        refused = divesim("export", path, "-o", table, option, value)
        assert refused.status == 2 and option in refused.err


def animal(legs):
    """A level spine with pairs of legs that hang from it."""
    joints, parents = [(0.3 * at, 0, 0.8) for at in range(legs)], list(range(-1, legs - 1))
    for at in range(legs):
        for side in (0.1, -0.1):
            parents += [at, len(joints), len(joints) + 1]
            joints += [(0.3 * at, side, height) for height in (0.8, 0.4, 0)]
    rest = np.array(joints)
    skeleton = Skeleton(("bone",) * len(rest), tuple(parents), rest, rest, rest)
    return Performer("it", skeleton, rest[None], np.tile([1.0, 0, 0, 0], (1, len(rest), 1)))


@pytest.mark.parametrize("pairs", [1, 2, 3])
def test_other_skeletons_are_bones(saved, pairs, caplog):
    [performer] = motion_of(Request(str(saved(animal(pairs))))).performers
    assert diver_of(performer) is None and "not a human's" in caplog.text
    assert performer.position == pytest.approx(
        animal(pairs).position[:, np.argsort(_depth_first(pairs))]
    )


def _depth_first(pairs):
    """Each of an animal's joints' place in a BVH file: the spine, then legs from its far end."""
    legs = [pairs + 6 * (pairs - 1 - at) + bone for at in range(pairs) for bone in range(6)]
    return [*range(pairs), *legs]


def test_a_mapping_file_names_the_joints_of_an_odd_rig(diver, saved, divesim, tmp_path):
    rest = diver.skeleton.joints.copy()
    rest[ARMS[0, 1:], 2] -= 0.3  # one arm is far longer than the other
    odd = replace(diver, skeleton=replace(diver.skeleton, joints=rest))
    path, mapping = saved(nameless(at_frames(odd, [0]))), tmp_path / "rig.toml"
    assert diver_of(motion_of(Request(str(path))).performers[0]) is None
    text = "".join(f'{SEGMENTS[bone]} = "b{bone}"\n' for bone in LONG_BONES)
    mapping.write_text(text)
    [body] = motion_of(Request(str(path), mapping=mapping)).performers
    assert angle(body.orientation[0], diver.orientation[0])[LEGS].max() < 0.01
    for wrong, message in (
        (text.replace('"b4"', '"elbow"'), "rig.toml:2: a has no joint 'elbow'"),
        (text + 'tail = "b0"', "rig.toml:9: unknown key 'tail'"),
        (text.replace('"b4"', '"b3"'), "rig.toml:1: upper_arm_l has no length"),
        ('head = "b2"', "rig.toml:1: these need"),
    ):
        mapping.write_text(wrong)
        refused = divesim("export", path, "-o", tmp_path / "a.glb", "--map", mapping)
        assert refused.status == 2 and message in refused.err


def test_a_capture_as_a_ghost_is_turned_to_face_as_the_diver_does(performed, diver, saved):
    dive, turn = performed("5253B"), Rotation.from_euler("z", 2).as_quat(scalar_first=True)
    position, orientation = rotate(turn, diver.position), multiply(turn, diver.orientation)
    capture = motion_of(
        Request(str(saved(replace(diver, position=position, orientation=orientation))))
    )
    _, facing = ghost_poses(dive, dive.performers[0], capture)(0)
    assert angle(facing[0], diver.orientation[0, 0]) < 0.1


def test_a_capture_is_drawn_as_a_body_as_bones_and_as_a_ghost(diver, saved, divesim, tmp_path):
    path, pictures = saved(at_frames(diver, np.arange(0, 100, 10))), []
    for arguments in (
        (path,),
        (path, "--bones"),
        (path, "--ghost", path, "--ghost-diver", "woman"),
    ):
        options = "-o", tmp_path / "a.png", "--size", "96x96", "--quality", "low"
        assert divesim("render", *arguments, *options).status == 0
        pictures.append(np.asarray(Image.open(tmp_path / "a.png"), int))
    assert all((np.abs(pictures[0] - other).sum(axis=2) > 40).sum() > 30 for other in pictures[1:])


@pytest.fixture
def slider(tmp_path):
    """Writes a BVH file of 30 frames with this frame time."""

    def write(frame_time):
        head = "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\nMOTION\nFrames: 30\n"
        rows = "".join(f"{frame}\n" for frame in range(30))
        (path := tmp_path / "slider.bvh").write_text(f"{head}Frame Time: {frame_time}\n{rows}")
        return path

    return write


@pytest.mark.parametrize("written", ["0.166667", "0", "-1", "9000", "inf", ""])
def test_fps_overrides_any_frame_time(divesim, slider, tmp_path, caplog, written):
    assert divesim("export", slider(written), "--fps", 30, "-o", tmp_path / "a.csv").status == 0
    times = np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1, usecols=0)
    assert times == pytest.approx(np.arange(30) / 30, abs=1e-6)
    assert "--fps" not in caplog.text


@pytest.mark.parametrize("fps", ["0", "-30", "nan", "inf"])
def test_a_rate_that_cannot_be_is_refused(divesim, slider, tmp_path, fps):
    run = divesim("export", slider(0.04), f"--fps={fps}", "-o", tmp_path / "a.csv")
    assert run.status == 2 and "--fps takes frames a second" in run.err


def test_a_very_low_rate_is_named_with_its_option(slider):
    assert "only 6 frames a second" in read_capture(slider(0.166667)).assumed
    assert "--fps" not in read_capture(slider(0.1)).assumed


def test_exporting_bvh_names_the_settings_that_blender_needs(divesim, slider, tmp_path, caplog):
    assert divesim("export", slider(0.04), "-o", tmp_path / "a.bvh").status == 0
    assert 'set Scale to 0.01 and tick "Update Scene FPS"' in caplog.text
