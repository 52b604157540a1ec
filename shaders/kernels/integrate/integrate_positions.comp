// Moves each body through one substep. `has_impacts` says whether bodies may have bounced in it, and so still be owed
// part of their velocity.
#define ARGUMENTS bool has_impacts;
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/integrate/solver_body.glsl"

void main() {
    uint slot = own_body();
    if (!needs_integrating(slot)) {
        return;
    }
    BodyDelta delta = body_deltas[slot];
    SolverFrame frame = stored_frame(slot, delta);
    Velocity velocity = solver_velocity(slot);
    bool has_bounced = push.has_impacts && impact_counts[slot].is_listed != 0u;
    bool changes_velocity = has_bounced || delta.gyration == GYRATION_SWINGING;
    Velocity unconstrained;
    if (changes_velocity) {
        unconstrained = unconstrained_velocities[slot];
    }
    nutate_reactions(push.tick, velocity, unconstrained, delta, frame);
    travels[slot] = integrate_position(push.tick, velocity, delta, frame);
    body_deltas[slot] = delta;
    if (delta.gyration == GYRATION_SWINGING) {
        solver_frames[slot].swing = frame.swing;
    }
    if (has_bounced) {
        Velocity owed = change_between(impact_velocities[slot].mean, impact_velocities[slot].after);
        velocity = changed_by(velocity, owed);
        unconstrained = changed_by(unconstrained, owed);
        ImpactCounts none;
        impact_counts[slot] = none;
    }
    if (changes_velocity) {
        set_solver_velocity(slot, velocity);
        unconstrained_velocities[slot] = unconstrained;
    }
}
