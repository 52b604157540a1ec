//! Lists the commands for the journal's entries.

use std::mem::offset_of;

use super::budget::{Allowance, Budget, REFINABLE_SUBSTEP, Reached};
use super::readback::{Extent, ReadRequest, Readback};
use super::{Capture, DeviceResidency, Pending, Place, ROOMY_EVENTS, Stay};
use crate::engine::journal::{Entry, Journal};
use crate::gpu::draw::KeptForces;
use crate::gpu::rigid::{self, Scale, Stepper};
use crate::gpu::{self, GeometryWrites, Storage};
use crate::kinds::Kinds;
use crate::physics::{ColliderFlags, Per, Report, Sizes, StaleTrees, StepFlags, Table};
use crate::state::{SORTS, State, WorldCounts};
use crate::vulkan::{Recorder, SharedBuffer};
use crate::{Error, Result};

/// A body in a pile has up to about this many pairs, so each further lot is as much work again.
const PAIRS_PER_BODY: u32 = 8;

/// The journal to record, for a state that stays on the device.
pub struct Work<'a> {
    pub journal: &'a Journal,
    pub counts: &'a WorldCounts,
    pub budget: Budget,
    /// The work of the other kinds, in bodies that would cost as much.
    pub kind_work: u32,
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
            self.stale = StaleTrees::Everything;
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
        let mut recorded_work = 0;
        let mut captures = Vec::new();
        let ray_hits = if let Some(work) = work {
            self.make_room(recorder, work)?;
            if std::mem::take(&mut self.is_halted) {
                zero_report_word(recorder, self.storage(), offset_of!(Report, halted_at));
            }
            let capacity = self.event_capacity(work);
            events = capacity.map(|capacity| open_events(recorder, self.storage(), capacity)).transpose()?;
            self.bind(recorder, work.counts, capacity.unwrap_or(0));
            recorded_work = self.record_journal(recorder, kinds, work, &mut captures)?;
            read.is_idle &= recorded_work == 0;
            self.cast_rays(recorder, &read)?
        } else {
            self.bind(recorder, &WorldCounts::default(), 0);
            read.extent = (!self.is_leaving()).then_some(Extent::Handover);
            self.position.stay = Stay::Leaving;
            read.changes = false;
            self.cast_last_rays(recorder, &read)?;
            None
        };

        let known = read.is_idle.then_some([self.report.kept, self.sleeping.ends]);
        let readback = Readback::record(recorder, self.storage(), kinds, &read, known, ray_hits)?;
        Ok(Pending {
            before,
            halts: self.halts,
            fixed_tree_requests: self.fixed_tree_requests,
            resumes,
            end: self.position.cursor,
            work: recorded_work,
            events,
            captures,
            readback,
        })
    }

    fn make_room(&mut self, recorder: &mut Recorder, Work { counts, journal, .. }: &Work) -> Result<()> {
        let storage = &mut self.position.storage;
        if storage.is_allocated() && matches!(self.position.stay, Stay::Arriving(_)) {
            storage.clear(recorder);
        }
        let capacities = gpu::grown_capacities(
            storage.capacities,
            recorder.device(),
            counts,
            self.needed,
            self.report.had_many_idle(),
        );
        if capacities != storage.capacities || !storage.is_allocated() {
            // Other kinds search both trees even in a step in which nothing has moved.
            self.stale = StaleTrees::Everything;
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
        let geometry = (!self.has_geometry).then(|| (Table::Geometry, journal.geometry().as_flattened()));
        let mut tables = state.columns().chain(geometry);
        tables.try_for_each(|(table, words)| gpu::upload(recorder, self.storage(), table, words))
    }

    /// The room for the raw events of the steps to come, if there are any steps.
    fn event_capacity(&self, Work { counts, journal, .. }: &Work) -> Option<u32> {
        let expected = counts.lengths[Per::Joint] + (4 * (counts.reporters + counts.sensors)).min(ROOMY_EVENTS) + 64;
        journal.steps_from(self.cursor()).next().map(|_| expected.max(self.needed_events))
    }

    fn bind(&self, recorder: &mut Recorder, counts: &WorldCounts, event_capacity: u32) {
        let Storage { lengths, capacities, .. } = self.storage();
        let least_idle = recorder.device().tuning().least_idle;
        let sizes = Sizes {
            body_slots: lengths[Per::Body],
            collider_slots: lengths[Per::Collider],
            joint_slots: lengths[Per::Joint],
            geometry_quadwords: lengths[Per::Quadword],
            pair_capacity: capacities[Per::Pair],
            point_capacity: capacities[Per::PointContact],
            manifold_capacity: capacities[Per::Manifold],
            event_capacity,
            tracks_activity: self.storage().tracks_activity().into(),
            has_sleeping_set: self.storage().has_sleeping_set().into(),
            many_idle: if least_idle == 0 { 0 } else { least_idle.max(lengths[Per::Collider] / 4) },
            events_per_pair: if counts.has(ColliderFlags::REPORTS_IMPACTS) { 2 } else { 1 },
            controller_slots: lengths[Per::Controller],
            soft_body_slots: lengths[Per::SoftBody],
            ..bytemuck::Zeroable::zeroed()
        };
        self.storage().bind(recorder);
        self.storage().set_sizes(recorder, &sizes);
    }

    /// The work of one substep, in bodies that would cost as much.
    fn substep_work(&self, work: &Work) -> u64 {
        let lengths = SORTS.map(|per| self.storage().lengths[per]);
        let rigid = lengths.into_iter().fold(self.contact_counts().pairs / PAIRS_PER_BODY, u32::max);
        (u64::from(rigid) + u64::from(work.kind_work)).max(1)
    }

    /// Records as much of the journal as the budget allows, and returns the work of its steps.
    fn record_journal(
        &mut self,
        recorder: &mut Recorder,
        kinds: &Kinds,
        work: &Work,
        captures: &mut Vec<Capture>,
    ) -> Result<u64> {
        let first = self.position.cursor;
        let storage = &mut self.position.storage.clone();
        let scale = Scale::of(storage, self.report.kept, recorder.device().tuning());
        let mut allowance =
            Allowance::new(work.budget, self.position.deferred_steps, self.pace, recorder.device().tuning());
        let mut reached = Reached {
            cursor: first,
            stale: self.stale,
            is_swapped: storage.is_swapped,
            steps: 0,
            substeps: 0,
            work: 0,
        };
        let mut clock = work.journal.clock();
        let mut geometry = GeometryWrites::default();
        'entries: for (number, entry) in work.journal.numbered() {
            match entry {
                Entry::Step(step) if number < first.entry => clock.finish(&step.request),
                _ if number < first.entry => {}
                Entry::Geometry(start, prepared) => geometry.push(*start, &prepared.quadwords),
                Entry::KindEdits(batch) => {
                    kinds.iter().try_for_each(|kind| kind.apply_on_gpu(*batch, recorder, storage))?
                }
                Entry::Edits(batch) => {
                    gpu::record_batch(recorder, storage, batch)?;
                    if batch.touches_fixed {
                        reached.stale = StaleTrees::Everything;
                    } else if batch.places_colliders() {
                        reached.stale = reached.stale.max(StaleTrees::Moving);
                    }
                }
                Entry::Snapshot(snapshot) => {
                    let readback =
                        Readback::record(recorder, storage, kinds, &ReadRequest::of(Extent::Capture), None, None)?;
                    captures.push(Capture { entry: number, number: *snapshot, clock, readback });
                }
                Entry::Step(_) if reached.steps == allowance.steps => break,
                Entry::Step(step) => {
                    geometry.record(recorder, storage)?;
                    for tick in clock.ticks(&step.request) {
                        let place = Place { entry: number, stretch: tick.step.stretch };
                        if place < first {
                            continue;
                        }
                        let stepper = Stepper {
                            recorder,
                            storage,
                            counts: work.counts,
                            tick,
                            place: place.word(first),
                            stale: std::mem::replace(&mut reached.stale, StaleTrees::Neither),
                            scale,
                            report: &self.report,
                            kinds_share_substeps: false,
                            substep: 0,
                            forces: work.journal.forces_of(step).map(KeptForces::on_device),
                        };
                        record_step(stepper, kinds)?;
                        storage.swap_twins(recorder);
                        reached.is_swapped = storage.is_swapped;
                        let goes_on = tick.step.flags().contains(StepFlags::GOES_ON);
                        reached.cursor = if goes_on { place.next_stretch() } else { Place::start_of(number + 1) };
                        reached.steps += u32::from(!goes_on);
                        reached.substeps += tick.substeps * if work.counts.may_strain { REFINABLE_SUBSTEP } else { 1 };
                        reached.work += self.substep_work(work) * u64::from(tick.substeps);
                        if allowance.cut_back(recorder, &mut reached) {
                            break 'entries;
                        }
                        // Only a step that is too large by itself is split.
                        if !goes_on || reached.steps == 0 {
                            allowance.allow_stop(recorder, reached);
                        }
                    }
                }
            }
            if number >= first.entry {
                reached.cursor = Place::start_of(number + 1);
            }
        }
        geometry.record(recorder, storage)?;
        allowance.cut_back(recorder, &mut reached);

        captures.retain(|capture| capture.entry < reached.cursor.entry);
        let owed = work.journal.steps_from(reached.cursor.entry).count() as u32;
        self.position.deferred_steps = owed.min(allowance.steps - reached.steps);
        self.position.cursor = reached.cursor;
        self.position.storage.is_swapped = reached.is_swapped;
        self.position.storage.bind(recorder);
        self.stale = reached.stale;
        Ok(reached.work)
    }

    /// Rays and queries must not keep a state from leaving the device, as they would if it cannot compile their
    /// kernels. The host answers its own once it has the state.
    fn cast_last_rays(&mut self, recorder: &mut Recorder, read: &ReadRequest) -> Result<()> {
        if read.rays.target.is_none() {
            return Ok(());
        }
        let checkpoint = recorder.checkpoint();
        match self.cast_rays(recorder, read) {
            Err(Error::KernelRefused { .. } | Error::OutOfMemory(_)) => {
                recorder.rewind(checkpoint);
                rigid::leave_unfinished(recorder, read.rays, read.queries)
            }
            result => result.map(drop),
        }
    }

    /// Returns the buffer for the host, if the hits go there.
    fn cast_rays(&mut self, recorder: &mut Recorder, read: &ReadRequest) -> Result<Option<SharedBuffer>> {
        if read.rays.rays.is_empty() && read.queries.is_none() {
            return Ok(None);
        }
        // The moving tree is then no longer the last step's.
        self.stale = self.stale.max(StaleTrees::Moving);
        let stale = if std::mem::take(&mut self.position.has_new_trees) { StaleTrees::Everything } else { self.stale };
        rigid::answer_queries(recorder, self.storage(), &self.report, stale, read.rays, read.queries)
    }
}

fn record_step(mut stepper: Stepper, kinds: &Kinds) -> Result<()> {
    let phases = stepper.tick.phases(|phase| kinds.iter().any(|kind| kind.follows(phase)));
    let mut in_substeps = phases.iter().filter(|phase| phase.is_in_substeps());
    stepper.kinds_share_substeps = in_substeps.any(|phase| kinds.iter().any(|kind| kind.follows(*phase)));
    for phase in phases {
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
