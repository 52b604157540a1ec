// The narrow phase's first kernel. Collides every pair that meets in a point. The others recycle their manifold or stay
// apart if they can, and are otherwise listed for `collide_cuboids` or `collide_convexes`, whose invocations then all
// have like work.
#include "kernels/kernel.glsl"
#include "kernels/continuous/toi.glsl"
#include "kernels/common/append.glsl"
#include "kernels/narrow_phase/enlist.glsl"

// What becomes of a pair. The last two are the full tests.
const uint OUTCOME_APART = 0u;
const uint OUTCOME_POINT = 1u;
const uint OUTCOME_RECYCLED = 2u;
const uint OUTCOME_CUBOIDS = 3u;
const uint OUTCOME_CONVEX = 4u;

// Stores and enlists a one-point contact. `collision` is the normal and separation that a test of the pair gave, or
// zero to keep its manifold as it is.
void store_point(uint index, Pair pair, uint toi, vec4 collision) {
    bool persists = keeps_contact(pair, toi);
    Contact contact = persists ? carried_over(point_contacts[contact_of(pair)]) : first_contact(pair, toi);
    PointManifold manifold;
    if (persists) {
        manifold = point_manifolds[contact_of(pair)];
    }
    if (collision != vec4(0.0)) {
        manifold.normal = collision.xyz;
        manifold.separation = collision.w;
    }
    if (index < sizes.point_capacity) {
        next_point_contacts[index] = contact;
        next_point_manifolds[index] = manifold;
        enlist(contact, tagged(CONSTRAINT_POINT, index));
    }
}

uint outcome_of(Pair pair, uint toi, inout vec4 collision) {
    if (!has_bits(activities[pair.a] | activities[pair.b], ACTIVITY_AWAKE)) {
        return !has_contact(pair) ? OUTCOME_APART : state_of(pair) == PAIR_MANIFOLD ? OUTCOME_RECYCLED : OUTCOME_POINT;
    }
    if (is_sensing(pair) || toi == NEAR_MISS || clearance_of(pair) != 0u) {
        return OUTCOME_APART;
    }
    WorldCollider a = collider_at_toi(pair.a, toi);
    WorldCollider b = collider_at_toi(pair.b, toi);
    if (is_sphere_pair(a, b)) {
        collision = collide_sphere(a, b);
        return collision.w < SPECULATIVE_DISTANCE ? OUTCOME_POINT : OUTCOME_APART;
    }
    uint full_test = are_cuboids(a, b) ? OUTCOME_CUBOIDS : OUTCOME_CONVEX;
    if (toi != NO_TOI) {
        return full_test;
    }
    if (has_contact(pair)) {
        ManifoldOrigin origin = manifold_origins[contact_of(pair)];
        // Other pairs need not read their header for this.
        bool is_spare =
            manifold_triangle(origin) != 0u && was_spare(manifold_headers[contact_of(pair)].contact, origin);
        return can_recycle(origin, relative_pose(a, b), a, is_spare) ? OUTCOME_RECYCLED : full_test;
    }
    bool is_apart = are_cuboids(a, b)
        ? cached_axis_separates(pair.axis, relative_pose(a, b), a.half_extents, b.half_extents)
        : is_whole_mesh(b, pair.axis);
    return is_apart ? OUTCOME_APART : full_test;
}

void main() {
    uint index = item_index();
    bool present = index < control.report.wanted.pairs;
    Pair pair;
    uint toi = NO_TOI;
    uint outcome = OUTCOME_APART;
    vec4 collision = vec4(0.0);
    if (present) {
        pair = next_pairs[index];
        toi = toi_at(index, pair);
        outcome = outcome_of(pair, toi, collision);
    }
    uint point_index = 0u;
    uint manifold_index = 0u;
    uint work_index = 0u;
    APPEND(control.report.wanted.points, uint(outcome == OUTCOME_POINT), point_index);
    APPEND(control.report.wanted.manifolds, uint(outcome == OUTCOME_RECYCLED), manifold_index);
    APPEND(control.cuboid_pairs, uint(outcome == OUTCOME_CUBOIDS), work_index);
    if (outcome == OUTCOME_POINT) {
        store_point(point_index, pair, toi, collision);
        next_pairs[index].state_and_contact = tagged(PAIR_POINT, point_index);
    } else if (outcome == OUTCOME_RECYCLED) {
        store_manifold(manifold_index, carried_over(manifold_headers[contact_of(pair)].contact), old_manifold(pair));
        next_pairs[index].state_and_contact = tagged(PAIR_MANIFOLD, manifold_index);
    } else if (outcome == OUTCOME_CUBOIDS) {
        undecided_pairs[work_index] = index;
    } else if (outcome == OUTCOME_CONVEX) {
        undecided_pairs[sizes.pair_capacity - 1u - atomicAdd(control.convex_pairs, 1u)] = index;
    } else if (present && has_contact(pair)) {
        next_pairs[index].state_and_contact = PAIR_APART;
    }
}
