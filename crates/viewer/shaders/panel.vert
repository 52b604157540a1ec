#include "panel.glsl"

layout(location = 0) out vec2 place;
layout(location = 1) out vec4 tint;

void main() {
    uint first = font_size.x * font_size.y + 5u * uint(gl_VertexIndex);
    vec4 vertex = uintBitsToFloat(uvec4(words[first], words[first + 1u], words[first + 2u], words[first + 3u]));
    place = vertex.zw * vec2(font_size);
    tint = unpackUnorm4x8(words[first + 4u]);
    gl_Position = vec4(vec2(2.0, -2.0) * (vertex.xy / screen - 0.5), 1.0, 1.0);
}
