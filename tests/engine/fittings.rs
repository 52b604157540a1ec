//! Drives, six-axis joints and couplings, against the answers of mechanics.

use std::f32::consts::{FRAC_PI_2, TAU};

use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

/// A body of 2 kg that touches nothing.
fn part(position: Vec3, collider: Collider) -> Body {
    still(position, collider.groups(0, 0)).mass(2.0)
}

fn brick(position: Vec3) -> Body {
    part(position, block(0.4, 0.4, 0.4))
}

/// That of a brick, about any axis.
const INERTIA: f32 = 2.0 * 0.16 / 6.0;

fn lane(index: usize) -> Vec3 {
    Vec3::Z * 3.0 * index as f32
}

fn turn_from(sim: &Sim, id: BodyId, expected: Quat) -> f32 {
    2.0 * (sim.get(id).rotation() * expected.inverse()).xyz().length().asin()
}

#[test]
fn drive_reaches_its_target_sleeps_and_wakes_for_the_next() {
    on_both(WorldConfig::default().gravity(Vec3::ZERO), |sim| {
        let target = Quat::from_scaled_axis(Vec3::new(0.9, -1.1, 0.5));
        let limb = || part(Vec3::X * 0.3, rod(0.6, 0.1)).rotation(lying());
        let (ball, socket) = hang(sim, limb(), |a, b| Joint::ball(a, b, Vec3::ZERO).drive(target, 5.0, 1.0, 500.0));
        let (door, hinge) = hang(sim, limb(), |a, b| {
            Joint::hinge(a, b, Vec3::ZERO, Vec3::Y).drive(Quat::from_rotation_y(2.0), 5.0, 1.0, 500.0)
        });
        let (held, _) = hang(sim, limb(), |a, b| {
            Joint::hinge(a, b, Vec3::ZERO, Vec3::Y).limits(-0.5, 0.5).drive(Quat::from_rotation_y(2.0), 5.0, 1.0, 20.0)
        });
        sim.run(120);
        assert_below(turn_from(sim, ball, target * lying()), 2e-3);
        assert_near(sim.joint(hinge).unwrap().angle(), 2.0, 2e-3);
        assert_below(turn_from(sim, held, Quat::from_rotation_y(0.5) * lying()), 0.01);
        assert!([ball, door, held].iter().all(|id| sim.get(*id).is_sleeping()));

        sim.set_drive_targets(&[socket, hinge], &[target, Quat::from_rotation_y(1.0)]).unwrap();
        sim.run(1);
        assert!(sim.get(ball).is_sleeping() && !sim.get(door).is_sleeping());
        sim.run(60);
        assert_near(sim.joint(hinge).unwrap().angle(), 1.0, 2e-3);
    });
}

#[test]
fn drive_is_a_spring_of_its_frequency_up_to_its_torque_and_goes_limp() {
    on_both(config(), |sim| {
        // A weight 1 m out makes m g newton metres, on a moment of inertia of about m.
        let [(soft, _), (strong, joint), (weak, _)] =
            [(4.0, 99.0), (30.0, 2.2 * G), (30.0, 1.0 * G)].map(|(hertz, most)| {
                let weight = part(Vec3::X, Collider::sphere(0.05));
                hang(sim, weight, |a, b| Joint::ball(a, b, Vec3::ZERO).drive(Quat::IDENTITY, hertz, 1.0, most))
            });
        sim.run(6);
        assert_near(sim.get(weak).linear_velocity().y, -0.5 * G * 0.1, 0.02);
        sim.run(60);
        assert_near(sim.get(soft).position().y, -G / (TAU * 4.0).powi(2), 1e-3);
        assert_near(sim.get(strong).position().y, 0.0, 1e-3);
        assert_close(sim.joint(joint).unwrap().torque(), Vec3::Z * 2.0 * G, 0.2);
        assert_close(sim.joint(joint).unwrap().force(), Vec3::Y * 2.0 * G, 0.2);
        sim.joint_mut(joint).unwrap().clear_drive().unwrap();
        sim.run(6);
        assert_near(sim.get(strong).linear_velocity().y, -G * 0.1, 0.02);
    });
}

#[test]
fn driven_limbs_in_free_flight_keep_their_momenta() {
    on_both(weightless(), |sim| {
        let limbs = [0.0, 0.6, 1.2].map(|x| sim.add(part(Vec3::X * x, rod(0.6, 0.15)).rotation(lying())));
        let joints = [0, 1].map(|at| {
            let joint = Joint::ball(limbs[at], limbs[at + 1], Vec3::X * (0.3 + 0.6 * at as f32));
            sim.add_joint(joint.drive(Quat::IDENTITY, 10.0, 1.0, 200.0)).unwrap()
        });
        for step in 0..90 {
            let swing = (step as f32 * 0.1).sin();
            sim.set_drive_targets(&joints, &[Quat::from_rotation_y(swing), Quat::from_rotation_z(-swing)]).unwrap();
            sim.run(1);
        }
        let [linear, angular] = momenta(sim);
        assert_below(linear.length() as f32, 1e-3);
        assert_below(angular.length() as f32, 0.05);
    });
}

#[test]
fn six_axis_joint_moves_on_just_its_free_axes() {
    on_both(weightless(), |sim| {
        let frees = [
            (Axes::NONE, Vec3::ZERO, Vec3::ZERO),
            (Axes::TRANSLATION_Y, Vec3::Y, Vec3::ZERO),
            (Axes::TRANSLATION_X | Axes::TRANSLATION_Z | Axes::ROTATION_Y, Vec3::new(1.0, 0.0, 1.0), Vec3::Y),
            (Axes::ROTATION_X, Vec3::ZERO, Vec3::X),
            (Axes::ROTATION_Z | Axes::TRANSLATION_Z, Vec3::Z, Vec3::Z),
            (Axes::ROTATION, Vec3::ZERO, Vec3::ONE),
            (Axes::TRANSLATION, Vec3::ONE, Vec3::ZERO),
        ];
        let thrown = brick(Vec3::ZERO).linear_velocity(Vec3::ONE).angular_velocity(Vec3::ONE * 4.0);
        let bodies =
            frees.map(|(axes, ..)| hang(sim, thrown.clone(), |a, b| Joint::six_axis(a, b, Vec3::ZERO).free(axes)).0);
        sim.run(120);
        for (id, (_, linear, angular)) in bodies.into_iter().zip(frees) {
            assert_close(sim.get(id).linear_velocity(), linear, 0.02);
            assert_close(sim.get(id).angular_velocity(), angular * 4.0, 0.05);
            assert_close(sim.get(id).position(), linear * 2.0, 0.04);
        }
    });
}

#[test]
fn six_axis_ranges_bound_one_axis_or_several_together() {
    on_both(weightless(), |sim| {
        let mut pushed = |finish: fn(Joint) -> Joint, force: Vec3, torque: Vec3| {
            let (id, joint) = hang(sim, brick(Vec3::ZERO), |a, b| finish(Joint::six_axis(a, b, Vec3::ZERO)));
            let mut body = sim.body_mut(id).unwrap();
            body.set_constant_force(force).unwrap();
            body.set_constant_torque(torque).unwrap();
            joint
        };
        let slanted = Vec3::new(0.6, 0.0, -0.8);
        let cases = [
            (
                pushed(|joint| joint.range(Axes::TRANSLATION_Y, -0.2, 0.5), Vec3::splat(-9.0), Vec3::ZERO),
                Vec3::Y * -0.2,
                Vec3::ZERO,
            ),
            (
                pushed(|joint| joint.range(Axes::ROTATION_Z, -0.3, 2.5), Vec3::ZERO, Vec3::ONE),
                Vec3::ZERO,
                Vec3::Z * 2.5,
            ),
            (
                pushed(
                    |joint| joint.range(Axes::TRANSLATION_X | Axes::TRANSLATION_Z, 0.0, 0.5),
                    slanted * 9.0,
                    Vec3::ZERO,
                ),
                slanted * 0.5,
                Vec3::ZERO,
            ),
            (
                pushed(|joint| joint.range(Axes::ROTATION_X | Axes::ROTATION_Z, 0.0, 0.7), Vec3::ZERO, slanted),
                Vec3::ZERO,
                slanted * 0.7,
            ),
            (
                pushed(
                    |joint| joint.soft_range(Axes::TRANSLATION_X, -0.1, 0.1, Spring::force(200.0, 40.0)),
                    Vec3::X * 10.0,
                    Vec3::ZERO,
                ),
                Vec3::X * (0.1 + 10.0 / 200.0),
                Vec3::ZERO,
            ),
        ];
        sim.run(120);
        for (joint, offset, turn) in cases {
            let (position, rotation) = sim.joint(joint).unwrap().relative_pose();
            assert_close(position, offset, 3e-3);
            assert_close(rotation.to_scaled_axis(), turn, 0.01);
        }
    });
}

#[test]
fn six_axis_drives_pull_as_their_springs_say() {
    on_both(config(), |sim| {
        let mut driven = |axes, position, speed, spring, most| {
            hang(sim, brick(Vec3::ZERO), |a, b| {
                Joint::six_axis(a, b, Vec3::ZERO).axis_drive(axes, position, speed, spring, most)
            })
        };
        let (by_force, joint) = driven(Axes::TRANSLATION_Y, 1.0, 0.0, Spring::force(400.0, 60.0), f32::MAX);
        let (by_hertz, _) = driven(Axes::TRANSLATION_Y, 1.0, 0.0, Spring::hertz(2.0, 1.0), f32::MAX);
        let (turned, _) = driven(Axes::ROTATION_Y, -2.0, 0.0, Spring::force(1e9, 1e6), 5.0);
        let (spun, _) = driven(Axes::ROTATION_X, 0.0, 3.0, Spring::acceleration(0.0, 50.0), f32::MAX);
        let (weak, _) = driven(Axes::ROTATION_Z, 0.0, 99.0, Spring::force(0.0, 1e4), 0.1);
        sim.run(180);
        assert_near(sim.get(by_force).position().y, 1.0 - 2.0 * G / 400.0, 2e-3);
        assert_close(sim.joint(joint).unwrap().force(), Vec3::Y * 2.0 * G, 0.2);
        assert_near(sim.get(by_hertz).position().y, 1.0 - G / (TAU * 2.0).powi(2), 2e-3);
        assert_below(turn_from(sim, turned, Quat::from_rotation_y(-2.0)), 2e-3);
        assert_close(sim.get(spun).angular_velocity(), Vec3::X * 3.0, 0.01);
        assert_close(sim.get(weak).angular_velocity(), Vec3::Z * 0.1 * 3.0 / INERTIA, 0.05);

        sim.joint_mut(joint).unwrap().set_range(Axes::TRANSLATION_Y, 0.0, 0.4).unwrap();
        sim.run(60);
        assert_near(sim.get(by_force).position().y, 0.4, 3e-3);
    });
}

#[test]
fn wheel_on_one_six_axis_joint_steers_and_spins_without_gaining_speed() {
    on_both(weightless(), |sim| {
        let all = [(Axes::ROTATION_X, Vec3::X), (Axes::ROTATION_Y, Vec3::Y), (Axes::ROTATION_Z, Vec3::Z)];
        let mut wheels = Vec::new();
        for ((steering, up), (axle, side)) in
            all.into_iter().flat_map(|one| all.map(|other| (one, other))).filter(|(one, other)| one != other)
        {
            let spinning = brick(Vec3::ZERO).angular_velocity(side * 3.0 + up * 0.3);
            let free = |a, b| Joint::six_axis(a, b, Vec3::ZERO).free(axle);
            let steered = hang(sim, spinning.clone(), |a, b| {
                free(a, b).axis_drive(steering, 0.4, 0.0, Spring::hertz(5.0, 1.0), 99.0)
            });
            let stopped = hang(sim, spinning, |a, b| free(a, b).range(steering, -0.5, 0.4));
            wheels.extend([steered.0, stopped.0].map(|id| (id, side, Quat::from_axis_angle(up, 0.4) * side)));
        }
        sim.run(180);
        for (id, side, heading) in wheels {
            assert_close(sim.get(id).rotation() * side, heading, 0.01);
            assert_close(sim.get(id).angular_velocity(), heading * 3.0, 0.05);
        }
    });
}

#[test]
fn freeing_an_axis_takes_it_out_of_a_shared_range() {
    on_both(weightless(), |sim| {
        let thrown = brick(Vec3::ZERO).linear_velocity(Vec3::Y * 4.0);
        let (id, joint) =
            hang(sim, thrown, |a, b| Joint::six_axis(a, b, Vec3::ZERO).range(Axes::TRANSLATION, 0.0, 1.0));
        sim.joint_mut(joint).unwrap().set_free(Axes::TRANSLATION_Y).unwrap();
        sim.run(30);
        assert_near(sim.get(id).position().y, 2.0, 0.01);
    });
}

#[test]
fn gears_that_step_up_a_strong_motor_settle_at_their_ratio() {
    on_both(weightless(), |sim| {
        let trains = [&[10.0][..], &[-3.0, -3.0], &[-2.0, -2.0, -2.0]].map(|ratios| {
            let hinge = |a, b| Joint::hinge(a, b, Vec3::ZERO, Vec3::Z);
            let mut last = hang(sim, brick(Vec3::ZERO), |a, b| hinge(a, b).motor(1.0, 5000.0)).0;
            for ratio in ratios {
                let next = hang(sim, brick(Vec3::ZERO), hinge).0;
                sim.add_joint(Joint::gear(last, next, Vec3::Z, Vec3::Z, *ratio)).unwrap();
                last = next;
            }
            (last, ratios.iter().product::<f32>())
        });
        sim.run(150);
        for (last, ratio) in trains {
            assert_near(sim.get(last).angular_velocity().z, ratio, 0.05);
        }
    });
}

#[test]
fn gears_and_racks_share_inertia_by_their_ratio_and_do_not_slip() {
    on_both(weightless(), |sim| {
        let wheel = |sim: &mut Sim, at: Vec3, axis| hang(sim, brick(at), |a, b| Joint::hinge(a, b, at, axis)).0;
        let [driver, bevel, pinion] =
            [(0, Vec3::Z), (1, Vec3::X), (2, Vec3::Z)].map(|(at, axis)| wheel(sim, lane(at), axis));
        let (rack, _) = hang(sim, brick(lane(3)), |a, b| Joint::slider(a, b, lane(3), Vec3::X));
        let gears = sim.add_joint(Joint::gear(driver, bevel, Vec3::Z, Vec3::X, -3.0)).unwrap();
        sim.add_joint(Joint::rack(pinion, rack, Vec3::Z, Vec3::X, 0.1)).unwrap();
        for id in [driver, pinion] {
            sim.body_mut(id).unwrap().set_constant_torque(Vec3::Z).unwrap();
        }
        sim.run(120);
        let spin = 2.0 / (INERTIA * (1.0 + 9.0));
        assert_close(sim.get(driver).angular_velocity(), Vec3::Z * spin, 0.02);
        assert_close(sim.get(bevel).angular_velocity(), Vec3::X * spin * -3.0, 0.06);
        let turn = spin * (1.0 + DT / 8.0);
        assert_below(turn_from(sim, driver, Quat::from_rotation_z(turn)), 0.01);
        assert_below(turn_from(sim, bevel, Quat::from_rotation_x(-3.0 * turn)), 0.03);
        let speed = 0.1 * 2.0 / (INERTIA + 2.0 * 0.01);
        assert_close(sim.get(rack).linear_velocity(), Vec3::X * speed, 0.02);
        assert_near(sim.get(rack).position().x, speed, 0.02);

        sim.joint_mut(gears).unwrap().set_ratio(0.5).unwrap();
        sim.run(5);
        assert_near(sim.get(bevel).angular_velocity().x / sim.get(driver).angular_velocity().z, 0.5, 0.01);
    });
}

#[test]
fn pulley_is_atwoods_machine_and_its_rope_goes_slack() {
    on_both(config(), |sim| {
        let mut machine = |mass: f32, ratio: f32, toss: f32| {
            let places = [Vec3::NEG_X, Vec3::X];
            let [a, b] = [brick(places[0]).mass(mass), brick(places[1])]
                .map(|body| sim.add(body.linear_velocity(Vec3::Y * toss)));
            sim.add_joint(Joint::pulley(a, b, places, places.map(|at| at + Vec3::Y * 9.0), ratio)).unwrap();
            [a, b]
        };
        let [uneven, tackle, tossed] = [machine(6.0, 1.0, 0.0), machine(1.0, 2.0, 0.0), machine(2.0, 1.0, 6.0)];
        sim.run(30);
        assert_near(sim.get(uneven[0]).linear_velocity().y, -0.25 * G, 0.02);
        assert_near(sim.get(uneven[1]).position().y, -sim.get(uneven[0]).position().y, 2e-3);
        assert_near(sim.get(tossed[0]).linear_velocity().y, 6.0 - 0.5 * G, 0.02);
        sim.run(90);
        for id in [tackle, tossed].concat() {
            assert_near(sim.get(id).position().y, 0.0, 5e-3);
        }
    });
}

#[test]
fn fitted_joints_break_under_the_load_of_their_fittings() {
    on_both(config(), |sim| {
        let joints = [1.9, 2.1].map(|share| {
            let weight = part(Vec3::X, Collider::sphere(0.05));
            hang(sim, weight, |a, b| {
                Joint::ball(a, b, Vec3::ZERO).drive(Quat::IDENTITY, 2.0, 2.0, 999.0).break_torque(share * G * 1.04)
            })
            .1
        });
        sim.run(90);
        assert_eq!(joints.map(|id| sim.joint(id).unwrap().is_broken()), [true, false]);
    });
}

#[test]
fn bad_fittings_are_refused_by_name_and_change_nothing() {
    let mut sim = Sim::cpu(config());
    let [a, b] = [0, 1].map(|at| sim.add(brick(lane(at))));
    let (ball, six, quarter) =
        (|| Joint::ball(a, b, Vec3::ZERO), || Joint::six_axis(a, b, Vec3::ZERO), Quat::from_rotation_y(FRAC_PI_2));
    let [driven, limp] = [ball().drive(quarter, 5.0, 1.0, 9.0), ball()].map(|joint| sim.add_joint(joint).unwrap());
    let before = sim.hash();
    let cases = [
        (ball().drive(Quat::NAN, 5.0, 1.0, 9.0), "the length of the drive's target"),
        (ball().drive(quarter, -5.0, 1.0, 9.0), "the drive's hertz"),
        (ball().drive(quarter, 5.0, 1.0, f32::NAN), "the drive's greatest torque"),
        (six().range(Axes::ROTATION_X, -4.0, 1.0), "the range's least"),
        (six().range(Axes::TRANSLATION_X, 2.0, 1.0), "the range's greatest"),
        (six().axis_drive(Axes::TRANSLATION_X, 0.0, 0.0, Spring::hertz(-1.0, 1.0), 1.0), "the spring's stiffness"),
        (Joint::gear(a, b, Vec3::X, Vec3::X, f32::INFINITY), "the coupling's ratio"),
        (Joint::pulley(a, b, [Vec3::ZERO; 2], [Vec3::NAN; 2], 1.0), "the pulley's position"),
        (Joint::pulley(a, b, [Vec3::ZERO; 2], [Vec3::Y; 2], 0.0), "the coupling's ratio"),
    ];
    cases.into_iter().for_each(|(joint, start)| assert_names(sim.add_joint(joint), start));
    for misfit in [six().drive(quarter, 5.0, 1.0, 9.0), ball().free(Axes::ROTATION_X), six().limits(0.0, 1.0)] {
        assert!(matches!(sim.add_joint(misfit), Err(Error::WrongJoint { .. })));
    }
    assert!(matches!(
        sim.set_drive_targets(&[driven, limp], &[Quat::IDENTITY; 2]),
        Err(Error::InBulk { index: 1, .. })
    ));
    assert_names(sim.set_drive_targets(&[driven], &[]), "the number of targets");
    assert_eq!(sim.hash(), before);
}

#[test]
fn drive_whose_numbers_have_decayed_to_almost_nothing_can_be_saved() {
    let mut sim = Sim::cpu(weightless());
    let [a, b] = [0.0, 2.0].map(|x| sim.add(ball(Vec3::X * x)));
    for tiny in 0..4 {
        let [speed, stiffness, damping, effort] = std::array::from_fn(|place| if place == tiny { 1e-20 } else { 1.0 });
        let spring = Spring::force(stiffness, damping);
        sim.add_joint(Joint::six_axis(a, b, Vec3::X).axis_drive(Axes::ROTATION_X, 0.0, speed, spring, effort)).unwrap();
    }
    let mut opened = Sim::cpu(weightless());
    opened.restore(&Snapshot::from_bytes(&sim.snapshot().unwrap().to_bytes()).unwrap()).unwrap();
    assert_same(&mut sim, &mut opened);
}
