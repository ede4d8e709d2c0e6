"""Meshes on the GPU: still, bending, and in moving copies."""

import math
from typing import Protocol
from weakref import WeakValueDictionary

import moderngl
import numpy as np
from PIL import Image

from divesim.engine.math.arrays import Floats
from divesim.engine.render.programs import Geometry, Programs
from divesim.engine.render.resources import interleave, refill, stream, texture
from divesim.engine.render.view import box_about
from divesim.engine.scene import Instances, Mesh, Pixels

LAYOUT = ("3f 3f 3f 2f", "position", "normal", "colour", "uv")
SHRINKING = 0.87  # a picture's side shrinks to as little as this, rather than nearly double


class Solid(Protocol):
    box: Floats  # (2, 3) m, the low and the high corner

    def draw(self, *switches: str) -> None: ...

    def outline(self) -> None:
        """Draw its depth alone."""


def _rows(mesh: Mesh) -> Floats:
    return interleave(mesh.vertices, mesh.normals, mesh.colours, mesh.uv)


def _in_powers_of_two(picture: Pixels) -> Pixels:
    """Resize a picture to powers of two, as other sizes make software OpenGL recompile shaders."""
    height, width, _ = picture.shape
    size = [2 ** math.ceil(math.log2(SHRINKING * side)) for side in (width, height)]
    # Use RGBX, or Pillow would blacken what is transparent.
    image = Image.frombytes("RGBX", (width, height), picture.tobytes())
    return np.asarray(image.resize(size, Image.Resampling.BICUBIC))


class Pictures:
    """One texture for each picture, for as long as any mesh shows it."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._textures = WeakValueDictionary[int, moderngl.Texture]()

    def __getitem__(self, picture: Pixels) -> moderngl.Texture:
        if (result := self._textures.get(id(picture))) is None:
            result = texture(self._context, _in_powers_of_two(picture), repeat=True)
            result.build_mipmaps()
            result.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
            result.extra = picture  # which keeps its id from being given to another
            self._textures[id(picture)] = result
        return result


class MeshCopy:
    def __init__(self, programs: Programs, pictures: Pictures, mesh: Mesh) -> None:
        context = programs.context
        self.mesh = mesh
        self._programs = programs
        self._data = stream(context)
        indices = context.buffer(mesh.triangles.astype(np.uint32, order="C"))
        self._geometry = Geometry(programs, "mesh", (self._data, *LAYOUT), indices=indices)
        self._finish = ["GLOW"] if mesh.glow else []
        if mesh.picture is not None:
            self._picture = pictures[mesh.picture]
            self._finish += ["PICTURE", *["CUT_OUT"] * bool(mesh.picture[..., 3].min() < 255)]
        self.update()

    def update(self) -> None:
        refill(self._data, _rows(self.mesh))
        self.box = box_about(self.mesh.vertices)

    def draw(self, *switches: str) -> None:
        if self.mesh.picture is not None:
            self._programs.bind(picture=self._picture)
        self._programs.set(glow=self.mesh.glow**0.5, opacity=1)
        if self._finish:  # these take no shadows, so one program serves in more passes
            self._geometry.draw("painted", *self._finish, *{"WET"} & {*switches})
        else:
            self._geometry.draw("solid", *switches)

    def outline(self) -> None:
        self._geometry.draw("depth")


class InstancesCopy:
    def __init__(self, programs: Programs, instances: Instances) -> None:
        context, mesh = programs.context, instances.mesh
        self.instances = instances
        self._programs = programs
        self._reach = np.abs(mesh.vertices).max(axis=0)
        self._poses = stream(context)
        self._geometry = Geometry(
            programs,
            "mesh",
            (context.buffer(_rows(mesh)), *LAYOUT),
            (self._poses, "3f 4f 3f 3f/i", "place", "turn", "scale", "tint"),
            indices=context.buffer(mesh.triangles.astype(np.uint32, order="C")),
        )

    @property
    def opacity(self) -> float:
        return self.instances.opacity if len(self.instances.position) else 0

    def update(self) -> None:
        each = self.instances
        scale, colours = (
            np.broadcast_to(a, each.position.shape) for a in (each.scale, each.colours)
        )
        refill(self._poses, interleave(each.position, each.orientation, scale, colours))
        radii = np.linalg.norm(scale * self._reach, axis=1, keepdims=True)
        self.box = box_about(np.concatenate([each.position - radii, each.position + radii]))

    def draw(self, *switches: str) -> None:
        self._programs.set(opacity=self.opacity)
        self._draw("solid", *switches)

    def outline(self) -> None:
        self._draw("depth")

    def _draw(self, fragment: str, *switches: str) -> None:
        count = len(self.instances.position)
        self._geometry.draw(fragment, "INSTANCED", *switches, instances=count)
