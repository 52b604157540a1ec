//! Casting rays at the state as it stands. The step's own trees are built anew for it.

use bytemuck::Zeroable;

use super::broad_phase;
use super::scale::Scale;
use super::stepper::Stepper;
use crate::Result;
use crate::gpu::Storage;
use crate::gpu::kernels::{self, items};
use crate::physics::{PHYSICS_RAY_UNFINISHED, PhysicsRayHit, PlanPoint, Ray, Report, StaleTrees, Table};
use crate::state::{Tick, WorldCounts};
use crate::vulkan::{Recorder, SharedBuffer};

/// Rays, and where their hits go: into a renderer's buffer, or else to the host.
#[derive(Clone, Copy, Default)]
pub struct RayBatch<'a> {
    pub rays: &'a [Ray],
    pub target: Option<&'a SharedBuffer>,
}

impl<'a> RayBatch<'a> {
    pub fn for_host(rays: &'a [Ray]) -> Self {
        Self { rays, target: None }
    }
}

/// Returns the buffer for the host, if the hits go there.
pub fn cast_rays(
    recorder: &mut Recorder,
    storage: &Storage,
    report: &Report,
    stale: StaleTrees,
    batch: RayBatch,
) -> Result<Option<SharedBuffer>> {
    // In a step of no length, each fat AABB holds its collider where it stands.
    let tick = Tick { step: Zeroable::zeroed(), substeps: 0, sleep_span: None };
    recorder.set_common_constants(bytemuck::must_cast(tick.step));
    let counts = &WorldCounts::default();
    let scale = Scale::of(storage, report.kept, recorder.device().tuning());
    let mut stepper = Stepper {
        recorder,
        storage,
        counts,
        tick,
        place: 0,
        stale,
        scale,
        report,
        kinds_share_substeps: false,
        substep: 0,
        forces: None,
    };
    stepper.plan(PlanPoint::BeginQueryTrees)?;
    broad_phase::build_trees(&mut stepper)?;
    stepper.plan(PlanPoint::EndQueryTrees)?;

    let count = batch.rays.len() as u32;
    let hits = match batch.target {
        Some(target) => target.clone(),
        None => recorder.readback_buffer(Table::RayHits.bytes(count))?,
    };
    let staged = recorder.stage(batch.rays)?;
    recorder.bind(Table::Rays, &staged);
    recorder.bind(Table::RayHits, &hits);
    let node_budget = recorder.device().tuning().ray_nodes;
    recorder.begin_publishing();
    recorder.dispatch(kernels::CastRays { count, node_budget }, items(count))?;
    Ok(batch.target.is_none().then_some(hits))
}

/// Tells a renderer that this many rays could not be cast.
pub fn leave_unfinished(recorder: &mut Recorder, rays: usize, target: &SharedBuffer) -> Result<()> {
    let unfinished: PhysicsRayHit = PhysicsRayHit { outcome: PHYSICS_RAY_UNFINISHED, ..Zeroable::zeroed() };
    recorder.begin_publishing();
    recorder.upload(&vec![unfinished; rays], target)
}
