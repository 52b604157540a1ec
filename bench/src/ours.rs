//! vulkan-physics on the CPU.

use anyhow::Result;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{BodyKind, World};

use crate::scenes::{self, Layout};
use crate::worker::Engine;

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

    fn poses(&self) -> Vec<(Vec3, Quat)> {
        let dynamic = self.0.bodies().filter(|body| body.kind() == BodyKind::Dynamic);
        dynamic.map(|body| (body.position(), body.rotation())).collect()
    }
}
