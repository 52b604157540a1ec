// Sweeps each collider that the solver has moved fast through both BVHs, and notes the fractions of their step at which
// its body, and the first that it hits, must stop.
//
// One collider may find hundreds of others, and most find none. So a workgroup queues what its invocations find, and
// they take one time of impact each.
#define ARGUMENTS bool has_meshes;
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/broad_phase/traversal.glsl"
#include "kernels/resolve/supported.glsl"

shared uint queued;
// The swept collider, and the other.
shared uvec2 queue[GROUP_SIZE];
shared float times[GROUP_SIZE];

void stop_at(uint collider, vec2 fractions) {
    uint body = colliders[collider].body;
    atomicMin(stopping_times[body].x, floatBitsToUint(fractions.x));
    atomicMin(stopping_times[body].y, floatBitsToUint(fractions.y));
}

SweepScope scope_of(uint slot, out Sweep sweep) {
    if (slot == NONE) {
        return SWEEP_NOTHING;
    }
    Collider collider = colliders[slot];
    ColliderFilter filtering = collider_filters[slot];
    if (!may_need_sweep(world_colliders[slot], collider, poses[collider.body], filtering.core_radius)) {
        return SWEEP_NOTHING;
    }
    sweep = collider_sweep(slot);
    return sweep_scope(sweep, trajectories[slot], filtering, is_supported(collider.body), push.has_meshes);
}

// Goes on with a search of both BVHs from `link` in `tree`, until it ends or the queue is full. Returns how many
// colliders it has queued.
uint search(uint slot, Sweep sweep, SweepScope scope, inout ColliderTree tree, inout uint link) {
    SweptAabb swept = sweep_aabb(sweep);
    uint count = 0u;
    while (link != NONE || tree == COLLIDERS_MOVING) {
        if (link == NONE) {
            tree = COLLIDERS_FIXED;
            link = root_link(control.leaves[tree]);
            continue;
        }
        uint next = link;
        uint other = descend(swept, tree, next);
        if (other != NONE && may_stop(slot, other, scope, sizes.joint_slots != 0u) && closes_on(sweep, other)) {
            uint place = atomicAdd(queued, 1u);
            if (place >= GROUP_SIZE) {
                break;
            }
            queue[place] = uvec2(slot, other);
            count++;
        }
        link = next;
    }
    return count;
}

void main() {
    uint slot = own_collider();
    uint own_place = gl_LocalInvocationID.x;
    Sweep sweep;
    SweepScope scope = scope_of(slot, sweep);
    ColliderTree tree = COLLIDERS_MOVING;
    uint link = root_link(control.leaves[tree]);
    SweepHit hit = no_sweep_hit();
    bool goes_on = true;
    while (goes_on) {
        if (own_place == 0u) {
            queued = 0u;
        }
        barrier();
        uint unread = scope != SWEEP_NOTHING ? search(slot, sweep, scope, tree, link) : 0u;
        barrier();
        goes_on = queued > GROUP_SIZE;
        if (own_place < queued) {
            uvec2 slots = queue[own_place];
            times[own_place] = sweep_time(collider_sweep(slots.x), slots.x, slots.y);
        }
        barrier();
        for (uint place = 0u; unread != 0u && place < GROUP_SIZE; place++) {
            if (queue[place].x == slot) {
                note_sweep_time(hit, sweep, queue[place].y, times[place]);
                unread--;
            }
        }
    }
    if (hit.collider != NONE) {
        stop_at(slot, hit.fractions);
        stop_at(hit.collider, struck_fractions(hit, sweep));
    }
}
