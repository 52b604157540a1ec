// Clears each active body's scratch, sets the wake flag of a disturbed body's island, and emits a raw event for a body
// that has been set aside.
// `wrench_slots` is the number of bodies that have an entry in `wrenches`.
#define ARGUMENTS uint wrench_slots; bool may_have_seams; bool activates_all;
#include "kernels/kernel.glsl"
#include "kernels/events/emit.glsl"
#include "kernels/sleep/wake_flags.glsl"

// Whether a body is active. One that is not becomes so if it is pushed.
bool activate(uint slot) {
    if (sizes.tracks_activity == 0u || inactive_bodies[slot] == 0u) {
        return true;
    }
    bool activates = push.activates_all || (slot < push.wrench_slots && is_pushed_by(poses[slot], wrenches[slot]));
    if (activates) {
        inactive_bodies[slot] = 0u;
    }
    return activates;
}

void main() {
    uint slot = item_index();
    if (slot >= sizes.body_slots || !activate(slot)) {
        return;
    }
    uint status = poses[slot].status;
    uint no_bids[COLOURING_ROUNDS];
    body_colours[slot].taken = (status & STATUS_BODY_TYPE) == BODY_DYNAMIC ? 0u : NONE;
    body_colours[slot].overflow_constraints = 0u;
    body_colours[slot].bids = no_bids;
    stopping_times[slot] = floatBitsToUint(vec2(1.0));
    if (push.may_have_seams) {
        first_landings[slot] = 0u;
    }
    uint island = islands[slot];
    if (island != 0u) {
        Wrench extra;
        if (slot < push.wrench_slots) {
            extra = wrenches[slot];
        }
        if (disturbs_island(poses[slot], extra)) {
            set_wake_flag(island);
        }
    }
    if (has_bits(status, STATUS_RAN_AWAY)) {
        emit_event(raw_event(push.tick, EVENT_SET_ASIDE, slot, identities[slot].generation));
    }
}
