// Reading and writing the solver's bodies.

void begin_solver_body(uint slot, Velocity velocity, Mobility mobility) {
    bool even = mobility.locks == 0u && greatest_of(abs(mobility.off_diagonal)) == 0.0
        && least_of(mobility.diagonal) == greatest_of(mobility.diagonal);
    solver_motions[slot] = SolverMotion(velocity.linear, mobility.inverse_mass, velocity.angular, even ? mobility.diagonal.x : UNEVEN);
    if (!even) {
        mobilities[slot] = mobility;
    }
}

SolverBody solver_body(uint slot) {
    SolverMotion motion = solver_motions[slot];
    Mobility mobility = Mobility(vec3(motion.inverse_inertia), motion.inverse_mass, vec3(0.0), 0u);
    if (motion.inverse_inertia < 0.0) {
        mobility = mobilities[slot];
    }
    return SolverBody(velocity_of(motion.linear, motion.angular), mobility);
}

Velocity solver_velocity(uint slot) { return velocity_of(solver_motions[slot].linear, solver_motions[slot].angular); }

void set_solver_velocity(uint slot, Velocity velocity) {
    solver_motions[slot].linear = velocity.linear;
    solver_motions[slot].angular = velocity.angular;
}

bool needs_integrating(uint slot) { return slot < push.sizes.body_slots && !(steps_with(STEP_SLEEPING) && islands[slot] != 0u); }
