//! Memory stays flat while bodies, joints and particles come and go, and falls when most have gone. `SOAK_STEPS` sets
//! the length of the runs.

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use testkit::device;
use viewer::renderer::{Context, Setup};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{
    Backend, Body, Collider, Emitter, GpuConfig, Joint, Particle, ParticleSystem, Ray, Snapshot, World, WorldConfig,
};

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);
static PEAK_BYTES: AtomicUsize = AtomicUsize::new(0);
/// The allocator counts every thread's bytes, so these tests have a program to themselves, and take turns.
static TURN: Mutex<()> = Mutex::new(());

struct Counting;

// SAFETY: it only counts what the system's allocator does.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK_BYTES.fetch_max(LIVE_BYTES.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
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
        // A fuller start gives the solver the room that a rare crowded step needs, which with 16 lanes comes in large
        // lots.
        let kept = if step < steps / 8 { 60 } else { 40 };
        for id in bodies.drain(..bodies.len().saturating_sub(kept)) {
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

#[test]
fn memory_stays_flat() {
    let _turn = TURN.lock();
    let steps = |usual| std::env::var("SOAK_STEPS").map_or(usual, |steps| steps.parse().unwrap());
    let on_cpu = churn(World::cpu(WorldConfig::default()).unwrap(), Backend::Cpu, steps(8000), || 0);
    device::fail_on_validation_messages();
    let context = Context::new(Setup { validation: true, ..Setup::default() }).unwrap();
    // SAFETY: the world is dropped first.
    let world = World::with_gpu(WorldConfig::default(), unsafe { context.physics(GpuConfig::default()) }.unwrap());
    let on_gpu = churn(world.unwrap(), Backend::Gpu, steps(400), || {
        context.allocator.lock().unwrap().generate_report().total_allocated_bytes
    });
    println!("host and device bytes, early and late: {on_cpu:?} on the CPU, {on_gpu:?} on the GPU");
    for [early, late] in [on_cpu, on_gpu] {
        assert!(early.iter().zip(late).all(|(early, late)| late <= early + early / 20), "{early:?}, then {late:?}");
    }
}

#[test]
fn memory_falls_when_nearly_all_is_removed() {
    let _turn = TURN.lock();
    // Survivors in the last slots keep the tables that go by slot.
    for (survivors, share) in [(0..10, 30), (19_990..20_000, 3)] {
        let before = LIVE_BYTES.load(Relaxed);
        let mut world = World::cpu(WorldConfig::default()).unwrap();
        let place = |index: u32| Vec3::new((index % 30) as f32, (index / 900) as f32, (index / 30 % 30) as f32);
        let cube = |index| Body::dynamic().position(place(index)).collider(Collider::cuboid(Vec3::splat(0.495)));
        let mut ids: Vec<_> = (0..20_000).map(|index| world.add_body(cube(index)).unwrap()).collect();
        let step = |world: &mut World| {
            world.step(1.0 / 60.0).unwrap();
            world.cast_ray(Ray::new(Vec3::ZERO, Vec3::Y)).unwrap();
            LIVE_BYTES.load(Relaxed) - before
        };
        let large = step(&mut world);
        ids.drain(survivors);
        ids.into_iter().for_each(|id| world.remove_body(id).unwrap());
        step(&mut world);
        let small = step(&mut world);
        println!("{large} bytes, then {small}");
        assert!(small < large / share, "{large} bytes, then {small}");
    }
}

#[test]
fn no_count_in_a_snapshot_can_be_raised_to_take_much_memory() {
    let _turn = TURN.lock();
    let version_1 = include_bytes!("data/version_1.snapshot").to_vec();
    let version_2 = Snapshot::from_bytes(&version_1).unwrap().to_bytes();
    let mut world = World::cpu(WorldConfig::default()).unwrap();
    for original in [version_1, version_2] {
        for at in (20..original.len() - 4).step_by(4) {
            // Any less would be a valid capacity for a particle system, which takes memory and no bytes.
            let mut bytes = original.clone();
            bytes[at..at + 4].copy_from_slice(&((1u32 << 26) + 1).to_le_bytes());
            let (rest, checksum) = bytes.split_last_chunk_mut().unwrap();
            *checksum = crc32fast::hash(rest).to_le_bytes();
            let before = LIVE_BYTES.load(Relaxed);
            PEAK_BYTES.store(before, Relaxed);
            Snapshot::from_bytes(&bytes).into_iter().for_each(|snapshot| world.restore(&snapshot).unwrap());
            assert!(PEAK_BYTES.load(Relaxed) - before < 1 << 20, "the word at {at}");
        }
    }
}
