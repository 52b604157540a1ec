//! The long runs of `scripts/test --full`.

use clap::ValueEnum;
use scenes::{GameScene, ParticleScene, Scene, SceneSet};
use testkit::harness::{Sim, assert_same, config};
use testkit::matrix;

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn every_scene_is_the_same_everywhere() {
    for scene in Scene::value_variants() {
        let overflows = matrix::assert_same_everywhere(300, |world| {
            scene.build(1000, world).and_then(|()| scene.direct(world, 300)).unwrap()
        });
        // These have too few pairs to overflow with.
        assert!(overflows > 0 || [Scene::JointGrid, Scene::Traffic].contains(scene), "{scene}");
    }
    for scene in GameScene::value_variants() {
        matrix::assert_same_with(GameScene::config, 300, |world| scene.build(1000, world).unwrap());
    }
    for scene in ParticleScene::value_variants() {
        matrix::assert_same_everywhere(300, |world| scene.build(10_000, world).unwrap());
    }
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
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
