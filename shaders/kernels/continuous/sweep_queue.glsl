// A workgroup's queue of the colliders that its sweeps have found, and their times of impact. A Sweep is worked
// out anew for each use, since keeping one through a time of impact would take more registers than there are.
#include "kernels/broad_phase/swept_search.glsl"

// Why a sweep must be left to the variant with EPA.
const uint DEFERRED_DEEP = 1u;
const uint DEFERRED_LONG = 2u;

// A mesh that a shared sweep finds is shared too, in runs of this many.
const uint RUN_TRIANGLES = 64u;

struct Candidate {
    // The invocation that has found it.
    uint finder;
    uint swept;
    uint other;
};

shared uint queued;
shared Candidate queue[GROUP_SIZE];
// The bits of each candidate's `sweep_time`.
shared uint times[GROUP_SIZE];
// The places in the queue of a shared sweep's meshes.
shared uint shared_meshes[GROUP_SIZE];
shared uint shared_mesh_count;
// By invocation.
shared uint deferrals[GROUP_SIZE];

uint own_deferrals() { return deferrals[gl_LocalInvocationID.x]; }

uint node_budget() { return WITH_EPA ? NONE : push.node_budget; }

// Goes on with a search until it ends, its budget is spent or the queue is full. Returns how many it has queued.
uint fill_queue(uint slot, SweepScope scope, inout SweptSearch search, inout uint budget) {
    Sweep sweep = collider_sweep(slot);
    SweptAabb swept = sweep_aabb(sweep);
    uint count = 0u;
    for (; !is_over(search) && budget != 0u; budget--) {
        SweptSearch next = search;
        uint other = search_on(swept, next);
        if (other != NONE && may_stop(slot, other, scope, sizes.joint_slots != 0u) && closes_on(sweep, other)) {
            uint place = atomicAdd(queued, 1u);
            if (place >= GROUP_SIZE) {
                break;
            }
            queue[place] = Candidate(gl_LocalInvocationID.x, slot, other);
            times[place] = floatBitsToUint(1.0);
            if (search.is_shared && shape_of(colliders[other].shape) == SHAPE_MESH) {
                shared_meshes[atomicAdd(shared_mesh_count, 1u)] = place;
            }
            count++;
        }
        search = next;
    }
    if (budget == 0u) {
        atomicOr(deferrals[gl_LocalInvocationID.x], DEFERRED_LONG);
    }
    return count;
}

// Finds a candidate's time, or this invocation's part of it if it `is_shared`.
void find_time(uint place, bool is_shared) {
    Candidate candidate = queue[place];
    uint count = is_shared ? triangle_count(colliders[candidate.other].shape) : 1u;
    uint budget = node_budget();
    uint first = is_shared ? gl_LocalInvocationID.x * RUN_TRIANGLES : 0u;
    for (; first < count; first += GROUP_SIZE * RUN_TRIANGLES) {
        uvec2 range = uvec2(first, is_shared ? first + RUN_TRIANGLES : NONE);
        Sweep sweep = collider_sweep(candidate.swept);
        float time = partial_sweep_time(sweep, candidate.swept, candidate.other, range, budget);
        atomicMin(times[place], floatBitsToUint(time));
    }
    if (needs_epa || budget == 0u) {
        atomicOr(deferrals[candidate.finder], budget == 0u ? DEFERRED_LONG : DEFERRED_DEEP);
    }
    needs_epa = false;
}

// In round 0 each invocation takes one candidate. Each later round is for a mesh that they share.
void find_times(bool is_shared) {
    uint own_place = gl_LocalInvocationID.x;
    bool has_own =
        own_place < queued && !(is_shared && shape_of(colliders[queue[own_place].other].shape) == SHAPE_MESH);
    for (uint round = has_own ? 0u : 1u; round <= (WITH_EPA ? shared_mesh_count : 0u); round++) {
        find_time(round == 0u ? own_place : shared_meshes[round - 1u], round != 0u);
    }
}

// What this invocation's sweep hits, or its part of one that `is_shared`. The whole workgroup must call it.
SweepHit sweep_through_queue(uint slot, SweepScope scope, bool is_shared) {
    SweptSearch search = swept_search(COLLIDERS_MOVING, is_shared);
    SweepHit hit = no_sweep_hit();
    uint budget = node_budget();
    deferrals[gl_LocalInvocationID.x] = 0u;
    bool goes_on = true;
    while (goes_on) {
        if (gl_LocalInvocationID.x == 0u) {
            queued = 0u;
            shared_mesh_count = 0u;
        }
        barrier();
        uint unread = scope != SWEEP_NOTHING ? fill_queue(slot, scope, search, budget) : 0u;
        barrier();
        goes_on = queued > GROUP_SIZE;
        find_times(is_shared);
        barrier();
        for (uint place = 0u; unread != 0u && place < GROUP_SIZE; place++) {
            if (queue[place].finder == gl_LocalInvocationID.x) {
                float time = uintBitsToFloat(times[place]);
                if (time < 1.0) {
                    note_sweep_time(hit, collider_sweep(slot), queue[place].other, time);
                }
                unread--;
            }
        }
    }
    return hit;
}
