// Gives this step's contacts the solver's impulses, and counts those that touch. A dormant or idle contact keeps its
// old impulses. Each invocation also stores a collider's fat AABB. This is the one kernel of a step that runs on a
// halted device.
#define HAS_JOINTS false
#include "kernels/kernel.glsl"
#include "kernels/common/append.glsl"
#include "kernels/resolve/carry_over.glsl"
#include "kernels/resolve/rows.glsl"
#include "kernels/resolve/own_contact.glsl"

// Returns the contact's separation.
float store_solved(uint row, uint count, inout Contact contact) {
    uint index = contact_index();
    ManifoldConstraint constraint;
    constraint.frame.count = count;
    load_normals(row, constraint);
    load_friction(row, constraint);
    contact = solved_contact(push.tick, contact, constraint.state.total_impulse);
    if (has_manifold()) {
        ManifoldImpulses old;
        if (push.tick.impulse_carry > 0.0) {
            old = next_manifold_headers[index].impulses;
        }
        ManifoldImpulses impulses = stored_manifold_impulses(push.tick, constraint.state.impulses, old);
        float separation = least_separation(constraint.state.separations, constraint.frame.count);
        next_manifold_headers[index] = ManifoldHeader(contact, impulses);
        next_manifold_origins[index].separation = separation;
        return separation;
    }
    constraint.frame.normal = next_point_manifolds[index].normal;
    PointManifold manifold = stored_point(push.tick, row_as_point(constraint), next_point_manifolds[index]);
    next_point_contacts[index] = contact;
    next_point_manifolds[index] = manifold;
    return manifold.separation;
}

// Returns whether the contact touches.
bool store_own_contact() {
    Contact contact = own_contact();
    uint row = contact_rows[item_index()];
    if (row != NONE) {
        float separation = store_solved(index_of(row), HAS_MANIFOLDS ? tag_of(row) : 1u, contact);
        return is_touching(contact, separation);
    }
    if (has_bits(contact.bits, CONTACT_IDLE)) {
        next_manifold_headers[contact_index()].contact = idle_contact(contact);
    }
    return is_touching(contact, own_separation());
}

void main() {
    if (is_halted()) {
        carry_over(item_index());
        return;
    }
    uint slot = item_index();
    if (slot < sizes.collider_slots && aabb_changes[slot] != AABB_KEPT) {
        fat_aabbs[slot] = next_fat_aabbs[slot];
    }
    bool touches = false;
    if (has_own_contact()) {
        touches = store_own_contact();
    }
    uint unused = 0u;
    APPEND(control.report.touching, uint(touches), unused);
}
