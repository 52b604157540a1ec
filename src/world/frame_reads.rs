//! The contacts, hits and queries' results that frames bring back.

use super::frame::FrameRequest;
use crate::debug::LinesLeftOut;
use crate::engine::Engine;
use crate::gpu::GatheredContacts;
use crate::gpu::draw::{DrawTargets, Source};
use crate::physics::{self, ContactReport, Table};
use crate::query::Queries;
use crate::vulkan::{Recorder, SharedBuffer};
use crate::{Contact, Hit, QueryResult, Result};

/// A frame has room for at least this many contacts.
const LEAST_CONTACT_ROOM: u32 = 1 << 16;

/// Those of the last completed frame.
#[derive(Default)]
pub struct FrameReads {
    pub contacts: Vec<Contact>,
    /// With those that had no room.
    pub contacts_found: u32,
    pub hits: Vec<Option<Hit>>,
    pub queries: Vec<QueryResult>,
}

/// Those of a frame in flight.
#[derive(Default)]
pub struct PendingReads {
    pub contacts_from_host: Vec<ContactReport>,
    pub contacts_from_device: Option<GatheredContacts>,
    pub debug_lines: LinesLeftOut,
    pub hits: Option<SharedBuffer>,
    /// The results, and the overlaps that they list.
    pub queries: Option<[SharedBuffer; 2]>,
}

impl PendingReads {
    /// Call it once the frame's rays and queries have been answered into `targets`.
    pub fn record(
        recorder: &mut Recorder,
        engine: &Engine,
        targets: &DrawTargets,
        request: &FrameRequest,
        rays: &[physics::Ray],
        queries: &Queries,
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
