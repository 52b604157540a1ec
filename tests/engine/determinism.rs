//! The same bits everywhere, in short runs that start in contact. `long_runs` has the long ones.

use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, Stage};

use scenes::{GameScene, ParticleScene, Scene, SceneSet};
use testkit::harness::*;
use testkit::matrix::{assert_same_everywhere, assert_same_with};
use testkit::random_world;

#[test]
fn random_world_is_the_same_everywhere() {
    assert!(assert_same_everywhere(25, |world| random_world::fill(world, 1, 700, 6.0)) > 0);
}

#[test]
fn pyramids_are_the_same_everywhere() {
    assert!(assert_same_everywhere(10, |world| _ = Scene::ManyPyramids.layout(600).add_to(world).unwrap()) > 0);
}

#[test]
fn ragdolls_are_the_same_everywhere() {
    assert_same_everywhere(30, |world| Scene::Ragdolls.build(900, world).unwrap());
}

#[test]
fn playground_is_the_same_everywhere() {
    assert_same_with(GameScene::config, 150, |world| GameScene::Playground.build(120, world).unwrap());
}

#[test]
fn arcade_is_the_same_everywhere() {
    assert_same_with(GameScene::config, 60, |world| GameScene::Arcade.build(56, world).unwrap());
}

#[test]
fn fairground_gives_the_same_bits() {
    assert_same_with(GameScene::config, 60, |world| GameScene::Fairground.build(42, world).unwrap());
}

#[test]
#[ignore = "long; scripts/test --full runs it, and the cross-check has a smaller workshop"]
fn workshop_gives_the_same_bits() {
    assert_same_with(GameScene::config, 60, |world| GameScene::Workshop.build(140, world).unwrap());
}

#[test]
fn particles_are_the_same_everywhere() {
    assert_same_everywhere(12, |world| {
        random_world::fill(world, 1, 100, 4.0);
        for seed in 0..60 {
            random_world::edit_particles(world, seed, 4.0);
        }
        ParticleScene::Attractor.build(9000, world).unwrap();
    });
}

#[test]
fn random_edits_and_changes_of_backend_leave_no_trace() {
    let mut worlds = [Sim::cpu(config()), Sim::gpu(config())];
    for world in &mut worlds {
        random_world::fill(world, 2, 120, 4.0);
    }
    for step in 0..150 {
        worlds[1].move_to(if step % 23 < 19 { Backend::Gpu } else { Backend::Cpu });
        for world in &mut worlds {
            random_world::edit(world, step, 4.0);
            random_world::edit_particles(world, step, 4.0);
            world.step(DT / (1 + step % 2) as f32).unwrap();
        }
        let [cpu, gpu] = &mut worlds;
        assert_eq!(
            (gpu.contacts(), gpu.stats(), gpu.drain_events()),
            (cpu.contacts(), cpu.stats(), cpu.drain_events())
        );
        assert!(cpu.particle_systems().all(|id| gpu.particle_stats(id) == cpu.particle_stats(id)));
        assert_same(gpu, cpu);
    }
}

#[test]
fn hash_sees_an_edit_that_no_step_has_used_yet() {
    on_both(config(), |sim| {
        let id = sim.add(ball(Vec3::ZERO));
        sim.run(1);
        let before = sim.hash();
        sim.body_mut(id).unwrap().apply_torque(Vec3::X).unwrap();
        assert_ne!(sim.hash(), before);
    });
}

#[test]
fn difference_of_one_bit_is_found_and_named() {
    let mut cpu = Sim::cpu(config());
    let mut gpu = Sim::gpu(config());
    for (sim, speed) in [(&mut cpu, 1f32), (&mut gpu, 1f32.next_up())] {
        sim.add_ground();
        sim.add(ball(Vec3::Y * 9.0).linear_velocity(Vec3::Z * speed));
    }
    let difference = cpu.first_difference(&mut gpu).unwrap().unwrap();
    assert_eq!((difference.stage, difference.body), (Some(Stage::Integrate), Some(1)));
    assert_eq!(difference.field, "velocity.linear[2]");
    assert_eq!(difference.values, ["1.0 (0x3f800000)", "1.0000001 (0x3f800001)"]);
}
