// Collides every pair that meets in a point. The others keep their patch or stay apart if they can,
// and are otherwise listed for the kernel of their family, whose invocations then all have like work.
#include "kernel.glsl"
#include "primitives/append.glsl"
#include "narrow_phase/enlist.glsl"

const uint OUTCOME_APART = 0u;
const uint OUTCOME_POINT = 1u;
const uint OUTCOME_RECYCLED = 2u;
const uint OUTCOME_UNDECIDED = 3u;
const uint OUTCOME_CONVEX = 4u;

void store_point(uint index, Pair pair, vec4 found) {
    bool known = pair.contact != NONE;
    Contact contact = known ? point_contacts[pair.contact] : first_contact(pair);
    PointManifold manifold;
    if (known) {
        manifold = point_manifolds[pair.contact];
    }
    manifold.normal = found.xyz;
    manifold.separation = found.w;
    if (index < push.sizes.point_capacity) {
        next_point_contacts[index] = contact;
        next_point_manifolds[index] = manifold;
        enlist(contact, index);
    }
}

void main() {
    uint index = item_index();
    bool present = index < control.report.wanted.pairs;
    Pair pair;
    uint outcome = OUTCOME_APART;
    vec4 found = vec4(0.0);
    if (present) {
        pair = next_pairs[index];
        Placed a = placements[pair.a];
        Placed b = placements[pair.b];
        if (meet_in_a_point(a, b)) {
            found = collide_sphere(a, b);
            outcome = found.w < CONTACT_MARGIN ? OUTCOME_POINT : OUTCOME_APART;
        } else if (pair.contact != NONE) {
            bool recycled = can_recycle(patch_origins[pair.contact], relative_pose(a, b), a);
            outcome = recycled ? OUTCOME_RECYCLED : OUTCOME_UNDECIDED;
        } else if (are_cuboids(a, b) ? !still_apart(pair.axis, relative_pose(a, b), a.half_extents, b.half_extents) : !is_whole_mesh(b, pair.axis)) {
            outcome = OUTCOME_UNDECIDED;
        }
        outcome = outcome == OUTCOME_UNDECIDED && !are_cuboids(a, b) ? OUTCOME_CONVEX : outcome;
    }

    uint point_index = 0u;
    uint patch_index = 0u;
    uint work_index = 0u;
    APPEND(control.report.wanted.points, uint(outcome == OUTCOME_POINT), point_index);
    APPEND(control.report.wanted.patches, uint(outcome == OUTCOME_RECYCLED), patch_index);
    APPEND(control.box_pairs, uint(outcome == OUTCOME_UNDECIDED), work_index);
    if (outcome == OUTCOME_POINT) {
        store_point(point_index, pair, found);
        next_pairs[index].contact = point_index;
    } else if (outcome == OUTCOME_RECYCLED) {
        store_patch(patch_index, patch_contacts[pair.contact], old_patch(pair.contact));
        next_pairs[index].contact = patch_index;
    } else if (outcome == OUTCOME_UNDECIDED) {
        box_pairs[work_index] = index;
    } else if (outcome == OUTCOME_CONVEX) {
        box_pairs[push.sizes.pair_capacity - 1u - atomicAdd(control.convex_pairs, 1u)] = index;
    } else if (present && pair.contact != NONE) {
        next_pairs[index].contact = NONE;
    }
}
