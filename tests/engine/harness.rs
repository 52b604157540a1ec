//! Running a test on both backends.

use std::ops::{Deref, DerefMut};

use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, Body, BodyId, BodyRef, Collider, World, WorldConfig};

use crate::device;
pub use crate::scenes::{DT, config};

/// A world that must stay on its backend.
pub struct Sim {
    world: World,
    backend: Backend,
}

impl Sim {
    pub fn new(world: World, backend: Backend) -> Self {
        Self { world, backend }
    }

    pub fn cpu(config: WorldConfig) -> Self {
        Self::new(World::cpu(config).unwrap(), Backend::Cpu)
    }

    pub fn gpu(config: WorldConfig) -> Self {
        Self::new(World::with_gpu(config, device::gpu()).unwrap(), Backend::Gpu)
    }

    pub fn advance(&mut self, dt: f32, steps: u32) {
        for _ in 0..steps {
            self.world.step(dt).unwrap();
            assert_eq!(self.world.backend(), self.backend, "{:?}", self.world.fallback_reason());
        }
    }

    pub fn run(&mut self, steps: u32) {
        self.advance(DT, steps);
    }

    pub fn add(&mut self, body: Body) -> BodyId {
        self.world.add_body(body).unwrap()
    }

    pub fn get(&self, id: BodyId) -> BodyRef<'_> {
        self.world.body(id).unwrap()
    }

    pub fn hash(&mut self) -> u64 {
        self.world.state_hash().unwrap()
    }

    pub fn add_ground(&mut self) -> BodyId {
        self.add(Body::fixed().position(Vec3::NEG_Y * 0.5).collider(Collider::cuboid(Vec3::new(100.0, 0.5, 100.0))))
    }
}

impl Deref for Sim {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Sim {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

/// Runs `test` on each backend, and requires both to end in the same state.
pub fn on_both(config: WorldConfig, test: impl Fn(&mut Sim)) {
    let (mut cpu, mut gpu) = (Sim::cpu(config.clone()), Sim::gpu(config));
    test(&mut cpu);
    test(&mut gpu);
    assert_same(&mut gpu, &mut cpu);
}

#[track_caller]
pub fn assert_same(one: &mut World, other: &mut World) {
    if one.state_hash().unwrap() != other.state_hash().unwrap() {
        panic!("after step {}: {:?}", one.profile().steps, one.first_difference(other).unwrap());
    }
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_close(value: Vec3, expected: Vec3, tolerance: f32) {
    assert!(value.distance(expected) <= tolerance, "{value} is not within {tolerance} of {expected}");
}

pub fn weightless() -> WorldConfig {
    config().gravity(Vec3::ZERO)
}

pub fn cube(position: Vec3) -> Body {
    Body::dynamic().position(position).collider(Collider::cuboid(Vec3::splat(0.5)))
}

pub fn ball(position: Vec3) -> Body {
    Body::dynamic().position(position).collider(Collider::sphere(0.5))
}
