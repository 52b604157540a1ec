//! Lists the commands for the journal's entries.

use std::mem::offset_of;

use super::readback::{Extent, ReadRequest, Readback};
use super::{DeviceResidency, Pending, Place, ROOMY_EVENTS, Stay};
use crate::Result;
use crate::engine::journal::{Entry, Journal};
use crate::gpu::draw::KeptForces;
use crate::gpu::rigid::{self, RayBatch, Stepper};
use crate::gpu::{self, Storage};
use crate::kinds::Kinds;
use crate::physics::{Per, Report, Sizes, StaleTrees, Table};
use crate::state::{State, WorldCounts};
use crate::vulkan::{Recorder, SharedBuffer};

/// Up to these sizes, one workgroup solves all colours faster than a dispatch for each can start.
const FUSED_CONSTRAINTS: u32 = 8000;
const FUSED_BODIES: u32 = 2048;
/// Contacts are counted with a delay, so this is what bounds that workgroup's loops.
const FUSED_CAPACITY: u32 = 1 << 16;

/// The journal to record, for a state that stays on the device.
pub struct Work<'a> {
    pub journal: &'a Journal,
    pub counts: &'a WorldCounts,
    pub max_steps: u32,
}

impl DeviceResidency {
    /// Records `work`, or with none the state's last download, and then what `read` asks for. The result must
    /// go to `complete` or `discard`. An error changes nothing.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        kinds: &Kinds,
        work: Option<&Work>,
        read: ReadRequest,
    ) -> Result<Pending> {
        let (before, was_halted) = (self.position.clone(), self.is_halted);
        self.try_record(recorder, kinds, work, read).inspect_err(|_| {
            self.position = before;
            self.is_halted = was_halted;
            self.stale = StaleTrees::Both;
        })
    }

    fn try_record(
        &mut self,
        recorder: &mut Recorder,
        kinds: &Kinds,
        work: Option<&Work>,
        mut read: ReadRequest,
    ) -> Result<Pending> {
        let before = self.position.clone();
        let resumes = self.is_halted && work.is_some();
        let mut events = None;
        if let Some(work) = work {
            self.make_room(recorder, work)?;
            if std::mem::take(&mut self.is_halted) {
                zero_report_word(recorder, self.storage(), offset_of!(Report, halted_at));
            }
            let capacity = self.event_capacity(work);
            events = capacity.map(|capacity| open_events(recorder, self.storage(), capacity)).transpose()?;
            self.bind(recorder, capacity.unwrap_or(0));
            read.is_idle &= self.record_journal(recorder, kinds, work)? == 0;
        } else {
            self.bind(recorder, 0);
            read.extent = (!self.is_leaving()).then_some(Extent::Handover);
            self.position.stay = Stay::Leaving;
        }

        let ray_hits = self.cast_rays(recorder, read.rays)?;
        let known = read.is_idle.then_some(self.report.kept);
        let readback = Readback::record(recorder, self.storage(), kinds, &read, known, ray_hits)?;
        Ok(Pending { before, halts: self.halts, resumes, end: self.position.cursor, events, readback })
    }

    fn make_room(&mut self, recorder: &mut Recorder, Work { counts, journal, .. }: &Work) -> Result<()> {
        let storage = &mut self.position.storage;
        let capacities = gpu::grown_capacities(storage.capacities, recorder.device(), counts, self.needed);
        if capacities != storage.capacities || !storage.is_allocated() {
            // Other kinds search both trees even in a step in which nothing has moved.
            self.stale = StaleTrees::Both;
            self.position.has_new_trees = true;
            *storage = storage.resized(recorder, capacities)?;
        }
        storage.lengths = counts.lengths;
        match std::mem::replace(&mut self.position.stay, Stay::Resident) {
            Stay::Arriving(state) => self.upload(recorder, &state, journal),
            Stay::Resident | Stay::Leaving => Ok(()),
        }
    }

    fn upload(&self, recorder: &mut Recorder, state: &State, journal: &Journal) -> Result<()> {
        // No frame has completed before the upload, so the report is still the one that `new` made of the state.
        recorder.upload(&[self.report], self.storage().get(Table::Control))?;
        let mut tables = state.columns().chain([(Table::Geometry, journal.geometry().as_flattened())]);
        tables.try_for_each(|(table, words)| gpu::upload(recorder, self.storage(), table, words))
    }

    /// The room for the raw events of the steps to come, if there are any steps.
    fn event_capacity(&self, Work { counts, journal, .. }: &Work) -> Option<u32> {
        let expected = counts.lengths[Per::Joint] + (4 * (counts.reporters + counts.sensors)).min(ROOMY_EVENTS) + 64;
        journal.steps_from(self.cursor()).next().map(|_| expected.max(self.needed_events))
    }

    fn bind(&self, recorder: &mut Recorder, event_capacity: u32) {
        let Storage { lengths, capacities, .. } = self.storage();
        let sizes = Sizes {
            body_slots: lengths[Per::Body],
            collider_slots: lengths[Per::Collider],
            joint_slots: lengths[Per::Joint],
            geometry_quadwords: lengths[Per::Quadword],
            pair_capacity: capacities[Per::Pair],
            point_capacity: capacities[Per::PointContact],
            manifold_capacity: capacities[Per::Manifold],
            event_capacity,
        };
        self.storage().bind(recorder);
        self.storage().set_sizes(recorder, &sizes);
    }

    fn fuses_solver(&self) -> bool {
        let Storage { lengths, capacities, .. } = self.storage();
        self.report.kept.points + self.report.kept.manifolds + lengths[Per::Joint] <= FUSED_CONSTRAINTS
            && lengths[Per::Body] <= FUSED_BODIES
            && capacities[Per::PointContact] + capacities[Per::Manifold] <= FUSED_CAPACITY
    }

    /// Returns how many steps it recorded.
    fn record_journal(&mut self, recorder: &mut Recorder, kinds: &Kinds, work: &Work) -> Result<u32> {
        let (first, fused) = (self.cursor(), self.fuses_solver());
        let storage = &self.position.storage;
        let mut clock = work.journal.clock();
        let mut steps = 0;
        for (number, entry) in work.journal.numbered() {
            match entry {
                Entry::Step(step) if number < first => clock.finish(&step.request),
                _ if number < first => {}
                Entry::Geometry(start, prepared) => {
                    let write = (Table::Geometry, *start, prepared.quadwords.as_flattened());
                    gpu::write_records(recorder, storage, std::iter::once(write))?;
                }
                Entry::KindEdits(batch) => {
                    kinds.iter().try_for_each(|kind| kind.apply_on_gpu(*batch, recorder, storage))?
                }
                Entry::Edits(batch) => {
                    gpu::record_batch(recorder, storage, batch)?;
                    if batch.touches_fixed {
                        self.stale = StaleTrees::Both;
                    }
                }
                Entry::Step(_) if steps == work.max_steps => break,
                Entry::Step(step) => {
                    for tick in clock.ticks(&step.request) {
                        let stepper = Stepper {
                            recorder,
                            storage,
                            counts: work.counts,
                            tick,
                            place: Place { entry: number - first, stretch: tick.step.stretch }.word(),
                            stale: std::mem::replace(&mut self.stale, StaleTrees::Neither),
                            fused,
                            expects_many_impacts: self.report.had_many_impacts(),
                            forces: work.journal.forces_of(step).map(KeptForces::on_device),
                        };
                        record_step(stepper, kinds)?;
                    }
                    steps += 1;
                }
            }
            self.position.cursor = first.max(number + 1);
        }
        Ok(steps)
    }

    /// Returns the buffer for the host, if the hits go there.
    fn cast_rays(&mut self, recorder: &mut Recorder, batch: RayBatch) -> Result<Option<SharedBuffer>> {
        if batch.rays.is_empty() {
            return Ok(None);
        }
        // The moving tree is then no longer the last step's.
        self.stale = self.stale.max(StaleTrees::Moving);
        let stale = if std::mem::take(&mut self.position.has_new_trees) { StaleTrees::Both } else { self.stale };
        rigid::cast_rays(recorder, self.storage(), stale, batch)
    }
}

fn record_step(mut stepper: Stepper, kinds: &Kinds) -> Result<()> {
    for phase in stepper.tick.phases() {
        rigid::record_phase(&mut stepper, phase)?;
        for kind in kinds.iter().filter(|kind| kind.follows(phase)) {
            stepper.recorder.mark(Some(kind.stage() as usize));
            kind.step_on_gpu(phase, stepper.recorder, stepper.storage)?;
        }
    }
    stepper.recorder.mark(None);
    Ok(())
}

/// Gives the steps to come an empty buffer for their raw events, which they write straight to the host.
fn open_events(recorder: &mut Recorder, storage: &Storage, capacity: u32) -> Result<SharedBuffer> {
    let events = recorder.sparse_readback_buffer(Table::Events.bytes(capacity))?;
    zero_report_word(recorder, storage, offset_of!(Report, events));
    recorder.bind(Table::Events, &events);
    Ok(events)
}

fn zero_report_word(recorder: &mut Recorder, storage: &Storage, offset: usize) {
    recorder.zero(storage.get(Table::Control), std::iter::once(offset as u64..offset as u64 + 4));
}
