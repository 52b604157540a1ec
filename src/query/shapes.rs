//! Queries with a shape or a point, against one collider.

use std::borrow::Cow;

use glam::{Quat, Vec3};

use super::item::{Item, reach_of};
use super::search::{SweptAabb4, Tree};
use crate::physics::{self, Axes, PartHit, Quadword, Ray, RayHit, Triangle, WorldCollider};
use crate::simd::Scalar;

fn keep_nearer(best: &mut Option<PartHit>, limit: &mut f32, found: Option<PartHit>) {
    let order = |found: &PartHit| (found.distance, found.triangle);
    if let Some(found) =
        found.filter(|found| found.distance <= *limit && best.as_ref().is_none_or(|best| order(found) < order(best)))
    {
        *limit = found.distance;
        *best = Some(found);
    }
}

fn frame_of(collider: &WorldCollider) -> (Vec3, Quat) {
    (collider.position.into(), Quat::from_array(collider.rotation))
}

/// The shared functions read one geometry buffer, of shapes that are not scaled meshes. Returns one with `own`
/// quadwords and then a part of the target, and the target and triangle as that buffer numbers them.
fn quadwords_with<'a>(
    own: &'a [Quadword],
    target: &'a Item,
    triangle: u32,
) -> (Cow<'a, [Quadword]>, WorldCollider, u32) {
    let scaled = target.mesh().filter(|mesh| mesh.source.is_some());
    if target.geometry.is_none() {
        return (own.into(), target.collider, triangle);
    } else if own.is_empty() && scaled.is_none() {
        return (target.quadwords().into(), target.collider, triangle);
    }
    let mut quadwords = own.to_vec();
    if let Some(mesh) = target.mesh() {
        let Triangle { corners: Axes { x, y, z }, convexities, .. } = mesh.triangle(triangle - 1);
        quadwords.extend([[0; 4]; physics::MESH_HEADER_QUADWORDS as usize]);
        let corners = [x, y, z].into_iter().zip(convexities);
        quadwords.extend(corners.map(|([x, y, z], convexity)| [x, y, z, convexity].map(f32::to_bits)));
    } else {
        quadwords.extend(target.quadwords());
    }
    let shape = target.collider.shape_type().with_geometry_at(own.len() as u32);
    (quadwords.into(), WorldCollider { shape, ..target.collider }, triangle.min(1))
}

pub fn swept_aabb_of(own: &Item, path: &Ray, (origin, frame): (Vec3, Quat)) -> SweptAabb4 {
    let back = frame.conjugate();
    SweptAabb4::new(
        back * (Vec3::from(own.collider.position) - origin),
        reach_of(&own.collider, frame) + 2e-4,
        back * Vec3::from(path.direction),
    )
}

/// Where a convex shape that follows `path` first touches one triangle of the target, counted from one, or with zero a
/// convex target.
pub fn cast_at_part(own: &Item, path: &Ray, target: &Item, triangle: u32) -> Option<PartHit> {
    let (quadwords, collider, part) = quadwords_with(own.quadwords(), target, triangle);
    let hit = physics::cast_at_part(&quadwords, &own.collider, path, &collider, part);
    (hit.distance < physics::HUGE).then_some(PartHit { triangle, ..hit })
}

/// The swept AABB in the frame in which the target's parts have their AABBs.
pub fn swept_aabb_for(own: &Item, path: &Ray, target: &Item) -> SweptAabb4 {
    swept_aabb_of(own, path, target.mesh().map_or((Vec3::ZERO, Quat::IDENTITY), |_| frame_of(&target.collider)))
}

/// Where a convex shape that follows `path` first touches the target, if that is within `limit`. `judge` may move or
/// drop the hit on each part.
pub fn cast(
    own: &Item,
    path: &Ray,
    target: &Item,
    limit: f32,
    judge: impl Fn(PartHit) -> Option<PartHit>,
) -> Option<PartHit> {
    let hit_on = |triangle| cast_at_part(own, path, target, triangle).and_then(&judge);
    let Some(mesh) = target.mesh() else { return hit_on(0) };
    let mut best = None;
    mesh.search(&swept_aabb_for(own, path, target), limit, |index, limit| {
        keep_nearer(&mut best, limit, hit_on(index + 1))
    });
    best
}

/// The unit normal out of a part of the target toward `own`, and their separation along it.
pub fn separation(own: &Item, target: &Item, triangle: u32) -> (Vec3, f32) {
    let (quadwords, b, part) = quadwords_with(own.quadwords(), target, triangle);
    let a = &own.collider;
    let pose = physics::relative_pose(a, &b);
    let reach = 3.0 * physics::outer_radius::<Scalar>(a) + physics::SPECULATIVE_DISTANCE;
    let shapes = physics::convex_pair_at(a, &pose, &physics::convex_of(&quadwords, &b, part, pose.position, reach));
    let [size_a, size_b] = [a, &b].map(|each| Vec3::from(each.half_extents).max_element() + each.radius);
    let guess = Vec3::from(shapes.b.center).normalize_or(Vec3::Y).into();
    let found = physics::separation_of(&quadwords, &shapes.a, &shapes.b, guess, size_a.min(size_b), physics::HUGE);
    (-(frame_of(&b).1 * Vec3::from(found.normal)), found.gap - a.radius - b.radius)
}

/// The target's nearest point, if that is within `limit`.
pub fn nearest(point: Vec3, target: &Item, limit: f32) -> Option<PartHit> {
    let on_part = |triangle| {
        let (quadwords, collider, part) = quadwords_with(&[], target, triangle);
        Some(PartHit { triangle, ..physics::nearest_on_part(&quadwords, point.into(), &collider, part) })
    };
    let Some(mesh) = target.mesh() else { return on_part(0) };
    let (origin, frame) = frame_of(&target.collider);
    let mut best = None;
    let mut nearest = limit;
    mesh.search(&(frame.conjugate() * (point - origin)), physics::widened_reach::<Scalar>(limit), |index, limit| {
        keep_nearer(&mut best, &mut nearest, on_part(index + 1));
        *limit = physics::widened_reach::<Scalar>(nearest);
    });
    best
}

/// Casts a ray at a collider, and keeps the nearer of its hit and `best`.
#[inline]
pub fn cast_ray(best: &mut RayHit, ray: &Ray, target: &Item) {
    let Item { slot, collider, .. } = target;
    let Some(mesh) = target.mesh().filter(|mesh| mesh.source.is_some()) else {
        return physics::cast_ray_at_collider(target.quadwords(), best, ray, *slot, collider, &mut { u32::MAX });
    };
    let local = physics::local_ray(ray, collider);
    let probe = SweptAabb4::new(local.origin.into(), Vec3::splat(1e-4), local.frame.z.into());
    mesh.search(&probe, physics::widened_reach::<Scalar>(best.distance), |index, limit| {
        physics::cast_ray_at_triangle(best, &local, *slot, collider.rotation, &mesh.triangle(index).corners, index + 1);
        *limit = physics::widened_reach::<Scalar>(best.distance);
    });
}
