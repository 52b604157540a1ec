// Whether an awake dynamic body has a contact or a joint.
bool is_supported(uint body) { return body_colours[body].taken != 0u || body_colours[body].overflow_constraints != 0u; }
