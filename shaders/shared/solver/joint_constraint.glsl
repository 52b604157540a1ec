// The constraint of a joint. Unlike a contact's, its Jacobian follows the bodies in every substep, without which a taut
// chain of light links would shake itself apart.
//
// A joint has up to three linear and three angular rows that are locked, a row for its free axis (limits, motor and
// spring), and one for its cone. The locked rows are solved exactly, by block elimination: see `factor_block` and
// `add_reactions`.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/solver/joint.glsl"
#include "shared/step/step.glsl"

// A linear impulse on b, and the angular impulses about each body's centre of mass that go with it. Body a gets the
// opposites of `linear` and `angular_a`.
struct BodyImpulses {
    vec3 linear;
    float unused_0;
    vec3 angular_a;
    float unused_1;
    vec3 angular_b;
    float unused_2;
};

struct JointConstraint {
    // Each frame's rotation in world space.
    vec4 rotation_a;
    vec4 rotation_b;
    // From each body's centre of mass to its anchor, in the axes of its frame.
    vec3 arm_a;
    uint body_a;
    vec3 arm_b;
    uint body_b;
    // From a's centre of mass to b's.
    vec3 between;
    float unused;
    // All that the joint has applied to the bodies in this substep, which warm starts the next.
    BodyImpulses given;
    JointSettings settings;
    JointImpulses impulses;
};

// Up to three rows that are solved at once, with the LDL^T factors of their inverse effective mass. A row that is not
// in use is zero, and one along which the bodies cannot move has no mass.
struct Block {
    Jacobian along[3];
    // Each row's position error, in metres or radians.
    vec3 error;
    // The diagonal of D^-1.
    vec3 masses;
    // The entries of L D below its diagonal: yx, zx and zy.
    vec3 couplings;
};

// A joint's rows, as its bodies stand. Each carries the reactions that it calls up in the blocks before it, and so
// disturbs none of them. Otherwise a small body far from its anchor would only spin on the spot when a limit or a motor
// turned it.
struct JointAxes {
    Block linear;
    Block angular;
    Jacobian free;
    float free_mass;
    // The free coordinate, in metres or radians.
    float measure;
    Jacobian cone;
    float cone_mass;
    // Radians between the two frames' X axes.
    float swing;
};

// The row for relative rotation about an axis.
Jacobian about(vec3 axis) { return Jacobian(vec3(0.0), axis, axis); }

bool locks_rotation(uint kind) { return kind != JOINT_BALL && kind != JOINT_DISTANCE; }

// The least inverse effective mass of a row that is more than rounding error, where axes are locked.
float least_inverse_mass(bool is_angular, InverseMasses a, InverseMasses b) {
    return 1e-6 * (is_angular ? max_component(a.diagonal + b.diagonal) : a.inverse_mass + b.inverse_mass);
}

float mass_above(float k, float least) { return k > least ? reciprocal(k) : 0.0; }

// Factors a block's inverse effective mass K = J M^-1 J^T as L D L^T, by Gaussian elimination:
//
//   Dx = Kxx
//   Dy = Kyy - Kxy^2 / Dx
//   Dz = Kzz - Kxz^2 / Dx - yz^2 / Dy,  where yz = Kyz - Kxy Kxz / Dx.
//
// Below its unit diagonal, L has Kxy / Dx, Kxz / Dx and yz / Dy. A pivot that is only rounding error belongs to a row
// that is unused, immovable or dependent on those before it. Its reciprocal is taken as zero, which drops the row.
void factor_block(inout Block block, bool is_angular, InverseMasses a, InverseMasses b) {
    Jacobian x = block.along[0];
    Jacobian y = block.along[1];
    Jacobian z = block.along[2];
    vec3 diagonal = vec3(
        inverse_effective_mass(x, x, a, b), inverse_effective_mass(y, y, a, b), inverse_effective_mass(z, z, a, b));
    float least = exact_max(1e-6 * max_component(diagonal), least_inverse_mass(is_angular, a, b));
    float xy = inverse_effective_mass(y, x, a, b);
    float xz = inverse_effective_mass(z, x, a, b);
    float mass_x = mass_above(diagonal.x, least);
    float mass_y = mass_above(diagonal.y - xy * mass_x * xy, least);
    float yz = inverse_effective_mass(z, y, a, b) - xy * mass_x * xz;
    float mass_z = mass_above(diagonal.z - xz * mass_x * xz - yz * mass_y * yz, least);
    block.masses = vec3(mass_x, mass_y, mass_z);
    block.couplings = vec3(xy, xz, yz);
}

// K^-1 velocity: the impulses that change the velocity along a block's rows by this much. Forward substitution through
// L, then back substitution through D L^T.
vec3 block_impulses(Block block, vec3 velocity) {
    vec3 masses = block.masses;
    vec3 couplings = block.couplings;
    velocity.y -= couplings.x * masses.x * velocity.x;
    velocity.z -= couplings.y * masses.x * velocity.x + couplings.z * masses.y * velocity.y;
    vec3 impulses = vec3(0.0, 0.0, velocity.z * masses.z);
    impulses.y = (velocity.y - couplings.z * impulses.z) * masses.y;
    impulses.x = (velocity.x - couplings.x * impulses.y - couplings.y * impulses.z) * masses.x;
    return impulses;
}

// Adds a block's reactions to a later row J, and returns what they add to that row's position error.
//
// A unit impulse along J changes the velocity along the block's rows B by B M^-1 J^T. The block would answer with the
// impulses -r, where r = K^-1 B M^-1 J^T. The row that includes this answer,
//
//   J' = J - r^T B,  has  B M^-1 J'^T = 0,
//
// so neither disturbs the other, and solving them one after the other solves them together. The inverse effective mass
// of J' is the Schur complement of K, and its position error is that of J less r . (the block's errors).
float add_reactions(Block block, inout Jacobian along, InverseMasses a, InverseMasses b) {
    vec3 disturbance = vec3(
        inverse_effective_mass(block.along[0], along, a, b), inverse_effective_mass(block.along[1], along, a, b),
        inverse_effective_mass(block.along[2], along, a, b));
    vec3 reactions = flush_to_zero3(block_impulses(block, disturbance), TINY);
    for (int i = 0; i < 3; i++) {
        along.direction -= block.along[i].direction * reactions[i];
        along.lever_a -= block.along[i].lever_a * reactions[i];
        along.lever_b -= block.along[i].lever_b * reactions[i];
    }
    return -dot3(reactions, block.error);
}

// Builds a joint's rows, with their position errors and effective masses.
JointAxes axes_of_joint(JointConstraint constraint, InverseMasses a, InverseMasses b) {
    uint kind = constraint.settings.kind;
    Axes frame = axes_of(constraint.rotation_a);
    Axes frame_b = axes_of(constraint.rotation_b);
    vec3 arm_a = from_axes(frame, constraint.arm_a);
    vec3 arm_b = from_axes(frame_b, constraint.arm_b);
    vec3 gap = constraint.between + (arm_b - arm_a);
    vec4 relative = compose(conjugate(constraint.rotation_a), constraint.rotation_b);

    JointAxes axes;
    if (kind == JOINT_DISTANCE) {
        axes.measure = length3(gap);
        axes.free = jacobian_at(axes.measure > TINY ? unit_or_zero(gap) : frame.x, arm_a, arm_b);
    } else {
        // A slider acts on both bodies at b's anchor, wherever that has slid to.
        arm_a += kind == JOINT_SLIDER ? gap : vec3(0.0);
        axes.linear.along[0] = jacobian_at(frame.x, arm_a, arm_b);
        axes.linear.along[1] = jacobian_at(frame.y, arm_a, arm_b);
        axes.linear.along[2] = jacobian_at(frame.z, arm_a, arm_b);
        axes.linear.error = onto_axes(frame, gap);
        if (kind == JOINT_SLIDER) {
            axes.free = axes.linear.along[0];
            axes.measure = axes.linear.error.x;
            axes.linear.along[0] = about(vec3(0.0));
        }
        factor_block(axes.linear, false, a, b);
    }

    vec3 bend = cross3(frame.x, frame_b.x);
    if (locks_rotation(kind)) {
        axes.angular.along[0] = about(kind == JOINT_HINGE ? vec3(0.0) : frame.x);
        axes.angular.along[1] = about(frame.y);
        axes.angular.along[2] = about(frame.z);
        // To first order, both errors are the rotation vector from a's frame to b's, in a's axes. A hinge's leaves out
        // the twist.
        axes.angular.error =
            kind == JOINT_HINGE ? onto_axes(frame, bend) : relative.xyz * (2.0 * sign_of(relative.w));
        for (int i = 0; i < 3; i++) {
            axes.angular.error[i] += add_reactions(axes.linear, axes.angular.along[i], a, b);
        }
        factor_block(axes.angular, true, a, b);
    }
    if (has_bits(constraint.settings.flags, JOINT_LIMITED | JOINT_MOTORED | JOINT_SPRUNG)) {
        if (kind <= JOINT_HINGE) {
            // The twist changes at the relative angular velocity along (xa + xb) / (1 + xa . xb), for the frames' X
            // axes. The divisor is bounded, since it vanishes at a swing of half a turn.
            axes.free = about((frame.x + frame_b.x) * reciprocal(exact_max(1.0 + dot3(frame.x, frame_b.x), 0.2)));
            axes.measure = twist_of(relative, 0.5 * (constraint.settings.lower + constraint.settings.upper));
        }
        if (kind != JOINT_DISTANCE) {
            add_reactions(axes.linear, axes.free, a, b);
        }
        if (locks_rotation(kind)) {
            add_reactions(axes.angular, axes.free, a, b);
        }
        float k = inverse_effective_mass(axes.free, axes.free, a, b);
        axes.free_mass = mass_above(k, least_inverse_mass(kind <= JOINT_HINGE, a, b));
    }
    if (has_bits(constraint.settings.flags, JOINT_CONED)) {
        // The sine and cosine of half the swing, as a rotation about X.
        vec4 swing = vec4(
            exact_sqrt(relative.y * relative.y + relative.z * relative.z), 0.0, 0.0,
            exact_sqrt(relative.x * relative.x + relative.w * relative.w));
        axes.swing = rotation_vector_between(vec4(0.0, 0.0, 0.0, 1.0), swing).x;
        axes.cone = about(unit_or_zero(bend));
        add_reactions(axes.linear, axes.cone, a, b);
        axes.cone_mass = mass_above(inverse_effective_mass(axes.cone, axes.cone, a, b), least_inverse_mass(true, a, b));
    }
    return axes;
}

void add_along(inout BodyImpulses sum, Jacobian along, float impulse) {
    sum.linear += along.direction * impulse;
    sum.angular_a += along.lever_a * impulse;
    sum.angular_b += along.lever_b * impulse;
}

// J^T P: what the accumulated impulses of all a joint's rows do to its bodies.
BodyImpulses body_impulses_of(JointAxes axes, JointImpulses impulses) {
    BodyImpulses sum;
    for (int i = 0; i < 3; i++) {
        add_along(sum, axes.linear.along[i], impulses.linear[i]);
        add_along(sum, axes.angular.along[i], impulses.angular[i]);
    }
    add_along(sum, axes.free, (impulses.motor + impulses.spring) + (impulses.lower - impulses.upper));
    add_along(sum, axes.cone, -impulses.cone);
    return sum;
}

void apply_body_impulses(BodyImpulses impulses, inout SolverBody a, inout SolverBody b) {
    apply_along(Jacobian(impulses.linear, impulses.angular_a, impulses.angular_b), 1.0, a, b);
}

// Builds a joint's constraint. Stored impulses are dropped after a teleport, and for any setting that is not in use.
JointConstraint prepare_joint(
    Step tick, JointFrames frames, JointSettings settings, JointState state, Pose a, Properties of_a, Pose b,
    Properties of_b
) {
    JointConstraint constraint;
    constraint.rotation_a = compose(a.rotation, frames.rotation_a);
    constraint.rotation_b = compose(b.rotation, frames.rotation_b);
    constraint.arm_a = unrotate(frames.rotation_a, frames.anchor_a - of_a.local_center);
    constraint.arm_b = unrotate(frames.rotation_b, frames.anchor_b - of_b.local_center);
    constraint.body_a = frames.body_a;
    constraint.body_b = frames.body_b;
    constraint.between =
        (b.position - a.position) + (rotate(b.rotation, of_b.local_center) - rotate(a.rotation, of_a.local_center));
    constraint.settings = settings;

    float scale = has_bits(a.status | b.status, STATUS_TELEPORTED) ? 0.0 : tick.warm_start_scale;
    JointImpulses old = state.impulses;
    float limit_scale = has_bits(settings.flags, JOINT_LIMITED) ? scale : 0.0;
    constraint.impulses = JointImpulses(
        old.linear * scale, has_bits(settings.flags, JOINT_CONED) ? old.cone * scale : 0.0, old.angular * scale,
        has_bits(settings.flags, JOINT_MOTORED) ? old.motor * scale : 0.0,
        has_bits(settings.flags, JOINT_SPRUNG) ? old.spring * scale : 0.0, old.lower * limit_scale,
        old.upper * limit_scale, 0.0);
    JointAxes axes = axes_of_joint(constraint, inverse_masses_of(a, of_a), inverse_masses_of(b, of_b));
    constraint.given = body_impulses_of(axes, constraint.impulses);
    return constraint;
}

void warm_start_joint(JointConstraint constraint, inout SolverBody a, inout SolverBody b) {
    apply_body_impulses(constraint.given, a, b);
}

// Solves a block as a soft constraint: the change that `spring_softness` derives, with K^-1 for the mass.
void hold(
    Block block, Softness softness, inout vec3 impulses, inout BodyImpulses given, inout SolverBody a,
    inout SolverBody b
) {
    vec3 velocity = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        velocity[i] = normal_velocity(block.along[i], a.velocity, b.velocity);
    }
    vec3 bias = clamped3(block.error * softness.bias_rate, MAX_JOINT_CORRECTION);
    vec3 velocity_change = (velocity + bias) * -softness.mass_scale;
    vec3 change = block_impulses(block, velocity_change) - impulses * softness.impulse_scale;

    BodyImpulses sum;
    for (int i = 0; i < 3; i++) {
        add_along(sum, block.along[i], change[i]);
    }
    apply_body_impulses(sum, a, b);
    add_along(given, Jacobian(sum.linear, sum.angular_a, sum.angular_b), 1.0);
    impulses += change;
}

// Solves a limit as a contact, whose `separation` is the room left before the limit: speculative while there is room,
// and soft past it. Returns the change of the accumulated impulse, which stays at or above zero.
float solve_limit(Step tick, Softness softness, float mass, float separation, float velocity, inout float impulse) {
    float change = exact_max(normal_correction(tick, softness, mass, separation, velocity, impulse).x, -impulse);
    impulse += change;
    return change;
}

// Solves the spring, the motor and then the limits, which thereby get the last word. They share one row, so each sees
// the velocity v + change / m that those before it have left, and the bodies are updated once.
//
// The spring is a soft constraint on the distance from its rest coordinate, in the relax pass too, since its force is
// real. The motor asks for the impulse m (target - v), and its accumulated impulse stays within its greatest effort
// times the substep. The upper limit is the lower one with the row's sign reversed.
void solve_free_axis(
    Step tick, Softness softness, JointAxes axes, inout JointConstraint constraint, inout SolverBody a,
    inout SolverBody b
) {
    JointSettings settings = constraint.settings;
    float mass = axes.free_mass;
    float k = reciprocal(mass);
    float velocity = normal_velocity(axes.free, a.velocity, b.velocity);
    float change = 0.0;
    if (has_bits(settings.flags, JOINT_SPRUNG)) {
        Softness spring = spring_softness(settings.hertz, settings.damping_ratio, tick.substep);
        float bias = spring.bias_rate * (axes.measure - settings.rest);
        change = -mass * spring.mass_scale * (velocity + bias) - spring.impulse_scale * constraint.impulses.spring;
        constraint.impulses.spring += change;
    }
    if (has_bits(settings.flags, JOINT_MOTORED)) {
        float max_impulse = settings.max_effort * tick.substep;
        float shortfall = settings.speed - (velocity + change * k);
        float next = clamped(constraint.impulses.motor + mass * shortfall, -max_impulse, max_impulse);
        change += next - constraint.impulses.motor;
        constraint.impulses.motor = next;
    }
    if (has_bits(settings.flags, JOINT_LIMITED)) {
        change += solve_limit(
            tick, softness, mass, axes.measure - settings.lower, velocity + change * k,
            constraint.impulses.lower);
        change -= solve_limit(
            tick, softness, mass, settings.upper - axes.measure, -(velocity + change * k),
            constraint.impulses.upper);
    }
    apply_along(axes.free, change, a, b);
    add_along(constraint.given, axes.free, change);
}

// One iteration over all of a joint's rows.
void solve_joint(
    Step tick, Softness softness, JointAxes axes, inout JointConstraint constraint, inout SolverBody a,
    inout SolverBody b
) {
    uint kind = constraint.settings.kind;
    if (has_bits(constraint.settings.flags, JOINT_LIMITED | JOINT_MOTORED | JOINT_SPRUNG)) {
        solve_free_axis(tick, softness, axes, constraint, a, b);
    }
    if (has_bits(constraint.settings.flags, JOINT_CONED)) {
        float separation = constraint.settings.cone - axes.swing;
        float velocity = -normal_velocity(axes.cone, a.velocity, b.velocity);
        float change = -solve_limit(tick, softness, axes.cone_mass, separation, velocity, constraint.impulses.cone);
        apply_along(axes.cone, change, a, b);
        add_along(constraint.given, axes.cone, change);
    }
    if (locks_rotation(kind)) {
        hold(axes.angular, softness, constraint.impulses.angular, constraint.given, a, b);
    }
    if (kind != JOINT_DISTANCE) {
        hold(axes.linear, softness, constraint.impulses.linear, constraint.given, a, b);
    }
}

void solve_joint_biased(Step tick, inout JointConstraint constraint, inout SolverBody a, inout SolverBody b) {
    JointAxes axes = axes_of_joint(constraint, a.inverse_masses, b.inverse_masses);
    // The warm start applied the last substep's impulses along rows that have since turned. Apply the difference.
    BodyImpulses due = body_impulses_of(axes, constraint.impulses);
    Jacobian difference = Jacobian(
        due.linear - constraint.given.linear, due.angular_a - constraint.given.angular_a,
        due.angular_b - constraint.given.angular_b);
    apply_along(difference, 1.0, a, b);
    constraint.given = due;
    float hertz = JOINT_CYCLES_PER_SUBSTEP * tick.inverse_substep;
    solve_joint(tick, spring_softness(hertz, JOINT_DAMPING_RATIO, tick.substep), axes, constraint, a, b);
}

// Moves the frames by the bodies' travel in this substep, then solves rigidly.
void relax_joint(
    Step tick, inout JointConstraint constraint, inout SolverBody a, inout SolverBody b, Velocity travel_a,
    Velocity travel_b
) {
    constraint.rotation_a = turned(constraint.rotation_a, travel_a.angular);
    constraint.rotation_b = turned(constraint.rotation_b, travel_b.angular);
    constraint.between += travel_b.linear - travel_a.linear;
    solve_joint(tick, rigid(), axes_of_joint(constraint, a.inverse_masses, b.inverse_masses), constraint, a, b);
}

// The state that the next step starts from: the stored impulses, the last substep's force and torque, and whether those
// have broken the joint.
JointState stored_joint(Step tick, JointConstraint constraint, uint colour) {
    vec3 arm_b = rotate(constraint.rotation_b, constraint.arm_b);
    vec3 torque = constraint.given.angular_b - cross3(arm_b, constraint.given.linear);
    JointImpulses impulses = constraint.impulses;
    JointState state = JointState(
        storable_impulse3(constraint.given.linear * tick.inverse_substep), colour,
        storable_impulse3(torque * tick.inverse_substep), 0u,
        JointImpulses(
            storable_impulse3(impulses.linear), storable_impulse(impulses.cone), storable_impulse3(impulses.angular),
            storable_impulse(impulses.motor), storable_impulse(impulses.spring), storable_impulse(impulses.lower),
            storable_impulse(impulses.upper), 0.0));
    bool breaks = length3(state.force) > constraint.settings.break_force
        || length3(state.torque) > constraint.settings.break_torque;
    state.broken = breaks ? 1u : 0u;
    return state;
}

// The state of a joint that was idle in this step.
JointState idle_joint(JointState old) {
    JointState state = new_joint_state();
    state.broken = old.broken;
    return state;
}
