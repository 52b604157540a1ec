// Marks as idle each contact with a triangle that its collider has not elected.
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/surfaces.glsl"

void main() {
    uint mover = own_mover();
    if (mover == NONE || !is_own_candidate() || elections[mover].candidates <= FEW_TRIANGLES) {
        return;
    }
    uint index = item_index() - control.report.kept.points;
    Contact contact = contact_at(item_index());
    Claims claims = own_claims();
    if (is_idle(contact, claims, elections[mover])) {
        relaxed_store(next_manifold_headers[index].contact.bits, contact.bits | CONTACT_IDLE);
        bool reports = is_reported(collider_filters[contact.collider_a], collider_filters[contact.collider_b]);
        next_manifold_origins[index].separation = idle_separation(claims, reports);
    }
}
