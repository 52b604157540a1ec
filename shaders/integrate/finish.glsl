// Where the substeps have taken a body.
#include "integrate/solver_body.glsl"

Motion finished(uint slot) {
    Pose pose = poses[slot];
    Velocity velocity = solver_velocity(slot);
    Load load;
    if (has_bits(pose.status, STATUS_TARGETED)) {
        load = loads[slot];
    }
    finish_body(pose, velocity, body_properties[slot], load, progresses[slot]);
    return Motion(pose, velocity);
}
