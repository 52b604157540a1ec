// Which islands bear loads that are too great for their bodies' masses, and how much stiffer they must be.
//
// A soft constraint's stiffness goes by its lightest body, so a heavy load sinks into a light box, and sags on light
// links. A strain is the factor by which a constraint must stiffen to give no more than it may, in STRAIN_OCTAVE steps
// to a doubling. Each body remembers the greatest of its constraints', and an island is refined by the greatest of its
// bodies'; see `shared/solver/refinement.glsl`.
//
// Stiffening a constraint that has already given stores energy in it. So a strain rises in fine steps, only while the
// give is too great, and falls only once the load would give no more than a quarter of that. A swinging load therefore
// leaves it alone.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/solver/joint.glsl"
#include "shared/solver/refinement.glsl"
#include "shared/step/step.glsl"

// A constraint's demand is the strain that it needs, plus this.
const uint STRAIN_SLACK = 2u * STRAIN_OCTAVE;
// A strain below this, a stiffening by a half, is remembered but is not worth any finer substeps.
const uint LEAST_STRAIN = STRAIN_OCTAVE / 2u;
// The bodies of an island that is too large to refine are given the last of these in place of a strain. It counts down
// to the first, and until then they are not measured, so that a great heap is seldom searched in vain.
const uint FIRST_CROWDED = 240u;
const uint LAST_CROWDED = 255u;

uint strain_of(Status status) { return status >> STRAIN_SHIFT; }
Status with_strain(Status status, uint strain) { return (status & ~STATUS_STRAIN) | strain << STRAIN_SHIFT; }
bool is_crowded(Status status) { return strain_of(status) >= FIRST_CROWDED; }

// The strain that a body brings to its island.
uint own_strain(Status status) {
    return is_crowded(status) || strain_of(status) < LEAST_STRAIN ? 0u : strain_of(status);
}

// The demand of a constraint that would give `excess` times as much as it may.
uint demand_for(float excess) {
    uint demand = strain_for(exact_max(4.0 * exact_min(excess, MAX_LOAD), 1.0));
    return demand < MAX_STRAIN + STRAIN_SLACK ? demand : MAX_STRAIN + STRAIN_SLACK;
}

// A body's status once it has met the greatest demand of its constraints.
Status strained(Status status, uint demand) {
    uint strain = strain_of(status);
    uint next = strain > demand ? strain - 1u - ((strain - demand) >> 4u) : strain;
    next = demand > strain + STRAIN_SLACK ? demand - STRAIN_SLACK : next;
    return with_strain(status, strain > FIRST_CROWDED ? strain - 1u : strain == FIRST_CROWDED ? 0u : next);
}

// A body's mass, or zero if its contacts are not measured.
float measured_mass(Pose pose, Properties properties) {
    return is_awake_dynamic(pose) && !is_crowded(pose.status) ? properties.mass : 0.0;
}

bool is_uneven(float mass_a, float mass_b) {
    float light = exact_min(mass_a, mass_b);
    return light > 0.0 && exact_max(mass_a, mass_b) >= UNEVEN_MASS_RATIO * light;
}

// The demand of a contact between uneven masses. `impulse` is its stored one, and `normal` leads from a to b, or is
// zero if it is unknown.
//
// A blow is over before its load could be measured. A mass M that meets a spring m w^2 at the speed u sinks
// u sqrt(M / m) / w. Only the heavy body's own speed counts, since a light one that hits it is no trouble.
uint contact_demand(
    Step tick, float impulse, vec3 normal, float mass_a, vec3 velocity_a, float mass_b, vec3 velocity_b
) {
    float frequency = 6.2831853 * contact_hertz(tick);
    float compliance = reciprocal(exact_min(mass_a, mass_b) * frequency * frequency);
    vec3 closing = velocity_a - velocity_b;
    vec3 own = mass_a > mass_b ? velocity_a : -velocity_b;
    float speed = squared_length(normal) > 0.0
        ? exact_min(dot3(closing, normal), dot3(own, normal))
        : exact_sqrt(exact_min(squared_length(closing), squared_length(own)));
    float sinking = flush_to_zero(exact_max(speed, 0.0), 1e-6) * (1.0 / BLOW_GIVE);
    float load = impulse * tick.inverse_reference * (1.0 / CONTACT_GIVE);
    return demand_for(exact_max(load, sinking * sinking * exact_max(mass_a, mass_b)) * compliance);
}

// The inverses of a body's mass and of its middle moment, or zeros if nothing moves it.
vec2 mobility_of(Pose pose, Properties properties) {
    vec3 moments = properties.inertia;
    float middle = exact_max(exact_min(moments.x, moments.y), exact_min(exact_max(moments.x, moments.y), moments.z));
    return is_awake_dynamic(pose) ? vec2(reciprocal(properties.mass), reciprocal(middle)) : vec2(0.0);
}

// Whether a joint is meant to hold a pose, so that any give shows: a weld, a motor, or six axes that cannot turn.
bool is_firm(JointSettings settings) {
    bool is_motored = has_bits(settings.flags, JOINT_MOTORED) && settings.max_effort > 0.0;
    bool cannot_turn = (settings.flags >> LOCKS_SHIFT & LOCK_ROTATION) == LOCK_ROTATION;
    return settings.kind == JOINT_FIXED || is_motored || (settings.kind == JOINT_SIX_AXIS && cannot_turn);
}

// The demand of a joint that is solved in this step, from its load in the last.
uint joint_demand(
    Step tick, JointSettings settings, JointState state, Pose a, Properties of_a, Pose b,
    Properties of_b
) {
    float frequency = 6.2831853 * joint_hertz(tick);
    vec2 compliance = (mobility_of(a, of_a) + mobility_of(b, of_b)) * reciprocal(frequency * frequency);
    bool firm = is_firm(settings);
    bool uneven = is_uneven(measured_mass(a, of_a), measured_mass(b, of_b));
    float per_metre = firm ? 1.0 / FIRM_JOINT_GIVE : uneven ? 1.0 / UNEVEN_JOINT_GIVE : 1.0 / JOINT_GIVE;
    float excess = exact_max(
        length3(state.force) * compliance.x * per_metre,
        length3(state.torque) * compliance.y * (firm ? 1.0 / FIRM_JOINT_BEND : 1.0 / JOINT_BEND));
    // Between like masses most overloads are blows, as when a ragdoll lands, which are over before stiffening could
    // help. So such a one must last for as many steps as it takes to raise the strain by ones to the least.
    uint so_far = strain_of(a.status) > strain_of(b.status) ? strain_of(a.status) : strain_of(b.status);
    if (!firm && !uneven && so_far < LEAST_STRAIN) {
        excess = exact_min(excess, stiffening_of(so_far + 1u));
    }
    return is_crowded(a.status) || is_crowded(b.status) ? 0u : demand_for(excess);
}
