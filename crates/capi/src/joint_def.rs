//! The definition of a joint.

use std::mem::MaybeUninit;
use std::ptr;

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Axes, BodyId, Joint, JointKind, Spring};

use crate::args::{IDENTITY, UNSET, if_all_set};
use crate::bodies::{VphAxes, axes_of};
use crate::choice::{choice, known, mirror};
use crate::def::{Builder, Def, initialise, only_with, read_each};
use crate::error::{Result, VphResult};
use crate::ids::VphBodyId;

/// A kind of joint, which says what relative motion it leaves free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphJointKind {
    /// Free rotation about `anchor`.
    Ball,
    /// Rotation about `axis` through `anchor`.
    Hinge,
    /// Translation along `axis`.
    Slider,
    /// A weld: no relative motion.
    Fixed,
    /// A rod from `anchor` to `anchor_b`. Limits, a motor or a spring let its length change.
    Distance,
    /// Six axes at `anchor`, which are locked until `axes` says otherwise.
    SixAxis,
    /// Body `b` turns about `axis_b` by `ratio` radians for each that `a` turns about `axis`. Each needs a hinge of
    /// its own.
    Gear,
    /// Body `b` moves along `axis_b` by `ratio` metres for each radian that `a` turns about `axis`. They need a
    /// slider and a hinge of their own.
    Rack,
    /// A rope from `anchor`, over both `pulleys`, to `anchor_b`. The length on a's side, plus `ratio` times that on
    /// b's, stays at or below `rest`.
    Pulley,
}

mirror!(VphJointKind = JointKind: Ball, Hinge, Slider, Fixed, Distance, SixAxis, Gear, Rack, Pulley);

/// What a spring's two numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphSpringKind {
    /// A frequency and a damping ratio, whatever the masses.
    Hertz,
    /// An acceleration for each unit of error in position, in 1/s², and in speed, in 1/s.
    Acceleration,
    /// A force or a torque for each unit of error in position, and in speed.
    Force,
}

choice!(VphSpringKind: Hertz, Acceleration, Force);

/// What becomes of some axes of a six-axis joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphAxisMode {
    /// They are free, with no drive and no range.
    Free,
    /// They stay from `min` to `max`, and are locked if both are zero. Several axes are bounded together.
    Range,
    /// They can pass that range, against the spring.
    SoftRange,
    /// The spring drives each toward `position` and `speed`, with at most `max_effort`.
    Drive,
}

choice!(VphAxisMode: Free, Range, SoftRange, Drive);

/// One setting of a six-axis joint; see `docs/joints.md`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphAxisDef {
    /// `sizeof(VphAxisDef)`, which `vph_default_axis_def` sets.
    pub size: usize,
    /// The axes that it is for. Default: none.
    pub axes: VphAxes,
    /// What becomes of them. Default: they are free.
    pub mode: MaybeUninit<VphAxisMode>,
    /// The least of a range, in metres or radians. Default: 0.
    pub min: f32,
    /// The greatest of a range. Default: 0.
    pub max: f32,
    /// The position that a drive pulls toward, in metres or radians. Default: 0.
    pub position: f32,
    /// The speed that a drive pulls toward. Default: 0.
    pub speed: f32,
    /// A drive's greatest force or torque. Default: no limit.
    pub max_effort: f32,
    /// What `stiffness` and `damping` mean. Default: a frequency and a damping ratio.
    pub spring_kind: MaybeUninit<VphSpringKind>,
    /// The spring's first number. Default: 5.
    pub stiffness: f32,
    /// The spring's second number. Default: 1.
    pub damping: f32,
}

impl Def for VphAxisDef {
    const NAME: &str = "VphAxisDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            axes: 0,
            mode: MaybeUninit::new(VphAxisMode::Free),
            min: 0.0,
            max: 0.0,
            position: 0.0,
            speed: 0.0,
            max_effort: f32::MAX,
            spring_kind: MaybeUninit::new(VphSpringKind::Hertz),
            stiffness: 5.0,
            damping: 1.0,
        }
    }
}

/// Sets a `VphAxisDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_axis_def(def: *mut VphAxisDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphAxisDef {
    pub unsafe fn describe(&self) -> Result<(Self, VphAxisMode, Axes, Spring)> {
        let spring = match known(self.spring_kind)? {
            VphSpringKind::Hertz => Spring::hertz,
            VphSpringKind::Acceleration => Spring::acceleration,
            VphSpringKind::Force => Spring::force,
        };
        Ok((*self, known(self.mode)?, axes_of(self.axes)?, spring(self.stiffness, self.damping)))
    }
}

/// A joint's frame on each of its bodies, in that body's own space. X is the joint's axis.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphJointFrames {
    /// The anchor on body `a`.
    pub anchor_a: [f32; 3],
    /// The rotation on body `a`.
    pub rotation_a: [f32; 4],
    /// The anchor on body `b`.
    pub anchor_b: [f32; 3],
    /// The rotation on body `b`.
    pub rotation_b: [f32; 4],
}

impl VphJointFrames {
    pub fn parts(&self) -> (Vec3, Quat, Vec3, Quat) {
        (
            self.anchor_a.into(),
            Quat::from_array(self.rotation_a),
            self.anchor_b.into(),
            Quat::from_array(self.rotation_b),
        )
    }
}

/// A joint to be added; see `docs/joints.md`. Anchors and axes are in world space, as the bodies stand then.
/// `VphJointKind` says which of them each kind reads.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphJointDef {
    /// `sizeof(VphJointDef)`, which `vph_default_joint_def` sets.
    pub size: usize,
    /// Its kind. Default: a ball joint.
    pub kind: MaybeUninit<VphJointKind>,
    /// The first body.
    pub a: VphBodyId,
    /// The second body.
    pub b: VphBodyId,
    /// The anchor, or that on body `a` if there are two. Default: zero.
    pub anchor: [f32; 3],
    /// The anchor on body `b`. Default: zero.
    pub anchor_b: [f32; 3],
    /// The axis. Default: zero, for which a ball joint takes that to b's centre of mass, and a six-axis joint the
    /// world's X.
    pub axis: [f32; 3],
    /// The axis of body `b` in gears or a rack. Default: zero.
    pub axis_b: [f32; 3],
    /// The two pulleys, which are fixed in the world. Default: zero.
    pub pulleys: [[f32; 3]; 2],
    /// The ratio of gears, a rack or a pulley. Default: 1.
    pub ratio: f32,
    /// Frames in place of the anchors and the axis. Default: null.
    pub local_frames: *const VphJointFrames,
    /// The least and the greatest angle of a hinge, travel of a slider or length of a distance joint. Default:
    /// unset.
    pub limits: [f32; 2],
    /// The greatest angle by which a ball joint swings from its axis. Default: unset.
    pub cone_limit: f32,
    /// The least and the greatest angle by which a ball joint turns about its axis. Default: unset.
    pub twist_limits: [f32; 2],
    /// The speed of its motor, in rad/s or m/s. At zero, a motor is friction. Default: 0.
    pub motor_speed: f32,
    /// The greatest torque or force of its motor. Default: unset, for no motor.
    pub motor_max_effort: f32,
    /// Where its spring rests, or the length of a rod or a rope. Default: unset, for as the bodies stand.
    pub rest: f32,
    /// The frequency of a spring that pulls it back to `rest`. Default: unset, for no spring.
    pub spring_hertz: f32,
    /// The damping ratio of that spring. Default: 1.
    pub spring_damping_ratio: f32,
    /// The rotation of `b` relative to `a` that a ball joint or a hinge is driven toward. Default: none.
    pub drive_target: [f32; 4],
    /// The frequency of that drive. Default: unset, for no drive.
    pub drive_hertz: f32,
    /// The damping ratio of that drive. Default: 1.
    pub drive_damping_ratio: f32,
    /// The greatest torque of that drive, in newton metres. Default: no limit.
    pub drive_max_torque: f32,
    /// The settings of a six-axis joint, which apply in their order.
    pub axes: *const VphAxisDef,
    /// The number of those settings.
    pub axis_count: usize,
    /// The mean force over a step, in newtons, above which it breaks for good. Default: unset.
    pub break_force: f32,
    /// The mean torque over a step, in newton metres, above which it breaks for good. Default: unset.
    pub break_torque: f32,
    /// Whether its two bodies collide with each other. Default: no.
    pub collide_connected: bool,
}

impl Def for VphJointDef {
    const NAME: &str = "VphJointDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            kind: MaybeUninit::new(VphJointKind::Ball),
            a: Default::default(),
            b: Default::default(),
            anchor: [0.0; 3],
            anchor_b: [0.0; 3],
            axis: [0.0; 3],
            axis_b: [0.0; 3],
            pulleys: [[0.0; 3]; 2],
            ratio: 1.0,
            local_frames: ptr::null(),
            limits: [UNSET; 2],
            cone_limit: UNSET,
            twist_limits: [UNSET; 2],
            motor_speed: 0.0,
            motor_max_effort: UNSET,
            rest: UNSET,
            spring_hertz: UNSET,
            spring_damping_ratio: 1.0,
            drive_target: IDENTITY,
            drive_hertz: UNSET,
            drive_damping_ratio: 1.0,
            drive_max_torque: f32::MAX,
            axes: ptr::null(),
            axis_count: 0,
            break_force: UNSET,
            break_torque: UNSET,
            collide_connected: false,
        }
    }
}

/// Sets a `VphJointDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_joint_def(def: *mut VphJointDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphJointDef {
    unsafe fn bare(&self) -> Result<Joint> {
        let [a, b] = [self.a, self.b].map(BodyId::from);
        let [anchor, anchor_b] = [self.anchor, self.anchor_b].map(Vec3::from);
        let [axis, axis_b] = [self.axis, self.axis_b].map(Vec3::from);
        let given_axis = (axis != Vec3::ZERO).then_some(axis);
        // Local frames have an axis of their own.
        let needed_axis = if self.local_frames.is_null() { axis } else { Vec3::X };
        Ok(match known(self.kind)? {
            VphJointKind::Ball => Joint::ball(a, b, anchor).with(given_axis, Joint::axis),
            VphJointKind::Hinge => Joint::hinge(a, b, anchor, needed_axis),
            VphJointKind::Slider => Joint::slider(a, b, anchor, needed_axis),
            VphJointKind::Fixed => Joint::fixed(a, b),
            VphJointKind::Distance => Joint::distance(a, b, anchor, anchor_b),
            VphJointKind::SixAxis => Joint::six_axis(a, b, anchor).with(given_axis, Joint::axis),
            VphJointKind::Gear => Joint::gear(a, b, axis, axis_b, self.ratio),
            VphJointKind::Rack => Joint::rack(a, b, axis, axis_b, self.ratio),
            VphJointKind::Pulley => Joint::pulley(a, b, [anchor, anchor_b], self.pulleys.map(Vec3::from), self.ratio),
        })
    }

    pub unsafe fn describe(&self) -> Result<Joint> {
        only_with!(self, "`motor_max_effort`" if self.motor_max_effort != UNSET => motor_speed);
        only_with!(self, "`spring_hertz`" if self.spring_hertz != UNSET => spring_damping_ratio);
        only_with!(self, "`drive_hertz`" if self.drive_hertz != UNSET =>
            drive_target, drive_damping_ratio, drive_max_torque
        );
        let mut joint = self.bare()?;
        for (def, mode, axes, spring) in read_each(self.axes, self.axis_count, "axes", VphAxisDef::describe)? {
            joint = match mode {
                VphAxisMode::Free => joint.free(axes),
                VphAxisMode::Range => joint.range(axes, def.min, def.max),
                VphAxisMode::SoftRange => joint.soft_range(axes, def.min, def.max, spring),
                VphAxisMode::Drive => joint.axis_drive(axes, def.position, def.speed, spring, def.max_effort),
            };
        }
        let frames = self.local_frames.as_ref().map(VphJointFrames::parts);
        let target = Quat::from_array(self.drive_target);
        Ok(joint
            .with(frames, |joint, (anchor_a, rotation_a, anchor_b, rotation_b)| {
                joint.local_frames(anchor_a, rotation_a, anchor_b, rotation_b)
            })
            .with(if_all_set(self.limits, "limits")?, |joint, [min, max]| joint.limits(min, max))
            .with_set(self.cone_limit, Joint::cone_limit)
            .with(if_all_set(self.twist_limits, "twist_limits")?, |joint, [min, max]| joint.twist_limits(min, max))
            .with_set(self.motor_max_effort, |joint, effort| joint.motor(self.motor_speed, effort))
            .with_set(self.rest, Joint::rest)
            .with_set(self.spring_hertz, |joint, hertz| joint.spring(hertz, self.spring_damping_ratio))
            .with_set(self.drive_hertz, |joint, hertz| {
                joint.drive(target, hertz, self.drive_damping_ratio, self.drive_max_torque)
            })
            .with_set(self.break_force, Joint::break_force)
            .with_set(self.break_torque, Joint::break_torque)
            .collide_connected(self.collide_connected))
    }
}
