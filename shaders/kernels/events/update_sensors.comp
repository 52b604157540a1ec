// Tests each sensor's pair that has an awake or edited body, and emits a raw event if its overlap has begun or ended.
//
// In round 0 each invocation takes its own pair. A search of a mesh that runs out of budget gets a later round, in
// which each invocation of the workgroup takes some subtrees of that mesh.
#include "kernels/kernel.glsl"
#include "kernels/events/emit.glsl"

const uint NODE_BUDGET = 256u;
const uint SUBTREE_TRIANGLES = 64u;

shared uint queued;
// The places in the workgroup whose searches are unfinished.
shared uint queue[GROUP_SIZE];
// By place, not zero once its pair is known to overlap.
shared uint overlaps[GROUP_SIZE];

bool was_awake(uint slot) { return is_awake_or_edited(previous_poses[colliders[slot].body]); }

bool is_tested(uint index) {
    if (index >= control.report.kept.pairs) {
        return false;
    }
    Pair pair = next_pairs[index];
    return is_sensing(pair) && (was_awake(pair.a) || was_awake(pair.b));
}

void search(Pair pair, uint place, bool is_together) {
    Sensing sensing = pair_sensing(push.tick, pair);
    SensedRegion region = sensed_region(sensing);
    uint count = sensed_parts(pair, sensing);
    uint share = is_together ? SUBTREE_TRIANGLES : count;
    uint first = is_together ? gl_LocalInvocationID.x * share : 0u;
    for (; first < count && atomicOr(overlaps[place], 0u) == 0u; first += GROUP_SIZE * share) {
        uint index = first;
        if (senses_any(sensing, region, index, min(first + share, count), is_together ? NONE : NODE_BUDGET)) {
            atomicOr(overlaps[place], 1u);
        } else if (!is_together && index < count) {
            queue[atomicAdd(queued, 1u)] = place;
        }
    }
}

void main() {
    uint index = item_index();
    uint own_place = gl_LocalInvocationID.x;
    bool is_own_tested = is_tested(index);
    overlaps[own_place] = 0u;
    if (own_place == 0u) {
        queued = 0u;
    }
    barrier();
    uint rounds = 1u;
    for (uint round = 0u; round < rounds; round++) {
        uint place = round == 0u ? own_place : queue[round - 1u];
        if (round != 0u || is_own_tested) {
            search(next_pairs[index - own_place + place], place, round != 0u);
        }
        barrier();
        rounds = 1u + queued;
    }
    if (is_own_tested) {
        Pair pair = next_pairs[index];
        RawEvent event;
        if (update_sensor(push.tick, overlaps[own_place] != 0u, pair, event)) {
            next_pairs[index] = pair;
            emit_event(event);
        }
    }
}
