// Turns each character aside by the walls in its way.
#include "kernels/kernel.glsl"
#include "kernels/controllers/own.glsl"
#include "kernels/controllers/search.glsl"

void main() {
    uint slot = item_index();
    if (own_type() != CONTROLLER_CHARACTER) {
        return;
    }
    Steering steering = begin_steering(push.tick, slot, controller_steps[slot].motion);
    while (steering.probe.kind != PROBE_NONE) {
        WallHit hit = no_wall_hit();
        FOR_EACH_FELT(steering.probe, try_wall(push.tick, steering, collider, hit));
        steer_by(push.tick, steering, hit);
    }
    controller_steps[slot].motion = steering.motion;
}
