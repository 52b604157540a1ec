// Reading and writing the solver's bodies.

// Stores a solver body. Only an anisotropic one needs its full inverse mass and inertia.
void begin_solver_body(uint slot, Velocity velocity, InverseMasses inverse_masses) {
    bool is_isotropic = inverse_masses.locks == 0u && max_component(abs(inverse_masses.off_diagonal)) == 0.0
        && min_component(inverse_masses.diagonal) == max_component(inverse_masses.diagonal);
    float inverse_inertia = is_isotropic ? inverse_masses.diagonal.x : ANISOTROPIC;
    solver_motions[slot] = SolverMotion(
        velocity.linear, inverse_masses.inverse_mass, velocity.angular, inverse_inertia);
    if (!is_isotropic) {
        anisotropic_masses[slot] = inverse_masses;
    }
}

SolverBody whole_body(uint slot, SolverMotion motion) {
    InverseMasses inverse_masses = InverseMasses(vec3(motion.inverse_inertia), motion.inverse_mass, vec3(0.0), 0u);
    if (motion.inverse_inertia < 0.0) {
        inverse_masses = anisotropic_masses[slot];
    }
    return SolverBody(velocity_of(motion.linear, motion.angular), inverse_masses);
}

SolverBody solver_body(uint slot) { return whole_body(slot, solver_motions[slot]); }

Velocity solver_velocity(uint slot) { return velocity_of(solver_motions[slot].linear, solver_motions[slot].angular); }

void set_solver_velocity(uint slot, Velocity velocity) {
    solver_motions[slot].linear = velocity.linear;
    solver_motions[slot].angular = velocity.angular;
}

// A body's SolverFrame, or zeros if it needs none.
SolverFrame stored_frame(uint slot, BodyDelta delta) {
    SolverFrame frame;
    if (delta.gyration == GYRATION_SWINGING) {
        frame = body_extras[slot].frame;
    }
    return frame;
}

// Whether a body is dynamic and awake.
bool is_pushable(uint slot) { return solver_motions[slot].inverse_mass > 0.0; }

// What acts on most awake dynamic bodies.
SubstepForces gravity_alone() {
    return SubstepForces(clamped3(push.tick.gravity * push.tick.substep, MAX_SPEED), 1.0, vec3(0.0), 1.0);
}

// A body as a constraint sees it: only a share of it, in the overflow colour.
SolverBody share_of_body(uint slot, SolverMotion motion, bool is_overflow) {
    SolverBody body = whole_body(slot, motion);
    if (is_overflow) {
        body.inverse_masses = split_masses(body.inverse_masses, body_colours[slot].overflow_constraints);
    }
    return body;
}

SolverBody load_body(uint slot, bool is_overflow) { return share_of_body(slot, solver_motions[slot], is_overflow); }
