// Writes the wheels among the first `count` controllers to the draw buffer, and counts them into their indirect draw
// command. Gives each character's instance the height that it now has.
#define ARGUMENTS uint count;
#include "kernels/kernel.glsl"
#include "kernels/common/append.glsl"

void main() {
    uint slot = item_index();
    Controller controller;
    if (slot < push.count) {
        controller = controllers[slot];
    }
    if (controller.kind == CONTROLLER_CHARACTER) {
        drawn_instances[controller.character.collider].dimensions.y = controller_states[slot].character.half_height;
    }
    bool is_drawn = controller.kind == CONTROLLER_WHEEL && !has_bits(poses[controller.body].status, STATUS_DISABLED);
    uint place = 0u;
    APPEND(wheel_command[1], uint(is_drawn), place);
    if (is_drawn) {
        WheelSettings wheel = controller.wheel;
        WheelState state = controller_states[slot].wheel;
        drawn_wheels[place] = PhysicsInstance(
            wheel_center(wheel, state), controller.body, wheel_rotation(state),
            vec3(wheel.radius, wheel.half_width, wheel.radius), SHAPE_CYLINDER, controller.first, controller.generation,
            wheel.index, 0u);
    }
}
