//! One scene with every kind of thing, through all that can befall a world.

use scenes::{GameScene, SceneSet};
use testkit::device;
use testkit::harness::*;
use vulkan_physics::testing::{Call, DEVICE_LOST, set_fault_hook};
use vulkan_physics::{Backend, Error, FallbackReason, GpuPhysics, Snapshot, World};

fn village(gpu: Option<GpuPhysics>) -> World {
    // Fewer fine steps take the same paths sooner.
    let config = GameScene::config().fine_steps(2);
    let mut world = gpu.map_or(World::cpu(config.clone()), |gpu| World::with_gpu(config, gpu)).unwrap();
    GameScene::Village.build(1, &mut world).unwrap();
    world
}

/// A snapshot from just before the ragdolls and the jelly land, and the character jumps.
fn before_the_landings() -> Snapshot {
    let mut world = village(None);
    world.step_many(DT, 16).unwrap();
    Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap()
}

#[track_caller]
fn step_alike(world: &mut World, reference: &mut World, steps: u32, reason: Option<FallbackReason>) {
    world.step_many(DT, steps).unwrap();
    reference.step_many(DT, steps).unwrap();
    assert_eq!((world.fallback_reason(), world.backend() == Backend::Gpu), (reason, reason.is_none()));
    assert_same(world, reference);
    assert_eq!(world.drain_events(), reference.drain_events());
}

#[test]
fn village_does_what_it_was_built_to() {
    let mut world = village(None);
    world.step_many(DT, 240).unwrap();
    let character = world.characters().next().unwrap();
    assert!(character.is_grounded() && character.position().z < 0.0, "{}", character.position());
    let car = world.body(world.vehicles().next().unwrap().chassis()).unwrap();
    assert!(car.position().x > -1.0 && car.linear_velocity().length() < 0.1, "{}", car.position());
    // The pelvis of the ragdoll in the hammock is clear of the pavement, and the water is still in its trough.
    assert!((0.8..1.7).contains(&world.bodies().nth(1).unwrap().position().y));
    let water = world.particle_systems().next().unwrap();
    let drops = world.read_particles(water).unwrap();
    let kept = drops.iter().filter(|drop| (drop.position.x - 2.0).abs() < 0.7 && drop.position.z.abs() < 0.7).count();
    assert!(drops.len() == 256 && kept > 220, "{kept} of {}", drops.len());
}

#[test]
fn village_keeps_its_bits_through_overflow_backends_snapshots_and_lack_of_memory() {
    let (mut world, mut reference) = (village(Some(device::cramped_gpu())), village(None));
    step_alike(&mut world, &mut reference, 4, None);
    assert!(world.profile().overflows > 0);

    world.set_gpu_enabled(false).unwrap();
    step_alike(&mut world, &mut reference, 14, Some(FallbackReason::Disabled));
    world.set_gpu_enabled(true).unwrap();
    step_alike(&mut world, &mut reference, 5, None);

    let bytes = world.snapshot().unwrap().to_bytes();
    world.step_many(DT, 2).unwrap();
    world.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
    step_alike(&mut world, &mut reference, 5, None);

    let no_memory =
        |call| if call == Call::AllocateOnDevice { Err(Error::OutOfMemory("a test".into())) } else { Ok(()) };
    set_fault_hook(Some(Box::new(no_memory)));
    world.reserve(5000, 20_000).unwrap();
    step_alike(&mut world, &mut reference, 5, Some(FallbackReason::OutOfMemory));
    set_fault_hook(None);
    world.set_gpu(device::cramped_gpu()).unwrap();
    step_alike(&mut world, &mut reference, 3, None);
}

#[test]
fn village_goes_on_after_a_lost_device_and_a_snapshot_brings_back_its_bits() {
    let snapshot = before_the_landings();
    let (mut world, mut reference) = (village(Some(device::cramped_gpu())), village(None));
    world.restore(&snapshot).unwrap();
    world.step_many(DT, 2).unwrap();
    let bodies = world.stats().bodies;

    set_fault_hook(Some(Box::new(|call| if call == Call::Submit { Err(DEVICE_LOST) } else { Ok(()) })));
    assert!(matches!(world.step_many(DT, 3), Err(Error::DeviceLost { steps_lost: 3, .. })));
    set_fault_hook(None);
    world.step_many(DT, 100).unwrap();
    assert_eq!((world.fallback_reason(), world.stats().bodies), (Some(FallbackReason::DeviceLost), bodies));
    assert!(world.characters().all(|character| character.is_grounded()) && world.stats().max_speed < 15.0);
    assert!(world.soft_bodies().all(|body| body.center_of_mass().y > 0.4));

    world.restore(&snapshot).unwrap();
    reference.restore(&snapshot).unwrap();
    step_alike(&mut world, &mut reference, 3, Some(FallbackReason::DeviceLost));
    world.set_gpu(device::cramped_gpu()).unwrap();
    step_alike(&mut world, &mut reference, 3, None);
}
