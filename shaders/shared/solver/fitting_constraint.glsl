// The solver's passes over a joint's drive or its coupling. They come before the joint's own rows in the biased pass,
// so that limits have the last word, and after them in the relaxing pass, which moves the joint's frames.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/solver/fitting.glsl"
#include "shared/solver/joint.glsl"
#include "shared/solver/joint_constraint.glsl"
#include "shared/solver/joint_rows.glsl"
#include "shared/step/step.glsl"

// A row that may push its two bodies along different lines, or the impulses along one. Unlike a Jacobian's, its parts
// for a have their own sign.
struct CoupledRow {
    Velocity a;
    Velocity b;
};

struct FittingConstraint {
    // With its target in the joint's frame on a, or with no hertz.
    JointDrive drive;
    // With each pulley's wheel as seen from its body's centre of mass.
    JointCoupling coupling;
    FittingImpulses impulses;
    // All that the fitting has applied to the bodies in this substep, which warm starts the next.
    CoupledRow given;
};

void add_row(inout CoupledRow sum, CoupledRow row, float impulse) {
    sum.a = velocity_of(sum.a.linear + row.a.linear * impulse, sum.a.angular + row.a.angular * impulse);
    sum.b = velocity_of(sum.b.linear + row.b.linear * impulse, sum.b.angular + row.b.angular * impulse);
}

CoupledRow as_coupled(Jacobian along) {
    return CoupledRow(velocity_of(-along.direction, -along.lever_a), velocity_of(along.direction, along.lever_b));
}

float coupled_velocity(CoupledRow row, Velocity a, Velocity b) {
    return (dot3(row.a.linear, a.linear) + dot3(row.a.angular, a.angular))
        + (dot3(row.b.linear, b.linear) + dot3(row.b.angular, b.angular));
}

Velocity response_to(InverseMasses inverse_masses, Velocity impulse) {
    return velocity_of(linear_response(inverse_masses, impulse.linear),
        angular_response(inverse_masses, impulse.angular));
}

void apply_coupled(CoupledRow impulses, inout SolverBody a, inout SolverBody b) {
    a.velocity = changed_by(a.velocity, response_to(a.inverse_masses, impulses.a));
    b.velocity = changed_by(b.velocity, response_to(b.inverse_masses, impulses.b));
}

// Applies an impulse along a row, and counts it as given.
void give(CoupledRow row, float impulse, inout CoupledRow given, inout SolverBody a, inout SolverBody b) {
    CoupledRow change;
    add_row(change, row, impulse);
    apply_coupled(change, a, b);
    add_row(given, change, 1.0);
}

// The warm start applied the last substep's impulses along rows that have since turned. This applies the difference.
void realign(CoupledRow due, inout CoupledRow given, inout SolverBody a, inout SolverBody b) {
    CoupledRow difference = due;
    add_row(difference, given, -1.0);
    apply_coupled(difference, a, b);
    given = due;
}

// A joint's locked rows, whose reactions its fittings must carry.
struct LockedRows {
    JointGeometry geometry;
    Block linear;
    Block angular;
    vec3 axle;
};

LockedRows locked_rows(JointConstraint joint, InverseMasses a, InverseMasses b) {
    JointSettings settings = joint.settings;
    settings.flags &= JOINT_LOCKS | JOINT_SPINS;
    JointAxes axes = axes_of_joint(settings, joint, a, b);
    return LockedRows(geometry_of_joint(settings.kind, joint), axes.linear, axes.angular, axle_of(settings.flags));
}

// Adds the locked rows' reactions to a row, and returns what they add to its position error.
float add_all_reactions(LockedRows rows, inout Jacobian along, InverseMasses a, InverseMasses b) {
    float error = add_reactions(rows.linear, along, a, b);
    if (max_component(rows.angular.masses) > 0.0) {
        error += add_reactions(rows.angular, along, a, b);
    }
    return error;
}

// The rows of a drive, which are not factored: about every axis, or about a hinge's.
Block drive_rows(LockedRows rows, bool is_hinge, vec4 target, InverseMasses a, InverseMasses b) {
    Block block;
    block.error = rotation_vector_between(target, rows.geometry.relative);
    for (int i = 0; i < 3; i++) {
        vec3 axis = vec3(0.0);
        axis[i] = i == 0 || !is_hinge ? 1.0 : 0.0;
        Jacobian along = about_local(axis, rows.geometry.a, rows.geometry.b);
        block.error[i] = block.error[i] * axis[i] + add_all_reactions(rows, along, a, b);
        block.along[i] = along;
    }
    return block;
}

CoupledRow block_impulses_along(Block block, vec3 impulses) {
    CoupledRow sum;
    for (int i = 0; i < 3; i++) {
        add_row(sum, as_coupled(block.along[i]), impulses[i]);
    }
    return sum;
}

// A drive is a damped spring that is alike about every axis, so that a slender limb resists a twist as it does a bend.
// Its stiffness k and damping c go by the joint's greatest effective inertia. Implicit Euler gives the substep's
// impulse P' = -h (k (error + h v') + c v'), where v' = v + K (P' - P). With g = h (c + h k), that is
//
//   (K + 1 / g) (P' - P) = -(v + error h k / g + P / g).
void solve_drive(
    Step tick, inout Block block, inout FittingConstraint fitting, inout SolverBody a, inout SolverBody b
) {
    vec3 diagonal = block_diagonal(block, a.inverse_masses, b.inverse_masses);
    float least = HUGE;
    for (int i = 0; i < 3; i++) {
        bool can_turn = diagonal[i] > least_inverse_mass(true, a.inverse_masses, b.inverse_masses);
        least = can_turn ? exact_min(least, diagonal[i]) : least;
    }
    float frequency = 6.2831853 * exact_min(fitting.drive.hertz, max_spring_hertz(tick));
    float phase = frequency * tick.substep;
    float damping = 2.0 * fitting.drive.damping_ratio + phase;
    float compliance = (least < HUGE ? least : 0.0) * reciprocal(exact_max(phase * damping, 1e-9));
    factor_with_diagonal(block, diagonal + vec3(compliance), true, a.inverse_masses, b.inverse_masses);

    vec3 impulses = fitting.impulses.own;
    vec3 bias = block.error * (frequency * reciprocal(damping)) + impulses * compliance;
    vec3 next = impulses - block_impulses(block, block_velocities(block, a.velocity, b.velocity) + bias);
    next = shortened(storable_impulse3(next), fitting.drive.max_torque * tick.substep);
    give(block_impulses_along(block, next - impulses), 1.0, fitting.given, a, b);
    fitting.impulses.own = next;
}

bool is_coupling(uint kind) { return kind >= JOINT_GEAR; }

// The row along which a pulley's rope slackens at one body, and the length of its rope from there to its wheel.
Velocity rope_row(JointSide side, vec3 pulley, float share, inout float length) {
    vec3 arm = rotate(side.rotation, side.arm);
    vec3 rope = pulley - rotate(side.swing, arm);
    vec3 direction = unit_or_zero(flush_to_zero3(rope, TINY)) * share;
    length += dot3(direction, rope);
    return velocity_of(direction, cross3(arm, unrotate(side.swing, direction)));
}

// A coupling's row, and its position error: a pulley's slack, or the slip of a gear or a rack.
CoupledRow coupling_row(JointConstraint joint, FittingConstraint fitting, out float error) {
    JointCoupling coupling = fitting.coupling;
    vec3 axis_b = axes_of(joint.b.rotation).x;
    bool is_gear = joint.settings.kind == JOINT_GEAR;
    CoupledRow row = CoupledRow(
        velocity_of(vec3(0.0), axes_of(joint.a.rotation).x * -coupling.ratio),
        velocity_of(is_gear ? vec3(0.0) : rotate(joint.b.swing, axis_b), is_gear ? axis_b : vec3(0.0)));
    error = fitting.impulses.slip;
    if (joint.settings.kind == JOINT_PULLEY) {
        float length = 0.0;
        row.a = rope_row(joint.a, coupling.pulley_a, 1.0, length);
        row.b = rope_row(joint.b, coupling.pulley_b, coupling.ratio, length);
        error = joint.settings.rest - length;
    }
    return row;
}

void solve_coupling(
    Step tick, Softness softness, JointConstraint joint, CoupledRow row, float error, inout FittingConstraint fitting,
    inout SolverBody a, inout SolverBody b
) {
    float mass =
        reciprocal(coupled_velocity(row, response_to(a.inverse_masses, row.a), response_to(b.inverse_masses, row.b)));
    float velocity = coupled_velocity(row, a.velocity, b.velocity);
    float impulse = fitting.impulses.own.x;
    float bias = clamped(error * softness.bias_rate, -MAX_JOINT_CORRECTION, MAX_JOINT_CORRECTION);
    float change = -(mass * softness.mass_scale * (velocity + bias) + impulse * softness.impulse_scale);
    if (joint.settings.kind == JOINT_PULLEY) {
        change = exact_max(normal_correction(tick, softness, mass, error, velocity, impulse).x, -impulse);
    }
    give(row, change, fitting.given, a, b);
    fitting.impulses.own.x += change;
}

// The factor for a fitting's stored impulses, which a teleport drops.
float fitting_scale(Step tick, Pose a, Pose b) {
    return has_bits(a.status | b.status, STATUS_TELEPORTED) ? 0.0 : tick.warm_start_scale;
}

// Builds a fitting's constraint, once its joint's has been, all but for `warm_drive`. `frame` is the joint's on a, and
// the centres are those of the bodies' masses.
FittingConstraint prepare_fitting(
    JointConstraint joint, vec4 frame, JointFitting given, FittingImpulses old, float scale, vec3 center_a,
    vec3 center_b
) {
    FittingConstraint fitting;
    fitting.drive = given.drive;
    fitting.drive.target = compose(conjugate(frame), compose(given.drive.target, frame));
    fitting.coupling = JointCoupling(
        given.coupling.pulley_a - center_a, given.coupling.ratio, given.coupling.pulley_b - center_b, 0.0);
    if (given.drive.hertz > 0.0) {
        fitting.impulses.own = old.own * scale;
    }
    if (is_coupling(joint.settings.kind)) {
        fitting.impulses = FittingImpulses(vec3(old.own.x * scale, 0.0, 0.0), scale > 0.0 ? old.slip : 0.0);
        float unused = 0.0;
        add_row(fitting.given, coupling_row(joint, fitting, unused), fitting.impulses.own.x);
    }
    return fitting;
}

// Gives a drive's stored impulses their rows.
void warm_drive(JointType kind, LockedRows rows, inout FittingConstraint fitting, InverseMasses a, InverseMasses b) {
    if (fitting.drive.hertz > 0.0) {
        Block block = drive_rows(rows, kind == JOINT_HINGE, fitting.drive.target, a, b);
        fitting.given = block_impulses_along(block, fitting.impulses.own);
    }
}

// A drive is solved in this pass alone, as a spring is.
void solve_drive_biased(
    Step tick, JointType kind, LockedRows rows, inout FittingConstraint fitting, inout SolverBody a, inout SolverBody b
) {
    if (fitting.drive.hertz > 0.0) {
        Block block = drive_rows(rows, kind == JOINT_HINGE, fitting.drive.target, a.inverse_masses, b.inverse_masses);
        realign(block_impulses_along(block, fitting.impulses.own), fitting.given, a, b);
        solve_drive(tick, block, fitting, a, b);
    }
}

// A coupling is as soft as a contact. A ratio r against a strong motor converges by only 1 / (1 + r^2) in a pass, and
// so slow a spring is damped only if its phase in a substep is under the root of two, which a joint's is not.
void solve_coupling_biased(
    Step tick, JointConstraint joint, inout FittingConstraint fitting, inout SolverBody a, inout SolverBody b
) {
    if (is_coupling(joint.settings.kind)) {
        float error = 0.0;
        CoupledRow row = coupling_row(joint, fitting, error);
        CoupledRow due;
        add_row(due, row, fitting.impulses.own.x);
        realign(due, fitting.given, a, b);
        solve_coupling(tick, tick.between_dynamic, joint, row, error, fitting, a, b);
    }
}

void relax_fitting(
    Step tick, JointConstraint joint, inout FittingConstraint fitting, inout SolverBody a, inout SolverBody b,
    Velocity travel_a, Velocity travel_b
) {
    if (is_coupling(joint.settings.kind)) {
        fitting.coupling.pulley_a -= travel_a.linear;
        fitting.coupling.pulley_b -= travel_b.linear;
        float error = 0.0;
        CoupledRow row = coupling_row(joint, fitting, error);
        fitting.impulses.slip += joint.settings.kind == JOINT_PULLEY ? 0.0 : coupled_velocity(row, travel_a, travel_b);
        solve_coupling(tick, rigid(), joint, row, error, fitting, a, b);
    }
}

// A joint's load so far in the step, with what its fittings have given in this substep.
Wrench fitted_load(JointConstraint joint, CoupledRow given) {
    vec3 arm = rotate(joint.b.swing, rotate(joint.b.rotation, joint.b.arm));
    vec3 torque = rotate(joint.b.swing, given.b.angular) - cross3(arm, given.b.linear);
    return Wrench(joint.load.force + given.b.linear, 0.0, joint.load.torque + torque, 0.0);
}

// `carry` is the joint's `impulse_carry`.
FittingImpulses stored_fitting(FittingImpulses now, FittingImpulses old, float carry) {
    return FittingImpulses(
        storable_impulse3(now.own + old.own * carry),
        clamped(flush_to_zero(now.slip, TINY), -MAX_COORDINATE, MAX_COORDINATE));
}
