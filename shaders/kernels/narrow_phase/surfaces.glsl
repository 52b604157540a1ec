// Contacts as surfaces, each named by its place among all contacts: the point contacts, and then the manifolds.

Contact contact_at(uint place) {
    uint points = control.report.kept.points;
    return place < points ? next_point_contacts[place] : next_manifold_headers[place - points].contact;
}

// The mover of this invocation's contact, or NONE if that is no surface, or asleep.
uint own_mover() {
    if (item_index() >= control.report.kept.points + control.report.kept.manifolds) {
        return NONE;
    }
    Contact contact = contact_at(item_index());
    uint mover = mover_of(contact, activities[contact.collider_a], activities[contact.collider_b]);
    return mover == NONE || body_colours[world_colliders[mover].body].taken == NONE ? NONE : mover;
}

Surface surface_at(uint place, uint mover) {
    if (place < control.report.kept.points) {
        return point_surface(contact_at(place), mover, next_point_manifolds[place]);
    }
    uint index = place - control.report.kept.points;
    return manifold_surface(contact_at(place), mover, next_manifold_origins[index], next_manifold_points[index]);
}
