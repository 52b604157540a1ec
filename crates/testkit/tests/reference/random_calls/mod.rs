//! Seeded random calls over the whole public API, with bad values among them, on a GPU world and a CPU world.

mod arguments;
mod calls;
mod script;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;
use testkit::device;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, Body, Collider, FallbackReason, Snapshot, World, WorldConfig};

use calls::{Call, text_of};

const CALLS: usize = 400;

fn ground() -> Body {
    Body::fixed().collider(Collider::cuboid(Vec3::new(30.0, 0.1, 30.0)))
}

/// Two worlds that are given the same calls.
struct Twins {
    cpu: World,
    gpu: World,
    saved: Option<Snapshot>,
    awaited: BTreeSet<u64>,
    steps_on_gpu: u32,
    /// A line for each call so far.
    transcript: String,
}

impl Twins {
    fn new(config: &WorldConfig) -> Self {
        let mut cpu = World::cpu(config.clone()).unwrap();
        let mut gpu = World::with_gpu(config.clone(), device::gpu()).unwrap();
        for world in [&mut cpu, &mut gpu] {
            world.add_body(ground()).unwrap();
        }
        Self { cpu, gpu, saved: None, awaited: BTreeSet::new(), steps_on_gpu: 0, transcript: String::new() }
    }

    /// Both worlds must answer alike, and a call that fails must change nothing.
    fn make(&mut self, call: Call) -> TestCaseResult {
        let hash_before = self.cpu.state_hash()?;
        let steps_before = self.cpu.profile().steps;
        let [on_cpu, on_gpu] = [&mut self.cpu, &mut self.gpu].map(|world| {
            // Errors are compared as text, since one may hold a NaN.
            let (source, result) =
                call.make(world, &mut self.saved, &mut self.awaited).unwrap_or_else(|error| ("a lookup", Err(error)));
            (source, result.map_err(|error| error.to_string()), text_of(Ok((world.drain_events(), world.stats()))))
        });
        let (source, result, _) = &on_cpu;
        self.transcript += &format!("    {source} gave {:.100}\n", format!("{result:?}"));

        let steps = self.cpu.profile().steps;
        if on_cpu != on_gpu || steps != steps_before {
            self.check_states_are_equal()?;
        }
        prop_assert_eq!(&on_cpu, &on_gpu);
        // A batch that finds too many pairs keeps its earlier steps and stretches, and the edits that were due.
        let has_made_edits =
            self.awaited.contains(&steps) && result.as_ref().is_err_and(|error| error.contains("max_pairs"));
        if result.is_err() && steps <= steps_before && !has_made_edits {
            prop_assert_eq!(self.cpu.state_hash()?, hash_before, "a call that failed changed the state");
        }
        prop_assert!(self.cpu.bodies().all(|body| body.position().is_finite() && body.rotation().is_normalized()));

        let reason = self.gpu.fallback_reason();
        prop_assert!(matches!(reason, None | Some(FallbackReason::Disabled | FallbackReason::TooManyBodies)));
        prop_assert_eq!(self.gpu.backend() == Backend::Gpu, reason.is_none());
        self.steps_on_gpu += u32::from(steps > steps_before && reason.is_none());
        Ok(())
    }

    fn check_states_are_equal(&mut self) -> TestCaseResult {
        prop_assert_eq!(self.gpu.first_difference(&mut self.cpu)?, None);
        Ok(())
    }

    fn run(&mut self, calls: &[Call]) -> TestCaseResult {
        calls.iter().try_for_each(|call| self.make(*call))?;
        self.check_states_are_equal()
    }
}

fn config_of(seed: u64) -> WorldConfig {
    let substeps = 1 + (seed + seed / 4) % 4;
    let config = WorldConfig::default().substeps(substeps as u32).sleeping(seed % 4 != 1).continuous(seed % 5 != 2);
    config.fine_steps(1 + (seed % 3) as u32)
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Runs the script of one seed, and returns how many of its calls stepped on the GPU.
fn run_seed(seed: u64) -> u32 {
    let config = config_of(seed);
    let steps_on_gpu = Cell::new(0);
    let outcome = script::check(seed, CALLS, |calls| {
        let mut twins = Twins::new(&config);
        let outcome = twins.run(calls);
        steps_on_gpu.set(twins.steps_on_gpu);
        outcome.map_err(|error| {
            // Shrinking takes minutes, so this shows the fault at once.
            eprintln!("seed {seed} fails with {} calls: {error}", calls.len());
            TestCaseError::fail(format!("{error}\nafter these calls:\n{}", twins.transcript.trim_end()))
        })
    });
    outcome.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    steps_on_gpu.get()
}

#[test]
fn random_calls_good_and_bad_do_the_same_on_both_backends() {
    for seed in 0..4 {
        assert!(run_seed(seed) > 0, "seed {seed} never stepped on the GPU");
    }
}

/// Without a GPU a script is far quicker. `SAVED_SCRIPTS` runs more of them.
#[test]
fn world_can_be_saved_and_opened_whole_after_any_call() {
    for seed in 0..setting("SAVED_SCRIPTS", 8) {
        let outcome = script::check(seed, CALLS, |calls| {
            let [mut world, mut opened] = [World::cpu(config_of(seed))?, World::cpu(config_of(seed))?];
            world.add_body(ground())?;
            let (mut saved, mut awaited) = (None, BTreeSet::new());
            for call in calls {
                let source = call.make(&mut world, &mut saved, &mut awaited).map_or("a lookup", |(source, _)| source);
                let snapshot = Snapshot::from_bytes(&world.snapshot()?.to_bytes());
                opened.restore(&snapshot.map_err(|error| TestCaseError::fail(format!("{error}, after {source}")))?)?;
                prop_assert_eq!(opened.first_difference(&mut world)?, None, "after {}", source);
            }
            Ok(())
        });
        outcome.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

/// `RANDOM_CALL_MINUTES` makes it run longer, and `RANDOM_CALL_SEED` start elsewhere.
#[test]
#[ignore = "long; scripts/test --full runs it"]
fn random_calls_do_the_same_on_both_backends_for_minutes() {
    let end = Instant::now() + Duration::from_secs(60 * setting("RANDOM_CALL_MINUTES", 1));
    let seeds = (setting("RANDOM_CALL_SEED", 100)..).take_while(|_| Instant::now() < end);
    let steps_on_gpu: Vec<u32> = seeds.inspect(|seed| println!("seed {seed}")).map(run_seed).collect();
    // A script may turn the GPU off before its first step, but few do.
    assert!(2 * steps_on_gpu.iter().filter(|steps| **steps > 0).count() > steps_on_gpu.len());
    println!("{} runs of {CALLS} calls", steps_on_gpu.len());
}
