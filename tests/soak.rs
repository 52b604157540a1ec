//! Memory stays flat while bodies, joints and particles come and go. `SOAK_STEPS` sets the length of the runs.

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use testkit::device;
use viewer::renderer::{Context, Setup};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{
    Backend, Body, Collider, Emitter, GpuConfig, Joint, Particle, ParticleSystem, Ray, World, WorldConfig,
};

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: it only counts what the system's allocator does.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Adds and removes things at every step. Returns the peaks of host and device memory in the run's second quarter and
/// in its last.
fn churn(mut world: World, backend: Backend, steps: u32, device_bytes: impl Fn() -> u64) -> [[u64; 2]; 2] {
    world.add_body(Body::fixed().collider(Collider::cuboid(Vec3::new(50.0, 0.1, 50.0)).events(true))).unwrap();
    let mut bodies = VecDeque::new();
    let mut systems = VecDeque::new();
    let mut peaks = [[0; 2]; 4];
    for step in 0..steps {
        let size = 0.3 + step as f32 * 1e-7;
        let shapes = [
            Collider::sphere(size),
            Collider::cuboid(Vec3::splat(size)),
            Collider::convex_hull(&[Vec3::ZERO, Vec3::X * size, Vec3::Y, Vec3::Z]),
        ];
        let body = Body::dynamic().position(Vec3::new((step % 5) as f32, 0.5, (step % 8) as f32));
        let id = world.add_body(body.collider(shapes[step as usize % 3].clone().sensor(step % 10 == 0))).unwrap();
        if let Some(other) = bodies.back().filter(|_| step % 2 == 0) {
            world.add_joint(Joint::distance(*other, id, Vec3::ZERO, Vec3::X).break_force(3e3)).unwrap();
        }
        bodies.push_back(id);
        if step % 4 == 0 {
            let emitter = Emitter::new(Particle::new(Vec3::Y).lifetime(0.1), 600.0).attached_to(id);
            systems.push_back(
                world
                    .add_particle_system(
                        ParticleSystem::new(100 + step % 3 * 400).emitter(emitter).collide_with_bodies(true),
                    )
                    .unwrap(),
            );
        }
        for id in bodies.drain(..bodies.len().saturating_sub(40)) {
            world.remove_body(id).unwrap();
        }
        for id in systems.drain(..systems.len().saturating_sub(3)) {
            world.remove_particle_system(id).unwrap();
        }
        world.step(1.0 / 60.0).unwrap();
        world.cast_ray(Ray::new(Vec3::Y * 9.0, Vec3::NEG_Y)).unwrap();
        world.drain_events();
        assert_eq!(world.backend(), backend);
        let [host, device] = &mut peaks[(4 * step / steps) as usize];
        *host = (LIVE_BYTES.load(Relaxed) as u64).max(*host);
        *device = device_bytes().max(*device);
    }
    [peaks[1], peaks[3]]
}

/// This test has a program to itself, since the allocator counts every thread's bytes.
#[test]
fn memory_stays_flat() {
    let steps = |usual| std::env::var("SOAK_STEPS").map_or(usual, |steps| steps.parse().unwrap());
    let on_cpu = churn(World::cpu(WorldConfig::default()).unwrap(), Backend::Cpu, steps(20_000), || 0);
    device::fail_on_validation_messages();
    let context = Context::new(Setup { display: None, validation: true }).unwrap();
    // SAFETY: the world is dropped first.
    let world = World::with_gpu(WorldConfig::default(), unsafe { context.physics(GpuConfig::default()) }.unwrap());
    let on_gpu = churn(world.unwrap(), Backend::Gpu, steps(800), || {
        context.allocator.lock().unwrap().generate_report().total_allocated_bytes
    });
    println!("host and device bytes, early and late: {on_cpu:?} on the CPU, {on_gpu:?} on the GPU");
    for [early, late] in [on_cpu, on_gpu] {
        assert!(early.iter().zip(late).all(|(early, late)| late <= early + early / 20), "{early:?}, then {late:?}");
    }
}
