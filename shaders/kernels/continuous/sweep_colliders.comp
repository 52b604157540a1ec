// Sweeps each listed collider through both BVHs, and notes the fractions of their step at which
// its body, and the first that it hits, must stop.
//
// One collider may find hundreds of others, and most find none. So a workgroup queues what its invocations find, and
// they take one time of impact each.
//
// The variant without EPA takes them all. It defers the sweeps that need EPA, and the long ones, which need more
// than `node_budget` nodes of a BVH. The variant with EPA takes the first sort in the same way, and shares each of the
// second among a whole workgroup.
#define ARGUMENTS uint node_budget;
#include "kernels/common/epa_variants.glsl"
#include "kernels/kernel.glsl"
#include "kernels/continuous/deferred_sweeps.glsl"
#include "kernels/continuous/sweep_queue.glsl"

// Of a shared sweep, the bits of its first hit's time, and the lowest collider that is hit then.
shared uint first_time;
shared uint first_collider;

void stop_at(uint collider, vec2 fractions) {
    uint body = colliders[collider].body;
    atomicMin(stopping_times[body].x, floatBitsToUint(fractions.x));
    atomicMin(stopping_times[body].y, floatBitsToUint(fractions.y));
}

// Whether this invocation has found a shared sweep's first hit. The whole workgroup must call it.
bool is_first_hit(SweepHit hit) {
    if (gl_LocalInvocationID.x == 0u) {
        first_time = NONE;
        first_collider = NONE;
    }
    barrier();
    atomicMin(first_time, floatBitsToUint(hit.time));
    barrier();
    if (floatBitsToUint(hit.time) == first_time) {
        atomicMin(first_collider, hit.collider);
    }
    barrier();
    return hit.collider == first_collider;
}

void main() {
    bool is_shared = WITH_EPA && has_long_sweep();
    uint listed = WITH_EPA ? own_deferred_sweep() : item_index() < control.sweeps ? sweeps[item_index()] : NONE;
    uint slot = index_of(listed);
    SweepHit hit = sweep_through_queue(slot, listed != NONE ? tag_of(listed) : SWEEP_NOTHING, is_shared);
    bool is_first = !is_shared || is_first_hit(hit);
    if (own_deferrals() != 0u) {
        defer_sweep(listed, has_bits(own_deferrals(), DEFERRED_LONG));
    } else if (hit.collider != NONE) {
        stop_at(slot, hit.fractions);
        if (is_first) {
            stop_at(hit.collider, struck_fractions(hit, collider_sweep(slot)));
        }
    }
}
