// The radial impulse of an explosion.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"

struct Blast {
    vec3 center;
    float radius;
    // At the centre. It falls to nothing at the radius, in a straight line.
    float impulse;
    float unused_0;
    float unused_1;
    float unused_2;
};

// The impulse that a blast gives to a body's centre of mass. Zero leaves the body alone.
vec3 blast_impulse(Blast blast, Pose pose, Properties properties) {
    vec3 outward = flush_to_zero3(center_of_mass(pose, properties) - blast.center, TINY);
    vec3 impulse = vec3(0.0);
    bool is_movable = (pose.status & (STATUS_BODY_TYPE | STATUS_ASIDE)) == BODY_DYNAMIC;
    if (is_movable && squared_length(outward) < blast.radius * blast.radius) {
        float share = exact_max(1.0 - length3(outward) * reciprocal(blast.radius), 0.0);
        impulse = flush_to_zero3(unit_or_zero(outward) * (blast.impulse * share), TINY_IMPULSE);
    }
    return impulse;
}
