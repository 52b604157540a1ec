// Stores each controller's state, and gives its body what follows from that. A vehicle's first wheel does so for all.
#include "kernels/kernel.glsl"
#include "kernels/controllers/advance.glsl"

void store_character(uint slot, inout Pose pose) {
    Controller controller = controllers[slot];
    Velocity velocity = velocities[controller.body];
    Collider collider = colliders[controller.character.collider];
    place_character(controller_steps[slot].motion, controller_steps[slot].footing, pose, velocity, collider);
    velocities[controller.body] = velocity;
    colliders[controller.character.collider].half_extents = collider.half_extents;
    controller_states[slot] = controller_steps[slot].footing;
    unread_controllers[slot] = 1u;
}

void store_wheel(uint slot, inout Pose pose) {
    WheelConstraint wheel = controller_steps[slot].wheel;
    advance_by_travel(wheel, controllers[slot].body);
    controller_states[slot] =
        stored_wheel(push.tick, wheel, controller_steps[slot].found.ground, controller_states[slot]);
    unread_controllers[slot] = 1u;
    pose.status = rolled_status(pose.status, wheel);
}

void main() {
    uint first = item_index();
    if (first >= sizes.controller_slots || controller_steps[first].driven == CONTROLLER_NONE) {
        return;
    }
    uvec2 merged = controller_steps[first].merged;
    for (uint side = 0u; side < 2u; side++) {
        if (merged[side] != NONE) {
            controlled_bodies[merged[side]] = ControlledBody(0u, 0u);
        }
    }
    if (controllers[first].first != first) {
        return;
    }
    uint body = controllers[first].body;
    Pose pose = poses[body];
    if (!is_awake_dynamic(pose)) {
        return;
    }
    if (controllers[first].kind == CONTROLLER_CHARACTER) {
        store_character(first, pose);
    } else {
        for (uint slot = first; slot != NONE; slot = controllers[slot].next - 1u) {
            store_wheel(slot, pose);
        }
    }
    poses[body] = pose;
}
