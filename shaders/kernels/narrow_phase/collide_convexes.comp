// Builds a new manifold for each listed pair that is not two cuboids. Cheap tests rule out most
// of those that were apart. A workgroup packs the rest into its first invocations, so that its other waves can idle.
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/rebuilt.glsl"

shared uint queued;
shared uint queue[GROUP_SIZE];

// Whether a cheap test shows a pair to be still apart. If so, it stores the clearance.
bool stays_apart(uint index) {
    Pair pair = next_pairs[index];
    if (has_contact(pair) || toi_at(index, pair) != NO_TOI) {
        return false;
    }
    WorldCollider a = world_colliders[pair.a];
    WorldCollider b = world_colliders[pair.b];
    float gap = has_last_axis(b.shape, pair.axis) ? last_axis_gap(a, b, pair.axis) : rough_gap(a, b, pair.axis);
    next_pairs[index].state_and_contact = tagged(PAIR_APART, packed_clearance(gap));
    return gap >= SPECULATIVE_DISTANCE;
}

void main() {
    if (gl_LocalInvocationID.x == 0u) {
        queued = 0u;
    }
    barrier();
    if (item_index() < control.convex_pairs) {
        uint listed = undecided_pairs[sizes.pair_capacity - 1u - item_index()];
        if (!stays_apart(listed)) {
            queue[atomicAdd(queued, 1u)] = listed;
        }
    }
    barrier();
    bool present = gl_LocalInvocationID.x < queued;
    uint index = 0u;
    uint toi = NO_TOI;
    Pair pair;
    ManifoldCollision collision;
    if (present) {
        index = queue[gl_LocalInvocationID.x];
        pair = next_pairs[index];
        toi = toi_at(index, pair);
        vec3 last_normal = keeps_contact(pair, toi) ? manifold_origins[contact_of(pair)].normal : vec3(0.0);
        Approach approach = approach_of(pair, last_normal);
        WorldCollider a = collider_at_toi(pair.a, toi);
        WorldCollider b = collider_at_toi(pair.b, toi);
        collision = collide_convex(a, b, pair.axis, approach);
        if (keeps_contact(pair, toi)) {
            keep_points(collision, old_manifold(pair), a, b);
        }
    }
    store_collision(present, index, pair, toi, collision);
}
