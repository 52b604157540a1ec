// Builds a new manifold, by GJK and EPA, for each listed pair that is not two cuboids. Cheap tests rule out most
// of those that were apart. A workgroup packs the rest into its first invocations, so that its other waves can idle.
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/rebuilt.glsl"

shared uint queued;
shared uint queue[GROUP_SIZE];

bool stays_apart(uint index) {
    Pair pair = next_pairs[index];
    if (has_contact(pair) || toi_at(index, pair) != NO_TOI) {
        return false;
    }
    WorldCollider a = world_colliders[pair.a];
    WorldCollider b = world_colliders[pair.b];
    return projections_separate(a, b, relative_pose(a, b), pair_triangle(b.shape, pair.axis))
        || last_axis_separates(a, b, pair.axis);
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
        Approach approach = approach_of(pair, keeps_contact(pair, toi));
        WorldCollider a = collider_at_toi(pair.a, toi);
        WorldCollider b = collider_at_toi(pair.b, toi);
        collision = collide_convex(a, b, pair.axis, approach);
        if (approach.had_contact != 0u) {
            keep_points(collision, old_manifold(pair), a, b);
        }
    }
    store_collision(present, index, pair, toi, collision);
}
