// Whether a contact or a joint has no awake body to push, and so is carried over unsolved.
bool is_dormant(uint body_a, uint body_b) {
    return steps_with(STEP_SLEEPING) && (body_colours[body_a].taken & body_colours[body_b].taken) == NONE;
}

bool needs_constraint(Contact contact) {
    return !is_dormant(contact.body_a, contact.body_b) && !has_bits(contact.bits, CONTACT_IDLE);
}
