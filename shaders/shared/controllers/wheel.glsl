// A wheel's ground, and its constraint for a step.
//
// A wheel has no body. Its shape is cast along the suspension, as the chassis and the ground will stand when the step
// ends, so the suspension reaches a kerb's height on time at any speed.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/controllers/controller.glsl"
#include "shared/controllers/ground.glsl"
#include "shared/controllers/probe.glsl"
#include "shared/controllers/probe_collider.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/material.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/step/step.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

// What a wheel's cast has found.
struct WheelCast {
    Ground ground;
    // The chassis's rotation when the step ends.
    vec4 rotation;
    // From the chassis's centre of mass to the ground's point.
    vec3 arm;
    // The extension at which the wheel touches the ground then.
    float extension;
};

// The cosine and sine of a wheel's own steering angle. All wheels then roll about one centre, which lies in line with
// the axle that does not steer: Ackermann's geometry.
vec2 wheel_heading(WheelSettings wheel, float steer) {
    float turns = steer * (1.0 / 6.2831853);
    vec3 heading = vec3(sine(turns + 0.25) + wheel.ackermann.y * sine(turns), wheel.ackermann.x * sine(turns), 0.0);
    bool steers = has_bits(wheel.flags, WHEEL_STEERS) && steer != 0.0 && squared_length(heading) > TINY;
    return steers ? flush_to_zero3(unit_or_zero(heading), TINY).xy : vec2(1.0, 0.0);
}

// From a cylinder's frame to the chassis's, for a wheel that has not rolled. The cylinder's Y is the axle, and points
// to the wheel's right.
vec4 steered_rotation(vec2 heading) {
    vec4 steering = vec4(0.0, heading.y, 0.0, 1.0 + heading.x);
    steering = heading.x > -0.999 ? steering * exact_inverse_sqrt(dot4(steering, steering)) : vec4(0.0, 1.0, 0.0, 0.0);
    return compose(steering, vec4(0.70710678, 0.0, 0.0, 0.70710678));
}

// A wheel's rotation in the chassis's frame.
vec4 wheel_rotation(WheelState state) {
    float half_turns = state.angle * (0.5 / 6.2831853);
    return compose(steered_rotation(state.heading), vec4(0.0, -sine(half_turns), 0.0, sine(half_turns + 0.25)));
}

vec3 wheel_center(WheelSettings wheel, WheelState state) {
    return wheel.anchor - vec3(0.0, clamped(state.extension, 0.0, wheel.travel), 0.0);
}

// A wheel's probe, as its chassis will stand when the step ends.
struct WheelProbe {
    Probe probe;
    vec4 rotation;
    // From the chassis's centre of mass to the probe's.
    vec3 arm;
};

// The cast starts a radius above the anchor, so that it finds a ground which the bump stop has let the wheel sink into.
WheelProbe wheel_probe(
    Step tick, Controller controller, WheelInput asked, Pose pose, Properties properties, Velocity velocity
) {
    WheelSettings wheel = controller.wheel;
    vec4 rotation = turned(pose.rotation, flush_to_zero3(velocity.angular * tick.dt, TINY));
    vec3 up = axes_of(rotation).y;
    vec3 arm = rotate(rotation, wheel.anchor - properties.local_center) + up * wheel.radius;
    vec3 center = center_of_mass(pose, properties) + (velocity.linear * tick.dt + arm);
    float rim = exact_min(wheel.half_width, 0.9 * wheel.radius);
    float limit = -wheel.radius * (1.0 + GLANCING_WHEEL);
    Probe probe = Probe(
        PROBE_GROUND, center, compose(rotation, steered_rotation(wheel_heading(wheel, asked.steer))), SHAPE_CYLINDER,
        vec3(wheel.radius - rim, 0.0, wheel.radius - rim), rim, -up,
        wheel.radius + wheel.travel + WHEEL_MARGIN * wheel.radius, up, GLANCING_WHEEL, -HUGE, limit, 0.0,
        0.5 * wheel.radius, controller.body, wheel.memberships, wheel.partners);
    return WheelProbe(probe, rotation, arm);
}

// Offers a collider to a wheel's probe, as it will stand when the step ends.
void try_wheel_ground(Probe probe, uint slot, inout ProbeHit best) {
    try_probe(probe, collider_ahead(slot, 1.0), slot, best);
}

// `names` is the hit's `names_of_hit`.
WheelCast wheel_cast(WheelSettings wheel, WheelProbe aimed, ProbeHit hit, uvec2 names) {
    return WheelCast(
        ground_at(aimed.probe, hit, names), aimed.rotation, aimed.arm + hit.point,
        hit.collider != NONE ? hit.distance - wheel.radius : wheel.travel);
}

// How a chassis's weight is shared among its wheels when it stands level: evenly at `middle`, and by `gradient` more
// for each metre from there.
struct LoadSharing {
    vec2 middle;
    vec2 gradient;
    float mass;
    float even;
};

// The shares must add to one, and have their centroid beneath the centre of mass c. With the wheels' mean position m
// and the sum C of (p - m)(p - m)^T over their positions p, the most even such shares are 1 / n + (p - m) . C^-1 (c -
// m). C is raised a little, for wheels that lie on one line.
LoadSharing load_sharing(uint first) {
    vec2 origin = controllers[first].wheel.anchor.xz;
    float count = 0.0;
    vec2 sum = vec2(0.0);
    vec3 products = vec3(0.0);
    for (uint link = first + 1u; link != 0u; link = controllers[link - 1u].next) {
        vec2 place = controllers[link - 1u].wheel.anchor.xz - origin;
        count += 1.0;
        sum += place;
        products += place.xyx * place.xyy;
    }
    float even = reciprocal(count);
    vec2 mean = sum * even;
    vec3 spread = products - sum.xyx * mean.xyy;
    float scale = reciprocal(spread.x + spread.y + TINY);
    spread = spread * scale + vec3(1e-4, 1e-4, 0.0);
    Properties properties = body_properties[controllers[first].body];
    vec2 offset = (properties.local_center.xz - origin - mean) * scale;
    vec2 solved = vec2(spread.y * offset.x - spread.z * offset.y, spread.x * offset.y - spread.z * offset.x);
    return LoadSharing(
        origin + mean, solved * reciprocal(spread.x * spread.y - spread.z * spread.z), properties.mass, even);
}

float sprung_mass(LoadSharing sharing, WheelSettings wheel) {
    vec2 offset = wheel.anchor.xz - sharing.middle;
    float share = sharing.even + (offset.x * sharing.gradient.x + offset.y * sharing.gradient.y);
    return sharing.mass * clamped(share, LEAST_SPRUNG_SHARE * sharing.even, 1.0);
}

// What a wheel needs of the collider that it is on.
struct Road {
    vec3 position;
    uint body;
    // From its body's centre of mass to `position`, less that body's travel in the step.
    vec3 arm;
    float friction;
    vec3 travel;
    CombineRule friction_rule;
    vec3 turn;
    float unused_0;
    vec3 belt;
    float unused_1;
};

// That of a ground's collider, which is a slot plus one, or zero.
Road road_of(uint collider) {
    Road road;
    if (collider != 0u) {
        uint slot = collider - 1u;
        Trajectory trajectory = trajectories[slot];
        road = Road(
            world_colliders[slot].position, colliders[slot].body, world_colliders[slot].arm - trajectory.travel,
            colliders[slot].friction, trajectory.travel, COMBINE_UNSET, trajectory.turn, 0.0, belt_velocity(slot), 0.0);
        if (has_bits(collider_filters[slot].flags, COLLIDER_COMBINES)) {
            road.friction_rule = tag_of(collider_materials[slot].combine_rules);
        }
    }
    return road;
}

// A wheel between its ground, which is body a, and its chassis, which is b.
struct WheelConstraint {
    // The ground's normal, and the wheel's heading on the ground.
    vec3 normal;
    // The metres that the suspension extends for each that the chassis moves along the normal.
    float leverage;
    vec3 along;
    // Metres a second at which the ground falls away, beyond what the normal accounts for.
    float falling;
    vec3 ground_arm;
    // The ground's body, or NONE.
    uint ground_body;
    vec3 arm;
    float friction;
    // A conveyor's velocity along and across the heading.
    vec2 belt;
    // Newtons for each metre, of the spring and the anti-roll bar.
    float stiffness;
    float anti_roll;
    float damping;
    float travel;
    float radius;
    float inverse_inertia;
    float drive;
    float brake;
    float rolling_resistance;
    float top_spin;
    // The inverse effective masses along the normal, the heading and across that.
    vec3 inverse_masses;
    // The spin with which the substep began.
    float first_spin;
    WheelState state;
    // The ground as this wheel has left its share of it.
    SolverBody ground;
};

float spring_stiffness(Step tick, WheelSettings wheel, float mass) {
    float frequency = 6.2831853 * exact_min(wheel.hertz, max_spring_hertz(tick));
    return mass * frequency * frequency;
}

// Fills in what a wheel has from its ground. The extension then runs evenly from the last step's to the cast's, if the
// bodies coast.
void meet_ground(
    Step tick, WheelCast found, Road road, Velocity chassis, bool had_ground, inout WheelConstraint wheel
) {
    Axes axes = axes_of(found.rotation);
    vec3 normal = found.ground.normal;
    vec3 axle = axes.x * wheel.state.heading.y + axes.z * wheel.state.heading.x;
    wheel.normal = normal;
    wheel.along = unit_or_zero(cross3(normal, axle));
    wheel.leverage = reciprocal(exact_max(dot3(normal, axes.y), GLANCING_WHEEL));
    wheel.arm = found.arm;
    wheel.ground_body = road.body;

    wheel.ground_arm = (found.ground.point - road.position) + road.arm;
    vec3 travel = at_arm(chassis, found.arm) * tick.dt
        - (road.travel + cross3(road.turn, wheel.ground_arm));
    float start = found.extension - dot3(travel, normal) * wheel.leverage;
    wheel.state.extension = had_ground ? wheel.state.extension : start;
    wheel.falling = flush_to_zero((start - wheel.state.extension) * reciprocal(tick.dt), TINY);
    wheel.belt = vec2(dot3(road.belt, wheel.along), dot3(road.belt, cross3(wheel.along, normal)));
}

// The slot of the wheel at the other end of this one's anti-roll bar, or else its own.
uint partner_slot(WheelSettings wheel, uint slot) { return wheel.partner != 0u ? wheel.partner - 1u : slot; }

WheelConstraint prepare_wheel(
    Step tick, WheelSettings settings, WheelSettings partner, LoadSharing sharing, WheelInput asked,
    ControllerState state, Pose pose, Velocity chassis, WheelCast found, Road road
) {
    WheelState old = state.wheel;
    float mass = sprung_mass(sharing, settings);
    float own_mass = settings.mass > 0.0 ? settings.mass : WHEEL_MASS_SHARE * mass;

    WheelConstraint wheel;
    wheel.stiffness = spring_stiffness(tick, settings, mass);
    wheel.damping = 2.0 * settings.damping_ratio * exact_sqrt(wheel.stiffness) * exact_sqrt(mass);
    if (settings.partner != 0u) {
        wheel.anti_roll =
            0.5 * settings.anti_roll
                * (wheel.stiffness + spring_stiffness(tick, partner, sprung_mass(sharing, partner)));
    }
    wheel.travel = settings.travel;
    wheel.radius = settings.radius;
    wheel.inverse_inertia = reciprocal(0.5 * own_mass * settings.radius * settings.radius);
    wheel.drive = has_bits(settings.flags, WHEEL_DRIVEN) ? asked.drive : 0.0;
    wheel.brake = asked.brake + (has_bits(settings.flags, WHEEL_HANDBRAKED) ? asked.handbrake : 0.0);
    wheel.rolling_resistance = settings.rolling_resistance * settings.radius;
    wheel.top_spin = settings.top_speed * reciprocal(settings.radius);
    wheel.ground_body = NONE;
    wheel.state = WheelState(
        WheelImpulses(0.0, 0.0, vec2(0.0)), settings.travel, old.spin, old.angle, 0.0, vec2(0.0),
        wheel_heading(settings, asked.steer));

    if (old.heading.x == 0.0 && old.heading.y == 0.0) {
        float speed = dot3(chassis.linear, axes_of(found.rotation).x);
        wheel.state.spin = clamped(speed * reciprocal(settings.radius), -MAX_SUBSTEP_SPIN, MAX_SUBSTEP_SPIN);
    }

    bool had_ground = state.ground.collider != 0u && !has_bits(pose.status, STATUS_TELEPORTED);
    if (found.ground.collider != 0u) {
        float scale = had_ground ? tick.warm_start_scale : 0.0;
        wheel.state.impulses =
            WheelImpulses(old.impulses.spring * scale, old.impulses.bump_stop * scale, old.impulses.tyre * scale);
        wheel.state.extension = old.extension;
        wheel.friction = combined_by(
            road.friction_rule, road.friction, COMBINE_UNSET, settings.friction,
            exact_sqrt(road.friction * settings.friction));
        meet_ground(tick, found, road, chassis, had_ground, wheel);
    }
    return wheel;
}
