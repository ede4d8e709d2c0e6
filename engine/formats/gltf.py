"""Binary glTF 2.0: skinned, coloured figures, one animation, and scenery."""

import json
import struct
from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.formats.joints import branches
from divesim.engine.formats.keyframes import Track
from divesim.engine.formats.scene import CLEAR, Actor, Scene, has_holes, png
from divesim.engine.formats.skinned_mesh import SkinnedMesh
from divesim.engine.math.arrays import Floats, Ints
from divesim.engine.math.quaternions import continuous, matrices
from divesim.engine.motion.figures import Y_UP, in_axes
from divesim.engine.scene import Mesh
from divesim.engine.scene.shapes import unit

Json = dict[str, Any]

INFLUENCES = 4  # joints that can move one vertex
VERTICES, INDICES = 34962, 34963  # what a buffer view is for
COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {(): "SCALAR", (2,): "VEC2", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}
UNLIT = "KHR_materials_unlit"


def glb(scene: Scene) -> bytes:
    return _File(scene).packed()


class _File:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._binary = scene, bytearray()
        self._lists: dict[str, list[Json]] = defaultdict(list)
        self._animation: Json = {"name": scene.title or "Motion", "samplers": [], "channels": []}
        self._shape, self._times = cache(self._write_shape), cache(self._write_times)
        self._roots: list[int] = []
        for actor in scene.performers:
            self._performer(actor)
        for actor in scene.props:
            [joint] = self._joints(actor, [actor.performer.name])
            self._lists["nodes"][joint]["mesh"] = self._mesh(actor, skinned=False)
            self._roots.append(joint)
        parts = [self._scenery(mesh, 1.0) for mesh in scene.scenery.solid]
        if parts := parts + [self._scenery(mesh, CLEAR) for mesh in scene.scenery.clear]:
            self._roots.append(self._add("nodes", name="Scenery", children=parts))

    def packed(self) -> bytes:
        document = {
            "asset": {"version": "2.0", "generator": "DiveSim"},
            "scene": 0,
            "scenes": [{"name": self._scene.title, "nodes": self._roots}],
            "animations": [self._animation],
            "buffers": [{"byteLength": len(self._binary)}],
            **self._lists,
        }
        if any("extensions" in material for material in self._lists["materials"]):
            document["extensionsUsed"] = [UNLIT]
        text = json.dumps(document, separators=(",", ":")).encode()
        chunks = (b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self._binary)
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body

    def _performer(self, actor: Actor) -> None:
        name, skeleton, mesh = actor.performer.name, actor.performer.skeleton, actor.mesh
        prefix = f"{name}_" if len(self._scene.performers) > 1 else ""
        joints = self._joints(actor, [prefix + each for each in skeleton.names])
        for parent, children in branches(skeleton).items():
            if parent < 0:
                armature = self._add("nodes", name=name, children=[joints[x] for x in children])
            elif children:
                self._lists["nodes"][joints[parent]]["children"] = [joints[x] for x in children]
        unbind = np.tile(np.eye(4), (len(joints), 1, 1))  # transposed, as glTF goes by columns
        unbind[:, :3, :3] = matrices(in_axes(mesh.turns, Y_UP))
        unbind[:, 3, :3] = -np.einsum("ji,jik->jk", mesh.joints @ Y_UP.T, unbind[:, :3, :3])
        skin = self._add("skins", joints=joints, inverseBindMatrices=self._accessor(unbind))
        index = self._mesh(actor, skinned=True)
        self._roots += [armature, self._add("nodes", name=f"{name} body", mesh=index, skin=skin)]

    def _joints(self, actor: Actor, names: list[str]) -> list[int]:
        nodes = []
        for name, moves, turns in zip(names, *actor.animation, strict=True):
            quaternions = continuous(unit(in_axes(turns.values, Y_UP)))[:, [1, 2, 3, 0]]
            tracks = {
                "translation": Track(moves.frames, moves.values @ Y_UP.T),
                "rotation": Track(turns.frames, quaternions.clip(-1, 1)),
            }
            if actor.stretch is not None:
                tracks["scale"] = Track(np.arange(len(actor.stretch)), actor.stretch @ Y_UP.T)
            first = {path: track.values[0].tolist() for path, track in tracks.items()}
            nodes.append(self._add("nodes", name=name, **first))
            for path, track in tracks.items():
                if not self._animation["channels"] and len(track.frames) == 1:
                    # The first track spans the motion, so that even a still one has its length.
                    track = Track(np.array([0, len(self._scene.time) - 1]), track.values[[0, 0]])
                if len(track.frames) > 1:
                    self._animate(nodes[-1], path, track)
        return nodes

    def _animate(self, node: int, path: str, track: Track) -> None:
        samplers, channels = self._animation["samplers"], self._animation["channels"]
        times, distinct = self._times(track.frames.astype(np.int64).tobytes())
        channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": times, "output": self._accessor(track.values[distinct])})

    def _write_times(self, frames: bytes) -> tuple[int, Ints]:
        """Write key times. Return their accessor, and which still differ in single precision."""
        times = self._scene.time[np.frombuffer(frames, np.int64)].astype(np.float32)
        times, distinct = np.unique(times, return_index=True)
        return self._accessor(times, bounded=True), distinct

    def _mesh(self, actor: Actor, skinned: bool) -> int:
        attributes, indices = self._shape(actor.mesh, skinned)
        primitives = []
        for paint, (name, colour) in enumerate(actor.palette.items()):
            if paint in indices:
                material = self._material(f"{actor.performer.name} {name}", colour)
                primitives.append(
                    {"attributes": attributes, "indices": indices[paint], "material": material}
                )
        return self._add("meshes", name=actor.performer.name, primitives=primitives)

    def _write_shape(self, mesh: SkinnedMesh, skinned: bool) -> tuple[Json, dict[int, int]]:
        attributes = self._surface(mesh)
        if skinned:
            joints, weights = _influences(mesh)
            attributes["JOINTS_0"] = self._accessor(joints, VERTICES)
            attributes["WEIGHTS_0"] = self._accessor(weights, VERTICES)
        paints = np.unique(mesh.paint).tolist()
        return attributes, {x: self._faces(mesh.triangles[mesh.paint == x]) for x in paints}

    def _scenery(self, mesh: Mesh, opacity: float) -> int:
        attributes = self._surface(mesh)
        attributes["COLOR_0"] = self._accessor(_linear(mesh.colours), VERTICES)
        index = self._material("Scenery", np.ones(3), opacity)
        material = self._lists["materials"][index]
        if mesh.glow:
            material["extensions"] = {UNLIT: {}}
        if mesh.picture is not None:
            attributes["TEXCOORD_0"] = self._accessor(mesh.uv, VERTICES)
            image = self._add(
                "images", bufferView=self._view(png(mesh.picture)), mimeType="image/png"
            )
            texture = {"index": self._add("textures", source=image)}
            material["pbrMetallicRoughness"]["baseColorTexture"] = texture
            material["alphaMode"] = "MASK" if has_holes(mesh.picture) else material["alphaMode"]
        part = {"attributes": attributes, "indices": self._faces(mesh.triangles), "material": index}
        return self._add("nodes", mesh=self._add("meshes", primitives=[part]))

    def _surface(self, mesh: Mesh | SkinnedMesh) -> Json:
        # A face with no area has no normal, and glTF wants one of unit length.
        normals = np.where(np.vecdot(mesh.normals, mesh.normals)[:, None] > 1e-9, mesh.normals, 1)
        return {
            "POSITION": self._accessor(mesh.vertices @ Y_UP.T, VERTICES, bounded=True),
            "NORMAL": self._accessor(unit(normals) @ Y_UP.T, VERTICES),
        }

    def _faces(self, triangles: Ints) -> int:
        kind = np.uint16 if triangles.max() < 2**16 - 1 else np.uint32
        return self._accessor(triangles.ravel().astype(kind), INDICES)

    def _material(self, name: str, colour: Floats, opacity: float = 1.0) -> int:
        factor = [*_linear(colour).tolist(), opacity]
        finish = {"baseColorFactor": factor, "metallicFactor": 0, "roughnessFactor": 0.6}
        mode = "BLEND" if opacity < 1 else "OPAQUE"
        return self._add("materials", name=name, pbrMetallicRoughness=finish, alphaMode=mode)

    def _accessor(self, array: np.ndarray, target: int | None = None, bounded: bool = False) -> int:
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        rows = array.reshape(len(array), -1)
        bounds = {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()} if bounded else {}
        return self._add(
            "accessors",
            bufferView=self._view(array.tobytes(), target),
            componentType=COMPONENTS[array.dtype.name],
            count=len(array),
            type=TYPES[array.shape[1:]],
            **bounds,
        )

    def _view(self, data: bytes, target: int | None = None) -> int:
        place = {"byteOffset": len(self._binary), "byteLength": len(data)}
        self._binary += data + bytes(-len(data) % 4)
        return self._add("bufferViews", buffer=0, **place, **({"target": target} if target else {}))

    def _add(self, kind: str, /, **entry: Any) -> int:
        self._lists[kind].append(entry)
        return len(self._lists[kind]) - 1


def _influences(mesh: SkinnedMesh) -> tuple[Ints, Floats]:
    """Return the joints that move each vertex most, and their weights."""
    entries = mesh.weights.tocoo()
    order = np.lexsort((-entries.data, entries.row))
    rank = np.arange(len(order)) - mesh.weights.indptr[entries.row[order]]
    order, rank = order[rank < INFLUENCES], rank[rank < INFLUENCES]
    joints, weights = np.zeros((2, len(mesh.vertices), INFLUENCES), np.float32)
    joints[entries.row[order], rank] = entries.col[order]
    weights[entries.row[order], rank] = entries.data[order]
    return joints.astype(np.uint16), weights / weights.sum(axis=1, keepdims=True)


def _linear(colour: ArrayLike) -> Floats:
    srgb = np.clip(colour, 0, 1)
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4).clip(max=1)
