// Unit quaternions, stored as (x, y, z, w).

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"

// The columns of a rotation matrix.
struct Axes {
    vec3 x;
    vec3 y;
    vec3 z;
};

vec4 no_rotation() { return vec4(0.0, 0.0, 0.0, 1.0); }
vec4 conjugate(vec4 q) { return vec4(-q.xyz, q.w); }

// The rotation `b`, then `a`.
vec4 compose(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross3(a.xyz, b.xyz), a.w * b.w - dot3(a.xyz, b.xyz));
}

vec3 rotate(vec4 q, vec3 v) {
    vec3 twice = 2.0 * cross3(q.xyz, v);
    return v + q.w * twice + cross3(q.xyz, twice);
}

vec3 unrotate(vec4 q, vec3 v) { return rotate(conjugate(q), v); }

// The rotation matrix of `q`.
Axes axes_of(vec4 q) {
    vec3 twice = q.xyz + q.xyz;
    vec3 squares = q.xyz * twice;
    vec3 mixed = q.yzx * twice.zxy;
    vec3 skew = q.w * twice;
    return Axes(
        vec3(1.0 - (squares.y + squares.z), mixed.z + skew.z, mixed.y - skew.y),
        vec3(mixed.z - skew.z, 1.0 - (squares.x + squares.z), mixed.x + skew.x),
        vec3(mixed.y + skew.y, mixed.x - skew.x, 1.0 - (squares.x + squares.y)));
}

// The matrix whose columns are `axes`, times `v`: from local coordinates to the outer frame.
vec3 from_axes(Axes axes, vec3 v) { return axes.x * v.x + axes.y * v.y + axes.z * v.z; }
// The transposed matrix times `v`: from the outer frame to local coordinates.
vec3 onto_axes(Axes axes, vec3 v) { return vec3(dot3(axes.x, v), dot3(axes.y, v), dot3(axes.z, v)); }

// tan(angle / 2) / (angle / 2), as a series in the squared angle, which is capped at 2 radians. A normalised
// first-order step rotates by only 2 atan(angle / 2); lengthening it by this factor makes up the shortfall.
float half_tangent_ratio(float angle_squared) {
    float x = exact_min(angle_squared, 4.0);
    return 1.0 + x * (1.0 / 12.0 + x * (1.0 / 120.0 + x * (17.0 / 20160.0)));
}

// `q` rotated by a rotation vector in world space.
vec4 turned(vec4 q, vec3 rotation_vector) {
    float angle_squared = dot3(rotation_vector, rotation_vector);
    if (angle_squared > TINY * TINY) {
        q = compose(vec4(rotation_vector * (0.5 * half_tangent_ratio(angle_squared)), 1.0), q);
        q *= exact_inverse_sqrt(dot4(q, q));
    }
    return q;
}

// The rotation of a rotation vector, accurate to twice the angle that `turned` is.
vec4 rotation_by(vec3 rotation_vector) {
    vec4 halfway = turned(no_rotation(), 0.5 * rotation_vector);
    return compose(halfway, halfway);
}

// The rotation vector that leads from `start` to `end` the short way.
vec3 rotation_vector_between(vec4 start, vec4 end) {
    vec4 q = compose(end, conjugate(start));
    q *= sign_of(q.w);
    // Two halvings leave the tangent of an eighth of the angle, where the arctangent's series is accurate.
    vec3 tangent = q.xyz * reciprocal(1.0 + q.w);
    tangent *= reciprocal(1.0 + exact_sqrt(1.0 + dot3(tangent, tangent)));
    float x = dot3(tangent, tangent);
    return tangent * (8.0 * (1.0 - x * (1.0 / 3.0 - x * (0.2 - x * (1.0 / 7.0 - x * (1.0 / 9.0))))));
}
