//! The public API: descriptions, validation, ids, and the choice of backend.

mod body;
mod choice;
mod collider;
mod config;
mod devices;
mod engine;
mod events;
mod fitting;
mod frame;
mod geometries;
mod handles;
mod ids;
mod joints;
mod limits;
mod particles;
mod queries;
mod ranges;
mod registry;
mod rendering;
mod reports;
mod snapshot;
mod timestep;

use std::fmt;

use glam::Vec3;

pub use body::{Axes, Body, BodyKind};
pub use choice::{Backend, FallbackReason};
pub use collider::{Collider, Shape};
pub use config::WorldConfig;
pub use events::Event;
pub use fitting::{ColliderMut, ColliderRef};
pub use frame::{Frame, FrameRequest, Readback, RenderConfig};
pub use handles::{BodyMut, BodyRef};
pub use ids::{BodyId, ColliderId, JointId, ParticleSystemId};
pub use joints::{Joint, JointKind, JointMut, JointRef};
pub use particles::{Emitter, ForceField, Particle, ParticleState, ParticleStats, ParticleSystem};
pub use queries::{Hit, Overlap, QueryFilter, Ray};
pub use reports::{Contact, Stats};
pub use snapshot::Snapshot;
pub use timestep::{FixedTimestep, Ticks};

use crate::gpu::{Extent, Fetch, Workshop};
use crate::state::{Census, Change};
use crate::{Error, GpuPhysics, Result};
use choice::{Choice, Load, Verdict};
use engine::{Engine, Population};
use geometries::Geometries;
use joints::Joints;
use particles::Catalogue;
use registry::{Count, Registry};
use rendering::Rendering;

/// Bounds the memory that one command buffer takes.
const STEPS_PER_SUBMISSION: u32 = 1024;
/// About a second's work for a large GPU. Drivers give up on a submission that takes many.
const BODY_STEPS_PER_SUBMISSION: u32 = 1 << 26;

/// Bodies, joints and particles, and the backend that steps them.
///
/// Step it with the blocking [`step`](Self::step), or inside a renderer's frame with
/// [`record_frame`](Self::record_frame). The CPU backend uses the rayon pool that the call is made in.
pub struct World {
    config: WorldConfig,
    registry: Registry,
    geometries: Geometries,
    joints: Joints,
    catalogue: Catalogue,
    pub(crate) engine: Engine,
    rendering: Rendering,
    gpu: Option<GpuPhysics>,
    workshop: Option<Workshop>,
}

impl World {
    /// A world on a hardware GPU if there is a usable one. Otherwise it is on the CPU, and
    /// [`fallback_reason`](Self::fallback_reason) says why.
    pub fn new(config: WorldConfig) -> Result<Self> {
        let config = config.checked()?;
        let (reason, detail) = match GpuPhysics::hardware() {
            Ok(Some(gpu)) => return Self::with_gpu(config, gpu),
            Ok(None) => (FallbackReason::NoHardwareGpu, FallbackReason::NoHardwareGpu.to_string()),
            Err(error @ Error::NoGpu(_)) => (FallbackReason::NoVulkan, error.to_string()),
            Err(error) => (FallbackReason::NoHardwareGpu, error.to_string()),
        };
        log::info!("stepping on the CPU: {detail}");
        Ok(Self::assemble(config, Verdict::Cpu(Some(reason)), None))
    }

    /// A world on the CPU. It never loads Vulkan.
    pub fn cpu(config: WorldConfig) -> Result<Self> {
        Ok(Self::assemble(config.checked()?, Verdict::Cpu(None), None))
    }

    /// A world on this GPU, with the CPU as its fallback.
    pub fn with_gpu(config: WorldConfig, gpu: GpuPhysics) -> Result<Self> {
        Ok(Self::assemble(config.checked()?, Verdict::Gpu, Some(gpu)))
    }

    fn assemble(config: WorldConfig, at_best: Verdict, gpu: Option<GpuPhysics>) -> Self {
        let engine =
            Engine::new(Choice::new(at_best, gpu.as_ref().map_or(0, GpuPhysics::max_bodies)), config.max_simd_width);
        Self {
            config,
            registry: Registry::default(),
            geometries: Geometries::default(),
            joints: Joints::default(),
            catalogue: Catalogue::default(),
            engine,
            rendering: Rendering::new(),
            workshop: gpu.as_ref().map(Workshop::new),
            gpu,
        }
    }

    /// Takes one step of `dt` seconds and waits for it; bodies are current afterwards. `dt` is from
    /// a microsecond to a second, or zero, which changes nothing.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.step_many(dt, 1)
    }

    /// The same as `count` calls of [`step`](Self::step). On a GPU, they are one submission and one
    /// readback, unless buffers must grow or there are over 1,024 steps or 67 million steps of bodies.
    pub fn step_many(&mut self, dt: f32, count: u32) -> Result<()> {
        let Some(dt) = limits::dt(dt)?.filter(|_| count > 0) else { return Ok(()) };
        self.rendering.allow_in_flight("step", 0)?;
        let (request, load) = (self.config.step_request(dt, self.registry.colliders.live()), self.population().load);
        let batch = (BODY_STEPS_PER_SUBMISSION / (load.bodies + load.particle_pages).max(1)).min(STEPS_PER_SUBMISSION);
        for taken in (0..count).step_by(batch as usize) {
            let population = self.choose_home();
            self.engine.send_particle_edits();
            self.engine.journal.push_steps(request, batch.min(count - taken));
            let untried = u64::from(count.saturating_sub(taken.saturating_add(batch)));
            self.engine.drain(self.workshop.as_mut(), population, Fetch::of(Extent::Motions)).map_err(|error| {
                match error {
                    Error::DeviceLost { steps_lost } => Error::DeviceLost { steps_lost: steps_lost + untried },
                    error => error,
                }
            })?;
        }
        Ok(())
    }

    fn population(&self) -> Population {
        Population {
            load: Load { bodies: self.registry.bodies.live(), particle_pages: self.catalogue.pages_in_use },
            census: Census {
                particles: self.catalogue.census(),
                geometry_rows: self.geometries.rows(),
                largest_mesh: self.geometries.largest_mesh,
                joint_slots: self.joints.slots.total(),
                ..self.registry.census
            },
        }
    }

    fn choose_home(&mut self) -> Population {
        if !self.engine.is_on_device() && self.engine.journal.batches().next().is_none() {
            self.registry.forget_peaks();
        }
        let population = self.population();
        self.engine.choose_home(population.load);
        population
    }

    /// Checks a body and adds it.
    pub fn add_body(&mut self, body: Body) -> Result<BodyId> {
        let body = body.checked()?;
        limits::count("the number of bodies", u64::from(self.registry.bodies.live()) + 1, 0..=limits::SLOTS)?;
        self.allow_colliders(&body.colliders)?;

        let (id, fixed) = (self.registry.add(body.mass), body.kind == BodyKind::Fixed);
        self.engine.edit(Change::Describe(body.properties).encode(id.slot), fixed);
        self.engine.edit(body.spawn(id.generation).encode(id.slot), fixed);
        self.registry.count(id.slot, body.kind, &self.engine.view, Count::In);
        self.rendering.note_added(id, self.engine.journal.end());
        body.colliders.into_iter().for_each(|collider| _ = self.attach(id.slot, collider));
        Ok(id)
    }

    /// Removes a body, with its colliders and its joints.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        let kind = self.body(id)?.kind();
        self.drop_joints_of(id.slot);
        self.registry.colliders_of(id.slot).collect::<Vec<_>>().into_iter().for_each(|slot| self.detach(slot));
        self.registry.count(id.slot, kind, &self.engine.view, Count::Out);
        self.engine.edit(Change::Remove.encode(id.slot), kind == BodyKind::Fixed);
        self.registry.bodies.release(id.slot);
        self.rendering.note_changed_colliders();
        Ok(())
    }

    /// Reads a body.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        self.registry.check(id).map(|()| BodyRef { world: self, id })
    }

    /// Changes a body.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        self.registry.check(id).map(|()| BodyMut { world: self, id })
    }

    /// Every body, in the order of their slots.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        let slots = &self.registry.bodies;
        (0..slots.total())
            .filter_map(|slot| Some(BodyRef { world: self, id: BodyId { slot, generation: slots.occupant(slot)? } }))
    }

    fn body_id(&self, slot: u32) -> BodyId {
        BodyId { slot, generation: self.engine.view.identities[slot as usize].generation }
    }

    fn collider_id(&self, slot: u32) -> ColliderId {
        ColliderId { slot, generation: self.engine.view.colliders[slot as usize].generation }
    }

    /// In metres per second squared.
    pub fn gravity(&self) -> Vec3 {
        self.config.gravity
    }

    /// Sets the gravity of the steps asked for from now on.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<()> {
        self.config = self.config.clone().gravity(gravity).checked()?;
        Ok(())
    }

    /// The limit on pairs for the next step; see [`WorldConfig::max_pairs`].
    pub fn max_pairs(&self) -> u32 {
        self.config.step_request(0.0, self.registry.colliders.live()).max_pairs
    }

    /// Sets the limit on pairs for the steps asked for from now on.
    pub fn set_max_pairs(&mut self, pairs: u32) -> Result<()> {
        self.config = self.config.clone().max_pairs(pairs).checked()?;
        Ok(())
    }

    /// See [`WorldConfig::substeps`].
    pub fn substeps(&self) -> u32 {
        self.config.substeps
    }

    /// See [`WorldConfig::sleeping`].
    pub fn sleeping(&self) -> bool {
        self.config.sleeping
    }

    /// See [`WorldConfig::continuous`].
    pub fn continuous(&self) -> bool {
        self.config.continuous
    }

    /// Makes room for this many bodies and contacts in all, so that buffers need not grow on the
    /// way there. It changes no result.
    pub fn reserve(&mut self, bodies: u32, contacts: u32) -> Result<()> {
        limits::count("the number of bodies to reserve", bodies.into(), 0..=limits::SLOTS)?;
        limits::count("the number of contacts to reserve", contacts.into(), 0..=limits::PAIRS)?;
        self.engine
            .view
            .reserve(bodies as usize)
            .map_err(|error| Error::OutOfMemory(format!("{bodies} bodies: {error}")))?;
        let census = &mut self.registry.census;
        census.reserved_bodies = census.reserved_bodies.max(bodies);
        census.reserved_contacts = census.reserved_contacts.max(contacts);
        Ok(())
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("bodies", &self.registry.bodies.live()).field("backend", &self.backend()).finish_non_exhaustive()
    }
}
