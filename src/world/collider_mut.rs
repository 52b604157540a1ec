//! The calls that change one collider.

use glam::{Quat, Vec3};

use super::World;
use super::at_step::{Mode, When};
use crate::rigid::{Collider, ColliderSetting, Edit};
use crate::{ColliderId, Combine, Error, Result};

/// Changes a collider. Its body wakes, its contacts are found anew in the next step unless only the density changed,
/// and its mass follows unless that was set outright. Setting what the collider has already does nothing.
#[derive(Debug)]
pub struct ColliderMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) id: ColliderId,
    pub(super) when: When,
}

impl ColliderMut<'_> {
    fn set(&mut self, setting: ColliderSetting) -> Result<()> {
        self.world.submit(self.when, Edit::Collider(self.id, setting))
    }

    /// Sets the collider's [coefficient of friction](Collider::friction), from 0 to 1,000.
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        self.set(ColliderSetting::Friction(friction))
    }

    /// Sets the collider's [restitution](Collider::restitution), from 0 to 1.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        self.set(ColliderSetting::Restitution(restitution))
    }

    /// Sets the collider's [collision groups](Collider::groups).
    pub fn set_groups(&mut self, memberships: u32, filter: u32) -> Result<()> {
        self.set(ColliderSetting::Groups(memberships, filter))
    }

    /// Sets whether the collider asks for [contact events](Collider::events). Contacts that it already has begin or
    /// end in the next step.
    pub fn set_events(&mut self, events: bool) -> Result<()> {
        self.set(ColliderSetting::Events(events))
    }

    /// Sets the collider's [density](Collider::density), in kg/m³. Its body's mass follows, unless that was set
    /// outright.
    pub fn set_density(&mut self, density: f32) -> Result<()> {
        self.set(ColliderSetting::Density(density))
    }

    /// Sets whether the collider is a [sensor](Collider::sensor). One that ceases to be is no water either.
    pub fn set_sensor(&mut self, sensor: bool) -> Result<()> {
        self.set(ColliderSetting::Sensor(sensor))
    }

    /// Sets the collider's [position](Collider::offset) in its body's frame, in metres.
    pub fn set_offset(&mut self, offset: Vec3) -> Result<()> {
        self.set(ColliderSetting::Offset(offset))
    }

    /// Sets the collider's [rotation](Collider::rotation) in its body's frame.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<()> {
        self.set(ColliderSetting::Rotation(rotation))
    }

    /// Sets the [scale](Collider::scale) of a hull or a mesh.
    pub fn set_scale(&mut self, scale: Vec3) -> Result<()> {
        self.set(ColliderSetting::Scale(scale))
    }

    /// Sets whether a mesh is [two-sided](Collider::two_sided). A change takes as long as making the mesh did.
    pub fn set_two_sided(&mut self, two_sided: bool) -> Result<()> {
        self.set(ColliderSetting::TwoSided(two_sided))
    }

    /// Sets the [rule for friction](Collider::friction_combine), or with `None` unsets it.
    pub fn set_friction_combine(&mut self, rule: impl Into<Option<Combine>>) -> Result<()> {
        self.set(ColliderSetting::FrictionCombine(rule.into()))
    }

    /// Sets the [rule for restitution](Collider::restitution_combine), or with `None` unsets it.
    pub fn set_restitution_combine(&mut self, rule: impl Into<Option<Combine>>) -> Result<()> {
        self.set(ColliderSetting::RestitutionCombine(rule.into()))
    }

    /// Sets the collider's [rolling resistance](Collider::rolling_resistance), in metres.
    pub fn set_rolling_resistance(&mut self, metres: f32) -> Result<()> {
        self.set(ColliderSetting::RollingResistance(metres))
    }

    /// Sets the [velocity of the collider's surface](Collider::surface_velocity), in m/s and in its frame.
    pub fn set_surface_velocity(&mut self, velocity: Vec3) -> Result<()> {
        self.set(ColliderSetting::SurfaceVelocity(velocity))
    }

    /// Makes the collider [one-way](Collider::one_way), or with `None` solid from every side.
    pub fn set_one_way(&mut self, normal: impl Into<Option<Vec3>>) -> Result<()> {
        self.set(ColliderSetting::OneWay(normal.into()))
    }

    /// Makes the collider [water](Collider::water) of this density, in kg/m³, and drag, per second.
    pub fn set_water(&mut self, density: f32, drag: f32) -> Result<()> {
        self.set(ColliderSetting::Water(density, drag))
    }

    /// Leaves a collider that was water a plain sensor.
    pub fn clear_water(&mut self) -> Result<()> {
        self.set(ColliderSetting::ClearWater)
    }

    /// Sets the least impulse of the [impacts](Collider::impact_events) that are reported, or with `None` asks for none.
    pub fn set_impact_events(&mut self, least_impulse: impl Into<Option<f32>>) -> Result<()> {
        self.set(ColliderSetting::ImpactEvents(least_impulse.into()))
    }

    /// Sets the collider's [draw key](Collider::draw_key), or with `None` takes it away. It wakes nothing.
    pub fn set_draw_key(&mut self, key: impl Into<Option<u16>>) -> Result<()> {
        self.set(ColliderSetting::DrawKey(key.into()))
    }

    /// Gives the collider the shape and the scale of another, and keeps its id and all else. It cannot wait for a later
    /// step.
    pub fn set_shape(&mut self, shape: &Collider) -> Result<()> {
        if self.when != When::Now {
            let instead = "give the body both shapes now, and set their groups at that step";
            return Err(Error::Unavailable { what: "set_shape at a later step", instead });
        }
        self.world.redescribe_collider(self.id.slot, |collider| collider.shaped_like(shape), Mode::Apply)
    }
}
