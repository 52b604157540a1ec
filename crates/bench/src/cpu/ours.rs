//! vulkan-physics on the CPU.

use anyhow::Result;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{BodyKind, Ray, World};

use super::worker::{Engine, RAY_LENGTH};
use scenes::{Layout, actors};

pub struct Ours {
    pub world: World,
    has_actors: bool,
}

impl Engine for Ours {
    fn new(layout: &Layout) -> Result<Self> {
        let mut world = World::cpu(scenes::config())?;
        layout.add_to(&mut world)?;
        Ok(Self { world, has_actors: layout.has_actors() })
    }

    fn step(&mut self) -> Result<()> {
        if self.has_actors {
            let step = self.world.next_step();
            actors::direct(&mut self.world, step..step + 1)?;
        }
        Ok(self.world.step(scenes::DT)?)
    }

    fn cast(&self, rays: &[[Vec3; 2]]) -> Result<usize> {
        let hits = |[origin, direction]: &[Vec3; 2]| {
            Ok(usize::from(
                std::hint::black_box(self.world.cast_ray(Ray::new(*origin, *direction).max_distance(RAY_LENGTH))?)
                    .is_some(),
            ))
        };
        rays.iter().map(hits).sum()
    }

    fn poses(&self) -> Vec<(Vec3, Quat)> {
        let dynamic = self.world.bodies().filter(|body| body.kind() == BodyKind::Dynamic);
        dynamic.map(|body| (body.position(), body.rotation())).collect()
    }
}
