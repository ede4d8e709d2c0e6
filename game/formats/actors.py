"""The meshes of performers and props in an exported file: a diver's skin, bones, or a solid."""

import functools
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from divesim.engine.ecs.bodies import Skeleton
from divesim.engine.formats import joints, skinned_mesh
from divesim.engine.formats.keyframes import every_frame
from divesim.engine.formats.scene import Actor
from divesim.engine.formats.skinned_mesh import SkinnedMesh
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.math.colours import rgb
from divesim.engine.math.quaternions import quaternions_of
from divesim.engine.motion import Performer, Prop
from divesim.engine.scene.solids import SOLIDS
from divesim.engine.surfaces.quilt import FINENESS
from divesim.game.athlete import surface
from divesim.game.athlete.body import anatomy_of
from divesim.game.athlete.diver import Diver
from divesim.game.athlete.joints import PARENTS
from divesim.game.motion.performers import diver_of

# The names that H-Anim 2 gives to each segment's joint, and to the segment.
H_ANIM = {
    "pelvis": ("humanoid_root", "sacrum"),
    "chest": ("vl5", "l5"),
    "head": ("skullbase", "skull"),
} | {
    f"{ours}_{side}": (f"{side}_{joint}", f"{side}_{segment}")
    for side in "lr"
    for ours, joint, segment in (
        ("upper_arm", "shoulder", "upperarm"),
        ("forearm", "elbow", "forearm"),
        ("hand", "radiocarpal", "carpal"),
        ("thigh", "hip", "thigh"),
        ("shank", "knee", "calf"),
        ("foot", "talocrural", "talus"),
    )
}
BUILD = {"sex", "height", "mass", "cut", "pattern"}  # what a diver's mesh depends on
SLIGHT = 0.01  # a smaller weight is dropped


def actor_of(performer: Performer, ancestor: Ints) -> Actor:
    """Make a performer's Actor. `ancestor`, from `joints.kept_ancestors`, marks removed joints."""
    diver = diver_of(performer)
    if diver:
        worn, palette = _skin(Diver(**diver.model_dump(include=BUILD))), surface.palette(diver)
    else:
        worn, palette = skinned_mesh.bones(performer), {"bones": rgb(performer.colour)}
    if (ancestor != np.arange(len(ancestor))).any():
        performer, worn = (
            joints.without(performer, ancestor),
            skinned_mesh.rebind(worn, performer, ancestor),
        )
    return Actor(performer, every_frame(performer), worn, palette, H_ANIM if diver else {})


def actors_of(prop: Prop) -> Iterator[Actor]:
    """Yield an Actor for each part of a prop."""
    origin = np.zeros((1, 3))
    for part, size in enumerate(prop.size):
        name = f"{prop.name} {part + 1}" if len(prop.size) > 1 else prop.name
        skeleton = Skeleton((name,), (-1,), origin, origin, size[None] / 2)
        thing = Performer(name, skeleton, prop.position[:, [part]], prop.orientation[:, [part]])
        solid = skinned_mesh.solid(SOLIDS[prop.shape], size)
        # Neither format can undo a scale of 0.
        stretch = None if prop.stretch is None else np.maximum(prop.stretch[:, part], 1e-5)
        yield Actor(thing, every_frame(thing), solid, {"paint": rgb(prop.colour)}, {}, stretch)


@functools.lru_cache(surface.REMEMBERED)
def _skin(diver: Diver) -> SkinnedMesh:
    """Build a diver's skinned mesh, bound as modelled: arms out, midway through their range."""
    anatomy, mesh = anatomy_of(diver), surface.tessellation(diver, FINENESS)
    segments = anatomy.segment[anatomy.quilt.patch_of_point]
    to_vertices = mesh.blend @ mesh.quilt.basis
    weights = to_vertices @ _weights(diver, segments)
    weights[weights < SLIGHT] = 0
    owners = (to_vertices @ np.eye(len(PARENTS))[segments])[mesh.triangles].sum(axis=1)
    vertices, normals = np.hsplit(mesh.shape(anatomy.quilt.points).astype(float), 2)
    return SkinnedMesh(
        vertices,
        normals,
        csr_array(weights / weights.sum(axis=1, keepdims=True)),
        mesh.triangles.astype(int),
        surface.dressed(diver.sex, FINENESS, diver.cut, diver.pattern).paint,
        owners.argmax(axis=1),
        anatomy.joints,
        quaternions_of(anatomy.turns),
    )


def _weights(diver: Diver, segments: Ints) -> Floats:
    """Return each control point's skinning weights: the share of a joint's swing that it takes.

    The deformation lattice gives that share.
    """
    anatomy = anatomy_of(diver)
    weights = np.eye(len(PARENTS))[segments]
    for child, bend in enumerate(surface.bends_of(diver), start=1):
        held, parent = bend.holds, PARENTS[child]
        share = bend.swing(
            (anatomy.quilt.points[held] - anatomy.joints[child]) @ anatomy.turns[child]
        )
        both = weights[held, parent] + weights[held, child]
        weights[held, parent], weights[held, child] = both * (1 - share), both * share
    return weights
