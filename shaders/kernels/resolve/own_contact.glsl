// An invocation's contact, in a dispatch over all of them: the point contacts, and then the manifolds.

#ifndef SPECIALIZES_TYPES
const bool HAS_MANIFOLDS = true;
#endif

bool has_own_contact() { return item_index() < control.report.kept.points + control.report.kept.manifolds; }
bool has_manifold() { return HAS_MANIFOLDS && item_index() >= control.report.kept.points; }
uint contact_index() { return item_index() - (has_manifold() ? control.report.kept.points : 0u); }

Contact own_contact() {
    uint index = contact_index();
    return has_manifold() ? next_manifold_headers[index].contact : next_point_contacts[index];
}

float own_separation() {
    uint index = contact_index();
    return has_manifold() ? next_manifold_origins[index].separation : next_point_manifolds[index].separation;
}
