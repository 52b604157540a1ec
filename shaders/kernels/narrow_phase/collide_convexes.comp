// Builds a new manifold for each listed pair that is not two cuboids. Cheap tests rule out most
// of those that were apart. A workgroup packs the rest into its first invocations, so that its other waves can
// idle, and sorts them by their shapes, so that a wave does like work.
#include "kernels/common/epa_variants.glsl"
#include "kernels/kernel.glsl"
#include "kernels/narrow_phase/rebuilt.glsl"

const uint SHAPE_PAIRS = (SHAPE_MESH + 1u) * (SHAPE_MESH + 1u);

shared uint queued;
shared uint counts[SHAPE_PAIRS];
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

// Counting-sorts into `queue` the workgroup's pairs that need a full test.
void fill_queue() {
    if (gl_LocalInvocationID.x < SHAPE_PAIRS) {
        counts[gl_LocalInvocationID.x] = 0u;
    }
    if (gl_LocalInvocationID.x == 0u) {
        queued = 0u;
    }
    barrier();
    uint listed = NONE;
    uint key = 0u;
    uint place = 0u;
    if (WITH_EPA) {
        listed = item_index() < relaxed_load(control.deep_pairs) ? deep_pairs[item_index()] : NONE;
    } else if (item_index() < control.convex_pairs) {
        listed = undecided_pairs[sizes.pair_capacity - 1u - item_index()];
        listed = stays_apart(listed) ? NONE : listed;
    }
    if (listed != NONE) {
        Pair pair = next_pairs[listed];
        key = shape_of(world_colliders[pair.a].shape) * (SHAPE_MESH + 1u) + shape_of(world_colliders[pair.b].shape);
        place = atomicAdd(counts[key], 1u);
        atomicAdd(queued, 1u);
    }
    barrier();
    for (uint earlier = 0u; earlier < key; earlier++) {
        place += counts[earlier];
    }
    if (listed != NONE) {
        queue[place] = listed;
    }
    barrier();
}

void main() {
    fill_queue();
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
    if (needs_epa) {
        deep_pairs[atomicAdd(control.deep_pairs, 1u)] = index;
        ManifoldCollision none;
        collision = none;
    }
    store_collision(present && !needs_epa, index, pair, toi, collision);
}
