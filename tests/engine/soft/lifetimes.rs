//! Soft bodies through changes of backend, snapshots, shrinking and a lost device; and what they cost a GPU.

use testkit::device;
use testkit::harness::*;
use testkit::matrix::assert_same_with;
use testkit::soft::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::testing::{SilentLoss, with_seams};
use vulkan_physics::*;

#[test]
fn every_kind_gives_the_same_bits_everywhere() {
    assert_same_with(WorldConfig::default, 20, |world| _ = sampler(world, Vec3::X * 700.0));
}

#[test]
fn bodies_of_many_patches_give_the_same_bits_on_many_threads() {
    assert_same_with(
        || config().substeps(2).fine_steps(2),
        3,
        |world| {
            world.add_body(ball(Vec3::new(1.0, -0.505, 1.0))).unwrap();
            world
                .add_soft_body(trampoline(Vec3::ZERO, 2.0, 48).linear_velocity(Vec3::NEG_Y).self_collision(true))
                .unwrap();
            world
                .add_soft_body(jelly(Vec3::splat(0.01), Vec3::ONE, [9; 3]).0.linear_velocity(Vec3::NEG_Y * 9.0))
                .unwrap();
        },
    );
}

#[test]
fn crumpled_and_crowded_cloth_gives_the_same_bits() {
    on_both(weightless().substeps(1).fine_steps(2), |sim| {
        let id = sim.add_soft_body(SoftBody::cloth_grid(Vec3::ZERO, Vec3::X, Vec3::Z, 24, 24).pin(0..625)).unwrap();
        let mut random = scenes::Random(2);
        let targets = (0..625u32)
            .map(|vertex| (vertex, random.vector(0.03) + Vec3::X * 0.001 * vertex.saturating_sub(520) as f32));
        sim.soft_body_mut(id).unwrap().move_pins(targets).unwrap();
        sim.run(2);
        let mut cloth = sim.soft_body_mut(id).unwrap();
        cloth.release(0..625).and_then(|()| cloth.set_self_collision(true)).unwrap();
        sim.run(1);
        assert!(top_speed(sim, id) < 200.0);
    });
}

#[test]
fn edits_show_at_once_and_long_steps_take_pins_all_the_way() {
    on_both(weightless().fine_steps(1), |sim| {
        let id = sim.add_soft_body(SoftBody::cloth_grid(Vec3::ZERO, Vec3::X, Vec3::Z, 2, 2)).unwrap();
        let mut cloth = sim.soft_body_mut(id).unwrap();
        cloth.apply_impulse(Vec3::X * 0.3).unwrap();
        cloth.rotate_about(Vec3::ZERO, Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)).unwrap();
        cloth.teleport(Vec3::X * 5.0).unwrap();
        assert_close(center(sim, id), Vec3::new(5.0, 0.5, 0.5), 1e-5);
        sim.advance(0.1, 1);
        assert_close(center(sim, id), Vec3::new(5.0, 0.6, 0.5), 1e-4);
        let mut cloth = sim.soft_body_mut(id).unwrap();
        cloth.pin([0]).and_then(|()| cloth.move_pins([(0, Vec3::splat(4.0))])).unwrap();
        for _ in 0..2 {
            sim.advance(0.1, 1);
            assert_close(positions(sim, id)[0], Vec3::splat(4.0), 1e-4);
        }
    });
}

#[test]
fn snapshots_moves_and_shrinking_change_no_bit() {
    let [mut sim, mut reference] = [Sim::gpu(WorldConfig::default()), Sim::cpu(WorldConfig::default())];
    let large = sim.add_soft_body(trampoline(Vec3::Y * 50.0, 9.0, 40)).unwrap();
    let weight = sampler(&mut sim, Vec3::ZERO);
    sim.run(2);
    reference.restore(&Snapshot::from_bytes(&sim.snapshot().unwrap().to_bytes()).unwrap()).unwrap();
    let bytes = sim.profile().device_bytes;
    for world in [&mut sim, &mut reference] {
        world.remove_soft_body(large).unwrap();
        world.run(3);
    }
    assert!(sim.profile().device_bytes < bytes / 3);
    for backend in [Backend::Cpu, Backend::Gpu] {
        sim.move_to(backend);
        [&mut sim, &mut reference].into_iter().for_each(|world| world.run(2));
        assert_same(&mut sim, &mut reference);
    }
    for world in [&mut sim, &mut reference] {
        world.remove_body(weight).unwrap();
        assert!(world.soft_bodies().all(|body| body.attachment(0) == Ok(None)));
        world.run(2);
    }
    assert_same(&mut sim, &mut reference);
}

#[test]
fn lost_device_leaves_each_at_rest_by_its_pins() {
    let mut world = World::with_gpu(config(), device::gpu()).unwrap();
    let id = world.add_soft_body(SoftBody::rope(&line(Vec3::ZERO, Vec3::X, 4)).pin([0])).unwrap();
    world.soft_body_mut(id).unwrap().move_pins([(0, Vec3::Y * 0.5)]).unwrap();
    world.step_many(DT, 5).unwrap();
    with_seams(|seams| seams.silent_loss = Some(SilentLoss::Scribbles));
    assert!(matches!(world.step(DT), Err(Error::DeviceLost { .. })));
    with_seams(|seams| seams.silent_loss = None);
    assert_close(positions(&mut world, id)[4], Vec3::new(1.0, 0.5, 0.0), 1e-5);
    world.step_many(DT, 5).unwrap();
    assert_close(positions(&mut world, id)[0], Vec3::Y * 0.5, 1e-5);
}

#[test]
fn they_add_at_most_two_hundred_dispatches_without_self_collision() {
    let dispatches = |bodies: &[SoftBody]| {
        let mut sim = Sim::gpu(config());
        sim.add_ground();
        sim.add(cube(Vec3::Y * 50.0));
        bodies.iter().for_each(|body| _ = sim.add_soft_body(body.clone()).unwrap());
        sim.run(1);
        let before = sim.profile().dispatches;
        sim.run(1);
        sim.profile().dispatches - before
    };
    let small = |index: u32| trampoline(Vec3::new(index as f32, 1.0, 0.0), 0.5, 3);
    let plain = dispatches(&[]);
    for bodies in
        [vec![trampoline(Vec3::Y, 3.0, 64)], vec![jelly(Vec3::Y, Vec3::ONE, [12; 3]).0], (0..100).map(small).collect()]
    {
        let more = dispatches(&bodies) - plain;
        assert!(more <= 200, "{more} for {:?}", bodies[0]);
    }
}
