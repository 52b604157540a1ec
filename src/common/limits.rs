//! The limits on what a user may ask for, and the checks against them.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use crate::physics::{MAX_COORDINATE, MAX_LOAD, MAX_SPEED, MAX_SPIN};
use crate::{Error, Result};

/// Metres: a radius or a half extent. Smaller shapes are lost in the rounding of their positions.
pub const SIZE: RangeInclusive<f32> = 1e-4..=1e4;
pub const OFFSET: f32 = 1e4;
/// Kilograms. The bounds keep squared impulses within a float's range.
pub const MASS: RangeInclusive<f32> = 1e-9..=1e12;
pub const DENSITY: RangeInclusive<f32> = 0.0..=1e9;
pub const FRICTION: RangeInclusive<f32> = 0.0..=1e3;
pub const RESTITUTION: RangeInclusive<f32> = 0.0..=1.0;
pub const DAMPING: RangeInclusive<f32> = 0.0..=1e6;
pub const GRAVITY: f32 = 1e6;
pub const GRAVITY_SCALE: RangeInclusive<f32> = -1e6..=1e6;
/// Seconds: the length of a step, which may also be zero.
pub const DT: RangeInclusive<f32> = 1e-6..=1.0;
pub const SUBSTEPS: RangeInclusive<u32> = 1..=64;
pub const FINE_STEPS: RangeInclusive<u32> = 1..=16;
/// The most bodies, colliders, joints or controllers in a world.
pub const SLOTS: u32 = 1 << 24;
pub const PAIRS: u32 = 1 << 29;

/// The most rays in one frame or one dispatch.
pub const RAYS: u32 = 1 << 20;
/// The most overlaps that one of a frame's queries may list, and that all of them may.
pub const LISTED_OVERLAPS: u32 = 1024;
pub const OVERLAPS: u32 = 1 << 23;
/// Their vertices fit the 128 MiB that any device allows a buffer.
pub const DEBUG_LINES: RangeInclusive<u32> = 1..=4_000_000;
/// Metres: farther than anything can be from the centre of the debug lines.
pub const DEBUG_REACH: f32 = 1e9;
/// Of all hulls and meshes together, with each copy counted.
pub const OUTLINED_TRIANGLES: u32 = 1 << 24;
/// The most edits that may wait for later steps.
pub const SCHEDULED_EDITS: u32 = 1 << 24;
/// kg m², for each principal moment that is set outright.
pub const INERTIA: RangeInclusive<f32> = 1e-18..=1e21;
/// The magnitude of each component of a hull's or a mesh's scale.
pub const SCALE: RangeInclusive<f32> = 1e-4..=1e4;
/// Seconds. Much longer, and a float would not count a move's steps evenly.
pub const MOVE_TIME: RangeInclusive<f32> = 0.0..=3600.0;
/// Metres. Farther than any two things can be apart.
pub const REACH: f32 = 1e7;
/// The magnitude of a coupling's ratio.
pub const RATIO: f32 = 1e4;
/// Hertz, or a damping ratio.
pub const SPRING: RangeInclusive<f32> = 0.0..=1e6;
/// Metres: the radius of a character or a wheel; and a step's height, a capsule's shaft or a suspension's travel.
pub const CONTROLLER_SIZE: RangeInclusive<f32> = 1e-3..=1e3;
pub const CONTROLLER_LENGTH: RangeInclusive<f32> = 0.0..=1e3;
/// The most wheels on one vehicle, which one invocation solves.
pub const WHEELS: u32 = 64;
pub const ANTI_ROLL: RangeInclusive<f32> = 0.0..=100.0;
/// The most points or triangles in a hull or a mesh.
pub const MESH_PARTS: u32 = 1 << 24;
pub const GEOMETRY_BYTES: u32 = 1 << 31;
/// The greatest capacity of one particle system. `ALL_PARTICLES` is that of all together.
pub const PARTICLES: u32 = 1 << 26;
pub const ALL_PARTICLES: u32 = 1 << 27;
pub const PARTICLE_SYSTEMS: u32 = 1 << 16;
/// The most fields in one system. This and `EMITTERS` bound a kernel's loops.
pub const FIELDS: u32 = 64;
pub const EMITTERS: u32 = 1024;
/// Seconds. Much longer, and a float would not feel a step go by.
pub const LIFETIME: RangeInclusive<f32> = 1e-6..=86_400.0;
pub const EMITTER_RATE: RangeInclusive<f32> = 0.0..=1e9;
pub const FIELD_STRENGTH: f32 = 1e12;
pub const FIELD_SIZE: RangeInclusive<f32> = 1e-3..=1e6;
pub const AIR_DENSITY: RangeInclusive<f32> = 0.0..=1e5;
/// m/s², per second, and m/s: the lift, cooling and growth of smoke.
pub const LIFT: RangeInclusive<f32> = -1e6..=1e6;
pub const COOLING: RangeInclusive<f32> = 0.0..=1e6;
pub const GROWTH: RangeInclusive<f32> = -1e4..=1e4;
/// The most systems of liquids or grains, and their greatest capacity in all.
pub const MATTER_SYSTEMS: u32 = 256;
pub const MATTER: u32 = 1 << 24;
/// Metres. One world's widest spacing may be `SPACING_RATIO` times its least, since all share one grid.
pub const SPACING: RangeInclusive<f32> = 1e-3..=100.0;
pub const SPACING_RATIO: f32 = 2.0;
/// kg/m³, Pa s and N/m.
pub const MATTER_DENSITY: RangeInclusive<f32> = 10.0..=1e5;
pub const VISCOSITY: RangeInclusive<f32> = 0.0..=1e9;
pub const SURFACE_TENSION: RangeInclusive<f32> = 0.0..=1e9;
/// The most points of a lattice that one call to fill a shape tries.
pub const LATTICE_POINTS: u32 = 1 << 26;
/// The most systems with mutual gravity, and their greatest capacity in all.
pub const GRAVITATING_SYSTEMS: u32 = 1024;
pub const STARS: u32 = 1 << 24;
pub const GRAVITY_CONSTANT: RangeInclusive<f32> = 1e-11..=1e4;
pub const SOFTENING: RangeInclusive<f32> = 0.0..=1e6;
pub const OPENING_ANGLE: RangeInclusive<f32> = 0.0..=1.0;
pub const SOFT_BODIES: u32 = 1 << 16;
/// The most vertices of one soft body, and the most nodes, triangles or tetrahedra that are made of them.
pub const SOFT_VERTICES: u32 = 1 << 21;
pub const SOFT_CELLS: u32 = 1 << 23;
/// The most records that all soft bodies have in any one table, and the most nodes.
pub const SOFT_RECORDS: u32 = 1 << 26;
pub const SOFT_NODES: u32 = 1 << 23;
/// The most triangles or tetrahedra at one vertex, which bounds kernels' loops.
pub const VALENCE: u32 = 1024;
/// Kilograms for each metre, square metre or cubic metre; and the kilograms of one node.
pub const SOFT_DENSITY: RangeInclusive<f32> = 1e-9..=1e9;
pub const NODE_MASS: RangeInclusive<f32> = 1e-12..=1e12;
/// In the unit of each stiffness, or in pascals.
pub const STIFFNESS: RangeInclusive<f32> = 0.0..=1e15;
pub const POISSON_RATIO: RangeInclusive<f32> = 0.0..=0.499;
pub const THICKNESS: RangeInclusive<f32> = 1e-4..=100.0;

#[inline]
pub fn within(field: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<f32> {
    if !range.contains(&value) {
        return Err(Error::OutOfRange { field, value, min: *range.start(), max: *range.end() });
    }
    Ok(flushed(value))
}

/// A user's number as a record holds it. Drivers flush what is nearly zero, so the state must not hold that.
pub fn flushed(value: f32) -> f32 {
    if value.abs() < crate::physics::TINY { 0.0 } else { value }
}

pub fn count(field: &'static str, value: u64, range: RangeInclusive<u32>) -> Result<u32> {
    let error = || Error::CountOutOfRange { field, value, min: (*range.start()).into(), max: (*range.end()).into() };
    u32::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(error)
}

pub fn components(field: &'static str, vector: Vec3, range: RangeInclusive<f32>) -> Result<Vec3> {
    let [x, y, z] = vector.to_array().map(|component| within(field, component, range.clone()));
    Ok(Vec3::new(x?, y?, z?))
}

pub fn vector(field: &'static str, vector: Vec3, limit: f32) -> Result<Vec3> {
    components(field, vector, -limit..=limit)
}

pub fn position(field: &'static str, position: Vec3) -> Result<Vec3> {
    vector(field, position, MAX_COORDINATE)
}

/// Checks a vector's length, with a tolerance: the engine's own clamping may overshoot by a rounding error, and
/// what it reports must be accepted.
pub fn magnitude(field: &'static str, value: Vec3, limit: f32) -> Result<Vec3> {
    let slack = limit * 1.000_01;
    if value.is_finite() && value.as_dvec3().length() <= slack.into() {
        return vector(field, value, slack);
    }
    vector(field, value, limit)?;
    Err(Error::OutOfRange { field, value: value.as_dvec3().length() as f32, min: 0.0, max: limit })
}

pub fn linear_velocity(velocity: Vec3) -> Result<Vec3> {
    magnitude("linear velocity", velocity, MAX_SPEED)
}

pub fn angular_velocity(velocity: Vec3) -> Result<Vec3> {
    magnitude("angular velocity", velocity, MAX_SPIN)
}

pub fn load(field: &'static str, load: Vec3) -> Result<Vec3> {
    vector(field, load, MAX_LOAD)
}

/// Normalises a quaternion, unless it is as near to unit length as floats can be.
pub fn rotation(field: &'static str, rotation: Quat) -> Result<Quat> {
    let length = rotation.as_dquat().length();
    within(field, length as f32, 1e-3..=1e3)?;
    let scale = if (length - 1.0).abs() < 5e-7 { 1.0 } else { length };
    let unit = rotation.to_array().map(|component| (f64::from(component) / scale) as f32);
    Ok(Quat::from_array(crate::physics::flush_to_zero4::<crate::simd::Scalar>(unit, crate::physics::TINY)))
}

/// Normalises a vector.
pub fn direction(field: &'static str, vector: Vec3) -> Result<Vec3> {
    within(field, vector.as_dvec3().length() as f32, 1e-12..=1e12)?;
    components(field, vector.as_dvec3().normalize().as_vec3(), -1.0..=1.0)
}

/// Checks a step's length. `None` for a step of no length.
pub fn dt(dt: f32) -> Result<Option<f32>> {
    (dt != 0.0).then(|| within("dt", dt, DT)).transpose()
}
