// Soft bodies in the layout of the public header.

#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/public.glsl"
#include "shared/soft/soft_body.glsl"

// One of the user's vertices, counted from its body's origin.
struct VertexMotion {
    vec3 place;
    vec3 previous_place;
    vec3 velocity;
};

VertexMotion vertex_motion(SoftLayout body, SoftVertex vertex) {
    VertexMotion blend;
    for (int i = 0; i < (has_bits(body.traits, TRAIT_SKINNED) ? 4 : 1); i++) {
        uint node = body.nodes.first + vertex.nodes[i];
        blend.place += soft_motions[node].place.xyz * vertex.weights[i];
        blend.previous_place += soft_memories[node].previous_place * vertex.weights[i];
        blend.velocity += soft_motions[node].velocity * vertex.weights[i];
    }
    return blend;
}

vec3 ring_place(SoftLayout body, uint entry) {
    return has_bits(body.traits, TRAIT_SKINNED)
        ? vertex_motion(body, soft_vertices[body.vertices.first + entry]).place
        : soft_motions[body.nodes.first + entry].place.xyz;
}

// `index` is in `soft_vertices`.
PhysicsSoftVertex drawn_soft_vertex(SoftLayout body, SoftState state, uint index) {
    SoftVertex vertex = soft_vertices[index];
    PhysicsSoftVertex drawn;
    if (vertex.nodes.x == NONE) {
        drawn.position = vertex.weights.xyz;
        drawn.previous_position = vertex.weights.xyz;
        return drawn;
    }
    VertexMotion motion = vertex_motion(body, vertex);
    vec3 facing = vec3(0.0);
    for (uint entry = 0u; entry < vertex.ring.count; entry++) {
        uvec2 others = soft_rings[body.rings.first + vertex.ring.first + entry];
        vec3 first = ring_place(body, others.x) - motion.place;
        vec3 second = ring_place(body, others.y) - motion.place;
        facing += is_thread(body) ? second - first : cross3(first, second);
    }
    drawn.position = state.origin + motion.place;
    drawn.previous_position = is_soft_asleep(state) ? drawn.position : state.origin + motion.previous_place;
    drawn.normal = flush_to_zero3(unit_or_zero(facing), TINY);
    drawn.velocity = is_soft_asleep(state) ? vec3(0.0) : motion.velocity;
    return drawn;
}

PhysicsSoftBody drawn_soft_body(SoftLayout body, SoftMaterial material, SoftState state) {
    uint flags = (is_soft_asleep(state) ? PHYSICS_SLEEPING : 0u) | (is_thread(body) ? PHYSICS_LINES : 0u);
    return PhysicsSoftBody(
        body.indices.count, min_word(body.indices.count, 1u), body.indices.first, 0u, 0u, body.vertices.first,
        body.vertices.count, body.generation, flags, material.thickness, 0u, 0u);
}

EXTERNAL(PhysicsSoftVertex, drawn_soft_vertices)
EXTERNAL(PhysicsSoftBody, drawn_soft_bodies)
EXTERNAL(uint, drawn_soft_indices)
