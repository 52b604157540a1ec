//! Soft bodies against colliders, against each other and against themselves.

use scenes::Random;
use scenes::soft::{block, globe};
use testkit::harness::*;
use testkit::props::level_mesh;
use testkit::soft::*;
use vulkan_physics::glam::{Quat, UVec3, Vec3};
use vulkan_physics::*;

use super::near_and_far;

fn floor_at(sim: &mut Sim, at: Vec3) {
    sim.add(Body::fixed().position(at - Vec3::Y * 0.5).collider(Collider::cuboid(Vec3::new(50.0, 0.5, 50.0))));
}

#[test]
fn trampoline_catches_balls_of_any_weight_and_one_smaller_than_its_cells() {
    for (mass, radius) in [(10.0, 0.25), (300.0, 0.25), (0.01, 0.25), (1.0, 0.02)] {
        near_and_far(9.81, |sim, at| {
            sim.add_soft_body(trampoline(at, 2.0, 32)).unwrap();
            let start = at + Vec3::new(1.01, 0.5 + radius, 1.02);
            let id = sim.add(Body::dynamic().position(start).mass(mass).collider(Collider::sphere(radius)));
            sim.run(20);
            for _ in 0..100 {
                sim.run(1);
                let underside = sim.get(id).position().y - radius;
                assert!((-0.8..0.45).contains(&underside), "{mass} kg at {underside}");
            }
        });
    }
}

#[test]
fn fine_cloth_lies_still_on_a_ball() {
    let mut sim = Sim::long(config());
    sim.add(Body::fixed().collider(Collider::sphere(0.5)));
    let cloth = SoftBody::cloth_grid(Vec3::new(-0.68, 0.51, -0.71), Vec3::X * 1.4, Vec3::Z * 1.4, 30, 30);
    let id = sim.add_soft_body(cloth.damping(4.0)).unwrap();
    sim.run(300);
    assert!(top_speed(&mut sim, id) < 0.03, "{}", top_speed(&mut sim, id));
    assert!(positions(&mut sim, id).iter().all(|place| place.length() > 0.5045));
}

#[test]
fn coarse_cloth_hangs_on_every_shape_and_no_corner_cuts_it() {
    let half = Vec3::splat(0.33);
    let (corners, tetrahedra) = block(-half, 2.0 * half, UVec3::ONE);
    let mut maker = Sim::cpu(config());
    let id = maker.add_soft_body(SoftBody::solid(&corners, &tetrahedra)).unwrap();
    let boxes = [
        Collider::cuboid(half),
        Collider::convex_hull(&corners),
        Collider::mesh(&corners, &maker.read_soft_body(id).unwrap().triangles),
    ];
    let others = [
        Collider::cylinder(0.33, 0.33),
        Collider::cone(0.33, 0.33),
        Collider::capsule(0.3, 0.03),
        Collider::cylinder(0.33, 0.01),
    ];
    for (index, collider) in boxes.into_iter().chain(others).enumerate() {
        near_and_far(9.81, |sim, at| {
            sim.add(Body::fixed().position(at).collider(collider.clone().friction(1.0)));
            let cloth = SoftBody::cloth_grid(at + Vec3::new(-0.93, 1.0, -0.96), Vec3::X * 1.9, Vec3::Z * 1.9, 8, 8);
            let id = sim.add_soft_body(cloth.friction(1.0).damping(0.5)).unwrap();
            sim.run(100);
            assert!(center(sim, id).y > -0.4, "shape {index}");
            let SoftBodyState { positions, triangles, .. } = sim.read_soft_body(id).unwrap();
            let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|_| index < 3);
            for point in
                edges.flat_map(|[from, to]| line(positions[from as usize] - at, positions[to as usize] - at, 20))
            {
                assert!((half - point.abs()).min_element() < 0.0, "shape {index} holds {point}");
            }
        });
    }
}

#[test]
fn cloth_and_jelly_stick_and_slide_as_coulomb_says_on_a_box_and_on_a_mesh() {
    for floor in [Collider::cuboid(Vec3::new(9.0, 0.5, 9.0)).offset(Vec3::NEG_Y * 0.5), level_mesh(20.0, 50)] {
        for (friction, degrees) in [(0.5, 20.0_f32), (0.5, 35.0), (0.0, 10.0)] {
            let slope = degrees.to_radians();
            let mut sim = Sim::long(config().gravity(Quat::from_rotation_z(slope) * Vec3::NEG_Y * 10.0));
            sim.add(Body::fixed().collider(floor.clone().friction(0.5)));
            let cloth = SoftBody::cloth_grid(Vec3::Y * 0.005, Vec3::X, Vec3::Z, 4, 4);
            let slab = jelly(Vec3::new(0.0, 0.005, 2.0), Vec3::new(1.0, 0.2, 1.0), [4, 1, 4]).0;
            let ids = [cloth, slab].map(|body| sim.add_soft_body(body.friction(friction)).unwrap());
            sim.run(60);
            let expected = 5.0 * (slope.sin() - friction * slope.cos()).max(0.0);
            ids.into_iter().for_each(|id| assert_near(center(&sim, id).x - 0.5, expected, 0.005 + 0.04 * expected));
        }
    }
}

#[test]
fn cloth_that_starts_in_the_floor_rises_and_is_not_thrown() {
    let mut sim = Sim::long(config());
    sim.add_ground();
    let id = sim.add_soft_body(SoftBody::cloth_grid(Vec3::ZERO, Vec3::X, Vec3::Z, 4, 4)).unwrap();
    for _ in 0..30 {
        sim.run(1);
        assert!(center(&sim, id).y < 0.0056);
    }
    assert_near(center(&sim, id).y, 0.005, 1e-4);
}

#[test]
fn heavy_jelly_and_light_crates_rest_on_each_other() {
    let mut sim = Sim::long(config());
    sim.add_ground();
    let crate_at =
        |y: f32, half: Vec3, mass| Body::dynamic().position(Vec3::Y * y).mass(mass).collider(Collider::cuboid(half));
    let [under, over] = [crate_at(0.1, Vec3::new(0.3, 0.1, 0.3), 5.0), crate_at(0.9, Vec3::splat(0.12), 0.05)]
        .map(|body| sim.add(body));
    let id = sim.add_soft_body(jelly(Vec3::new(-0.25, 0.22, -0.25), Vec3::splat(0.5), [5; 3]).0.damping(5.0)).unwrap();
    sim.run(180);
    assert_close(sim.get(under).position(), Vec3::Y * 0.1, 0.005);
    assert_close(sim.get(over).position(), Vec3::Y * 0.815, 0.01);
    assert!(top_speed(&mut sim, id) < 0.005 && sim.get(over).linear_velocity().length() < 0.005);
}

#[test]
fn blows_keep_momentum_between_a_body_and_jellies() {
    let mut sim = Sim::long(weightless());
    let shot = sim.add(ball(Vec3::new(-0.6, 0.2, 0.15)).mass(20.0).linear_velocity(Vec3::X * 4.0));
    let ids = [(0.0, 3), (0.45, 2)].map(|(x, cells)| {
        sim.add_soft_body(jelly(Vec3::new(x, 0.0, 0.1 * x), Vec3::splat(0.4), [cells; 3]).0).unwrap()
    });
    sim.run(60);
    let before = ids.map(|id| center(&sim, id));
    sim.run(30);
    let [first, second] = [0, 1].map(|index| (center(&sim, ids[index]) - before[index]) / (30.0 * DT));
    assert!(second.x > 0.3, "{second}");
    assert_close(20.0 * sim.get(shot).linear_velocity() + 64.0 * (first + second), Vec3::X * 80.0, 0.2);
}

#[test]
fn jellies_stand_three_high_and_do_not_creep() {
    near_and_far(9.81, |sim, at| {
        floor_at(sim, at);
        let ids = [0.0, 1.0, 2.0].map(|level| {
            let (cube, _) = jelly(at + Vec3::new(0.03, 0.51, 0.02) * level + Vec3::Y * 0.005, Vec3::splat(0.5), [4; 3]);
            sim.add_soft_body(cube.young_modulus(5e5).damping(5.0)).unwrap()
        });
        sim.run(150);
        let top = center(sim, ids[2]);
        sim.run(30);
        assert_near(top.y, 1.253, 0.008);
        assert_close(center(sim, ids[2]), top, 3e-4);
    });
}

#[test]
fn folding_sheet_never_crosses_itself() {
    near_and_far(9.81, |sim, at| {
        floor_at(sim, at);
        let up = Quat::from_rotation_x(3.6_f32.to_radians()) * Vec3::Y * 3.0;
        let id = sim
            .add_soft_body(SoftBody::cloth_grid(at + Vec3::Y * 0.1, Vec3::X, up, 20, 60).self_collision(true))
            .unwrap();
        for _ in 0..12 {
            sim.run(10);
            assert_eq!(crossings(&sim.read_soft_body(id).unwrap()), 0);
        }
        assert!(center(sim, id).y < 0.3);
    });
}

#[test]
fn layers_that_fly_together_are_not_slowed() {
    let mut sim = Sim::long(weightless());
    let sheet = SoftBody::cloth_grid(Vec3::ZERO, Vec3::X, Vec3::Z, 4, 4).linear_velocity(Vec3::Y * 60.0);
    let ids = [0.0, 0.01].map(|height| sim.add_soft_body(sheet.clone().offset(Vec3::splat(height))).unwrap());
    sim.run(30);
    assert_near(center(&sim, ids[0]).y, 30.0, 0.01);
    assert_near(center(&sim, ids[1]).y - center(&sim, ids[0]).y, 0.01, 0.002);
}

#[test]
fn cloth_and_ropes_hold_other_soft_bodies_unless_their_groups_differ() {
    for collides in [true, false] {
        let mut sim = Sim::long(config());
        let (ball, triangles) = globe(Vec3::new(0.5, 0.3, 0.5), 0.15, 5);
        let across = |from: Vec3, to: Vec3| SoftBody::rope(&line(from, to, 9));
        sim.add_soft_body(trampoline(Vec3::ZERO, 1.0, 6).groups(1, 1)).unwrap();
        sim.add_soft_body(across(Vec3::new(3.0, 0.0, -0.5), Vec3::new(3.0, 0.0, 0.5)).pin([0, 9]).groups(1, 1))
            .unwrap();
        let falling = [
            SoftBody::solid_from_mesh(&ball, &triangles, 0.1).density(100.0),
            across(Vec3::new(0.1, 0.1, 0.15), Vec3::new(0.9, 0.1, 0.2)),
            across(Vec3::new(2.5, 0.1, 0.02), Vec3::new(3.5, 0.1, 0.02)),
        ];
        let ids =
            falling.map(|body| sim.add_soft_body(body.damping(1.0).groups(if collides { 1 } else { 2 }, 3)).unwrap());
        sim.run(60);
        assert_eq!(ids.map(|id| center(&sim, id).y > -0.5), [collides; 3]);
    }
}

#[test]
fn sensors_and_colliders_of_other_groups_let_it_through() {
    let mut sim = Sim::long(config());
    for collider in [Collider::sphere(0.5).sensor(true), Collider::sphere(0.5).groups(2, 2)] {
        sim.add(Body::fixed().position(Vec3::NEG_Y * 0.6).collider(collider));
    }
    let id = sim
        .add_soft_body(SoftBody::cloth_grid(Vec3::new(-0.5, 0.0, -0.5), Vec3::X, Vec3::Z, 3, 3).groups(1, 1))
        .unwrap();
    sim.run(60);
    assert_near(center(&sim, id).y, 0.5 * sim.gravity().y, 0.02);
}

fn throw_triangles_among_boxes(world: &mut World, seed: u64) {
    let mut random = Random(seed);
    world.add_body(Body::fixed().collider(Collider::cuboid(Vec3::new(99.0, 0.1, 99.0)))).unwrap();
    for plot in 0..24 {
        let center = Vec3::new(4.0 * plot as f32 - 48.0, 0.5, 0.0);
        let corners = [(); 3].map(|()| center + random.vector(0.5));
        let cloth = SoftBody::cloth(&corners, &[[0, 1, 2]]).density(50.0);
        world.add_soft_body(cloth.linear_velocity(random.vector(40.0)).angular_velocity(random.vector(40.0))).unwrap();
        for _ in 0..6 {
            let crate_body = Body::dynamic().position(center + random.vector(0.8) + Vec3::Y * 0.5);
            world.add_body(crate_body.collider(Collider::cuboid(random.vector(0.1) + 0.15))).unwrap();
        }
    }
}

/// The CPU spares faces the colliders that they cannot meet, such as a floor beneath them. The GPU offers them all.
#[test]
fn faces_among_more_walls_than_they_can_keep_choose_alike_on_both_backends() {
    for seed in 0..4 {
        let config = WorldConfig::default().substeps(1).fine_steps(1);
        let [mut cpu, mut gpu] = [Sim::cpu(config.clone()), Sim::gpu(config)];
        for sim in [&mut cpu, &mut gpu] {
            throw_triangles_among_boxes(sim, seed);
            sim.run(2);
        }
        assert_same(&mut cpu, &mut gpu);
    }
}
