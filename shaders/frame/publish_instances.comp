// Writes the colliders out in the renderer's layout, and counts each into its shape's list and draw.
// `words` holds the draw commands, five words each. Argument: the number of slots to write.
#include "kernel.glsl"
#include "primitives/append.glsl"

layout(std430, binding = 0) buffer draw_lists_block { PhysicsLists head; uint entries[]; } draw_lists;

vec3 drawn_dimensions(Collider collider) {
    if (collider.shape == SHAPE_CAPSULE) {
        return vec3(collider.radius, collider.half_extents.y, collider.radius);
    }
    return collider.shape < SHAPE_HULL ? collider.half_extents + vec3(collider.radius) : vec3(1.0);
}

void main() {
    uint slot = item_index();
    PhysicsInstance drawn;
    if (slot < push.sizes.collider_slots) {
        Collider collider = colliders[slot];
        drawn = PhysicsInstance(
            collider.offset, collider.body, collider.rotation, drawn_dimensions(collider),
            shape_of(collider.shape), slot, collider.generation, geometry_of(collider.shape), 0u);
    }
    if (slot < push.arguments.x) {
        drawn_instances[slot] = drawn;
    }
    for (uint shape = SHAPE_SPHERE; shape <= SHAPE_MESH; shape++) {
        uint index = 0u;
        APPEND(draw_lists.head.counts[shape], uint(drawn.shape == shape), index);
        if (gl_LocalInvocationID.x == 0u) {
            atomicAdd(words[5u * (shape - SHAPE_SPHERE) + 1u], appended);
        }
        if (drawn.shape == shape) {
            draw_lists.entries[draw_lists.head.starts[shape] + index] = slot;
        }
    }
}
