//! Describing a joint.

use std::f32::consts::PI;

use bytemuck::Zeroable;
use glam::{DQuat, DVec3, Quat, Vec3};

use crate::physics::{self, HUGE, JointFrames, JointSettings};
use crate::world::limits;
use crate::{BodyId, BodyRef, Error, Result};

/// What a joint leaves free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// Any turning.
    Ball = physics::JOINT_BALL as isize,
    /// Turning about one axis.
    Hinge = physics::JOINT_HINGE as isize,
    /// Moving along one axis.
    Slider = physics::JOINT_SLIDER as isize,
    /// Nothing.
    Fixed = physics::JOINT_FIXED as isize,
    /// Everything but the distance between two points.
    Distance = physics::JOINT_DISTANCE as isize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Placement {
    /// With no anchors, at b's position. With no axis, along the line from the anchor to b's centre.
    World {
        anchors: Option<[Vec3; 2]>,
        axis: Option<Vec3>,
    },
    Local([(Vec3, Quat); 2]),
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
    pub(super) kind: JointKind,
    pub(super) bodies: [BodyId; 2],
    placement: Placement,
    pub(super) limits: Option<(f32, f32)>,
    pub(super) twist_limits: Option<(f32, f32)>,
    pub(super) cone: Option<f32>,
    pub(super) motor: Option<(f32, f32)>,
    pub(super) spring: Option<(f32, f32)>,
    rest: Option<f32>,
    pub(super) break_force: Option<f32>,
    pub(super) break_torque: Option<f32>,
    pub(super) collides: bool,
}

impl Joint {
    fn new(kind: JointKind, bodies: [BodyId; 2], anchors: Option<[Vec3; 2]>, axis: Option<Vec3>) -> Self {
        let (limits, twist_limits, cone, motor, spring, rest, break_force, break_torque, collides) = Default::default();
        let placement = Placement::World { anchors, axis };
        Self {
            kind,
            bodies,
            placement,
            limits,
            twist_limits,
            cone,
            motor,
            spring,
            rest,
            break_force,
            break_torque,
            collides,
        }
    }

    /// Holds the bodies together at a point.
    pub fn ball(a: BodyId, b: BodyId, anchor: Vec3) -> Self {
        Self::new(JointKind::Ball, [a, b], Some([anchor; 2]), None)
    }

    /// Lets b turn against a about one axis. The angle starts at zero, and is right-handed.
    pub fn hinge(a: BodyId, b: BodyId, anchor: Vec3, axis: Vec3) -> Self {
        Self::new(JointKind::Hinge, [a, b], Some([anchor; 2]), Some(axis))
    }

    /// Lets b move against a along one axis. The travel starts at zero.
    pub fn slider(a: BodyId, b: BodyId, anchor: Vec3, axis: Vec3) -> Self {
        Self::new(JointKind::Slider, [a, b], Some([anchor; 2]), Some(axis))
    }

    /// Welds the bodies together.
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

    /// The axis of a ball joint's cone and twist. Default: from the anchor to b's centre of mass.
    pub fn axis(mut self, direction: Vec3) -> Self {
        if let Placement::World { axis, .. } = &mut self.placement {
            *axis = Some(direction);
        }
        self
    }

    /// Bounds a hinge's angle, within ±π; a slider's travel; or a distance joint's length.
    pub fn limits(self, min: f32, max: f32) -> Self {
        Self { limits: Some((min, max)), ..self }
    }

    /// Bounds the angle by which a ball joint's b swings away from the [axis](Self::axis).
    pub fn cone_limit(self, max_angle: f32) -> Self {
        Self { cone: Some(max_angle), ..self }
    }

    /// Bounds the angle by which a ball joint's b turns about the [axis](Self::axis).
    pub fn twist_limits(self, min: f32, max: f32) -> Self {
        Self { twist_limits: Some((min, max)), ..self }
    }

    /// Drives the angle, travel or length at this speed, with at most this torque or force. At a speed of
    /// zero it is friction.
    pub fn motor(self, speed: f32, max_effort: f32) -> Self {
        Self { motor: Some((speed, max_effort)), ..self }
    }

    /// The angle, travel or length at which a spring rests, and the length of a rod. Default: an angle or
    /// travel of zero, or the length between the anchors as the bodies stand when the joint is added.
    pub fn rest(self, measure: f32) -> Self {
        Self { rest: Some(measure), ..self }
    }

    /// Pulls the angle, travel or length back to its [rest](Self::rest), at this frequency whatever the masses.
    pub fn spring(self, hertz: f32, damping_ratio: f32) -> Self {
        Self { spring: Some((hertz, damping_ratio)), ..self }
    }

    /// It breaks for good after a step that it ends with a greater force.
    pub fn break_force(self, force: f32) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// The same for its torque.
    pub fn break_torque(self, torque: f32) -> Self {
        Self { break_torque: Some(torque), ..self }
    }

    /// Whether its two bodies collide with each other. Default: no.
    pub fn collide_connected(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    pub(super) fn frames(&self, bodies: [BodyRef; 2]) -> Result<JointFrames> {
        let [a, b] = match self.placement {
            Placement::Local(frames) => frames,
            Placement::World { anchors, axis } => {
                let [anchor_a, anchor_b] =
                    anchors.unwrap_or([bodies[1].position(); 2]).map(|anchor| limits::position("joint anchor", anchor));
                let (anchor_a, anchor_b) = (anchor_a?.as_dvec3(), anchor_b?.as_dvec3());
                let axis = axis.map(|axis| limits::direction("the length of the joint axis", axis)).transpose()?;
                let axis = axis
                    .map_or(bodies[1].center_of_mass().as_dvec3() - anchor_b, |axis| axis.as_dvec3())
                    .normalize_or(DVec3::X);
                // The shortest turn from X, or from its opposite and then half round, whichever is the safer.
                let (from, after) = if axis.x < 0.0 {
                    (DVec3::NEG_X, DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0))
                } else {
                    (DVec3::X, DQuat::IDENTITY)
                };
                let frame = DQuat::from_vec4(from.cross(axis).extend(1.0 + from.dot(axis))).normalize() * after;
                [(bodies[0], anchor_a), (bodies[1], anchor_b)].map(|(body, anchor)| {
                    let back = body.rotation().as_dquat().normalize().conjugate();
                    ((back * (anchor - body.position().as_dvec3())).as_vec3(), (back * frame).as_quat())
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

    /// What its record does not tell: whether limits were given, and whether a spring was.
    pub(in crate::world) fn given(&self) -> u32 {
        crate::state::flags([(self.limits.or(self.twist_limits).is_some(), 1), (self.spring.is_some(), 2)])
    }

    /// The description behind a saved record, if one could have made it.
    pub(in crate::world) fn of_record(record: &JointSettings, given: u32, bodies: [BodyId; 2]) -> Option<Self> {
        let kinds = [JointKind::Ball, JointKind::Hinge, JointKind::Slider, JointKind::Fixed, JointKind::Distance];
        let kind = kinds.into_iter().find(|kind| *kind as u32 == record.kind)?;
        let (has, bounds) = (|bit| record.traits & bit != 0, (given & 1 != 0).then_some((record.lower, record.upper)));
        let joint = Self {
            limits: bounds.filter(|_| kind != JointKind::Ball),
            twist_limits: bounds.filter(|_| kind == JointKind::Ball),
            cone: has(physics::JOINT_CONED).then_some(record.cone),
            motor: has(physics::JOINT_MOTORED).then_some((record.speed, record.max_effort)),
            spring: (given & 2 != 0).then_some((record.hertz, record.damping_ratio)),
            break_force: Some(record.break_force).filter(|force| *force != HUGE),
            break_torque: Some(record.break_torque).filter(|torque| *torque != HUGE),
            collides: has(physics::JOINT_COLLIDES),
            ..Self::new(kind, bodies, None, None)
        };
        let unlinked = JointSettings { next_of_a: 0, next_of_b: 0, generation: 0, ..*record };
        (bytemuck::bytes_of(&joint.settings(record.rest).ok()?) == bytemuck::bytes_of(&unlinked)).then_some(joint)
    }

    /// Its record, less its links and generation. It rests at `usual_rest` unless it says otherwise.
    pub(super) fn settings(&self, usual_rest: f32) -> Result<JointSettings> {
        let (kind, far) = (self.kind, physics::MAX_COORDINATE);
        let (is_ball, has_measure) = (kind == JointKind::Ball, !matches!(kind, JointKind::Ball | JointKind::Fixed));
        for (field, given, allowed) in [
            ("limits", self.limits.is_some(), has_measure),
            ("a motor", self.motor.is_some(), has_measure),
            ("a spring", self.spring.is_some(), has_measure),
            ("a rest", self.rest.is_some(), has_measure),
            ("a cone limit", self.cone.is_some(), is_ball),
            ("twist limits", self.twist_limits.is_some(), is_ball),
        ] {
            if given && !allowed {
                return Err(Error::WrongJoint { field, kind });
            }
        }

        let (least, most) = match kind {
            JointKind::Slider => (-far, far),
            JointKind::Distance => (0.0, 4.0 * far),
            _ => (-PI, PI),
        };
        let rest = self.rest.map_or(Ok(usual_rest), |rest| limits::within("the joint's rest", rest, least..=most))?;
        let is_rod = kind == JointKind::Distance && self.motor.or(self.spring).is_none();
        let bounds = self.limits.or(self.twist_limits).or(is_rod.then_some((rest, rest)));
        let ((lower, upper), (speed, effort), (hertz, ratio)) =
            (bounds.unwrap_or_default(), self.motor.unwrap_or_default(), self.spring.unwrap_or_default());
        let lower = limits::within("the lower limit", lower, least..=most)?;
        let threshold = |field, given: Option<f32>| {
            given.map_or(Ok(HUGE), |value| limits::within(field, value, 0.0..=physics::MAX_LOAD))
        };
        let traits = [
            (bounds.is_some(), physics::JOINT_LIMITED),
            (self.motor.is_some(), physics::JOINT_MOTORED),
            (hertz > 0.0, physics::JOINT_SPRUNG),
            (self.cone.is_some(), physics::JOINT_CONED),
            (self.collides, physics::JOINT_COLLIDES),
        ];
        Ok(JointSettings {
            kind: kind as u32,
            traits: crate::state::flags(traits),
            lower,
            upper: limits::within("the upper limit", upper, lower..=most)?,
            speed: limits::within("motor speed", speed, -physics::MAX_SPEED..=physics::MAX_SPEED)?,
            max_effort: limits::within("motor effort", effort, 0.0..=f32::MAX)?.min(physics::MAX_LOAD),
            hertz: limits::within("spring hertz", hertz, limits::SPRING)?,
            damping_ratio: limits::within("spring damping ratio", ratio, limits::SPRING)?,
            rest,
            cone: limits::within("cone limit", self.cone.unwrap_or(0.0), 0.0..=PI)?,
            break_force: threshold("break force", self.break_force)?,
            break_torque: threshold("break torque", self.break_torque)?,
            ..Zeroable::zeroed()
        })
    }
}
