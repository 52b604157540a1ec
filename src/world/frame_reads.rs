//! The contacts, hits and queries' results that frames bring back.

use super::World;
use super::frames_in_flight::FrameInputs;
use super::reports::Contact;
use crate::engine::Engine;
use crate::gpu::GatheredContacts;
use crate::gpu::draw::{DrawTargets, Source};
use crate::physics::{self, ContactReport, PHYSICS_RAY_UNFINISHED, PhysicsOverlap, PhysicsQueryResult, Table};
use crate::query::Queries;
use crate::vulkan::{Recorder, SharedBuffer};
use crate::{Hit, QueryResult, Result};

/// A frame has room for at least this many contacts.
const LEAST_CONTACT_ROOM: u32 = 1 << 16;

/// Those of the last completed frame.
#[derive(Default)]
pub struct FrameReads {
    contacts: Vec<Contact>,
    /// With those that had no room.
    contacts_found: u32,
    hits: Vec<Option<Hit>>,
    queries: Vec<QueryResult>,
}

/// Those of a frame in flight.
#[derive(Default)]
pub struct PendingReads {
    contacts_from_host: Vec<ContactReport>,
    contacts_from_device: Option<GatheredContacts>,
    hits: Option<SharedBuffer>,
    /// The results, and the overlaps that they list.
    queries: Option<[SharedBuffer; 2]>,
}

impl PendingReads {
    /// Call it once the frame's rays and queries have been answered into `targets`.
    pub fn record(
        recorder: &mut Recorder,
        engine: &Engine,
        targets: &DrawTargets,
        &FrameInputs { request, rays, queries, .. }: &FrameInputs,
        last: &FrameReads,
    ) -> Result<Self> {
        let mut reads = Self::default();
        let mut bodies: Vec<u32> = request.contacts.iter().map(|id| id.slot).collect();
        bodies.sort_unstable();
        match engine.source() {
            _ if bodies.is_empty() => {}
            Source::Device(storage) => {
                let room = last.contacts_found.saturating_mul(2).max(LEAST_CONTACT_ROOM);
                reads.contacts_from_device = Some(GatheredContacts::record(recorder, storage, &bodies, room)?);
            }
            Source::Host(..) => {
                let is_wanted = |body: &u32| bodies.binary_search(body).is_ok();
                reads.contacts_from_host = engine.contacts_on_host(|contact| contact.bodies().iter().any(is_wanted));
            }
        }
        let mut download =
            |table: Table, records: usize| recorder.download(targets.get(table), table.bytes(records as u32));
        if request.hits && !rays.is_empty() {
            reads.hits = Some(download(Table::RayHits, rays.len())?);
        }
        if request.hits && !queries.all.is_empty() {
            let results = download(Table::QueryResults, queries.all.len())?;
            reads.queries = Some([results, download(Table::QueryOverlaps, queries.overlap_room as usize)?]);
        }
        Ok(reads)
    }
}

impl World {
    /// The contacts that the last completed frame [asked for](crate::FrameRequest::read_contacts), as
    /// [`contacts`](Self::contacts) would have listed them after its steps.
    pub fn frame_contacts(&self) -> &[Contact] {
        &self.rendering.reads.contacts
    }

    /// What each of the last completed frame's rays hit, if it [asked](crate::FrameRequest::read_hits).
    pub fn frame_hits(&self) -> &[Option<Hit>] {
        &self.rendering.reads.hits
    }

    /// What each of the last completed frame's queries found, if it [asked](crate::FrameRequest::read_hits).
    pub fn frame_queries(&self) -> &[QueryResult] {
        &self.rendering.reads.queries
    }

    /// Takes in a completed frame's reads, and returns how many contacts had no room. What the device left unfinished
    /// is answered here, from the bodies as they were last read.
    pub(super) fn take_reads(&mut self, pending: PendingReads, rays: &[physics::Ray], queries: &Queries) -> u32 {
        let (reports, contacts_found) = match &pending.contacts_from_device {
            Some(gathered) => (gathered.reports(), gathered.found()),
            None => (&pending.contacts_from_host[..], pending.contacts_from_host.len() as u32),
        };
        if pending.contacts_from_device.is_some() {
            self.engine.usage_mut().downloaded_bytes += size_of_val(reports) as u64;
        }
        let hits = pending.hits.map_or(Vec::new(), |hits| self.finished_hits(hits.read(rays.len()), rays));
        let queries = pending.queries.map_or(Vec::new(), |[results, overlaps]| {
            let overlaps: &[PhysicsOverlap] = overlaps.read(queries.overlap_room as usize);
            let results = results.read::<PhysicsQueryResult>(queries.all.len()).iter().zip(&queries.all);
            let finished = results.map(|(result, query)| {
                if result.hit.outcome == PHYSICS_RAY_UNFINISHED {
                    let (result, listed) = self.query_context().answer(query);
                    return QueryResult::of(&result, &listed);
                }
                QueryResult::of(result, &overlaps[query.first_overlap as usize..][..query.most_overlaps as usize])
            });
            finished.collect()
        });
        self.rendering.reads = FrameReads { contacts: Contact::list_of(reports), contacts_found, hits, queries };
        contacts_found - reports.len() as u32
    }
}
