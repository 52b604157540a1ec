//! Rays, shape casts, overlaps and nearest points.

use glam::{Quat, Vec3};

use super::World;
use crate::Result;
use crate::common::limits;
use crate::engine::ReadRequest;
use crate::gpu::rigid::RayBatch;
use crate::physics::{self, PhysicsRayHit};
use crate::query::{Hit, Overlap, Query, QueryContext, QueryFilter, Ray};
use crate::rigid::Collider;

/// Fewer rays than this take less time on the CPU than a submission does.
const RAYS_FOR_GPU: usize = 1024;

impl World {
    #[inline]
    pub(super) fn query_context(&self) -> QueryContext<'_> {
        self.engine.query_context(&self.registry, &self.geometries)
    }

    pub(super) fn checked_rays(&self, rays: &[Ray]) -> Result<Vec<physics::Ray>> {
        rays.iter().map(|ray| ray.checked(&self.registry)).collect()
    }

    /// The first collider in a ray's way. Like every query, it sees the bodies as [`body`](Self::body)
    /// gives them, edits included.
    ///
    /// ```
    /// use vulkan_physics::{Body, Collider, Ray, World, WorldConfig, glam::Vec3};
    ///
    /// let mut world = World::cpu(WorldConfig::default())?;
    /// let ball = world.add_body(Body::dynamic().position(Vec3::X * 5.0).collider(Collider::sphere(1.0)))?;
    /// let hit = world.cast_ray(Ray::new(Vec3::ZERO, Vec3::X))?.unwrap();
    /// assert!(hit.body == ball && (hit.distance - 4.0).abs() < 1e-5);
    /// # Ok::<(), vulkan_physics::Error>(())
    /// ```
    pub fn cast_ray(&self, ray: Ray) -> Result<Option<Hit>> {
        let ray = ray.checked(&self.registry)?;
        Ok(Hit::of(&self.query_context().cast(&ray)))
    }

    /// Casts each ray as [`cast_ray`](Self::cast_ray) does, in parallel. From 1,024 rays on they run on the GPU, if
    /// the world is there and its last step was a blocking one.
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Result<Vec<Option<Hit>>> {
        let mut hits = Vec::with_capacity(rays.len());
        for rays in self.checked_rays(rays)?.chunks(limits::RAYS as usize) {
            let is_idle = self.engine.mirror_is_current() && self.rendering.allow_in_flight("cast_rays", 0).is_ok();
            let mut found = Vec::new();
            if rays.len() >= RAYS_FOR_GPU && is_idle {
                let demand = self.choose_residency();
                let read = ReadRequest { rays: RayBatch::for_host(rays), ..ReadRequest::default() };
                found = self.engine.drain(self.resources.as_mut(), &demand, read)?.ray_hits;
            }
            if found.is_empty() {
                found = self.query_context().cast_all(rays);
            }
            hits.extend(self.finished_hits(&found, rays));
        }
        Ok(hits)
    }

    /// The rays' hits, with those that a device left unfinished cast again here.
    pub(super) fn finished_hits(&self, found: &[PhysicsRayHit], rays: &[physics::Ray]) -> Vec<Option<Hit>> {
        let finished = |(hit, ray): (&PhysicsRayHit, _)| {
            if hit.outcome == physics::PHYSICS_RAY_UNFINISHED { self.query_context().cast(ray) } else { *hit }
        };
        found.iter().zip(rays).map(finished).map(|hit| Hit::of(&hit)).collect()
    }

    /// The first collider that a convex shape touches as it moves along a ray without turning. The shape
    /// starts as if on a body at the ray's origin with this rotation; its own groups do not count. To cast
    /// from the ground, see [`Ray::ignore_touching`].
    pub fn cast_shape(&self, shape: &Collider, rotation: Quat, path: Ray) -> Result<Option<Hit>> {
        let query = Query::cast_shape(shape, rotation, path).checked(&self.registry)?;
        Ok(Hit::of(&self.query_context().hit(&query)))
    }

    /// Every collider that a convex shape with this pose touches, in the order of their ids.
    pub fn overlaps(
        &self,
        shape: &Collider,
        position: Vec3,
        rotation: Quat,
        filter: QueryFilter,
    ) -> Result<Vec<Overlap>> {
        let query = Query::overlaps(shape, position, rotation, filter).checked(&self.registry)?;
        Ok(self.query_context().overlaps(&query))
    }

    /// The collider nearest to a point, within a distance that may be infinite, and its nearest point. A
    /// point inside a convex collider is its own nearest.
    pub fn nearest(&self, point: Vec3, max_distance: f32, filter: QueryFilter) -> Result<Option<Hit>> {
        let query = Query::nearest(point, max_distance, filter).checked(&self.registry)?;
        Ok(Hit::of(&self.query_context().hit(&query)))
    }
}
