//! One scene in every setting that must not change its result.

use vulkan_physics::{SimdWidth, World, WorldConfig};

use crate::harness::{Sim, config};

/// Compares every thread count, SIMD width and buffer size after each step. Returns how often the world with tiny
/// buffers had to repeat a step.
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
    runs.push(("the GPU with tiny buffers".into(), 1, Sim::cramped_gpu(config())));

    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let pools: Vec<_> = runs.iter().map(|(_, threads, _)| pool(*threads)).collect();
    for (_, _, sim) in &mut runs {
        build(sim);
    }
    for step in 1..=steps {
        for ((_, _, sim), pool) in runs.iter_mut().zip(&pools) {
            pool.install(|| sim.run(1));
        }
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
