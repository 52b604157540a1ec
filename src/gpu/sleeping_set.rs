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
        cache
    }
}
