//! Recording the journal for a device, and taking in what comes back.

use super::capture::{Captured, CapturedState};
use super::device::{Budget, Capture, Pending, ReadRequest, Work};
use super::journal::FrameNumber;
use super::policy::BackendDecision;
use super::{Demand, Engine, Progress, Residency};
use crate::Result;
use crate::gpu::Download;
use crate::gpu::draw::KeptForces;
use crate::physics::{KindTables, PhysicsRayHit, Statistics};
use crate::state::{State, TooManyPairs};
use crate::vulkan::Recorder;

/// What a recording owes to the engine, once it has completed or been discarded.
pub struct PendingFrame {
    pub(super) pending: Pending,
    epoch: u64,
    forces_for_host: Vec<(FrameNumber, KeptForces)>,
}

/// What a completed recording brought back, beyond what went into the mirror.
#[derive(Default)]
pub struct FrameResult {
    pub refused: Option<TooManyPairs>,
    pub statistics: Option<Statistics>,
    pub progress: Progress,
    pub ray_hits: Vec<PhysicsRayHit>,
    pub(super) download: Option<Download>,
}

impl Engine {
    /// Has the steps that have no forces yet use those of `frame`, and keeps what `take` gives if there are any.
    /// With no frame, they use none.
    pub fn claim_forces(
        &mut self,
        frame: Option<FrameNumber>,
        take: impl FnOnce() -> Result<KeptForces>,
    ) -> Result<()> {
        let any = self.journal.redirect_forces(frame);
        if let Some(frame) = frame.filter(|_| any) {
            self.journal.keep_forces(frame, take()?);
        }
        Ok(())
    }

    /// The forces that a discarded frame took were never copied.
    pub fn forget_forces(&mut self, frame: FrameNumber) {
        self.journal.forget_forces(frame);
    }

    /// Records the journal, or the download that ends the stay. `None` if the state is on the host.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        demand: &Demand,
        budget: Budget,
        read: ReadRequest,
    ) -> Result<Option<PendingFrame>> {
        let stays = self.confirm_device(demand.size);
        let owed = self.steps_owed();
        let Residency::Device(device) = &mut self.residency else { return Ok(None) };
        let mut forces_for_host = Vec::new();
        if !stays && !device.is_leaving() {
            for (frame, forces) in self.journal.forces().iter().filter(|(_, forces)| !forces.is_for_host()) {
                forces_for_host.push((*frame, forces.download(recorder)?));
            }
        }
        self.journal.close_batch();
        let work = Work { journal: &self.journal, counts: &demand.counts, budget, kind_work: demand.size.kinds.work };
        let pending = device.record(recorder, &self.kinds, stays.then_some(&work), read)?;
        if self.steps_owed() < owed {
            self.policy.last_decision = Some(BackendDecision::Gpu);
        }
        Ok(Some(PendingFrame { pending, epoch: self.epoch.number, forces_for_host }))
    }

    pub fn discard(&mut self, frame: PendingFrame) {
        match &mut self.residency {
            Residency::Device(device) if frame.epoch == self.epoch.number => device.discard(frame.pending),
            // It was recorded before a restore, into the same buffers.
            Residency::Device(device) => device.forget_geometry(),
            Residency::Host(_) => {}
        }
    }

    /// Whether a recording that has run, and is the next to complete, can be believed. If not, the device is lost.
    pub fn is_sound(&self, frame: &PendingFrame) -> bool {
        match &self.residency {
            Residency::Device(device) if frame.epoch == self.epoch.number => device.is_sound(&frame.pending),
            _ => true,
        }
    }

    pub fn complete(&mut self, frame: PendingFrame) -> FrameResult {
        let statistics = frame.pending.readback.statistics();
        let device = match &mut self.residency {
            Residency::Device(device) if frame.epoch == self.epoch.number => device,
            // It was recorded while the state was on its way to the host, or before a restore.
            _ => return FrameResult { statistics, progress: self.epoch.progress, ..FrameResult::default() },
        };
        let mut outcome = device.complete(frame.pending, &mut self.journal);
        let mut readback = outcome.readback;
        let summaries = readback.has_kind_summaries.then(|| readback.summary.tables::<KindTables>());
        for kind in self.kinds.iter_mut() {
            kind.forget_batches(self.journal.first_kind_batch());
            summaries.iter().for_each(|tables| kind.read_summary(tables));
        }
        if let Some(changes) = &readback.changes {
            self.mirror.read_changes(changes, &self.journal);
            self.meters.device.downloaded_bytes += changes.bytes();
        }
        readback.bodies().into_iter().for_each(|bodies| self.mirror.read_bodies(bodies, &self.journal));
        readback.controllers().into_iter().for_each(|states| self.mirror.read_controllers(states, &self.journal));
        self.mirror.read_joints(&readback.summary, &outcome.events, &self.journal);
        let steps = self.journal.clock().steps;
        for Capture { number, clock, readback, .. } in outcome.captures {
            self.events.enter_until(&mut outcome.events, clock.steps);
            let Some(all) = readback.state else { continue };
            let state = CapturedState::Whole(all.tables(), all.contacts());
            self.captured
                .push((number, Captured { clock, state, kind_tables: all.tables(), touching: self.events.touches() }));
        }
        self.events.enter(outcome.events, steps);
        self.meters.overflows += u64::from(outcome.overflowed);
        frame.forces_for_host.into_iter().for_each(|(number, forces)| self.journal.keep_forces(number, forces));
        self.journal.forget_spent_forces();
        self.epoch.progress = Progress { steps, touching: self.touching() };

        if let Some(all) = readback.state.take_if(|_| readback.is_handover) {
            self.move_to_host(State { scene: all.tables(), contacts: all.contacts(), kinds: all.tables() });
        }
        let ray_hits = readback.ray_hits();
        FrameResult {
            refused: outcome.refused,
            statistics,
            progress: self.epoch.progress,
            ray_hits,
            download: readback.state,
        }
    }
}
