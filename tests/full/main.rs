//! The long runs of `scripts/test --full`.

#[path = "../common/device.rs"]
mod device;
#[allow(dead_code)]
#[path = "../engine/harness.rs"]
mod harness;
#[path = "../engine/matrix.rs"]
mod matrix;
#[path = "../common/monkey.rs"]
mod monkey;
#[path = "../../examples/common/scenes.rs"]
mod scenes;

use clap::ValueEnum;
use harness::{Sim, assert_same, config};
use scenes::{GameScene, ParticleScene, Scene, Show};

#[test]
fn every_scene_is_the_same_everywhere() {
    for scene in Scene::value_variants() {
        let overflows = matrix::assert_same_everywhere(300, |world| _ = scene.layout(1000).add_to(world).unwrap());
        assert!(overflows > 0, "{scene}");
    }
    matrix::assert_same_with(GameScene::config, 300, |world| GameScene::Playground.build(1000, world).unwrap());
    for scene in ParticleScene::value_variants() {
        matrix::assert_same_everywhere(300, |world| scene.build(10_000, world).unwrap());
    }
}

#[test]
fn hundred_thousand_boxes_stay_on_the_gpu_and_within_their_walls() {
    let layout = Scene::BoxPile.layout(100_000);
    let [mut gpu, mut cpu] = [Sim::gpu(config()), Sim::cpu(config())].map(|mut sim| {
        let ids = layout.add_to(&mut sim).unwrap();
        sim.run(200);
        assert_eq!(ids.iter().filter(|id| layout.has_escaped(sim.get(**id).position())).count(), 0);
        sim
    });
    assert_same(&mut gpu, &mut cpu);
}

/// `RANDOM_CALL_MINUTES` makes it run longer, and `RANDOM_CALL_SEED` start elsewhere.
#[test]
fn random_calls_do_the_same_on_both_backends_for_minutes() {
    let setting = |name, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (start, first) = (std::time::Instant::now(), setting("RANDOM_CALL_SEED", 100));
    let seeds = (first..).take_while(|_| start.elapsed().as_secs() < 60 * setting("RANDOM_CALL_MINUTES", 1));
    println!("{} runs of 400 calls", seeds.map(|seed| monkey::run(seed, 400, &device::gpu())).count());
}
