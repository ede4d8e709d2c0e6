"""Counting OpenGL objects, to find leaks."""

import moderngl
import pyglet

BEYOND = 4096  # names of each kind that are tried past the newest


def driver_objects(context: moderngl.Context) -> int:
    """Count live OpenGL objects. The driver is asked, so those that Python has lost count too."""
    kinds = ("Texture", "Buffer", "VertexArray", "Framebuffer", "Renderbuffer", "Program")
    tests = [getattr(pyglet.gl, f"glIs{kind}") for kind in kinds]
    newest = max(context.texture((1, 1), 1).glo, context.buffer(reserve=1).glo)
    context.gc()
    return sum(bool(exists(name)) for exists in tests for name in range(1, newest + BEYOND))
