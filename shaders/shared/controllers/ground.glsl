// A controller's ground: how it moves, and how the two wake and sleep together.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/controllers/controller.glsl"
#include "shared/controllers/probe.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/tables/scene.glsl"

// The generation of a hit's collider, and the user's number for its triangle.
uvec2 names_of_hit(uint slot, uint triangle) {
    uvec2 names = uvec2(0u);
    if (slot != NONE) {
        names = uvec2(colliders[slot].generation, triangle_number(colliders[slot].shape, triangle));
    }
    return names;
}

// The ground that a probe has found, given its `names_of_hit`.
Ground ground_at(Probe probe, ProbeHit hit, uvec2 names) {
    Ground ground;
    if (hit.collider != NONE) {
        ground = Ground(
            flush_to_zero3(probe.center + hit.point, TINY), hit.collider + 1u, flush_to_zero3(hit.normal, TINY),
            names.x, names.y, 0u, 0u, 0u);
    }
    return ground;
}

// The body of a ground, or NONE if there is none or its collider has gone.
uint ground_body(Ground ground, uint collider_slots) {
    if (ground.collider == 0u || ground.collider > collider_slots) {
        return NONE;
    }
    Collider collider = colliders[ground.collider - 1u];
    return collider.shape != SHAPE_NONE && collider.generation == ground.generation ? collider.body : NONE;
}

// A conveyor's velocity, of which a ground moves by the part that lies in it.
vec3 belt_velocity(uint slot) {
    vec3 velocity = vec3(0.0);
    if (has_bits(collider_filters[slot].flags, COLLIDER_SURFACE)) {
        vec4 rotation = compose(poses[colliders[slot].body].rotation, colliders[slot].rotation);
        velocity = rotate(rotation, collider_materials[slot].surface_velocity);
    }
    return velocity;
}

// The bodies whose islands a controller wakes, or NONE: its own and its ground's, if either is awake or edited.
uvec2 woken_by_controller(uint slot, uint collider_slots) {
    uint own = controllers[slot].body;
    Ground ground = controller_states[slot].ground;
    if (ground.collider == 0u || (poses[own].status & (STATUS_BODY_TYPE | STATUS_ASIDE)) != BODY_DYNAMIC) {
        return uvec2(NONE);
    }
    uint under = ground_body(ground, collider_slots);
    if (under == NONE) {
        return uvec2(own, NONE);
    }
    return is_awake_or_edited(poses[own]) || is_awake_or_edited(poses[under]) ? uvec2(own, under) : uvec2(NONE);
}

// The body and the ground's that a controller joins in one island, or NONE.
uvec2 linked_by_controller(uint slot, uint collider_slots) {
    uint own = controllers[slot].body;
    uint under = ground_body(controller_states[slot].ground, collider_slots);
    return under != NONE && is_driven(controllers[slot], poses[own]) ? uvec2(own, under) : uvec2(NONE);
}
