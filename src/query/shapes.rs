//! Queries with a shape or a point, against one collider.

use std::borrow::Cow;

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::item::{Item, reach_of};
use super::search::{Bvh4Node, Probe, SweptAabb4, Tree, padded};
use crate::physics::Quadword;
use crate::physics::{self, Ray, ToiOutcome, Trajectory, WorldCollider};
use crate::simd::Scalar;

pub struct Found {
    pub distance: f32,
    pub point: Vec3,
    pub normal: Vec3,
    /// The mesh's triangle, counted from one; zero for a convex collider.
    pub triangle: u32,
}

fn keep_nearer(best: &mut Option<Found>, limit: &mut f32, found: Option<Found>) {
    let order = |found: &Found| (found.distance, found.triangle);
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

/// The shared functions read one geometry buffer. Returns one with both shapes, and the target and triangle as that
/// buffer numbers them.
fn quadwords_of_both<'a>(own: &'a Item, target: &'a Item, triangle: u32) -> (Cow<'a, [Quadword]>, WorldCollider, u32) {
    if own.geometry.is_none() || target.geometry.is_none() {
        return (if own.geometry.is_none() { target } else { own }.quadwords().into(), target.collider, triangle);
    }
    let header = physics::MESH_HEADER_QUADWORDS as usize;
    let parts = match triangle as usize {
        0 => [own.quadwords(), target.quadwords(), &[]],
        number => {
            [own.quadwords(), &target.quadwords()[..header], &target.quadwords()[header + 3 * (number - 1)..][..3]]
        }
    };
    let shape = (own.quadwords().len() as u32) << physics::SHAPE_BITS | target.collider.shape;
    (parts.concat().into(), WorldCollider { shape, ..target.collider }, triangle.min(1))
}

/// The distances from where `swept` enters an AABB to beyond it.
fn interval_in_aabb(own: &Item, swept: &SweptAabb4, corners: [Vec3; 2]) -> [f32; 2] {
    let entry = swept.distances(&Bvh4Node::of(corners)).x;
    [entry, entry + corners[0].distance(corners[1]) + 4.0 * physics::outer_radius::<Scalar>(&own.collider)]
}

/// The distances between which `own` is near a triangle's plane: for a large triangle, a far tighter interval than
/// its AABB gives.
fn interval_near_plane(own: &Item, path: &Ray, target: &Item, corners: &physics::Axes) -> [f32; 2] {
    let (origin, frame) = frame_of(&target.collider);
    let normal = frame * Vec3::from(physics::sliver_normal::<Scalar>(corners));
    let from_corner = Vec3::from(own.collider.position) - origin - frame * Vec3::from(corners.x);
    let height = normal.dot(from_corner);
    let rate = normal.dot(path.direction.into());
    let clearance = 1.5 * physics::outer_radius::<Scalar>(&own.collider) + 1e-5 * from_corner.length();
    if rate.abs() < 1e-3 {
        return [0.0, f32::INFINITY];
    }
    [-clearance, clearance].map(|side| side / rate.abs() - height / rate)
}

/// The time of impact of `own` with the target, between two distances along its path.
fn sweep_into(own: &Item, path: &Ray, target: &Item, triangle: u32, [entry, exit]: [f32; 2]) -> Option<Found> {
    let length = Some(exit.min(path.reach) - entry).filter(|length| *length >= 0.0)?;
    let direction = Vec3::from(path.direction);
    let start =
        WorldCollider { position: (Vec3::from(own.collider.position) + direction * entry).into(), ..own.collider };
    let trajectory = Trajectory { travel: (direction * length).into(), ..Zeroable::zeroed() };
    let (quadwords, collider, part) = quadwords_of_both(own, target, triangle);
    let impact = physics::time_of_impact(
        &quadwords,
        &start,
        &trajectory,
        &collider,
        &Zeroable::zeroed(),
        part,
        0.0,
        physics::ToiPurpose::Foreseen.word(),
    );
    (impact.outcome() == ToiOutcome::Hit).then(|| Found {
        distance: entry + impact.time * length,
        point: Vec3::from(start.position) + direction * (impact.time * length) + Vec3::from(impact.offset),
        normal: -Vec3::from(impact.normal),
        triangle,
    })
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
/// convex target. `swept` is its `swept_aabb_for` that target.
pub fn cast_at_part(own: &Item, path: &Ray, swept: &SweptAabb4, target: &Item, triangle: u32) -> Option<Found> {
    let Some(mesh) = target.mesh() else {
        return sweep_into(own, path, target, 0, interval_in_aabb(own, swept, target.corners()));
    };
    let corners = physics::triangle_of(&mesh.quadwords, mesh.shape.word(), triangle - 1).corners;
    let [a, b, c] = [corners.x, corners.y, corners.z].map(Vec3::from);
    let [entry, exit] = interval_in_aabb(own, swept, padded([a.min(b).min(c), a.max(b).max(c)]));
    let [near, far] = interval_near_plane(own, path, target, &corners);
    sweep_into(own, path, target, triangle, [entry.max(near), exit.min(far)])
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
    judge: impl Fn(Found) -> Option<Found>,
) -> Option<Found> {
    let swept = swept_aabb_for(own, path, target);
    let hit_on = |triangle| cast_at_part(own, path, &swept, target, triangle).and_then(&judge);
    let Some(mesh) = target.mesh() else { return hit_on(0) };
    let mut best = None;
    mesh.search(&swept, limit, |index, limit| keep_nearer(&mut best, limit, hit_on(index + 1)));
    best
}

/// The unit normal out of a part of the target toward `own`, and their separation along it.
pub fn separation(own: &Item, target: &Item, triangle: u32) -> (Vec3, f32) {
    let (quadwords, b, part) = quadwords_of_both(own, target, triangle);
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
pub fn nearest(point: Vec3, target: &Item, limit: f32) -> Option<Found> {
    let (origin, frame) = frame_of(&target.collider);
    let local = frame.conjugate() * (point - origin);
    let found = |[x, y, z, distance]: [f32; 4], triangle| {
        let inward = (frame * Vec3::new(x, y, z)).normalize_or(Vec3::NEG_Y);
        let distance = distance.max(0.0);
        Some(Found { distance, point: point + inward * distance, normal: -inward, triangle })
    };
    if let Some(mesh) = target.mesh() {
        let mut best = None;
        mesh.search(&local, limit, |index, limit| {
            keep_nearer(
                &mut best,
                limit,
                found(physics::nearest_part(&mesh.quadwords, &target.collider, index, local.into()), index + 1),
            );
        });
        return best;
    }
    let by_planes = physics::nearest_part(target.quadwords(), &target.collider, 0, local.into());
    let Some(hull) = target.geometry.as_ref().filter(|_| by_planes[3] > 0.0) else { return found(by_planes, 0) };
    let toward = hull.triangles.iter().map(|corners| {
        let [x, y, z] = corners.map(|corner| (corner - local).to_array());
        Vec3::from(physics::from_axes::<Scalar>(
            &physics::Axes { x, y, z },
            physics::triangle_barycentrics(&physics::Axes { x, y, z }),
        ))
    });
    let toward = toward.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    found(toward.normalize_or(Vec3::from_slice(&by_planes)).extend(toward.length()).into(), 0)
}
