// Solves each vehicle's wheels for one `substep`, in the invocation of its first, and adds the result to the velocity
// sums.
#define ARGUMENTS uint substep;
#include "kernels/kernel.glsl"
#include "kernels/common/velocity_sums.glsl"
#include "kernels/controllers/advance.glsl"
#include "kernels/integrate/solver_body.glsl"

// Runs `statement` with each of the vehicle's wheels as `slot`.
#define FOR_EACH_WHEEL(statement) \
    for (uint slot = item_index(); slot != NONE; slot = controllers[slot].next - 1u) { statement; }

void begin(uint slot, InverseMasses chassis) {
    WheelConstraint wheel = controller_steps[slot].wheel;
    if (push.substep != 0u) {
        advance_by_travel(wheel, controllers[slot].body);
    }
    SolverBody ground;
    if (wheel.ground_body != NONE) {
        ground = solver_body(wheel.ground_body);
        ground.inverse_masses = split_masses(ground.inverse_masses, controlled_bodies[wheel.ground_body].wheels);
    }
    begin_wheel(wheel, ground, chassis, push.substep == 0u);
    controller_steps[slot].wheel = wheel;
}

void solve(uint slot, inout SolverBody chassis, inout bool has_bottomed_out) {
    WheelConstraint wheel = controller_steps[slot].wheel;
    uint partner = controllers[slot].wheel.partner;
    solve_wheel(push.tick, wheel, partner != 0u ? compression_of(controller_steps[partner - 1u].wheel) : 0.0, chassis);
    controller_steps[slot].wheel.state = wheel.state;
    controller_steps[slot].wheel.ground = wheel.ground;
    has_bottomed_out = has_bottomed_out || is_bottomed_out(wheel);
}

void push_ground(uint slot) {
    uint body = controller_steps[slot].wheel.ground_body;
    if (body != NONE && is_pushable(body)) {
        Velocity after = controller_steps[slot].wheel.ground.velocity;
        add_change(body, share_of_change(solver_velocity(body), after, controlled_bodies[body].wheels));
    }
}

void main() {
    uint first = item_index();
    if (first >= sizes.controller_slots || controller_steps[first].driven != CONTROLLER_WHEEL
        || controllers[first].first != first) {
        return;
    }
    uint body = controllers[first].body;
    SolverBody chassis = solver_body(body);
    FOR_EACH_WHEEL(begin(slot, chassis.inverse_masses));
    bool has_bottomed_out = false;
    for (int iteration = 0; iteration < (has_bottomed_out ? BUMP_STOP_ITERATIONS : 1); iteration++) {
        FOR_EACH_WHEEL(solve(slot, chassis, has_bottomed_out));
    }
    FOR_EACH_WHEEL(push_ground(slot));
    add_change(body, share_of_change(solver_velocity(body), chassis.velocity, 1u));
}
