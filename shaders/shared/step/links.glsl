// The inertia of a slender link between two joints that lock or limit its rotation.
//
// Such a link cannot twist without its neighbours, but each joint is solved as if it could, and so passes on next to
// none of a torque about its length. The joints then drift far apart, and pulling them back feeds energy in. So
// impulses see the link with a little of its neighbours' inertia. Links that are less than about ten times as long as
// thick, and any that a hinge lets spin about their length, are seen as they are. With only one such joint, a link
// is lent far less, and only if it is some thirty times as long as thick.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/solver/joint.glsl"
#include "shared/solver/joint_rows.glsl"
#include "shared/tables/scene.glsl"

// The moment of which a joint lends a share to one of its bodies: the other's greatest, and at most the body's own.
float lent_moment(uint body, uint joint) {
    JointFrames frames = joint_frames[joint];
    Properties own = body_properties[body];
    float moment = max_component(own.inertia);
    uint other = frames.body_a == body ? frames.body_b : frames.body_a;
    if (body_type_of(poses[other]) == BODY_DYNAMIC) {
        moment = exact_min(moment, max_component(body_properties[other].inertia));
    }
    if (joint_settings[joint].kind == JOINT_HINGE) {
        vec4 frame = frames.body_a == body ? frames.rotation_a : frames.rotation_b;
        vec3 axis = flush_to_zero3(unrotate(own.inertia_frame, rotate(frame, vec3(1.0, 0.0, 0.0))), 1e-6);
        moment = exact_min(moment, dot3(own.inertia, axis * axis));
    }
    JointSettings settings = joint_settings[joint];
    bool locks = locks_rotation(settings.kind)
        || (settings.kind == JOINT_BALL && has_bits(settings.flags, JOINT_LIMITED | JOINT_CONED));
    return locks && joint_states[joint].broken == 0u ? moment : 0.0;
}

// The least moment that impulses see of a dynamic body.
float least_moment(uint body) {
    vec3 inertia = body_properties[body].inertia;
    uint link = min_component(inertia) < LENT_INERTIA * max_component(inertia) ? body_properties[body].first_joint : 0u;
    vec2 greatest_two = vec2(0.0);
    while (link != 0u) {
        float moment = lent_moment(body, link - 1u);
        greatest_two = vec2(exact_max(greatest_two.x, moment), clamped(moment, greatest_two.y, greatest_two.x));
        link = next_joint(joint_frames[link - 1u], joint_settings[link - 1u], body);
    }
    return exact_max(LENT_INERTIA * greatest_two.y, LEAST_LENT_INERTIA * greatest_two.x);
}
