// A file's own meshes, as `model.rs` lays them out. `shape` is where the draw's `ModelDraw` starts.
#include "scene.glsl"

layout(std430, set = 3, binding = 0) readonly buffer ModelBlock { uvec4 model[]; };

struct ModelDraw {
    uint first_vertex;
    // Zero unless the mesh is skinned.
    uint first_influence;
    uint first_binding;
    uint bindings_each;
    uint first_texel;
    uvec2 texture_size;
    vec4 colour;
};

ModelDraw model_draw() {
    uvec4 starts = model[shape];
    uvec4 image = model[shape + 1u];
    return ModelDraw(starts.x, starts.y, starts.z, starts.w, image.x, image.yz, uintBitsToFloat(model[shape + 2u]));
}

// Adds what one node does to a vertex and its normal: first its transform, and then the pose of its body.
void add_binding(uint at, float weight, vec3 vertex, vec3 facing, inout vec3 position, inout vec3 normal) {
    mat4x3 transform = transpose(
        mat3x4(uintBitsToFloat(model[at]), uintBitsToFloat(model[at + 1u]), uintBitsToFloat(model[at + 2u])));
    mat3 cofactors =
        mat3(cross(transform[1], transform[2]), cross(transform[2], transform[0]), cross(transform[0], transform[1]));
    PhysicsBody body = physics_bodies[model[at + 3u].x];
    vec4 turn = physics_rotation(body, blend);
    position += weight * (physics_position(body, blend) + physics_rotate(turn, transform * vec4(vertex, 1.0)));
    normal += weight * physics_rotate(turn, cofactors * facing);
}

// `index` counts the draw's vertices from its first.
void place_vertex(uint instance, uint index, vec3 vertex, out vec3 position, out vec3 normal) {
    ModelDraw draw = model_draw();
    vec3 facing = unpackSnorm4x8(model[draw.first_vertex + index].x).xyz;
    uvec4 bones = uvec4(0u);
    vec4 weights = vec4(1.0, 0.0, 0.0, 0.0);
    if (draw.first_influence != 0u) {
        uvec4 words = model[draw.first_influence + index];
        bones = uvec4(words.x & 0xFFFFu, words.x >> 16u, words.y & 0xFFFFu, words.y >> 16u);
        weights = vec4(unpackUnorm2x16(words.z), unpackUnorm2x16(words.w));
    }
    position = vec3(0.0);
    normal = vec3(0.0);
    for (int nth = 0; nth < 4; nth++) {
        if (weights[nth] > 0.0) {
            uint binding = instance * draw.bindings_each + bones[nth];
            add_binding(draw.first_binding + 4u * binding, weights[nth], vertex, facing, position, normal);
        }
    }
}
