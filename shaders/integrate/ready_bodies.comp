// Clears each body's scratch, raises the alarm for the island of one that was disturbed, and tells of
// one that has run away. Argument: the number of slots that `wrenches` covers.
#include "kernel.glsl"
#include "events/notify.glsl"

void main() {
    uint slot = item_index();
    if (slot >= push.sizes.body_slots) {
        return;
    }
    uint status = poses[slot].status;
    BodyColours colours;
    colours.taken = (status & KIND_BITS) == KIND_DYNAMIC ? 0u : NONE;
    body_colours[slot] = colours;
    stopping_times[slot] = floatBitsToUint(vec2(1.0));
    uint island = islands[slot];
    if (island != 0u && (!has_bits(status, STATUS_ASLEEP) || (slot < push.arguments.x && feels(poses[slot], wrenches[slot])))) {
        alarms[island - 1u] = control.attempt;
    }
    if (has_bits(status, STATUS_RAN_AWAY)) {
        notify(notice_of(push.tick, NOTICE_RAN_AWAY, slot, identities[slot].generation));
    }
}
