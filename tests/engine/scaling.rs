//! Scaled and two-sided hulls and meshes.

use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

/// A gentle, bumpy bowl.
fn bowl() -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let mut random = Random(3);
    let vertex = |at: u32| {
        let [x, z] = [at % 9, at / 9].map(|line| line as f32 - 4.0);
        Vec3::new(x, 0.04 * (x * x + z * z) + random.between(0.0, 0.05), z)
    };
    let cells = (0..8).flat_map(|row| (0..8).map(move |column| 9 * row + column));
    ((0..81).map(vertex).collect(), cells.flat_map(|at| [[at, at + 9, at + 1], [at + 1, at + 9, at + 10]]).collect())
}

#[test]
fn scaled_copies_meet_bodies_and_queries_as_scaled_points_would() {
    let (vertices, triangles) = bowl();
    let mut random = Random(9);
    let cloud: Vec<Vec3> = (0..20).map(|_| random.vector(0.5) + Vec3::X * 0.2).collect();
    for scale in [Vec3::new(2.0, 0.5, 1.2), Vec3::new(-1.5, 2.0, 1.0)] {
        let times = |points: &[Vec3]| points.iter().map(|point| *point * scale).collect::<Vec<_>>();
        let turned = triangles.iter().map(|&[a, b, c]| if scale.x < 0.0 { [a, c, b] } else { [a, b, c] });
        let baked =
            [Collider::mesh(&times(&vertices), &turned.collect::<Vec<_>>()), Collider::convex_hull(&times(&cloud))];
        let build = |sim: &mut Sim, [mesh, hull]: [Collider; 2]| {
            sim.add(fixed(Vec3::ZERO, mesh));
            [still(Vec3::Y * 1.2, hull), ball(Vec3::new(2.6, 1.6, 1.3)), cube(Vec3::new(-2.4, 1.7, -1.0))]
                .map(|body| sim.add(body))
        };
        on_both(config(), |sim| {
            let mut plain = Sim::cpu(config());
            build(&mut plain, baked.clone());
            let bodies = build(
                sim,
                [Collider::mesh(&vertices, &triangles).scale(scale), Collider::convex_hull(&cloud).scale(scale)],
            );
            let [ours, theirs] = [sim.get(bodies[0]), plain.get(bodies[0])];
            assert_near(ours.mass(), theirs.mass(), 1e-4 * theirs.mass());
            assert_close(ours.center_of_mass(), theirs.center_of_mass(), 1e-5);

            let mut random = Random(1);
            let rays: Vec<Ray> =
                (0..1100).map(|_| Ray::new(random.vector(3.0) + Vec3::Y * 4.0, random.vector(0.3) - Vec3::Y)).collect();
            sim.step(1e-6).unwrap();
            for (index, (hit, ray)) in sim.cast_rays(&rays).unwrap().into_iter().zip(&rays).enumerate() {
                assert_eq!(hit, sim.cast_ray(*ray).unwrap());
                let ask = |world: &World| match index % 20 {
                    0 => world.cast_shape(&baked[1], Quat::IDENTITY, *ray).unwrap(),
                    1 => world.nearest(Vec3::new(0.003 * index as f32, 1.0, 2.0), 9.0, QueryFilter::default()).unwrap(),
                    _ => world.cast_ray(*ray).unwrap(),
                };
                let [ours, theirs] = [ask(sim), ask(&plain)].map(|hit| hit.map_or(-1.0, |hit| hit.distance));
                assert_near(ours, theirs, 1e-3);
            }
            plain.step(1e-6).unwrap();
            sim.step_many(DT, 45).unwrap();
            plain.run(45);
            bodies.into_iter().for_each(|id| assert_close(sim.get(id).position(), plain.get(id).position(), 0.03));
        });
    }
}

#[test]
fn scaled_copies_share_one_geometry_which_goes_with_the_last() {
    let mesh = level_mesh(10.0, 60);
    let mut sim = Sim::gpu(config());
    let copy = |at: u32| fixed(Vec3::Y * at as f32, mesh.clone().scale(Vec3::splat(1.0 + 0.01 * at as f32)));
    sim.add(copy(1));
    sim.run(1);
    let (uploaded, saved) = (sim.profile().uploaded_bytes, sim.snapshot().unwrap().to_bytes().len());
    (2..50).for_each(|at| _ = sim.add(copy(at)));
    sim.run(1);
    assert!(sim.profile().uploaded_bytes - uploaded < uploaded / 10);
    assert!(sim.snapshot().unwrap().to_bytes().len() < saved + saved / 10);
    let colliders: Vec<_> =
        sim.bodies().flat_map(|body| body.colliders()).map(|id| sim.collider(id).unwrap()).collect();
    assert!(colliders.iter().all(|each| each.geometry_id() == colliders[0].geometry_id()));
    remove_all_bodies(&mut sim);
    sim.run(1);
    assert!(sim.snapshot().unwrap().to_bytes().len() < saved / 10);
}

#[test]
fn two_sided_mesh_stops_bodies_from_both_sides_and_keeps_its_numbers() {
    on_both(config(), |sim| {
        let sheet = sim.add(fixed(Vec3::ZERO, level_mesh(20.0, 4).two_sided(true)));
        let mut bodies = Vec::new();
        for (side, z) in [(1.0, 2.0), (-1.0, -2.0)] {
            for (x, shape, speed) in [
                (-3.0, Collider::sphere(0.3), 1.0),
                (0.0, Collider::cuboid(Vec3::splat(0.3)), 1.0),
                (3.0, Collider::sphere(0.3), 90.0),
            ] {
                let body = moving(Vec3::new(x, side, z), Vec3::new(2.0, -side * speed, 0.0), shape.friction(0.0));
                bodies.push((sim.add(body.gravity_scale(side)), side));
            }
        }
        sim.step_many(DT, 70).unwrap();
        for (id, side) in &bodies {
            assert_near(sim.get(*id).position().y, 0.3 * side, 0.01);
            assert_near(sim.get(*id).linear_velocity().x, 2.0, 0.01);
        }
        assert!(sim.contacts().unwrap().iter().all(|contact| contact.triangle.unwrap() < 32));
        let sheet = sim.get(sheet).colliders().next().unwrap();
        sim.collider_mut(sheet).unwrap().set_two_sided(false).unwrap();
        assert_eq!(sim.collider(sheet).unwrap().triangles().len(), 32);
    });
}
