// What the panel's shaders share.

// The font's texels, and then each triangle's three vertices, of five words each.
layout(std430, set = 0, binding = 0) readonly buffer Words { uint words[]; };

layout(push_constant) uniform Push {
    // In points.
    vec2 screen;
    uvec2 font_size;
};
