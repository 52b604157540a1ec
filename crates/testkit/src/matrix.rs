//! One scene in every setting that must not change its result.

use vulkan_physics::{Backend, SimdWidth, World, WorldConfig};

use crate::device;
use crate::harness::{Sim, config};

/// Returns how often the world with tiny buffers had to repeat a step.
pub fn assert_same_everywhere(steps: u32, build: impl Fn(&mut World)) -> u64 {
    assert_same_with(config, steps, build)
}

pub fn assert_same_with(config: fn() -> WorldConfig, steps: u32, build: impl Fn(&mut World)) -> u64 {
    let mut runs: Vec<(String, usize, Sim)> = Vec::new();
    for threads in [1, 2, 5] {
        runs.push((format!("{threads} threads"), threads, Sim::cpu(config())));
    }
    for width in SimdWidth::available() {
        runs.push((format!("{width:?} lanes"), 2, Sim::cpu(config().max_simd_width(width))));
    }
    let mut roomy = Sim::gpu(config());
    roomy.reserve(20_000, 200_000).unwrap();
    runs.push(("the GPU with large buffers".into(), 1, roomy));
    let cramped = World::with_gpu(config(), device::cramped_gpu()).unwrap();
    runs.push(("the GPU with tiny buffers".into(), 1, Sim::new(cramped, Backend::Gpu)));

    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let pools: Vec<_> = runs.iter().map(|(_, threads, _)| pool(*threads)).collect();
    runs.iter_mut().for_each(|(_, _, sim)| build(sim));
    for step in 1..=steps {
        runs.iter_mut().zip(&pools).for_each(|((_, _, sim), pool)| pool.install(|| sim.run(1)));
        let [(_, _, first), others @ ..] = &mut runs[..] else { unreachable!() };
        let expected = (first.hash(), first.stats(), first.drain_events());
        for (name, _, sim) in others {
            assert!(
                (sim.hash(), sim.stats(), sim.drain_events()) == expected,
                "step {step}, {name}: {:?}",
                sim.first_difference(first)
            );
        }
    }
    runs.last().unwrap().2.profile().overflows
}
