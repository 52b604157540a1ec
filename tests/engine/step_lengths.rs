//! Steps of any length, in any order.

use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, BodyId, Collider, Error, Joint, JointId};

/// Ten cubes that hang by ball joints. Returns the top joint.
fn hang_chain(sim: &mut Sim) -> JointId {
    let mut last = sim.add(Body::fixed());
    let mut hang = |link: u32| {
        let anchor = Vec3::NEG_Y * link as f32;
        let next = sim.add(still(anchor - Vec3::Y * 0.5, block(0.6, 0.6, 0.6)).mass(10.0));
        sim.add_joint(Joint::ball(std::mem::replace(&mut last, next), next, anchor).break_force(3000.0)).unwrap()
    };
    (0..10).map(&mut hang).collect::<Vec<_>>()[0]
}

/// Returns the top of five cubes.
fn build_stack(sim: &mut Sim) -> BodyId {
    sim.add_ground();
    [0.5, 1.5, 2.5, 3.5, 4.5].map(|height| sim.add(cube(Vec3::Y * height)))[4]
}

#[test]
fn odd_steps_leave_a_hanging_chain_at_rest() {
    on_both(config(), |sim| {
        let top = hang_chain(sim);
        sim.run(120);
        for (dt, count) in [(1e-3, 1), (1e-4, 1), (1e-6, 1), (1e-6, 30), (1e-3, 20), (0.04, 1), (0.3, 1)] {
            for _ in 0..count {
                sim.step(dt).unwrap();
                assert_below(sim.stats().max_speed, 0.1);
                assert_near(sim.joint(top).unwrap().force().y, 100.0 * G, 100.0);
            }
            assert_below(peak(sim, 10, |sim| sim.stats().max_speed), 0.1);
        }
    });
}

#[test]
fn stack_stands_through_frames_that_are_a_step_and_a_remainder() {
    on_both(config(), |sim| {
        let top = build_stack(sim);
        let mut random = Random(1);
        for _ in 0..300 {
            let frame = DT + random.between(-1e-3, 1e-3);
            for dt in [frame.min(DT), frame - DT].into_iter().filter(|dt| *dt >= 1e-6) {
                sim.step(dt).unwrap();
                assert_below(sim.stats().max_speed, 0.3);
                assert_close(sim.get(top).position(), Vec3::Y * 4.5, 0.03);
            }
        }
    });
}

#[test]
fn stack_stands_through_steps_of_every_length() {
    on_both(config(), |sim| {
        let top = build_stack(sim);
        let mut random = Random(2);
        for _ in 0..60 {
            sim.step(10f32.powf(random.between(-6.0, 0.0))).unwrap();
            assert_below(sim.stats().max_speed, 0.3);
            assert_close(sim.get(top).position(), Vec3::Y * 4.5, 0.03);
        }
    });
}

#[test]
fn short_steps_make_joints_stiffer_once_they_last() {
    let stretch = |dt: f32| {
        let mut sim = Sim::cpu(config());
        hang_chain(&mut sim);
        sim.advance(dt, (3.0 / dt) as u32);
        -9.5 - sim.bodies().last().unwrap().position().y
    };
    assert_below(stretch(DT / 4.0), stretch(DT) / 8.0);
}

#[test]
fn one_long_step_does_what_many_short_ones_do() {
    on_both(weightless(), |sim| {
        sim.add(fixed(Vec3::X * 3.0, block(1.0, 4.0, 4.0)));
        let bounced = sim.add(moving(Vec3::ZERO, Vec3::X * 4.0, elastic(Collider::sphere(0.5))));
        let pushed = sim.add(ball(Vec3::Y * 9.0).mass(2.0));
        let lift = sim.add(Body::kinematic().position(Vec3::Z * 9.0).collider(block(2.0, 1.0, 2.0)));
        let rider = sim.add(cube(Vec3::new(0.0, 1.0, 9.0)));
        let target = (Vec3::new(0.0, 3.0, 9.0), Quat::from_rotation_y(1.0));
        sim.body_mut(pushed).unwrap().apply_force(Vec3::X * 6.0).unwrap();
        sim.body_mut(lift).unwrap().move_to(target.0, target.1).unwrap();
        sim.step(1.0).unwrap();

        assert_eq!((sim.profile().steps, sim.get(rider).step()), (1, 1));
        assert_close(sim.get(bounced).position(), Vec3::ZERO, 0.01);
        assert_close(sim.get(pushed).linear_velocity(), Vec3::X * 3.0, 1e-3);
        assert_eq!((sim.get(lift).position(), sim.get(lift).rotation()), target);
        assert_near(sim.get(rider).linear_velocity().y, 3.0, 0.2);
        sim.run(1);
        assert_close(sim.get(pushed).linear_velocity(), Vec3::X * 3.0, 1e-3);
        assert_eq!(sim.get(lift).position(), target.0);
    });
}

#[test]
fn long_step_that_overflows_midway_goes_on_from_there() {
    let [mut cpu, mut gpu] = [Sim::cpu(config()), Sim::cramped_gpu(config())];
    for sim in [&mut cpu, &mut gpu] {
        sim.add_ground();
        for index in 0..60 {
            let place = Vec3::new(index as f32, 0.5 + 0.02 * index as f32, 0.0);
            sim.add(still(place, Collider::sphere(0.2).restitution(0.7).events(true)));
        }
        sim.step_many(0.4, 2).unwrap();
    }
    assert!(gpu.profile().overflows > 1);
    assert_same(&mut gpu, &mut cpu);
    let events = cpu.drain_events();
    assert!(events.len() > 120 && events == gpu.drain_events());
}

#[test]
fn long_step_with_too_many_pairs_keeps_the_stretches_before() {
    on_both(config().max_pairs(1), |sim| {
        sim.add_ground();
        let ids = [1.0, 2.0].map(|height| sim.add(ball(Vec3::new(3.0 * height, height, 0.0))));
        assert!(matches!(sim.step(1.0), Err(Error::TooManyPairs { .. })));
        assert_near(sim.get(ids[0]).position().y, 0.5, 0.05);
        sim.set_max_pairs(9).unwrap();
        sim.step(1.0).unwrap();
        assert_eq!(sim.profile().steps, 1);
        assert_near(sim.get(ids[1]).position().y, 0.5, 0.01);
    });
}
