// Marks each contact that one of its collider's planes buries, those of hard landings, and those that are idle.
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/surfaces.glsl"

void mark(uint place, uint bits) {
    if (place < control.report.kept.points) {
        atomicOr(next_point_contacts[place].bits, bits);
    } else {
        atomicOr(next_manifold_headers[place - control.report.kept.points].contact.bits, bits);
    }
}

void mark_if_idle(uint mover) {
    Contact contact = contact_at(item_index());
    Claims claims = own_claims();
    if (is_idle(contact, claims, elections[mover])) {
        mark(item_index(), CONTACT_IDLE);
        bool reports = is_reported(collider_filters[contact.collider_a], collider_filters[contact.collider_b]);
        next_manifold_origins[item_index() - control.report.kept.points].separation = idle_separation(claims, reports);
    }
}

void main() {
    uint mover = own_mover();
    if (mover == NONE) {
        return;
    }
    if (is_own_candidate() && elections[mover].candidates > FEW_TRIANGLES) {
        mark_if_idle(mover);
    }
    Surface surface = surface_at(item_index(), mover);
    bool is_buriable = may_be_buried(surface.immovable, surface.triangle);
    bool is_fast = may_land(push.tick, trajectories[mover]);
    if (!is_buriable && !is_fast) {
        return;
    }
    Planes planes;
    for (uint i = 0u; i < PLANE_DIRECTIONS; i++) {
        uint holder = seam_planes[mover].contacts[i];
        planes.at[i].mover = NONE;
        if (holder != 0u) {
            planes.at[i] = surface_at(holder - 1u, mover);
        }
    }
    uint direction = plane_direction(surface);
    if (is_fast && is_landing(push.tick, surface, planes.at[direction])) {
        mark(item_index(), CONTACT_LANDING);
        mark(seam_planes[mover].contacts[direction] - 1u, CONTACT_LANDING);
        atomicOr(control.landings, 1u);
    }
    if (is_buriable && is_at_seam(surface, planes)) {
        mark(item_index(), CONTACT_BURIED);
    }
}
