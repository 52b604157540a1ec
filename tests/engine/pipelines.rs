//! Compiling pipelines ahead of time, and going on without those that a driver refuses.

use testkit::harness::*;
use testkit::{device, random_world};
use vulkan_physics::glam::Vec3;
use vulkan_physics::testing::{Call, REFUSED, set_fault_hook};
use vulkan_physics::{Backend, Error, FallbackReason, GpuConfig, GpuPhysics, Ray, World, WorldConfig};

fn fresh_world() -> World {
    World::with_gpu(WorldConfig::default(), GpuPhysics::headless(GpuConfig::default()).unwrap()).unwrap()
}

fn fail_pipelines(error: Error) {
    set_fault_hook(Some(Box::new(move |call| if call == Call::CreatePipeline { Err(error.clone()) } else { Ok(()) })));
}

#[test]
fn after_compile_pipelines_no_step_compiles_one() {
    let mut world = World::with_gpu(WorldConfig::default(), device::gpu_with(GpuConfig::default())).unwrap();
    world.add_body(ball(Vec3::ZERO)).unwrap();
    world.step_many(DT, 2).unwrap();
    // Tracking what is active starts a call late, with kernels of its own.
    world.step(DT).unwrap();
    let first = world.profile().pipelines;

    let gpu = world.gpu().unwrap().clone();
    std::thread::scope(|scope| {
        let compiling = scope.spawn(|| gpu.compile_pipelines());
        world.step(DT).unwrap();
        compiling.join().unwrap().unwrap();
    });
    fail_pipelines(REFUSED);
    world.set_gpu(gpu).unwrap();
    for round in 0..3 {
        random_world::fill(&mut world, round, 12, 1.5);
        random_world::edit_particles(&mut world, round, 1.5);
        world.step_many(DT, 8).unwrap();
    }
    world.cast_rays(&[Ray::new(Vec3::Y * 9.0, Vec3::NEG_Y); 1024]).unwrap();
    assert_eq!((world.backend(), world.profile().pipelines), (Backend::Gpu, first));
}

#[test]
fn world_whose_kernel_is_refused_goes_on_on_the_cpu_and_says_why() {
    let [mut world, mut reference] = [fresh_world(), World::cpu(WorldConfig::default()).unwrap()];
    let gpu = world.gpu().unwrap().clone();
    let mut play = |world: &mut World, round| {
        for world in [&mut *world, &mut reference] {
            if round == 0 {
                world.add_body(ball(Vec3::ZERO)).unwrap();
            } else {
                random_world::fill(world, round, 12, 1.5);
            }
            world.step_many(DT, 2).unwrap();
        }
        assert_same(world, &mut reference);
        world.fallback_reason()
    };
    assert_eq!(play(&mut world, 0), None);
    assert!(world.profile().pipelines > 20, "{}", world.profile().pipelines);

    // The state is on the device when rays need a new kernel, and on its way there when boxes do.
    fail_pipelines(REFUSED);
    let hits = world.cast_rays(&[Ray::new(Vec3::Y * 9.0, Vec3::NEG_Y); 1024]).unwrap();
    assert!(hits.iter().all(Option::is_some));
    assert_eq!(play(&mut world, 1), Some(FallbackReason::KernelRefused));
    assert!(world.fallback_details().unwrap().starts_with("the driver refused to compile the kernel cast_rays"));
    world.set_gpu(gpu.clone()).unwrap();
    assert_eq!(play(&mut world, 2), Some(FallbackReason::KernelRefused));

    fail_pipelines(Error::OutOfMemory("a test".into()));
    world.set_gpu(gpu).unwrap();
    assert_eq!(play(&mut world, 3), Some(FallbackReason::OutOfMemory));

    set_fault_hook(None);
    world.set_gpu(device::gpu()).unwrap();
    assert_eq!(play(&mut world, 4), None);
}

#[test]
fn saved_pipeline_cache_is_taken_back_and_a_damaged_one_ignored() {
    let saved = device::new_gpu(GpuConfig::default()).pipeline_cache_data().unwrap();
    // A checksum, and then Vulkan's header, which starts with its own length.
    assert_eq!(saved[4..8], 32_u32.to_le_bytes());
    let damaged: Vec<u8> = saved.iter().map(|byte| byte ^ 0x40).collect();
    for bytes in [&saved[..], &saved[..3], &saved[..20], &damaged] {
        let gpu = device::new_gpu(GpuConfig::default().pipeline_cache_data(bytes));
        assert!(gpu.is_bit_exact() && gpu.pipeline_cache_data().unwrap()[4..36] == saved[4..36]);
    }
}
