// Whether a joint keeps two bodies from colliding.

// Walks both bodies' lists of joints until the shorter ends.
bool are_kept_apart(uvec2 bodies) {
    if (push.sizes.joint_slots == 0u) {
        return false;
    }
    uvec2 links = uvec2(body_properties[bodies.x].first_joint, body_properties[bodies.y].first_joint);
    bool found = false;
    while (links.x != 0u && links.y != 0u && !found) {
        uint slot = links.x - 1u;
        found = keeps_apart(joint_frames[slot], joint_settings[slot], joint_states[slot], bodies.y);
        links = uvec2(links.y, next_joint(joint_frames[slot], joint_settings[slot], bodies.x));
        bodies = bodies.yx;
    }
    return found;
}
