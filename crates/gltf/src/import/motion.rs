//! A node's motion as a body.

use vulkan_physics::glam::{DQuat, DVec3, Vec3};
use vulkan_physics::{Axes, Body};

use super::blueprint::BodyPlan;
use super::frame::{Basis, Frame};
use super::source::Source;
use crate::error::{Result, malformed};
use crate::file::physics::Motion;

/// What stands for an infinite mass that has a velocity to keep, in kilograms. It is the most that a body may have.
const INFINITE_MASS: f32 = 1e12;
/// An infinite moment is this many times the greatest finite one, up to the most that a body may have.
const INFINITE_MOMENT_RATIO: f32 = 1e7;
const INFINITE_MOMENT: f32 = 1e21;

pub fn body(source: &Source, node: usize, motion: &Motion) -> Result<BodyPlan> {
    if let Some(mass) = motion.mass.filter(|mass| *mass < 0.0) {
        return Err(malformed(format_args!("its mass is {mass}")));
    }
    let global = &source.hierarchy.nodes[node].global;
    let (frame, basis) = (Frame::of(global), Basis::of(global));
    // A mass or a moment of zero is infinite.
    let is_immovable = motion.mass == Some(0.0) && motion.inertia_diagonal.is_none_or(|moments| moments == [0.0; 3]);
    let is_dynamic = !motion.is_kinematic && !is_immovable;
    let mut body = if is_dynamic { Body::dynamic() } else { Body::kinematic() };
    body = body.enabled(!frame.is_collapsed()).gravity_scale(motion.gravity_factor.unwrap_or(1.0));
    if let Some(center) = motion.center_of_mass {
        body = body.center_of_mass((frame.stretch * DVec3::from(center)).as_vec3());
    }
    body = match motion.mass {
        Some(0.0) if !is_dynamic => body,
        Some(0.0) if motion.linear_velocity == [0.0; 3] => body.lock_axes(Axes::TRANSLATION),
        Some(0.0) => body.mass(INFINITE_MASS).gravity_scale(0.0),
        Some(mass) => body.mass(mass),
        None => body,
    };
    if let Some(moments) = motion.inertia_diagonal.filter(|_| !is_immovable) {
        body = with_inertia(body, moments.into(), motion, &frame);
    }
    Ok(BodyPlan {
        node: Some(node),
        body,
        pose: frame.pose,
        linear_velocity: basis.direction(motion.linear_velocity.into()),
        angular_velocity: basis.spin(motion.angular_velocity.into()),
        is_dynamic,
    })
}

fn with_inertia(body: Body, moments: Vec3, motion: &Motion, frame: &Frame) -> Body {
    if moments == Vec3::ZERO && motion.angular_velocity == [0.0; 3] {
        return body.lock_axes(Axes::ROTATION);
    }
    let greatest = if moments == Vec3::ZERO { motion.mass.unwrap_or(1e6) } else { moments.max_element() };
    let infinite = (INFINITE_MOMENT_RATIO * greatest).min(INFINITE_MOMENT);
    let moments = moments.map(|moment| if moment == 0.0 { infinite } else { moment });
    // In a mirror the axes are reflected, and then all reversed, which changes no moment.
    let signs = DVec3::from(std::array::from_fn(|nth| if frame.stretch.col(nth)[nth] < 0.0 { -1.0 } else { 1.0 }));
    let given = motion.inertia_orientation.map_or(DQuat::IDENTITY, DQuat::from_array);
    let axes = DQuat::from_vec4((given.xyz() * signs * signs.element_product()).extend(given.w));
    body.inertia(moments, axes.as_quat())
}
