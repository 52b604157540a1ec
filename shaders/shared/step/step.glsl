// What is the same for every body and contact during one step.

#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"

// The coefficients of a soft constraint, as `spring_softness` derives them. `bias_rate` is per second.
struct Softness {
    float bias_rate;
    float mass_scale;
    float impulse_scale;
};

// The optional parts of a step.
#define StepFlags FLAGS
const StepFlags STEP_SLEEPING = 1u;
const StepFlags STEP_CONTINUOUS = 2u;
// Every island wakes, because gravity has changed.
const StepFlags STEP_WAKES_ALL = 4u;

struct Step {
    vec3 gravity;
    float dt;
    float substep;
    float inverse_substep;
    // This step's substep length over the last step's, by which stored impulses are scaled.
    float warm_start_scale;
    // The low bits of the number of steps taken before this one.
    uint number;
    // The softness of contacts between two dynamic bodies, and of all other contacts.
    Softness between_dynamic;
    Softness against_immovable;
    StepFlags flags;
    uint max_pairs;
};

// A damped spring as a soft constraint (Erin Catto, "Soft Constraints: Reinventing the Spring", GDC 2011).
//
// With effective mass m, angular frequency w and damping ratio z, the spring's force at position error x and velocity v
// is -m (w^2 x + 2 z w v). Implicit Euler takes it at the end of a substep h, where the velocity is v' and the error x
// + h v'. With d = 2 z + h w (`damping`) and s = h w d (`stiffness`), the substep's impulse is
//
//   P' = -m s (v' + x w / d).
//
// The solver has already applied an impulse P, and seeks the change dP. Putting in P' = P + dP and v' = v + dP / m:
//
//   dP = -m (s / (1 + s)) (v + x w / d) - P / (1 + s).
//
// So bias_rate = w / d, mass_scale = s / (1 + s) and impulse_scale = 1 / (1 + s). None depends on the mass.
Softness spring_softness(float hertz, float damping_ratio, float substep) {
    float frequency = 6.2831853 * hertz;
    float damping = 2.0 * damping_ratio + substep * frequency;
    float stiffness = substep * frequency * damping;
    float impulse_scale = reciprocal(1.0 + stiffness);
    return Softness(frequency * reciprocal(damping), stiffness * impulse_scale, impulse_scale);
}

// Fills in the contact softness of a step whose substep length is set.
void tune_contacts(inout Step tick) {
    float hertz = exact_min(CONTACT_HERTZ, MAX_CYCLES_PER_SUBSTEP * tick.inverse_substep);
    tick.between_dynamic = spring_softness(hertz, CONTACT_DAMPING_RATIO, tick.substep);
    tick.against_immovable = spring_softness(2.0 * hertz, CONTACT_DAMPING_RATIO, tick.substep);
}
