// Collides every pair that meets in a point. The others keep their patch or stay apart if they can,
// and are otherwise listed for the kernel of their family, whose invocations then all have like work.
#include "kernel.glsl"
#include "primitives/append.glsl"
#include "continuous/arrival.glsl"
#include "narrow_phase/enlist.glsl"

const uint OUTCOME_APART = 0u;
const uint OUTCOME_POINT = 1u;
const uint OUTCOME_RECYCLED = 2u;
const uint OUTCOME_UNDECIDED = 3u;
const uint OUTCOME_CONVEX = 4u;

// `found` is what a test of the pair gave, or zero to keep its manifold as it is.
void store_point(uint index, Pair pair, uint arrival, vec4 found) {
    bool known = has_contact(pair) && arrival == NO_ARRIVAL;
    Contact contact = known ? carried_over(point_contacts[pair.contact]) : first_contact(pair, arrival);
    PointManifold manifold;
    if (known) {
        manifold = point_manifolds[pair.contact];
    }
    if (found != vec4(0.0)) {
        manifold.normal = found.xyz;
        manifold.separation = found.w;
    }
    if (index < push.sizes.point_capacity) {
        next_point_contacts[index] = contact;
        next_point_manifolds[index] = manifold;
        enlist(contact, index);
    }
}

uint outcome_of(Pair pair, uint arrival, inout vec4 found) {
    if (!has_bits(activities[pair.a] | activities[pair.b], STIRRING)) {
        return !has_contact(pair) ? OUTCOME_APART : has_bits(pair.contact, PATCH_TAG) ? OUTCOME_RECYCLED : OUTCOME_POINT;
    }
    if (is_sensing(pair) || arrival == NEAR_MISS) {
        return OUTCOME_APART;
    }
    Placed a = placed_on_arrival(pair.a, arrival);
    Placed b = placed_on_arrival(pair.b, arrival);
    if (meet_in_a_point(a, b)) {
        found = collide_sphere(a, b);
        return found.w < CONTACT_MARGIN ? OUTCOME_POINT : OUTCOME_APART;
    }
    uint undecided = are_cuboids(a, b) ? OUTCOME_UNDECIDED : OUTCOME_CONVEX;
    if (arrival != NO_ARRIVAL) {
        return undecided;
    }
    if (has_contact(pair)) {
        return can_recycle(patch_origins[patch_of(pair)], relative_pose(a, b), a) ? OUTCOME_RECYCLED : undecided;
    }
    bool is_apart = are_cuboids(a, b) ? still_apart(pair.axis, relative_pose(a, b), a.half_extents, b.half_extents) : is_whole_mesh(b, pair.axis);
    return is_apart ? OUTCOME_APART : undecided;
}

void main() {
    uint index = item_index();
    bool present = index < control.report.wanted.pairs;
    Pair pair;
    uint arrival = NO_ARRIVAL;
    uint outcome = OUTCOME_APART;
    vec4 found = vec4(0.0);
    if (present) {
        pair = next_pairs[index];
        arrival = arrival_at(index, pair);
        outcome = outcome_of(pair, arrival, found);
    }
    uint point_index = 0u;
    uint patch_index = 0u;
    uint work_index = 0u;
    APPEND(control.report.wanted.points, uint(outcome == OUTCOME_POINT), point_index);
    APPEND(control.report.wanted.patches, uint(outcome == OUTCOME_RECYCLED), patch_index);
    APPEND(control.box_pairs, uint(outcome == OUTCOME_UNDECIDED), work_index);
    if (outcome == OUTCOME_POINT) {
        store_point(point_index, pair, arrival, found);
        next_pairs[index].contact = point_index;
    } else if (outcome == OUTCOME_RECYCLED) {
        store_patch(patch_index, carried_over(patch_contacts[patch_of(pair)]), old_patch(pair));
        next_pairs[index].contact = patch_index | PATCH_TAG;
    } else if (outcome == OUTCOME_UNDECIDED) {
        box_pairs[work_index] = index;
    } else if (outcome == OUTCOME_CONVEX) {
        box_pairs[push.sizes.pair_capacity - 1u - atomicAdd(control.convex_pairs, 1u)] = index;
    } else if (present && has_contact(pair)) {
        next_pairs[index].contact = NONE;
    }
}
