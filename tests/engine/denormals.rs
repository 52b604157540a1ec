//! Hardware GPUs flush denormals and not every software driver does, so a CPU that flushes them stands in for one.

use scenes::{DT, ParticleScene, SceneSet, config};
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, Collider, ForceField, Particle, ParticleSystem, World};

fn set_flushing(flushing: bool) {
    let control: u32 = if flushing { 0x9FC0 } else { 0x1F80 };
    // SAFETY: this changes only how denormals are treated, on this thread and for one step at a time.
    unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &control) };
}

fn assert_flushing_changes_nothing(steps: u32, build: impl Fn(&mut World) + Sync) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let [mut flushing, mut plain] = [(); 2].map(|()| World::cpu(config()).unwrap());
        build(&mut flushing);
        build(&mut plain);
        for step in 0..steps {
            set_flushing(true);
            flushing.step(DT).unwrap();
            set_flushing(false);
            plain.step(DT).unwrap();
            assert_eq!(flushing.first_difference(&mut plain).unwrap(), None, "step {step}");
        }
    });
}

#[test]
fn heaps_come_to_rest_alike() {
    for size in [0.5, 0.005, 0.001] {
        for (friction, damping) in [(0.0, 0.0), (0.0, 3.0), (0.5, 0.0), (0.5, 3.0)] {
            assert_flushing_changes_nothing(900, |world| {
                world
                    .add_body(
                        Body::fixed()
                            .position(Vec3::NEG_Y * 0.5)
                            .collider(Collider::cuboid(Vec3::new(50.0, 0.5, 50.0))),
                    )
                    .unwrap();
                for index in 0..48 {
                    let shape =
                        if index % 3 == 0 { Collider::sphere(size) } else { Collider::cuboid(Vec3::splat(size)) };
                    let place = Vec3::new(
                        (index % 4) as f32 * 2.02,
                        (1 + index / 16 * 2) as f32,
                        (index / 4 % 4) as f32 * 2.02,
                    );
                    let body = Body::dynamic()
                        .position(place * size)
                        .rotation(Quat::from_rotation_y(if index % 5 == 0 { 0.01 } else { 0.0 }));
                    world
                        .add_body(
                            body.linear_damping(damping).angular_damping(damping).collider(shape.friction(friction)),
                        )
                        .unwrap();
                }
            });
        }
    }
}

#[test]
fn particles_come_to_rest_alike() {
    for scene in [ParticleScene::Fountain, ParticleScene::TickerTape] {
        assert_flushing_changes_nothing(900, |world| {
            scene.build(300, world).unwrap();
            let still =
                ParticleSystem::new(1).gravity_scale(0.0).damping(20.0).field(ForceField::point(Vec3::ZERO, 0.1));
            for system in [still.clone(), still.flakes(1.2)] {
                let id = world.add_particle_system(system).unwrap();
                world
                    .spawn_particles(
                        id,
                        &[Particle::new(Vec3::X * 0.05).velocity(Vec3::ONE).angular_velocity(Vec3::ONE)],
                    )
                    .unwrap();
            }
        });
    }
}

#[test]
fn tiny_and_extreme_values_step_alike() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let mut faults = Vec::new();
        for seed in 0..300 {
            let [mut flushing, mut plain] = [true, false].map(|flushes| {
                let mut world = World::cpu(config()).unwrap();
                crate::extremes::play_extremes(&mut world, seed, |world, dt| {
                    set_flushing(flushes);
                    let result = world.step(dt);
                    set_flushing(false);
                    result.unwrap();
                });
                world
            });
            faults.extend(flushing.first_difference(&mut plain).unwrap().map(|found| format!("seed {seed}: {found}")));
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    });
}
