//! The events that a world reports.

use glam::Vec3;

use crate::{BodyId, ColliderId, JointId};

/// Something that happened in a step; see `docs/events.md`. `step` is the number of steps that the world
/// had taken once that one was done. The ids may have gone stale since.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two colliders have come to touch, and one of them [asks for events](crate::Collider::events).
    #[non_exhaustive]
    ContactBegan {
        /// The number of steps that the world had taken once the event's step was done.
        step: u64,
        /// The body with the lower slot.
        a: BodyId,
        /// The other body.
        b: BodyId,
        /// The collider of `a`.
        collider_a: ColliderId,
        /// The collider of `b`.
        collider_b: ColliderId,
        /// If one collider is a mesh, the triangle that was hit hardest.
        triangle: Option<u32>,
        /// The contact point, in world space.
        point: Vec3,
        /// The contact normal: a unit vector from `a` to `b`.
        normal: Vec3,
        /// The impulse along the normal over the step, in newton seconds.
        impulse: f32,
    },
    /// Two colliders whose contact had begun no longer touch, whatever the cause.
    #[non_exhaustive]
    ContactEnded {
        /// The number of steps that the world had taken once the event's step was done.
        step: u64,
        /// The body with the lower slot.
        a: BodyId,
        /// The other body.
        b: BodyId,
        /// The collider of `a`.
        collider_a: ColliderId,
        /// The collider of `b`.
        collider_b: ColliderId,
    },
    /// A collider has come to overlap a [sensor](crate::Collider::sensor), or has passed through it.
    #[non_exhaustive]
    SensorEntered {
        /// The number of steps that the world had taken once the event's step was done.
        step: u64,
        /// The sensor's body.
        sensor: BodyId,
        /// The other body.
        other: BodyId,
        /// The collider that is the sensor.
        sensor_collider: ColliderId,
        /// The collider of `other`.
        other_collider: ColliderId,
    },
    /// A sensor and a collider that had entered it no longer overlap, whatever the cause.
    #[non_exhaustive]
    SensorExited {
        /// The number of steps that the world had taken once the event's step was done.
        step: u64,
        /// The sensor's body.
        sensor: BodyId,
        /// The other body.
        other: BodyId,
        /// The collider that is the sensor.
        sensor_collider: ColliderId,
        /// The collider of `other`.
        other_collider: ColliderId,
    },
    /// Two colliders have struck each other, and one of them [asks for impacts](crate::Collider::impact_events) of
    /// that size. They may have been touching already.
    #[non_exhaustive]
    Impact {
        /// The number of steps that the world had taken once the event's step was done.
        step: u64,
        /// The body with the lower slot.
        a: BodyId,
        /// The other body.
        b: BodyId,
        /// The collider of `a`.
        collider_a: ColliderId,
        /// The collider of `b`.
        collider_b: ColliderId,
        /// If one collider is a mesh, the triangle that was hit hardest.
        triangle: Option<u32>,
        /// The centre of the blow, in world space.
        point: Vec3,
        /// The contact normal: a unit vector from `a` to `b`.
        normal: Vec3,
        /// The impulse along the normal over the step, in newton seconds.
        impulse: f32,
        /// How fast the surfaces were closing, in m/s.
        speed: f32,
    },
    /// A joint has passed its [breaking force](crate::Joint::break_force) or torque.
    #[non_exhaustive]
    JointBroke {
        /// The number of steps that the world had taken once the event's step was done.
        step: u64,
        /// The joint that broke.
        joint: JointId,
    },
    /// In the step before, a body went farther than 1,000 km along an axis, or its numbers overflowed. It
    /// stays where that step found it and touches nothing, until it is removed or
    /// [given a position](crate::BodyMut::set_position).
    #[non_exhaustive]
    BodySetAside {
        /// The number of steps that the world had taken once the event's step was done.
        step: u64,
        /// The body that was set aside.
        body: BodyId,
    },
}

impl Event {
    /// The `step` field of any variant: how many steps the world had taken once the event's step was done.
    pub fn step(&self) -> u64 {
        match *self {
            Self::ContactBegan { step, .. }
            | Self::ContactEnded { step, .. }
            | Self::SensorEntered { step, .. }
            | Self::SensorExited { step, .. }
            | Self::Impact { step, .. }
            | Self::JointBroke { step, .. }
            | Self::BodySetAside { step, .. } => step,
        }
    }
}
