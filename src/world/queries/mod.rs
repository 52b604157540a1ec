//! Rays, shape casts, overlaps and nearest points.

mod description;
mod search;
mod shapes;
mod survey;

use std::sync::{PoisonError, RwLockReadGuard};

use bytemuck::Zeroable;
pub use description::{Hit, Overlap, QueryFilter, Ray};
use glam::{Quat, Vec3};
use rayon::prelude::*;
use search::{Beam, Probe, Tree};
use shapes::Found;
use survey::Item;
pub use survey::Survey;

use super::engine::Engine;
use super::geometries::Geometries;
use super::registry::Registry;
use super::{Collider, World, limits};
use crate::gpu::{Fetch, RayBatch};
use crate::physics::{self, PhysicsRayHit};
use crate::state::Scene;
use crate::{Error, Result};

/// Fewer rays than this take less time on the CPU than a submission does.
const RAYS_FOR_GPU: usize = 1024;
const RAYS_PER_TASK: usize = 256;

/// The host's view, with its tree up to date.
pub struct Sight<'a> {
    scene: &'a Scene,
    survey: RwLockReadGuard<'a, Survey>,
}

impl<'a> Sight<'a> {
    #[inline]
    pub fn new(engine: &'a Engine, registry: &Registry, geometries: &Geometries) -> Self {
        loop {
            let survey = engine.survey.read().unwrap_or_else(PoisonError::into_inner);
            if survey.is_current() {
                return Self { scene: &engine.view, survey };
            }
            drop(survey);
            // Not a blocking write, which would wait for readers who may in turn be waiting for this thread's pool.
            match engine.survey.try_write() {
                Ok(mut survey) => survey.update(&engine.view, registry, geometries),
                Err(std::sync::TryLockError::Poisoned(survey)) => {
                    survey.into_inner().update(&engine.view, registry, geometries)
                }
                Err(std::sync::TryLockError::WouldBlock) => std::thread::yield_now(),
            }
        }
    }

    /// Offers each collider that the ray's filter sees and the probe reaches.
    #[inline(always)]
    fn search(&self, ray: &physics::Ray, probe: &impl Probe, mut visit: impl FnMut(&Item, &mut f32)) {
        self.survey.search(probe, ray.reach, |place, limit| {
            let item = &self.survey.items[place as usize];
            if physics::ray_sees(ray, item.placed.body, &item.traits) {
                visit(item, limit);
            }
        });
    }

    fn cast(&self, ray: &physics::Ray) -> PhysicsRayHit {
        let (mut best, mut triangle) = (physics::no_hit(ray), None);
        self.search(ray, &Beam::new(ray.origin.into(), Vec3::ZERO, ray.direction.into()), |item, limit| {
            physics::try_ray(item.rows(), &mut best, ray, item.slot, &item.placed, false, &mut { u32::MAX });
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
}

impl World {
    #[inline]
    fn sight(&self) -> Sight<'_> {
        Sight::new(&self.engine, &self.registry, &self.geometries)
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
        Ok(Hit::of(&self.sight().cast(&ray)))
    }

    /// The same as [`cast_ray`](Self::cast_ray) for each, in parallel. From 1,024 rays on they run on the
    /// GPU, if the world is there and its last step was a blocking one.
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Result<Vec<Option<Hit>>> {
        let mut hits = Vec::with_capacity(rays.len());
        for rays in self.checked_rays(rays)?.chunks(limits::RAYS as usize) {
            let is_settled = self.engine.view_is_whole()
                && self.engine.journal.steps_from(0).next().is_none()
                && self.rendering.allow_in_flight("cast_rays", 0).is_ok();
            let mut found = Vec::new();
            if rays.len() >= RAYS_FOR_GPU && is_settled {
                let (population, fetch) =
                    (self.choose_home(), Fetch { rays: RayBatch::for_host(rays), ..Fetch::default() });
                found = self.engine.drain(self.workshop.as_mut(), population, fetch)?.ray_hits;
            }
            if found.is_empty() {
                found = self.sight().cast_all(rays);
            }
            let finished = |(hit, ray): (&PhysicsRayHit, _)| {
                if hit.outcome == physics::PHYSICS_RAY_UNFINISHED { self.sight().cast(ray) } else { *hit }
            };
            hits.extend(found.iter().zip(rays).map(finished).map(|hit| Hit::of(&hit)));
        }
        Ok(hits)
    }

    /// The first collider that a convex shape touches as it moves along a ray without turning. The shape
    /// starts as if on a body at the ray's origin with this rotation; its own groups do not count.
    pub fn cast_shape(&self, shape: &Collider, rotation: Quat, path: Ray) -> Result<Option<Hit>> {
        let path = path.checked(&self.registry)?;
        let own = held(shape, path.origin, rotation)?;
        let beam = shapes::beam_of(&own, &path, (Vec3::ZERO, Quat::IDENTITY));
        Ok(self.nearest_found(&path, &beam, |item, limit| shapes::cast(&own, &path, item, limit)))
    }

    /// Every collider that a convex shape with this pose touches, in the order of their ids.
    pub fn overlaps(
        &self,
        shape: &Collider,
        position: Vec3,
        rotation: Quat,
        filter: QueryFilter,
    ) -> Result<Vec<Overlap>> {
        let path = Ray::new(position, Vec3::X).max_distance(0.0).filter(filter).checked(&self.registry)?;
        let (own, mut found) = (held(shape, path.origin, rotation)?, Vec::new());
        self.sight().search(&path, &shapes::beam_of(&own, &path, (Vec3::ZERO, Quat::IDENTITY)), |item, _| {
            if shapes::cast(&own, &path, item, 0.0).is_some() {
                found.push(Overlap { body: self.body_id(item.placed.body), collider: self.collider_id(item.slot) });
            }
        });
        found.sort_unstable();
        Ok(found)
    }

    /// The collider nearest to a point, within a distance that may be infinite, and its nearest point. A
    /// point inside a convex collider is its own nearest.
    pub fn nearest(&self, point: Vec3, max_distance: f32, filter: QueryFilter) -> Result<Option<Hit>> {
        let query = Ray::new(point, Vec3::X).max_distance(max_distance).filter(filter).checked(&self.registry)?;
        Ok(self.nearest_found(&query, &point, |item, limit| shapes::nearest(point, item, limit)))
    }

    /// Among equals, that with the lowest slot.
    fn nearest_found(
        &self,
        query: &physics::Ray,
        probe: &impl Probe,
        test: impl Fn(&Item, f32) -> Option<Found>,
    ) -> Option<Hit> {
        let mut best: Option<Hit> = None;
        self.sight().search(query, probe, |item, limit| {
            let is_best = |found: &Found| {
                best.map_or(found.distance <= query.reach, |best| {
                    (found.distance, item.slot) < (best.distance, best.collider.slot)
                })
            };
            if let Some(Found { distance, point, normal, triangle }) = test(item, *limit).filter(is_best) {
                let (body, collider) = (self.body_id(item.placed.body), self.collider_id(item.slot));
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
fn held(shape: &Collider, position: [f32; 3], rotation: Quat) -> Result<Item> {
    let (shape, rotation) = (shape.checked()?, limits::rotation("the length of the rotation", rotation)?.to_array());
    if shape.record.shape == physics::SHAPE_MESH {
        return Err(Error::BadGeometry("a query's shape must be convex, and cannot be a mesh or a heightfield".into()));
    }
    let placed = physics::place(&shape.record, &physics::Pose { position, status: 0, rotation }, &Zeroable::zeroed());
    Ok(Item::new(physics::Placed { arm: [0.0; 3], ..placed }, shape.geometry))
}
