//! Picking a body with the mouse, and dragging it by a spring.

use anyhow::Result;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, BodyId, BodyKind, Hit, Joint, Ray, World};

/// A spring from a picked point to a target: a kinematic body that follows the cursor at the distance at which
/// the point was picked.
pub struct MouseJoint {
    target: BodyId,
    distance: f32,
}

/// The first dynamic body along a ray, looking through a few walls, or else the first of those. The bodies must have
/// been read back.
pub fn pick(world: &World, eye: Vec3, aim: Vec3) -> Result<Option<Hit>> {
    let mut ray = Ray::new(eye, aim);
    let mut first = None;
    for _ in 0..4 {
        let Some(hit) = world.cast_ray(ray)? else { break };
        if world.body(hit.body)?.kind() == BodyKind::Dynamic {
            return Ok(Some(hit));
        }
        first = first.or(Some(hit));
        ray = Ray::new(hit.point, aim).exclude(hit.body);
    }
    Ok(first)
}

impl MouseJoint {
    /// Takes hold of what was hit, if that is dynamic.
    pub fn hold(world: &mut World, eye: Vec3, hit: Hit) -> Result<Option<Self>> {
        if world.body(hit.body)?.kind() != BodyKind::Dynamic {
            return Ok(None);
        }
        let target = world.add_body(Body::kinematic().position(hit.point))?;
        world.add_joint(Joint::distance(target, hit.body, hit.point, hit.point).spring(4.0, 1.0))?;
        Ok(Some(Self { target, distance: hit.point.distance(eye) }))
    }

    pub fn follow(&self, world: &mut World, eye: Vec3, aim: Vec3) -> Result<()> {
        Ok(world.body_mut(self.target)?.move_to(eye + aim * self.distance, Quat::IDENTITY)?)
    }

    pub fn release(self, world: &mut World) -> Result<()> {
        Ok(world.remove_body(self.target)?)
    }
}
