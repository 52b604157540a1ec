// What is the same for every body and contact during one step.

// A contact spring, in the form of Erin Catto's soft constraints.
struct Softness {
    float bias_rate;
    float mass_scale;
    float impulse_scale;
};

const uint STEP_SLEEPING = 1u;
const uint STEP_CONTINUOUS = 2u;
// Gravity has changed.
const uint STEP_WAKES_ALL = 4u;

struct Step {
    vec3 gravity;
    float dt;
    float substep;
    float inverse_substep;
    // This substep's length over the last one's, by which remembered impulses are scaled.
    float warm_start_scale;
    // The low bits of the number of steps taken before this one.
    uint number;
    Softness between_dynamic;
    Softness against_immovable;
    uint traits;
    uint max_pairs;
};

Softness spring_softness(float hertz, float damping_ratio, float substep) {
    float frequency = 6.2831853 * hertz;
    float damping = 2.0 * damping_ratio + substep * frequency;
    float stiffness = substep * frequency * damping;
    float impulse_scale = reciprocal(1.0 + stiffness);
    return Softness(frequency * reciprocal(damping), stiffness * impulse_scale, impulse_scale);
}

// Fills in the springs of a step whose substep is set.
void tune_contacts(inout Step tick) {
    float hertz = lesser(CONTACT_HERTZ, MAX_CYCLES_PER_SUBSTEP * tick.inverse_substep);
    tick.between_dynamic = spring_softness(hertz, CONTACT_DAMPING_RATIO, tick.substep);
    tick.against_immovable = spring_softness(2.0 * hertz, CONTACT_DAMPING_RATIO, tick.substep);
}
