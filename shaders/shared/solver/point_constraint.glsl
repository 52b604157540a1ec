// The constraint of a one-point contact. It is stored in parts, so that a pass moves only what it needs.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/collision/contact.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/collider.glsl"
#include "shared/solver/constraint.glsl"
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
    // The normal velocity that restitution must reach, or zero.
    float bounce_velocity;
};

struct PointNormalImpulse {
    float impulse;
    float separation;
    // The normal impulse summed over the step's substeps and its restitution.
    float total_impulse;
    float unused;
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

// Builds a one-point contact's constraint. The bodies' velocities are the coasting ones, and matter only to a contact
// with restitution or a time of impact.
PointConstraint prepare_point(
    Step tick, Contact contact, PointManifold manifold, WorldCollider start_a, WorldCollider start_b,
    SolverBody a, SolverBody b
) {
    float toi_seconds = toi_of(contact) * tick.dt;
    WorldCollider collider_a = collider_after(start_a, a.velocity, toi_seconds);
    WorldCollider collider_b = collider_after(start_b, b.velocity, toi_seconds);
    vec3 normal = manifold.normal;
    vec3 offset = sphere_contact_offset(collider_a, manifold);
    vec3 arm_a = collider_a.arm + offset;
    vec3 arm_b = collider_b.arm + ((collider_a.position - collider_b.position) + offset);
    Jacobian along = jacobian_at(normal, arm_a, arm_b);
    float k = inverse_effective_mass(along, along, a.inverse_masses, b.inverse_masses);
    float mass = effective_mass(k, a.inverse_masses, b.inverse_masses);
    float separation = manifold.separation;
    if (toi_seconds > 0.0) {
        separation -= normal_velocity(along, a.velocity, b.velocity) * toi_seconds;
    }
    float warm_start_scale = mass > 0.0 ? tick.warm_start_scale : 0.0;
    return PointConstraint(
        PointAxis(normal, mass, contact.body_a, contact.body_b, contact.friction, 0u),
        PointArms(
            arm_a, tangent_mass(normal, arm_a, arm_b, a.inverse_masses, b.inverse_masses), arm_b,
            restitution_velocity(along, restitution_of(contact), a.velocity, b.velocity)),
        PointNormalImpulse(manifold.normal_impulse * warm_start_scale, separation, 0.0, 0.0),
        PointFriction(flattened(manifold.friction_impulse, normal) * warm_start_scale, 0.0));
}

void warm_start_point(PointConstraint constraint, inout SolverBody a, inout SolverBody b) {
    vec3 impulse = constraint.axis.normal * constraint.normal.impulse + constraint.friction.impulse;
    apply_at(impulse, vec3(0.0), constraint.arms.a, constraint.arms.b, a, b);
}

// One iteration on the normal impulse, whose accumulated value stays at or above zero.
void solve_normal(
    Step tick, Softness softness, inout PointConstraint constraint, inout SolverBody a, inout SolverBody b
) {
    Jacobian along = point_jacobian(constraint);
    float velocity = normal_velocity(along, a.velocity, b.velocity);
    vec2 correction = normal_correction(
        tick, softness, constraint.axis.normal_mass, constraint.normal.separation, velocity, constraint.normal.impulse);
    float change = exact_max(correction.x, -constraint.normal.impulse);
    apply_along(along, change, a, b);
    constraint.normal.impulse += change;
}

void solve_point_biased(Step tick, inout PointConstraint constraint, inout SolverBody a, inout SolverBody b) {
    solve_normal(
        tick, bias_softness(tick, constraint.arms.bounce_velocity, a.inverse_masses, b.inverse_masses),
        constraint, a, b);
}

// Updates the separation by the bodies' travel in this substep, then solves the normal rigidly, then friction.
void relax_point(
    Step tick, inout PointConstraint constraint, inout SolverBody a, inout SolverBody b,
    Velocity travel_a, Velocity travel_b
) {
    constraint.normal.separation += normal_velocity(point_jacobian(constraint), travel_a, travel_b);
    solve_normal(tick, rigid(), constraint, a, b);
    constraint.normal.total_impulse += constraint.normal.impulse;
    solve_friction(
        constraint.axis.normal, constraint.arms.a, constraint.arms.b, constraint.arms.tangent_mass,
        constraint.axis.friction * constraint.normal.impulse, constraint.friction.impulse, a, b);
}

// Raises the normal velocity to that of restitution, if the contact has pushed in this step.
void apply_point_restitution(inout PointConstraint constraint, inout SolverBody a, inout SolverBody b) {
    Jacobian along = point_jacobian(constraint);
    float velocity = normal_velocity(along, a.velocity, b.velocity);
    float unclamped = constraint.axis.normal_mass * (constraint.arms.bounce_velocity - velocity);
    bool bounces = constraint.arms.bounce_velocity > 0.0 && constraint.normal.total_impulse > TINY_IMPULSE;
    float impulse = bounces ? exact_max(unclamped, 0.0) : 0.0;
    apply_along(along, impulse, a, b);
    constraint.normal.total_impulse += impulse;
}

// The manifold, with its stored impulses, that the next step starts from.
PointManifold stored_point(PointConstraint constraint) {
    return PointManifold(
        constraint.axis.normal, flush_to_zero(constraint.normal.separation, TINY),
        storable_impulse3(constraint.friction.impulse), storable_impulse(constraint.normal.impulse));
}
