import esper
import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import divesim.engine.surfaces.skin
from divesim.engine.ecs.bodies import Figure
from divesim.engine.ecs.schedule import STEP, World
from divesim.engine.surfaces.mass import close_parts, cone_volumes
from divesim.game.athlete.body import anatomy_of, build_body
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import AXES, PARENTS, SEGMENTS, angles_of
from divesim.game.athlete.surface import build_skin

MAN = Diver(sex="male", height=1.7, mass=65)
WOMAN = Diver(sex="female", height=1.55, mass=46, suit="#ff0000", cap="#00ff00", skin="#804020")
FOLDED = {"waist_flexion": 55, "hip_flexion": 125, "ankle_flexion": -60}
POSES = {
    "standing": {},
    "tuck": FOLDED | {"knee_flexion": 140, "neck_flexion": 25, "elbow_flexion": 105},
    "pike": FOLDED | {"shoulder_flexion": 70, "elbow_flexion": 70},
    "entry": {"shoulder_flexion": 175, "shoulder_abduction": -14, "elbow_rotation": 80},
    "handstand": {"shoulder_flexion": 178, "elbow_rotation": 90, "wrist_flexion": -90},
    "arms wide": {"shoulder_flexion": 170, "shoulder_abduction": 85},
    "arms back": {"shoulder_flexion": -55},
    "twist": {"shoulder_flexion_l": 165, "shoulder_rotation_r": 60, "waist_rotation": 25},
}
both_sexes = pytest.mark.parametrize("diver", [MAN, WOMAN], ids=lambda diver: diver.sex)


def figure(diver, pose, turn=(0, 0, 0), shift=(0, 0, 0)):
    skeleton = build_body(diver).skeleton
    turns = [Rotation.from_rotvec(turn)]
    joints = [turns[0].apply(skeleton.joints[0]) + shift]
    for segment, parent in enumerate(PARENTS[1:], start=1):
        bone = skeleton.joints[segment] - skeleton.joints[parent]
        joints.append(joints[parent] + turns[parent].apply(bone))
        turns.append(turns[parent])
        for axis, angle in zip(AXES, angles_of(pose), strict=True):
            if axis.segment == segment:
                turns[-1] = turns[-1] * Rotation.from_rotvec(angle * np.array(axis.direction))
    turns = Rotation.concatenate(turns)
    centres = joints + turns.apply(skeleton.centres - skeleton.joints)
    return Figure.posed(skeleton, centres, turns.as_quat(scalar_first=True))


def posed(diver, *pose):
    skin = build_skin(diver)
    skin.follow(figure(diver, *pose), 1)
    return skin


@both_sexes
def test_the_surface_is_closed_and_faces_one_way(diver):
    triangles = build_skin(diver).quilt.triangles
    edges = list(zip(triangles.flat, np.roll(triangles, -1, axis=1).flat, strict=True))
    assert len(set(edges)) == len(edges)
    assert set(edges) == {(b, a) for a, b in edges}


@both_sexes
def test_the_standing_skin_encloses_the_body_that_was_weighed(diver):
    skin, body = posed(diver, {}), build_body(diver)
    faces = skin.vertices[skin.triangles].astype(float)
    assert cone_volumes(faces).sum() == pytest.approx(body.volume.sum(), rel=0.03)
    assert skin.vertices[:, 2].min() == pytest.approx(0, abs=0.001)
    assert skin.vertices[:, 2].max() == pytest.approx(diver.height, abs=0.002)
    outward = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    assert np.mean((outward * skin.normals[skin.triangles].sum(axis=1)).sum(axis=1) > 0) > 0.99


@both_sexes
@pytest.mark.parametrize("pose", POSES)
def test_no_pose_opens_a_gap_or_collapses_a_segment(diver, pose):
    skin, anatomy = posed(diver, POSES[pose]), anatomy_of(diver)
    # Only a closed surface has the same volume seen from anywhere.
    faces = skin.vertices[skin.triangles].astype(float)
    assert cone_volumes(faces + 10).sum() == pytest.approx(cone_volumes(faces).sum(), rel=1e-3)

    state, quilt = figure(diver, POSES[pose]), skin.quilt
    axes = Rotation.from_quat(state.orientation, scalar_first=True).as_matrix()
    vertices = quilt.basis @ skin.deformation.points(state.position, axes)
    segments = anatomy.segment[quilt.patch_of_triangle]
    faces, part = close_parts(vertices, quilt.triangles, segments)
    kept = np.bincount(part, cone_volumes(faces)) / build_body(diver).volume
    assert kept.min() > 0.75, SEGMENTS[kept.argmin()]
    assert kept.max() < 1.25, SEGMENTS[kept.argmax()]


def test_the_skin_turns_with_the_whole_figure():
    turn, shift = (0.4, 2.5, -1), (3, -2, 10)
    still, moved = posed(MAN, POSES["tuck"]), posed(MAN, POSES["tuck"], turn, shift)
    turned = Rotation.from_rotvec(turn)
    np.testing.assert_allclose(moved.vertices, turned.apply(still.vertices) + shift, atol=1e-5)
    np.testing.assert_allclose(moved.normals, turned.apply(still.normals), atol=1e-5)


def test_a_symmetric_pose_gives_a_symmetric_skin():
    vertices = posed(WOMAN, POSES["tuck"] | POSES["entry"]).vertices
    assert KDTree(vertices).query(vertices * [1, -1, 1])[0].max() < 1e-5


def test_the_diver_wears_the_colours_in_the_file():
    skin = posed(WOMAN, {})

    def colour_near(*place):
        return (skin.colours[KDTree(skin.vertices).query(place)[1]] * 255).round().tolist()

    assert colour_near(0.2, 0, 1.0) == [255, 0, 0]
    assert colour_near(0, 0, 1.6) == [0, 255, 0]
    assert colour_near(0.1, 0.07, 0.45) == [128, 64, 32]
    assert (skin.colours[skin.triangles] == skin.colours[skin.triangles[:, :1]]).all()


def test_a_frame_between_two_steps_shows_the_pose_between_them():
    state, later = figure(MAN, {}), figure(MAN, {}, (0, 0, 0.04), (1, 0, 0))
    state.move_to(later.position, -later.orientation)  # the same turns, by their other quaternions
    skin = build_skin(MAN)
    with World() as world:
        divesim.engine.surfaces.skin.install(world)
        esper.create_entity(state, skin)
        world.advance(STEP / 4)
        world.frame()
    expected = posed(MAN, {}, (0, 0, 0.01), (0.25, 0, 0)).vertices
    np.testing.assert_allclose(skin.vertices, expected, atol=1e-4)


@both_sexes
@pytest.mark.parametrize(("fineness", "least"), [(0.5, 0.7), (1.0, 0.9), (2.5, 0.97)])
def test_the_skin_is_closed_and_keeps_its_bulk_at_any_fineness(diver, fineness, least):
    skin = posed(diver, POSES["tuck"])
    mesh = skin.tessellate(fineness)
    faces = mesh.shape(skin.points)[mesh.triangles, :3].astype(float)
    volume = cone_volumes(faces).sum()
    assert cone_volumes(faces + 10).sum() == pytest.approx(volume, rel=1e-3)
    assert least < volume / cone_volumes(skin.vertices[skin.triangles]).sum() < 1.03
