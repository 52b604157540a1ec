//! Rapier at its defaults, less sleeping. Its collision detection also judges both engines' overlaps.

use anyhow::Result;
use rapier3d::math::{Pose, Rotation, Vector};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use vulkan_physics::glam::{Quat, Vec3};

use crate::scenes::{Item, Layout, Solid};
use crate::worker::Engine;

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

fn insert(world: &mut PhysicsWorld, blank: RigidBodyBuilder, item: &Item) -> RigidBodyHandle {
    let collider = match item.solid {
        Solid::Sphere(radius) => ColliderBuilder::ball(radius),
        Solid::Cuboid(Vec3 { x, y, z }) => ColliderBuilder::cuboid(x, y, z),
    };
    let collider = item.mass.into_iter().fold(collider.density(1000.0).friction(0.5), ColliderBuilder::mass);
    let pose = Pose::from_parts(Vector::from(item.position.to_array()), Rotation::from_array(item.rotation.to_array()));
    world.insert(blank.pose(pose).linvel(Vector::from(item.velocity.to_array())).can_sleep(false), collider).0
}

impl Engine for Rapier {
    fn new(layout: &Layout) -> Result<Self> {
        let mut world = PhysicsWorld::new();
        layout.fixed.iter().for_each(|item| _ = insert(&mut world, RigidBodyBuilder::fixed(), item));
        let bodies = layout.dynamic.iter().map(|item| insert(&mut world, RigidBodyBuilder::dynamic(), item)).collect();
        Ok(Self { world, bodies })
    }

    fn step(&mut self) -> Result<()> {
        self.world.step();
        Ok(())
    }

    fn poses(&self) -> Vec<(Vec3, Quat)> {
        let poses = self.bodies.iter().map(|handle| self.world.bodies[*handle].position());
        poses.map(|pose| (pose.translation.to_array().into(), Quat::from_array(pose.rotation.to_array()))).collect()
    }
}

/// The depth of every pair that overlaps in this layout, least first.
pub fn overlaps(layout: &Layout) -> Result<Vec<f32>> {
    let mut world = Rapier::new(layout)?.world;
    world.detect_collisions(&(), &());
    let deepest = world.narrow_phase.contact_pairs().filter_map(|pair| pair.find_deepest_contact());
    let mut depths: Vec<f32> = deepest.map(|(_, point)| -point.dist).filter(|depth| *depth > 0.0).collect();
    depths.sort_by(f32::total_cmp);
    Ok(depths)
}
