// Impacts that bounce. They are resolved in the substep in which they happen, before the solver sees them, and apart
// from it: its warm start would repeat a blow, and its passes would share one out along a row of balls.
//
// A substep that has a bouncy hit takes these stages, over the constraints of the bodies that are in one:
//
//  1. Each body finds its earliest hit, bouncy or not. Later ones may never happen, as behind a wall.
//  2. The earliest bouncy hits get Newton's law as their target: they part at the restitution times the speed at which
//     they met. Joints, and contacts that touch but do not bounce, are supports, which pass the blow on. A bouncy
//     one between free bodies stays out, and is hit in a later substep, which is what makes Newton's cradle work
//     (Smith and others, "Reflections on Simultaneous Impact", 2012).
//  3. All are solved together, so a face bounces alike on one triangle and on hundreds. Friction follows.
//  4. Each body is to move through the substep at its mean velocity: the old one until its impact, and the new one
//     after. The rest of the change is owed until it has moved.
//  5. Where that would carry it into another bouncy contact, it is held back, with no change of its true velocity.
//
// Solving is Jacobi iteration with mass splitting, so it needs no colours and favours no contact. All of it works on
// velocities without the warm start, which is only a guess, and would be bounced as if it were motion.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/collision/contact.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/solver/coupled_points.glsl"
#include "shared/solver/joint_constraint.glsl"
#include "shared/solver/manifold_constraint.glsl"
#include "shared/solver/point_constraint.glsl"
#include "shared/solver/surface.glsl"
#include "shared/step/step.glsl"

// What a constraint does in this substep's impacts.
#define ImpactRole ENUM
const ImpactRole ROLE_NONE = 0u;
const ImpactRole ROLE_HIT = 1u;
const ImpactRole ROLE_SUPPORT = 2u;
// It holds a body back, in stage 5.
const ImpactRole ROLE_HOLD = 3u;

// What a body knows of this substep's impacts, gathered in any order. Times are as `earliness_of` gives them.
struct ImpactCounts {
    // Not zero if it is in a bouncy hit.
    uint is_hit;
    // Not zero if it has a constraint that takes part.
    uint is_listed;
    // The time of its earliest hit, and of the earliest that is being resolved.
    uint earliest;
    uint resolved;
    // Its constraints in each role.
    uint hits;
    uint supports;
    uint holds;
    // Not zero if one of its contacts `is_crushing`.
    uint is_crushed;
};

// A body as an impact sees it. One that is not dynamic has no counts.
struct ImpactBody {
    SolverBody body;
    ImpactCounts counts;
};

// A body's velocity after the impacts, and that at which it moves through their substep.
struct ImpactVelocities {
    Velocity after;
    Velocity mean;
};

// Either type of contact, as far as an impact needs it. A point that has no mass is HUGE metres away.
struct ImpactContact {
    ManifoldFrame frame;
    ManifoldAnchors anchors;
    vec4 separations;
    // The normal impulse that it carried in the substep before.
    float load;
    // That of its SurfaceConstraint, if it has one.
    vec3 drift;
};

// A constraint's part in the impacts.
struct ImpactGoal {
    // The normal velocity that each point must reach, or -HUGE if it takes no part.
    vec4 targets;
    // The backend's number for it.
    uint constraint;
    ImpactRole role;
    // When it takes part.
    uint earliness;
    uint unused;
};

// A constraint's impulses in the impacts. For a contact, `first` has its points' and `second` its friction. For a
// joint, `first` has those of its linear rows and of its length, and `second` those of its angular rows.
struct ImpactImpulses {
    vec4 first;
    vec4 second;
};

ImpactContact manifold_impact_contact(ManifoldFrame frame, ManifoldAnchors anchors, ManifoldSolverState state) {
    ImpactContact contact = ImpactContact(frame, anchors, vec4(0.0), state.load, vec3(0.0));
    for (int i = 0; i < 4; i++) {
        contact.separations[i] = anchors.at[i].normal_mass > 0.0 ? state.separations[i] : HUGE;
    }
    return contact;
}

ImpactContact point_impact_contact(PointAxis axis, PointArms arms, PointNormalImpulse normal) {
    ManifoldAnchors anchors;
    vec4 separations = vec4(axis.normal_mass > 0.0 ? normal.separation : HUGE, vec3(HUGE));
    return ImpactContact(point_frame(axis, arms), anchors, separations, normal.load, vec3(0.0));
}

// A moment of the substep as a word that is greater for an earlier one, and leaves zero for never.
uint earliness_of(float fraction) { return 1u + uint((1.0 - fraction) * TOI_UNITS); }
float fraction_at(uint earliness) { return 1.0 - float(earliness - 1u) * (1.0 / TOI_UNITS); }

bool bears_load(Step tick, ImpactContact contact, int point) {
    return contact.load > 0.0 && is_crushed(tick, contact.frame.arm_a, contact.load, 0.0, contact.separations[point]);
}

bool is_crushing(Step tick, ImpactContact contact) {
    bool crushes = false;
    for (int i = 0; i < 4; i++) {
        crushes = crushes || bears_load(tick, contact, i);
    }
    return crushes;
}

// The restitution that a contact has for the rest of the step. What is being crushed on one side must pass the load on
// at the other, where it would only rattle, and so let the weight sink through it.
float restitution_left(ImpactContact contact, ImpactCounts a, ImpactCounts b) {
    bool overlaps = exact_min(min_component(contact.separations.xyz), contact.separations.w) < 0.0;
    return overlaps && (a.is_crushed | b.is_crushed) != 0u ? 0.0 : contact.frame.restitution;
}

// When a contact's first point meets the surface in this substep, fast enough to bounce, or zero if none does. A pair
// that is too slow for a time of impact may have met up to a step ago, and its mean velocity then makes up for that.
uint hit_earliness(Step tick, ImpactContact contact, SolverBody a, SolverBody b) {
    vec4 speeds = -normal_velocities(contact.frame, contact.anchors, a.velocity, b.velocity);
    float threshold = bounce_threshold(tick, contact.frame.normal);
    float fraction = HUGE;
    for (int i = 0; i < 4; i++) {
        float closing = speeds[i] * tick.substep;
        if (speeds[i] > threshold && contact.separations[i] < closing && !bears_load(tick, contact, i)) {
            fraction = exact_min(fraction, contact.separations[i] * reciprocal(closing));
        }
    }
    return fraction < HUGE ? earliness_of(clamped(fraction, -tick.dt * tick.inverse_substep, 1.0)) : 0u;
}

bool is_bouncy_hit(Step tick, ImpactContact contact, SolverBody a, SolverBody b) {
    return contact.frame.restitution > 0.0 && hit_earliness(tick, contact, a, b) != 0u;
}

ImpactGoal no_goal(uint constraint) { return ImpactGoal(vec4(-HUGE), constraint, ROLE_NONE, 0u, 0u); }

uint first_earliness(ImpactCounts a, ImpactCounts b) { return a.earliest > b.earliest ? a.earliest : b.earliest; }

// A contact's part in stage 2. `kick` is what this substep's forces have added to b's velocity, less that for a.
//
// The velocity U at which a point closes is that of the middle of the substep, so under a closing kick c the speed of
// an impact at the fraction s is U + c (s - 1/2). The velocity after it must again be that of the middle, which is
// another c (s - 1/2). Without this, a ball would bounce higher or lower by where in a substep it lands.
//
// A support may go on closing as fast as it did, which is for the solver to stop. One that is parting may close as
// fast, since stopping it would add energy.
ImpactGoal contact_goal(Step tick, uint constraint, ImpactContact contact, ImpactBody a, ImpactBody b, vec3 kick) {
    ImpactGoal goal = no_goal(constraint);
    goal.earliness = first_earliness(a.counts, b.counts);
    float fraction = fraction_at(goal.earliness);
    vec4 speeds = -normal_velocities(contact.frame, contact.anchors, a.body.velocity, b.body.velocity);
    float restitution = restitution_left(contact, a.counts, b.counts);
    float threshold = bounce_threshold(tick, contact.frame.normal);
    bool is_hit =
        restitution > 0.0 && exact_max(max_component(speeds.xyz), speeds.w) > threshold && !is_crushing(tick, contact);
    // What lies on the ground or under a weight is no cradle: a heavy body would only rattle it, and sink.
    float inverse_masses = a.body.inverse_masses.inverse_mass + b.body.inverse_masses.inverse_mass;
    bool supports = restitution == 0.0 || contact.load * inverse_masses > SUPPORT_ACCELERATION * tick.substep
        || exact_min(a.body.inverse_masses.inverse_mass, b.body.inverse_masses.inverse_mass) == 0.0;
    float lag = dot3(contact.frame.normal, kick) * (1.0 - 2.0 * fraction);
    for (int i = 0; i < 4; i++) {
        bool touches = contact.separations[i] - speeds[i] * (fraction * tick.substep) <= SIMULTANEOUS_GAP;
        if (touches && (is_hit ? speeds[i] > 0.0 : supports)) {
            goal.targets[i] = is_hit ? restitution * exact_max(speeds[i] + lag, 0.0) : -abs(speeds[i]);
            goal.role = is_hit ? ROLE_HIT : ROLE_SUPPORT;
        }
    }
    return goal;
}

ImpactGoal joint_goal(uint constraint, ImpactCounts a, ImpactCounts b) {
    return ImpactGoal(vec4(0.0), constraint, ROLE_SUPPORT, first_earliness(a, b), 0u);
}

// A contact's part in stage 5: it holds its bodies back if their mean velocities would close it, and their true ones
// will bounce off it in the next substep.
ImpactGoal holding_goal(
    Step tick, uint constraint, ImpactContact contact, SolverBody a, SolverBody b, Velocity true_a, Velocity true_b
) {
    ImpactGoal goal = no_goal(constraint);
    vec4 least = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        least[i] = -exact_min(exact_max(contact.separations[i], 0.0), 2.0 * MAX_SPEED) * tick.inverse_substep;
    }
    vec4 shortfalls = least - normal_velocities(contact.frame, contact.anchors, a.velocity, b.velocity);
    vec4 true_speeds = -normal_velocities(contact.frame, contact.anchors, true_a, true_b);
    float threshold = bounce_threshold(tick, contact.frame.normal);
    for (int i = 0; i < 4; i++) {
        goal.targets[i] = contact.separations[i] < HUGE ? least[i] : -HUGE;
        bool holds = shortfalls[i] > 0.0 && true_speeds[i] > threshold && contact.frame.restitution > 0.0;
        goal.role = holds ? ROLE_HOLD : goal.role;
    }
    return goal;
}

// Whether a hold moves this body: a body that was struck waits for one that was not, instead of shoving it on.
bool is_held(ImpactCounts own, ImpactCounts other) { return own.hits != 0u || other.hits == 0u; }

// The number of parts into which a body is split for a constraint, or zero if that is not to move it. Hits and supports
// each get half of a body that has both, so that many of one do not starve the other.
uint own_shares(ImpactRole role, ImpactCounts own, ImpactCounts other) {
    uint of_role = role == ROLE_HIT ? own.hits : own.supports;
    uint holds = is_held(own, other) ? own.holds : 0u;
    return role == ROLE_HOLD ? holds : own.hits != 0u && own.supports != 0u ? 2u * of_role : of_role;
}

uvec2 impact_shares(ImpactRole role, ImpactCounts a, ImpactCounts b) {
    return uvec2(own_shares(role, a, b), own_shares(role, b, a));
}

// The inverse masses of one of a body's shares. A body that several contacts hold is only slowed, and not turned. Those
// that have one normal then agree, and the first iteration solves them.
InverseMasses impact_masses(ImpactRole role, InverseMasses whole, uint shares) {
    InverseMasses masses = split_masses(whole, shares);
    if (role == ROLE_HOLD && shares > 1u) {
        masses.diagonal = vec3(0.0);
        masses.off_diagonal = vec3(0.0);
    }
    return masses;
}

// What one iteration over the impacts does to a constraint.
#define ImpactIteration ENUM
const ImpactIteration ITERATE_NOTHING = 0u;
// Moves the impulses toward their targets.
const ImpactIteration ITERATE_TOWARD = 1u;
const ImpactIteration ITERATE_FRICTION = 2u;

// Iterations are numbered through stage 3, and then through stage 5.
const uint FIRST_HOLD_ITERATION = IMPACT_ITERATIONS + IMPACT_FRICTION_ITERATIONS;
const uint ALL_IMPACT_ITERATIONS = FIRST_HOLD_ITERATION + IMPACT_HOLD_ITERATIONS;

// What a constraint between these bodies does in an iteration, and with what momentum. One that has them to
// itself is solved at once.
//
// Mass splitting never overshoots, but is slow to even out feet that are far apart. So each iteration goes on past its
// result, by a share of its way from the last one's (Nesterov's method, as in Beck and Teboulle's FISTA, 2009). The
// last iteration does not, and so leaves no impulse below zero.
ImpactIteration impact_iteration(uint number, ImpactRole role, ImpactCounts a, ImpactCounts b, out float momentum) {
    uvec2 shares = impact_shares(role, a, b);
    bool is_alone = shares.x <= 1u && shares.y <= 1u;
    bool gains_speed = !is_alone && number != 0u && number + 1u < IMPACT_ITERATIONS;
    momentum = !gains_speed ? 0.0 : (a.supports | b.supports) != 0u ? SUPPORTED_MOMENTUM : IMPACT_MOMENTUM;
    if (role == ROLE_NONE || role == ROLE_HOLD) {
        return role == ROLE_HOLD ? ITERATE_TOWARD : ITERATE_NOTHING;
    } else if (number >= IMPACT_ITERATIONS) {
        return role == ROLE_HIT ? ITERATE_FRICTION : ITERATE_NOTHING;
    }
    return is_alone && number >= 2u ? ITERATE_NOTHING : ITERATE_TOWARD;
}

// What to apply for these `changes`. `lead` is how far the impulses are ahead of the last iteration's result.
vec4 with_momentum(vec4 changes, float momentum, inout vec4 lead) {
    lead = flush_to_zero4((lead + changes) * momentum, TINY_IMPULSE);
    return changes + lead;
}

// The changes that would bring a contact's points to their targets, if no other constraint had a say.
vec4 changes_toward(ImpactContact contact, vec4 targets, vec4 impulses, SolverBody a, SolverBody b) {
    vec4 shortfalls = targets - normal_velocities(contact.frame, contact.anchors, a.velocity, b.velocity);
    if (contact.frame.count == 1u) {
        Jacobian along = anchor_jacobian(contact.frame, contact.anchors.at[0]);
        float k = inverse_effective_mass(along, along, a.inverse_masses, b.inverse_masses);
        return vec4(effective_mass(k, a.inverse_masses, b.inverse_masses) * shortfalls.x, vec3(0.0));
    }
    CoupledPoints points = CoupledPoints(
        couplings_of(
            contact.frame, contact.anchors, a.inverse_masses, b.inverse_masses), vec4(0.0), vec4(0.0), -impulses);
    vec4 own_responses = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        Jacobian along = anchor_jacobian(contact.frame, contact.anchors.at[i]);
        own_responses[i] = inverse_effective_mass(along, along, a.inverse_masses, b.inverse_masses);
        points.gains[i] =
            targets[i] > -HUGE ? effective_mass(own_responses[i], a.inverse_masses, b.inverse_masses) : 0.0;
        shortfalls[i] = targets[i] > -HUGE ? shortfalls[i] : 0.0;
    }
    points.uncoupled = points.gains * shortfalls;
    vec4 changes = solve_blow(points);
    // Along the changes, the error is least at this multiple of them. It is below 1 only if they have overshot.
    vec4 responses = own_responses * changes + coupled_velocities(points.couplings, changes);
    return changes * clamped(dot4(changes, shortfalls) * reciprocal(dot4(changes, responses)), 0.0, 1.0);
}

// One iteration over a contact, on shares of its bodies.
void iterate_contact_impact(
    ImpactIteration iteration, float momentum, ImpactContact contact, ImpactGoal goal, inout ImpactImpulses impulses,
    inout ImpactImpulses leads, inout SolverBody a, inout SolverBody b
) {
    ManifoldFrame frame = contact.frame;
    float total = sum_of(impulses.first);
    if (iteration != ITERATE_FRICTION) {
        vec4 changes = changes_toward(contact, goal.targets, impulses.first, a, b);
        for (int i = 0; i < 4; i++) {
            changes[i] = exact_max(storable_impulse(changes[i]), -impulses.first[i]);
        }
        changes = with_momentum(changes, momentum, leads.first);
        apply_anchors(frame, contact.anchors, changes, a, b);
        impulses.first += changes;
    } else {
        // Friction acts where the blow did.
        vec3 offset = cross3(frame.normal, anchor_torque(contact.anchors, impulses.first * reciprocal(total)));
        vec3 arm_a = frame.arm_a + offset;
        vec3 arm_b = frame.arm_b + offset;
        float mass = tangent_mass(frame.normal, arm_a, arm_b, a.inverse_masses, b.inverse_masses);
        vec3 friction = impulses.second.xyz;
        vec3 slip = slip_at(arm_a, arm_b, a.velocity, b.velocity) + contact.drift;
        solve_friction(slip, frame.normal, arm_a, arm_b, mass, frame.friction * total, friction, a, b);
        impulses.second.xyz = friction;
    }
}

// One iteration over a joint's locked rows, and its length if that is fixed. Limits, motors and springs give way.
//
// An impulse P along a row does the work P (v + v') / 2, for the row's velocities before and after. The solver may have
// left some v, as just after another blow. Stopping it here would let a heavy body bounce at the speed of a light one
// that is jointed to it. So the target is v' = -v, which does no work, and leaves the solver as much to stop as it had.
void iterate_joint_impact(
    float momentum, Velocity before_a, Velocity before_b, inout JointConstraint joint, inout ImpactImpulses leads,
    inout SolverBody a, inout SolverBody b
) {
    Velocity sum_a = changed_by(a.velocity, before_a);
    Velocity sum_b = changed_by(b.velocity, before_b);
    JointAxes axes = axes_of_joint(joint.settings, joint, a.inverse_masses, b.inverse_masses);
    JointSettings settings = joint.settings;
    bool is_rod = settings.kind == JOINT_DISTANCE && settings.lower == settings.upper
        && has_bits(settings.flags, JOINT_LIMITED);
    vec4 linear = vec4(
        block_impulses(axes.linear, block_velocities(axes.linear, sum_a, sum_b)),
        is_rod ? axes.free_mass * normal_velocity(axes.free, sum_a, sum_b) : 0.0);
    vec3 angular = block_impulses(axes.angular, block_velocities(axes.angular, sum_a, sum_b));
    // A needle's rows are solved only roughly. As for a contact, the answer is cut back to where its error is least.
    BodyImpulses whole =
        body_impulses_of(settings, axes, JointImpulses(linear.xyz, 0.0, angular, linear.w, 0.0, 0.0, 0.0, 0.0));
    Jacobian along = Jacobian(whole.linear, whole.angular_a, whole.angular_b);
    float response = inverse_effective_mass(along, along, a.inverse_masses, b.inverse_masses);
    float scale = -clamped(normal_velocity(along, sum_a, sum_b) * reciprocal(response), 0.0, 1.0);
    vec4 first = with_momentum(flush_to_zero4(linear * scale, TINY_IMPULSE), momentum, leads.first);
    vec4 second = with_momentum(flush_to_zero4(vec4(angular * scale, 0.0), TINY_IMPULSE), momentum, leads.second);

    JointImpulses changes = JointImpulses(first.xyz, 0.0, second.xyz, first.w, 0.0, 0.0, 0.0, 0.0);
    BodyImpulses given = body_impulses_of(settings, axes, changes);
    apply_body_impulses(given, a, b);
    add_to_load(joint, axes, given);
}

// Stage 4: the mean velocity through the substep of a body that changes from `before` to `after`.
Velocity mean_velocity(Velocity before, Velocity after, ImpactCounts counts) {
    float fraction = counts.resolved == 0u ? 0.0 : fraction_at(counts.resolved);
    // Making up for lost time would strain what supports it.
    fraction = counts.supports == 0u ? fraction : exact_max(fraction, 0.0);
    return velocity_of(
        after.linear + (before.linear - after.linear) * fraction,
        after.angular + (before.angular - after.angular) * fraction);
}

Velocity change_between(Velocity before, Velocity after) {
    return velocity_of(after.linear - before.linear, after.angular - before.angular);
}
