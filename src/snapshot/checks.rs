//! Whether saved records hold values that a world could have had. A checksum only shows that bytes are as
//! they were written, by whomever.

use glam::{Vec3, Vec4};

use crate::JointKind;
use crate::common::{Slots, limits};
use crate::physics::{
    self, BodyType, Collider, ColliderFilter, ColliderFlags, ColliderMaterial, JointFrames, JointSettings, Load,
    MAX_COORDINATE, MAX_SPEED, MAX_SPIN, Pose, Properties, Scene, ShapeType, Status, Target, Velocity, Wrench,
};
use crate::rigid::{self, Material};
use crate::state::sections::{are_among, are_within};

pub fn is_unit(rotation: [f32; 4]) -> bool {
    (Vec4::from(rotation).length_squared() - 1.0).abs() < 1e-3
}

pub fn is_pose(pose: &Pose) -> bool {
    are_within(&pose.position, MAX_COORDINATE) && is_unit(pose.rotation)
}

pub fn is_body(pose: &Pose, velocity: &Velocity, properties: &Properties, load: &Load) -> bool {
    let kind = pose.body_type();
    let has = |status| pose.status().contains(status);
    // Every field is named, so that a new one fails to compile until it is checked.
    let Properties {
        local_center,
        mass,
        inertia,
        gravity_scale,
        inertia_frame,
        linear_damping,
        angular_damping,
        locks: _,
        first_joint: _,
    } = *properties;
    let Target { position, seconds, rotation } = load.target;
    let is_still = Vec3::from(velocity.linear).abs() + Vec3::from(velocity.angular).abs() == Vec3::ZERO;
    is_pose(pose)
        && Status::try_from_word(pose.status).is_some()
        && (has(Status::ASLEEP) || !has(Status::ASIDE))
        && (has(Status::ASIDE) || !has(Status::DISABLED))
        && !has(Status::BUOYED)
        && !has(Status::SINKS)
        && !has(Status::CUSHIONED)
        && (!has(Status::REWEIGHED) || physics::is_awake_dynamic(pose) || has(Status::FRESH))
        && (physics::is_awake(pose) || is_still || (has(Status::DISABLED) && kind != BodyType::Fixed))
        && are_within(&velocity.linear, MAX_SPEED)
        && are_within(&velocity.angular, MAX_SPIN)
        && are_within(&local_center, 4.0 * limits::OFFSET)
        && (kind != BodyType::Dynamic || limits::MASS.contains(&mass))
        && are_among(&inertia, 0.0..=f32::MAX)
        && is_unit(inertia_frame)
        && limits::GRAVITY_SCALE.contains(&gravity_scale)
        && are_among(&[linear_damping, angular_damping], limits::DAMPING)
        && (!has(Status::TARGETED) || (kind == BodyType::Kinematic && is_pose(&Pose { position, status: 0, rotation })))
        && limits::MOVE_TIME.contains(&seconds)
        && are_within([load.wrench.force, load.wrench.torque].as_flattened(), physics::MAX_LOAD)
}

pub fn is_constant_load(pose: &Pose, load: &Wrench) -> bool {
    let checked = rigid::constant_load(load.force.into(), load.torque.into());
    checked.is_ok_and(|load| load.is_some() == pose.status().contains(Status::PROPELLED))
}

/// Whether a description could have made a material and its flags. A scaled copy is checked with the geometry.
pub fn is_material(collider: &Collider, filter: &ColliderFilter, material: &ColliderMaterial) -> bool {
    let flags = filter.flags();
    let Ok((made, made_flags)) = Material::of_record(material, flags).checked() else { return false };

    bytemuck::bytes_of(&ColliderMaterial { scale: material.scale, source: material.source, ..made })
        == bytemuck::bytes_of(material)
        && made_flags == flags - (ColliderFlags::SENSOR | ColliderFlags::REPORTS)
        && (flags.contains(ColliderFlags::SENSOR) || !flags.contains(ColliderFlags::WATER))
        && if material.source == 0 { material.scale == [0.0; 3] } else { collider.geometry_start().is_some() }
}

/// Whether a collider has the sizes of its own shape, and none of another's.
fn has_own_sizes(collider: &Collider) -> bool {
    let is_size = |size: f32| size >= physics::TINY;
    let [x, y, z] = collider.half_extents;
    match collider.shape_type() {
        ShapeType::Sphere => is_size(collider.radius) && [x, y, z] == [0.0; 3],
        ShapeType::Capsule => is_size(collider.radius) && [x, z] == [0.0; 2],
        ShapeType::Cuboid => collider.radius == 0.0 && [x, y, z].into_iter().all(is_size),
        ShapeType::Cylinder => collider.radius == 0.0 && x == z && is_size(x) && is_size(y),
        _ => collider.radius == 0.0,
    }
}

/// Whether only a six-axis joint has impulses on its axes. The backends treat any others differently.
pub fn are_axes_idle(scene: &Scene) -> bool {
    scene.fitting_states.iter().zip(&scene.joint_settings).all(|(state, settings)| {
        let has_axes = settings.kind == JointKind::SixAxis as u32;
        state
            .axes
            .iter()
            .all(|axis| axis.unused == 0.0 && (has_axes || [axis.drive, axis.lower, axis.upper] == [0.0; 3]))
    })
}

pub fn is_collider(collider: &Collider, filter: &ColliderFilter, density: f32, pose: &Pose) -> bool {
    let shape = collider.shape_type();
    let is_mesh = shape == ShapeType::Mesh;
    shape != ShapeType::None
        && (shape >= ShapeType::Hull || shape.word() == collider.shape)
        && ColliderFlags::try_from_word(filter.flags).is_some()
        && !(is_mesh && (pose.body_type() == BodyType::Dynamic || filter.flags().contains(ColliderFlags::SENSOR)))
        && are_within(&collider.offset, 4.0 * limits::OFFSET)
        && is_unit(collider.rotation)
        && has_own_sizes(collider)
        && are_among(&collider.half_extents, 0.0..=if is_mesh { MAX_COORDINATE } else { *limits::SIZE.end() })
        && are_among(&[collider.radius, filter.core_radius], 0.0..=*limits::SIZE.end())
        && limits::FRICTION.contains(&collider.friction)
        && limits::RESTITUTION.contains(&collider.restitution)
        && limits::DENSITY.contains(&density)
}

pub fn is_joint(frames: &JointFrames, settings: &JointSettings) -> bool {
    is_unit(frames.rotation_a)
        && is_unit(frames.rotation_b)
        && are_within([frames.anchor_a, frames.anchor_b].as_flattened(), 4.0 * MAX_COORDINATE)
        && are_within(&[settings.rest], 20.0 * MAX_COORDINATE)
}

/// Whether each joint is in the lists of just its two bodies.
pub fn are_joints_linked(scene: &Scene, slots: &Slots) -> bool {
    let mut links_left = 2 * slots.live();
    for (body, properties) in (0..).zip(&scene.body_properties) {
        let mut link = properties.first_joint;
        while let Some(slot) = link.checked_sub(1) {
            let frames = slots.occupant(slot).map(|_| &scene.joint_frames[slot as usize]);
            if links_left == 0 || !frames.is_some_and(|frames| frames.body_a == body || frames.body_b == body) {
                return false;
            }
            link = scene.joint_after(slot, body);
            links_left -= 1;
        }
    }
    links_left == 0
}
