// The end of a body's step, for the kernels that run after the last substep.
#include "kernels/integrate/solver_body.glsl"

// The pose and velocity that the substeps have given a body, before any stop against tunnelling.
BodyMotion finished_motion(uint slot) {
    Pose pose = poses[slot];
    Velocity velocity = solver_velocity(slot);
    Load load;
    if (has_bits(pose.status, STATUS_TARGETED)) {
        load = loads[slot];
    }
    finish_body(pose, velocity, body_properties[slot], load, body_deltas[slot]);
    return BodyMotion(pose, velocity);
}
