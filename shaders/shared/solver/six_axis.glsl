// The ranges and drives of a six-axis joint. Its locked axes are rows of the joint itself. A backend takes the axes in
// turn, since a GPU has no registers for all six.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/solver/fitting.glsl"
#include "shared/solver/fitting_constraint.glsl"
#include "shared/solver/joint.glsl"
#include "shared/solver/joint_constraint.glsl"
#include "shared/solver/joint_rows.glsl"
#include "shared/step/step.glsl"

// A travel or a turn of b against a, in metres or radians, with the row along which it grows.
struct Coordinate {
    Jacobian along;
    float measure;
    float mass;
};

// The angle by which `relative` turns about some axes, and in `rate` the relative spin along which that grows.
//
// About one axis it is the twist, within half a turn of `middle`. About two it is the swing of the third, and about
// all it is the whole angle. About one that is square to an axle, it is the axle's heading.
float turn_about(vec4 relative, vec3 axes, vec3 axle, float middle, out vec3 rate) {
    float count = axes.x + axes.y + axes.z;
    vec3 own = count == 2.0 ? vec3(1.0) - axes : axes;
    vec3 turned_axis = rotate(relative, own);
    rate = (own + turned_axis) * reciprocal(exact_max(1.0 + dot3(own, turned_axis), 0.2));
    vec2 half_turn = vec2(dot3(relative.xyz, own), relative.w);
    if (max_component(axle - own) > 0.0) {
        vec3 turned_axle = rotate(relative, axle);
        vec3 heading = flattened(turned_axle, own);
        float sine = dot3(heading, cross3(own, axle));
        float cosine = dot3(heading, axle);
        half_turn = cosine >= 0.0 ? vec2(sine, length3(heading) + cosine) : vec2(length3(heading) - cosine, sine);
        rate = flattened(own, turned_axle) * reciprocal(exact_max(squared_length(heading), 0.04));
    }
    float angle = twist_of(vec4(half_turn.x, 0.0, 0.0, half_turn.y), middle);
    if (count > 1.0) {
        float sine_squared = squared_length(relative.xyz * axes);
        vec4 half_angle = vec4(exact_sqrt(sine_squared), 0.0, 0.0, exact_sqrt(1.0 - sine_squared));
        angle = rotation_vector_between(no_rotation(), half_angle).x;
        rate = unit_or_zero(count == 2.0 ? cross3(own, turned_axis) : relative.xyz * sign_of(relative.w));
    }
    return angle;
}

// The coordinate of some LockedAxes, which are all of translation or all of rotation. That of several is their distance
// or angle together.
Coordinate coordinate_of(LockedRows rows, uint chosen, float middle, InverseMasses a, InverseMasses b) {
    bool is_angular = has_bits(chosen, LOCK_ROTATION);
    vec3 axes = without_axes(vec3(1.0), ~(chosen | chosen >> 3u));
    JointGeometry geometry = rows.geometry;
    Coordinate coordinate;
    if (is_angular) {
        vec3 rate = vec3(0.0);
        coordinate.measure = turn_about(geometry.relative, axes, rows.axle, middle, rate);
        coordinate.along = about_local(rate, geometry.a, geometry.b);
    } else {
        vec3 direction =
            axes.x + axes.y + axes.z > 1.0 ? unit_or_zero(flush_to_zero3(geometry.gap * axes, TINY)) : axes;
        coordinate.measure = dot3(geometry.gap, direction);
        coordinate.along = along_local(direction, geometry.frame, geometry.a, geometry.b);
    }
    coordinate.measure += add_all_reactions(rows, coordinate.along, a, b);
    float k = inverse_effective_mass(coordinate.along, coordinate.along, a, b);
    coordinate.mass = mass_above(k, least_inverse_mass(is_angular, a, b));
    return coordinate;
}

Coordinate range_coordinate(LockedRows rows, AxisSettings axis, InverseMasses a, InverseMasses b) {
    return coordinate_of(rows, axis.range_axes, 0.5 * (axis.lower + axis.upper), a, b);
}

AxisImpulses warm_axis(AxisSettings axis, AxisImpulses old, float scale) {
    float range_scale = axis.range_axes != 0u ? scale : 0.0;
    return AxisImpulses(
        has_bits(axis.flags, AXIS_DRIVEN) ? old.drive * scale : 0.0, old.lower * range_scale, old.upper * range_scale,
        0.0);
}

// Adds what an axis's accumulated impulses do to the bodies. `own` is its one of the LockedAxes.
void add_axis_impulses(
    LockedRows rows, uint own, AxisSettings axis, AxisImpulses impulses, InverseMasses a, InverseMasses b,
    inout CoupledRow due
) {
    for (int part = 0; part < 2; part++) {
        float impulse = part == 0 ? impulses.drive : impulses.lower - impulses.upper;
        if (impulse != 0.0) {
            add_row(due, as_coupled(coordinate_of(rows, part == 0 ? own : axis.range_axes, 0.0, a, b).along), impulse);
        }
    }
}

// As `realign`, for just the six-axis joints among some lanes.
void realign_axes(
    JointConstraint joint, CoupledRow due, inout CoupledRow given, inout SolverBody a, inout SolverBody b
) {
    if (joint.settings.kind == JOINT_SIX_AXIS) {
        realign(due, given, a, b);
    }
}

// The change of a spring's accumulated impulse, as in `spring_change`, for a stiffness and a damping. One that is
// faster than the substeps can follow is damped as much as keeps it stable.
float axis_spring_change(
    Step tick, vec2 given, bool is_per_mass, float mass, float error, float velocity, float speed, float impulse
) {
    float top = 6.2831853 * max_spring_hertz(tick);
    vec2 spring = is_per_mass ? vec2(exact_min(given.x, top * top), given.y) : given * reciprocal(mass);
    float stiffness = exact_min(flush_to_zero(spring.x, TINY), 1e4 * top * top);
    float nearness = flush_to_zero(stiffness * reciprocal(top * top), 1e-4);
    float least_damping = exact_max(nearness - 1.0, 0.0) * 2.0 * top;
    float damping = clamped(flush_to_zero(spring.y, TINY), least_damping, 1e6 * top);
    float gain = tick.substep * (damping + tick.substep * stiffness * exact_min(nearness, 1.0));
    float pull = mass * (tick.substep * (stiffness * error - damping * speed) + gain * velocity);
    return -(pull + impulse) * reciprocal(1.0 + gain);
}

// One end of a range, whose `separation` is the room left. Returns the change of its accumulated impulse.
float solve_range_end(
    Step tick, Softness softness, AxisSettings axis, float mass, float separation, float velocity, inout float impulse
) {
    float change = 0.0;
    if (!has_bits(axis.flags, AXIS_SOFT)) {
        change = solve_limit(tick, softness, mass, separation, velocity, impulse);
    } else if (softness.bias_rate > 0.0) {
        bool is_per_mass = has_bits(axis.flags, AXIS_RANGE_PER_MASS);
        change = axis_spring_change(tick, axis.range_spring, is_per_mass, mass, separation, velocity, 0.0, impulse);
        change = separation < 0.0 ? exact_max(change, -impulse) : -impulse;
        impulse += change;
    }
    return change;
}

// An impulse that is yet to be given along a coordinate's row.
struct AxisCorrection {
    Jacobian along;
    float impulse;
};

void correct_axis(AxisCorrection correction, inout CoupledRow given, inout SolverBody a, inout SolverBody b) {
    if (correction.impulse != 0.0) {
        give(as_coupled(correction.along), correction.impulse, given, a, b);
    }
}

// Solves an axis's drive. Only the biased pass does, since its force is real.
AxisCorrection solve_axis_drive(
    Step tick, LockedRows rows, uint own, AxisSettings axis, inout AxisImpulses impulses, SolverBody a, SolverBody b
) {
    AxisCorrection correction;
    if (has_bits(axis.flags, AXIS_DRIVEN)) {
        Coordinate coordinate = coordinate_of(rows, own, axis.position, a.inverse_masses, b.inverse_masses);
        float change = axis_spring_change(
            tick, axis.drive_spring, has_bits(axis.flags, AXIS_DRIVE_PER_MASS), coordinate.mass,
            coordinate.measure - axis.position, normal_velocity(coordinate.along, a.velocity, b.velocity), axis.speed,
            impulses.drive);
        float most = axis.max_effort * tick.substep;
        float next = clamped(impulses.drive + change, -most, most);
        correction = AxisCorrection(coordinate.along, next - impulses.drive);
        impulses.drive = next;
    }
    return correction;
}

// A distance or an angle of several axes has no lower end at zero, which it would pass through.
AxisCorrection solve_axis_range(
    Step tick, Softness softness, LockedRows rows, AxisSettings axis, inout AxisImpulses impulses, SolverBody a,
    SolverBody b
) {
    AxisCorrection correction;
    if (axis.range_axes != 0u) {
        Coordinate coordinate = range_coordinate(rows, axis, a.inverse_masses, b.inverse_masses);
        float velocity = normal_velocity(coordinate.along, a.velocity, b.velocity);
        float change = 0.0;
        if (axis.lower > 0.0 || (axis.range_axes & (axis.range_axes - 1u)) == 0u) {
            change = solve_range_end(
                tick, softness, axis, coordinate.mass, coordinate.measure - axis.lower, velocity, impulses.lower);
        } else {
            change = -impulses.lower;
            impulses.lower = 0.0;
        }
        velocity += change * reciprocal(coordinate.mass);
        change -= solve_range_end(
            tick, softness, axis, coordinate.mass, axis.upper - coordinate.measure, -velocity, impulses.upper);
        correction = AxisCorrection(coordinate.along, change);
    }
    return correction;
}

// `carry` is the joint's `impulse_carry`.
AxisImpulses stored_axis(AxisImpulses now, AxisImpulses old, float carry) {
    return AxisImpulses(
        storable_impulse(now.drive + old.drive * carry), storable_impulse(now.lower + old.lower * carry),
        storable_impulse(now.upper + old.upper * carry), 0.0);
}
