"""Textures, render targets, and the GPU copies of components."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

import esper
import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

from divesim.engine.scene import KeepUploaded

Component = TypeVar("Component")
Copy = TypeVar("Copy")

OPAQUE = moderngl.DEPTH_TEST | moderngl.CULL_FACE


class Copies(Generic[Component, Copy]):
    """One GPU copy for each component of a kind, kept as long as the current world has it.

    Components in the world's KeepUploaded keep their copies too, but are not drawn.
    """

    def __init__(self, kind: type[Component], upload: Callable[[Component], Copy]) -> None:
        self._kind = kind
        self._upload = upload
        # Holding the component keeps its id from being given to another.
        self._held: dict[int, tuple[Component, Copy]] = {}

    def current(self) -> list[Copy]:
        shown = {
            id(component): self._held.get(id(component)) or (component, self._upload(component))
            for _, component in esper.get_component(self._kind)
        }
        reserved = (key for _, each in esper.get_component(KeepUploaded) for key in each.ids)
        self._held = {key: self._held[key] for key in reserved if key in self._held} | shown
        return [copy for _, copy in shown.values()]


def interleave(*columns: ArrayLike) -> NDArray[np.float32]:
    return np.ascontiguousarray(np.column_stack(columns), dtype=np.float32)


def texture(context: moderngl.Context, pixels: NDArray, repeat: bool = False) -> moderngl.Texture:
    """Create a texture from uint8 or float32 pixels, shaped (rows, columns, channels)."""
    rows, columns, channels = pixels.shape
    result = context.texture(
        (columns, rows), channels, np.ascontiguousarray(pixels), dtype=f"f{pixels.itemsize}"
    )
    result.repeat_x = result.repeat_y = repeat
    return result


def stream(context: moderngl.Context) -> moderngl.Buffer:
    """Create a dynamic buffer to use with `refill`."""
    return context.buffer(reserve=256, dynamic=True)


def refill(buffer: moderngl.Buffer, data: NDArray) -> None:
    """Write data to fresh storage, so as not to wait for a frame that still reads the old."""
    buffer.orphan(data.nbytes)
    buffer.write(np.ascontiguousarray(data))


class Target:
    """A picture to draw into and then sample."""

    def __init__(self, context: moderngl.Context, size: ArrayLike, depth: bool = True) -> None:
        width, height = np.maximum(np.rint(size), 1).astype(int).tolist()
        self.size = (width, height)
        self.texture = context.texture(self.size, 4)
        self.texture.repeat_x = self.texture.repeat_y = False
        self.depth = context.depth_renderbuffer(self.size) if depth else None
        self.framebuffer = context.framebuffer(self.texture, self.depth)

    def begin(self) -> None:
        self.framebuffer.use()
        self.framebuffer.clear()


@contextmanager
def translucent(context: moderngl.Context) -> Iterator[None]:
    """Draw with blending and no depth writes. Shaders must give premultiplied colours."""
    context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
    context.fbo.depth_mask = False
    yield
    context.fbo.depth_mask = True
    context.enable_only(OPAQUE)
