//! What the last completed frame read back.

use super::World;
use super::frame_reads::{FrameReads, PendingReads};
use super::reports::Contact;
use crate::physics::{self, PHYSICS_RAY_UNFINISHED, PhysicsOverlap, PhysicsQueryResult};
use crate::query::Queries;
use crate::{Hit, QueryResult};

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
