//! Joints, against the answers of mechanics.

use std::f32::consts::{PI, TAU};

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Axes, Body, BodyId, Collider, Error, Joint, JointId, Result, World};

use scenes::Scene;
use testkit::harness::*;
use testkit::props::hang;

fn bar() -> Body {
    Body::dynamic().position(Vec3::X).collider(Collider::cuboid(Vec3::new(1.0, 0.05, 0.05)))
}

fn period(sim: &mut Sim, steps: u32, measure: impl Fn(&Sim) -> f32) -> f32 {
    period_of(
        &(0..steps)
            .map(|_| {
                sim.run(1);
                measure(sim)
            })
            .collect::<Vec<f32>>(),
    )
}

/// The time between the first and the last of a measure's upward crossings of zero, over their number.
fn period_of(values: &[f32]) -> f32 {
    let rising = (0..).zip(values.windows(2)).filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<f32> = rising.map(|(step, pair)| (step as f32 + pair[0] / (pair[0] - pair[1])) * DT).collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f32
}

#[test]
fn pendulum_has_the_period_of_its_length() {
    on_both(config(), |sim| {
        let bob = Body::dynamic()
            .position(Quat::from_rotation_z(5f32.to_radians()) * Vec3::NEG_Y)
            .collider(Collider::sphere(0.05));
        let (bob, _) = hang(sim, bob, |a, b| Joint::ball(a, b, Vec3::ZERO));
        assert_near(period(sim, 360, |sim| sim.get(bob).position().x), 2.007, 0.02);
    });
}

#[test]
fn chain_with_a_heavy_end_barely_stretches() {
    on_both(config(), |sim| {
        let link = |index: u32| {
            let sphere = Collider::sphere(0.2).density(if index == 49 { 1e5 } else { 1e3 }).groups(0, 0);
            if index == 0 { Body::fixed() } else { Body::dynamic() }
                .position(Vec3::X * 0.5 * index as f32)
                .collider(sphere)
        };
        let ids: Vec<BodyId> = (0..50).map(|index| sim.add(link(index))).collect();
        for (index, pair) in ids.windows(2).enumerate() {
            sim.add_joint(Joint::ball(pair[0], pair[1], Vec3::X * (0.5 * index as f32 + 0.25))).unwrap();
        }
        let length = |sim: &Sim| {
            ids.windows(2).map(|pair| sim.get(pair[0]).position().distance(sim.get(pair[1]).position())).sum::<f32>()
        };
        let longest = (0..600)
            .map(|_| {
                sim.run(1);
                length(sim)
            })
            .fold(0.0, f32::max);
        assert!(longest <= 1.16 * 24.5, "{}", longest / 24.5);
    });
}

#[test]
fn hinge_motor_keeps_its_speed_and_can_be_changed_or_stalled() {
    on_both(config(), |sim| {
        let (body, hinge) = hang(sim, bar(), |a, b| Joint::hinge(a, b, Vec3::ZERO, Vec3::Z).motor(2.0, 1e5));
        sim.run(30);
        assert_close(sim.get(body).angular_velocity(), Vec3::Z * 2.0, 0.02);
        assert_near(sim.joint(hinge).unwrap().angle(), 1.0, 0.03);
        sim.joint_mut(hinge).unwrap().set_motor(-2.0, 1e5).unwrap();
        sim.run(30);
        sim.joint_mut(hinge).unwrap().set_motor(0.0, 1e5).unwrap();
        sim.run(10);
        assert_close(sim.joint(hinge).unwrap().torque(), Vec3::Z * 20.0 * 9.81, 2.0);
        sim.joint_mut(hinge).unwrap().set_motor(2.0, 50.0).unwrap();
        sim.run(10);
        assert!(sim.get(body).angular_velocity().z < -0.5);
    });
}

#[test]
fn bar_falls_onto_the_limit_of_its_hinge() {
    for axis in [Vec3::Z, Vec3::NEG_Z] {
        on_both(config(), |sim| {
            let (_, hinge) = hang(sim, bar(), |a, b| Joint::hinge(a, b, Vec3::ZERO, axis).limits(-0.5, 0.5));
            let angles: Vec<f32> = (0..90)
                .map(|_| {
                    sim.run(1);
                    -axis.z * sim.joint(hinge).unwrap().angle()
                })
                .collect();
            assert_near(angles.iter().copied().fold(0.0, f32::max), 0.5, 0.02);
            assert_near(angles[89], 0.5, 0.02);
        });
    }
}

#[test]
fn small_bob_on_a_long_arm_obeys_motors_limits_and_axes() {
    on_both(config(), |sim| {
        let joints: [fn(BodyId, BodyId) -> Joint; 4] = [
            |a, b| Joint::hinge(a, b, Vec3::ZERO, Vec3::Z).motor(2.0, 1e6),
            |a, b| Joint::hinge(a, b, Vec3::ZERO, Vec3::Z).limits(-0.5, 0.5),
            |a, b| Joint::ball(a, b, Vec3::ZERO).cone_limit(0.5),
            |a, b| Joint::hinge(a, b, Vec3::ZERO, Vec3::Y),
        ];
        let bob = Body::dynamic().position(Vec3::X * 2.0).collider(Collider::sphere(0.02).groups(0, 0));
        let [driven, stopped, coned, level] = joints.map(|joint| hang(sim, bob.clone(), joint).0);
        for _ in 0..60 {
            sim.run(1);
            assert_near(sim.get(driven).linear_velocity().length(), 4.0, 0.04);
            assert!([stopped, coned].iter().all(|id| sim.get(*id).position().angle_between(Vec3::X) < 0.52));
            assert_close(sim.get(level).position(), Vec3::X * 2.0, 0.005);
        }
        for id in [stopped, coned] {
            assert_near(sim.get(id).position().y, -2.0 * 0.5f32.sin(), 0.02);
        }
    });
}

#[test]
fn springs_swing_at_their_frequency() {
    on_both(weightless(), |sim| {
        let sprung = ball(Vec3::X * 2.0).linear_velocity(Vec3::X);
        let (_, rod) =
            hang(sim, sprung.clone(), |a, b| Joint::distance(a, b, Vec3::ZERO, Vec3::X * 2.0).spring(2.0, 0.0));
        let (_, slider) = hang(sim, sprung.position(Vec3::Y * 5.0), |a, b| {
            Joint::slider(a, b, Vec3::Y * 5.0, Vec3::X).spring(1.0, 0.0)
        });
        assert_near(period(sim, 120, |sim| sim.joint(rod).unwrap().travel() - 2.0), 0.5, 0.02);
        assert_near(period(sim, 150, |sim| sim.joint(slider).unwrap().travel()), 1.0, 0.02);
    });
}

#[test]
fn spring_keeps_its_frequency_when_its_body_is_weighed_anew() {
    let edits: [fn(&mut World, BodyId) -> Result<()>; 5] = [
        |world, id| world.body_mut(id)?.set_mass(1e5),
        |world, id| world.body_mut(id)?.set_mass(0.1),
        |world, id| world.body_mut(id)?.set_inertia(Vec3::splat(1e4), Quat::IDENTITY),
        |world, id| world.body_mut(id)?.set_center_of_mass(Vec3::X * 3.0),
        |world, id| {
            let collider = world.body(id)?.colliders().next().unwrap();
            world.collider_mut(collider)?.set_density(10.0)
        },
    ];
    on_both(weightless(), |sim| {
        let doors = edits.map(|edit| {
            let (door, hinge) = hang(sim, bar(), |a, b| Joint::hinge(a, b, Vec3::ZERO, Vec3::Z).spring(1.0, 0.0));
            sim.body_mut(door).unwrap().set_groups(0, 0).unwrap();
            (door, hinge, edit)
        });
        sim.run(2);
        for (door, hinge, edit) in doors {
            edit(sim, door).unwrap();
            sim.joint_mut(hinge).unwrap().set_rest(0.2).unwrap();
        }
        // Half a swing, to twice the rest.
        sim.run(30);
        doors.iter().for_each(|(_, hinge, _)| assert_near(sim.joint(*hinge).unwrap().angle(), 0.4, 0.01));
    });
}

#[test]
fn spring_keeps_its_frequency_however_far_its_bodies_are_from_the_anchor() {
    let bob = Body::dynamic().position(Vec3::X).collider(Collider::sphere(0.1).groups(0, 0));
    let slider: fn(BodyId, BodyId) -> Joint = |a, b| Joint::slider(a, b, Vec3::ZERO, Vec3::Y);
    let hinge: fn(BodyId, BodyId) -> Joint = |a, b| Joint::hinge(a, b, Vec3::Z * 0.5, Vec3::Z);
    let cases = [
        (Body::fixed(), bar(), hinge),
        (Body::fixed(), bob.clone(), hinge),
        (Body::fixed(), bar(), slider),
        (Body::fixed(), bob, slider),
        (cube(Vec3::new(-1.0, 0.5, 0.0)).mass(30.0), bar(), hinge),
    ];
    on_both(weightless(), |sim| {
        let joints = cases.clone().map(|(a, b, joint)| {
            let a = sim.add(a);
            let b = sim.add(b.linear_velocity(Vec3::Y * 0.3));
            for id in [a, b] {
                sim.body_mut(id).unwrap().set_groups(0, 0).unwrap();
            }
            sim.add_joint(joint(a, b).spring(2.0, 0.0)).unwrap()
        });
        let measure = |sim: &Sim, id| sim.joint(id).map(|joint| joint.angle() + joint.travel()).unwrap();
        let history: Vec<_> = (0..90)
            .map(|_| {
                sim.run(1);
                joints.map(|id| measure(sim, id))
            })
            .collect();
        for case in 0..joints.len() {
            assert_near(period_of(&history.iter().map(|measures| measures[case]).collect::<Vec<_>>()), 0.5, 0.02);
        }
    });
}

#[test]
fn springs_and_rods_go_to_the_rest_that_they_are_given() {
    on_both(weightless(), |sim| {
        let (_, hinge) = hang(sim, bar(), |a, b| Joint::hinge(a, b, Vec3::ZERO, Vec3::Z).spring(4.0, 1.0).rest(0.7));
        let (_, rod) =
            hang(sim, ball(Vec3::Z * 4.0), |a, b| Joint::distance(a, b, Vec3::ZERO, Vec3::Z * 4.0).rest(3.9));
        for (angle, length) in [(0.7, 3.9), (-0.4, 4.1)] {
            sim.joint_mut(hinge).unwrap().set_rest(angle).unwrap();
            sim.joint_mut(rod).unwrap().set_rest(length).unwrap();
            sim.run(40);
            assert_near(sim.joint(hinge).unwrap().angle(), angle, 0.01);
            assert_near(sim.joint(rod).unwrap().travel(), length, 0.01);
        }
        assert_names(sim.joint_mut(rod).unwrap().set_rest(-1.0), "the joint's rest is -1");
    });
}

#[test]
fn setting_given_again_wakes_nothing_even_after_a_restore() {
    on_both(weightless().sleeping(true), |sim| {
        let (body, hinge) = hang(sim, bar(), |a, b| Joint::hinge(a, b, Vec3::ZERO, Vec3::Z).motor(0.0, f32::MAX));
        sim.run(60);
        let snapshot = vulkan_physics::Snapshot::from_bytes(&sim.snapshot().unwrap().to_bytes()).unwrap();
        sim.restore(&snapshot).unwrap();
        sim.joint_mut(hinge).unwrap().set_motor(0.0, f32::MAX).unwrap();
        sim.run(1);
        assert!(sim.get(body).is_sleeping());
    });
}

#[test]
fn slider_runs_down_its_rail_to_its_limit() {
    on_both(config(), |sim| {
        let rail = Vec3::new(-0.6, -0.8, 0.0);
        let (body, slider) = hang(sim, cube(Vec3::Z), |a, b| Joint::slider(a, b, Vec3::ZERO, rail).limits(-1.0, 2.0));
        sim.run(30);
        assert_close(sim.get(body).linear_velocity(), rail * 0.8 * 9.81 * 0.5, 0.02);
        sim.run(60);
        assert_near(sim.joint(slider).unwrap().travel(), 2.0, 0.01);
        assert_close(sim.get(body).position(), Vec3::Z + rail * 2.0, 0.01);
        assert!(sim.get(body).rotation().angle_between(Quat::IDENTITY) < 0.01);
    });
}

#[test]
fn welded_bodies_turn_as_one() {
    on_both(weightless(), |sim| {
        let a = sim.add(cube(Vec3::NEG_X).mass(1.0));
        let b = sim.add(cube(Vec3::X).mass(1.0).linear_velocity(Vec3::Y * 2.0));
        sim.add_joint(Joint::fixed(a, b)).unwrap();
        sim.run(60);
        let spin = 2.0 / (2.0 + 1.0 / 3.0);
        for id in [a, b] {
            assert_close(sim.get(id).angular_velocity(), Vec3::Z * spin, 0.01);
        }
        assert_close(sim.get(a).position().midpoint(sim.get(b).position()), Vec3::Y, 1e-3);
        assert_close(sim.get(a).rotation() * Vec3::X * 2.0, sim.get(b).position() - sim.get(a).position(), 0.005);
    });
}

#[test]
fn rod_keeps_its_length_and_a_rope_only_its_greatest() {
    on_both(config(), |sim| {
        let (_, rod) = hang(sim, ball(Vec3::new(0.1, 2.0, 0.0)), |a, b| {
            Joint::distance(a, b, Vec3::X * 0.1, Vec3::new(0.1, 2.0, 0.0))
        });
        let (body, rope) = hang(sim, ball(Vec3::Z * 5.0), |a, b| {
            Joint::distance(a, b, Vec3::new(0.0, 1.0, 5.0), Vec3::Z * 5.0).limits(0.0, 3.0)
        });
        sim.run(90);
        assert_near(sim.joint(rod).unwrap().travel(), 2.0, 0.005);
        assert_near(sim.joint(rope).unwrap().travel(), 3.0, 0.005);
        assert_close(sim.joint(rope).unwrap().force(), Vec3::Y * 9.81 * sim.get(body).mass(), 10.0);
    });
}

#[test]
fn ball_joint_keeps_within_its_cone_and_its_twist() {
    on_both(config(), |sim| {
        let (body, joint) = hang(sim, bar().angular_velocity(Vec3::X * 5.0), |a, b| {
            Joint::ball(a, b, Vec3::ZERO).cone_limit(0.6).twist_limits(-0.2, 0.3)
        });
        let mut most = [0f32; 2];
        for _ in 0..90 {
            sim.run(1);
            most = [
                most[0].max(sim.get(body).position().angle_between(Vec3::X)),
                most[1].max(sim.joint(joint).unwrap().angle()),
            ];
        }
        assert_near(most[0], 0.6, 0.02);
        assert_near(most[1], 0.3, 0.02);
    });
}

#[test]
fn hinge_works_on_a_body_with_locked_axes_and_from_local_frames() {
    on_both(config(), |sim| {
        let flat = bar().lock_axes(Axes::TRANSLATION_Z | Axes::ROTATION_X | Axes::ROTATION_Y);
        let to_z = Quat::from_rotation_y(-PI / 2.0);
        let (body, _) = hang(sim, flat, |a, b| {
            Joint::hinge(a, b, Vec3::ONE, Vec3::X).local_frames(Vec3::ZERO, to_z, Vec3::NEG_X, to_z)
        });
        // A rod let go level takes 1.18 times a small swing's period.
        assert_near(
            period(sim, 330, |sim| sim.get(body).position().x),
            1.18 * TAU * (4.0 / 3.0 / 9.81f32).sqrt(),
            0.03,
        );
    });
}

#[test]
fn joint_breaks_above_its_force_and_its_bodies_then_collide() {
    on_both(config(), |sim| {
        let [(fallen, weak), (held, strong)] = [(0.0, 50.0), (9.0, 200.0)].map(|(x, limit)| {
            let floor = sim.add(Body::fixed().position(Vec3::X * x).collider(Collider::cuboid(Vec3::splat(0.5))));
            let body = sim.add(cube(Vec3::new(x, 2.0, 0.0)).mass(10.0));
            (body, sim.add_joint(Joint::ball(floor, body, Vec3::new(x, 3.0, 0.0)).break_force(limit)).unwrap())
        });
        sim.run(60);
        assert_eq!([weak, strong].map(|id| sim.joint(id).unwrap().is_broken()), [true, false]);
        assert_near(sim.get(fallen).position().y, 1.0, 0.01);
        assert_near(sim.get(held).position().y, 2.0, 0.01);
        assert_close(sim.joint(strong).unwrap().force(), Vec3::Y * 98.1, 0.5);
    });
}

#[test]
fn jointed_bodies_collide_only_if_asked_or_once_parted() {
    on_both(weightless(), |sim| {
        let pairs = [false, true].map(|collides| {
            let [a, b] = [0.0, 0.5].map(|x| sim.add(ball(Vec3::new(x, 5.0 * f32::from(collides), 0.0))));
            (b, sim.add_joint(Joint::slider(a, b, Vec3::ZERO, Vec3::X).collide_connected(collides)).unwrap())
        });
        sim.run(40);
        assert_near(sim.joint(pairs[0].1).unwrap().travel(), 0.0, 1e-5);
        assert!(sim.joint(pairs[1].1).unwrap().travel() > 0.48);
        sim.remove_joint(pairs[0].1).unwrap();
        sim.run(40);
        assert!(sim.get(pairs[0].0).position().x > 0.73);
    });
}

#[test]
fn hub_holds_more_joints_than_there_are_colours_and_takes_them_when_it_goes() {
    on_both(config(), |sim| {
        let (hub, _) = hang(sim, Body::dynamic().mass(200.0), Joint::fixed);
        let places: Vec<Vec3> =
            (0..40).map(|index| Quat::from_rotation_y(index as f32 * TAU / 40.0) * Vec3::X * 0.2).collect();
        let weights: Vec<BodyId> =
            places.iter().map(|place| sim.add(Body::dynamic().position(*place - Vec3::Y))).collect();
        let joints: Vec<JointId> = weights
            .iter()
            .zip(&places)
            .map(|(weight, place)| sim.add_joint(Joint::ball(hub, *weight, *place)).unwrap())
            .collect();
        sim.remove_joint(joints[17]).unwrap();
        sim.run(30);
        for (index, id) in weights.iter().enumerate() {
            assert_near(sim.get(*id).position().y, if index == 17 { -2.23 } else { -1.0 }, 0.02);
        }
        sim.remove_body(hub).unwrap();
        assert_eq!((sim.joints().count(), sim.remove_joint(joints[0])), (0, Err(Error::StaleJoint(joints[0]))));
        sim.run(30);
        assert_near(sim.get(weights[0]).position().y, -2.23, 0.03);
    });
}

#[test]
fn car_drives_over_the_bridge() {
    on_both(config(), |sim| {
        let chassis = Scene::Bridge.layout(25).add_to(sim).unwrap()[20];
        sim.step_many(DT, 330).unwrap();
        assert_close(sim.get(chassis).position(), Vec3::new(11.5, 4.8, 0.0), 3.0);
        assert!(sim.get(chassis).position().y > 4.0);
    });
}

#[test]
fn bad_joints_are_refused() {
    on_both(config(), |sim| {
        let a = sim.add(ball(Vec3::ZERO));
        let b = sim.add(ball(Vec3::X));
        let hinge = Joint::hinge(a, b, Vec3::ZERO, Vec3::Y);
        let weld = sim.add_joint(Joint::fixed(a, b)).unwrap();
        let hash = sim.hash();
        for (joint, message) in [
            (Joint::fixed(a, a), "a joint needs two bodies"),
            (Joint::fixed(a, BodyId::from_bits(9)), "BodyId"),
            (Joint::ball(a, b, Vec3::NAN), "joint anchor is NaN"),
            (Joint::hinge(a, b, Vec3::ZERO, Vec3::ZERO), "the length of the joint axis is 0"),
            (Joint::ball(a, b, Vec3::ZERO).limits(0.0, 1.0), "limits cannot be set on a joint of the kind Ball"),
            (hinge.clone().cone_limit(1.0), "a cone limit cannot"),
            (hinge.clone().limits(1.0, 0.0), "the upper limit is 0"),
            (hinge.clone().motor(1.0, -1.0), "motor effort is -1"),
            (hinge.spring(f32::NAN, 1.0), "spring hertz is NaN"),
        ] {
            assert_names(sim.add_joint(joint), message);
        }
        assert_names(sim.joint_mut(weld).unwrap().set_motor(1.0, 1.0), "a motor cannot");
        assert_eq!(sim.hash(), hash);
    });
}
