// Builds each wheel's constraint, and adds to the velocity sums what each controller does before the first substep: a
// character's stride, and a wheel's warm start.
#include "kernels/kernel.glsl"
#include "kernels/common/velocity_sums.glsl"
#include "kernels/controllers/own.glsl"
#include "kernels/integrate/solver_body.glsl"

// Counts `wheels` on a body. Returns the body if this invocation is the first to name it, and so is to merge its sums.
uint claim(uint body, uint wheels) {
    atomicAdd(controlled_bodies[body].wheels, wheels);
    return atomicExchange(controlled_bodies[body].is_claimed, 1u) == 0u ? body : NONE;
}

void main() {
    uint slot = item_index();
    if (slot >= sizes.controller_slots) {
        return;
    }
    uint body = controllers[slot].body;
    uvec2 merged = uvec2(NONE);
    if (own_type() == CONTROLLER_CHARACTER) {
        CharacterMotion motion = controller_steps[slot].motion;
        unconstrained_velocities[body] = changed_by(unconstrained_velocities[body], stride_change(motion));
        add_change(body, first_stride(push.tick, motion));
        merged.x = claim(body, 0u);
        if (motion.ground_body != NONE) {
            add_change(motion.ground_body,
                tread_change(push.tick, motion, solver_body(motion.ground_body).inverse_masses));
            merged.y = claim(motion.ground_body, 0u);
        }
    } else if (own_type() == CONTROLLER_WHEEL) {
        WheelSettings settings = controllers[slot].wheel;
        WheelCast found = controller_steps[slot].found;
        WheelConstraint wheel = prepare_wheel(
            push.tick, settings, controllers[partner_slot(settings, slot)].wheel, load_sharing(controllers[slot].first),
            controller_inputs[slot].wheel, controller_states[slot], poses[body], velocities[body], found,
            road_of(found.ground.collider));
        controller_steps[slot].wheel = wheel;
        merged.x = claim(body, 0u);
        if (wheel.ground_body != NONE) {
            WheelChanges changes = warm_start_wheel(wheel, solver_body(wheel.ground_body).inverse_masses,
                solver_body(body).inverse_masses);
            add_change(body, changes.chassis);
            if (is_pushable(wheel.ground_body)) {
                add_change(wheel.ground_body, changes.ground);
                merged.y = claim(wheel.ground_body, 1u);
            }
        }
    }
    controller_steps[slot].merged = merged;
    controller_steps[slot].driven = own_type();
}
