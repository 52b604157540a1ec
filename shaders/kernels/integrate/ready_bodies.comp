// Clears each body's scratch, sets the wake flag of a disturbed body's island, and emits a raw event for a body that
// has been set aside.
// `wrench_slots` is the number of bodies that have an entry in `wrenches`.
#define ARGUMENTS uint wrench_slots; bool may_have_seams;
#include "kernels/kernel.glsl"
#include "kernels/events/emit.glsl"

void main() {
    uint slot = item_index();
    if (slot >= sizes.body_slots) {
        return;
    }
    uint status = poses[slot].status;
    BodyColours colours;
    colours.taken = (status & STATUS_BODY_TYPE) == BODY_DYNAMIC ? 0u : NONE;
    body_colours[slot] = colours;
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
            relaxed_store(wake_flags[island - 1u], control.attempt);
        }
    }
    if (has_bits(status, STATUS_RAN_AWAY)) {
        emit_event(raw_event(push.tick, EVENT_SET_ASIDE, slot, identities[slot].generation));
    }
}
