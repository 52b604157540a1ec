// Stores an edited body's pose and velocity, for the next step to visit and the host to read.
void store_edited_motion(uint slot, EditedBody body) {
    poses[slot] = body.pose;
    velocities[slot] = body.velocity;
    unread_bodies[slot] = 1u;
    if (sizes.tracks_activity != 0u) {
        inactive_bodies[slot] = 0u;
    }
}
