//! Checking and making a change to a body.

use bytemuck::Zeroable;
use glam::Vec3;

use super::World;
use super::at_step::Mode;
use super::weighing::MassChange;
use crate::common::limits;
use crate::physics::{Blast, BodyType, Identity, Properties, Status, Wrench, table};
use crate::rigid::{self, BodySetting, ColliderSetting, Count, GivenMass};
use crate::state::BodyChange;
use crate::{BodyKind, Result};

impl World {
    pub(super) fn kind_of(&self, body: u32) -> BodyKind {
        BodyKind::of(&self.engine.scene().poses[body as usize])
    }

    #[inline]
    pub(super) fn change_body(&mut self, slot: u32, change: BodyChange) {
        let kind = self.kind_of(slot);
        if change.affects(kind) {
            let touches_fixed = kind == BodyKind::Fixed || matches!(change, BodyChange::BodyType(BodyType::Fixed));
            self.engine.edit_body(slot, change, touches_fixed);
        }
    }

    pub(super) fn describe(&mut self, body: u32, properties: Properties) {
        self.engine.edit_body(body, BodyChange::Properties(properties), false);
    }

    /// Makes the next step find a body's pairs anew.
    pub(super) fn refresh(&mut self, body: u32) {
        self.change_body(body, BodyChange::Refresh);
    }

    #[inline(always)]
    pub(super) fn set_on_body(&mut self, slot: u32, setting: BodySetting, mode: Mode) -> Result<()> {
        use BodySetting::*;
        let kind = self.kind_of(slot);
        let point = |point| limits::position("point", point);
        let load = limits::load;
        let change = match setting {
            Wake => BodyChange::Wake,
            Position(position) => BodyChange::position(position)?,
            Rotation(rotation) => BodyChange::rotation(rotation)?,
            LinearVelocity(velocity) => BodyChange::linear_velocity(kind, velocity)?,
            LinearVelocityAlong(axes, velocity) => BodyChange::linear_velocity_along(kind, axes, velocity)?,
            AngularVelocity(velocity) => BodyChange::angular_velocity(kind, velocity)?,
            Force(force) => BodyChange::force(force)?,
            Torque(torque) => BodyChange::torque(torque)?,
            ForceAt(force, at) => BodyChange::ForceAt { force: load("force", force)?, point: point(at)? },
            Impulse(impulse) => BodyChange::impulse(impulse)?,
            AngularImpulse(impulse) => BodyChange::angular_impulse(impulse)?,
            ImpulseAt(impulse, at) => BodyChange::ImpulseAt { impulse: load("impulse", impulse)?, point: point(at)? },
            ImpulseAtLocal(impulse, at) => {
                BodyChange::ImpulseAtLocal { impulse: load("impulse", impulse)?, point: point(at)? }
            }
            Target(position, rotation, seconds) => BodyChange::target(kind, position, rotation, seconds)?,
            _ => return self.redescribe_body(slot, setting, mode),
        };
        if mode == Mode::Apply {
            self.change_body(slot, change);
        }
        Ok(())
    }

    /// Takes the settings that are not of a body's motion.
    fn redescribe_body(&mut self, slot: u32, setting: BodySetting, mode: Mode) -> Result<()> {
        use BodySetting::*;
        let mut properties = self.engine.scene().body_properties[slot as usize];
        let mut given = self.registry.given_mass(slot);
        let Wrench { force, torque, .. } = self.engine.scene().constant_loads[slot as usize];
        match setting {
            Kind(kind) if kind != BodyKind::Dynamic => self.refuse_on_character(slot, "another kind")?,
            LockedAxes(_) => self.refuse_on_character(slot, "locked axes")?,
            CenterOfMass(_) | Inertia(..) | ResetMass => {
                self.refuse_on_character(slot, "a centre of mass or an inertia")?
            }
            _ => {}
        }
        match setting {
            LinearDamping(rate) => properties.linear_damping = limits::within("linear damping", rate, limits::DAMPING)?,
            AngularDamping(rate) => {
                properties.angular_damping = limits::within("angular damping", rate, limits::DAMPING)?
            }
            GravityScale(scale) => {
                properties.gravity_scale = limits::within("gravity scale", scale, limits::GRAVITY_SCALE)?
            }
            LockedAxes(axes) => properties.locks = axes.0,
            Mass(mass) => given.mass = Some(mass),
            CenterOfMass(local) => given.spread.center = Some(local),
            Inertia(principal, frame) => given.spread.inertia = Some((principal, frame)),
            ResetMass => given = GivenMass::default(),
            Kind(kind) => return self.set_kind(slot, kind, mode),
            ConstantForce(force) => return self.set_constant_load(slot, force, torque.into(), mode),
            ConstantTorque(torque) => return self.set_constant_load(slot, force.into(), torque, mode),
            _ if mode == Mode::Check => return Ok(()),
            _ => return self.set_unchecked(slot, setting),
        }
        if matches!(setting, Mass(_) | CenterOfMass(_) | Inertia(..) | ResetMass) {
            given = given.checked()?;
            properties = self.weighed(slot, MassChange::Set(given))?;
        }
        if mode == Mode::Apply {
            self.registry.set_given_mass(slot, given);
            self.describe(slot, properties);
        }
        Ok(())
    }

    /// Takes the settings that have no wrong values.
    fn set_unchecked(&mut self, slot: u32, setting: BodySetting) -> Result<()> {
        let scene = self.engine.scene();
        match setting {
            BodySetting::Enabled(enabled)
                if enabled == scene.poses[slot as usize].status().contains(Status::DISABLED) =>
            {
                self.change_body(slot, BodyChange::Enabled(enabled));
                self.wake_partners_of(slot);
                self.rendering.note_changed_colliders();
            }
            BodySetting::UserData(data) => {
                let (user_data_low, user_data_high) = (data as u32, (data >> 32) as u32);
                let identity = Identity { user_data_low, user_data_high, ..scene.identities[slot as usize] };
                self.engine.write(table::IDENTITIES, slot, identity, false);
            }
            BodySetting::Groups(memberships, filter) => {
                for collider in self.registry.colliders_of(slot).collect::<Vec<_>>() {
                    self.set_on_collider(collider, ColliderSetting::Groups(memberships, filter), Mode::Apply)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn set_kind(&mut self, slot: u32, kind: BodyKind, mode: Mode) -> Result<()> {
        let old = self.kind_of(slot);
        if kind == old {
            return Ok(());
        }
        let scene = self.engine.scene();
        kind.allow_mass(scene.body_properties[slot as usize].mass)?;
        self.registry.colliders_of(slot).try_for_each(|each| kind.allow_shape(&scene.colliders[each as usize]))?;
        if mode == Mode::Apply {
            self.registry.count(slot, old, scene, Count::Out);
            self.registry.count(slot, kind, scene, Count::In);
            self.change_body(slot, BodyChange::BodyType(kind.body_type()));
        }
        Ok(())
    }

    fn set_constant_load(&mut self, slot: u32, force: Vec3, torque: Vec3, mode: Mode) -> Result<()> {
        let load = rigid::constant_load(force, torque)?;
        if mode == Mode::Apply && self.write_constant_load(slot, load) {
            self.engine.edit_body(slot, BodyChange::Propelled(load.is_some()), false);
        }
        Ok(())
    }

    /// Returns whether it differs from the one that was there.
    pub(super) fn write_constant_load(&mut self, slot: u32, load: Option<Wrench>) -> bool {
        self.engine.write_if_changed(table::CONSTANT_LOADS, slot, load.unwrap_or_else(Zeroable::zeroed))
    }

    pub(super) fn blast(&mut self, center: Vec3, radius: f32, impulse: f32, mode: Mode) -> Result<()> {
        let blast = Blast {
            center: limits::position("the centre of the radial impulse", center)?.into(),
            radius: limits::within("the radius of the radial impulse", radius, 0.0..=limits::REACH)?,
            impulse: limits::load("impulse", Vec3::X * impulse)?.x,
            ..Zeroable::zeroed()
        };
        if mode == Mode::Apply {
            self.engine.blast(blast);
        }
        Ok(())
    }
}
