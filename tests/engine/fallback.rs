//! Moving between the backends changes no result.

use std::process::Command;

use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, BodyId, Error, FallbackReason, GpuConfig, GpuPhysics, World};

use testkit::device;
use testkit::harness::*;

#[test]
fn world_leaves_the_gpu_above_its_capacity_and_returns_at_half() {
    let mut world = World::with_gpu(config(), device::gpu_with(GpuConfig::default().max_bodies(100))).unwrap();
    let mut reference = World::cpu(config()).unwrap();
    let mut ids: Vec<BodyId> = Vec::new();
    let too_many = Some(FallbackReason::TooManyBodies);
    for (count, reason) in [(60, None), (150, too_many), (70, too_many), (40, None)] {
        while ids.len() < count {
            let place = Vec3::new((ids.len() % 6) as f32, (ids.len() / 6) as f32, 0.0) * 0.98;
            let body = if ids.len().is_multiple_of(3) { cube(place) } else { ball(place) };
            reference.add_body(body.clone()).unwrap();
            ids.push(world.add_body(body).unwrap());
        }
        for id in ids.drain(count..) {
            world.remove_body(id).unwrap();
            reference.remove_body(id).unwrap();
        }
        for _ in 0..20 {
            world.step(DT).unwrap();
            reference.step(DT).unwrap();
            let backend = if reason.is_some() { Backend::Cpu } else { Backend::Gpu };
            assert_eq!((world.backend(), world.fallback_reason()), (backend, reason));
            assert_same(&mut world, &mut reference);
        }
    }
}

#[test]
fn settings_choose_the_backend() {
    let mut world = World::with_gpu(config(), device::gpu()).unwrap();
    for index in 0..3 {
        world.add_body(ball(Vec3::X * index as f32)).unwrap();
    }
    assert_eq!(world.backend(), Backend::Gpu);
    for (enabled, most, reason) in [
        (false, 10, Some(FallbackReason::Disabled)),
        (true, 10, None),
        (true, 2, Some(FallbackReason::TooManyBodies)),
        (true, 3, None),
    ] {
        world.set_gpu_enabled(enabled).unwrap();
        world.set_max_gpu_bodies(most).unwrap();
        world.step(DT).unwrap();
        assert_eq!((world.gpu_enabled(), world.max_gpu_bodies(), world.fallback_reason()), (enabled, most, reason));
        assert_eq!(world.backend() == Backend::Gpu, reason.is_none());
    }
    assert_eq!(World::cpu(config()).unwrap().fallback_reason(), None);
}

#[test]
fn new_world_uses_a_gpu_only_if_it_is_hardware() {
    let expected = device::gpu().is_software().then_some(FallbackReason::NoHardwareGpu);
    assert_eq!(World::new(config()).unwrap().fallback_reason(), expected);
}

/// The loader reads its environment once, so this test runs itself again in a process of its own.
#[test]
fn without_a_driver_a_new_world_runs_on_the_cpu_and_says_why() {
    const NO_DRIVER: &str = "/no/such/driver.json";
    if std::env::var("VK_DRIVER_FILES").as_deref() != Ok(NO_DRIVER) {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.arg("without_a_driver").env("VK_DRIVER_FILES", NO_DRIVER).env("VK_ICD_FILENAMES", NO_DRIVER);
        let report = String::from_utf8(child.output().unwrap().stdout).unwrap();
        assert!(report.contains("ok. 1 passed"), "{report}");
        return;
    }
    assert!(matches!(GpuPhysics::headless(GpuConfig::default()), Err(Error::NoGpu(_))));
    let mut sim = Sim::new(World::new(config()).unwrap(), Backend::Cpu);
    let id = sim.add(ball(Vec3::ZERO));
    sim.run(60);
    assert_near(sim.get(id).linear_velocity().y, -9.81, 1e-3);
    assert_eq!(sim.fallback_reason(), Some(FallbackReason::NoVulkan));
}

#[test]
fn particles_too_many_for_one_buffer_move_between_the_backends() {
    let mut cpu = Sim::cpu(config());
    let mut gpu = Sim::gpu(config());
    for sim in [&mut cpu, &mut gpu] {
        sim.add_particle_system(vulkan_physics::ParticleSystem::new(2_090_000)).unwrap();
        scenes::particles::attractor(20_000, sim).unwrap();
    }
    for backend in [Backend::Gpu, Backend::Cpu, Backend::Gpu] {
        gpu.move_to(backend);
        gpu.step_many(DT, 2).unwrap();
        cpu.step_many(DT, 2).unwrap();
    }
    assert_same(&mut gpu, &mut cpu);
}
