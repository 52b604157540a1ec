//! Answering a query from the host's scene.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use bytemuck::Zeroable;
use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::bvh::QueryBvh;
use super::description::{Hit, Overlap};
use super::item::Item;
use super::search::{Probe, SweptAabb4};
use super::shapes::{self, Found};
use super::touching::Touching;
use crate::common::limits;
use crate::geometry::Geometries;
use crate::physics::{self, PhysicsRayHit, Scene, ShapeType};
use crate::rigid::{Collider, Registry};
use crate::{Error, Result};

const RAYS_PER_TASK: usize = 256;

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
            physics::cast_ray_at_collider(item.quadwords(), &mut best, ray, item.slot, &item.collider, &mut {
                u32::MAX
            });
            if best.collider == item.slot {
                triangle = item.mesh().and_then(|mesh| mesh.triangle_number(best.triangle));
                *limit = best.distance * 1.000_01;
            }
        });
        let Some(collider) = self.scene.colliders.get(best.collider as usize) else { return Zeroable::zeroed() };
        physics::published_hit(
            ray,
            &best,
            collider,
            &self.scene.identities[collider.body as usize],
            triangle.unwrap_or(physics::NONE),
        )
    }

    pub fn cast_all(&self, rays: &[physics::Ray]) -> Vec<PhysicsRayHit> {
        rays.par_iter().with_min_len(RAYS_PER_TASK).map(|ray| self.cast(ray)).collect()
    }

    pub fn cast_shape(
        &self,
        shape: &Collider,
        rotation: Quat,
        path: &physics::Ray,
        ignores_touching: bool,
    ) -> Result<Option<Hit>> {
        let own = query_item(shape, path.origin, rotation)?;
        let swept = shapes::swept_aabb_of(&own, path, (Vec3::ZERO, Quat::IDENTITY));
        let mut touching = Touching::new(&own, path);
        if ignores_touching {
            touching
                .find(|probe, note| self.search(&physics::Ray { reach: 0.0, ..*path }, probe, |item, _| note(item)));
        }
        let test = |item: &Item, limit| shapes::cast(&own, path, item, limit, |found| touching.blocking(item, found));
        Ok(self.nearest_found(path, &swept, test))
    }

    /// The colliders that a shape overlaps. `query` gives the shape's position and the filter, and has no length.
    pub fn overlaps(&self, shape: &Collider, rotation: Quat, query: &physics::Ray) -> Result<Vec<Overlap>> {
        let own = query_item(shape, query.origin, rotation)?;
        let mut found = Vec::new();
        self.search(query, &shapes::swept_aabb_of(&own, query, (Vec3::ZERO, Quat::IDENTITY)), |item, _| {
            if shapes::cast(&own, query, item, 0.0, Some).is_some() {
                found.push(Overlap {
                    body: self.scene.body_id(item.collider.body),
                    collider: self.scene.collider_id(item.slot),
                });
            }
        });
        found.sort_unstable();
        Ok(found)
    }

    /// The collider nearest to a point. `query` gives the greatest distance and the filter.
    pub fn nearest(&self, point: Vec3, query: &physics::Ray) -> Option<Hit> {
        self.nearest_found(query, &point, |item, limit| shapes::nearest(point, item, limit))
    }

    /// The nearest hit that `test` finds. Ties go to the lowest collider slot.
    fn nearest_found(
        &self,
        query: &physics::Ray,
        probe: &impl Probe,
        test: impl Fn(&Item, f32) -> Option<Found>,
    ) -> Option<Hit> {
        let mut best: Option<Hit> = None;
        self.search(query, probe, |item, limit| {
            let is_best = |found: &Found| {
                best.map_or(found.distance <= query.reach, |best| {
                    (found.distance, item.slot) < (best.distance, best.collider.slot)
                })
            };
            if let Some(Found { distance, point, normal, triangle }) = test(item, *limit).filter(is_best) {
                let body = self.scene.body_id(item.collider.body);
                let collider = self.scene.collider_id(item.slot);
                best = Some(Hit {
                    body,
                    collider,
                    triangle: item.mesh().and_then(|mesh| mesh.triangle_number(triangle)),
                    distance,
                    point,
                    normal,
                });
                *limit = distance * 1.000_01;
            }
        });
        best
    }
}

/// A query's own shape, on a body with this pose.
fn query_item(shape: &Collider, position: [f32; 3], rotation: Quat) -> Result<Item> {
    let shape = shape.checked()?;
    let rotation = limits::rotation("the length of the rotation", rotation)?.to_array();
    if shape.record.shape_type() == ShapeType::Mesh {
        return Err(Error::BadGeometry("a query's shape must be convex, and cannot be a mesh or a heightfield".into()));
    }
    let collider = physics::world_collider_of(
        &shape.record,
        &physics::Pose { position, status: 0, rotation },
        &Zeroable::zeroed(),
    );
    Ok(Item::new(physics::WorldCollider { arm: [0.0; 3], ..collider }, shape.geometry))
}
