"""The scene that glTF, VRML and X3D files are written from, in world axes with z up."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from divesim.engine.formats.keyframes import Animation, Deviation, compressed
from divesim.engine.formats.skinned_mesh import SkinnedMesh
from divesim.engine.math.arrays import Floats
from divesim.engine.motion import Performer
from divesim.engine.scene import Lighting, Mesh, Pixels
from divesim.engine.scene.camera import Camera

CLEAR = 0.55  # the opacity of what is seen through
WIDEST_PICTURE = 1024  # pixels a side


@dataclass(frozen=True)
class Actor:
    performer: Performer
    animation: Animation
    mesh: SkinnedMesh
    palette: Mapping[str, Floats]  # sRGB, in the order of the mesh's paints
    # By segment, the names that H-Anim gives to its joint and to itself.
    standard: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    stretch: Floats | None = None  # (frames, 3), a prop's scale, which keeps a key at every frame


@dataclass(frozen=True)
class Scenery:
    solid: Sequence[Mesh] = ()
    clear: Sequence[Mesh] = ()  # such as water
    lighting: Lighting = field(default_factory=Lighting)
    floor: float = 0.0  # m, the ground or the water, above which a viewpoint that follows stays


@dataclass(frozen=True)
class Scene:
    title: str
    time: Floats  # (frames,) s, from 0
    performers: Sequence[Actor]
    props: Sequence[Actor]  # each has one joint, at the origin
    scenery: Scenery
    overview: Camera

    @property
    def keys(self) -> int:
        return sum(actor.animation.keys for actor in (*self.performers, *self.props))

    def compressed(self, tolerance: Deviation) -> tuple["Scene", Deviation]:
        """Return the scene with fewer keys within `tolerance`, and the worst error of any actor."""
        actors, errors = [], []
        for actor in (*self.performers, *self.props):
            animation, error = compressed(self.time, actor.performer, tolerance)
            actors.append(replace(actor, animation=animation))
            errors.append(error)
        count = len(self.performers)
        scene = replace(self, performers=actors[:count], props=actors[count:])
        return scene, Deviation(*np.max(errors, axis=0))


def png(pixels: Pixels) -> bytes:
    image, file = Image.fromarray(pixels), io.BytesIO()
    image = image.resize(tuple(np.minimum(image.size, WIDEST_PICTURE)), Image.Resampling.BOX)
    (image if has_holes(pixels) else image.convert("RGB")).save(file, "PNG", compress_level=3)
    return file.getvalue()


def has_holes(pixels: Pixels) -> bool:
    return bool((pixels[..., 3:] < 128).any())
