//! Reading one body.

use std::fmt;

use glam::{Quat, Vec3};

use super::World;
use crate::physics::{self, Pose, Properties, Status};
use crate::simd::Scalar;
use crate::{Axes, BodyId, BodyKind, ColliderId};

/// A body as it was last read, with every change made to it since.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(super) world: &'a World,
    pub(super) id: BodyId,
}

impl<'a> BodyRef<'a> {
    fn pose(&self) -> &Pose {
        &self.world.engine.scene().poses[self.id.slot as usize]
    }

    fn properties(&self) -> &Properties {
        &self.world.engine.scene().body_properties[self.id.slot as usize]
    }

    /// The body's id.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// The position of the body's origin in world space, in metres.
    pub fn position(&self) -> Vec3 {
        self.pose().position.into()
    }

    /// The body's rotation in world space.
    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.pose().rotation)
    }

    /// The velocity of the body's centre of mass, in m/s.
    pub fn linear_velocity(&self) -> Vec3 {
        self.world.engine.scene().velocities[self.id.slot as usize].linear.into()
    }

    /// The body's angular velocity about the world's axes, in rad/s.
    pub fn angular_velocity(&self) -> Vec3 {
        self.world.engine.scene().velocities[self.id.slot as usize].angular.into()
    }

    /// The body's centre of mass in world space, in metres.
    pub fn center_of_mass(&self) -> Vec3 {
        physics::center_of_mass::<Scalar>(self.pose(), self.properties()).into()
    }

    /// The body's centre of mass in its own frame, in metres.
    pub fn local_center_of_mass(&self) -> Vec3 {
        self.properties().local_center.into()
    }

    /// The body's principal moments of [inertia](crate::Body::inertia), in kg·m², and the rotation of their axes.
    pub fn inertia(&self) -> (Vec3, Quat) {
        (self.properties().inertia.into(), Quat::from_array(self.properties().inertia_frame))
    }

    /// The body's [constant force](crate::BodyMut::set_constant_force), in newtons.
    pub fn constant_force(&self) -> Vec3 {
        self.world.engine.scene().constant_loads[self.id.slot as usize].force.into()
    }

    /// The body's [constant torque](crate::BodyMut::set_constant_torque), in newton metres.
    pub fn constant_torque(&self) -> Vec3 {
        self.world.engine.scene().constant_loads[self.id.slot as usize].torque.into()
    }

    /// Whether the body is [enabled](crate::BodyMut::set_enabled).
    pub fn is_enabled(&self) -> bool {
        !self.pose().status().contains(Status::DISABLED)
    }

    /// The mass that the body has, or would have if it were dynamic, in kilograms.
    pub fn mass(&self) -> f32 {
        self.properties().mass
    }

    /// The body's [linear damping](crate::Body::linear_damping), per second.
    pub fn linear_damping(&self) -> f32 {
        self.properties().linear_damping
    }

    /// The body's [angular damping](crate::Body::angular_damping), per second.
    pub fn angular_damping(&self) -> f32 {
        self.properties().angular_damping
    }

    /// The [factor](crate::Body::gravity_scale) on the world's gravity for this body.
    pub fn gravity_scale(&self) -> f32 {
        self.properties().gravity_scale
    }

    /// Whether the body is dynamic, kinematic or fixed.
    pub fn kind(&self) -> BodyKind {
        BodyKind::of(self.pose())
    }

    /// The world axes along or about which the body may not move.
    pub fn locked_axes(&self) -> Axes {
        Axes(self.properties().locks)
    }

    /// Whether the body is asleep; see `docs/sleeping.md`. A fixed or a disabled body never is.
    pub fn is_sleeping(&self) -> bool {
        self.pose().status().contains(Status::ASLEEP) && self.kind() != BodyKind::Fixed && self.is_enabled()
    }

    /// Whether the body has been [set aside](crate::Event::BodySetAside).
    pub fn is_set_aside(&self) -> bool {
        self.pose().status().contains(Status::ASIDE) && self.is_enabled()
    }

    /// The value given to [`Body::user_data`](crate::Body::user_data).
    pub fn user_data(&self) -> u64 {
        let identity = &self.world.engine.scene().identities[self.id.slot as usize];
        u64::from(identity.user_data_high) << 32 | u64::from(identity.user_data_low)
    }

    /// The body's colliders, in the order in which they were added.
    pub fn colliders(&self) -> impl Iterator<Item = ColliderId> + use<'a> {
        let world = self.world;
        world.registry.colliders_of(self.id.slot).map(|slot| world.engine.scene().collider_id(slot))
    }

    /// How many steps the world had taken when this pose and velocity were read. After a blocking
    /// step that is all of them; between recorded frames it tells how old they are. A part that an edit has set
    /// since that step shows the edit instead, and every other part is the simulation's own at that step.
    pub fn step(&self) -> u64 {
        self.world.engine.step_of(self.id.slot)
    }
}

impl fmt::Debug for BodyRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("BodyRef");
        fields
            .field("id", &self.id)
            .field("kind", &self.kind())
            .field("position", &self.position())
            .finish_non_exhaustive()
    }
}
