// A vertex is only its number: see engine/render/water_mesh.py.
#include "view.glsl"
#include "field.glsl"
uniform vec3 basin_low, basin_high;
uniform vec2 cells;
uniform vec3 eye;
out vec3 point;
// Software OpenGL reads these sooner than it would the uniforms.
out vec3 from_eye;
flat out mat4 view;

void main() {
    int row = int(cells.y) + 1;
    point.xy = mix(basin_low.xy, basin_high.xy, vec2(gl_VertexID / row, gl_VertexID % row) / cells);
    point.z = column(point.xy).w;
    put(point);
    from_eye = point - eye;
    view = to_clip;
}
