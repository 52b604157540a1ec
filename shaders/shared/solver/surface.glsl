// Conveyors and rolling resistance. A contact that has either gets a SurfaceConstraint beside its own, so the others
// carry nothing for them. It takes over the contact's friction, by its tangent mass, and is solved right after it.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/collision/contact.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/material.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/solver/manifold_constraint.glsl"
#include "shared/solver/point_constraint.glsl"

// All zeros for a contact that needs none.
struct SurfaceConstraint {
    // The velocity of b's surface against a's, beyond that of their bodies.
    vec3 drift;
    float tangent_mass;
    // The accumulated angular impulse on b, and its limit for a unit of normal impulse.
    vec3 torque;
    float rolling_resistance;
};

// What friction needs of a contact of either type.
struct FrictionState {
    ManifoldFrame frame;
    vec3 impulse;
    float normal_impulse;
};

ManifoldFrame point_frame(PointAxis axis, PointArms arms) {
    return ManifoldFrame(
        axis.normal, axis.body_a, arms.a, axis.body_b, arms.b, axis.friction, arms.tangent_mass, 0.0, arms.restitution,
        1u);
}

FrictionState point_friction(PointConstraint constraint) {
    return FrictionState(
        point_frame(constraint.axis, constraint.arms), constraint.friction.impulse, constraint.normal.load);
}

FrictionState manifold_friction(ManifoldFrame frame, ManifoldSolverState state) {
    return FrictionState(frame, state.impulses.friction, state.load);
}

bool has_surface(SurfaceConstraint surface) { return surface.tangent_mass > 0.0; }

// Builds a contact's SurfaceConstraint, and takes the tangent mass from `contact` if it needs one.
//
// No torque is stored between steps. What can roll is warm started with the one that balances its friction, which is
// all of it for a ball that stands on a slope.
SurfaceConstraint prepare_surface(
    inout FrictionState contact, vec4 rotation_a, ColliderMaterial a, vec4 rotation_b, ColliderMaterial b
) {
    ManifoldFrame frame = contact.frame;
    vec3 drift = rotate(rotation_b, b.surface_velocity) - rotate(rotation_a, a.surface_velocity);
    drift = flush_to_zero3(flattened(drift, frame.normal), TINY);
    float resistance = exact_max(a.rolling_resistance, b.rolling_resistance);
    SurfaceConstraint surface;
    if (frame.tangent_mass > 0.0 && resistance + max_component(abs(drift)) > 0.0) {
        vec3 balancing = flush_to_zero3(cross3(contact.impulse, frame.arm_a), TINY_IMPULSE);
        vec3 torque = frame.count <= 2u ? shortened(balancing, resistance * contact.normal_impulse) : vec3(0.0);
        surface = SurfaceConstraint(drift, frame.tangent_mass, flush_to_zero3(torque, TINY_IMPULSE), resistance);
        contact.frame.tangent_mass = 0.0;
    }
    return surface;
}

void apply_torque(vec3 torque, inout SolverBody a, inout SolverBody b) {
    a.velocity.angular -= angular_response(a.inverse_masses, torque);
    b.velocity.angular += angular_response(b.inverse_masses, torque);
}

void warm_start_surface(SurfaceConstraint surface, inout SolverBody a, inout SolverBody b) {
    apply_torque(surface.torque, a, b);
}

// One effective inertia for every axis, so that no impulse overshoots. No eigenvalue of the inverse inertias' sum
// exceeds its largest absolute row sum (Gershgorin).
float rolling_mass(InverseMasses a, InverseMasses b) {
    vec3 across = abs(a.off_diagonal + b.off_diagonal);
    return reciprocal(max_component(a.diagonal + b.diagonal + across.yzx + across.zxy));
}

// Follows the contact's relaxing pass. Friction undoes most of what a torque does to a ball's spin, so the two take
// several turns.
void solve_surface(
    inout FrictionState contact, inout SurfaceConstraint surface, inout SolverBody a, inout SolverBody b
) {
    ManifoldFrame frame = contact.frame;
    float mass = rolling_mass(a.inverse_masses, b.inverse_masses);
    for (int i = 0; i < ROLLING_ITERATIONS; i++) {
        if (surface.rolling_resistance > 0.0) {
            vec3 wanted = surface.torque - (b.velocity.angular - a.velocity.angular) * mass;
            vec3 torque = shortened(storable_impulse3(wanted), surface.rolling_resistance * contact.normal_impulse);
            apply_torque(torque - surface.torque, a, b);
            surface.torque = torque;
        }
        if (surface.rolling_resistance > 0.0 || (i == 0 && has_surface(surface))) {
            solve_friction(
                slip_at(frame.arm_a, frame.arm_b, a.velocity, b.velocity) + surface.drift, frame.normal, frame.arm_a,
                frame.arm_b, surface.tangent_mass, frame.friction * contact.normal_impulse, contact.impulse, a, b);
        }
    }
}
