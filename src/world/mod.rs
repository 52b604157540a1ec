//! The public API: the world, and the handles to what is in it. The calls here check and delegate.

mod at_step;
mod bodies;
mod body_mut;
mod body_settings;
mod bulk;
mod collider_mut;
mod collider_settings;
mod colliders;
mod controllers;
mod debug_lines;
mod devices;
mod filling;
mod first_gpu;
mod frame;
mod frame_reads;
mod frame_results;
mod frames_in_flight;
mod joints;
mod particles;
mod queries;
mod rendering;
mod reports;
mod settings;
mod shrinking;
mod snapshots;
mod soft_bodies;
mod timestep;
mod weighing;

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

pub use at_step::AtStep;
use at_step::When;
pub use bodies::BodyRef;
pub use body_mut::BodyMut;
pub use bulk::BulkEdit;
pub use collider_mut::ColliderMut;
pub use colliders::ColliderRef;
pub use controllers::{CharacterMut, CharacterRef, VehicleMut, VehicleRef, WheelRef};
pub use frame::{Frame, FrameRequest, Readback, RenderConfig};
use frames_in_flight::Rendering;
use glam::Vec3;
pub use joints::{JointMut, JointRef};
pub use reports::Contact;
pub use soft_bodies::{SoftBodyMut, SoftBodyRef};
pub use timestep::{FixedTimestep, Ticks};

use crate::common::limits;
use crate::engine::{BackendDecision, BackendPolicy, Demand, Engine, Extent, ReadRequest, SnapshotNumber, WorldSize};
use crate::geometry::{Geometries, MassTree};
use crate::physics::table;
use crate::rigid::{Body, CheckedBody, Controllers, Count, Edit, Joints, Registry, Timetable, WorldConfig};
use crate::snapshot::Saved;
use crate::state::BodyChange;
use crate::vulkan::ResourcePool;
use crate::{BodyId, BodyKind, ColliderId, Error, GpuPhysics, Result};

/// The most steps that enter the journal at once.
const STEPS_AT_ONCE: u32 = 1024;

/// Bodies, joints, characters, vehicles, particles and soft bodies, and the backend that steps them.
///
/// Step it with the blocking [`step`](Self::step), or inside a renderer's frame with
/// [`record_frame`](Self::record_frame). The CPU backend uses the rayon pool that the call is made in.
pub struct World {
    config: WorldConfig,
    registry: Registry,
    geometries: Arc<Geometries>,
    joints: Joints,
    controllers: Controllers,
    timetable: Arc<Timetable>,
    /// By their numbers, the snapshots that frames have asked for, still without their state.
    awaited_snapshots: BTreeMap<SnapshotNumber, Saved>,
    /// By slot, for the bodies of many colliders that have been weighed.
    mass_trees: HashMap<u32, MassTree>,
    pub(crate) engine: Engine,
    rendering: Rendering,
    gpu: Option<GpuPhysics>,
    resources: Option<ResourcePool>,
}

impl World {
    /// A world on the CPU. It never loads Vulkan.
    pub fn cpu(config: WorldConfig) -> Result<Self> {
        Ok(Self::assemble(config.checked()?, BackendDecision::Cpu(None), None))
    }

    /// A world on this GPU, with the CPU as its fallback.
    pub fn with_gpu(config: WorldConfig, gpu: GpuPhysics) -> Result<Self> {
        Ok(Self::assemble(config.checked()?, BackendDecision::Gpu, Some(gpu)))
    }

    fn assemble(config: WorldConfig, at_best: BackendDecision, gpu: Option<GpuPhysics>) -> Self {
        let engine = Engine::new(
            BackendPolicy::new(at_best, gpu.as_ref().map_or(0, GpuPhysics::max_bodies)),
            config.max_simd_width,
        );
        Self {
            config,
            registry: Registry::default(),
            geometries: Arc::default(),
            joints: Joints::default(),
            controllers: Controllers::default(),
            timetable: Arc::default(),
            awaited_snapshots: BTreeMap::new(),
            mass_trees: HashMap::new(),
            engine,
            rendering: Rendering::new(),
            resources: gpu.as_ref().map(GpuPhysics::resource_pool),
            gpu,
        }
    }

    /// Takes one step of `dt` seconds and waits for it; bodies are current afterwards. `dt` is from a microsecond
    /// to a second, or zero, which changes nothing. Fails with [`Error::FramesInFlight`] while a recorded frame is
    /// in flight.
    ///
    /// `dt` may change at any step. One over 1/44 s is taken in stretches, and costs as much as that many steps.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.step_many(dt, 1)
    }

    /// Takes `count` steps of `dt` seconds, with the same result as that many calls of [`step`](Self::step). On a
    /// GPU, they go in submissions of up to 8,000 dispatches and about 100 ms, each with one readback. An edit
    /// [at a step](Self::at_step) starts a new one.
    pub fn step_many(&mut self, dt: f32, count: u32) -> Result<()> {
        let Some(dt) = self.checked_dt(dt, count)?.filter(|_| count > 0) else { return Ok(()) };
        self.rendering.allow_in_flight("step", 0)?;
        let first_step = self.engine.journal().steps_asked();
        let mut untried = count;
        while untried > 0 {
            // An edit for a later step is not made until those before it have succeeded.
            let batch = self.steps_before_edits(untried.min(STEPS_AT_ONCE));
            untried -= batch;
            self.choose_residency();
            self.ask_for_steps(dt, None, batch);
            let demand = self.demand();

            self.engine.drain(self.resources.as_mut(), &demand, ReadRequest::of(Extent::Motions)).map_err(|error| {
                match error {
                    Error::DeviceLost { steps_lost } => {
                        Error::DeviceLost { steps_lost: steps_lost + u64::from(untried) }
                    }
                    error => error,
                }
            })?;
        }
        self.shrink_after_steps(first_step)
    }

    /// Checks the length of the next `count` steps, by itself and against what the world holds under each gravity that
    /// they will have. `None` for steps of no length.
    fn checked_dt(&self, dt: f32, count: u32) -> Result<Option<f32>> {
        let Some(dt) = limits::dt(dt)? else { return Ok(None) };
        let steps = self.next_step()..self.next_step() + u64::from(count);
        let mut changes = self.timetable.gravities(steps.clone()).peekable();
        let first =
            changes.next_if(|(step, _)| *step == steps.start).map_or(self.config.gravity, |(_, gravity)| gravity);
        for gravity in (count > 0).then_some(first).into_iter().chain(changes.map(|(_, gravity)| gravity)) {
            let request = self.config.clone().gravity(gravity).step_request(dt, 0);
            self.engine.kinds().iter().try_for_each(|kind| kind.check_step(&request))?;
        }
        Ok(Some(dt))
    }

    fn demand(&self) -> Demand {
        let mut size = WorldSize { bodies: self.registry.bodies.live(), ..WorldSize::default() };
        let mut counts = self.registry.counts;
        counts.lengths = self.engine.lengths();
        counts.sleeping = self.config.sleeping;
        counts.may_strain = self.engine.may_strain();
        counts.has_characters = self.controllers.has_characters;
        counts.has_wheels = self.controllers.has_wheels;
        counts.largest_mesh = self.geometries.largest_mesh;
        counts.contacts_per_collider = self.gpu.as_ref().map_or(0, GpuPhysics::contacts_per_collider);
        for kind in self.engine.kinds().iter() {
            size.kinds.memory += kind.size().memory;
            size.kinds.work += kind.size().work;
        }
        Demand { size, counts }
    }

    fn choose_residency(&mut self) -> Demand {
        if !self.engine.is_on_device() && self.engine.journal().batches().next().is_none() {
            self.registry.forget_peaks();
        }
        let demand = self.demand();
        self.engine.choose_residency(demand.size);
        demand
    }

    /// Adds a body with its colliders. Fails if a value is out of range or wrong for the body's kind, or a
    /// collider's geometry is unusable.
    pub fn add_body(&mut self, body: Body) -> Result<BodyId> {
        let body = body.checked()?;
        self.allow_bodies(1)?;
        self.allow_colliders(body.colliders.iter())?;
        Ok(self.insert_body(body))
    }

    fn allow_bodies(&self, added: usize) -> Result<()> {
        let bodies = u64::from(self.registry.bodies.live()) + added as u64;
        limits::count("the number of bodies", bodies, 0..=limits::SLOTS).map(drop)
    }

    fn insert_body(&mut self, body: CheckedBody) -> BodyId {
        let id = self.registry.add(body.mass);
        let is_fixed = body.kind == BodyKind::Fixed;
        body.changes().for_each(|change| self.engine.edit_body(id.slot, change, is_fixed));
        self.engine.write(table::IDENTITIES, id.slot, body.identity(id.generation), is_fixed);
        self.write_constant_load(id.slot, body.constant_load);
        self.registry.count(id.slot, body.kind, self.engine.scene(), Count::In);
        self.rendering.note_added(id, self.engine.journal().end());
        body.colliders.into_iter().for_each(|collider| _ = self.attach(id.slot, collider));
        id
    }

    /// Removes a body, with its colliders, its joints, and any character or vehicle that it is. Soft bodies that were
    /// attached to it are released.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        let kind = self.body(id)?.kind();
        self.drop_joints_of(id.slot);
        self.drop_controllers_of(id.slot);
        self.engine.kinds_mut().soft_bodies.release_from(id.slot);
        self.mass_trees.remove(&id.slot);
        self.registry.colliders_of(id.slot).collect::<Vec<_>>().into_iter().for_each(|slot| self.detach(slot));
        self.registry.count(id.slot, kind, self.engine.scene(), Count::Out);
        self.engine.edit_body(id.slot, BodyChange::Remove, kind == BodyKind::Fixed);
        self.write_constant_load(id.slot, None);
        self.registry.spreads.set_sparse(id.slot as usize, Default::default());
        let slots_before = self.registry.bodies.total();
        self.registry.bodies.release(id.slot);
        let slots = self.registry.bodies.total();
        if slots < slots_before {
            self.engine.kinds_mut().iter_mut().for_each(|kind| kind.forget_bodies_from(slots));
        }
        self.rendering.note_changed_colliders();
        Ok(())
    }

    /// A handle for reading a body, or [`Error::StaleBody`].
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        self.registry.check(id).map(|()| BodyRef { world: self, id })
    }

    /// A handle for changing a body, or [`Error::StaleBody`].
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        self.registry.check(id).map(|()| BodyMut { world: self, id, when: When::Now })
    }

    /// A handle for reading a collider, or [`Error::StaleCollider`].
    pub fn collider(&self, id: ColliderId) -> Result<ColliderRef<'_>> {
        let live = self.registry.colliders.occupant(id.slot) == Some(id.generation);
        if live { Ok(ColliderRef { world: self, id }) } else { Err(Error::StaleCollider(id)) }
    }

    /// A handle for changing a collider, or [`Error::StaleCollider`].
    pub fn collider_mut(&mut self, id: ColliderId) -> Result<ColliderMut<'_>> {
        self.collider(id)?;
        Ok(ColliderMut { world: self, id, when: When::Now })
    }

    /// Takes a collider off its body, whose mass follows unless that was set outright.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<()> {
        self.submit(When::Now, Edit::RemoveCollider(id))
    }

    /// An explosion: each dynamic body whose centre of mass is within `radius` metres of `center` is pushed straight
    /// away from there. The impulse, in newton seconds, is `impulse` at the centre and falls evenly to nothing at the
    /// radius; a negative one pulls. It acts on the bodies as the simulation has them by then, so between recorded
    /// frames it may not show until they are read back.
    pub fn apply_radial_impulse(&mut self, center: Vec3, radius: f32, impulse: f32) -> Result<()> {
        self.submit(When::Now, Edit::RadialImpulse(center, radius, impulse))
    }

    /// Every body, in the order of their slots.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.registry
            .bodies
            .occupants()
            .map(|(slot, generation)| BodyRef { world: self, id: BodyId { slot, generation } })
    }

    /// Makes room for this many bodies and contacts in all, so that buffers need not grow on the
    /// way there. That room stays when the world shrinks. It changes no result.
    pub fn reserve(&mut self, bodies: u32, contacts: u32) -> Result<()> {
        limits::count("the number of bodies to reserve", bodies.into(), 0..=limits::SLOTS)?;
        limits::count("the number of contacts to reserve", contacts.into(), 0..=limits::PAIRS)?;
        self.engine.reserve_bodies(bodies)?;
        let counts = &mut self.registry.counts;
        counts.reserved_bodies = counts.reserved_bodies.max(bodies);
        counts.reserved_contacts = counts.reserved_contacts.max(contacts);
        Ok(())
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("bodies", &self.registry.bodies.live()).field("backend", &self.backend()).finish_non_exhaustive()
    }
}
