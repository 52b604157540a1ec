// The inertia of a slender link between two joints that lock or limit its rotation.
//
// Such a link cannot twist without its neighbours, but each joint is solved as if it could, and so passes on next to
// none of a torque about its length. The joints then drift far apart, and pulling them back feeds energy in. So
// impulses see the link with a little of its neighbours' inertia, up to its own greatest moment. Among its equals, a
// link that is less than about ten times as long as thick is seen as it is. So is any that a hinge lets spin about its
// length. With only one such joint, a link is lent far less, and only if it is some thirty times as long as thick.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/solver/joint.glsl"
#include "shared/solver/joint_rows.glsl"
#include "shared/tables/scene.glsl"

// The moment of which a joint's other body lends a share to this one, whose greatest is `own`.
//
// What must pass through the link is the torque that swings its neighbour, so a neighbour that is heavy or on a long
// lever counts for more than the link itself. An immovable one takes any torque.
float neighbour_moment(JointFrames frames, uint other, float own) {
    if (body_type_of(poses[other]) != BODY_DYNAMIC) {
        return HUGE;
    }
    float lever = length3(frames.anchor_a - body_properties[frames.body_a].local_center)
        + length3(frames.anchor_b - body_properties[frames.body_b].local_center);
    float central = max_component(body_properties[other].inertia);
    return exact_max(exact_min(central, own), LEVER_SHARE * (central + body_properties[other].mass * lever * lever));
}

// The most that a joint lets its body be lent: nothing if it passes no torque, and the body's own moment about any
// axis that it may spin about, so that an axle spins as it should.
float lending_limit(uint body, uint joint) {
    JointFrames frames = joint_frames[joint];
    JointSettings settings = joint_settings[joint];
    Properties own = body_properties[body];
    float moment = max_component(own.inertia);
    uint spins = settings.kind == JOINT_HINGE ? LOCK_ROTATION_X : 0u;
    if (settings.kind == JOINT_SIX_AXIS) {
        spins = settings.flags >> SPINS_SHIFT << 3u;
    }
    for (int i = 0; i < 3; i++) {
        if (has_bits(spins, LOCK_ROTATION_X << uint(i))) {
            vec3 local = vec3(0.0);
            local[i] = 1.0;
            vec4 frame = frames.body_a == body ? frames.rotation_a : frames.rotation_b;
            vec3 axis = flush_to_zero3(unrotate(own.inertia_frame, rotate(frame, local)), 1e-6);
            moment = exact_min(moment, dot3(own.inertia, axis * axis));
        }
    }
    bool locks = (locks_rotation(settings.kind) && settings.kind < JOINT_GEAR)
        || (settings.kind == JOINT_BALL && has_bits(settings.flags, JOINT_LIMITED | JOINT_CONED | JOINT_DRIVEN));
    return locks && joint_states[joint].broken == 0u ? moment : 0.0;
}

// The least moment that impulses see of a dynamic body. A torque passes between two joints, so the second most that
// any lends decides, and never more than its heaviest dynamic neighbour needs.
float least_moment(uint body) {
    vec3 inertia = body_properties[body].inertia;
    float own = max_component(inertia);
    uint link = min_component(inertia) < LINK_MOMENT_RATIO * own ? body_properties[body].first_joint : 0u;
    vec2 greatest_two = vec2(0.0);
    float heaviest = 0.0;
    while (link != 0u) {
        JointFrames frames = joint_frames[link - 1u];
        float moment = neighbour_moment(frames, frames.body_a == body ? frames.body_b : frames.body_a, own);
        float lent = exact_min(LENT_INERTIA * moment, lending_limit(body, link - 1u));
        greatest_two = vec2(exact_max(greatest_two.x, lent), clamped(lent, greatest_two.y, greatest_two.x));
        heaviest = moment < HUGE && lent > 0.0 ? exact_max(heaviest, moment) : heaviest;
        link = next_joint(frames, joint_settings[link - 1u], body);
    }
    float for_one_joint = exact_min(greatest_two.x, LENT_INERTIA * own) * (LEAST_LENT_INERTIA / LENT_INERTIA);
    return exact_max(exact_min(greatest_two.y, LENT_INERTIA * heaviest), for_one_joint);
}
