"""Shader programs, the uniforms and textures that they share by name, and what they draw."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import moderngl
import numpy as np
from numpy.typing import ArrayLike

from divesim.engine.render.quality import SETTINGS, Quality, Settings

SHADERS = Path(__file__).parents[2] / "shaders"
# Shaders test these with #if. Software OpenGL would run both sides of a branch.
SWITCHES = (
    "FINE",  # seen directly, and not in a reflection or through the surface
    "WET",  # seen through water
    "BUSY",  # water with foam on it or figures in it
    "INSTANCED",
    "PICTURE",
    "CUT_OUT",
    "GLOW",
)
UNIFORMS = re.compile(r"^uniform (\w+) (.+?);", re.MULTILINE)


def _source(name: str) -> str:
    text = (SHADERS / name).read_text(encoding="utf-8")
    return re.sub(r'^#include "(.+)"$', lambda line: _source(line[1]), text, flags=re.MULTILINE)


class Programs:
    """A cache of shader programs, each compiled when it is first asked for."""

    def __init__(
        self, context: moderngl.Context, settings: Settings = SETTINGS[Quality.LOW]
    ) -> None:
        self.context = context
        self.settings = settings
        self._programs: dict[tuple[str, str, frozenset[str]], moderngl.Program] = {}
        self._uniforms: dict[str, list[Any]] = defaultdict(list)
        self._values: dict[str, bytes] = {}
        self._units: dict[str, int] = {}
        self._fixed: dict[str, list[float]] = {}

    def get(self, vertex: str, fragment: str, *switches: str) -> moderngl.Program:
        key = (vertex, fragment, frozenset(switches))
        if key not in self._programs:
            header = self._header(switches)
            program = self._programs[key] = self.context.program(
                vertex_shader=header + self._with_constants(_source(f"{vertex}.vert")),
                fragment_shader=header + self._with_constants(_source(f"{fragment}.frag")),
            )
            for name in program:
                if isinstance(uniform := program[name], moderngl.Uniform):
                    self._uniforms[name].append(uniform)
                    if name in self._values:
                        uniform.write(self._values[name])
        return self._programs[key]

    def set(self, **values: ArrayLike) -> None:
        """Give float uniforms these values, in every program that has them."""
        for name, value in values.items():
            self._write(name, np.asarray(value, dtype=np.float32).tobytes())

    def fix(self, **values: ArrayLike) -> None:
        """Set uniforms as compile-time constants, so a change recompiles every program.

        Software OpenGL would fetch a uniform anew for every few pixels.
        """
        fixed = {name: np.ravel(value).astype(float).tolist() for name, value in values.items()}
        if self._fixed | fixed != self._fixed:
            self._fixed |= fixed
            self._programs.clear()
            self._uniforms.clear()

    def bind(self, **textures: moderngl.Texture) -> None:
        """Bind textures to samplers by name. Unit 0 is left for code that draws after the frame."""
        for name, texture in textures.items():
            unit = self._units.setdefault(name, len(self._units) + 1)
            self._write(name, np.int32(unit).tobytes())
            texture.use(unit)

    def _write(self, name: str, value: bytes) -> None:
        if self._values.get(name) != value:
            self._values[name] = value
            for uniform in self._uniforms[name]:
                uniform.write(value)

    def _with_constants(self, source: str) -> str:
        def declare(kind: str, name: str) -> str:
            if name not in self._fixed:
                return f"uniform {kind} {name};"
            numbers = ", ".join(f"{number:.8e}" for number in self._fixed[name])
            return f"const {kind} {name} = {kind}({numbers});"

        return UNIFORMS.sub(lambda m: " ".join(declare(m[1], n) for n in m[2].split(", ")), source)

    def _header(self, switches: tuple[str, ...]) -> str:
        counts = ("lens_taps", "shadow_taps", "shaft_steps", "detail")
        defines = {name.upper(): getattr(self.settings, name) for name in counts}
        defines |= {name: name in switches for name in SWITCHES}
        lines = (f"#define {name} {value:d}\n" for name, value in defines.items())
        return "#version 330 core\n" + "".join(lines)


class Geometry:
    """Buffers and their vertex shader, which draw with any fragment shader."""

    def __init__(
        self,
        programs: Programs,
        vertex: str,
        *content: tuple[Any, ...],  # as for moderngl's vertex_array
        indices: moderngl.Buffer | None = None,
    ) -> None:
        self._programs = programs
        self._vertex = vertex
        self._content = content
        self._indices = indices
        self._arrays: dict[tuple[str, ...], moderngl.VertexArray] = {}

    def draw(self, fragment: str, *switches: str, vertices: int = -1, instances: int = 1) -> None:
        program = self._programs.get(self._vertex, fragment, *switches)
        array = self._arrays.get((fragment, *switches))
        if array is None or array.program is not program:
            # A driver drops the attributes that a program does not read.
            array = self._arrays[fragment, *switches] = program.ctx.vertex_array(
                program, list(self._content), self._indices, skip_errors=True
            )
        array.render(vertices=vertices, instances=instances)


class Screen(Geometry):
    """One triangle that covers the viewport, on the far plane."""

    def __init__(self, programs: Programs) -> None:
        super().__init__(programs, "screen")

    def fill(self, fragment: str, *switches: str) -> None:
        self.draw(fragment, *switches, vertices=3)
