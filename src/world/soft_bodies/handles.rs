//! Handles for reading and changing a soft body.

use std::fmt;

use glam::{Quat, Vec3};

#[cfg(doc)]
use crate::SoftBody;
use crate::physics::{self, HoldType, SoftOptions, SoftState, USUAL_STEP};
use crate::soft::{Body, Holder, Setting};
use crate::world::World;
use crate::{BodyId, Result, SoftBodyId};

/// A soft body, for reading. Its totals are those after the last blocking step, with the edits made since. Between
/// recorded frames they are those last [read back](crate::FrameRequest::read_stats).
#[derive(Clone, Copy)]
pub struct SoftBodyRef<'a> {
    pub(super) world: &'a World,
    pub(super) id: SoftBodyId,
    pub(super) body: &'a Body,
}

impl SoftBodyRef<'_> {
    pub(super) fn state(&self) -> SoftState {
        self.world.engine.kinds().soft_bodies.state_of(self.id.slot)
    }

    /// The soft body's id.
    pub fn id(&self) -> SoftBodyId {
        self.id
    }

    /// The number of vertices that it was given.
    pub fn vertex_count(&self) -> usize {
        self.body.vertex_count()
    }

    /// Whether it is a rope or strands, and so is drawn as lines.
    pub fn is_thread(&self) -> bool {
        physics::is_thread(&self.body.layout)
    }

    /// Its whole mass, in kilograms.
    pub fn mass(&self) -> f32 {
        self.body.mass()
    }

    /// Its centre of mass, in world space.
    pub fn center_of_mass(&self) -> Vec3 {
        let state = self.state();
        Vec3::from(state.origin) + Vec3::from(state.center)
    }

    /// The cubic metres within a solid or closed cloth, and otherwise zero. It is negative while the body is inside
    /// out.
    pub fn volume(&self) -> f32 {
        self.state().volume
    }

    /// Whether it sleeps, and so costs next to nothing.
    pub fn is_sleeping(&self) -> bool {
        physics::is_soft_asleep(&self.state())
    }

    fn ceilings(&self) -> [f32; 2] {
        let World { config, engine, .. } = self.world;
        let last = engine.journal().clock().reference_substep;
        let substep = if last > 0.0 { last } else { USUAL_STEP / config.substeps as f32 };
        self.body.ceilings(substep / config.fine_steps as f32)
    }

    /// The greatest [`stretch`](SoftBody::stretch), or for a solid the greatest
    /// [`young_modulus`](SoftBody::young_modulus), that its mesh and density allow at the length of the latest steps,
    /// or before any at 1/60 s. A body that asks for more has about this. It grows with the square of the cells' size,
    /// and of the [fine steps](crate::WorldConfig::fine_steps) in a second.
    ///
    /// A rope that is pulled straight between vertices that are held has all that it asks for.
    pub fn stiffness_limit(&self) -> f32 {
        self.ceilings()[0]
    }

    /// As [`stiffness_limit`](Self::stiffness_limit), for [`bend`](SoftBody::bend). It grows with the fourth power of
    /// the cells' size. Zero for a solid.
    pub fn bend_limit(&self) -> f32 {
        self.ceilings()[1]
    }

    /// Whether a vertex is pinned.
    pub fn is_pinned(&self, vertex: u32) -> Result<bool> {
        Ok(self.body.hold_at(vertex)?.is_some_and(|hold| hold.kind() == HoldType::Pinned))
    }

    /// The body that a vertex is attached to, if it is.
    pub fn attachment(&self, vertex: u32) -> Result<Option<BodyId>> {
        let slot = self.body.hold_at(vertex)?.filter(|hold| physics::is_attached(hold)).map(|hold| hold.body);
        Ok(slot.and_then(|slot| Some(BodyId { slot, generation: self.world.registry.bodies.occupant(slot)? })))
    }

    /// Its [density](SoftBody::density), by length, area or volume.
    pub fn density(&self) -> f32 {
        self.body.material.density
    }

    /// Its [stretching stiffness](SoftBody::stretch); zero for a solid.
    pub fn stretch(&self) -> f32 {
        self.body.material.stretch
    }

    /// Its [stiffness on the bias](SoftBody::shear); zero unless it is cloth.
    pub fn shear(&self) -> f32 {
        self.body.material.shear
    }

    /// Its [bending stiffness](SoftBody::bend); zero for a solid.
    pub fn bend(&self) -> f32 {
        self.body.material.bend
    }

    /// Its [Young's modulus](SoftBody::young_modulus); zero unless it is a solid.
    pub fn young_modulus(&self) -> f32 {
        self.body.material.young_modulus
    }

    /// Its [Poisson's ratio](SoftBody::poisson_ratio); zero unless it is a solid.
    pub fn poisson_ratio(&self) -> f32 {
        self.body.material.poisson_ratio
    }

    /// Its [pressure](SoftBody::pressure) at its volume at rest, in pascals.
    pub fn pressure(&self) -> f32 {
        self.body.material.pressure
    }

    /// Its [thickness](SoftBody::thickness), in metres.
    pub fn thickness(&self) -> f32 {
        self.body.material.thickness
    }

    /// Its coefficient of [friction](SoftBody::friction).
    pub fn friction(&self) -> f32 {
        self.body.material.friction
    }

    /// Its [damping](SoftBody::damping), per second.
    pub fn damping(&self) -> f32 {
        self.body.material.damping
    }

    /// Its memberships and its filter; see [`SoftBody::groups`].
    pub fn groups(&self) -> (u32, u32) {
        (self.body.material.memberships, self.body.material.partners)
    }

    /// Whether it collides with itself.
    pub fn self_collision(&self) -> bool {
        self.body.material.options().contains(SoftOptions::SELF_COLLISION)
    }

    /// The velocity of the air that it is in, if it is in any.
    pub fn wind(&self) -> Option<Vec3> {
        self.body.material.options().contains(SoftOptions::IN_AIR).then_some(self.body.material.wind.into())
    }

    /// The number that it was [given](SoftBody::user_data).
    pub fn user_data(&self) -> u64 {
        self.body.user_data
    }
}

impl fmt::Debug for SoftBodyRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("SoftBodyRef");
        fields.field("id", &self.id).field("center_of_mass", &self.center_of_mass()).finish_non_exhaustive()
    }
}

/// A soft body, for changing. Each change wakes it, and none waits for a GPU. A call that fails changes nothing, and
/// vertices that nothing uses are passed over.
pub struct SoftBodyMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) id: SoftBodyId,
}

impl SoftBodyMut<'_> {
    fn set(&mut self, setting: Setting) -> Result<()> {
        self.world.engine.kinds_mut().soft_bodies.set(self.id, setting)
    }

    fn hold(&mut self, vertices: impl IntoIterator<Item = u32>, holder: Holder) -> Result<()> {
        let let_go = self.world.engine.kinds_mut().soft_bodies.hold(self.id, vertices, holder)?;
        self.world.wake_released(let_go);
        Ok(())
    }

    /// Holds these vertices where they are, in place of any attachment.
    pub fn pin(&mut self, vertices: impl IntoIterator<Item = u32>) -> Result<()> {
        self.hold(vertices, Holder::Pin)
    }

    /// Has the next step take pinned vertices straight to these points in world space, where they then stay.
    pub fn move_pins(&mut self, targets: impl IntoIterator<Item = (u32, Vec3)>) -> Result<()> {
        self.world.engine.kinds_mut().soft_bodies.move_pins(self.id, targets)
    }

    /// Fixes these vertices to a body, in place of any pin; see [`SoftBody::attach`].
    pub fn attach(&mut self, vertices: impl IntoIterator<Item = u32>, body: BodyId) -> Result<()> {
        self.world.registry.check(body)?;
        self.hold(vertices, Holder::Body(body.slot, self.world.engine.scene().poses[body.slot as usize]))
    }

    /// Frees these vertices from their pins and attachments. They keep their velocities.
    pub fn release(&mut self, vertices: impl IntoIterator<Item = u32>) -> Result<()> {
        self.hold(vertices, Holder::Nothing)
    }

    /// Applies an impulse, in newton seconds, evenly over its mass.
    pub fn apply_impulse(&mut self, impulse: Vec3) -> Result<()> {
        self.world.engine.kinds_mut().soft_bodies.apply_impulse(self.id, impulse)
    }

    /// Applies an impulse, in newton seconds, to each of these vertices.
    pub fn apply_vertex_impulses(&mut self, impulses: impl IntoIterator<Item = (u32, Vec3)>) -> Result<()> {
        self.world.engine.kinds_mut().soft_bodies.apply_impulses(self.id, impulses)
    }

    /// Moves it by this much at once, with its pins. Bodies that it is attached to stay, so move those too.
    pub fn teleport(&mut self, translation: Vec3) -> Result<()> {
        self.world.engine.kinds_mut().soft_bodies.teleport(self.id, Vec3::ZERO, Quat::IDENTITY, translation)
    }

    /// Turns it about a point in world space at once, with its velocities, as [`teleport`](Self::teleport) moves it.
    pub fn rotate_about(&mut self, pivot: Vec3, rotation: Quat) -> Result<()> {
        self.world.engine.kinds_mut().soft_bodies.teleport(self.id, pivot, rotation, Vec3::ZERO)
    }

    /// Sets its [`density`](SoftBody::density).
    pub fn set_density(&mut self, density: f32) -> Result<()> {
        self.set(Setting::Density(density))
    }

    /// Sets its [`stretch`](SoftBody::stretch).
    pub fn set_stretch(&mut self, stretch: f32) -> Result<()> {
        self.set(Setting::Stretch(stretch))
    }

    /// Sets its [`shear`](SoftBody::shear).
    pub fn set_shear(&mut self, shear: f32) -> Result<()> {
        self.set(Setting::Shear(shear))
    }

    /// Sets its [`bend`](SoftBody::bend).
    pub fn set_bend(&mut self, bend: f32) -> Result<()> {
        self.set(Setting::Bend(bend))
    }

    /// Sets its [`young_modulus`](SoftBody::young_modulus).
    pub fn set_young_modulus(&mut self, young_modulus: f32) -> Result<()> {
        self.set(Setting::YoungModulus(young_modulus))
    }

    /// Sets its [`poisson_ratio`](SoftBody::poisson_ratio).
    pub fn set_poisson_ratio(&mut self, poisson_ratio: f32) -> Result<()> {
        self.set(Setting::PoissonRatio(poisson_ratio))
    }

    /// Sets its [`pressure`](SoftBody::pressure).
    pub fn set_pressure(&mut self, pressure: f32) -> Result<()> {
        self.set(Setting::Pressure(pressure))
    }

    /// Sets its [`thickness`](SoftBody::thickness).
    pub fn set_thickness(&mut self, thickness: f32) -> Result<()> {
        self.set(Setting::Thickness(thickness))
    }

    /// Sets its [`friction`](SoftBody::friction).
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        self.set(Setting::Friction(friction))
    }

    /// Sets its [`damping`](SoftBody::damping).
    pub fn set_damping(&mut self, damping: f32) -> Result<()> {
        self.set(Setting::Damping(damping))
    }

    /// Sets its collision [groups](SoftBody::groups).
    pub fn set_groups(&mut self, memberships: u32, filter: u32) -> Result<()> {
        self.set(Setting::Groups(memberships, filter))
    }

    /// Sets whether it collides with itself.
    pub fn set_self_collision(&mut self, collides: bool) -> Result<()> {
        self.set(Setting::SelfCollision(collides))
    }

    /// Sets the velocity of the [air](SoftBody::wind) that it is in, or with `None` takes the air away.
    pub fn set_wind(&mut self, velocity: impl Into<Option<Vec3>>) -> Result<()> {
        self.set(Setting::Wind(velocity.into()))
    }

    /// Sets the number that goes with it. This does not wake it.
    pub fn set_user_data(&mut self, user_data: u64) -> Result<()> {
        self.world.engine.kinds_mut().soft_bodies.set_user_data(self.id, user_data);
        Ok(())
    }
}

impl fmt::Debug for SoftBodyMut<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SoftBodyMut").field("id", &self.id).finish_non_exhaustive()
    }
}
