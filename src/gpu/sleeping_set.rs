//! The sleeping set's part in a download. On the host, its pairs and contacts are like any others.

use std::ops::Range;

use super::transfers::Download;
use crate::physics::{self, ContactCache, ContactCounts, NONE, Pair, PairState, SLEEPING_REPORTED, Table, table};
use crate::simd::Scalar;

/// The records to download of a set whose tables are this long.
pub fn sleeping_records(ends: ContactCounts) -> [(Table, Range<u32>); 6] {
    [
        (Table::SleepingPairs, 0..ends.pairs),
        (Table::SleepingPointContacts, 0..ends.points),
        (Table::SleepingPointManifolds, 0..ends.points),
        (Table::SleepingManifoldHeaders, 0..ends.manifolds),
        (Table::SleepingManifoldOrigins, 0..ends.manifolds),
        (Table::SleepingManifoldPoints, 0..ends.manifolds),
    ]
}

impl Download {
    /// Whether each pair that was copied, sleeping or not, has its contact among these many of its own tables.
    pub fn pairs_lie_within(&self, kept: ContactCounts, sleeping_ends: ContactCounts) -> bool {
        [(table::PAIRS, kept), (table::SLEEPING_PAIRS, sleeping_ends)].into_iter().all(|(pairs, ends)| {
            self.records(pairs).iter().take(ends.pairs as usize).all(|pair| {
                let state = physics::state_of::<Scalar>(pair);
                let at = physics::contact_of::<Scalar>(pair);
                let end_for = |holder: PairState, end: u32| state != holder.word() || at < end;
                state <= PairState::New.word()
                    && end_for(PairState::Point, ends.points)
                    && end_for(PairState::Manifold, ends.manifolds)
            })
        })
    }

    /// The pairs and contacts that were copied, sleeping or not.
    pub fn contacts(&self) -> ContactCache {
        let mut cache: ContactCache = self.tables();
        let points = (self.records(table::SLEEPING_POINT_CONTACTS), self.records(table::SLEEPING_POINT_MANIFOLDS));
        let headers = self.records(table::SLEEPING_MANIFOLD_HEADERS);
        let origins = self.records(table::SLEEPING_MANIFOLD_ORIGINS);
        let manifold_points = self.records(table::SLEEPING_MANIFOLD_POINTS);
        for sleeping in self.records(table::SLEEPING_PAIRS).iter().filter(|pair| pair.a != NONE) {
            let mut pair = Pair { a: sleeping.a & !SLEEPING_REPORTED, ..*sleeping };
            let at = physics::contact_of::<Scalar>(&pair) as usize;
            match PairState::from_word(physics::state_of::<Scalar>(&pair)) {
                PairState::Point => {
                    pair = pair.with_state(PairState::Point, cache.point_contacts.len() as u32);
                    cache.point_contacts.push(points.0[at]);
                    cache.point_manifolds.push(points.1[at]);
                }
                PairState::Manifold => {
                    pair = pair.with_state(PairState::Manifold, cache.manifold_headers.len() as u32);
                    cache.manifold_headers.push(headers[at]);
                    cache.manifold_origins.push(origins[at]);
                    cache.manifold_points.push(manifold_points[at]);
                }
                _ => {}
            }
            cache.pairs.push(pair);
        }
        cache.clear_missing_points();
        cache
    }
}
