// Marks each contact that one of its collider's planes buries, and those of hard landings. Those with triangles that
// are not buried then make their claims to be its supports.
#define ARGUMENTS bool has_compounds;
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/landings.glsl"

void mark(uint place, uint bits) {
    if (place < control.report.kept.points) {
        atomicOr(next_point_contacts[place].bits, bits);
    } else {
        atomicOr(next_manifold_headers[place - control.report.kept.points].contact.bits, bits);
    }
}

// Marks this invocation's contact, and its body's first, if they make a landing.
void mark_landing(uint body) {
    Surface surface = landing_at(item_index(), body);
    uint first = first_landings[body] - 1u;
    if (comes_down_hard(push.tick, surface) && lands_with(surface, landing_at(first, body))) {
        mark(item_index(), CONTACT_LANDING);
        mark(first, CONTACT_LANDING);
        atomicOr(control.landings, 1u);
    }
}

Planes planes_of(uint mover) {
    Planes planes;
    for (uint i = 0u; i < PLANE_DIRECTIONS; i++) {
        uint holder = seam_planes[mover].contacts[i];
        planes.at[i].mover = NONE;
        if (holder != 0u) {
            planes.at[i] = surface_at(holder - 1u, mover);
        }
    }
    return planes;
}

void main() {
    for (int side = 0; side < 2; side++) {
        uint body = own_lander(side, push.has_compounds);
        if (body != NONE) {
            mark_landing(body);
        }
    }
    uint mover = own_mover();
    if (mover == NONE) {
        return;
    }
    Surface surface = surface_at(item_index(), mover);
    bool is_hidden = may_be_buried(surface.obstacle, surface.triangle) && is_at_seam(surface, planes_of(mover));
    if (is_hidden) {
        mark(item_index(), CONTACT_BURIED);
    }
    if (is_own_candidate()) {
        atomicAdd(elections[mover].candidates, 1u);
        // The narrow phase has buried those that a one-way surface lets through.
        if (!is_hidden && !has_bits(contact_at(item_index()).bits, CONTACT_BURIED)) {
            Claims claims = own_claims();
            for (int i = 0; i < TRIAL_MOTIONS; i++) {
                atomicMax(elections[mover].winners[i], claims.at[i]);
            }
        }
    }
}
