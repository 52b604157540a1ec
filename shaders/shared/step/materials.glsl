// What combine rules and one-way colliders make of the narrow phase's contacts. It is a pass of its own, which a world
// without them does not take.

#include "shared/collision/contact.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/one_way.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/math/tagged.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/material.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

// Whether the pass may change a contact.
bool needs_materials(Contact contact) {
    ColliderFlags flags = collider_filters[contact.collider_a].flags | collider_filters[contact.collider_b].flags;
    return has_bits(flags, COLLIDER_COMBINES | COLLIDER_ONE_WAY)
        && has_bits(activities[contact.collider_a] | activities[contact.collider_b], ACTIVITY_AWAKE);
}

// Applies the rules to a contact, and says whether it passes through. It is then kept from the solver, and must be
// given PASSING_GAP, so that it does not count as touching.
bool apply_materials(inout Contact contact, vec3 normal, float separation) {
    Collider a = colliders[contact.collider_a];
    Collider b = colliders[contact.collider_b];
    uint rules_a = collider_materials[contact.collider_a].combine_rules;
    uint rules_b = collider_materials[contact.collider_b].combine_rules;
    float friction = combined_by(tag_of(rules_a), a.friction, tag_of(rules_b), b.friction, contact.friction);
    float restitution = combined_by(
        index_of(rules_a), a.restitution, index_of(rules_b), b.restitution, restitution_of(contact));
    bool passes = is_passing(contact, normal, separation);
    contact.friction = flush_to_zero(friction, TINY);
    contact.bits =
        (contact.bits & ~RESTITUTION_BITS) | packed_restitution(restitution) | (passes ? CONTACT_BURIED : 0u);
    return passes;
}

// This and the next return whether the contact's bodies are to get STATUS_SINKS, if they are awake and dynamic.
bool apply_point_materials(inout PointContact point) {
    if (apply_materials(point.contact, point.manifold.normal, point.manifold.separation)) {
        point.manifold = PointManifold(point.manifold.normal, PASSING_GAP, vec3(0.0), 0.0);
    }
    return is_sunk(point.contact, point.manifold.separation);
}

bool apply_manifold_materials(inout ManifoldContact each) {
    ManifoldOrigin origin = each.manifold.origin;
    float separation = least_separation(point_separations(each.manifold.points), point_count(origin));
    if (apply_materials(each.contact, rotate(origin.frame, origin.normal), separation)) {
        for (int i = 0; i < 4; i++) {
            each.manifold.points.at[i].separation = uint(i) < point_count(origin) ? PASSING_GAP : 0.0;
        }
        each.manifold.origin.separation = PASSING_GAP;
        each.manifold.impulses = ManifoldImpulses(vec4(0.0), vec3(0.0), 0.0);
        separation = PASSING_GAP;
    }
    return is_sunk(each.contact, separation);
}
