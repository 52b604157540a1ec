// The constraint of a manifold: a normal impulse at each of up to four anchors, and one friction impulse and one twist
// impulse at their centre. A missing point has no mass, and so no effect.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/collision/contact.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/solver/constraint.glsl"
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
    // The greatest of the points' restitution velocities.
    float bounce_velocity;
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

// The off-diagonal entries of the points' inverse effective mass: the normal velocity that a unit impulse at one point
// causes at another.
struct ManifoldCouplings {
    // The first point with each of the others.
    vec3 with_first;
    float unused_0;
    // Third with fourth, second with fourth, second with third.
    vec3 among_others;
    float unused_1;
};

struct ManifoldExtras {
    // Each point's distance from the centre in the tangent plane, which is its lever against twisting.
    vec4 radii;
    // The normal velocity that restitution must reach at each point, or zero.
    vec4 bounce_velocities;
};

struct ManifoldSolverState {
    ManifoldImpulses impulses;
    vec4 separations;
    // The normal impulses summed over the points, the step's substeps and its restitution.
    float total_impulse;
    float unused_0;
    float unused_1;
    float unused_2;
};

struct ManifoldConstraint {
    ManifoldFrame frame;
    ManifoldAnchors anchors;
    ManifoldCouplings couplings;
    ManifoldExtras extras;
    ManifoldSolverState state;
};

Jacobian anchor_jacobian(ManifoldFrame frame, ManifoldAnchor anchor) {
    return Jacobian(
        frame.normal, cross3(frame.arm_a, frame.normal) + anchor.lever,
        cross3(frame.arm_b, frame.normal) + anchor.lever);
}

// Builds a manifold's constraint. The bodies' velocities are the coasting ones, and matter only to a contact with
// restitution or a time of impact.
ManifoldConstraint prepare_manifold(
    Step tick, Contact contact, Manifold manifold, WorldCollider start_a, WorldCollider start_b,
    SolverBody a, SolverBody b
) {
    float toi_seconds = toi_of(contact) * tick.dt;
    WorldCollider collider_a = collider_after(start_a, a.velocity, toi_seconds);
    WorldCollider collider_b = collider_after(start_b, b.velocity, toi_seconds);
    uint count = point_count(manifold.origin);
    Axes axes = axes_of(manifold.origin.frame);
    vec3 normal = from_axes(axes, manifold.origin.normal);
    vec4 separations = manifold_separations(manifold.origin, manifold.points, relative_pose(collider_a, collider_b));
    vec3 local_center = manifold_center(manifold, separations);
    vec3 center = from_axes(axes, local_center);
    vec3 arm_a = collider_a.arm + center;
    vec3 arm_b = collider_b.arm + (from_axes(axes, manifold.origin.position) + center);
    float inverse_twist_mass =
        dot3(normal, angular_response(a.inverse_masses, normal) + angular_response(b.inverse_masses, normal));

    ManifoldConstraint constraint;
    constraint.frame = ManifoldFrame(
        normal, contact.body_a, arm_a, contact.body_b, arm_b, contact.friction,
        tangent_mass(normal, arm_a, arm_b, a.inverse_masses, b.inverse_masses), reciprocal(inverse_twist_mass), 0.0,
        count);
    constraint.state = ManifoldSolverState(
        ManifoldImpulses(
            vec4(0.0), flattened(manifold.impulses.friction, normal) * tick.warm_start_scale,
            manifold.impulses.twist * tick.warm_start_scale),
        separations, 0.0, 0.0, 0.0, 0.0);
    Jacobian rows[4];
    for (int i = 0; i < 4; i++) {
        vec3 offset = from_axes(axes, manifold.points.at[i].position - local_center);
        ManifoldAnchor anchor = ManifoldAnchor(cross3(offset, normal), 0.0);
        Jacobian along = anchor_jacobian(constraint.frame, anchor);
        rows[i] = along;
        float k = inverse_effective_mass(along, along, a.inverse_masses, b.inverse_masses);
        float mass = effective_mass(k, a.inverse_masses, b.inverse_masses);
        anchor.normal_mass = uint(i) < count ? mass : 0.0;
        bool has_mass = anchor.normal_mass > 0.0;
        constraint.anchors.at[i] = anchor;
        if (toi_seconds > 0.0) {
            constraint.state.separations[i] -= normal_velocity(along, a.velocity, b.velocity) * toi_seconds;
        }
        constraint.extras.radii[i] = length3(anchor.lever);
        constraint.extras.bounce_velocities[i] =
            has_mass ? restitution_velocity(along, restitution_of(contact), a.velocity, b.velocity) : 0.0;
        constraint.frame.bounce_velocity =
            exact_max(constraint.frame.bounce_velocity, constraint.extras.bounce_velocities[i]);
        constraint.state.impulses.normal[i] = has_mass ? manifold.impulses.normal[i] * tick.warm_start_scale : 0.0;
    }
    for (int i = 0; i < 3; i++) {
        constraint.couplings.with_first[i] = inverse_effective_mass(
            rows[i + 1], rows[0], a.inverse_masses, b.inverse_masses);
    }
    constraint.couplings.among_others = vec3(
        inverse_effective_mass(rows[2], rows[3], a.inverse_masses, b.inverse_masses),
        inverse_effective_mass(rows[1], rows[3], a.inverse_masses, b.inverse_masses),
        inverse_effective_mass(rows[1], rows[2], a.inverse_masses, b.inverse_masses));
    return constraint;
}

// The angular impulse about the manifold's centre of a normal impulse at each point.
vec3 anchor_torque(ManifoldAnchors anchors, vec4 impulses) {
    return (anchors.at[0].lever * impulses.x + anchors.at[1].lever * impulses.y)
        + (anchors.at[2].lever * impulses.z + anchors.at[3].lever * impulses.w);
}

// Applies an impulse along the normal at each point.
void apply_anchors(ManifoldConstraint constraint, vec4 impulses, inout SolverBody a, inout SolverBody b) {
    vec3 impulse = constraint.frame.normal * sum_of(impulses);
    apply_at(
        impulse, anchor_torque(constraint.anchors, impulses), constraint.frame.arm_a, constraint.frame.arm_b, a, b);
}

void warm_start_manifold(ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b) {
    ManifoldImpulses impulses = constraint.state.impulses;
    vec3 impulse = constraint.frame.normal * sum_of(impulses.normal) + impulses.friction;
    vec3 torque = anchor_torque(constraint.anchors, impulses.normal) + constraint.frame.normal * impulses.twist;
    apply_at(impulse, torque, constraint.frame.arm_a, constraint.frame.arm_b, a, b);
}

// The normal velocity at each point: that at the centre, plus what the relative spin adds.
vec4 normal_velocities(ManifoldConstraint constraint, Velocity a, Velocity b) {
    vec3 spin = b.angular - a.angular;
    ManifoldAnchor anchors[4] = constraint.anchors.at;
    Jacobian at_center = jacobian_at(constraint.frame.normal, constraint.frame.arm_a, constraint.frame.arm_b);
    return vec4(normal_velocity(at_center, a, b)) + vec4(
        dot3(anchors[0].lever, spin), dot3(anchors[1].lever, spin), dot3(anchors[2].lever, spin),
        dot3(anchors[3].lever, spin));
}

// The changes to the four normal impulses, by projected Gauss-Seidel among the points alone, which costs far less than
// going through the bodies for each.
//
// `uncoupled` is each point's change if it were the only one. A change dP_j at another point adds K_ij dP_j to the
// normal velocity at point i, where K is the couplings, and each unit of that velocity lowers the change at i by its
// gain. An iteration therefore sets, for each point in turn,
//
//   dP_i = max(uncoupled_i - gain_i (sum of K_ij dP_j over j != i), least_i).
vec4 solve_coupled_points(ManifoldCouplings couplings, vec4 uncoupled, vec4 gains, vec4 least, int iterations) {
    vec3 first = couplings.with_first;
    vec3 others = couplings.among_others;
    vec4 changes = vec4(0.0);
    for (int iteration = 0; iteration < iterations; iteration++) {
        changes.x = exact_max(uncoupled.x - gains.x * dot3(first, changes.yzw), least.x);
        changes.y = exact_max(uncoupled.y - gains.y * dot3(vec3(others.zy, first.x), changes.zwx), least.y);
        changes.z = exact_max(uncoupled.z - gains.z * dot3(vec3(others.x, first.y, others.z), changes.wxy), least.z);
        changes.w = exact_max(uncoupled.w - gains.w * dot3(vec3(first.z, others.yx), changes.xyz), least.w);
    }
    return changes;
}

// Solves the points' normal impulses, whose accumulated values stay at or above zero.
void solve_anchors(
    Step tick, Softness softness, inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b
) {
    vec4 point_velocities = normal_velocities(constraint, a.velocity, b.velocity);
    vec4 impulses = constraint.state.impulses.normal;
    vec4 uncoupled = vec4(0.0);
    vec4 gains = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 correction = normal_correction(
            tick, softness, constraint.anchors.at[i].normal_mass, constraint.state.separations[i], point_velocities[i],
            impulses[i]);
        uncoupled[i] = correction.x;
        gains[i] = correction.y;
    }
    vec4 changes = solve_coupled_points(constraint.couplings, uncoupled, gains, -impulses, MANIFOLD_ITERATIONS);
    apply_anchors(constraint, changes, a, b);
    constraint.state.impulses.normal = impulses + changes;
}

void solve_manifold_biased(Step tick, inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b) {
    solve_anchors(
        tick, bias_softness(tick, constraint.frame.bounce_velocity, a.inverse_masses, b.inverse_masses),
        constraint, a, b);
}

// Friction about the normal. Each point can resist with its Coulomb limit times its distance from the centre.
void solve_twist(inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b) {
    vec3 normal = constraint.frame.normal;
    float limit = constraint.frame.friction * dot4(constraint.state.impulses.normal, constraint.extras.radii);
    float spin = dot3(normal, b.velocity.angular - a.velocity.angular);
    float next = clamped(constraint.state.impulses.twist - constraint.frame.twist_mass * spin, -limit, limit);
    vec3 torque = normal * (next - constraint.state.impulses.twist);
    a.velocity.angular -= angular_response(a.inverse_masses, torque);
    b.velocity.angular += angular_response(b.inverse_masses, torque);
    constraint.state.impulses.twist = next;
}

// Updates the separations by the bodies' travel in this substep, then solves the normals rigidly, then friction.
void relax_manifold(
    Step tick, inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b,
    Velocity travel_a, Velocity travel_b
) {
    constraint.state.separations += normal_velocities(constraint, travel_a, travel_b);
    solve_anchors(tick, rigid(), constraint, a, b);
    float normal_impulse = sum_of(constraint.state.impulses.normal);
    constraint.state.total_impulse += normal_impulse;
    solve_twist(constraint, a, b);
    solve_friction(
        constraint.frame.normal, constraint.frame.arm_a, constraint.frame.arm_b, constraint.frame.tangent_mass,
        constraint.frame.friction * normal_impulse, constraint.state.impulses.friction, a, b);
}

// Raises the points' normal velocities to those of restitution, if the contact has pushed in this step.
void apply_manifold_restitution(inout ManifoldConstraint constraint, inout SolverBody a, inout SolverBody b) {
    if (constraint.frame.bounce_velocity > 0.0 && constraint.state.total_impulse > TINY_IMPULSE) {
        vec4 gains = vec4(0.0);
        for (int i = 0; i < 4; i++) {
            // A point that is still speculative has nothing to bounce off.
            bool bounces =
                constraint.extras.bounce_velocities[i] > 0.0
                && constraint.state.separations[i] < 0.1 * SPECULATIVE_DISTANCE;
            gains[i] = bounces ? constraint.anchors.at[i].normal_mass : 0.0;
        }
        vec4 uncoupled =
            gains * (constraint.extras.bounce_velocities - normal_velocities(constraint, a.velocity, b.velocity));
        vec4 impulses = solve_coupled_points(constraint.couplings, uncoupled, gains, vec4(0.0), RESTITUTION_ITERATIONS);
        apply_anchors(constraint, impulses, a, b);
        constraint.state.total_impulse += sum_of(impulses);
    }
}

// The stored impulses that warm start the next step.
ManifoldImpulses stored_manifold_impulses(ManifoldSolverState state) {
    ManifoldImpulses impulses = state.impulses;
    return ManifoldImpulses(
        vec4(storable_impulse3(impulses.normal.xyz), storable_impulse(impulses.normal.w)),
        storable_impulse3(impulses.friction), storable_impulse(impulses.twist));
}

float least_separation(ManifoldSolverState state, uint count) {
    float least = HUGE;
    for (int i = 0; i < 4; i++) {
        least = uint(i) < count ? exact_min(least, state.separations[i]) : least;
    }
    return flush_to_zero(least, TINY);
}
