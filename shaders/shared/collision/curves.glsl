// How a contact on a sphere, a capsule or a cylinder moves as its colliders turn.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"

// A contact as one of its colliders has it.
struct ContactSide {
    WorldCollider collider;
    // The contact's point, or its points' centre, from the collider's centre.
    vec3 point;
    // The normal, out of the collider.
    vec3 outward;
};

vec3 axis_of(ContactSide side) { return axes_of(side.collider.rotation).y; }

// Whether a collider is curved at its contact. A cylinder's cap is not.
bool rolls(ContactSide side) {
    bool is_curved = side.collider.radius > 0.0;
    if (side.collider.shape == SHAPE_CYLINDER) {
        is_curved = abs(dot3(axis_of(side), side.outward)) < SAME_FACE;
    }
    return is_curved;
}

// A contact's hub, from the collider's centre: the point of the body that keeps its place beside the contact as the
// body turns. That is the centre of curvature of a collider that rolls, and else the contact's point.
vec3 hub_of(ContactSide side) {
    vec3 hub = side.point;
    if (rolls(side)) {
        vec3 axis = axis_of(side);
        float reach = side.collider.half_extents.y;
        hub = axis * clamped(dot3(axis, side.point - side.outward * side.collider.radius), -reach, reach);
    }
    return hub;
}

// Whether a cylinder has its contact on a rim, between its side and a cap.
bool is_on_rim(ContactSide side) {
    bool is_rim = side.collider.shape == SHAPE_CYLINDER;
    if (is_rim) {
        float cosine = abs(dot3(axis_of(side), side.outward));
        is_rim = cosine >= FEATURE_TILT && cosine < SAME_FACE;
    }
    return is_rim;
}

// The direction of a rim at its contact. Its length is the sine of the angle between the axis and the normal.
vec3 along_rim(ContactSide side) { return cross3(axis_of(side), side.outward); }

// How far a contact runs round a rim, beyond its hub, as the cylinder turns by a rotation vector. Seen along the
// surface, a rim of radius r is an ellipse, whose radius of curvature at the contact is r over that sine: a coin that
// lies nearly flat rocks as a vast ball would.
vec3 rim_shift(ContactSide side, vec3 turn) {
    vec3 axis = axis_of(side);
    vec3 radial = unit_or_zero(flattened(side.outward, unit_or_zero(axis + cross3(turn, axis))));
    vec3 tangent = unit_or_zero(along_rim(side));
    return tangent * (dot3(tangent, radial) * side.collider.half_extents.x);
}

// The radius of a collider that rolls.
float rolling_radius(WorldCollider collider) { return collider.radius + collider.half_extents.x; }

// Whether `own` lies on a curve. A vast one has a facet instead.
bool is_on_curve(ContactSide own, ContactSide other) {
    return rolls(other) && !is_vast_radius(rolling_radius(other.collider), own.collider);
}

// Whether a collider is thinner than the curve that it lies on, and so could balance there, as a plank does on a log.
bool may_balance(ContactSide own, ContactSide other) {
    float thickness = min_component(own.collider.half_extents) + own.collider.radius;
    bool is_thinner = rolling_radius(other.collider) > BALANCING_RADIUS * thickness && !is_sphere(own.collider);
    return is_thinner && is_on_curve(own, other);
}

// How the normal changes as a collider turns by a rotation vector on one that rolls. It goes with that turn in each
// direction in which the first is flat and the second is curved. A cuboid or a hull is taken to be flat everywhere.
// On a rim it is scaled, so that the cylinder's radius times it is still how far the contact moves.
vec3 normal_change(ContactSide own, ContactSide other, vec3 turn) {
    vec3 change = cross3(turn, own.outward);
    if (rolls(own)) {
        vec3 axis = axis_of(own);
        change = axis * (abs(dot3(axis, own.outward)) < FEATURE_TILT ? dot3(axis, change) : 0.0);
    }
    vec3 axis = axis_of(other);
    bool is_side = other.collider.half_extents.y > 0.0 && abs(dot3(axis, own.outward)) < FEATURE_TILT;
    if (is_on_rim(other)) {
        vec3 tangent = unit_or_zero(along_rim(other));
        change = tangent * (dot3(tangent, change) * exact_inverse_sqrt(squared_length(along_rim(other))));
    }
    return is_side ? flattened(change, axis) : change;
}

// How far that moves the contact from where the collider's hub would have it.
vec3 balancing_shift(ContactSide own, ContactSide other, vec3 turn) {
    float thickness = dot3(own.point - hub_of(own), own.outward);
    return normal_change(own, other, turn) * (thickness - rolling_radius(other.collider));
}

// The rotation vector of a small rotation.
vec3 small_turn(vec4 rotation) { return rotation.xyz * (2.0 * sign_of(rotation.w)); }

// Where the point of a recycled manifold has gone, from the centre of a collider that rolls. Both sides are as they
// were found, and each collider has since turned by its rotation.
vec3 rolled_point(ContactSide own, vec4 own_turn, ContactSide other, vec4 other_turn) {
    vec3 hub = hub_of(own);
    vec3 point = own.point + (rotate(own_turn, hub) - hub);
    if (rarely(is_on_rim(own))) {
        point += rim_shift(own, small_turn(own_turn));
    }
    if (rarely(may_balance(own, other))) {
        point += balancing_shift(own, other, small_turn(own_turn));
    }
    if (rarely(may_balance(other, own))) {
        point -= normal_change(other, own, small_turn(other_turn)) * rolling_radius(own.collider);
    }
    return point;
}
