// Stores each body's new pose and velocity.
#include "kernel.glsl"
#include "integrate/solver_body.glsl"

void main() {
    uint slot = item_index();
    if (slot >= push.sizes.body_slots) {
        return;
    }
    Pose pose = poses[slot];
    Load load;
    if (has_bits(pose.status, STATUS_TARGETED)) {
        load = loads[slot];
    }
    previous_poses[slot] = pose;
    poses[slot] = final_pose(pose, body_properties[slot], load, progresses[slot]);
    velocities[slot] = storable(solver_velocity(slot));
}
