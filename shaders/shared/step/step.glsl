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
// A long step is taken in stretches, and this is not its last: loads and targets go on.
const StepFlags STEP_GOES_ON = 8u;

// One step, or one stretch of a long one.
//
// Stiffness and stored impulses go by a reference substep H, which follows the real one h up at once, and down slowly.
// A single short step would otherwise snap every joint taut, and leave impulses that the next step multiplies by H / h.
// So a step stores P' + P (1 - h / H), where P is what it found and P' what its last substep applied: it moves the
// stored force only by the impulse that it really added.
struct Step {
    vec3 gravity;
    float dt;
    float substep;
    float inverse_substep;
    // What stored impulses are multiplied by to warm start a substep, and to be kept beside this step's.
    float warm_start_scale;
    float impulse_carry;
    // The softness of contacts between two dynamic bodies, and of all other contacts.
    Softness between_dynamic;
    Softness against_immovable;
    StepFlags flags;
    uint max_pairs;
    // 1 / H.
    float inverse_reference;
    // Seconds from the start of this stretch to the end of its step.
    float time_left;
    // The low bits of the number of steps taken before this one, and the stretches of this one that have been.
    uint number;
    uint stretch;
    // An impact bounces if it is faster than this speed, plus what gravity along its normal gives in this time.
    float bounce_speed;
    float bounce_time;
    // The fine steps that matter takes in each substep.
    uint fine_steps;
    uint unused;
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

// A spring that is asked to be faster than this acts as if it were this fast.
float max_spring_hertz(Step tick) { return MAX_CYCLES_PER_SUBSTEP * tick.inverse_reference; }

float contact_hertz(Step tick) { return exact_min(CONTACT_HERTZ, max_spring_hertz(tick)); }
float joint_hertz(Step tick) { return JOINT_CYCLES_PER_SUBSTEP * tick.inverse_reference; }

void soften_contacts(inout Step tick, float hertz) {
    tick.between_dynamic = spring_softness(hertz, CONTACT_DAMPING_RATIO, tick.substep);
    tick.against_immovable = spring_softness(2.0 * hertz, CONTACT_DAMPING_RATIO, tick.substep);
}

// Fills in the contact softness of a step whose substep and reference are set.
void tune_contacts(inout Step tick) { soften_contacts(tick, contact_hertz(tick)); }
