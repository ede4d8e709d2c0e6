"""A moderngl backend for Dear ImGui, whose own backend would need PyOpenGL too."""

import ctypes
from typing import Any

import moderngl
from imgui_bundle import imgui

from divesim.engine.render.programs import Programs

ATLAS_UNIT = 15  # the last that OpenGL 3.3 promises, clear of the renderer's


class Painter:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._program: Any = Programs(context).get("gui", "gui")
        self._program["atlas"] = ATLAS_UNIT
        self._vertices = context.buffer(reserve=imgui.VERTEX_SIZE, dynamic=True)
        self._indices = context.buffer(reserve=imgui.INDEX_SIZE, dynamic=True)
        layout = [(self._vertices, "2f 2f 4f1", "position", "coordinate", "colour")]
        self._triangles = context.vertex_array(
            self._program, layout, self._indices, imgui.INDEX_SIZE
        )
        self._atlases: dict[int, moderngl.Texture] = {}
        imgui.get_io().backend_flags |= imgui.BackendFlags_.renderer_has_textures

    def paint(self, drawing: imgui.ImDrawData, size: tuple[int, int]) -> None:
        for atlas in imgui.get_platform_io().textures:
            self._update(atlas)
        screen = self._context.screen
        screen.use()
        screen.viewport = (0, 0, *size)
        self._context.enable_only(moderngl.BLEND)
        self._context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        self._program["display_size"] = tuple(drawing.display_size)
        drawing.scale_clip_rects(drawing.framebuffer_scale)
        for part in drawing.cmd_lists:
            _fill(self._vertices, part.vtx_buffer, imgui.VERTEX_SIZE)
            _fill(self._indices, part.idx_buffer, imgui.INDEX_SIZE)
            for command in part.cmd_buffer:
                left, top, right, bottom = map(round, command.clip_rect)
                if right > left and bottom > top:
                    screen.scissor = (left, size[1] - bottom, right - left, bottom - top)
                    self._atlases[command.get_tex_id()].use(ATLAS_UNIT)
                    self._triangles.render(vertices=command.elem_count, first=command.idx_offset)
        screen.scissor = (0, 0, *size)

    def _update(self, atlas: imgui.ImTextureData) -> None:
        """Create, update or delete the texture for a font atlas, as ImGui asks.

        An atlas gains each letter when it is first used, and is replaced when it is full.
        """
        status = imgui.ImTextureStatus
        if atlas.status == status.want_create:
            texture = self._context.texture((atlas.width, atlas.height), 4)
            self._atlases[texture.glo] = texture
            atlas.set_tex_id(texture.glo)
        if atlas.status in (status.want_create, status.want_updates):
            self._atlases[atlas.tex_id].write(atlas.get_pixels_array())
            atlas.status = status.ok
        elif atlas.status == status.want_destroy:
            del self._atlases[atlas.tex_id]
            atlas.set_tex_id(0)
            atlas.status = status.destroyed


def _fill(buffer: moderngl.Buffer, vector: Any, item_size: int) -> None:
    data = ctypes.string_at(vector.data_address(), vector.size() * item_size)
    buffer.orphan(len(data))
    buffer.write(data)
