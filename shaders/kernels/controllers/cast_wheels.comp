// Finds each wheel's ground.
#include "kernels/kernel.glsl"
#include "kernels/controllers/own.glsl"
#include "kernels/controllers/search.glsl"

void main() {
    uint slot = item_index();
    if (own_type() != CONTROLLER_WHEEL) {
        return;
    }
    Controller controller = controllers[slot];
    uint body = controller.body;
    WheelProbe aimed =
        wheel_probe(push.tick, controller, controller_inputs[slot].wheel, poses[body], body_properties[body],
            velocities[body]);
    ProbeHit hit = no_probe_hit();
    FOR_EACH_FELT(aimed.probe, try_wheel_ground(aimed.probe, collider, hit));
    controller_steps[slot].found = wheel_cast(controller.wheel, aimed, hit, names_of_hit(hit.collider, hit.triangle));
}
