// Buoyancy and drag. Each pair of a water collider and a solid one adds to its body's sums, in fixed point and so in
// any order, and those then act through the step as a force does.
//
// A force that is held for a step lags behind its body, and would pump up its bobbing. So it is found where the body
// will be a little after the middle of the step. A body that is too light or too thin for even that, or has too much
// drag, would overshoot. So each pair also adds its responsiveness: dt^2 times its stiffness plus dt times its
// drag, for each unit of mass or inertia. Where the sum exceeds one, the body's acceleration is divided by it, which
// leaves it floating at the same depth.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/collision/pair.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/material.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/shape/submerged.glsl"
#include "shared/step/step.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

// Responsiveness is summed in whole units of this many to one, and a pair gives no more than the most.
const float RESPONSIVENESS_UNITS = 4096.0;
const float MAX_RESPONSIVENESS = 256.0;
// The most times its own mass that a body is taken to displace with one collider.
const float MAX_DISPLACEMENT = 1e6;
// Cosine. A face of the water that looks up as nearly as this is its surface.
const float LEVEL_FACE = 0.999;

// What water does to a body in a step, or one pair's part of that.
struct WaterEffect {
    Velocity change;
    // Of its translation and of its rotation. The first is not zero if the body is wet at all.
    uvec2 responsiveness;
};

bool is_water(uint slot) { return has_bits(collider_filters[slot].flags, COLLIDER_WATER); }

// The collider of a pair that water may act on in this step, or NONE.
uint floater_of(Pair pair) {
    if (!is_sensing(pair) || !(is_water(pair.a) || is_water(pair.b))) {
        return NONE;
    }
    uint slot = is_water(pair.a) ? pair.b : pair.a;
    return is_awake_dynamic(poses[colliders[slot].body]) ? slot : NONE;
}

// The body that a sensor's pair wakes on the side of `slot`, or NONE. Water that moves or is edited wakes all that is
// near it. A pair that `has_ended` wakes what floats, if its sensor is water or may have been.
uint woken_by_water(uint slot, uint sensor, bool has_ended) {
    if (aabb_changes[slot] == AABB_RESET || next_fat_aabbs[slot].kind != BODY_DYNAMIC) {
        return NONE;
    }
    uint body = next_fat_aabbs[slot].body;
    bool wakes = has_ended
        ? has_bits(poses[body].status, STATUS_FLOATING) && (aabb_changes[sensor] == AABB_RESET || is_water(sensor))
        : has_bits(activities[sensor], ACTIVITY_AWAKE) && is_water(sensor);
    return wakes ? body : NONE;
}

// The share of a collider's width that lies behind one face of the water, whose plane is in the water's frame.
float share_behind(WorldCollider own, WorldCollider water, vec4 plane, vec3 up) {
    vec3 outward = rotate(water.rotation, plane.xyz);
    float room = plane.w - dot3(outward, own.position - water.position);
    if (dot3(outward, up) > LEVEL_FACE || room >= outer_radius(own)) {
        return 1.0;
    }
    vec3 local = unrotate(own.rotation, outward);
    float behind = local_reach(own, -local);
    return clamped((room + behind) * reciprocal(behind + local_reach(own, local)), 0.0, 1.0);
}

// The face of a hull, other than its surface, that a point lies farthest beyond. All is in the hull's frame.
vec4 nearest_bank(uint shape, vec3 point, vec3 up) {
    uvec4 header = geometry[geometry_of(shape)];
    vec4 bank = vec4(up, 0.0);
    float farthest = -HUGE;
    for (uint face = 0u; face < header.y; face++) {
        vec4 plane = geometry_vector(geometry_of(shape) + 1u + header.x + 2u * face);
        float beyond = dot3(plane.xyz, point) - plane.w;
        if (dot3(plane.xyz, up) <= LEVEL_FACE && beyond > farthest) {
            bank = plane;
            farthest = beyond;
        }
    }
    return bank;
}

// Roughly the share of a collider that lies within the water's sides and bottom. The shares of boxes of water that lie
// flush add up to one.
float share_within(WorldCollider own, WorldCollider water, vec3 up) {
    vec3 center = unrotate(water.rotation, own.position - water.position);
    float share = 1.0;
    if (water.shape != SHAPE_CUBOID) {
        vec3 outward = radial_direction(center, TINY);
        vec4 bank = vec4(outward, water.half_extents.x);
        if (shape_of(water.shape) == SHAPE_HULL) {
            bank = nearest_bank(water.shape, center, unrotate(water.rotation, up));
        } else if (water.shape != SHAPE_CYLINDER) {
            vec3 core = vec3(0.0, clamped(center.y, -water.half_extents.y, water.half_extents.y), 0.0);
            outward = squared_length(center - core) > TINY ? unit_or_zero(center - core) : outward;
            bank = vec4(outward, dot3(outward, core) + water.radius);
        }
        share = share_behind(own, water, bank, up);
    }
    int flat_faces = water.shape == SHAPE_CUBOID ? 6 : water.shape == SHAPE_CYLINDER ? 2 : 0;
    vec3 axis = vec3(0.0, 1.0, 0.0);
    for (int face = 0; face < flat_faces; face++) {
        share *= share_behind(own, water, vec4(axis, dot3(abs(axis), water.half_extents)), up);
        share = flush_to_zero(share, 1e-6);
        axis = face % 2 == 0 ? -axis : -axis.zxy;
    }
    return share;
}

// The spin about a lever that an angular impulse along it causes, times its length.
float turning_response(InverseMasses inverse_masses, vec3 lever) {
    return dot3(lever, angular_response(inverse_masses, lever));
}

// The water that a collider displaces, as its body feels it.
struct Displacement {
    // As a multiple of the body's mass.
    float ratio;
    // From the body's centre of mass to the centre of buoyancy, and that's depth.
    vec3 arm;
    float depth;
    // The collider's axes, each as long as the standard deviation of its volume along it.
    Axes spread;
};

// `flow` is the water's velocity at the centre of buoyancy, and `pull` the strength of gravity.
WaterEffect effect_of(
    Step tick, Displacement displaced, vec3 up, float pull, float drag, Velocity flow, Velocity velocity,
    InverseMasses for_unit_mass
) {
    vec3 slip = flow.linear - at_arm(velocity, displaced.arm);
    vec3 spin = flow.angular - velocity.angular;
    float damping = drag * displaced.ratio * tick.dt;
    vec3 linear = up * (pull * displaced.ratio * tick.dt) + slip * damping;
    vec3 moment = cross3(displaced.arm, linear);
    // The lift would be gone at about twice the depth of its centre.
    float stiffness = pull * displaced.ratio * tick.dt * tick.dt * reciprocal(exact_max(2.0 * displaced.depth, 1e-6));
    float angular_responsiveness = stiffness * turning_response(for_unit_mass, cross3(displaced.arm, up));
    vec3 spreads[3] = vec3[3](displaced.spread.x, displaced.spread.y, displaced.spread.z);
    for (int i = 0; i < 3; i++) {
        vec3 axis = unit_or_zero(spreads[i]);
        float gyration = squared_length(spreads[(i + 1) % 3]) + squared_length(spreads[(i + 2) % 3]);
        moment += axis * (dot3(axis, spin) * gyration * damping);
        angular_responsiveness += stiffness * turning_response(for_unit_mass, cross3(spreads[i], up))
            + damping * (gyration * turning_response(for_unit_mass, axis)
                + turning_response(for_unit_mass, cross3(displaced.arm, axis)));
    }
    vec2 responsiveness = flush_to_zero3(vec3(stiffness + damping, angular_responsiveness, 0.0), TINY).xy;
    linear *= exact_min(MAX_RESPONSIVENESS * reciprocal(clamped(responsiveness.x, 1.0, HUGE)), 1.0);
    moment *= exact_min(MAX_RESPONSIVENESS * reciprocal(clamped(responsiveness.y, 1.0, HUGE)), 1.0);
    vec3 angular = angular_response(for_unit_mass, moment);
    return WaterEffect(
        velocity_of(
            clamped3(flush_to_zero3(linear, TINY), MAX_SPEED), clamped3(flush_to_zero3(angular, TINY), MAX_SPIN)),
        uvec2(
            1u + uint(clamped(responsiveness.x, 0.0, MAX_RESPONSIVENESS) * RESPONSIVENESS_UNITS),
            uint(clamped(responsiveness.y, 0.0, MAX_RESPONSIVENESS) * RESPONSIVENESS_UNITS)));
}

// What a pair's water does to its `floater_of`, which is `slot`.
WaterEffect water_effect(Step tick, Pair pair, uint slot) {
    uint water_slot = slot == pair.a ? pair.b : pair.a;
    // Substeps move a body by 1/2 + h / 2dt of a steady acceleration's dt^2. Looking that far ahead does no work, and
    // the rest damps a little.
    float rate = reciprocal(tick.dt);
    float lead = 0.625 + 0.5 * tick.substep * rate;
    WorldCollider own = collider_at(world_colliders[slot], trajectories[slot], lead);
    WorldCollider water = collider_at(world_colliders[water_slot], trajectories[water_slot], lead);
    float pull = length3(tick.gravity);
    vec3 up = pull > 0.0 ? -unit_or_zero(tick.gravity) : rotate(water.rotation, vec3(0.0, 1.0, 0.0));
    float level = dot3(up, water.position - own.position) + local_reach(water, unrotate(water.rotation, up));
    float share = level > -outer_radius(own) ? share_within(own, water, up) : 0.0;
    WaterEffect none;
    if (share == 0.0) {
        return none;
    }
    Submerged part = submerged_part(own, flush_to_zero3(unrotate(own.rotation, up), TINY), level);
    Properties properties = body_properties[own.body];
    ColliderMaterial material = collider_materials[water_slot];
    float ratio = flush_to_zero(material.water_density * part.volume * share * reciprocal(properties.mass), TINY);
    if (ratio == 0.0) {
        return none;
    }

    vec3 center = rotate(own.rotation, part.center);
    vec3 variances = own.half_extents * own.half_extents * (1.0 / 3.0) + vec3(0.2 * own.radius * own.radius);
    Axes axes = axes_of(own.rotation);
    Displacement displaced = Displacement(
        exact_min(ratio, MAX_DISPLACEMENT), own.arm + center, level - dot3(up, center),
        Axes(axes.x * exact_sqrt(variances.x), axes.y * exact_sqrt(variances.y), axes.z * exact_sqrt(variances.z)));
    Trajectory carried = trajectories[water_slot];
    vec3 travel = carried.travel + cross3(carried.turn, water.arm + (own.position - water.position) + center);
    Velocity flow = velocity_of(travel * rate + rotate(water.rotation, material.surface_velocity), carried.turn * rate);
    properties.inertia *= reciprocal(properties.mass);
    properties.mass = 1.0;
    return effect_of(
        tick, displaced, up, pull * exact_max(properties.gravity_scale, 0.0), material.water_drag, flow,
        velocities[own.body], inverse_masses_of(poses[own.body], properties, 0.0));
}

// What the sum of a body's effects adds to its velocity in each substep.
Velocity water_kick(Step tick, Properties properties, WaterEffect sum) {
    vec2 responsiveness = vec2(
        float(min_word(sum.responsiveness.x, 0xFFFFFFu)), float(min_word(sum.responsiveness.y, 0xFFFFFFu)))
        * (1.0 / RESPONSIVENESS_UNITS);
    vec3 linear = sum.change.linear;
    if (responsiveness.x > 1.0) {
        vec3 fall = tick.gravity * (properties.gravity_scale * tick.dt);
        linear = (fall + linear) * reciprocal(responsiveness.x) - fall;
    }
    vec3 angular = sum.change.angular * reciprocal(exact_max(responsiveness.y, 1.0));
    float share = tick.substep * reciprocal(tick.dt);
    return velocity_of(
        clamped3(flush_to_zero3(without_axes(linear, properties.locks) * share, TINY), MAX_SPEED),
        clamped3(flush_to_zero3(angular * share, TINY), MAX_SPIN));
}

// Adds that kick to a body whose first substep has begun.
void add_kick(Velocity kick, inout SubstepForces forces, inout Velocity velocity) {
    forces.linear_kick += kick.linear;
    forces.angular_kick += kick.angular;
    velocity = velocity_of(velocity.linear + kick.linear, velocity.angular + kick.angular);
}
