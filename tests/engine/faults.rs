//! Vulkan calls that fail, each in its turn.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

use scenes::DT;
use testkit::harness::{ball, remove_all_bodies};
use testkit::{device, random_world};
use vulkan_physics::testing::{Call, DEVICE_LOST, SilentLoss, set_fault_hook, with_seams};
use vulkan_physics::{
    Backend, Error, Event, FallbackReason, GpuConfig, ParticleSystem, Ray, Result, World, WorldConfig,
};

const ROUNDS: u64 = 3;

/// Numbers the calls of the kinds that `counts` picks, and fails those whose number `fails` picks. The cell that it
/// returns gets the kind of each call that fails.
fn inject_faults(
    error: Error,
    counts: fn(Call) -> bool,
    fails: impl Fn(u32) -> bool + 'static,
) -> Rc<Cell<Option<Call>>> {
    let failed = Rc::new(Cell::new(None));
    let mut number = 0;
    let noted = failed.clone();
    set_fault_hook(Some(Box::new(move |call| {
        number += u32::from(counts(call));
        if counts(call) && fails(number) {
            noted.set(Some(call));
            return Err(error.clone());
        }
        Ok(())
    })));
    failed
}

/// One round of growth, edits, particles, steps and every kind of download.
fn play(world: &mut World, round: u64) -> Result<(u64, Vec<Event>)> {
    random_world::fill(world, round, 12, 1.5);
    for seed in 4 * round..4 * round + 4 {
        random_world::edit(world, seed, 1.5);
        random_world::edit_particles(world, seed, 1.5);
    }
    world.step_many(DT, 2)?;
    world.cast_rays(&[Ray::new([0.0, 9.0, 0.0].into(), [0.0, -1.0, 0.0].into()); 1024])?;
    Ok((world.state_hash()?, world.drain_events()))
}

fn play_all(world: &mut World) -> Result<Vec<(u64, Vec<Event>)>> {
    (0..ROUNDS).map(|round| play(world, round)).collect()
}

#[test]
fn any_seventh_allocation_may_fail_and_nothing_is_lost() {
    fail_allocations_in_turn(7);
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn each_allocation_may_fail_and_nothing_is_lost() {
    fail_allocations_in_turn(1);
}

fn fail_allocations_in_turn(stride: usize) {
    let gpu = device::cramped_gpu();
    let expected = play_all(&mut World::cpu(WorldConfig::default()).unwrap());
    let allocates = |call| matches!(call, Call::AllocateOnDevice | Call::AllocateForHost);
    for victim in (1..).step_by(stride) {
        let failed = inject_faults(Error::OutOfMemory("a test".into()), allocates, move |number| number == victim);
        let mut world = World::with_gpu(WorldConfig::default(), gpu.clone()).unwrap();
        assert!(play_all(&mut world) == expected, "allocation {victim}");
        if failed.get().is_none() {
            return assert!(victim > 200 && world.backend() == Backend::Gpu, "{victim}");
        }
        // The last downloads come after the last step.
        world.step(DT).unwrap();
        assert_eq!(world.fallback_reason(), Some(FallbackReason::OutOfMemory), "allocation {victim}");
    }
}

#[test]
fn allocations_may_fail_while_a_world_shrinks_and_nothing_is_lost() {
    let shrink = |mut world: World, fails: &dyn Fn()| {
        world.add_body(ball([0.0; 3].into())).unwrap();
        let system = world.add_particle_system(ParticleSystem::new(40_000)).unwrap();
        world.step(DT).unwrap();
        world.remove_particle_system(system).unwrap();
        fails();
        (0..3).for_each(|_| world.step(DT).unwrap());
        set_fault_hook(None);
        world.state_hash().unwrap()
    };
    let expected = shrink(World::cpu(WorldConfig::default()).unwrap(), &|| ());
    // The first allocations are for the download, and the rest for the new buffers.
    for victim in [1, 2, 3, 4, 6, 10, 20, 40] {
        let allocates = |call| matches!(call, Call::AllocateOnDevice | Call::AllocateForHost);
        let fails =
            || _ = inject_faults(Error::OutOfMemory("a test".into()), allocates, move |number| number == victim);
        let world = World::with_gpu(WorldConfig::default(), device::gpu()).unwrap();
        assert_eq!(shrink(world, &fails), expected, "allocation {victim}");
    }
}

/// Fails a dozen or so of the calls that `counts`, evenly spread, each in a run of its own.
fn survives_lack_of_memory(counts: fn(Call) -> bool, fails: fn(u32, u32) -> bool) {
    let gpu = device::cramped_gpu();
    let expected = play_all(&mut World::cpu(WorldConfig::default()).unwrap());
    // Returns whether the world stayed on the GPU. It may leave only for lack of memory, and no result may change.
    let run = || {
        let mut world = World::with_gpu(WorldConfig::default(), gpu.clone()).unwrap();
        assert!(play_all(&mut world) == expected);
        assert!(matches!(world.fallback_reason(), None | Some(FallbackReason::OutOfMemory)));
        world.backend() == Backend::Gpu
    };
    // Pipelines are made once, so the first run makes more calls than the rest.
    assert!(run());
    let calls = Rc::new(Cell::new(0));
    let counted = calls.clone();
    inject_faults(Error::OutOfMemory("a test".into()), counts, move |number| {
        counted.set(number);
        false
    });
    assert!(run() && calls.get() > 100);
    let mut fallbacks = 0;
    for victim in (1..=calls.get()).step_by(calls.get() as usize / 12) {
        let failed = inject_faults(Error::OutOfMemory("a test".into()), counts, move |number| fails(number, victim));
        println!("failing call {victim}");
        fallbacks += u32::from(!run());
        assert!(failed.get().is_some(), "call {victim} was never made");
    }
    assert!(fallbacks > 0);
}

#[test]
fn device_memory_may_run_out_for_good() {
    survives_lack_of_memory(|call| call == Call::AllocateOnDevice, |number, victim| number >= victim);
}

#[test]
fn any_call_may_lack_memory_once() {
    survives_lack_of_memory(|call| call != Call::CreatePipeline, |number, victim| number == victim);
}

#[test]
fn wait_that_lacks_memory_is_no_loss_unless_it_always_does() {
    let expected = play_all(&mut World::cpu(WorldConfig::default()).unwrap());
    let mut world = World::with_gpu(WorldConfig::default(), device::gpu()).unwrap();
    let lack = Error::OutOfMemory("a test".into());
    inject_faults(lack.clone(), |call| call == Call::Wait, |number| number % 4 != 0);
    assert!(play_all(&mut world) == expected && world.backend() == Backend::Gpu);
    inject_faults(lack, |call| call == Call::Wait, |_| true);
    assert!(matches!(world.step(DT), Err(Error::DeviceLost { steps_lost: 1, .. })));
}

#[test]
fn loss_that_the_fence_hides_changes_no_body() {
    for loss in [SilentLoss::Skips, SilentLoss::Scribbles] {
        let mut world = World::with_gpu(WorldConfig::default(), device::gpu()).unwrap();
        play(&mut world, 0).unwrap();
        let bodies = |world: &World| Vec::from_iter(world.bodies().map(|body| (body.kind(), body.position())));
        let before = bodies(&world);
        with_seams(|seams| seams.silent_loss = Some(loss));
        assert!(matches!(world.step_many(DT, 3), Err(Error::DeviceLost { steps_lost: 3, .. })), "{loss:?}");
        with_seams(|seams| seams.silent_loss = None);
        assert_eq!(bodies(&world), before);
        world.step(DT).unwrap();
        assert_eq!(world.fallback_reason(), Some(FallbackReason::DeviceLost));
    }
}

#[test]
fn device_may_be_lost_at_any_kind_of_call() {
    let gpu = device::new_gpu(GpuConfig::default().contacts_per_collider(0).timestamps(true));
    let mut kinds = HashSet::new();
    let picks: [fn(Call) -> bool; 8] = [
        |call| call == Call::CreatePipeline,
        |call| call == Call::AllocateOnDevice,
        |call| call == Call::AllocateForHost,
        |call| call == Call::AllocateSet,
        |call| call == Call::CreateQueries,
        |call| call == Call::BeginCommands,
        |call| call == Call::Submit,
        |call| call == Call::Wait,
    ];
    let at_first = picks.map(|counts| (counts, 0));
    for (counts, rounds) in at_first.into_iter().chain(picks[1..].iter().map(|counts| (*counts, 2))) {
        set_fault_hook(None);
        let mut worlds = [World::cpu(WorldConfig::default()), World::with_gpu(WorldConfig::default(), gpu.clone())]
            .map(Result::unwrap);
        let mut events = Vec::new();
        for world in &mut worlds {
            events = (0..rounds).flat_map(|round| play(world, round).unwrap().1).collect();
            random_world::fill(world, 9, 60, 3.0);
        }
        let [reference, world] = &mut worlds;
        let failed = inject_faults(DEVICE_LOST, counts, |_| true);
        assert!(matches!(world.step_many(DT, 30), Err(Error::DeviceLost { steps_lost: 30, .. })));
        kinds.extend(failed.get());

        let motions = |world: &World| {
            world
                .bodies()
                .map(|body| (body.id(), body.position(), body.linear_velocity(), body.step()))
                .collect::<Vec<_>>()
        };
        assert_eq!(motions(world), motions(reference));
        world.step(DT).unwrap();
        assert_eq!(world.fallback_reason(), Some(FallbackReason::DeviceLost));

        set_fault_hook(None);
        reference.restore(&world.snapshot().unwrap()).unwrap();
        world.set_gpu(gpu.clone()).unwrap();
        events.extend(world.drain_events());
        let after = play(world, 5).unwrap();
        assert!(play(reference, 5).unwrap() == after && world.backend() == Backend::Gpu);

        remove_all_bodies(world);
        world.step(DT).unwrap();
        let balance = |event: Event| match event {
            Event::ContactBegan { .. } | Event::SensorEntered { .. } => 1,
            Event::ContactEnded { .. } | Event::SensorExited { .. } => -1,
            _ => 0,
        };
        assert_eq!(events.into_iter().chain(after.1).chain(world.drain_events()).map(balance).sum::<i32>(), 0);
    }
    assert_eq!(kinds.len(), picks.len());
}
