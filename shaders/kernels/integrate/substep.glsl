// A body's part in a substep.
#include "kernels/integrate/solver_body.glsl"

// Starts any substep but the first, which `begin_bodies` does.
void integrate_velocity_of(uint slot) {
    IntegrationFlags flags = integration_flags[slot];
    if (has_bits(flags, INTEGRATION_ASLEEP)) {
        return;
    }
    Velocity velocity = solver_velocity(slot);
    Velocity coasting = unconstrained_velocities[slot];
    BodyDelta delta;
    Properties properties;
    if (has_bits(flags, INTEGRATION_GYRATES)) {
        delta = body_deltas[slot];
        properties = body_properties[slot];
    }
    SubstepForces forces = gravity_alone();
    if (has_bits(flags, INTEGRATION_FORCES)) {
        forces = body_extras[slot].forces;
    }
    vec4 swing = has_world_kick(forces, delta, properties) ? body_extras[slot].frame.swing : no_rotation();
    integrate_velocity(push.tick, velocity, coasting, forces, delta, properties, swing);
    set_solver_velocity(slot, velocity);
    unconstrained_velocities[slot] = coasting;
}

// Moves a body through a substep, or one of the `parts` of a refined one. If it has bounced in that, it is given the
// part of its velocity that it is owed after the last.
void move_body(Step tick, uint slot, uint substep, bool is_last, float parts) {
    BodyDelta delta = body_deltas[slot];
    SolverFrame frame = stored_frame(slot, delta);
    Velocity velocity = solver_velocity(slot);
    bool has_bounced = is_last && relaxed_load(control.impacts[substep % 2u].bodies) != 0u
        && impact_states[slot].counts.is_listed != 0u;
    bool changes_velocity = has_bounced || delta.gyration == GYRATION_SWINGING;
    Velocity unconstrained;
    if (changes_velocity) {
        unconstrained = unconstrained_velocities[slot];
    }
    nutate_reactions(tick, velocity, unconstrained, delta, frame);
    travels[slot] = scaled_velocity(integrate_position(tick, velocity, delta, frame), parts);
    body_deltas[slot] = delta;
    if (delta.gyration == GYRATION_SWINGING) {
        body_extras[slot].frame.swing = frame.swing;
    }
    if (has_bounced) {
        Velocity owed = change_between(impact_states[slot].velocities.mean, impact_states[slot].velocities.after);
        velocity = changed_by(velocity, owed);
        unconstrained = changed_by(unconstrained, owed);
        ImpactCounts none;
        impact_states[slot].counts = none;
    }
    if (changes_velocity) {
        set_solver_velocity(slot, velocity);
        unconstrained_velocities[slot] = unconstrained;
    }
}

void integrate_position_of(uint slot, uint substep) {
    IntegrationFlags flags = integration_flags[slot];
    if (!has_bits(flags, INTEGRATION_ASLEEP | INTEGRATION_REFINED)) {
        move_body(push.tick, slot, substep, true, 1.0);
    } else if (has_bits(flags, INTEGRATION_ASLEEP) && substep == 0u) {
        travels[slot] = no_velocity();
    }
}
