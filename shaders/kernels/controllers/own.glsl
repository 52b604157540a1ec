// An invocation's controller, in a dispatch over all of them.

// Its type, or CONTROLLER_NONE if the step does not drive its body.
ControllerType own_type() {
    uint slot = item_index();
    bool is_own = slot < sizes.controller_slots && is_driven(controllers[slot], poses[controllers[slot].body]);
    return is_own ? controllers[slot].kind : CONTROLLER_NONE;
}
