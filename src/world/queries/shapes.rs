//! Queries with a shape or a point, against one collider.

use std::borrow::Cow;

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::search::{Beam, Probe, Quad, Tree, padded};
use super::survey::{Item, reach_of};
use crate::physics::{self, Course, Placed, Ray};
use crate::simd::Scalar;
use crate::state::Row;

pub struct Found {
    pub distance: f32,
    pub point: Vec3,
    pub normal: Vec3,
    /// Counted from one, or zero.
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

fn frame_of(placed: &Placed) -> (Vec3, Quat) {
    (placed.position.into(), Quat::from_array(placed.rotation))
}

/// The shared functions read one buffer of geometry. Returns it, with the target and triangle that it has.
fn rows_of_both<'a>(own: &'a Item, target: &'a Item, triangle: u32) -> (Cow<'a, [Row]>, Placed, u32) {
    if own.geometry.is_none() || target.geometry.is_none() {
        return (if own.geometry.is_none() { target } else { own }.rows().into(), target.placed, triangle);
    }
    let header = physics::MESH_HEADER_ROWS as usize;
    let parts = match triangle as usize {
        0 => [own.rows(), target.rows(), &[]],
        number => [own.rows(), &target.rows()[..header], &target.rows()[header + 3 * (number - 1)..][..3]],
    };
    let shape = (own.rows().len() as u32) << physics::SHAPE_BITS | target.placed.shape;
    (parts.concat().into(), Placed { shape, ..target.placed }, triangle.min(1))
}

/// The distances from where `beam` enters a box to beyond it.
fn stretch_through(own: &Item, beam: &Beam, corners: [Vec3; 2]) -> [f32; 2] {
    let entry = beam.distances(&Quad::of(corners)).x;
    [entry, entry + corners[0].distance(corners[1]) + 4.0 * physics::outer_radius::<Scalar>(&own.placed)]
}

/// The distances between which `own` is near a triangle's plane: far closer than its box, if it is large.
fn stretch_near_plane(own: &Item, path: &Ray, target: &Item, corners: &physics::Axes) -> [f32; 2] {
    let (origin, frame) = frame_of(&target.placed);
    let normal = frame * Vec3::from(physics::needle_normal::<Scalar>(corners));
    let from_corner = Vec3::from(own.placed.position) - origin - frame * Vec3::from(corners.x);
    let (height, rate) = (normal.dot(from_corner), normal.dot(path.direction.into()));
    let clearance = 1.5 * physics::outer_radius::<Scalar>(&own.placed) + 1e-5 * from_corner.length();
    if rate.abs() < 1e-3 {
        return [0.0, f32::INFINITY];
    }
    [-clearance, clearance].map(|side| side / rate.abs() - height / rate)
}

/// Sweeps `own` between two distances along its path.
fn sweep_into(own: &Item, path: &Ray, target: &Item, triangle: u32, [entry, exit]: [f32; 2]) -> Option<Found> {
    let length = Some(exit.min(path.reach) - entry).filter(|length| *length >= 0.0)?;
    let direction = Vec3::from(path.direction);
    let start = Placed { position: (Vec3::from(own.placed.position) + direction * entry).into(), ..own.placed };
    let course = Course { travel: (direction * length).into(), ..Zeroable::zeroed() };
    let (rows, placed, part) = rows_of_both(own, target, triangle);
    let meeting = physics::first_meeting(&rows, &start, &course, &placed, &Zeroable::zeroed(), part, 0.0);
    (meeting.outcome == physics::MEETING_HIT).then(|| Found {
        distance: entry + meeting.time * length,
        point: Vec3::from(start.position) + direction * (meeting.time * length) + Vec3::from(meeting.offset),
        normal: -Vec3::from(meeting.normal),
        triangle,
    })
}

pub fn beam_of(own: &Item, path: &Ray, (origin, frame): (Vec3, Quat)) -> Beam {
    let back = frame.conjugate();
    Beam::new(
        back * (Vec3::from(own.placed.position) - origin),
        reach_of(&own.placed, frame) + 2e-4,
        back * Vec3::from(path.direction),
    )
}

/// Where a convex shape that follows `path` first touches the target, if that is within `limit`.
pub fn cast(own: &Item, path: &Ray, target: &Item, limit: f32) -> Option<Found> {
    let Some(mesh) = target.mesh() else {
        let beam = beam_of(own, path, (Vec3::ZERO, Quat::IDENTITY));
        return sweep_into(own, path, target, 0, stretch_through(own, &beam, target.corners()));
    };
    let (beam, mut best) = (beam_of(own, path, frame_of(&target.placed)), None);
    mesh.search(&beam, limit, |index, limit| {
        let corners = physics::triangle_of(&mesh.rows, mesh.shape, index).corners;
        let [a, b, c] = [corners.x, corners.y, corners.z].map(Vec3::from);
        let [entry, exit] = stretch_through(own, &beam, padded([a.min(b).min(c), a.max(b).max(c)]));
        let [near, far] = stretch_near_plane(own, path, target, &corners);
        keep_nearer(&mut best, limit, sweep_into(own, path, target, index + 1, [entry.max(near), exit.min(far)]));
    });
    best
}

/// The target's nearest point, if that is within `limit`.
pub fn nearest(point: Vec3, target: &Item, limit: f32) -> Option<Found> {
    let (origin, frame) = frame_of(&target.placed);
    let local = frame.conjugate() * (point - origin);
    let found = |[x, y, z, distance]: [f32; 4], triangle| {
        let (inward, distance) = ((frame * Vec3::new(x, y, z)).normalize_or(Vec3::NEG_Y), distance.max(0.0));
        Some(Found { distance, point: point + inward * distance, normal: -inward, triangle })
    };
    if let Some(mesh) = target.mesh() {
        let mut best = None;
        mesh.search(&local, limit, |index, limit| {
            keep_nearer(
                &mut best,
                limit,
                found(physics::nearest_part(&mesh.rows, &target.placed, index, local.into()), index + 1),
            );
        });
        return best;
    }
    let by_planes = physics::nearest_part(target.rows(), &target.placed, 0, local.into());
    let Some(hull) = target.geometry.as_ref().filter(|_| by_planes[3] > 0.0) else { return found(by_planes, 0) };
    let toward = hull.triangles.iter().map(|corners| {
        let [x, y, z] = corners.map(|corner| (corner - local).to_array());
        Vec3::from(physics::from_axes::<Scalar>(
            &physics::Axes { x, y, z },
            physics::triangle_weights(&physics::Axes { x, y, z }),
        ))
    });
    let toward = toward.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    found(toward.normalize_or(Vec3::from_slice(&by_planes)).extend(toward.length()).into(), 0)
}
