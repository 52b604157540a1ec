//! Describing a joint.

mod fittings;

use std::f32::consts::PI;

use bytemuck::Zeroable;
use fittings::{Axis, Coupling, Drive};
pub use fittings::{Fittings, Spring};
use glam::{DQuat, DVec3, Quat, Vec3};

use crate::common::{SharedVec, Slots, limits};
use crate::physics::{self, HUGE, JointFlags, JointFrames, JointSettings, Lengths, Per, Scene};
use crate::simd::Scalar;
use crate::{BodyId, Error, JointKind, Result};

/// A world's joints, as they were last described.
#[derive(Clone, Default)]
pub struct Joints {
    pub slots: Slots,
    pub descriptions: SharedVec<Joint, 64>,
    /// For each joint, the one before it in the list of body a and in that of b.
    previous: SharedVec<[Option<u32>; 2], 256>,
}

impl Joints {
    /// Those of a scene whose lists are sound.
    pub fn of_scene(scene: &Scene, slots: Slots, descriptions: Vec<Joint>) -> Self {
        let mut joints = Self { descriptions: descriptions.into_iter().collect(), ..Self::default() };
        for (slot, _) in slots.occupants() {
            let frames = &scene.joint_frames[slot as usize];
            for body in [frames.body_a, frames.body_b] {
                joints.set_previous(scene, scene.joint_after(slot, body), body, Some(slot));
            }
        }
        Self { slots, ..joints }
    }

    /// The joint before this one in a body's list.
    pub fn previous(&self, scene: &Scene, slot: u32, body: u32) -> Option<u32> {
        self.previous.get(slot as usize)?[usize::from(scene.joint_frames[slot as usize].body_a != body)]
    }

    /// Sets that for the joint that a link leads to: a slot plus one, or zero for none.
    pub fn set_previous(&mut self, scene: &Scene, link: u32, body: u32, previous: Option<u32>) {
        if let Some(slot) = (link as usize).checked_sub(1) {
            self.previous.grow(slot + 1, [None; 2]);
            self.previous[slot][usize::from(scene.joint_frames[slot].body_a != body)] = previous;
        }
    }

    /// Follows a scene that has shrunk to these lengths.
    pub fn shrink(&mut self, lengths: &Lengths) {
        self.descriptions.truncate(lengths[Per::Joint] as usize);
        self.previous.truncate(lengths[Per::Joint] as usize);
    }
}

bitflags::bitflags! {
    /// The settings that a joint was given, where its record does not tell. Snapshots hold these bits.
    #[derive(Clone, Copy)]
    pub struct Given: u32 {
        const LIMITS = 1;
        const SPRING = 2;
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Placement {
    /// With no anchors, at b's position. With no axis, along the line from the anchor to b's centre.
    World {
        anchors: Option<[Vec3; 2]>,
        axis: Option<Vec3>,
    },
    /// At each body's own position, with an axis for each.
    Axes([Vec3; 2]),
    Local([(Vec3, Quat); 2]),
}

/// A joint's frame on a body, from its anchor and its unit axis in world space.
fn local_frame(body: &physics::Pose, anchor: DVec3, axis: DVec3) -> (Vec3, Quat) {
    // The shortest arc from X to the axis. It is ill-conditioned near -X, so there a half turn about Y comes first.
    let (from, after) =
        if axis.x < 0.0 { (DVec3::NEG_X, DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0)) } else { (DVec3::X, DQuat::IDENTITY) };
    let frame = DQuat::from_vec4(from.cross(axis).extend(1.0 + from.dot(axis))).normalize() * after;
    let back = Quat::from_array(body.rotation).as_dquat().normalize().conjugate();
    ((back * (anchor - Vec3::from(body.position).as_dvec3())).as_vec3(), (back * frame).as_quat())
}

/// A joint between two bodies, to be added with [`World::add_joint`](crate::World::add_joint); see
/// `docs/joints.md`. Anchors and axes are in world space, as the bodies stand then.
///
/// ```
/// use vulkan_physics::{Body, Collider, Joint, World, WorldConfig, glam::Vec3};
///
/// let mut world = World::cpu(WorldConfig::default())?;
/// let post = world.add_body(Body::fixed())?;
/// let door = world.add_body(Body::dynamic().position(Vec3::X * 0.5).collider(Collider::cuboid(Vec3::new(0.5, 1.0, 0.02))))?;
/// let hinge = world.add_joint(Joint::hinge(post, door, Vec3::ZERO, Vec3::Y).limits(0.0, 1.5).motor(2.0, 500.0))?;
/// world.step_many(1.0 / 60.0, 60)?;
/// assert!((world.joint(hinge)?.angle() - 1.5).abs() < 0.01);
/// # Ok::<(), vulkan_physics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Joint {
    pub(crate) kind: JointKind,
    pub(crate) bodies: [BodyId; 2],
    placement: Placement,
    pub(crate) limits: Option<(f32, f32)>,
    pub(crate) twist_limits: Option<(f32, f32)>,
    pub(crate) cone: Option<f32>,
    pub(crate) motor: Option<(f32, f32)>,
    pub(crate) spring: Option<(f32, f32)>,
    pub(crate) rest: Option<f32>,
    pub(crate) break_force: Option<f32>,
    pub(crate) break_torque: Option<f32>,
    pub(crate) collides: bool,
    pub(crate) drive: Option<Drive>,
    axes: Option<Box<[Axis; 6]>>,
    pub(crate) coupling: Option<Coupling>,
}

impl Joint {
    fn new(kind: JointKind, bodies: [BodyId; 2], anchors: Option<[Vec3; 2]>, axis: Option<Vec3>) -> Self {
        Self {
            kind,
            bodies,
            placement: Placement::World { anchors, axis },
            limits: None,
            twist_limits: None,
            cone: None,
            motor: None,
            spring: None,
            rest: None,
            break_force: None,
            break_torque: None,
            collides: false,
            drive: None,
            axes: None,
            coupling: None,
        }
    }

    /// A ball joint, which holds the bodies together at a point.
    pub fn ball(a: BodyId, b: BodyId, anchor: Vec3) -> Self {
        Self::new(JointKind::Ball, [a, b], Some([anchor; 2]), None)
    }

    /// A hinge, which lets `b` turn relative to `a` about one axis. The angle is right-handed, from zero.
    pub fn hinge(a: BodyId, b: BodyId, anchor: Vec3, axis: Vec3) -> Self {
        Self::new(JointKind::Hinge, [a, b], Some([anchor; 2]), Some(axis))
    }

    /// A slider, which lets `b` move relative to `a` along one axis. The travel starts at zero.
    pub fn slider(a: BodyId, b: BodyId, anchor: Vec3, axis: Vec3) -> Self {
        Self::new(JointKind::Slider, [a, b], Some([anchor; 2]), Some(axis))
    }

    /// A fixed joint, which welds the bodies together.
    pub fn fixed(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Fixed, [a, b], None, Some(Vec3::X))
    }

    /// A rigid rod between a point of each body. Limits, a motor or a spring let its length change.
    pub fn distance(a: BodyId, b: BodyId, anchor_a: Vec3, anchor_b: Vec3) -> Self {
        Self::new(JointKind::Distance, [a, b], Some([anchor_a, anchor_b]), Some(Vec3::X))
    }

    /// Replaces the anchors and the axis with a frame in each body's own space, whose X is the axis.
    pub fn local_frames(self, anchor_a: Vec3, rotation_a: Quat, anchor_b: Vec3, rotation_b: Quat) -> Self {
        Self { placement: Placement::Local([(anchor_a, rotation_a), (anchor_b, rotation_b)]), ..self }
    }

    /// The axis of a ball joint's cone and twist, or the X of a six-axis joint. Default for a ball joint: from the anchor to
    /// b's centre of mass.
    pub fn axis(mut self, direction: Vec3) -> Self {
        if let Placement::World { axis, .. } = &mut self.placement {
            *axis = Some(direction);
        }
        self
    }

    /// Limits a hinge's angle, in radians within ±π, or a slider's travel or a distance joint's length, in metres.
    pub fn limits(self, min: f32, max: f32) -> Self {
        Self { limits: Some((min, max)), ..self }
    }

    /// Limits the angle, in radians, by which a ball joint's `b` swings away from the [axis](Self::axis).
    pub fn cone_limit(self, max_angle: f32) -> Self {
        Self { cone: Some(max_angle), ..self }
    }

    /// Limits the angle, in radians, by which a ball joint's `b` turns about the [axis](Self::axis).
    pub fn twist_limits(self, min: f32, max: f32) -> Self {
        Self { twist_limits: Some((min, max)), ..self }
    }

    /// Drives the joint's angle, travel or length at this speed (rad/s or m/s), with at most this torque (N·m) or
    /// force (N). At a speed of zero it is friction.
    pub fn motor(self, speed: f32, max_effort: f32) -> Self {
        Self { motor: Some((speed, max_effort)), ..self }
    }

    /// The angle (radians), or travel or length (metres), at which a spring rests, and the length of a rod or a pulley's rope.
    /// Default: an angle or travel of zero, or the length between the anchors as the bodies stand when the joint is
    /// added.
    pub fn rest(self, measure: f32) -> Self {
        Self { rest: Some(measure), ..self }
    }

    /// A spring that pulls the angle, travel or length back to its [rest](Self::rest), at this frequency whatever
    /// the masses. One above an eighth of the rate of substeps, 30 Hz by default, acts as if it were at that.
    pub fn spring(self, hertz: f32, damping_ratio: f32) -> Self {
        Self { spring: Some((hertz, damping_ratio)), ..self }
    }

    /// Breaks the joint for good once its mean force over a step is above this, in newtons. Default: never.
    pub fn break_force(self, force: f32) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// Breaks the joint for good once its mean torque over a step is above this, in newton metres. Default: never.
    pub fn break_torque(self, torque: f32) -> Self {
        Self { break_torque: Some(torque), ..self }
    }

    /// Whether the joint's two bodies collide with each other. Default: no.
    pub fn collide_connected(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    pub(crate) fn frames(&self, scene: &Scene) -> Result<JointFrames> {
        let bodies = self.bodies.map(|id| &scene.poses[id.slot as usize]);
        let center_of_b =
            physics::center_of_mass::<Scalar>(bodies[1], &scene.body_properties[self.bodies[1].slot as usize]);
        let [a, b] = match self.placement {
            Placement::Local(frames) => frames,
            Placement::World { anchors, axis } => {
                let [anchor_a, anchor_b] = anchors
                    .unwrap_or([bodies[1].position.into(); 2])
                    .map(|anchor| limits::position("joint anchor", anchor));
                let (anchor_a, anchor_b) = (anchor_a?.as_dvec3(), anchor_b?.as_dvec3());
                let axis = axis.map(|axis| limits::direction("the length of the joint axis", axis)).transpose()?;
                let axis = axis
                    .map_or(Vec3::from(center_of_b).as_dvec3() - anchor_b, |axis| axis.as_dvec3())
                    .normalize_or(DVec3::X);
                [local_frame(bodies[0], anchor_a, axis), local_frame(bodies[1], anchor_b, axis)]
            }
            Placement::Axes(axes) => {
                let [a, b] = axes.map(|axis| limits::direction("the length of the joint axis", axis));
                [(bodies[0], a?), (bodies[1], b?)].map(|(body, axis)| {
                    local_frame(body, Vec3::from(body.position).as_dvec3(), axis.as_dvec3().normalize())
                })
            }
        };
        let anchor = |anchor| {
            limits::vector("a joint's anchor on its body", anchor, 4.0 * physics::MAX_COORDINATE)
                .map(|anchor| anchor.to_array())
        };
        let rotation = |rotation| {
            limits::rotation("the length of the joint frame's rotation", rotation).map(|rotation| rotation.to_array())
        };
        let [body_a, body_b] = self.bodies.map(BodyId::slot);
        Ok(JointFrames {
            anchor_a: anchor(a.0)?,
            body_a,
            rotation_a: rotation(a.1)?,
            anchor_b: anchor(b.0)?,
            body_b,
            rotation_b: rotation(b.1)?,
        })
    }

    pub(crate) fn given(&self) -> Given {
        let mut given = Given::empty();
        given.set(Given::LIMITS, self.limits.or(self.twist_limits).is_some());
        given.set(Given::SPRING, self.spring.is_some());
        given
    }

    /// The description behind a saved record, if one could have made it.
    pub(crate) fn of_record(
        record: &JointSettings,
        fittings: &Fittings,
        given: Given,
        bodies: [BodyId; 2],
    ) -> Option<Self> {
        use JointKind::*;
        let kinds = [Ball, Hinge, Slider, Fixed, Distance, SixAxis, Gear, Rack, Pulley];
        let kind = kinds.into_iter().find(|kind| *kind as u32 == record.kind)?;
        let has = |flag| record.flags().contains(flag);
        let bounds = given.contains(Given::LIMITS).then_some((record.lower, record.upper));
        let joint = Self {
            limits: bounds.filter(|_| kind != JointKind::Ball),
            twist_limits: bounds.filter(|_| kind == JointKind::Ball),
            cone: has(JointFlags::CONED).then_some(record.cone),
            motor: has(JointFlags::MOTORED).then_some((record.speed, record.max_effort)),
            spring: given.contains(Given::SPRING).then_some((record.hertz, record.damping_ratio)),
            break_force: Some(record.break_force).filter(|force| *force != HUGE),
            break_torque: Some(record.break_torque).filter(|torque| *torque != HUGE),
            collides: has(JointFlags::COLLIDES),
            ..Self::new(kind, bodies, None, None)
        };
        let joint = joint.with_records(record.flags(), fittings)?;
        let unlinked = JointSettings { next_of_a: 0, next_of_b: 0, generation: 0, ..*record };
        (bytemuck::bytes_of(&joint.settings(record.rest).ok()?) == bytemuck::bytes_of(&unlinked)).then_some(joint)
    }

    /// The joint's record, without its links and generation. The rest value defaults to `usual_rest`.
    pub(crate) fn settings(&self, usual_rest: f32) -> Result<JointSettings> {
        let kind = self.kind;
        let far = physics::MAX_COORDINATE;
        let is_ball = kind == JointKind::Ball;
        let has_measure = matches!(kind, JointKind::Hinge | JointKind::Slider | JointKind::Distance);
        for (field, given, allowed) in [
            ("limits", self.limits.is_some(), has_measure),
            ("a motor", self.motor.is_some(), has_measure),
            ("a spring", self.spring.is_some(), has_measure),
            ("a rest", self.rest.is_some(), has_measure || kind == JointKind::Pulley),
            ("a drive", self.drive.is_some(), is_ball || kind == JointKind::Hinge),
            ("the setting of an axis", self.axes.is_some(), kind == JointKind::SixAxis),
            ("a cone limit", self.cone.is_some(), is_ball),
            ("twist limits", self.twist_limits.is_some(), is_ball),
        ] {
            if given && !allowed {
                return Err(Error::WrongJoint { field, kind });
            }
        }

        let (least, most) = match kind {
            JointKind::Slider => (-far, far),
            JointKind::Distance | JointKind::Pulley => (0.0, 4.0 * far),
            _ => (-PI, PI),
        };
        let rest = self.rest.map_or(Ok(usual_rest), |rest| limits::within("the joint's rest", rest, least..=most))?;
        let is_rod = kind == JointKind::Distance && self.motor.or(self.spring).is_none();
        let bounds = self.limits.or(self.twist_limits).or(is_rod.then_some((rest, rest)));
        let (lower, upper) = bounds.unwrap_or_default();
        let (speed, effort) = self.motor.unwrap_or_default();
        let (hertz, ratio) = self.spring.unwrap_or_default();
        let hertz = limits::within("spring hertz", hertz, limits::SPRING)?;
        let lower = limits::within("the lower limit", lower, least..=most)?;
        let threshold = |field, given: Option<f32>| {
            given.map_or(Ok(HUGE), |value| limits::within(field, value, 0.0..=physics::MAX_LOAD))
        };
        let flags = JointFlags::LIMITED.when(bounds.is_some())
            | JointFlags::MOTORED.when(self.motor.is_some())
            | JointFlags::SPRUNG.when(hertz > 0.0)
            | JointFlags::CONED.when(self.cone.is_some())
            | JointFlags::COLLIDES.when(self.collides)
            | self.fitting_flags();
        Ok(JointSettings {
            kind: kind as u32,
            flags: flags.word(),
            lower,
            upper: limits::within("the upper limit", upper, lower..=most)?,
            speed: limits::within("motor speed", speed, -physics::MAX_SPEED..=physics::MAX_SPEED)?,
            max_effort: fittings::checked_effort("motor effort", effort)?,
            hertz,
            damping_ratio: limits::within("spring damping ratio", ratio, limits::SPRING)?,
            rest,
            cone: limits::within("cone limit", self.cone.unwrap_or(0.0), 0.0..=PI)?,
            break_force: threshold("break force", self.break_force)?,
            break_torque: threshold("break torque", self.break_torque)?,
            ..Zeroable::zeroed()
        })
    }
}
