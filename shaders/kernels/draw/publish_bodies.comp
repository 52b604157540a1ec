// Writes the first `bodies` slots to the draw buffer in the renderer's layout, and zeros after them up to
// `drawn_slots`.
#define ARGUMENTS uint bodies; uint drawn_slots;
#include "kernels/kernel.glsl"

void main() {
    uint slot = item_index();
    if (slot >= push.drawn_slots) {
        return;
    }
    PhysicsBody drawn;
    uint flags = 0u;
    if (slot < push.bodies && body_type_of(poses[slot]) != BODY_NONE) {
        Pose pose = poses[slot];
        Pose previous = previous_drawn_pose(slot);
        bool sleeps = has_bits(pose.status, STATUS_ASLEEP) && body_type_of(pose) != BODY_FIXED;
        flags = has_bits(pose.status, STATUS_DISABLED) ? PHYSICS_DISABLED : sleeps ? PHYSICS_SLEEPING : 0u;
        Velocity velocity = velocities[slot];
        Identity identity = identities[slot];
        drawn = PhysicsBody(
            pose.position, body_type_of(pose), pose.rotation, previous.position, identity.generation, previous.rotation,
            velocity.linear, identity.user_data_low, velocity.angular, identity.user_data_high);
    }
    drawn_bodies[slot] = drawn;
    drawn_body_flags[slot] = flags;
}
