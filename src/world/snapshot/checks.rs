//! Whether saved records hold values that a world could have had. A checksum only shows that bytes are as
//! they were written, by whomever.

use std::ops::RangeInclusive;

use glam::{Vec3, Vec4};

use crate::physics::{
    self, Collider, ColliderTraits, Load, MAX_COORDINATE, MAX_SPEED, MAX_SPIN, Pose, Properties, Velocity,
};
use crate::simd::{Record, Scalar, WordKind};
use crate::world::limits;

/// Whether every float is finite.
pub fn are_finite<T: Record>(records: &[T]) -> bool {
    let words = bytemuck::cast_slice::<T, u32>(records).iter().zip(T::WORDS.iter().cycle());
    words.filter(|(_, (_, kind))| *kind == WordKind::Float).all(|(word, _)| f32::from_bits(*word).is_finite())
}

pub fn are_within(values: &[f32], limit: f32) -> bool {
    values.iter().all(|value| value.abs() <= 1.001 * limit)
}

pub fn are_among(values: &[f32], range: RangeInclusive<f32>) -> bool {
    values.iter().all(|value| range.contains(value))
}

pub fn is_unit(rotation: [f32; 4]) -> bool {
    (Vec4::from(rotation).length_squared() - 1.0).abs() < 1e-3
}

pub fn is_pose(pose: &Pose) -> bool {
    are_within(&pose.position, MAX_COORDINATE) && is_unit(pose.rotation)
}

pub fn is_blank<T: Record>(record: &T) -> bool {
    bytemuck::bytes_of(record).iter().all(|byte| *byte == 0)
}

pub fn is_body(pose: &Pose, velocity: &Velocity, properties: &Properties, load: &Load) -> bool {
    let (kind, has) = (physics::kind_of::<Scalar>(pose), |status| pose.status & status != 0);
    let is_still = Vec3::from(velocity.linear).abs() + Vec3::from(velocity.angular).abs() == Vec3::ZERO;
    is_pose(pose)
        && pose.status < 2 * physics::STATUS_ASIDE
        && (has(physics::STATUS_ASLEEP) || !has(physics::STATUS_ASIDE))
        && (physics::is_awake(pose) || is_still)
        && are_within(&velocity.linear, MAX_SPEED)
        && are_within(&velocity.angular, MAX_SPIN)
        && are_within(&properties.local_center, 4.0 * limits::OFFSET)
        && (kind != physics::KIND_DYNAMIC || limits::MASS.contains(&properties.mass))
        && are_among(&properties.inertia, 0.0..=f32::MAX)
        && is_unit(properties.inertia_frame)
        && limits::GRAVITY_SCALE.contains(&properties.gravity_scale)
        && are_among(&[properties.linear_damping, properties.angular_damping], limits::DAMPING)
        && (!has(physics::STATUS_TARGETED) || (kind == physics::KIND_KINEMATIC && is_pose(&load.target)))
        && are_within([load.wrench.force, load.wrench.torque].as_flattened(), physics::MAX_LOAD)
}

pub fn is_collider(collider: &Collider, traits: &ColliderTraits, density: f32, pose: &Pose) -> bool {
    let shape = physics::shape_of::<Scalar>(collider.shape);
    let is_mesh = shape == physics::SHAPE_MESH;
    (physics::SHAPE_SPHERE..=physics::SHAPE_MESH).contains(&shape)
        && (shape >= physics::SHAPE_HULL || shape == collider.shape)
        && !(is_mesh
            && (physics::kind_of::<Scalar>(pose) == physics::KIND_DYNAMIC
                || traits.flags & physics::COLLIDER_SENSOR != 0))
        && are_within(&collider.offset, 4.0 * limits::OFFSET)
        && is_unit(collider.rotation)
        && are_among(&collider.half_extents, 0.0..=if is_mesh { MAX_COORDINATE } else { *limits::SIZE.end() })
        && are_among(&[collider.radius, traits.core], 0.0..=*limits::SIZE.end())
        && limits::FRICTION.contains(&collider.friction)
        && limits::RESTITUTION.contains(&collider.restitution)
        && limits::DENSITY.contains(&density)
}
