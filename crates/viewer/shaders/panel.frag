#include "panel.glsl"

layout(location = 0) in vec2 place;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 colour;

void main() {
    // Text is laid out on whole pixels, so it needs no filter.
    uvec2 texel = min(uvec2(place), font_size - 1u);
    vec4 gamma = tint * unpackUnorm4x8(words[texel.y * font_size.x + texel.x]);
    colour = vec4(pow(gamma.rgb / max(gamma.a, 1e-3), vec3(2.2)) * gamma.a, gamma.a);
}
