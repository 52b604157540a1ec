//! Continuous collision: fast bodies must not tunnel.

use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{Body, BodyId, Collider, Joint};

use scenes::Random;
use testkit::harness::*;

fn bullets(size: f32) -> [Collider; 5] {
    let tetrahedron = [Vec3::ONE, Vec3::new(1.0, -1.0, -1.0), Vec3::new(-1.0, 1.0, -1.0), Vec3::new(-1.0, -1.0, 1.0)];
    [
        Collider::sphere(size),
        Collider::cuboid(Vec3::splat(size)),
        Collider::capsule(size, 0.5 * size),
        Collider::cylinder(size, size),
        Collider::convex_hull(&tetrahedron.map(|corner| corner * size)),
    ]
}

fn fire(sim: &mut Sim, shape: &Collider, position: Vec3, velocity: Vec3) -> BodyId {
    sim.add(Body::dynamic().position(position).linear_velocity(velocity).collider(shape.clone()))
}

#[test]
fn bodies_that_meet_head_on_never_cross() {
    on_both(weightless(), |sim| {
        let mut pairs = Vec::new();
        for (kind, shape) in bullets(0.1)[..4].iter().enumerate() {
            for lane in 0..12 {
                let middle = Vec3::new(0.0, 3.0 * kind as f32, 3.0 * lane as f32);
                let reach = 0.105 + 0.43 * lane as f32;
                pairs.push(
                    [-1.0, 1.0].map(|side| fire(sim, shape, middle + Vec3::X * side * reach, Vec3::X * side * -100.0)),
                );
            }
        }
        for _ in 0..8 {
            sim.run(1);
            for [a, b] in &pairs {
                assert!(sim.get(*b).position().x - sim.get(*a).position().x > 0.09, "{:?}", sim.get(*a));
            }
        }
        for [a, b] in &pairs {
            assert_close(sim.get(*a).linear_velocity() + sim.get(*b).linear_velocity(), Vec3::ZERO, 0.01);
        }
    });
}

#[test]
fn nothing_passes_through_a_thin_wall_or_a_mesh() {
    let slab = Collider::cuboid(Vec3::new(900.0, 0.01, 900.0));
    let floors = [
        Body::fixed().collider(slab.clone()),
        Body::kinematic().collider(slab),
        Body::fixed().collider(Collider::heightfield(91, 91, &[0.0; 91 * 91], Vec2::splat(1800.0))),
    ];
    for floor in floors {
        on_both(weightless(), |sim| {
            let mut random = Random(1);
            sim.add(floor.clone());
            for shape in bullets(0.05).iter().cycle().take(150) {
                let speed = [20.0, 300.0, 300.0, 3000.0][random.word() as usize % 4];
                let body = Body::dynamic()
                    .position(random.vector(40.0).with_y(random.between(0.2, 9.0)))
                    .rotation(random.rotation());
                let body = body
                    .linear_velocity((random.vector(0.5) - Vec3::Y).normalize() * speed)
                    .angular_velocity(random.vector(40.0));
                sim.add(body.collider(shape.clone().restitution(random.between(0.0, 0.5))));
            }
            for _ in 0..20 {
                sim.run(1);
                for body in sim.bodies().skip(1) {
                    assert!(body.center_of_mass().y > 0.0, "{body:?}");
                }
            }
        });
    }
}

#[test]
fn ricochets_stay_inside_a_thin_box() {
    on_both(weightless(), |sim| {
        for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            sim.add(Body::fixed().position(side * 2.0).collider(Collider::cuboid(2.01 - 2.0 * side.abs())));
        }
        let mut random = Random(2);
        for shape in bullets(0.06).iter().cycle().take(20) {
            fire(sim, &shape.clone().restitution(0.9).friction(0.0), random.vector(1.5), random.vector(200.0));
        }
        for _ in 0..120 {
            sim.run(1);
            for body in sim.bodies().skip(6) {
                assert!(body.center_of_mass().abs().max_element() < 2.0, "{body:?}");
            }
        }
    });
}

#[test]
fn what_would_miss_is_not_deflected() {
    on_both(weightless(), |sim| {
        let mut ids = Vec::new();
        for (lane, start) in [0.0, 0.06, 0.1, 0.56, 1.0, 3.3, 5.1].into_iter().enumerate() {
            for (row, obstacle) in
                [Collider::sphere(0.5), Collider::cuboid(Vec3::splat(0.5)), Collider::cylinder(0.5, 0.5)]
                    .into_iter()
                    .enumerate()
            {
                for (level, shape) in bullets(0.05)[..2].iter().enumerate() {
                    let place = Vec3::new(0.0, 9.0 * row as f32 + 4.0 * level as f32, 4.0 * lane as f32);
                    sim.add(Body::fixed().position(place).collider(obstacle.clone()));
                    ids.push(fire(sim, shape, place + Vec3::new(-start, 0.553, 0.0), Vec3::X * 300.0));
                }
            }
        }
        sim.run(3);
        for id in &ids {
            assert_eq!(sim.get(*id).linear_velocity(), Vec3::X * 300.0, "{:?}", sim.get(*id));
        }
    });
}

#[test]
fn glancing_blow_leaves_along_the_true_normal() {
    on_both(weightless(), |sim| {
        let shape = Collider::sphere(0.1).restitution(1.0).friction(0.0);
        let target = fire(sim, &shape, Vec3::ZERO, Vec3::ZERO);
        let striker = fire(sim, &shape, Vec3::new(-3.0, 0.1, 0.0), Vec3::X * 240.0);
        sim.run(2);
        let normal = Quat::from_rotation_z(-30f32.to_radians()) * Vec3::X;
        assert_close(sim.get(target).linear_velocity(), normal * 240.0 * normal.x, 3.0);
        assert_close(sim.get(target).linear_velocity() + sim.get(striker).linear_velocity(), Vec3::X * 240.0, 0.01);
        assert!(sim.get(target).angular_velocity().length() < 0.1);
    });
}

#[test]
fn bullet_hits_a_loose_plate_and_a_bat_hits_a_ball() {
    on_both(weightless(), |sim| {
        let plate = sim.add(Body::dynamic().mass(9.0).collider(Collider::cuboid(Vec3::new(0.005, 1.0, 1.0))));
        let bullet = sim.add(
            Body::dynamic()
                .mass(1.0)
                .position(Vec3::X * -7.0)
                .linear_velocity(Vec3::X * 300.0)
                .collider(Collider::sphere(0.02)),
        );
        let bat = Collider::cuboid(Vec3::new(1.0, 0.02, 0.2));
        sim.add(Body::kinematic().position(Vec3::Z * 9.0).angular_velocity(Vec3::Z * 40.0).collider(bat.clone()));
        sim.add(Body::kinematic().position(Vec3::Z * 19.0).linear_velocity(Vec3::Y * 150.0).collider(bat));
        let [swung_at, pushed] = [Vec3::new(0.8, 0.3, 9.0), Vec3::new(0.0, 4.0, 19.0)]
            .map(|place| fire(sim, &Collider::sphere(0.04), place, Vec3::ZERO));
        sim.run(4);
        for id in [plate, bullet] {
            assert_close(sim.get(id).linear_velocity(), Vec3::X * 30.0, 0.5);
        }
        assert!(sim.get(swung_at).linear_velocity().length() > 30.0);
        assert_close(sim.get(pushed).position(), Vec3::new(0.0, 10.06, 19.0), 0.02);
    });
}

#[test]
fn body_that_is_flung_within_a_step_stops_at_a_wall() {
    on_both(weightless(), |sim| {
        sim.add(Body::fixed().position(Vec3::X).collider(Collider::cuboid(Vec3::new(0.01, 5.0, 5.0))));
        let id = sim.add(Body::dynamic().mass(1.0).collider(Collider::sphere(0.05)));
        sim.run(1);
        sim.body_mut(id).unwrap().apply_force(Vec3::X * 1e5).unwrap();
        sim.run(20);
        assert_near(sim.get(id).position().x, 0.94, 0.02);
    });
}

#[test]
fn joint_keeps_its_bodies_from_colliding_throughout_the_step_that_breaks_it() {
    on_both(config(), |sim| {
        let wall = sim.add(Body::fixed().position(Vec3::X * 0.5).collider(Collider::cuboid(Vec3::new(0.01, 5.0, 5.0))));
        let id = sim.add(Body::dynamic().linear_velocity(Vec3::X * 60.0).collider(Collider::sphere(0.05)));
        let rail = sim.add_joint(Joint::slider(wall, id, Vec3::ZERO, Vec3::X).break_force(0.1)).unwrap();
        sim.run(1);
        assert!(sim.joint(rail).unwrap().is_broken());
        assert_near(sim.get(id).position().x, 1.0, 1e-3);
    });
}

#[test]
fn fast_box_slides_over_seams_at_full_speed() {
    on_both(config(), |sim| {
        for tile in 0..40 {
            sim.add(
                Body::fixed()
                    .position(Vec3::new(2.0 * tile as f32, -0.5, 0.0))
                    .collider(Collider::cuboid(Vec3::new(1.0, 0.5, 1.0))),
            );
        }
        sim.add(Body::fixed().position(Vec3::Z * 200.0).collider(Collider::heightfield(
            161,
            3,
            &[0.0; 483],
            Vec2::new(160.0, 4.0),
        )));
        let ids = [0.0, 200.3].map(|z| {
            fire(sim, &Collider::cuboid(Vec3::splat(0.25)).friction(0.0), Vec3::new(0.0, 0.25, z), Vec3::X * 61.0)
        });
        sim.run(70);
        assert_close(sim.get(ids[1]).position(), Vec3::new(61.0 * 70.0 * DT, 0.25, 200.3), 0.02);
        assert_close(sim.get(ids[0]).position(), Vec3::new(61.0 * 70.0 * DT, 0.25, 0.0), 0.05);
    });
}

#[test]
fn it_can_be_turned_off() {
    on_both(weightless().continuous(false), |sim| {
        sim.add(Body::fixed().collider(Collider::cuboid(Vec3::new(0.01, 5.0, 5.0))));
        let id = fire(sim, &Collider::sphere(0.05), Vec3::X * -2.0, Vec3::X * 300.0);
        sim.run(1);
        assert_close(sim.get(id).position(), Vec3::X * 3.0, 1e-4);
    });
}
