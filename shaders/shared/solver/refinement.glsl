// Refinement: a strained island takes each substep in 2^level finer ones, with stiffer constraints.
//
// A load's impulse reaches its support through light bodies only a little in each pass. More passes would cure that in
// proportion to their number, but finer substeps do with its square. No mass is changed, so momentum, weight and
// friction stay exact.
//
// Only the biased pass, the movement and the relaxing pass are refined. Everything else sees a whole substep, with its
// impulses and its travel: wheels, impacts and storage know nothing of this. So impulses are shared out among the fine
// substeps before them, and gathered after them, which is exact for a power of two.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/solver/fitting.glsl"
#include "shared/solver/fitting_constraint.glsl"
#include "shared/solver/impact.glsl"
#include "shared/solver/joint_constraint.glsl"
#include "shared/solver/joint_rows.glsl"
#include "shared/solver/manifold_constraint.glsl"
#include "shared/solver/point_constraint.glsl"
#include "shared/solver/surface.glsl"
#include "shared/step/step.glsl"

// The steps of strain in which stiffness doubles: the leading bits of a float's fraction.
const uint STRAIN_OCTAVE = 16u;
const uint STRAIN_STEP_BITS = 19u;
const uint ONE_BITS = 0x3F800000u;

const uint MIN_LEVEL = 2u;
const uint MAX_LEVEL = 5u;
// The most constraints in a refined island, times its fine substeps. That bounds the work of its one workgroup.
const uint MAX_REFINED_WORK = 4096u;
const uint MAX_REFINED_CONSTRAINTS = MAX_REFINED_WORK >> MIN_LEVEL;

// A level allows a quarter of the stiffness that the square of its substeps would, which keeps a long chain well
// damped. The last allows half, which is as much as is stable.
const uint MAX_STRAIN = (2u * MAX_LEVEL - 1u) * STRAIN_OCTAVE;

uint level_of(uint strain) {
    uint level = (strain + 4u * STRAIN_OCTAVE - 1u) >> 5u;
    return strain == 0u ? 0u : level < MAX_LEVEL ? level : MAX_LEVEL;
}

// `stiffening` is at least one.
uint strain_for(float stiffening) { return (floatBitsToUint(stiffening) - ONE_BITS) >> STRAIN_STEP_BITS; }
float stiffening_of(uint strain) { return uintBitsToFloat(ONE_BITS + (strain << STRAIN_STEP_BITS)); }

// As much of a strain as an island of this many constraints can be refined for.
uint affordable_strain(uint strain, uint constraints) {
    uint most = 0u;
    for (int level = int(MIN_LEVEL); level < int(MAX_LEVEL); level++) {
        most = constraints <= MAX_REFINED_WORK >> uint(level) ? uint(2 * level - 2) * STRAIN_OCTAVE : most;
    }
    most = constraints <= MAX_REFINED_WORK >> MAX_LEVEL ? MAX_STRAIN : most;
    return constraints == 0u ? 0u : strain < most ? strain : most;
}

// What the passes over an island's constraints go by.
struct Pace {
    Step tick;
    Softness joint_softness;
    // Its substep's share of a whole one.
    float share;
};

Pace usual_pace(Step tick) { return Pace(tick, joint_softness(tick), 1.0); }

float fine_substeps(uint level) { return uintBitsToFloat(ONE_BITS + (level << 23u)); }
float fine_share(uint level) { return uintBitsToFloat(ONE_BITS - (level << 23u)); }

// Springs and drives stay as they are: they may be bent far, and stiffening one would then give it much energy.
//
// A joint that stiffens has already given, and would throw its load if it sprang back. So it is damped until it closes
// about as slowly as a contact. It still closes as much of its gap in each fine substep as it would in a whole one.
Pace refined_pace(Step whole, uint strain) {
    float quickening = exact_sqrt(stiffening_of(strain));
    float share = fine_share(level_of(strain));
    Step tick = whole;
    tick.substep *= share;
    tick.inverse_substep *= fine_substeps(level_of(strain));
    soften_contacts(tick, contact_hertz(whole) * quickening);
    float closing_rate = exact_max(joint_softness(whole).bias_rate * share, REFINED_CLOSING_RATE);
    float hertz = joint_hertz(whole) * quickening;
    float damping_ratio = 3.1415927 * hertz * reciprocal(closing_rate);
    return Pace(tick, spring_softness(hertz, damping_ratio, tick.substep), share);
}

Velocity scaled_velocity(Velocity velocity, float scale) {
    return velocity_of(velocity.linear * scale, velocity.angular * scale);
}

// These scale the impulses that a constraint has accumulated in a substep.
void scale_point(inout PointConstraint constraint, float scale) {
    constraint.normal.impulse *= scale;
    constraint.normal.load *= scale;
    constraint.friction.impulse *= scale;
}

void scale_manifold(inout ManifoldSolverState state, float scale) {
    ManifoldImpulses impulses = state.impulses;
    state.impulses = ManifoldImpulses(impulses.normal * scale, impulses.friction * scale, impulses.twist * scale);
    state.load *= scale;
}

void scale_surface(inout SurfaceConstraint surface, float scale) { surface.torque *= scale; }

void scale_joint(inout JointImpulses impulses, inout BodyImpulses given, float scale) {
    impulses = JointImpulses(
        impulses.linear * scale, impulses.cone * scale, impulses.angular * scale, impulses.motor * scale,
        impulses.spring * scale, impulses.lower * scale, impulses.upper * scale, impulses.angle);
    given = BodyImpulses(given.linear * scale, 0.0, given.angular_a * scale, 0.0, given.angular_b * scale, 0.0);
}

void scale_fitting(inout FittingImpulses impulses, inout CoupledRow given, float scale) {
    impulses.own *= scale;
    given = CoupledRow(scaled_velocity(given.a, scale), scaled_velocity(given.b, scale));
}

AxisImpulses scaled_axis(AxisImpulses impulses, float scale) {
    return AxisImpulses(impulses.drive * scale, impulses.lower * scale, impulses.upper * scale, 0.0);
}

// What gravity and loads add in a fine substep. Damping and the gyroscopic term have acted for the whole one.
Velocity fine_kick(SubstepForces forces, float share) {
    return velocity_of(forces.linear_kick * share, forces.angular_kick * share);
}

// Gives a body, whose whole substep has begun, only the first fine one's share of its kick and its warm start.
void begin_fine_substeps(inout Velocity velocity, inout Velocity unconstrained, SubstepForces forces, float share) {
    Velocity reactions = scaled_velocity(change_between(unconstrained, velocity), share);
    unconstrained = changed_by(unconstrained, fine_kick(forces, share - 1.0));
    velocity = changed_by(unconstrained, reactions);
}

// Starts each later one, as `integrate_velocity` does.
void next_fine_substep(inout Velocity velocity, inout Velocity unconstrained, Velocity kick) {
    Velocity reactions = change_between(unconstrained, velocity);
    unconstrained = changed_by(velocity, kick);
    velocity = changed_by(unconstrained, reactions);
}

// The unconstrained velocity that makes the next whole substep's warm start `substeps` times the last fine one's.
Velocity gathered_unconstrained(Velocity velocity, Velocity unconstrained, float substeps) {
    return changed_by(velocity, scaled_velocity(change_between(velocity, unconstrained), substeps));
}
