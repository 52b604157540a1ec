// The solver's passes over a joint, whose rows are built in `joint_rows.glsl`.
//
// They take the constraint's `settings` apart from it, so that the CPU can put constants in place of some.

#include "shared/body/body.glsl"
#include "shared/body/gyration.glsl"
#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/solver/joint.glsl"
#include "shared/solver/joint_rows.glsl"
#include "shared/step/step.glsl"

JointSide joint_side(uint body, vec3 anchor, vec4 frame, Pose pose, Properties properties) {
    return JointSide(
        compose(pose.rotation, frame), no_rotation(), solver_frame_of(pose, properties).axis,
        gyration_of(pose, properties), unrotate(frame, anchor - properties.local_center), body);
}

// The inverse of the mass m that gives a spring its stiffness m w^2, from the last step's and the present one.
//
// The effective mass along the axis changes as levers turn. A stiffness that followed it would pump a stretched spring
// as a child pumps a swing. So it follows at the rate z w: the stored energy then grows by at most that share a second,
// while the damping takes 2 z w of the swing's. An undamped spring keeps the stiffness that it began with.
float followed_inverse_mass(Step tick, JointSettings settings, float last, float present) {
    float rate = 6.2831853 * settings.hertz * flush_to_zero(settings.damping_ratio, TINY);
    return last > 0.0 && last < HUGE ? last + (present - last) * exact_min(rate * tick.dt, 1.0) : present;
}

// Builds a joint's constraint. Stored impulses are dropped after a teleport, and for any setting that is not in use.
//
// The inverse masses must be those that the passes see. A row's reactions depend on them, so with any others the warm
// start would be wrong by a share of the whole load, at every step.
JointConstraint prepare_joint(
    Step tick, JointFrames frames, JointSettings settings, JointState state, Pose a, Properties of_a,
    InverseMasses masses_a, Pose b, Properties of_b, InverseMasses masses_b, out JointAxes axes
) {
    JointConstraint constraint;
    constraint.a = joint_side(frames.body_a, frames.anchor_a, frames.rotation_a, a, of_a);
    constraint.b = joint_side(frames.body_b, frames.anchor_b, frames.rotation_b, b, of_b);
    constraint.between =
        (b.position - a.position) + (rotate(b.rotation, of_b.local_center) - rotate(a.rotation, of_a.local_center));
    constraint.settings = settings;

    bool is_teleported = has_bits(a.status | b.status, STATUS_TELEPORTED);
    float scale = is_teleported ? 0.0 : tick.warm_start_scale;
    constraint.impulse_carry = is_teleported ? 0.0 : tick.impulse_carry;
    JointImpulses old = state.impulses;
    float limit_scale = has_bits(settings.flags, JOINT_LIMITED) ? scale : 0.0;
    constraint.impulses = JointImpulses(
        old.linear * scale, has_bits(settings.flags, JOINT_CONED) ? old.cone * scale : 0.0, old.angular * scale,
        has_bits(settings.flags, JOINT_MOTORED) ? old.motor * scale : 0.0,
        has_bits(settings.flags, JOINT_SPRUNG) ? old.spring * scale : 0.0, old.lower * limit_scale,
        old.upper * limit_scale, is_teleported ? 0.5 * (settings.lower + settings.upper) : old.angle);
    axes = axes_of_joint(settings, constraint, masses_a, masses_b);
    constraint.given = body_impulses_of(settings, axes, constraint.impulses);
    if (has_bits(settings.flags, JOINT_SPRUNG)) {
        JointAxes true_axes =
            axes_of_joint(settings, constraint, inverse_masses_of(a, of_a, 0.0), inverse_masses_of(b, of_b, 0.0));
        bool is_edited = has_bits(a.status | b.status, STATUS_FRESH | STATUS_TELEPORTED | STATUS_REWEIGHED);
        constraint.spring_inverse_mass = followed_inverse_mass(
            tick, settings, is_edited ? 0.0 : state.spring_inverse_mass, reciprocal(true_axes.free_mass));
    }
    return constraint;
}

void warm_start_joint(JointConstraint constraint, inout SolverBody a, inout SolverBody b) {
    apply_body_impulses(constraint.given, a, b);
}

vec3 block_velocities(Block block, Velocity a, Velocity b) {
    vec3 velocity = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        velocity[i] = normal_velocity(block.along[i], a, b);
    }
    return velocity;
}

// Solves a block as a soft constraint: the change that `spring_softness` derives, with K^-1 for the mass.
void hold(
    Block block, Softness softness, inout vec3 impulses, inout BodyImpulses given, inout SolverBody a,
    inout SolverBody b
) {
    vec3 velocity = block_velocities(block, a.velocity, b.velocity);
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

// The change to a spring's accumulated impulse P. With the phase x = w h of a substep, and the damping ratio z, the
// substep's impulse is P' = -m (x w error + s v'), where s = 2 z x, and v' = v + (P' - P) / m is the velocity after it.
//
// The error is that at the start of the substep: symplectic Euler, which keeps a swing's amplitude. Taking it at the
// end would add x^2 to s, and damp even a slow spring. A share of that is added only near the greatest frequency, where
// a chain of springs needs it.
//
// Here m is the row's present effective mass, and w the frequency at which the spring's stiffness swings that.
float spring_change(Step tick, JointSettings settings, JointConstraint constraint, JointAxes axes, float velocity) {
    float mass = axes.free_mass;
    float max_hertz = max_spring_hertz(tick);
    float hertz = exact_min(settings.hertz, max_hertz) * exact_inverse_sqrt(constraint.spring_inverse_mass * mass);
    float frequency = 6.2831853 * exact_min(hertz, max_hertz);
    float phase = flush_to_zero(frequency * tick.substep, TINY);
    float nearness = flush_to_zero(phase * (1.0 / (6.2831853 * MAX_CYCLES_PER_SUBSTEP)), 1e-3);
    float damping =
        phase * (2.0 * flush_to_zero(settings.damping_ratio, TINY) + phase * nearness * nearness * nearness);
    float pull =
        mass * (phase * frequency * ((axes.measure - settings.rest) + axes.reaction_error) + damping * velocity);
    return -(pull + constraint.impulses.spring) * reciprocal(1.0 + damping);
}

// Solves the spring, the motor and then the limits, which thereby get the last word. They share one row, so each sees
// the velocity v + change / m that those before it have left, and the bodies are updated once.
//
// The spring is solved in the biased pass alone, and the relax pass leaves its impulse, since its force is
// real. The motor asks for the impulse m (target - v), and its accumulated impulse stays within its greatest effort
// times the substep. The upper limit is the lower one with the row's sign reversed.
void solve_free_axis(
    Step tick, Softness softness, JointSettings settings, JointAxes axes, inout JointConstraint constraint,
    inout SolverBody a, inout SolverBody b
) {
    float mass = axes.free_mass;
    float k = reciprocal(mass);
    float velocity = normal_velocity(axes.free, a.velocity, b.velocity);
    float change = 0.0;
    if (has_bits(settings.flags, JOINT_SPRUNG) && softness.bias_rate > 0.0) {
        change = spring_change(tick, settings, constraint, axes, velocity);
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
            tick, softness, mass, (axes.measure - settings.lower) + axes.reaction_error, velocity + change * k,
            constraint.impulses.lower);
        change -= solve_limit(
            tick, softness, mass, (settings.upper - axes.measure) - axes.reaction_error, -(velocity + change * k),
            constraint.impulses.upper);
    }
    apply_along(axes.free, change, a, b);
    add_along(constraint.given, axes.free, change);
}

// One iteration over all of a joint's rows.
void solve_joint(
    Step tick, Softness softness, JointSettings settings, JointAxes axes, inout JointConstraint constraint,
    inout SolverBody a, inout SolverBody b
) {
    uint kind = settings.kind;
    if (has_bits(settings.flags, JOINT_LIMITED | JOINT_MOTORED | JOINT_SPRUNG)) {
        solve_free_axis(tick, softness, settings, axes, constraint, a, b);
    }
    if (has_bits(settings.flags, JOINT_CONED)) {
        float separation = settings.cone - axes.swing;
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

// The softness of every joint's biased pass.
Softness joint_softness(Step tick) { return spring_softness(joint_hertz(tick), JOINT_DAMPING_RATIO, tick.substep); }

// Nothing has moved since the last `prepare_joint` or `relax_joint`, so its `axes` are still the `axes_of_joint`, to
// the bit. The CPU may keep them. A GPU has more arithmetic to spare than bandwidth, and builds them again.
void solve_joint_biased(
    Step tick, Softness softness, JointSettings settings, JointAxes axes, inout JointConstraint constraint,
    inout SolverBody a, inout SolverBody b
) {
    // The warm start applied the last substep's impulses along rows that have since turned. Apply the difference.
    BodyImpulses due = body_impulses_of(settings, axes, constraint.impulses);
    Jacobian difference = Jacobian(
        due.linear - constraint.given.linear, due.angular_a - constraint.given.angular_a,
        due.angular_b - constraint.given.angular_b);
    apply_along(difference, 1.0, a, b);
    constraint.given = due;
    solve_joint(tick, softness, settings, axes, constraint, a, b);
}

// A distance joint of length l that pulls with the impulse P is also a spring across itself, whose phase in a substep h
// is the root of s = P h / (l m). That is integrated explicitly and late, so a short, taut link would whip ever harder.
// Implicit Euler would take the share s / (1 + s) of the velocity across it. So does this, but fading out below
// WHIP_STIFFNESS, so that a pendulum loses nothing. A narrow cone is the same, with its swing for the length.
//
// A link that whirls through the angle x in a substep has s = x^2 from that alone, which is no whip. It is left out, up
// to WHIP_STIFFNESS.
void damp_whip(
    Step tick, Jacobian across, float span, float pull, inout JointConstraint constraint, inout SolverBody a,
    inout SolverBody b
) {
    float k = inverse_effective_mass(across, across, a.inverse_masses, b.inverse_masses);
    float velocity = normal_velocity(across, a.velocity, b.velocity);
    float scale = tick.substep * reciprocal(span + TINY);
    float whirl = flush_to_zero(exact_min(abs(velocity) * scale, 1.0), 1e-6);
    float s = clamped(flush_to_zero(pull * k * scale - exact_min(whirl * whirl, WHIP_STIFFNESS), TINY), 0.0, 1e6);
    float share = s * s * reciprocal((s + WHIP_STIFFNESS) * (1.0 + s));
    float change = storable_impulse(-share * effective_mass(k, a.inverse_masses, b.inverse_masses) * velocity);
    apply_along(across, change, a, b);
    add_along(constraint.given, across, change);
}

// Moves the frames by the bodies' travel in this substep, then solves rigidly.
void relax_joint(
    Step tick, JointSettings settings, inout JointConstraint constraint, inout SolverBody a, inout SolverBody b,
    Velocity travel_a, Velocity travel_b, out JointAxes axes
) {
    turn_in_frame(
        constraint.a.swing, constraint.a.rotation, constraint.a.gyration, constraint.a.axis, travel_a.angular);
    turn_in_frame(
        constraint.b.swing, constraint.b.rotation, constraint.b.gyration, constraint.b.axis, travel_b.angular);
    constraint.between += travel_b.linear - travel_a.linear;
    axes = axes_of_joint(settings, constraint, a.inverse_masses, b.inverse_masses);
    JointImpulses impulses = constraint.impulses;
    if (settings.kind == JOINT_DISTANCE) {
        float pull = abs((impulses.motor + impulses.spring) + (impulses.lower - impulses.upper));
        damp_whip(tick, axes.linear.along[0], axes.measure, pull, constraint, a, b);
        damp_whip(tick, axes.linear.along[1], axes.measure, pull, constraint, a, b);
    }
    bool whips = impulses.cone * tick.substep > LEAST_CONE_STIFFNESS * axes.cone_mass * abs(axes.swing) + TINY_IMPULSE;
    if (rarely(has_bits(settings.flags, JOINT_CONED) && whips)) {
        Jacobian across = axes.round_cone;
        add_reactions(axes.linear, across, a.inverse_masses, b.inverse_masses);
        damp_whip(tick, across, abs(axes.swing), impulses.cone, constraint, a, b);
    }
    solve_joint(tick, rigid(), settings, axes, constraint, a, b);
    constraint.impulses.angle = settings.kind <= JOINT_HINGE ? axes.measure : 0.0;
    add_to_load(constraint, axes, constraint.given);
}

// The state that the next step starts from: the stored impulses, the step's mean force and torque, and whether those
// have broken the joint. A step that is shorter than the reference moves them only by its share; see `Step`.
JointState stored_joint(Step tick, JointConstraint constraint, JointState old, uint colour) {
    float share = exact_min(tick.substep * tick.inverse_reference, 1.0);
    float rate = share * reciprocal(tick.dt);
    JointImpulses now = constraint.impulses;
    JointImpulses then = old.impulses;
    float carry = constraint.impulse_carry;
    JointState state = JointState(
        storable_impulse3(constraint.load.force * rate + old.force * (1.0 - share)), colour,
        storable_impulse3(constraint.load.torque * rate + old.torque * (1.0 - share)), 0u,
        JointImpulses(
            storable_impulse3(now.linear + then.linear * carry), storable_impulse(now.cone + then.cone * carry),
            storable_impulse3(now.angular + then.angular * carry), storable_impulse(now.motor + then.motor * carry),
            storable_impulse(now.spring + then.spring * carry), storable_impulse(now.lower + then.lower * carry),
            storable_impulse(now.upper + then.upper * carry), flush_to_zero(now.angle, TINY)),
        constraint.spring_inverse_mass, 0.0, 0.0, 0.0);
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
