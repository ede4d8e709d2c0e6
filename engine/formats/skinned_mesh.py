"""The surface of a figure in a file: skinned for glTF, or in rigid pieces for VRML and X3D."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, eye_array

from divesim.engine.ecs.bodies import Figure
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.math.quaternions import IDENTITY, inverse, multiply, rotate
from divesim.engine.motion import Performer
from divesim.engine.motion.figures import world_points
from divesim.engine.scene import Mesh
from divesim.engine.scene.bones import Bones
from divesim.engine.scene.shapes import unit

DOME = np.radians([30, 60, 90])  # the rings that close a cut


@dataclass(frozen=True, eq=False)
class SkinnedMesh:
    """A figure's skinned mesh. Figures of one build share it, so that it is written only once."""

    vertices: Floats  # (v, 3) m, in the pose of `joints` and `turns`
    normals: Floats
    weights: csr_array  # (v, n), the share that each vertex takes of each segment's movement
    triangles: Ints  # (t, 3)
    paint: Ints  # (t,) into a palette
    segment: Ints  # (t,) that carries each triangle, where there is no skinning
    joints: Floats  # (n, 3) m
    turns: Floats  # (n, 4), from the rest pose


def solid(mesh: Mesh, size: Floats) -> SkinnedMesh:
    """Return a mesh scaled to `size`, bound to a single joint at the origin."""
    faces = np.zeros(len(mesh.triangles), int)
    normals, weights = (
        unit(mesh.normals / (size + 1e-9)),
        csr_array(np.ones((len(mesh.vertices), 1))),
    )
    pose = np.zeros((1, 3)), IDENTITY[None]
    return SkinnedMesh(mesh.vertices * size, normals, weights, mesh.triangles, faces, faces, *pose)


def bones(performer: Performer) -> SkinnedMesh:
    """Return a mesh of the performer's bones, as they are drawn in the first frame."""
    skeleton, turns = performer.skeleton, performer.orientation[0]
    drawn = Bones.of(skeleton, np.ones(3), 1.0)
    drawn.follow(Figure.posed(skeleton, performer.position[0], turns), 1.0)
    each, mesh = drawn.instances, drawn.instances.mesh
    scale, aim = np.asarray(each.scale)[:, None] + 1e-9, each.orientation[:, None]
    firsts = len(mesh.vertices) * np.arange(len(scale))[:, None, None]
    segment = drawn.starts.repeat(len(mesh.triangles))
    return SkinnedMesh(
        (each.position[:, None] + rotate(aim, mesh.vertices * scale)).reshape(-1, 3),
        rotate(aim, unit(mesh.normals / scale)).reshape(-1, 3),
        eye_array(len(turns), format="csr")[drawn.starts.repeat(len(mesh.vertices))],
        (firsts + mesh.triangles).reshape(-1, 3),
        np.zeros_like(segment),
        segment,
        world_points(performer, slice(None), skeleton.joints)[0],
        turns,
    )


def rebind(mesh: SkinnedMesh, performer: Performer, ancestor: Ints) -> SkinnedMesh:
    """Rebind each removed joint's vertices to its ancestor, bent as they are in the first frame."""
    places = world_points(performer, slice(None), performer.skeleton.joints)[0]
    to_bound = multiply(mesh.turns, inverse(performer.orientation[0]))[ancestor]
    joints = mesh.joints[ancestor] + rotate(to_bound, places - places[ancestor])
    moves = multiply(multiply(to_bound, performer.orientation[0]), inverse(mesh.turns))
    entries = mesh.weights.tocoo()
    vertex, segment = entries.coords
    share, move = entries.data[:, None], moves[segment]
    moved = joints[segment] + rotate(move, mesh.vertices[vertex] - mesh.joints[segment])
    vertices, normals = np.zeros((2, *mesh.vertices.shape))
    np.add.at(vertices, vertex, share * moved)
    np.add.at(normals, vertex, share * rotate(move, mesh.normals[vertex]))
    kept, index = np.unique(ancestor, return_inverse=True)
    return replace(
        mesh,
        vertices=vertices,
        normals=unit(normals),
        weights=mesh.weights @ eye_array(len(kept), format="csr")[index],
        segment=index[mesh.segment],
        joints=mesh.joints[kept],
        turns=mesh.turns[kept],
    )


def pieces(mesh: SkinnedMesh) -> Iterator[tuple[int, int, Floats, Floats, Ints]]:
    """Yield a rigid piece for each segment and paint, with cuts capped so that no joint gapes.

    Each is the segment, the paint, rest-pose vertices relative to the joint, normals and triangles.
    """
    mesh = _closed(mesh)
    for (segment, paint), members in _groups(mesh.segment, mesh.paint):
        faces = mesh.triangles[members]
        used, triangles = np.unique(faces, return_inverse=True)
        back = inverse(mesh.turns[segment])
        vertices = rotate(back, mesh.vertices[used] - mesh.joints[segment])
        yield segment, paint, vertices, rotate(back, mesh.normals[used]), triangles.reshape(-1, 3)


def _closed(mesh: SkinnedMesh) -> SkinnedMesh:
    edges = np.stack([mesh.triangles, np.roll(mesh.triangles, -1, axis=1)], axis=-1).reshape(-1, 2)
    count, places = len(mesh.vertices), mesh.vertices.round(6)
    alike, welded = np.lexsort(places.T), np.empty(count, int)
    welded[alike] = np.r_[0, np.diff(places[alike], axis=0).any(axis=1).cumsum()]
    own, paint, (start, end) = mesh.segment.repeat(3), mesh.paint.repeat(3), welded[edges].T
    # A cut runs between points that two segments share.
    owner, shared = np.empty(count, int), np.zeros(count, bool)
    owner[start] = own
    shared[start[owner[start] != own]] = True
    near = shared[start] & shared[end]
    edges, own, paint, start, end = (each[near] for each in (edges, own, paint, start, end))
    # An edge's neighbour is the triangle that runs along it the other way.
    forward, back = start * count + end, end * count + start
    order = forward.argsort()
    twin = order[forward.searchsorted(back, sorter=order).clip(max=len(order) - 1)]
    cut = (forward[twin] == back) & (start != end) & (own[twin] != own)
    cut &= np.diff(mesh.weights.indptr)[edges[:, 0]] > 1  # bones that touch are not cut apart
    edges, paint = edges[cut], paint[cut]
    parts = [(mesh.vertices, mesh.normals, mesh.triangles, mesh.paint, mesh.segment)]
    for (segment, _), rim in _groups(own[cut], own[twin][cut]):
        vertices, normals, triangles = _dome(mesh.vertices[edges[rim]], mesh.normals[edges[rim]])
        paints = paint[rim].repeat(len(triangles) // len(rim))
        parts.append((vertices, normals, count + triangles, paints, np.full_like(paints, segment)))
        count += len(vertices)
    names = "vertices", "normals", "triangles", "paint", "segment"
    return replace(
        mesh, **dict(zip(names, map(np.concatenate, zip(*parts, strict=True)), strict=True))
    )


def _groups(first: Ints, second: Ints) -> Iterator[tuple[tuple[int, int], Ints]]:
    """Yield each pair of values that occurs, with the indices where it does."""
    base = int(second.max(initial=0)) + 1
    pairs = first.astype(int) * base + second
    for pair in np.unique(pairs).tolist():
        yield divmod(pair, base), np.flatnonzero(pairs == pair)


def _dome(edges: Floats, normals: Floats) -> tuple[Floats, Floats, Ints]:
    """Build a dome over a rim, given as (edges, 2, 3), with a strip from each edge to the top."""
    lengths = np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1)
    middle = np.average(edges.mean(axis=1), axis=0, weights=lengths)
    spokes = edges - middle
    out = unit(np.cross(spokes[:, 1], spokes[:, 0]).sum(axis=0))
    height = 0.8 * np.linalg.norm(spokes, axis=-1).min()
    cos, sin = (f(np.r_[0, DOME])[:, None, None] for f in (np.cos, np.sin))
    vertices = middle + cos * spokes[:, None] + sin * height * out
    first = np.arange(vertices.size // 3).reshape(len(edges), -1, 2)[:, :-1, 0]
    triangles = first.reshape(-1, 1, 1) + np.array([(1, 0, 2), (1, 2, 3)])
    bent = unit(cos * normals[:, None] + sin * out)
    return vertices.reshape(-1, 3), bent.reshape(-1, 3), triangles.reshape(-1, 3)
