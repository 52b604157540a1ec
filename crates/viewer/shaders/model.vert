#include "model.glsl"

layout(location = 0) in vec3 vertex;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 facing;
layout(location = 2) out vec3 tint;
layout(location = 3) out vec2 on_texture;

void main() {
    place_vertex(gl_InstanceIndex, gl_VertexIndex, vertex, position, facing);
    // A node's scale may be anything, and the fragments compare this with one.
    facing *= inversesqrt(max(dot(facing, facing), 1e-36));
    uvec4 words = model[model_draw().first_vertex + gl_VertexIndex];
    tint = pow(unpackUnorm4x8(words.y).rgb, vec3(2.0));
    on_texture = uintBitsToFloat(words.zw);
    gl_Position = projection * vec4(position, 1.0);
}
