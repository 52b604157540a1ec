// Finds each wheel's ground.
#include "kernels/kernel.glsl"
#include "kernels/controllers/own.glsl"
#include "kernels/controllers/search.glsl"

void main() {
    uint slot = item_index();
    if (own_type() != CONTROLLER_WHEEL) {
        return;
    }
    Probe probe = wheel_probe(push.tick, slot);
    ProbeHit hit = no_probe_hit();
    FOR_EACH_FELT(probe, try_wheel_ground(probe, collider, hit));
    controller_steps[slot].found = wheel_cast(push.tick, slot, probe, hit);
}
