// Writes the first `colliders` slots to the draw buffer in the renderer's layout, and zeros after them up to
// `drawn_slots`. Counts each collider into its shape's list and indirect draw command.
#define ARGUMENTS uint colliders; uint drawn_slots;
#include "kernels/kernel.glsl"
#include "kernels/common/append.glsl"

// The words of a PhysicsLists at which `starts` and `counts` lie, and its length.
const uint LIST_STARTS = 0u;
const uint LIST_COUNTS = 32u;
const uint LIST_ENTRIES = 64u;

// A collider's `PhysicsInstance.dimensions`.
vec3 drawn_dimensions(Collider collider) {
    if (collider.shape == SHAPE_CAPSULE) {
        return vec3(collider.radius, collider.half_extents.y, collider.radius);
    }
    return collider.shape < SHAPE_HULL ? collider.half_extents + vec3(collider.radius) : vec3(1.0);
}

void main() {
    uint slot = item_index();
    PhysicsInstance drawn;
    uint flags = 0u;
    if (slot < push.colliders) {
        flags = (has_bits(collider_filters[slot].flags, COLLIDER_SENSOR) ? PHYSICS_SENSOR : 0u)
            | (is_water(slot) ? PHYSICS_WATER : 0u);
        Collider collider = colliders[slot];
        drawn = PhysicsInstance(
            collider.offset, collider.body, collider.rotation, drawn_dimensions(collider),
            shape_of(collider.shape), slot, collider.generation, geometry_of(collider.shape), 0u);
        if (collider.shape >= SHAPE_HULL && collider_materials[slot].source != 0u) {
            drawn.dimensions = collider_materials[slot].scale;
            drawn.geometry = geometry_of(collider_materials[slot].source);
        }
    }
    if (slot < push.drawn_slots) {
        drawn_instances[slot] = drawn;
        drawn_instance_flags[slot] = flags;
    }
    for (uint shape = SHAPE_SPHERE; shape <= SHAPE_MESH; shape++) {
        uint index = 0u;
        APPEND(draw_lists[LIST_COUNTS + shape], uint(drawn.shape == shape), index);
        if (gl_LocalInvocationID.x == 0u) {
            atomicAdd(draw_commands[5u * (shape - SHAPE_SPHERE) + 1u], appended);
        }
        if (drawn.shape == shape) {
            relaxed_store(draw_lists[LIST_ENTRIES + relaxed_load(draw_lists[LIST_STARTS + shape]) + index], slot);
        }
    }
}
