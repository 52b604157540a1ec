// Contacts as surfaces, each named by its place among all contacts: the point contacts, and then the manifolds.
#include "kernels/narrow_phase/stored_points.glsl"

// Other invocations may be marking the contact's bits.
#define READ_CONTACT(stored) Contact( \
    stored.collider_a, stored.collider_b, stored.body_a, stored.body_b, stored.friction, relaxed_load(stored.bits), \
    stored.colour, stored.impulse)

Contact contact_at(uint place) {
    uint points = control.report.kept.points;
    if (place < points) {
        return READ_CONTACT(next_point_contacts[place]);
    }
    return READ_CONTACT(next_manifold_headers[place - points].contact);
}

uint mover_at(uint place) {
    Contact contact = contact_at(place);
    return mover_of(contact, activities[contact.collider_a], activities[contact.collider_b]);
}

bool has_own_contact() { return item_index() < control.report.kept.points + control.report.kept.manifolds; }

bool is_awake_mover(uint mover) { return mover != NONE && body_colours[world_colliders[mover].body].taken != NONE; }

// The mover of this invocation's contact, or NONE if that has no immovable collider, or is asleep.
uint own_mover() {
    uint mover = has_own_contact() ? mover_at(item_index()) : NONE;
    return is_awake_mover(mover) ? mover : NONE;
}

Surface surface_at(uint place, uint mover) {
    if (place < control.report.kept.points) {
        return point_surface(contact_at(place), mover, next_point_manifolds[place]);
    }
    uint index = place - control.report.kept.points;
    ManifoldOrigin origin = next_manifold_origins[index];
    return manifold_surface(contact_at(place), mover, origin, next_points(index, origin));
}

// Whether this invocation's contact, which has an awake mover, is a candidate in that collider's election.
bool is_own_candidate() {
    uint points = control.report.kept.points;
    return item_index() >= points && is_candidate(next_manifold_origins[item_index() - points]);
}

Claims own_claims() {
    uint index = item_index() - control.report.kept.points;
    Contact contact = contact_at(item_index());
    ManifoldOrigin origin = next_manifold_origins[index];
    return claims_of(
        contact, origin, next_points(index, origin), world_colliders[contact.collider_a],
        trajectories[contact.collider_a], world_colliders[contact.collider_b], trajectories[contact.collider_b]);
}
