// The raw events of contacts and sensors, once the step has moved the bodies.

#include "shared/collision/contact.glsl"
#include "shared/collision/event.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/pair.glsl"
#include "shared/collision/sensors.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/constants.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/step/step.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

ColliderKey collider_key(uint slot) { return key_of(slot, colliders[slot], identities[colliders[slot].body]); }

// A world collider at the end of the step.
WorldCollider collider_now(uint slot) {
    Collider collider = colliders[slot];
    return world_collider_of(collider, poses[collider.body], body_properties[collider.body]);
}

// Whether a pair has a contact that may emit raw events.
bool has_reported_contact(Pair pair) {
    ColliderFlags wanted = COLLIDER_REPORTS | COLLIDER_REPORTS_IMPACTS;
    return has_contact(pair) && has_bits(collider_filters[pair.a].flags | collider_filters[pair.b].flags, wanted);
}

// Whether a contact that is reported has begun or ceased to touch.
bool needs_event(Contact contact, float separation) {
    return changes_touch(contact, separation)
        && is_reported(collider_filters[contact.collider_a], collider_filters[contact.collider_b]);
}

// The raw event that a contact owes. `offset` leads from collider a's centre to the contact point.
RawEvent contact_event(Step tick, Contact contact, vec3 offset, vec3 normal, uint triangle) {
    uint a = contact.collider_a;
    uint b = contact.collider_b;
    if (has_begun(contact)) {
        return touch_ended(tick, a, b);
    }
    return contact_began(
        tick, contact, collider_key(a), collider_key(b), world_colliders[a], trajectories[a], offset, normal, triangle);
}

RawEvent point_event(Step tick, PointContact point) {
    // By now the sphere may have bounced far away.
    PointManifold touch = point.manifold;
    touch.separation = exact_min(touch.separation, 0.0);
    vec3 offset = sphere_contact_offset(world_colliders[point.contact.collider_a], touch);
    return contact_event(tick, point.contact, offset, point.manifold.normal, NONE);
}

RawEvent manifold_event(Step tick, Contact contact, Manifold manifold) {
    vec3 normal = rotate(manifold.origin.frame, manifold.origin.normal);
    uint triangle = triangle_number(world_colliders[contact.collider_b].shape, manifold_triangle(manifold.origin));
    return contact_event(tick, contact, manifold_offset(manifold), normal, triangle);
}

Sensing pair_sensing(Step tick, Pair pair) {
    return sensing_of(
        tick, state_of(pair) == PAIR_SENSOR_OVERLAP, world_colliders[pair.a], collider_now(pair.a),
        collider_filters[pair.a].core_radius, world_colliders[pair.b], collider_now(pair.b));
}

// How many parts a sensor's pair searches. One with a single triangle, as an older snapshot has them, takes none:
// it ends its overlap in the step in which that of the whole mesh begins, so no event comes of either.
uint sensed_parts(Pair pair, Sensing sensing) { return pair.axis == 0u ? part_count(sensing) : 0u; }

// Whether a sensor's pair overlaps, by one search to its end.
bool is_sensed(Step tick, Pair pair) {
    // Most that are deep inside a sensor need no more than this.
    if (is_plainly_inside(collider_now(pair.a), collider_now(pair.b))) {
        return true;
    }
    Sensing sensing = pair_sensing(tick, pair);
    uint index = 0u;
    return senses_any(sensing, sensed_region(sensing), index, sensed_parts(pair, sensing), NONE);
}

// Notes whether a sensor's pair overlaps. If that has changed, so that it owes an event, this returns true and sets
// `event`.
bool update_sensor(Step tick, bool overlaps, inout Pair pair, inout RawEvent event) {
    bool overlapped = state_of(pair) == PAIR_SENSOR_OVERLAP;
    pair.state_and_contact = overlaps ? PAIR_SENSOR_OVERLAP : PAIR_SENSOR_CLEAR;
    if (overlaps && !overlapped) {
        event = sensor_entered(tick, collider_key(pair.a), collider_key(pair.b), collider_filters[pair.b]);
    } else if (overlapped && !overlaps) {
        event = touch_ended(tick, pair.a, pair.b);
    }
    return overlaps != overlapped;
}
