//! What a recording brings back from the device.

use std::mem::offset_of;
use std::ops::Range;

use bytemuck::Zeroable;

use crate::Result;
use crate::gpu::rigid::{QueryBatch, RayBatch};
use crate::gpu::{self, Changed, Changes, Download, Storage};
use crate::kinds::Kinds;
use crate::physics::{
    BodyMotion, ContactCache, ContactCounts, Control, ControllerState, HostTables, Lengths, Per, PhysicsRayHit, Report,
    SleepingCounts, Statistics, Table,
};
use crate::state::State;
use crate::vulkan::{Recorder, SharedBuffer};

/// How much of the state to bring down. Each brings the mirror's bodies and joints up to date.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent<'a> {
    Motions,
    Contacts,
    /// These records of these tables.
    Records(&'a [(Table, Range<u32>)]),
    Everything,
    /// Everything, from the middle of a recording. It leaves the mirror alone.
    Capture,
    /// Everything, to be continued on the host.
    Handover,
}

#[derive(Clone, Copy, Default)]
pub struct ReadRequest<'a> {
    pub extent: Option<Extent<'a>>,
    /// Whether no frame before this is in flight, so that the last report is the device's state.
    pub is_idle: bool,
    pub bodies: &'a [u32],
    /// Those of these bodies.
    pub controllers: &'a [u32],
    /// Whether to read the bodies and joints that have changed, as any `extent` does.
    pub changes: bool,
    pub statistics: bool,
    pub joints: bool,
    pub rays: RayBatch<'a>,
    pub queries: Option<QueryBatch<'a>>,
}

impl<'a> ReadRequest<'a> {
    pub fn of(extent: Extent<'a>) -> Self {
        Self { extent: Some(extent), ..Self::default() }
    }
}

/// Buffers that the host may read once their frame has completed.
pub struct Readback {
    report: SharedBuffer,
    /// The counts of the sleeping set, if the world has one.
    sleeping: Option<SharedBuffer>,
    /// The lengths of the tables that the host decides.
    lengths: Lengths,
    room: ContactCounts,
    /// What an `Extent` asked for.
    pub state: Option<Download>,
    pub changes: Option<Changes>,
    pub is_handover: bool,
    /// The joints' states if they were asked for, and the other kinds' summaries if those were.
    pub summary: Download,
    pub has_kind_summaries: bool,
    bodies: Option<(Vec<u32>, SharedBuffer)>,
    controllers: Option<(Vec<u32>, SharedBuffer)>,
    statistics: Option<SharedBuffer>,
    ray_hits: Option<(SharedBuffer, usize)>,
}

fn with_contacts(mut lengths: Lengths, counts: ContactCounts) -> Lengths {
    lengths[Per::Pair] = counts.pairs;
    lengths[Per::PointContact] = counts.points;
    lengths[Per::Manifold] = counts.manifolds;
    lengths
}

impl Readback {
    /// Unless the numbers of contacts that are kept and the ends of the sleeping set are `known`, all that there is
    /// room for come back.
    pub fn record(
        recorder: &mut Recorder,
        storage: &Storage,
        kinds: &Kinds,
        request: &ReadRequest,
        known: Option<[ContactCounts; 2]>,
        ray_hits: Option<SharedBuffer>,
    ) -> Result<Self> {
        let room = &storage.capacities;
        let room =
            ContactCounts { pairs: room[Per::Pair], points: room[Per::PointContact], manifolds: room[Per::Manifold] };
        let [kept, sleeping_ends] = known.unwrap_or([room; 2]);
        let lengths = with_contacts(storage.lengths, kept);
        let sleeping_set = gpu::sleeping_records(sleeping_ends).into_iter().filter(|_| storage.has_sleeping_set());
        let whole = |table: Table| (table, 0..lengths[table.info().per]);

        let slots: Vec<u32> = request.bodies.iter().copied().filter(|slot| *slot < lengths[Per::Body]).collect();
        let motions = (!slots.is_empty()).then(|| gpu::gather_motions(recorder, &slots)).transpose()?;

        let listed: Vec<u32> =
            request.controllers.iter().copied().filter(|slot| *slot < lengths[Per::Controller]).collect();
        let states = (!listed.is_empty()).then(|| gpu::gather_controller_states(recorder, &listed)).transpose()?;

        let has_kind_summaries = request.statistics || request.extent.is_some();
        let of_kinds = kinds.iter().filter(|_| has_kind_summaries).flat_map(|kind| kind.summary_tables()).copied();
        let of_joints = request.joints.then_some(Table::JointStates);
        let summary = download(recorder, storage, of_kinds.chain(of_joints).map(whole))?;

        let parts = request.extent.map(|extent| match extent {
            Extent::Motions => Vec::new(),
            Extent::Contacts => {
                ContactCache::TABLES.iter().copied().filter(holds_contacts).map(whole).chain(sleeping_set).collect()
            }
            Extent::Records(records) => records.to_vec(),
            Extent::Everything | Extent::Capture | Extent::Handover => {
                State::tables().map(whole).chain(sleeping_set).collect()
            }
        });
        // A state that is handed over replaces the mirror's, and must need no kernel that could be refused.
        let reads_changes = request.changes
            || request.extent.is_some_and(|extent| !matches!(extent, Extent::Capture | Extent::Handover));
        let first = offset_of!(Control, sleeping) as u64;
        let sleeping_counts = first..first + size_of::<SleepingCounts>() as u64;
        let control = storage.get(Table::Control);
        Ok(Self {
            sleeping: storage
                .has_sleeping_set()
                .then(|| recorder.download_range(control, sleeping_counts))
                .transpose()?,
            report: recorder.download(control, size_of::<Report>() as u64)?,
            lengths,
            room,
            state: parts.map(|parts| download(recorder, storage, parts.into_iter())).transpose()?,
            changes: reads_changes.then(|| Changes::record(recorder, storage)).transpose()?,
            is_handover: request.extent == Some(Extent::Handover),
            summary,
            has_kind_summaries,
            bodies: motions.map(|motions| (slots, motions)),
            controllers: states.map(|states| (listed, states)),
            statistics: request.statistics.then(|| gpu::sum_statistics(recorder, storage)).transpose()?,
            ray_hits: ray_hits.map(|hits| (hits, request.rays.rays.len())),
        })
    }

    pub fn report(&self) -> Report {
        self.report.read(1)[0]
    }

    /// Whether all that it counts could have fitted, and its pairs lead to contacts that are there.
    pub fn is_sound(&self) -> bool {
        let SleepingCounts { held, ends } = self.sleeping();
        let kept = self.report().kept;
        [kept, held, ends].iter().all(|counts| counts.fits(self.room))
            && self.state.iter().all(|state| state.pairs_lie_within(kept, ends))
            && self.changes.iter().all(Changes::is_sound)
    }

    pub fn sleeping(&self) -> SleepingCounts {
        self.sleeping.as_ref().map_or_else(Zeroable::zeroed, |counts| counts.read(1)[0])
    }

    /// Reads the report, and drops the records past the contacts that it counts.
    pub fn open(&mut self) -> Report {
        let report = self.report();
        let mut lengths = with_contacts(self.lengths, report.kept);
        for (table, records) in gpu::sleeping_records(self.sleeping().ends) {
            lengths[table.info().per] = records.end;
        }
        if let Some(state) = &mut self.state {
            state.truncate(&lengths);
        }
        report
    }

    /// The bodies that were asked for by name.
    pub fn bodies(&self) -> Option<Changed<'_, BodyMotion>> {
        self.bodies.as_ref().map(|(slots, motions)| Changed { slots, records: motions.read(slots.len()) })
    }

    /// The controllers of those bodies.
    pub fn controllers(&self) -> Option<Changed<'_, ControllerState>> {
        self.controllers.as_ref().map(|(slots, states)| Changed { slots, records: states.read(slots.len()) })
    }

    pub fn statistics(&self) -> Option<Statistics> {
        self.statistics.as_ref().map(|statistics| statistics.read(1)[0])
    }

    pub fn ray_hits(&self) -> Vec<PhysicsRayHit> {
        self.ray_hits.as_ref().map_or(Vec::new(), |(hits, count)| hits.read(*count).to_vec())
    }
}

fn holds_contacts(table: &Table) -> bool {
    matches!(table.info().per, Per::PointContact | Per::Manifold)
}

fn download(
    recorder: &mut Recorder,
    storage: &Storage,
    parts: impl Iterator<Item = (Table, Range<u32>)>,
) -> Result<Download> {
    let mut download = Download::default();
    for (table, records) in parts {
        download.add(recorder, storage, table, records)?;
    }
    Ok(download)
}
