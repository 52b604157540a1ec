// The constraint of a manifold: a normal impulse at each of up to four anchors, and one friction impulse and one twist
// impulse at their centre. A missing point lies at the centre and has no mass, and so no effect.
//
// `most_points` is 1 if the manifold is known to have one point, and else 4. It saves work, and changes no result.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/collision/contact.glsl"
#include "shared/collision/curves.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/solver/coupled_points.glsl"
#include "shared/solver/rolling.glsl"
#include "shared/step/step.glsl"

struct ManifoldFrame {
    vec3 normal;
    uint body_a;
    // From each body's centre of mass to the manifold's centre.
    vec3 arm_a;
    uint body_b;
    vec3 arm_b;
    float friction;
    float tangent_mass;
    float twist_mass;
    float restitution;
    uint count;
};

struct ManifoldAnchor {
    // The point's offset from the manifold's centre, crossed with the normal. Added to either lever of the centre's
    // Jacobian, it gives the point's.
    vec3 lever;
    float normal_mass;
};

struct ManifoldAnchors {
    ManifoldAnchor at[4];
};

struct ManifoldSolverState {
    ManifoldImpulses impulses;
    vec4 separations;
    // The normal impulses summed over the points, the step's substeps and its impacts.
    float total_impulse;
    // The sum of the points' impulses as the substep found them.
    float load;
    float unused_0;
    float unused_1;
};

struct ManifoldConstraint {
    ManifoldFrame frame;
    ManifoldAnchors anchors;
    ManifoldCouplings couplings;
    // Each point's distance from the centre in the tangent plane, which is its lever against twisting.
    vec4 radii;
    ManifoldSolverState state;
};

Jacobian anchor_jacobian(ManifoldFrame frame, ManifoldAnchor anchor) {
    return Jacobian(
        frame.normal, cross3(frame.arm_a, frame.normal) + anchor.lever,
        cross3(frame.arm_b, frame.normal) + anchor.lever);
}

ManifoldCouplings couplings_of(ManifoldFrame frame, ManifoldAnchors anchors, InverseMasses a, InverseMasses b) {
    Jacobian rows[4];
    for (int i = 0; i < 4; i++) {
        rows[i] = anchor_jacobian(frame, anchors.at[i]);
    }
    ManifoldCouplings couplings;
    for (int i = 0; i < 3; i++) {
        couplings.with_first[i] = inverse_effective_mass(rows[i + 1], rows[0], a, b);
    }
    couplings.among_others = vec3(
        inverse_effective_mass(rows[2], rows[3], a, b), inverse_effective_mass(rows[1], rows[3], a, b),
        inverse_effective_mass(rows[1], rows[2], a, b));
    return couplings;
}

// The centre of a manifold on a collider that rolls, from a's centre. It goes with a's hub, or else with b's.
vec3 rolled_center(ManifoldOrigin origin, vec3 local_center, WorldCollider a, WorldCollider b, bool a_rolls) {
    vec3 outward = rotate(origin.frame, origin.normal);
    ContactSide found_a = ContactSide(a, rotate(origin.frame, local_center), outward);
    ContactSide found_b = ContactSide(b, rotate(origin.frame, origin.position) + found_a.point, -outward);
    found_a.collider.rotation = compose(origin.frame, origin.rotation);
    found_b.collider.rotation = origin.frame;
    vec4 turn_a = compose(a.rotation, conjugate(found_a.collider.rotation));
    vec4 turn_b = compose(b.rotation, conjugate(origin.frame));
    vec3 center = vec3(0.0);
    if (a_rolls) {
        center = rolled_point(found_a, turn_a, found_b, turn_b);
    } else {
        center = rolled_point(found_b, turn_b, found_a, turn_a) - (a.position - b.position);
    }
    return center;
}

// Where a manifold acts. Its centre is `local_center` in its frame, `axes`, and `separation` is its least.
//
// A recycled manifold keeps its anchors where they were found, with two exceptions. Those on a collider that rolls go
// with its hub. And the line between the bodies turns with b; see `riding_lead`.
ContactArms find_arms(
    Step tick, Contact contact, ManifoldOrigin origin, RelativePose pose, Axes axes, vec3 local_center,
    float separation, WorldCollider collider_a, WorldCollider collider_b, SolverBody a, SolverBody b
) {
    vec3 normal = from_axes(axes, origin.normal);
    vec3 between = from_axes(axes, origin.position);
    ContactSide side_a = ContactSide(collider_a, from_axes(axes, local_center), normal);
    ContactSide side_b = ContactSide(collider_b, between + side_a.point, -normal);
    vec4 since = compose(conjugate(origin.frame), pose.frame);
    float stale_angle = b.inverse_masses.inverse_mass > 0.0 ? 2.0 * dot3(since.xyz, origin.normal) : 0.0;
    if (rolls(side_a) || is_on_curve(side_a, side_b)) {
        between = collider_a.position - collider_b.position;
        side_a.point = rolled_center(origin, local_center, collider_a, collider_b, rolls(side_a));
        side_b.point = between + side_a.point;
        stale_angle = 0.0;
    }
    ContactArms arms = contact_arms(tick, contact, separation, side_a, side_b, a, b);
    arms.b += riding_lead(tick, normal, (collider_b.arm + between) - collider_a.arm, stale_angle, a, b);
    return arms;
}

// Builds a manifold's constraint. The bodies' velocities are the coasting ones.
void prepare_manifold(
    Step tick, Contact contact, Manifold manifold, WorldCollider start_a, WorldCollider start_b,
    SolverBody a, SolverBody b, int most_points, out ManifoldConstraint constraint
) {
    float toi_seconds = toi_of(contact) * tick.dt;
    WorldCollider collider_a = collider_after(start_a, a.velocity, toi_seconds);
    WorldCollider collider_b = collider_after(start_b, b.velocity, toi_seconds);
    uint count = point_count(manifold.origin);
    RelativePose pose = relative_pose(collider_a, collider_b);
    // Nothing leans on what is immovable, so a manifold on it can turn with it.
    Axes axes = axes_of(b.inverse_masses.inverse_mass > 0.0 ? manifold.origin.frame : pose.frame);
    vec4 separations = manifold_separations(manifold.origin, manifold.points, pose);
    vec3 local_center = most_points > 1 ? manifold_center(manifold, separations) : manifold.points.at[0].position;
    ContactArms arms = find_arms(
        tick, contact, manifold.origin, pose, axes, local_center, least_separation(separations, count), collider_a,
        collider_b, a, b);
    vec3 normal = arms.normal;
    float inverse_twist_mass =
        dot3(normal, angular_response(a.inverse_masses, normal) + angular_response(b.inverse_masses, normal));
    bool is_solved = !has_bits(contact.bits, CONTACT_BURIED);
    float warm_start_scale = is_solved ? tick.warm_start_scale : 0.0;

    if (most_points == 1) {
        ManifoldConstraint blank;
        constraint = blank;
    }
    constraint.frame = ManifoldFrame(
        normal, contact.body_a, arms.a, contact.body_b, arms.b, contact.friction,
        tangent_mass(normal, arms.a, arms.b, a.inverse_masses, b.inverse_masses), reciprocal(inverse_twist_mass),
        solved_restitution(contact), count);
    constraint.state = ManifoldSolverState(
        ManifoldImpulses(
            vec4(0.0), flattened(manifold.impulses.friction, normal) * warm_start_scale,
            count > 1u ? manifold.impulses.twist * warm_start_scale : 0.0),
        separations + vec4(arms.lift), 0.0, 0.0, 0.0, 0.0);
    for (int i = 0; i < most_points; i++) {
        vec3 offset = from_axes(axes, uint(i) < count ? manifold.points.at[i].position - local_center : vec3(0.0));
        ManifoldAnchor anchor = ManifoldAnchor(cross3(offset, normal), 0.0);
        Jacobian along = anchor_jacobian(constraint.frame, anchor);
        float k = inverse_effective_mass(along, along, a.inverse_masses, b.inverse_masses);
        float mass = effective_mass(k, a.inverse_masses, b.inverse_masses);
        anchor.normal_mass = uint(i) < count && is_solved ? mass : 0.0;
        constraint.anchors.at[i] = anchor;
        if (toi_seconds > 0.0) {
            constraint.state.separations[i] -= normal_velocity(along, a.velocity, b.velocity) * toi_seconds;
        }
        constraint.radii[i] = length3(anchor.lever);
        constraint.state.impulses.normal[i] =
            anchor.normal_mass > 0.0 ? manifold.impulses.normal[i] * warm_start_scale : 0.0;
    }
    constraint.state.load = sum_of(constraint.state.impulses.normal);
    if (most_points > 1) {
        constraint.couplings = couplings_of(constraint.frame, constraint.anchors, a.inverse_masses, b.inverse_masses);
    }
}

// The angular impulse about the manifold's centre of a normal impulse at each point.
vec3 anchor_torque(ManifoldAnchors anchors, vec4 impulses) {
    return (anchors.at[0].lever * impulses.x + anchors.at[1].lever * impulses.y)
        + (anchors.at[2].lever * impulses.z + anchors.at[3].lever * impulses.w);
}

// Applies an impulse along the normal at each point.
void apply_anchors(
    ManifoldFrame frame, ManifoldAnchors anchors, vec4 impulses, inout SolverBody a, inout SolverBody b
) {
    apply_at(frame.normal * sum_of(impulses), anchor_torque(anchors, impulses), frame.arm_a, frame.arm_b, a, b);
}

float total_of(vec4 impulses, int most_points) { return most_points > 1 ? sum_of(impulses) : impulses.x; }

void warm_start_manifold(ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b, int most_points) {
    ManifoldImpulses impulses = constraint.state.impulses;
    vec3 impulse = constraint.frame.normal * total_of(impulses.normal, most_points) + impulses.friction;
    vec3 torque = vec3(0.0);
    if (most_points > 1) {
        torque = anchor_torque(constraint.anchors, impulses.normal) + constraint.frame.normal * impulses.twist;
    }
    apply_at(impulse, torque, constraint.frame.arm_a, constraint.frame.arm_b, a, b);
}

float central_velocity(ManifoldFrame frame, Velocity a, Velocity b) {
    return normal_velocity(jacobian_at(frame.normal, frame.arm_a, frame.arm_b), a, b);
}

// The normal velocity at each point: that at the centre, plus what the relative spin adds.
vec4 normal_velocities(ManifoldFrame frame, ManifoldAnchors points, Velocity a, Velocity b) {
    vec3 spin = b.angular - a.angular;
    ManifoldAnchor anchors[4] = points.at;
    return vec4(central_velocity(frame, a, b)) + vec4(
        dot3(anchors[0].lever, spin), dot3(anchors[1].lever, spin), dot3(anchors[2].lever, spin),
        dot3(anchors[3].lever, spin));
}

vec4 normal_masses(ManifoldAnchors anchors) {
    return vec4(
        anchors.at[0].normal_mass, anchors.at[1].normal_mass, anchors.at[2].normal_mass, anchors.at[3].normal_mass);
}

// The points' problem, as the bodies move now. A point whose entry in `masses` is zero is left alone.
CoupledPoints coupled_points(
    Step tick, Softness softness, vec4 masses, ManifoldConstraint constraint, SolverBody a, SolverBody b
) {
    vec4 point_velocities = normal_velocities(constraint.frame, constraint.anchors, a.velocity, b.velocity);
    vec4 impulses = constraint.state.impulses.normal;
    CoupledPoints points = CoupledPoints(constraint.couplings, vec4(0.0), vec4(0.0), -impulses);
    for (int i = 0; i < 4; i++) {
        vec2 correction =
            normal_correction(
                tick, softness, masses[i], constraint.state.separations[i], point_velocities[i], impulses[i]);
        points.uncoupled[i] = correction.x;
        points.gains[i] = correction.y;
    }
    return points;
}

void add_impulses(vec4 changes, inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b) {
    apply_anchors(constraint.frame, constraint.anchors, changes, a, b);
    constraint.state.impulses.normal += changes;
}

// Solves a manifold's only point, which is its centre, as `iterate_points` would.
void solve_only_point(
    Step tick, Softness softness, float mass, inout ManifoldConstraint constraint, inout SolverBody a,
    inout SolverBody b
) {
    ManifoldFrame frame = constraint.frame;
    float impulse = constraint.state.impulses.normal.x;
    float velocity = central_velocity(frame, a.velocity, b.velocity);
    float separation = constraint.state.separations.x;
    float change = exact_max(normal_correction(tick, softness, mass, separation, velocity, impulse).x, -impulse);
    apply_at(frame.normal * change, vec3(0.0), frame.arm_a, frame.arm_b, a, b);
    constraint.state.impulses.normal.x += change;
}

// Solves the points' normal impulses, whose accumulated values stay at or above zero, and says whether that was a blow.
bool solve_anchors(
    Step tick, Softness softness, vec4 masses, inout ManifoldConstraint constraint, inout SolverBody a,
    inout SolverBody b, int most_points
) {
    if (most_points == 1) {
        solve_only_point(tick, softness, masses.x, constraint, a, b);
        return false;
    }
    vec4 changes =
        iterate_points(coupled_points(tick, softness, masses, constraint, a, b), vec4(0.0), MANIFOLD_ITERATIONS);
    add_impulses(changes, constraint, a, b);
    return sum_of(abs(changes)) > BLOW_SPEED * masses.x && masses.x > 0.0 && constraint.frame.count > 1u;
}

// This and `relax_manifold` say whether `finish_blow` must follow.
bool solve_manifold_biased(
    Step tick, inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b, int most_points
) {
    Softness softness = bias_softness(tick, a.inverse_masses, b.inverse_masses);
    return solve_anchors(tick, softness, normal_masses(constraint.anchors), constraint, a, b, most_points);
}

// Has the points that wait for a bounce give back their impulses, and returns the masses of the others.
vec4 release_waiting(Step tick, inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b) {
    vec4 point_velocities = normal_velocities(constraint.frame, constraint.anchors, a.velocity, b.velocity);
    vec4 impulses = constraint.state.impulses.normal;
    float excess = exact_max(sum_of(impulses) - constraint.state.load, 0.0);
    float share = exact_min(excess * reciprocal(sum_of(impulses)), 1.0);
    vec4 masses = normal_masses(constraint.anchors);
    vec4 changes = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        bool is_waiting = waits(
            tick, constraint.frame.normal, constraint.frame.arm_a, sum_of(impulses), constraint.state.load,
            point_velocities[i], constraint.state.separations[i], a.inverse_masses, b.inverse_masses);
        changes[i] = is_waiting ? -impulses[i] * share : 0.0;
        masses[i] = is_waiting ? 0.0 : masses[i];
    }
    add_impulses(changes, constraint, a, b);
    return masses;
}

// Friction about the normal. Each point can resist with its Coulomb limit times its distance from the centre.
void solve_twist(inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b) {
    vec3 normal = constraint.frame.normal;
    float limit = constraint.frame.friction * dot4(constraint.state.impulses.normal, constraint.radii);
    float spin = dot3(normal, b.velocity.angular - a.velocity.angular);
    float next = clamped(constraint.state.impulses.twist - constraint.frame.twist_mass * spin, -limit, limit);
    vec3 torque = normal * (next - constraint.state.impulses.twist);
    a.velocity.angular -= angular_response(a.inverse_masses, torque);
    b.velocity.angular += angular_response(b.inverse_masses, torque);
    constraint.state.impulses.twist = next;
}

// Counts the substep's normal impulse, and solves the friction that it allows.
void solve_manifold_friction(
    inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b, int most_points
) {
    float normal_impulse = total_of(constraint.state.impulses.normal, most_points);
    constraint.state.load = normal_impulse;
    constraint.state.total_impulse += normal_impulse;
    if (most_points > 1) {
        solve_twist(constraint, a, b);
    }
    solve_friction(
        slip_at(constraint.frame.arm_a, constraint.frame.arm_b, a.velocity, b.velocity),
        constraint.frame.normal, constraint.frame.arm_a, constraint.frame.arm_b, constraint.frame.tangent_mass,
        constraint.frame.friction * normal_impulse, constraint.state.impulses.friction, a, b);
}

// Updates the separations by the bodies' travel in this substep, then solves the normals rigidly, then friction.
bool relax_manifold(
    Step tick, inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b,
    Velocity travel_a, Velocity travel_b, int most_points
) {
    if (most_points > 1) {
        constraint.state.separations += normal_velocities(constraint.frame, constraint.anchors, travel_a, travel_b);
    } else {
        constraint.state.separations.x += central_velocity(constraint.frame, travel_a, travel_b);
    }
    if (rarely(rides(travel_b, b.inverse_masses))) {
        constraint.frame.arm_b += travel_a.linear - travel_b.linear;
    }
    vec4 masses = normal_masses(constraint.anchors);
    bool is_whole = true;
    if (rarely(constraint.frame.restitution > 0.0)) {
        masses = release_waiting(tick, constraint, a, b);
        is_whole = sum_of(normal_masses(constraint.anchors) - masses) == 0.0;
    }
    bool is_blow = solve_anchors(tick, rigid(), masses, constraint, a, b, most_points);
    solve_manifold_friction(constraint, a, b, most_points);
    return is_blow && is_whole;
}

// Solves in full the points of a manifold, if a pass has found it to take a blow. The overflow colour goes without.
void finish_blow(
    Step tick, bool is_blow, bool is_relaxing, inout ManifoldConstraint constraint, inout SolverBody a,
    inout SolverBody b
) {
    Softness softness = rigid();
    if (!is_relaxing) {
        softness = bias_softness(tick, a.inverse_masses, b.inverse_masses);
    }
    if (is_blow && is_relaxing) {
        // That friction answered to uneven points.
        ManifoldImpulses given = constraint.state.impulses;
        ManifoldFrame frame = constraint.frame;
        apply_at(-given.friction, frame.normal * -given.twist, frame.arm_a, frame.arm_b, a, b);
        constraint.state.impulses = ManifoldImpulses(given.normal, vec3(0.0), 0.0);
    }
    vec4 masses = normal_masses(constraint.anchors);
    if (is_blow) {
        add_impulses(solve_blow(coupled_points(tick, softness, masses, constraint, a, b)), constraint, a, b);
    }
    if (is_blow && is_relaxing) {
        constraint.state.total_impulse -= constraint.state.load;
        solve_manifold_friction(constraint, a, b, 4);
    }
}

// The stored impulses that warm start the next step. `old` is those that this step started from.
ManifoldImpulses stored_manifold_impulses(Step tick, ManifoldImpulses impulses, ManifoldImpulses old) {
    ManifoldImpulses kept = impulses;
    if (rarely(tick.impulse_carry > 0.0)) {
        kept = ManifoldImpulses(
            kept.normal + old.normal * tick.impulse_carry, kept.friction + old.friction * tick.impulse_carry,
            kept.twist + old.twist * tick.impulse_carry);
    }
    return ManifoldImpulses(
        vec4(storable_impulse3(kept.normal.xyz), storable_impulse(kept.normal.w)), storable_impulse3(kept.friction),
        storable_impulse(kept.twist));
}
