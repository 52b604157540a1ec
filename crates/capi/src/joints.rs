//! Adding, reading and changing joints.

use vulkan_physics::glam::Quat;
use vulkan_physics::{JointId, JointMut};

use crate::args::{Float4, UNSET, borrow, give, list, pair_or_unset, quaternions};
use crate::def::read;
use crate::error::{Result, VphResult, run};
use crate::ids::{VphBodyId, VphJointId, ids_of};
use crate::joint_def::{VphAxisDef, VphAxisMode, VphJointDef, VphJointFrames, VphJointKind};
use crate::world::{VphWorld, engine, now, timed};

/// Adds a joint. Fails if a body is stale or given twice, or a setting is out of range or wrong for the joint's
/// kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_add_joint(
    world: *mut VphWorld,
    def: *const VphJointDef,
    joint: *mut VphJointId,
) -> VphResult {
    give(joint, || Ok(now(world)?.add_joint(read(def)?.describe()?)?.into()))
}

/// Removes a joint. Removing a body removes its joints too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_remove_joint(world: *mut VphWorld, joint: VphJointId) -> VphResult {
    run(|| timed!(world.remove_joint(joint.into())))
}

/// Lists every joint, in the order of their slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_joints(
    world: *const VphWorld,
    joints: *mut VphJointId,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(joints, capacity, count, || Ok(engine(world)?.joints().map(|joint| joint.id().into())))
}

/// What steps change of a joint, as it and its bodies were last read.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphJointState {
    /// The angle of body `b` relative to `a` about the axis, in radians from -π to π.
    pub angle: f32,
    /// How far b's anchor lies from a's along the axis; for a distance joint, its length.
    pub travel: f32,
    /// The position of the frame on `b`, as the frame on `a` sees it.
    pub offset: [f32; 3],
    /// The rotation of the frame on `b`, as the frame on `a` sees it.
    pub rotation: [f32; 4],
    /// Its mean force on body `b` over the last step, in newtons and world space.
    pub force: [f32; 3],
    /// Its mean torque on body `b` about its anchor over the last step, in newton metres and world space.
    pub torque: [f32; 3],
    /// Whether it has broken. It then does nothing, and keeps its id until it is removed.
    pub is_broken: bool,
}

/// Reads a joint's coordinates and its load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_get_state(
    world: *const VphWorld,
    joint: VphJointId,
    state: *mut VphJointState,
) -> VphResult {
    give(state, || {
        let joint = engine(world)?.joint(joint.into())?;
        let (offset, rotation) = joint.relative_pose();
        Ok(VphJointState {
            angle: joint.angle(),
            travel: joint.travel(),
            offset: offset.into(),
            rotation: rotation.into(),
            force: joint.force().into(),
            torque: joint.torque().into(),
            is_broken: joint.is_broken(),
        })
    })
}

/// A joint's settings, as in `VphJointDef`. Those that it lacks are `VPH_UNSET`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphJointInfo {
    /// Its kind.
    pub kind: VphJointKind,
    /// The first body.
    pub a: VphBodyId,
    /// The second body.
    pub b: VphBodyId,
    /// Its frame on each body.
    pub local_frames: VphJointFrames,
    /// The ratio of gears, a rack or a pulley.
    pub ratio: f32,
    /// Its least and greatest angle, travel or length.
    pub limits: [f32; 2],
    /// A ball joint's greatest swing.
    pub cone_limit: f32,
    /// A ball joint's least and greatest twist.
    pub twist_limits: [f32; 2],
    /// The speed of its motor.
    pub motor_speed: f32,
    /// The greatest torque or force of its motor.
    pub motor_max_effort: f32,
    /// Its rest angle, travel or length.
    pub rest: f32,
    /// The frequency of its spring.
    pub spring_hertz: f32,
    /// The damping ratio of its spring.
    pub spring_damping_ratio: f32,
    /// The rotation that its drive pulls toward.
    pub drive_target: [f32; 4],
    /// The frequency of its drive.
    pub drive_hertz: f32,
    /// The damping ratio of its drive.
    pub drive_damping_ratio: f32,
    /// The greatest torque of its drive.
    pub drive_max_torque: f32,
    /// The force above which it breaks.
    pub break_force: f32,
    /// The torque above which it breaks.
    pub break_torque: f32,
    /// Whether its two bodies collide with each other.
    pub collide_connected: bool,
}

/// Reads a joint's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_get_info(
    world: *const VphWorld,
    joint: VphJointId,
    info: *mut VphJointInfo,
) -> VphResult {
    give(info, || {
        let joint = engine(world)?.joint(joint.into())?;
        let (a, b) = joint.bodies();
        let (anchor_a, rotation_a, anchor_b, rotation_b) = joint.local_frames();
        let [motor_speed, motor_max_effort] = pair_or_unset(joint.motor());
        let [spring_hertz, spring_damping_ratio] = pair_or_unset(joint.spring());
        let no_drive = (Quat::from_array([UNSET; 4]), UNSET, UNSET, UNSET);
        let (drive_target, drive_hertz, drive_damping_ratio, drive_max_torque) = joint.drive().unwrap_or(no_drive);
        Ok(VphJointInfo {
            kind: joint.kind().into(),
            a: a.into(),
            b: b.into(),
            local_frames: VphJointFrames {
                anchor_a: anchor_a.into(),
                rotation_a: rotation_a.into(),
                anchor_b: anchor_b.into(),
                rotation_b: rotation_b.into(),
            },
            ratio: joint.ratio().unwrap_or(UNSET),
            limits: pair_or_unset(joint.limits()),
            cone_limit: joint.cone_limit().unwrap_or(UNSET),
            twist_limits: pair_or_unset(joint.twist_limits()),
            motor_speed,
            motor_max_effort,
            rest: joint.rest(),
            spring_hertz,
            spring_damping_ratio,
            drive_target: drive_target.into(),
            drive_hertz,
            drive_damping_ratio,
            drive_max_torque,
            break_force: joint.break_force().unwrap_or(UNSET),
            break_torque: joint.break_torque().unwrap_or(UNSET),
            collide_connected: joint.collide_connected(),
        })
    })
}

unsafe fn joint_mut<'a>(world: *mut VphWorld, joint: VphJointId) -> Result<JointMut<'a>> {
    timed!(world.joint_mut(joint.into()))
}

/// Sets the limits of a hinge, in radians, or of a slider or a distance joint, in metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_limits(
    world: *mut VphWorld,
    joint: VphJointId,
    min: f32,
    max: f32,
) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_limits(min, max)?))
}

/// Sets a ball joint's cone limit, in radians.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_cone_limit(
    world: *mut VphWorld,
    joint: VphJointId,
    max_angle: f32,
) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_cone_limit(max_angle)?))
}

/// Sets a ball joint's twist limits, in radians.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_twist_limits(
    world: *mut VphWorld,
    joint: VphJointId,
    min: f32,
    max: f32,
) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_twist_limits(min, max)?))
}

/// Removes all the joint's limits, cone and twist included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_clear_limits(world: *mut VphWorld, joint: VphJointId) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.clear_limits()?))
}

/// Sets the motor's speed, in rad/s or m/s, and its greatest torque or force. An effort of zero lets the joint run
/// free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_motor(
    world: *mut VphWorld,
    joint: VphJointId,
    speed: f32,
    max_effort: f32,
) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_motor(speed, max_effort)?))
}

/// Removes the joint's motor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_clear_motor(world: *mut VphWorld, joint: VphJointId) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.clear_motor()?))
}

/// Sets the frequency and damping ratio of the joint's spring. Zero hertz is no spring.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_spring(
    world: *mut VphWorld,
    joint: VphJointId,
    hertz: f32,
    damping_ratio: f32,
) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_spring(hertz, damping_ratio)?))
}

/// Removes the joint's spring. A distance joint with no motor or limits is then a rod again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_clear_spring(world: *mut VphWorld, joint: VphJointId) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.clear_spring()?))
}

/// Sets the joint's rest angle, in radians, or its rest travel or length, in metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_rest(world: *mut VphWorld, joint: VphJointId, measure: f32) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_rest(measure)?))
}

/// Sets the drive of a ball joint or a hinge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_drive(
    world: *mut VphWorld,
    joint: VphJointId,
    target: Float4,
    hertz: f32,
    damping_ratio: f32,
    max_torque: f32,
) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_drive(target.read("target")?, hertz, damping_ratio, max_torque)?))
}

/// Sets the rotation that the joint's drive pulls toward. Fails if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_drive_target(
    world: *mut VphWorld,
    joint: VphJointId,
    target: Float4,
) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_drive_target(target.read("target")?)?))
}

/// Removes the joint's drive, so that it goes limp.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_clear_drive(world: *mut VphWorld, joint: VphJointId) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.clear_drive()?))
}

/// Sets the ratio of gears, a rack or a pulley. Gears and racks go on from where they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_ratio(world: *mut VphWorld, joint: VphJointId, ratio: f32) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_ratio(ratio)?))
}

/// Sets the force, in newtons, above which the joint breaks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_break_force(world: *mut VphWorld, joint: VphJointId, force: f32) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_break_force(force)?))
}

/// Sets the torque, in newton metres, above which the joint breaks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_break_torque(world: *mut VphWorld, joint: VphJointId, torque: f32) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_break_torque(torque)?))
}

/// Lets no force or torque break the joint. One that has broken stays so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_clear_breaking(world: *mut VphWorld, joint: VphJointId) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.clear_breaking()?))
}

/// Sets whether the joint's two bodies collide.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_collide_connected(
    world: *mut VphWorld,
    joint: VphJointId,
    collides: bool,
) -> VphResult {
    run(|| Ok(joint_mut(world, joint)?.set_collide_connected(collides)?))
}

/// Changes one setting of a six-axis joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_axes(
    world: *mut VphWorld,
    joint: VphJointId,
    def: *const VphAxisDef,
) -> VphResult {
    run(|| {
        let (def, mode, axes, spring) = read(def)?.describe()?;
        let mut joint = joint_mut(world, joint)?;
        Ok(match mode {
            VphAxisMode::Free => joint.set_free(axes),
            VphAxisMode::Range => joint.set_range(axes, def.min, def.max),
            VphAxisMode::SoftRange => joint.set_soft_range(axes, def.min, def.max, spring),
            VphAxisMode::Drive => joint.set_axis_drive(axes, def.position, def.speed, spring, def.max_effort),
        }?)
    })
}

/// Sets the joint's frame on each body. The bodies are pulled into line with the new ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_joint_set_local_frames(
    world: *mut VphWorld,
    joint: VphJointId,
    frames: *const VphJointFrames,
) -> VphResult {
    run(|| {
        let (anchor_a, rotation_a, anchor_b, rotation_b) = borrow(frames, "frames")?.parts();
        Ok(joint_mut(world, joint)?.set_local_frames(anchor_a, rotation_a, anchor_b, rotation_b)?)
    })
}

/// Sets the drive's target of all of these joints, such as a ragdoll's, or else of none. `targets` has four floats
/// for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_set_drive_targets(
    world: *mut VphWorld,
    joints: *const VphJointId,
    count: usize,
    targets: *const f32,
) -> VphResult {
    run(|| {
        let joints: Vec<JointId> = ids_of(joints, count, "joints")?;
        let targets = quaternions(targets, count, "targets")?;
        timed!(world.set_drive_targets(&joints, &targets))
    })
}
