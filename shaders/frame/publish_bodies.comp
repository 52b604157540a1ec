// Writes the bodies out in the renderer's layout. Argument: the number of slots to write.
#include "kernel.glsl"

void main() {
    uint slot = item_index();
    if (slot >= push.arguments.x) {
        return;
    }
    PhysicsBody drawn;
    if (slot < push.sizes.body_slots && kind_of(poses[slot]) != KIND_NONE) {
        Pose pose = poses[slot];
        Pose previous = has_bits(pose.status, STATUS_TELEPORTED) ? pose : previous_poses[slot];
        Velocity velocity = velocities[slot];
        Identity identity = identities[slot];
        drawn = PhysicsBody(
            pose.position, kind_of(pose), pose.rotation, previous.position, identity.generation, previous.rotation,
            velocity.linear, identity.user_data_low, velocity.angular, identity.user_data_high);
    }
    drawn_bodies[slot] = drawn;
}
