//! The frames in flight, and the recording of one.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ash::vk;

use super::debug_lines::publish_debug_lines;
use super::frame::{FrameRequest, Readback, RenderConfig};
use super::frame_reads::{FrameReads, PendingReads};
use crate::debug::Plan;
use crate::engine::{Budget, Demand, Engine, FrameNumber, PendingFrame, ReadRequest, RunLimits};
use crate::geometry::Geometries;
use crate::gpu::draw::DrawTargets;
use crate::gpu::rigid::{QueryBatch, QueryTargets, RayBatch};
use crate::physics::{self, Quadword, ShapeQuery, Statistics, Table};
use crate::query::Queries;
use crate::rigid::{Controllers, Registry};
use crate::state::TooManyPairs;
use crate::vulkan::{Recorded, Recorder, SetLayout};
use crate::{BodyId, DrawBuffers, Error, Result};

/// All that a frame changed, and so all that discarding it must change back.
pub struct Claim {
    pub number: FrameNumber,
    pub pending: Option<PendingFrame>,
    targets_before: DrawTargets,
    reused_slots: Vec<(u32, u64)>,
    /// The error from any step that ran on the CPU while the frame was recorded.
    pub refused: Option<TooManyPairs>,
}

pub struct InFlight {
    pub claim: Claim,
    pub recorded: Recorded,
    /// The readback, which is final if the frame ran on the CPU. Otherwise only its counts of bodies are.
    pub readback: Readback,
    /// The steps asked for up to this frame's last, refused ones included.
    pub steps_asked: u64,
    pub reads: PendingReads,
    /// Those of its rays and queries that are to be read back.
    pub rays: Vec<physics::Ray>,
    pub queries: Queries,
    /// Whether the world has been restored since it was recorded.
    pub is_undone: bool,
}

/// What a frame is recorded from, beside the engine.
pub struct FrameInputs<'a> {
    pub request: &'a FrameRequest,
    pub rays: &'a [physics::Ray],
    pub queries: &'a Queries,
    /// The queries as a device takes them, their hulls, and where those go in the geometry table.
    pub query_records: (&'a [ShapeQuery], &'a [Quadword], u32),
    pub debug_lines: Option<Plan>,
    pub demand: Demand,
    pub registry: &'a Registry,
    pub controllers: &'a Controllers,
    pub geometries: &'a Geometries,
    pub draw_layout: &'a SetLayout,
}

pub struct Rendering {
    pub world: u64,
    pub config: RenderConfig,
    targets: DrawTargets,
    pub in_flight: VecDeque<InFlight>,
    pub recorded: FrameNumber,
    pub completed: FrameNumber,
    /// Slots given to new bodies, whose forces were written for the old ones, each with the point in the
    /// journal from which draws show the new one.
    reused_slots: Vec<(u32, u64)>,
    pub last_statistics: Option<Statistics>,
    pub reads: FrameReads,
}

impl Rendering {
    pub fn new() -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        Self {
            world: WORLDS.fetch_add(1, Relaxed),
            config: RenderConfig::default(),
            targets: DrawTargets::default(),
            in_flight: VecDeque::new(),
            recorded: FrameNumber(0),
            completed: FrameNumber(0),
            reused_slots: Vec::new(),
            last_statistics: None,
            reads: FrameReads::default(),
        }
    }

    pub fn allow_in_flight(&self, call: &'static str, allowed: usize) -> Result<()> {
        let in_flight = self.in_flight.len();
        if in_flight > allowed { Err(Error::FramesInFlight { call, in_flight, allowed }) } else { Ok(()) }
    }

    pub fn note_added(&mut self, id: BodyId, journal_end: u64) {
        if self.config.draw.forces && self.targets.is_allocated() && id.generation > 1 {
            self.reused_slots.push((id.slot, journal_end));
        }
        self.note_changed_colliders();
    }

    pub fn note_changed_colliders(&mut self) {
        self.targets.forget_instances();
    }

    /// Makes the next frame allocate new draw buffers. No frame may be in flight.
    pub fn forget_targets(&mut self) {
        self.targets = DrawTargets::default();
        self.last_statistics = None;
        self.reused_slots.clear();
    }

    /// The world is about to be restored, having refused this many steps. The frames in flight then bring nothing back.
    pub fn undo_frames(&mut self, steps_refused: u64) {
        for frame in self.in_flight.iter_mut().filter(|frame| !frame.is_undone) {
            frame.is_undone = true;
            frame.readback.step =
                frame.steps_asked.saturating_sub(steps_refused + u64::from(frame.readback.steps_owed));
            frame.claim.targets_before.forget_contents();
            frame.claim.reused_slots.clear();
        }
        self.targets.forget_contents();
        self.last_statistics = None;
        self.reused_slots.clear();
        self.reads = FrameReads::default();
    }

    /// Makes the next frame fit the draw buffers to a world that has shrunk.
    pub fn release_memory(&mut self) {
        self.targets.release_memory();
    }

    /// Drops the device and its frames in flight, and returns how many steps were lost.
    pub fn abandon_device(&mut self, engine: &mut Engine) -> u64 {
        self.in_flight.clear();
        self.completed = self.recorded;
        self.forget_targets();
        engine.abandon_device()
    }

    /// The same, for a loss that the frame `completed` has shown. Later frames may still be running, so they keep
    /// their Vulkan objects until they are given back.
    pub fn abandon_device_at(&mut self, completed: FrameNumber, engine: &mut Engine) -> u64 {
        let mut later = std::mem::take(&mut self.in_flight);
        later.retain(|frame| frame.claim.number > completed);
        later.iter_mut().for_each(|frame| (frame.claim.pending, frame.is_undone) = (None, true));
        let steps_lost = self.abandon_device(engine);
        self.in_flight = later;
        self.completed = completed;
        steps_lost
    }

    pub fn claim(&mut self) -> Claim {
        self.recorded.0 += 1;
        let reused_slots = std::mem::take(&mut self.reused_slots);
        Claim {
            number: self.recorded,
            pending: None,
            targets_before: self.targets.clone(),
            reused_slots,
            refused: None,
        }
    }

    pub fn release(&mut self, claim: Claim, engine: &mut Engine) {
        claim.pending.into_iter().for_each(|pending| engine.discard(pending));
        engine.forget_forces(claim.number);
        self.reused_slots.extend(claim.reused_slots);
        self.targets = claim.targets_before;
        self.note_changed_colliders();
    }

    /// Records the frame's commands, noting in `claim` what it has changed even if it then fails.
    pub fn list(
        &mut self,
        recorder: &mut Recorder,
        claim: &mut Claim,
        engine: &mut Engine,
        inputs: &FrameInputs,
    ) -> Result<(DrawBuffers, vk::DescriptorSet, PendingReads)> {
        let &FrameInputs {
            request, rays, queries, query_records, ref demand, registry, geometries, draw_layout, ..
        } = inputs;
        let targets = &mut self.targets;
        let config = &self.config.draw;
        let mut outputs: Vec<_> = engine.kinds().iter().flat_map(|kind| kind.draw_outputs(config)).collect();
        outputs.push((Table::RayHits, rays.len() as u32));
        if !queries.all.is_empty() {
            outputs.extend([
                (Table::QueryResults, queries.all.len() as u32),
                (Table::QueryOverlaps, queries.overlap_room),
            ]);
        }
        if let Some(plan) = &inputs.debug_lines {
            outputs.extend([(Table::DebugVertices, plan.vertices()), (Table::DebugCommands, 1)]);
        }
        targets.cover(recorder, &demand.counts, config, &outputs)?;
        targets.clear_forces(recorder, claim.reused_slots.iter().map(|(slot, _)| *slot));

        // New steps have no forces yet, nor have those of discarded frames.
        let for_host = !engine.confirm_device(demand.size);
        engine.claim_forces(config.forces.then_some(claim.number), || targets.take_forces(recorder, for_host))?;

        // After an overflow, only the frame that learns of it can say that steps are owed, and its own may well
        // overflow another table. So it leaves catching up to the next.
        let max_steps = request.steps + if engine.is_halted() { 0 } else { self.config.catch_up_steps };
        let slots: Vec<u32> = request.bodies.iter().map(|id| id.slot).collect();
        let firsts = slots.iter().filter_map(|body| inputs.controllers.first_of(*body));
        let controllers: Vec<u32> = firsts.flat_map(|first| engine.scene().controller_list(first)).collect();
        let (records, hulls, first_quadword) = query_records;
        let answers =
            QueryTargets { results: targets.get(Table::QueryResults), overlaps: targets.get(Table::QueryOverlaps) };
        let read = ReadRequest {
            extent: None,
            is_idle: self.in_flight.is_empty(),
            bodies: &slots,
            controllers: &controllers,
            changes: request.awake,
            statistics: request.stats,
            joints: request.joints,
            rays: RayBatch { rays, target: Some(targets.get(Table::RayHits)) },
            queries: (!records.is_empty()).then_some(QueryBatch {
                queries: records,
                hulls,
                first_quadword,
                targets: answers,
            }),
        };
        claim.pending = engine.record(recorder, demand, Budget::Frame { steps: max_steps }, read)?;
        claim.refused = engine.run_on_host(demand.size, RunLimits { max_steps, completed: Some(self.completed) });

        recorder.begin_publishing();
        if claim.pending.is_none() && !rays.is_empty() {
            recorder.upload(&engine.query_context(registry, geometries).cast_all(rays), targets.get(Table::RayHits))?;
        }
        if claim.pending.is_none() && !records.is_empty() {
            let (results, overlaps) = engine.query_context(registry, geometries).answer_all(queries);
            recorder.upload(&results, answers.results)?;
            recorder.upload(&overlaps, answers.overlaps)?;
        }
        let mut reads = PendingReads::record(recorder, engine, targets, request, rays, queries, &self.reads)?;
        targets.publish(recorder, engine.source(), config)?;
        engine.kinds().iter().try_for_each(|kind| kind.publish(recorder, engine.source(), targets, config))?;
        if let Some(plan) = &inputs.debug_lines {
            reads.debug_lines = publish_debug_lines(recorder, engine, targets, plan)?;
        }
        self.reused_slots.extend(claim.reused_slots.iter().filter(|(_, shown_from)| engine.cursor() < *shown_from));
        // An edit that is not known to have run may yet run after this frame's publishing.
        if engine.journal().batches().any(|batch| batch.changes_draws()) {
            targets.forget_instances();
        }
        targets.share(recorder, draw_layout, inputs.debug_lines.is_some()).map(|(buffers, set)| (buffers, set, reads))
    }
}
