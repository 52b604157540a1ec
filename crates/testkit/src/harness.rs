//! Running a test on both backends.

use std::ops::{Deref, DerefMut};

use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, Body, BodyId, BodyRef, Collider, Result, World, WorldConfig};

use crate::device;
pub use scenes::{DT, config};

/// A world that asserts its backend after every step, and when it is dropped. A fallback changes no result, so
/// without that a test of the GPU could pass on the CPU.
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

    /// For a test that takes a software driver minutes. It is on the CPU, unless `LONG_CASES_ON_GPU` is set.
    pub fn long(config: WorldConfig) -> Self {
        if std::env::var_os("LONG_CASES_ON_GPU").is_some() { Self::gpu(config) } else { Self::cpu(config) }
    }

    /// A world on a GPU whose buffers start with no room for contacts.
    pub fn cramped_gpu(config: WorldConfig) -> Self {
        Self::new(World::with_gpu(config, device::cramped_gpu()).unwrap(), Backend::Gpu)
    }

    #[track_caller]
    pub fn assert_backend(&self) {
        assert_eq!(self.world.backend(), self.backend, "{:?}", self.world.fallback_reason());
    }

    /// Has a world with a GPU take its next steps on `backend`.
    pub fn move_to(&mut self, backend: Backend) {
        self.world.set_gpu_enabled(backend == Backend::Gpu).unwrap();
        self.backend = backend;
    }

    #[track_caller]
    pub fn step(&mut self, dt: f32) -> Result<()> {
        let result = self.world.step(dt);
        self.assert_backend();
        result
    }

    #[track_caller]
    pub fn step_many(&mut self, dt: f32, count: u32) -> Result<()> {
        let result = self.world.step_many(dt, count);
        self.assert_backend();
        result
    }

    /// Takes steps of `dt` seconds, one at a time.
    #[track_caller]
    pub fn advance(&mut self, dt: f32, steps: u32) {
        for _ in 0..steps {
            self.step(dt).unwrap();
        }
    }

    /// Takes steps of [`DT`], one at a time.
    #[track_caller]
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

impl Drop for Sim {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.assert_backend();
        }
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
    let mut cpu = Sim::cpu(config.clone());
    test(&mut cpu);
    device::with_own_gpu(|device| {
        let mut gpu = Sim::new(World::with_gpu(config, device).unwrap(), Backend::Gpu);
        test(&mut gpu);
        assert_same(&mut gpu, &mut cpu);
    });
}

#[track_caller]
pub fn assert_same(one: &mut World, other: &mut World) {
    if one.state_hash().unwrap() != other.state_hash().unwrap() {
        panic!("after step {}: {:?}", one.profile().steps, one.first_difference(other).unwrap());
    }
    // The getters show a copy, which is brought up to date only where steps have changed it.
    let shown = |body: BodyRef| {
        (body.position(), body.rotation(), body.linear_velocity(), body.angular_velocity(), body.is_sleeping())
    };
    assert!(one.bodies().map(shown).eq(other.bodies().map(shown)));
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_close(value: Vec3, expected: Vec3, tolerance: f32) {
    assert!(value.distance(expected) <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// Requires an error whose message begins with `start`.
#[track_caller]
pub fn assert_names<T: std::fmt::Debug>(result: Result<T>, start: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.starts_with(start), "{message}");
}

pub fn remove_all_bodies(world: &mut World) {
    for id in world.bodies().map(|body| body.id()).collect::<Vec<_>>() {
        world.remove_body(id).unwrap();
    }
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
