// Marks each contact that one of its collider's planes buries, and those of hard landings. Those with triangles that
// are not buried then make their claims to be its supports.
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/surfaces.glsl"

void mark(uint place, uint bits) {
    if (place < control.report.kept.points) {
        atomicOr(next_point_contacts[place].bits, bits);
    } else {
        atomicOr(next_manifold_headers[place - control.report.kept.points].contact.bits, bits);
    }
}

// Marks this invocation's contact if it is a landing or at a seam, and says whether it is at one.
bool mark_surface(uint mover) {
    Surface surface = surface_at(item_index(), mover);
    bool is_buriable = may_be_buried(surface.immovable, surface.triangle);
    bool is_fast = may_land(push.tick, trajectories[mover]);
    if (!is_buriable && !is_fast) {
        return false;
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
    bool is_hidden = is_buriable && is_at_seam(surface, planes);
    if (is_hidden) {
        mark(item_index(), CONTACT_BURIED);
    }
    return is_hidden;
}

void main() {
    uint mover = own_mover();
    if (mover == NONE) {
        return;
    }
    bool is_hidden = mark_surface(mover);
    if (is_own_candidate()) {
        Claims claims = own_claims();
        atomicAdd(elections[mover].candidates, 1u);
        for (int i = 0; i < TRIAL_MOTIONS && !is_hidden; i++) {
            atomicMax(elections[mover].winners[i], claims.at[i]);
        }
    }
}
