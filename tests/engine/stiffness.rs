//! Loads far above the weight of what bears them.

use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Affine3A, Quat, Vec3};
use vulkan_physics::*;

fn lane(index: usize) -> Vec3 {
    Vec3::Z * 8.0 * index as f32
}

/// A box of 1 kg and 30 cm on the ground.
fn light_box(place: Vec3) -> Body {
    still(place + Vec3::Y * 0.15, block(0.6, 0.3, 0.6)).mass(1.0)
}

/// A metre's cube that lies on one.
fn load(place: Vec3, mass: f32) -> Body {
    still(place + Vec3::Y * 0.8, block(1.0, 1.0, 1.0)).mass(mass).lock_axes(Axes::ROTATION)
}

fn height(sim: &Sim, id: BodyId) -> f32 {
    sim.get(id).position().y
}

/// Ten welded bars, 5 m in all. Returns the last, and the joint that holds the first to `base`.
fn add_cantilever(sim: &mut Sim, base: BodyId, root: Vec3) -> (BodyId, JointId) {
    let (mut last, mut joints) = (base, Vec::new());
    for index in 0..10 {
        let bar = sim.add(still(root + Vec3::X * (0.25 + 0.5 * index as f32), block(0.5, 0.2, 0.2)).mass(10.0));
        joints.push(sim.add_joint(Joint::fixed(last, bar)).unwrap());
        last = bar;
    }
    (last, joints[0])
}

/// A ball on ten links of 5 kg, 5 m in all, which is let go 60 degrees from the vertical.
fn add_wrecking_ball(sim: &mut Sim, top: Vec3, mass: f32) -> BodyId {
    let along = Quat::from_rotation_z(60f32.to_radians()) * Vec3::NEG_Y;
    let mut last = sim.add(Body::fixed());
    for index in 0..=10 {
        let start = top + along * 0.5 * index as f32;
        let link =
            still(start + along * 0.25, rod(0.5, 0.1)).rotation(Quat::from_rotation_arc(Vec3::Y, along)).mass(5.0);
        let next =
            sim.add(if index < 10 { link } else { still(start + along * 0.4, Collider::sphere(0.4)).mass(mass) });
        sim.add_joint(Joint::ball(last, next, start)).unwrap();
        last = next;
    }
    last
}

#[test]
fn light_box_bears_a_tonne_and_passes_on_its_weight() {
    on_both(WorldConfig::default(), |sim| {
        let ground = sim.add_ground();
        let loads = [(0, 1000.0), (1, 100.0), (2, 10_000.0)].map(|(index, mass)| {
            sim.add(light_box(lane(index)));
            sim.add(load(lane(index), mass))
        });
        let sunk = |sim: &Sim| loads.map(|id| 0.8 - height(sim, id)).into_iter().fold(0.0, f32::max);
        assert_below(peak(sim, 150, sunk), 0.04);
        assert_below(sunk(sim), 0.015);
        assert!(loads.iter().all(|id| sim.get(*id).is_sleeping()));

        // It is as stiff when it wakes.
        loads.iter().for_each(|id| sim.body_mut(*id).unwrap().wake().unwrap());
        assert_below(peak(sim, 20, sunk), 0.015);
        let contacts = sim.contacts().unwrap();
        let on_ground = contacts.iter().filter(|contact| contact.a == ground || contact.b == ground);
        assert_near(on_ground.map(|contact| contact.impulse).sum::<f32>() / (DT * G), 11_103.0, 60.0);
    });
}

#[test]
fn blows_do_not_drive_a_heavy_body_through_a_light_one() {
    on_both(config(), |sim| {
        sim.add_ground();
        let boxes = [0, 1, 2, 3].map(|index| sim.add(light_box(lane(index))));
        let falling = Vec3::NEG_Y * 5.0;
        let block = sim.add(load(lane(0) + Vec3::Y * 0.05, 500.0).linear_velocity(falling));
        let ball = sim.add(moving(lane(1) + Vec3::Y * 0.65, falling, Collider::sphere(0.3)).mass(100.0));
        let bouncy =
            sim.add(moving(lane(2) + Vec3::Y * 0.65, falling, Collider::sphere(0.3).restitution(0.3)).mass(100.0));
        let player =
            sim.add_character(Character::capsule(0.6, 0.3).position(lane(3) + Vec3::new(0.05, 2.2, 0.0))).unwrap();
        let player = sim.character(player).unwrap().body();
        let rests = [(block, 0.8), (ball, 0.6), (bouncy, 0.6), (player, 1.2)];
        let sunk = |sim: &Sim| rests.map(|(id, rest)| rest - height(sim, id)).into_iter().fold(0.0, f32::max);
        assert_below(peak(sim, 70, sunk), 0.04);
        for (index, (id, rest)) in rests.into_iter().enumerate() {
            assert_near(height(sim, id), rest, 0.01);
            assert_close(sim.get(boxes[index]).position(), lane(index) + Vec3::Y * 0.15, 0.01);
        }
    });
}

#[test]
fn loaded_sled_slides_as_far_as_friction_says() {
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::NEG_Y * 0.5, block(40.0, 1.0, 40.0).friction(0.2)));
        let sled = sim.add(still(Vec3::Y * 0.05, block(1.5, 0.1, 1.5).friction(0.2)).mass(2.0));
        let cargo = sim.add(still(Vec3::Y * 0.25, block(1.0, 0.3, 1.0).friction(5.0)).mass(400.0));
        sim.run(30);
        for id in [sled, cargo] {
            sim.body_mut(id).unwrap().set_linear_velocity(Vec3::X * 2.0).unwrap();
        }
        sim.run(70);
        assert_near(sim.get(cargo).position().x, 4.0 / (2.0 * 0.2 * G), 0.01);
        assert_near(sim.get(sled).position().x, sim.get(cargo).position().x, 0.002);
    });
}

#[test]
fn momentum_is_kept_through_a_light_body() {
    on_both(weightless(), |sim| {
        let hammer = sim.add(moving(Vec3::NEG_X * 0.7, Vec3::X * 2.0, block(1.0, 1.0, 1.0)).mass(800.0));
        sim.add(still(Vec3::ZERO, block(0.3, 0.6, 0.6)).mass(1.0));
        let anvil = sim.add(still(Vec3::X * 0.65, block(1.0, 1.0, 1.0)).mass(400.0));
        let before = momenta(sim)[0];
        let apart = |sim: &Sim| sim.get(anvil).position().x - sim.get(hammer).position().x;
        assert_below(peak(sim, 40, |sim| 1.3 - apart(sim)), 0.03);
        assert_below((momenta(sim)[0].distance(before) / before.length()) as f32, 1e-4);
    });
}

#[test]
fn welded_bars_stand_level_and_report_their_load() {
    on_both(WorldConfig::default(), |sim| {
        let wall = sim.add(Body::fixed());
        let (tip, root) = add_cantilever(sim, wall, Vec3::ZERO);
        assert_below(peak(sim, 100, |sim| -height(sim, tip)), 0.03);
        assert_near(height(sim, tip), 0.0, 0.005);
        assert!(sim.get(tip).is_sleeping());
        assert_close(sim.joint(root).unwrap().force(), Vec3::Y * 100.0 * G, 5.0);
    });
}

#[test]
fn bracket_goes_with_the_lift_that_it_is_welded_to() {
    on_both(config(), |sim| {
        let lift = sim.add(Body::kinematic().linear_velocity(Vec3::Y * 0.5).angular_velocity(Vec3::Y * 0.2));
        let (tip, _) = add_cantilever(sim, lift, Vec3::ZERO);
        sim.run(90);
        let lift = sim.get(lift);
        assert_close(sim.get(tip).position(), lift.position() + lift.rotation() * Vec3::X * 4.75, 0.01);
    });
}

#[test]
fn chain_holds_a_wrecking_ball_and_gives_it_no_energy() {
    let swing = |sim: &mut Sim, steps| {
        let balls = [(0, 500.0), (1, 5000.0)].map(|(index, mass)| (add_wrecking_ball(sim, lane(index), mass), index));
        let start = balls.map(|(id, _)| energy_per_kilogram(sim, id));
        for _ in 0..steps {
            sim.run(1);
            for (id, index) in balls {
                let stretch = (sim.get(id).position().distance(lane(index)) - 5.4) / 5.0;
                assert!((-0.002..0.02).contains(&stretch), "{index}: {stretch}");
                // The links hand it some of their own.
                assert_below(energy_per_kilogram(sim, id) - start[index], 1.0);
            }
        }
    };
    on_both(config(), |sim| swing(sim, 80));
    swing(&mut Sim::cpu(config()), 900);
}

#[test]
fn arm_on_motors_carries_its_load_to_its_target() {
    const JOINTS: [(Vec3, f32); 7] = [
        (Vec3::Y, 0.3),
        (Vec3::Z, 0.4),
        (Vec3::X, -0.5),
        (Vec3::Z, -0.6),
        (Vec3::X, 0.7),
        (Vec3::Z, 0.3),
        (Vec3::Y, -0.2),
    ];
    on_both(config(), |sim| {
        let (mut last, mut joints, mut wrist) = (sim.add(Body::fixed()), Vec::new(), Affine3A::IDENTITY);
        for (index, (axis, angle)) in JOINTS.into_iter().enumerate() {
            let start = Vec3::X * 0.3 * index as f32;
            let link = sim.add(still(start + Vec3::X * 0.15, block(0.3, 0.1, 0.1)).mass(2.0));
            joints.push((sim.add_joint(Joint::hinge(last, link, start, axis).motor(0.0, 5000.0)).unwrap(), angle));
            (last, wrist) =
                (link, wrist * Affine3A::from_axis_angle(axis, angle) * Affine3A::from_translation(Vec3::X * 0.3));
        }
        let held = sim.add(still(Vec3::X * 2.2, block(0.2, 0.2, 0.2)).mass(20.0));
        sim.add_joint(Joint::fixed(last, held)).unwrap();
        for _ in 0..100 {
            for (id, target) in &joints {
                let speed = 5.0 * (target - sim.joint(*id).unwrap().angle());
                sim.joint_mut(*id).unwrap().set_motor(speed.clamp(-1.0, 1.0), 5000.0).unwrap();
            }
            sim.run(1);
        }
        assert_below(sim.get(held).position().distance(wrist.transform_point3(Vec3::X * 0.1)), 0.005);
    });
}

#[test]
fn car_crosses_a_bridge_of_light_planks() {
    on_both(config(), |sim| {
        let bank = sim.add(Body::fixed());
        let mut last = bank;
        for index in 0..16 {
            let plank = sim.add(still(Vec3::X * (0.25 + 0.5 * index as f32), block(0.5, 0.1, 2.5)).mass(20.0));
            sim.add_joint(Joint::fixed(last, plank)).unwrap();
            last = plank;
        }
        sim.add_joint(Joint::fixed(last, bank)).unwrap();
        let chassis = sim.add(moving(Vec3::new(1.5, 0.75, 0.0), Vec3::X * 3.0, block(2.4, 0.3, 1.2)).mass(1000.0));
        let wheels =
            [(1.0, 0.7), (1.0, -0.7), (-1.0, 0.7), (-1.0, -0.7)].map(|(x, z)| Wheel::new(Vec3::new(x, -0.2, z), 0.3));
        sim.add_vehicle(wheels.into_iter().fold(Vehicle::new(chassis), Vehicle::wheel)).unwrap();
        let sag = |sim: &Sim| sim.bodies().map(|body| -body.position().y).fold(0.0, f32::max);
        assert_below(peak(sim, 70, sag), 0.03);
        assert_close(sim.get(chassis).linear_velocity(), Vec3::X * 2.9, 0.3);
    });
}

/// The boxes' contacts with the slab are more than there are colours.
#[test]
fn slab_lies_on_many_light_boxes() {
    on_both(config(), |sim| {
        sim.add_ground();
        for index in 0..25 {
            sim.add(light_box(Vec3::new((index % 5 - 2) as f32, 0.0, (index / 5 - 2) as f32)));
        }
        let slab = sim.add(still(Vec3::Y * 0.55, block(5.0, 0.5, 5.0)).mass(10_000.0));
        assert_below(peak(sim, 40, |sim| 0.55 - height(sim, slab)), 0.03);
        assert_near(height(sim, slab), 0.55, 0.015);
    });
}

/// A row of boxes that touch is one island, with two contacts for each.
#[test]
fn larger_islands_are_stiffened_less_and_vast_ones_not_at_all() {
    let add_rows = |sim: &mut Sim| {
        sim.add(fixed(Vec3::NEG_Y * 0.5, block(800.0, 1.0, 80.0)));
        [(0, 60), (1, 125), (2, 500), (3, 520)].map(|(index, boxes)| {
            (0..boxes).for_each(|along| _ = sim.add(light_box(lane(index) + Vec3::X * 0.61 * along as f32)));
            sim.add(still(lane(index) + Vec3::Y * 0.55, block(0.5, 0.5, 0.5)).mass(300.0).lock_axes(Axes::ROTATION))
        })
    };
    on_both(config(), |sim| {
        add_rows(sim);
        sim.run(20);
    });
    let mut sim = Sim::cpu(config());
    let loads = add_rows(&mut sim);
    sim.run(120);
    let sunk = loads.map(|id| 0.55 - height(&sim, id));
    assert!(sunk[0] < 0.01 && sunk[1] < 0.01 && (0.01..0.05).contains(&sunk[2]) && sunk[3] > 0.07, "{sunk:?}");
}

#[test]
fn strained_island_changes_nothing_in_another() {
    let pile = |mass: f32| {
        let mut sim = Sim::cpu(config());
        sim.add_ground();
        sim.add(light_box(lane(1)));
        sim.add(load(lane(1), mass));
        let ids = Vec::from_iter((0..5).map(|tier| sim.add(cube(Vec3::new(0.01, 1.1, 0.0) * tier as f32 + Vec3::Y))));
        sim.run(60);
        Vec::from_iter(ids.into_iter().map(|id| sim.get(id).position()))
    };
    assert_eq!(pile(1000.0), pile(2.0));
}

/// A stiffened island's steps are shorter, and in those a body falls less far.
#[test]
fn brief_bend_stiffens_nothing_and_one_that_lasts_does() {
    let fall_with_bend = |steps: u32| {
        let mut sim = Sim::cpu(config());
        let [a, b] = [0.0, 1.0].map(|x| sim.add(cube(Vec3::X * 1.2 * x).mass(1.0)));
        sim.add_joint(Joint::hinge(a, b, Vec3::X * 0.6, Vec3::Y)).unwrap();
        let alone = sim.add(cube(lane(1)));
        for step in 0..30 {
            for (id, side) in [(a, 1.0), (b, -1.0)].into_iter().filter(|_| step < steps) {
                sim.body_mut(id).unwrap().apply_torque(Vec3::X * 2000.0 * side).unwrap();
            }
            sim.run(1);
        }
        height(&sim, a) - height(&sim, alone)
    };
    assert_near(fall_with_bend(4), 0.0, 1e-4);
    assert!(fall_with_bend(30) > 2e-3);
}

#[test]
fn strain_is_saved_and_outlasts_what_caused_it() {
    let mut sim = Sim::cpu(config());
    sim.add_ground();
    sim.add(light_box(Vec3::ZERO));
    let tonne = sim.add(load(Vec3::ZERO, 1000.0));
    sim.run(20);
    sim.remove_body(tonne).unwrap();
    let saved = Snapshot::from_bytes(&sim.snapshot().unwrap().to_bytes()).unwrap();
    sim.run(10);
    for mut other in [Sim::cpu(config()), Sim::gpu(config())] {
        other.restore(&saved).unwrap();
        other.run(10);
        assert_same(&mut other, &mut sim);
    }
}
