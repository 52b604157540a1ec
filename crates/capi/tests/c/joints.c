/* Joints. */

#include "check.h"

/* A ball of 2 kg, on a joint at its centre with a fixed body. */
static VphJointId add_joint(VphWorld *world, VphJointKind kind) {
    VphJointDef def = vph_default_joint_def();
    def.kind = kind, COPY(def.anchor, Y), COPY(def.axis, X), COPY(def.axis_b, X);
    def.a = add_ground(world);
    def.b = add_ball(world, 0);
    OK(vph_body_set_mass(world, def.b, 2));
    VphJointId joint;
    OK(vph_world_add_joint(world, &def, &joint));
    return joint;
}

static VphJointInfo info_of(const VphWorld *world, VphJointId joint) {
    VphJointInfo info;
    OK(vph_joint_get_info(world, joint, &info));
    return info;
}

static void hinge_settings_read_back(VphWorld *world) {
    const VphJointId hinge = add_joint(world, VPH_JOINT_KIND_HINGE);
    const VphJointFrames frames = {{1, 0, 0}, {0, 0.6f, 0, 0.8f}, {0, 1, 0}, {0.28f, 0, 0, 0.96f}};
    OK(vph_joint_set_limits(world, hinge, -1, 2));
    OK(vph_joint_set_motor(world, hinge, 3, 4));
    OK(vph_joint_set_spring(world, hinge, 5, 0.6f));
    OK(vph_joint_set_rest(world, hinge, 0.7f));
    OK(vph_joint_set_break_force(world, hinge, 8));
    OK(vph_joint_set_break_torque(world, hinge, 9));
    OK(vph_joint_set_collide_connected(world, hinge, true));
    OK(vph_joint_set_local_frames(world, hinge, &frames));
    VphJointInfo info = info_of(world, hinge);
    CHECK(info.kind == VPH_JOINT_KIND_HINGE && (uint32_t)info.a.bits == 0 && (uint32_t)info.b.bits == 1);
    CHECK(info.limits[0] == -1 && info.limits[1] == 2 && info.motor_speed == 3 && info.motor_max_effort == 4);
    CHECK(info.spring_hertz == 5 && info.spring_damping_ratio == 0.6f && info.rest == 0.7f);
    CHECK(info.break_force == 8 && info.break_torque == 9 && info.collide_connected && info.ratio == VPH_UNSET);
    SAME(info.local_frames.anchor_a, X), SAME(info.local_frames.rotation_a, TURN);
    SAME(info.local_frames.anchor_b, Y), SAME(info.local_frames.rotation_b, TILT);
    FAILS(WRONG_KIND, vph_joint_set_cone_limit(world, hinge, 1));

    OK(vph_joint_clear_limits(world, hinge));
    OK(vph_joint_clear_motor(world, hinge));
    OK(vph_joint_clear_spring(world, hinge));
    OK(vph_joint_clear_breaking(world, hinge));
    info = info_of(world, hinge);
    CHECK(info.limits[0] == VPH_UNSET && info.motor_speed == VPH_UNSET && info.spring_hertz == VPH_UNSET);
    CHECK(info.break_force == VPH_UNSET && info.break_torque == VPH_UNSET);
}

static void ball_and_gear_settings_read_back(VphWorld *world) {
    const VphJointId ball = add_joint(world, VPH_JOINT_KIND_BALL), gear = add_joint(world, VPH_JOINT_KIND_GEAR);
    OK(vph_joint_set_cone_limit(world, ball, 1));
    OK(vph_joint_set_twist_limits(world, ball, -0.2f, 0.3f));
    OK(vph_joint_set_drive(world, ball, UPRIGHT, 4, 0.5f, 6));
    OK(vph_joint_set_drive_target(world, ball, TURN));
    VphJointInfo info = info_of(world, ball);
    CHECK(info.cone_limit == 1 && info.twist_limits[0] == -0.2f && info.twist_limits[1] == 0.3f);
    CHECK(info.drive_hertz == 4 && info.drive_damping_ratio == 0.5f && info.drive_max_torque == 6);
    SAME(info.drive_target, TURN);
    OK(vph_world_set_drive_targets(world, &ball, 1, TILT));
    info = info_of(world, ball), SAME(info.drive_target, TILT);
    OK(vph_joint_clear_drive(world, ball));
    CHECK(info_of(world, ball).drive_hertz == VPH_UNSET);
    OK(vph_joint_set_ratio(world, gear, 3));
    CHECK(info_of(world, gear).ratio == 3);

    OK(vph_world_remove_joint(world, ball));
    VphJointId left;
    size_t count;
    OK(vph_world_get_joints(world, &left, 1, &count));
    CHECK(count == 1 && left.bits == gear.bits);
}

static void six_axis_joint_follows_its_drive_bears_the_weight_and_breaks(VphWorld *world) {
    const VphJointId joint = add_joint(world, VPH_JOINT_KIND_SIX_AXIS);
    VphAxisDef axis = vph_default_axis_def();
    axis.axes = VPH_AXES_TRANSLATION_X, axis.mode = VPH_AXIS_MODE_DRIVE, axis.position = 0.5f;
    OK(vph_joint_set_axes(world, joint, &axis));
    OK(vph_world_step(world, DT, 60));
    VphJointState state;
    OK(vph_joint_get_state(world, joint, &state));
    NEAR(state.offset[0], 0.5, 0.01), NEAR(state.travel, 0.5, 0.01), NEAR(state.force[1], 2 * 9.81, 0.1);
    SAME(state.rotation, UPRIGHT);

    OK(vph_joint_set_break_force(world, joint, 10));
    OK(vph_world_step(world, DT, 2));
    OK(vph_joint_get_state(world, joint, &state));
    VphEvents drained;
    OK(vph_world_drain_events(world, &drained));
    CHECK(state.is_broken && drained.count == 1 && drained.events[0].kind == VPH_EVENT_KIND_JOINT_BROKE);
    CHECK(drained.events[0].joint.bits == joint.bits);
}

RUN_TESTS(hinge_settings_read_back, ball_and_gear_settings_read_back,
    six_axis_joint_follows_its_drive_bears_the_weight_and_breaks)
