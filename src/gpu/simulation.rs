//! A world's state while it lives on the device: recording its journal, and learning what ran.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::Zeroable;

use super::kernels::Slot;
use super::memory::SharedBuffer;
use super::recorder::Recorder;
use super::step::{Stale, Stepper};
use super::storage::Storage;
use super::transfers::{self, Download, Extent};
use super::{KeptForces, RayBatch, edits, particles, queries};
use crate::Result;
use crate::physics::{Counts, JointState, Motion, Notice, PhysicsRayHit, Report, Sizes, SystemState, Tally};
use crate::state::{Census, Entry, FrameNumber, Journal, ParticleCensus, State, TooManyPairs};

/// Up to these sizes, one workgroup solves all colours faster than a dispatch for each can start.
const FUSED_CONTACTS: u32 = 8000;
const FUSED_BODIES: u32 = 2048;
/// Contacts are counted with a delay, so this is what bounds that workgroup's loops.
const FUSED_CAPACITY: u32 = 1 << 16;

/// Beyond this, a batch of steps is split rather than given more room for its notices.
const ROOMY_NOTICES: u32 = 1 << 20;

/// What recording changes, and discarding changes back.
#[derive(Clone)]
struct Position {
    storage: Storage,
    sizes: Sizes,
    tables: ParticleCensus,
    /// The state to start from, until its upload has been recorded.
    upload: Option<Arc<State>>,
    /// The first journal entry that has not been recorded.
    cursor: u64,
    /// Whether the state's final download has been recorded.
    leaving: bool,
    /// Whether no ray has been cast since the buffers were made. A step that was to build the fixed tree in
    /// them may have been cancelled, unknown to the host.
    has_new_trees: bool,
}

pub struct Simulation {
    position: Position,
    /// Counts the cancelled steps. A frame from before the latest did nothing.
    epoch: u64,
    /// Whether the device is halted, and nothing recorded since lets it go on.
    halted: bool,
    stale: Stale,
    /// The most that any step has needed.
    needed: Counts,
    needed_notices: u32,
    /// As of the latest completed frame.
    report: Report,
}

pub struct Work<'a> {
    pub journal: &'a Journal,
    pub census: Census,
    pub max_steps: u32,
    pub forces: &'a BTreeMap<FrameNumber, KeptForces>,
}

#[derive(Clone, Copy, Default)]
pub struct Fetch<'a> {
    pub extent: Option<Extent>,
    /// Whether no frame before this is in flight, so that the last report is the device's state.
    pub idle: bool,
    pub bodies: &'a [u32],
    pub tally: bool,
    pub joints: bool,
    pub rays: RayBatch<'a>,
}

impl Fetch<'_> {
    pub fn of(extent: Extent) -> Self {
        Self { extent: Some(extent), ..Self::default() }
    }
}

/// One frame's claim on the simulation.
pub struct Pending {
    before: Position,
    epoch: u64,
    resumed: bool,
    end: u64,
    report: SharedBuffer,
    download: Option<Download>,
    bodies: Option<(Vec<u32>, SharedBuffer)>,
    tally: Option<SharedBuffer>,
    system_states: Option<(SharedBuffer, usize)>,
    joint_states: Option<(SharedBuffer, usize)>,
    notices: Option<SharedBuffer>,
    ray_hits: Option<(SharedBuffer, usize)>,
    final_download: bool,
}

impl Pending {
    /// The frame must have completed.
    pub fn tally(&self) -> Option<Tally> {
        self.tally.as_ref().map(|tally| tally.read(1)[0])
    }
}

/// What a completed frame brought back. All of it is as of the journal's first entry.
pub struct Outcome {
    pub refused: Option<TooManyPairs>,
    pub overflowed: bool,
    pub counts: Counts,
    pub download: Option<Download>,
    /// Whether the download is the state's last word, to be continued on the host.
    pub final_download: bool,
    pub bodies: Vec<(u32, Motion)>,
    pub tally: Option<Tally>,
    pub joint_states: Vec<JointState>,
    pub system_states: Option<Vec<SystemState>>,
    pub notices: Vec<Notice>,
    pub ray_hits: Vec<PhysicsRayHit>,
}

impl Simulation {
    pub fn new(state: State, journal: &Journal) -> Self {
        let counts = state.caches.counts();
        let report = Report { kept: counts, touching: state.caches.touching() as u32, ..Zeroable::zeroed() };
        let upload = Some(Arc::new(state));
        let position = Position {
            storage: Storage::default(),
            sizes: Zeroable::zeroed(),
            tables: ParticleCensus::default(),
            upload,
            cursor: journal.first(),
            leaving: false,
            has_new_trees: true,
        };
        Self { position, epoch: 0, halted: false, stale: Stale::Both, needed: counts, needed_notices: 0, report }
    }

    /// The state, if it never reached the device.
    pub fn take_back(&mut self) -> Option<State> {
        self.position.upload.take().map(Arc::unwrap_or_clone)
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn cursor(&self) -> u64 {
        self.position.cursor
    }

    pub fn is_leaving(&self) -> bool {
        self.position.leaving
    }

    pub fn device_bytes(&self) -> u64 {
        self.position.storage.bytes()
    }

    pub(super) fn storage(&self) -> &Storage {
        &self.position.storage
    }

    /// Binds the state for the kernels that read it.
    pub(super) fn bind(&self, recorder: &mut Recorder) {
        self.position.storage.bind(recorder);
        recorder.push.sizes = self.position.sizes;
    }

    /// Records `work`, or with none the state's final download, and then what `fetch` asks for. The
    /// result must go to `complete` or `discard`. An error changes nothing.
    pub fn record(&mut self, recorder: &mut Recorder, work: Option<&Work>, fetch: Fetch) -> Result<Pending> {
        let (before, halted) = (self.position.clone(), self.halted);
        self.try_record(recorder, work, fetch).inspect_err(|_| {
            (self.position, self.halted, self.stale) = (before, halted, Stale::Both);
        })
    }

    fn try_record(&mut self, recorder: &mut Recorder, work: Option<&Work>, mut fetch: Fetch) -> Result<Pending> {
        let (before, resumed) = (self.position.clone(), self.halted && work.is_some());
        let (mut final_download, mut notices) = (false, None);
        if let Some(work) = work {
            self.make_room(recorder, work)?;
            if std::mem::take(&mut self.halted) {
                let halted_at = std::mem::offset_of!(Report, halted_at) as u64;
                recorder.zero(self.position.storage.get(Slot::Control), std::iter::once(halted_at..halted_at + 4));
            }
            notices = self.open_notices(recorder, work)?;
            self.bind(recorder);
            fetch.idle &= !self.record_journal(recorder, work)?;
        } else {
            self.bind(recorder);
            final_download = !std::mem::replace(&mut self.position.leaving, true);
            fetch.extent = final_download.then_some(Extent::Everything);
        }

        let ray_hits = self.cast_rays(recorder, fetch.rays)?.map(|hits| (hits, fetch.rays.rays.len()));
        let Position { storage, sizes, tables, cursor, .. } = &self.position;
        let room = Counts { pairs: sizes.pair_capacity, points: sizes.point_capacity, patches: sizes.patch_capacity };
        let counts = if fetch.idle { self.report.kept } else { room };
        let slots: Vec<u32> = fetch.bodies.iter().copied().filter(|slot| *slot < sizes.body_slots).collect();
        let motions = (!slots.is_empty()).then(|| transfers::gather_motions(recorder, &slots)).transpose()?;
        let mut states = |slot: Slot, count: u32, wanted: bool| {
            let download =
                || Ok((recorder.download(storage.get(slot), u64::from(count) * slot.element_size())?, count as usize));
            (count > 0 && (wanted || fetch.extent.is_some())).then(download).transpose()
        };
        let system_states: Result<_> = states(Slot::SystemStates, sizes.system_slots, fetch.tally);
        Ok(Pending {
            joint_states: states(Slot::JointStates, sizes.joint_slots, fetch.joints)?,
            system_states: system_states?,
            before,
            epoch: self.epoch,
            resumed,
            end: *cursor,
            report: recorder.download(storage.get(Slot::Control), size_of::<Report>() as u64)?,
            download: fetch
                .extent
                .map(|extent| Download::record(recorder, storage, extent, sizes, tables, counts))
                .transpose()?,
            bodies: motions.map(|motions| (slots, motions)),
            tally: fetch.tally.then(|| transfers::tally(recorder, storage, sizes.body_slots)).transpose()?,
            notices,
            ray_hits,
            final_download,
        })
    }

    /// Gives the steps to come an empty buffer for their notices, which they write straight to the host.
    fn open_notices(
        &mut self,
        recorder: &mut Recorder,
        Work { census, journal, .. }: &Work,
    ) -> Result<Option<SharedBuffer>> {
        if journal.steps_from(self.position.cursor).next().is_none() {
            return Ok(None);
        }
        let expected = census.joint_slots + (4 * (census.reporters + census.sensors)).min(ROOMY_NOTICES) + 64;
        let capacity = expected.max(self.needed_notices);
        let notices = recorder.mailbox(u64::from(capacity) * size_of::<Notice>() as u64)?;
        let count = std::mem::offset_of!(Report, notices) as u64;
        recorder.zero(self.position.storage.get(Slot::Control), std::iter::once(count..count + 4));
        recorder.bind(Slot::Notices, &notices);
        self.position.sizes.notice_capacity = capacity;
        Ok(Some(notices))
    }

    fn cast_rays(&mut self, recorder: &mut Recorder, batch: RayBatch) -> Result<Option<SharedBuffer>> {
        if batch.rays.is_empty() {
            return Ok(None);
        }
        // The moving tree is then no longer the last step's.
        self.stale = self.stale.max(Stale::Moving);
        let (storage, census) = (&self.position.storage, &Census::default());
        let stale = if std::mem::take(&mut self.position.has_new_trees) { Stale::Both } else { self.stale };
        queries::cast_rays(
            &mut Stepper { recorder, storage, place: 0, stale, census, fused: false, forces: None },
            batch,
        )
    }

    fn make_room(&mut self, recorder: &mut Recorder, Work { census, journal, .. }: &Work) -> Result<()> {
        let Position { storage, sizes, tables, upload, has_new_trees, .. } = &mut self.position;
        *tables = census.particles;
        let capacities = storage.capacities.grown(recorder.device(), census, self.needed);
        if capacities != storage.capacities || !storage.is_allocated() {
            // Particles search both trees even in a step in which nothing has moved.
            self.stale = Stale::Both;
            *has_new_trees = true;
            *storage = storage.resized(recorder, capacities)?;
        }
        *sizes = Sizes {
            body_slots: census.body_slots,
            collider_slots: census.collider_slots,
            pair_capacity: capacities.pairs,
            point_capacity: capacities.points,
            patch_capacity: capacities.patches,
            system_slots: census.particles.systems,
            particle_pages: census.particles.pages,
            particle_segments: census.particles.segments,
            joint_slots: census.joint_slots,
            geometry_rows: census.geometry_rows,
            ..Zeroable::zeroed()
        };
        upload.take().map_or(Ok(()), |state| transfers::upload(recorder, storage, &state, &journal.geometry))
    }

    /// Returns whether it recorded a step.
    fn record_journal(&mut self, recorder: &mut Recorder, work: &Work) -> Result<bool> {
        let Position { storage, sizes, cursor, .. } = &mut self.position;
        let fused = self.report.kept.points + self.report.kept.patches + sizes.joint_slots <= FUSED_CONTACTS
            && sizes.body_slots <= FUSED_BODIES
            && sizes.point_capacity + sizes.patch_capacity <= FUSED_CAPACITY;
        let (first, mut clock, mut steps) = (*cursor, work.journal.clock, 0);
        for (number, entry) in work.journal.numbered() {
            match entry {
                Entry::Step(request) if number < first => _ = clock.advance(request),
                _ if number < first => {}
                Entry::Geometry(place, prepared) => {
                    edits::write_geometry(recorder, storage.get(Slot::Geometry), *place, &prepared.rows)?
                }
                Entry::Particles(edits) => particles::apply(recorder, storage, edits)?,
                Entry::Edits(batch) => {
                    edits::record(recorder, &batch.edits)?;
                    self.stale = if batch.touches_fixed { Stale::Both } else { self.stale };
                }
                Entry::Step(_) if steps == work.max_steps => break,
                Entry::Step(request) => {
                    let mut stepper = Stepper {
                        recorder,
                        storage,
                        place: (number - first) as u32 + 1,
                        stale: std::mem::take(&mut self.stale),
                        census: &work.census,
                        fused,
                        forces: request.forces.and_then(|frame| work.forces.get(&frame)).map(KeptForces::on_device),
                    };
                    stepper.record(clock.advance(request))?;
                    steps += 1;
                }
            }
            *cursor = first.max(number + 1);
        }
        Ok(steps > 0)
    }

    /// Frames must come here in the order of their recording. Confirms in the journal what ran.
    pub fn complete(&mut self, pending: Pending, journal: &mut Journal) -> Outcome {
        let report: Report = pending.report.read(1)[0];
        let bodies = pending
            .bodies
            .iter()
            .flat_map(|(slots, motions)| slots.iter().copied().zip(motions.read(slots.len()).iter().copied()));
        let mut outcome = Outcome {
            refused: None,
            overflowed: false,
            counts: report.kept,
            tally: pending.tally(),
            joint_states: pending.joint_states.map_or(Vec::new(), |(states, count)| states.read(count).to_vec()),
            system_states: pending.system_states.map(|(states, count)| states.read(count).to_vec()),
            download: pending.download,
            final_download: pending.final_download,
            bodies: bodies.collect(),
            notices: Vec::new(),
            ray_hits: pending.ray_hits.map_or(Vec::new(), |(hits, count)| hits.read(count).to_vec()),
        };
        self.report = report;
        if pending.epoch != self.epoch || pending.end == pending.before.cursor {
            return outcome;
        }

        if let Some(notices) = pending.notices {
            let count = if report.halted_at == 0 { report.notices } else { report.kept_notices };
            outcome.notices = notices.read(count as usize).to_vec();
        }
        if report.halted_at == 0 {
            journal.confirm(pending.end);
        } else {
            journal.confirm(pending.before.cursor + u64::from(report.halted_at) - 1);
            let limit = journal.steps_from(0).next().map_or(u32::MAX, |request| request.max_pairs);
            outcome.refused = (report.wanted.pairs > limit).then_some(TooManyPairs { limit });
            outcome.overflowed = outcome.refused.is_none();
            self.epoch += 1;
            if outcome.refused.is_some() {
                journal.refuse();
            }
            (self.position.cursor, self.halted, self.stale) = (journal.first(), true, Stale::Both);
        }
        if outcome.refused.is_none() {
            let (wanted, of_step) = (report.wanted_notices, report.wanted_notices.saturating_sub(report.kept_notices));
            if wanted > self.needed_notices - self.needed_notices / 8 {
                self.needed_notices =
                    wanted.saturating_add(wanted / 2).min(ROOMY_NOTICES).max(of_step).max(self.needed_notices);
            }
            self.needed.pairs = self.needed.pairs.max(report.wanted.pairs);
            self.needed.points = self.needed.points.max(report.wanted.points);
            self.needed.patches = self.needed.patches.max(report.wanted.patches);
        }
        outcome
    }

    /// Frames must come here latest first.
    pub fn discard(&mut self, pending: Pending) {
        let cursor = if pending.epoch == self.epoch { pending.before.cursor } else { self.position.cursor };
        self.position = Position { cursor, ..pending.before };
        self.halted |= pending.resumed;
        self.stale = Stale::Both;
    }
}
