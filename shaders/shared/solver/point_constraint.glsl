// The constraint of a one-point contact.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/collision/contact.glsl"
#include "shared/collision/curves.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/collider.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/solver/rolling.glsl"
#include "shared/step/step.glsl"

struct PointAxis {
    vec3 normal;
    float normal_mass;
    uint body_a;
    uint body_b;
    float friction;
    uint unused;
};

// The anchors: from each body's centre of mass to the point.
struct PointArms {
    vec3 a;
    float tangent_mass;
    vec3 b;
    float restitution;
};

struct PointNormalImpulse {
    float impulse;
    float separation;
    // The normal impulse summed over the step's substeps and its impacts.
    float total_impulse;
    // `impulse` as the substep found it.
    float load;
};

struct PointFriction {
    vec3 impulse;
    float unused;
};

struct PointConstraint {
    PointAxis axis;
    PointArms arms;
    PointNormalImpulse normal;
    PointFriction friction;
};

Jacobian point_jacobian(PointConstraint constraint) {
    return jacobian_at(constraint.axis.normal, constraint.arms.a, constraint.arms.b);
}

// Where a one-point contact acts, if nothing rocks, rides or glides on it.
ContactArms plain_arms(PointManifold manifold, WorldCollider a, WorldCollider b) {
    vec3 point = sphere_contact_offset(a, manifold);
    return ContactArms(manifold.normal, a.arm + point, b.arm + ((a.position - b.position) + point), 0.0);
}

PointConstraint point_constraint_at(
    Step tick, Contact contact, PointManifold manifold, ContactArms arms, SolverBody a, SolverBody b
) {
    Jacobian along = jacobian_at(arms.normal, arms.a, arms.b);
    float k = inverse_effective_mass(along, along, a.inverse_masses, b.inverse_masses);
    float mass = has_bits(contact.bits, CONTACT_BURIED) ? 0.0 : effective_mass(k, a.inverse_masses, b.inverse_masses);
    float warm_start_scale = mass > 0.0 ? tick.warm_start_scale : 0.0;
    float impulse = manifold.normal_impulse * warm_start_scale;
    return PointConstraint(
        PointAxis(arms.normal, mass, contact.body_a, contact.body_b, contact.friction, 0u),
        PointArms(
            arms.a, tangent_mass(arms.normal, arms.a, arms.b, a.inverse_masses, b.inverse_masses), arms.b,
            solved_restitution(contact)),
        PointNormalImpulse(impulse, manifold.separation + arms.lift, 0.0, impulse),
        PointFriction(flattened(manifold.friction_impulse, arms.normal) * warm_start_scale, 0.0));
}

// A lone ball neither rocks nor rides: it rolls.
bool may_ride(WorldCollider ball, SolverBody body) {
    return body.inverse_masses.locks != 0u || squared_length(ball.arm) > TINY;
}

// Whether a contact needs more than its `plain_arms`.
bool needs_arms(
    Contact contact, PointManifold manifold, WorldCollider ball, WorldCollider other, SolverBody a, SolverBody b
) {
    bool is_lone_ball = is_sphere(other) && squared_length(other.arm) <= TINY;
    bool may_other_rock = b.inverse_masses.inverse_mass > 0.0 && !is_lone_ball;
    return may_ride(ball, a) || may_other_rock || has_new_overlap(contact, manifold.separation, a, b);
}

// Builds a one-point contact's constraint. The bodies' velocities are the coasting ones.
PointConstraint prepare_point(
    Step tick, Contact contact, PointManifold manifold, WorldCollider start_a, WorldCollider start_b,
    SolverBody a, SolverBody b
) {
    float toi_seconds = toi_of(contact) * tick.dt;
    WorldCollider collider_a = collider_after(start_a, a.velocity, toi_seconds);
    WorldCollider collider_b = collider_after(start_b, b.velocity, toi_seconds);
    ContactArms arms = plain_arms(manifold, collider_a, collider_b);
    if (needs_arms(contact, manifold, collider_a, collider_b, a, b)) {
        vec3 point = sphere_contact_offset(collider_a, manifold);
        vec3 between = collider_a.position - collider_b.position;
        arms = contact_arms(
            tick, contact, manifold.separation, ContactSide(collider_a, point, manifold.normal),
            ContactSide(collider_b, between + point, -manifold.normal), a, b);
        if (rarely(may_ride(collider_a, a))) {
            arms.b += riding_lead(tick, manifold.normal, (collider_b.arm + between) - collider_a.arm, 0.0, a, b);
        }
    }
    PointConstraint constraint = point_constraint_at(tick, contact, manifold, arms, a, b);
    if (toi_seconds > 0.0) {
        constraint.normal.separation -=
            normal_velocity(point_jacobian(constraint), a.velocity, b.velocity) * toi_seconds;
    }
    return constraint;
}

void warm_start_point(PointConstraint constraint, inout SolverBody a, inout SolverBody b) {
    vec3 impulse = constraint.axis.normal * constraint.normal.impulse + constraint.friction.impulse;
    apply_at(impulse, vec3(0.0), constraint.arms.a, constraint.arms.b, a, b);
}

// One iteration on the normal impulse, whose accumulated value stays at or above zero.
void solve_normal(
    Step tick, Softness softness, float mass, inout PointConstraint constraint, inout SolverBody a, inout SolverBody b
) {
    Jacobian along = point_jacobian(constraint);
    float velocity = normal_velocity(along, a.velocity, b.velocity);
    vec2 correction = normal_correction(
        tick, softness, mass, constraint.normal.separation, velocity, constraint.normal.impulse);
    float change = exact_max(correction.x, -constraint.normal.impulse);
    apply_along(along, change, a, b);
    constraint.normal.impulse += change;
}

void solve_point_biased(Step tick, inout PointConstraint constraint, inout SolverBody a, inout SolverBody b) {
    solve_normal(
        tick, bias_softness(tick, a.inverse_masses, b.inverse_masses), constraint.axis.normal_mass, constraint, a, b);
}

// Updates the separation by the bodies' travel in this substep, then solves the normal rigidly, then friction.
void relax_point(
    Step tick, inout PointConstraint constraint, inout SolverBody a, inout SolverBody b,
    Velocity travel_a, Velocity travel_b
) {
    constraint.normal.separation += normal_velocity(point_jacobian(constraint), travel_a, travel_b);
    if (rarely(rides(travel_b, b.inverse_masses))) {
        constraint.arms.b += travel_a.linear - travel_b.linear;
    }
    float mass = constraint.axis.normal_mass;
    if (rarely(constraint.arms.restitution > 0.0)) {
        Jacobian along = point_jacobian(constraint);
        float excess = exact_max(constraint.normal.impulse - constraint.normal.load, 0.0);
        if (waits(
                tick, constraint.axis.normal, constraint.arms.a, constraint.normal.impulse, constraint.normal.load,
                normal_velocity(along, a.velocity, b.velocity), constraint.normal.separation, a.inverse_masses,
                b.inverse_masses)) {
            apply_along(along, -excess, a, b);
            constraint.normal.impulse -= excess;
            mass = 0.0;
        }
    }
    solve_normal(tick, rigid(), mass, constraint, a, b);
    constraint.normal.load = constraint.normal.impulse;
    constraint.normal.total_impulse += constraint.normal.impulse;
    solve_friction(
        slip_at(constraint.arms.a, constraint.arms.b, a.velocity, b.velocity),
        constraint.axis.normal, constraint.arms.a, constraint.arms.b, constraint.arms.tangent_mass,
        constraint.axis.friction * constraint.normal.impulse, constraint.friction.impulse, a, b);
}

// The manifold, with its stored impulses, that the next step starts from. `old` is the one that this step started from.
PointManifold stored_point(Step tick, PointConstraint constraint, PointManifold old) {
    return PointManifold(
        constraint.axis.normal, flush_to_zero(constraint.normal.separation, TINY),
        storable_impulse3(constraint.friction.impulse + old.friction_impulse * tick.impulse_carry),
        storable_impulse(constraint.normal.impulse + old.normal_impulse * tick.impulse_carry));
}
