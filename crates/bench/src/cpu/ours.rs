//! vulkan-physics on the CPU.

use anyhow::Result;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{BodyKind, Ray, World};

use super::worker::{Engine, RAY_LENGTH};
use scenes::Layout;

pub struct Ours(pub World);

impl Engine for Ours {
    fn new(layout: &Layout) -> Result<Self> {
        let mut world = World::cpu(scenes::config())?;
        layout.add_to(&mut world)?;
        Ok(Self(world))
    }

    fn step(&mut self) -> Result<()> {
        Ok(self.0.step(scenes::DT)?)
    }

    fn cast(&self, rays: &[[Vec3; 2]]) -> Result<usize> {
        let hits = |[origin, direction]: &[Vec3; 2]| {
            Ok(usize::from(
                std::hint::black_box(self.0.cast_ray(Ray::new(*origin, *direction).max_distance(RAY_LENGTH))?)
                    .is_some(),
            ))
        };
        rays.iter().map(hits).sum()
    }

    fn poses(&self) -> Vec<(Vec3, Quat)> {
        let dynamic = self.0.bodies().filter(|body| body.kind() == BodyKind::Dynamic);
        dynamic.map(|body| (body.position(), body.rotation())).collect()
    }
}
