// Colliders that stop only what comes from one side. A contact holds if it faces that side, and either bore a load in
// the last step or was clear of the surface a step ago.
//
// A hard landing takes a body deep into any floor. On its way out, a step may give it no impulse, or bring it to a new
// triangle. So the body remembers that it has sunk in, and is then held by whatever its centre is still above.

#include "shared/body/body.glsl"
#include "shared/collision/contact.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

bool is_one_way(uint slot) { return has_bits(collider_filters[slot].flags, COLLIDER_ONE_WAY); }

vec3 stopping_side(uint gate) {
    return rotate(world_colliders[gate].rotation, collider_materials[gate].one_way_normal);
}

float one_way_slop(uint other) { return exact_min(ONE_WAY_SLOP, collider_filters[other].core_radius); }

// How far a collider's box reaches from its centre along a unit vector.
float box_reach(WorldCollider collider, vec3 direction) {
    return dot3(abs(unrotate(collider.rotation, direction)), collider.half_extents) + collider.radius;
}

// Whether a contact's collider `gate` lets the `other` through. `outward` leads from the gate to that.
bool lets_through(uint gate, uint other, Contact contact, vec3 outward, float separation) {
    if (!is_one_way(gate)) {
        return false;
    }
    float closing = dot3(outward, trajectories[gate].travel - trajectories[other].travel);
    float arrival = exact_max(closing, 0.0) + trajectories[gate].swing + trajectories[other].swing;
    bool has_sunk = has_bits(relaxed_load(poses[colliders[other].body].status), STATUS_SUNK)
        && -separation < box_reach(world_colliders[other], outward);
    bool was_inside = contact.impulse == 0.0 && !has_sunk && separation + arrival < -one_way_slop(other);
    // A manifold that is recycled keeps the gap that it was given.
    return dot3(outward, stopping_side(gate)) < ONE_WAY_CONE || was_inside || separation > 0.5 * PASSING_GAP;
}

// Whether a contact's colliders pass through each other. `normal` leads from a to b.
bool is_passing(Contact contact, vec3 normal, float separation) {
    return lets_through(contact.collider_a, contact.collider_b, contact, normal, separation)
        || lets_through(contact.collider_b, contact.collider_a, contact, -normal, separation);
}

// Whether a contact that holds is so deep that its bodies need STATUS_SINKS.
bool is_sunk(Contact contact, float separation) {
    return (is_one_way(contact.collider_a) && separation < -0.5 * one_way_slop(contact.collider_b))
        || (is_one_way(contact.collider_b) && separation < -0.5 * one_way_slop(contact.collider_a));
}

// Whether a sweep of `other` may stop at `gate`: that has no direction, or all of the other began on its side.
bool bars_sweep(uint gate, uint other) {
    if (!is_one_way(gate)) {
        return true;
    }
    vec3 side = stopping_side(gate);
    float height = dot3(side, world_colliders[other].position - world_colliders[gate].position);
    return height - box_reach(world_colliders[gate], side) - box_reach(world_colliders[other], side)
        > -one_way_slop(other);
}
