//! Casting rays and answering queries at the state as it stands. The step's own trees are built anew for it.

use bytemuck::Zeroable;

use super::broad_phase;
use super::scale::Scale;
use super::stepper::Stepper;
use crate::gpu::Storage;
use crate::gpu::kernels::{self, items};
use crate::physics::{
    PHYSICS_RAY_UNFINISHED, Per, PhysicsQueryResult, PhysicsRayHit, PlanPoint, Quadword, Ray, Report, ShapeQuery,
    StaleTrees, Table,
};
use crate::state::{Tick, WorldCounts};
use crate::vulkan::{Recorder, SharedBuffer};
use crate::{Error, Result};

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

/// A renderer's buffers for the results of queries.
#[derive(Clone, Copy)]
pub struct QueryTargets<'a> {
    pub results: &'a SharedBuffer,
    pub overlaps: &'a SharedBuffer,
}

#[derive(Clone, Copy)]
pub struct QueryBatch<'a> {
    pub queries: &'a [ShapeQuery],
    /// The hulls of the queries' own shapes, which go behind the world's geometry, from this quadword on.
    pub hulls: &'a [Quadword],
    pub first_quadword: u32,
    pub targets: QueryTargets<'a>,
}

fn answer(recorder: &mut Recorder, storage: &Storage, batch: QueryBatch) -> Result<()> {
    // A state that is leaving the device has been given no more room.
    if batch.first_quadword + batch.hulls.len() as u32 > storage.capacities[Per::Quadword] && !batch.hulls.is_empty() {
        return Err(Error::OutOfMemory("the hulls of a frame's queries".into()));
    }
    recorder.upload_at(batch.hulls, storage.get(Table::Geometry), Table::Geometry.bytes(batch.first_quadword))?;
    let staged = recorder.stage(batch.queries)?;
    recorder.bind(Table::ShapeQueries, &staged);
    recorder.bind(Table::QueryResults, batch.targets.results);
    recorder.bind(Table::QueryOverlaps, batch.targets.overlaps);
    let (count, node_budget) = (batch.queries.len() as u32, recorder.device().tuning().ray_nodes);
    recorder.begin_publishing();
    [false, true].into_iter().try_for_each(|with_epa| {
        recorder.dispatch(kernels::AnswerQueries { with_epa, count, node_budget }, items(count))
    })
}

/// Returns the buffer for the host, if the rays' hits go there.
pub fn answer_queries(
    recorder: &mut Recorder,
    storage: &Storage,
    report: &Report,
    stale: StaleTrees,
    batch: RayBatch,
    queries: Option<QueryBatch>,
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

    queries.into_iter().try_for_each(|queries| answer(recorder, storage, queries))?;
    if batch.rays.is_empty() {
        return Ok(None);
    }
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

/// Tells a renderer that its rays and queries could not be answered.
pub fn leave_unfinished(recorder: &mut Recorder, rays: RayBatch, queries: Option<QueryBatch>) -> Result<()> {
    let hit: PhysicsRayHit = PhysicsRayHit { outcome: PHYSICS_RAY_UNFINISHED, ..Zeroable::zeroed() };
    recorder.begin_publishing();
    if let Some(QueryBatch { queries, targets, .. }) = queries {
        recorder.upload(&vec![PhysicsQueryResult { hit, ..Zeroable::zeroed() }; queries.len()], targets.results)?;
    }
    rays.target.map_or(Ok(()), |target| recorder.upload(&vec![hit; rays.rays.len()], target))
}
