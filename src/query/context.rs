//! Answering a query from the host's scene.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use bytemuck::Zeroable;
use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::batch::{CheckedQuery, Queries};
use super::bvh::QueryBvh;
use super::description::Overlap;
use super::item::Item;
use super::search::{Probe, SweptAabb4};
use super::shapes;
use super::touching::Touching;
use crate::geometry::Geometries;
use crate::physics::{self, PartHit, PhysicsOverlap, PhysicsQueryResult, PhysicsRayHit, QueryType, Scene};
use crate::rigid::Registry;
use crate::simd::Scalar;

const RAYS_PER_TASK: usize = 256;
const QUERIES_PER_TASK: usize = 32;

/// The host mirror, with its query BVH up to date.
pub struct QueryContext<'a> {
    scene: &'a Scene,
    bvh: RwLockReadGuard<'a, QueryBvh>,
}

impl<'a> QueryContext<'a> {
    #[inline]
    pub fn new(scene: &'a Scene, lock: &'a RwLock<QueryBvh>, registry: &Registry, geometries: &Geometries) -> Self {
        loop {
            let bvh = lock.read().unwrap_or_else(PoisonError::into_inner);
            if bvh.is_current() {
                return Self { scene, bvh };
            }
            drop(bvh);
            // Not a blocking write, which would wait for readers who may in turn be waiting for this thread's pool.
            match lock.try_write() {
                Ok(mut bvh) => bvh.update(scene, registry, geometries),
                Err(std::sync::TryLockError::Poisoned(bvh)) => bvh.into_inner().update(scene, registry, geometries),
                Err(std::sync::TryLockError::WouldBlock) => std::thread::yield_now(),
            }
        }
    }

    /// Visits each collider that the ray's filter sees and the probe reaches.
    #[inline(always)]
    fn search(&self, ray: &physics::Ray, probe: &impl Probe, mut visit: impl FnMut(&Item, &mut f32)) {
        self.bvh.search(probe, ray.reach, |item, limit| {
            if physics::ray_accepts(ray, item.collider.body, &item.filter) {
                visit(item, limit);
            }
        });
    }

    pub fn cast(&self, ray: &physics::Ray) -> PhysicsRayHit {
        let mut best = physics::no_hit(ray);
        let mut triangle = None;
        self.search(ray, &SweptAabb4::new(ray.origin.into(), Vec3::ZERO, ray.direction.into()), |item, limit| {
            shapes::cast_ray(&mut best, ray, item);
            if best.collider == item.slot {
                triangle = item.mesh().and_then(|mesh| mesh.triangle_number(best.triangle));
                *limit = best.distance * 1.000_01;
            }
        });
        if best.collider == physics::NONE {
            return Zeroable::zeroed();
        }
        self.scene.published_hit(&physics::part_hit_of(ray, &best), best.collider, triangle)
    }

    pub fn cast_all(&self, rays: &[physics::Ray]) -> Vec<PhysicsRayHit> {
        rays.par_iter().with_min_len(RAYS_PER_TASK).map(|ray| self.cast(ray)).collect()
    }

    /// Where a shape cast or a search for the nearest point ends.
    pub fn hit(&self, query: &CheckedQuery) -> PhysicsRayHit {
        let CheckedQuery { own, path, .. } = query;
        if query.kind == QueryType::Nearest {
            let point = Vec3::from(path.origin);
            return self.nearest_found(path, &point, |item, limit| shapes::nearest(point, item, limit));
        }
        let swept = shapes::swept_aabb_of(own, path, (Vec3::ZERO, Quat::IDENTITY));
        let mut touching = Touching::new(own, path);
        if query.ignores_touching {
            touching
                .find(|probe, note| self.search(&physics::Ray { reach: 0.0, ..*path }, probe, |item, _| note(item)));
        }
        let test = |item: &Item, limit| shapes::cast(own, path, item, limit, |found| touching.blocking(item, found));
        self.nearest_found(path, &swept, test)
    }

    /// All the colliders that a query's shape overlaps, in the order of their ids.
    pub fn overlaps(&self, CheckedQuery { own, path, .. }: &CheckedQuery) -> Vec<Overlap> {
        let mut found = Vec::new();
        self.search(path, &shapes::swept_aabb_of(own, path, (Vec3::ZERO, Quat::IDENTITY)), |item, _| {
            if shapes::cast(own, path, item, 0.0, Some).is_some() {
                found.push(Overlap {
                    body: self.scene.body_id(item.collider.body),
                    collider: self.scene.collider_id(item.slot),
                });
            }
        });
        found.sort_unstable();
        found
    }

    /// A query's result as a device would write it, and the overlaps that it lists.
    pub fn answer(&self, query: &CheckedQuery) -> (PhysicsQueryResult, Vec<PhysicsOverlap>) {
        let result = PhysicsQueryResult { first_overlap: query.first_overlap, ..Zeroable::zeroed() };
        if query.kind != QueryType::Overlaps {
            return (PhysicsQueryResult { hit: self.hit(query), ..result }, Vec::new());
        }
        let found = self.overlaps(query);
        let listed: Vec<_> = found.iter().take(query.most_overlaps as usize).map(Overlap::published).collect();
        (
            PhysicsQueryResult { overlaps_listed: listed.len() as u32, overlaps_found: found.len() as u32, ..result },
            listed,
        )
    }

    /// The contents of the two buffers of a frame's queries.
    pub fn answer_all(&self, queries: &Queries) -> (Vec<PhysicsQueryResult>, Vec<PhysicsOverlap>) {
        let answers: Vec<_> =
            queries.all.par_iter().with_min_len(QUERIES_PER_TASK).map(|query| self.answer(query)).collect();
        let mut overlaps = vec![Zeroable::zeroed(); queries.overlap_room as usize];
        for (result, listed) in &answers {
            overlaps[result.first_overlap as usize..][..listed.len()].copy_from_slice(listed);
        }
        (answers.into_iter().map(|(result, _)| result).collect(), overlaps)
    }

    /// The nearest hit that `test` finds. Ties go to the lowest collider slot.
    fn nearest_found(
        &self,
        query: &physics::Ray,
        probe: &impl Probe,
        test: impl Fn(&Item, f32) -> Option<PartHit>,
    ) -> PhysicsRayHit {
        let mut best = PhysicsRayHit { distance: query.reach, collider: physics::NONE, ..Zeroable::zeroed() };
        self.search(query, probe, |item, limit| {
            let is_best = |found: &PartHit| (found.distance, item.slot) < (best.distance, best.collider);
            if let Some(found) = test(item, best.distance).filter(is_best) {
                let triangle = item.mesh().and_then(|mesh| mesh.triangle_number(found.triangle));
                best = self.scene.published_hit(&found, item.slot, triangle);
                *limit = physics::widened_reach::<Scalar>(found.distance);
            }
        });
        if best.collider == physics::NONE { Zeroable::zeroed() } else { best }
    }
}
