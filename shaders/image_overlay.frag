uniform sampler2D picture;
uniform float opacity;
in vec2 uv;
out vec4 pixel;

void main() {
    vec4 ink = texture(picture, uv);
    pixel = vec4(ink.rgb, 1.0) * ink.a * opacity;
}
