//! Queries, against geometry. Those against `parry3d` are in `crates/testkit/tests`.

use scenes::Random;
use testkit::harness::*;
use testkit::random_world;
use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{Body, BodyId, Collider, QueryFilter, Ray};

#[test]
fn queries_see_edits_at_once() {
    on_both(weightless(), |sim| {
        let distance = |sim: &mut Sim, direction: Vec3| {
            let hits = sim.cast_rays(&[Ray::new(Vec3::ZERO, direction); 1024]).unwrap();
            assert_eq!(hits[0], sim.cast_ray(Ray::new(Vec3::ZERO, direction)).unwrap());
            hits[0].map_or(-1.0, |hit| hit.distance)
        };
        assert_eq!(distance(sim, Vec3::X), -1.0);
        let id = sim.add(cube(Vec3::X * 5.0));
        assert_near(distance(sim, Vec3::X), 4.5, 1e-4);
        sim.body_mut(id).unwrap().set_position(Vec3::Z * 5.0).unwrap();
        assert_eq!(distance(sim, Vec3::X), -1.0);
        assert_near(distance(sim, Vec3::Z), 4.5, 1e-4);
        sim.body_mut(id).unwrap().set_linear_velocity(Vec3::Z * 60.0).unwrap();
        sim.run(1);
        assert_near(distance(sim, Vec3::Z), 5.5, 1e-4);
        sim.remove_body(id).unwrap();
        assert_eq!(distance(sim, Vec3::Z), -1.0);
    });
}

#[test]
fn tree_that_has_followed_edits_answers_as_a_new_one_does_and_disturbs_no_step() {
    on_both(config(), |sim| {
        let mut random = Random(4);
        let mut fresh = Sim::cpu(config());
        random_world::fill(sim, 4, 300, 8.0);
        for round in 0..40 {
            random_world::edit(sim, round, 8.0);
            sim.run(u32::from(round % 5 == 0));
            fresh.restore(&sim.snapshot().unwrap()).unwrap();
            let rays: Vec<Ray> = (0..1024).map(|_| Ray::new(random.vector(9.0), random.vector(1.0))).collect();
            let expected = fresh.cast_rays(&rays).unwrap();
            assert!(
                sim.cast_rays(&rays).unwrap() == expected && sim.cast_rays(&rays[..1000]).unwrap() == expected[..1000],
                "round {round}"
            );
        }
    });
}

#[test]
fn no_ray_slips_between_triangles_and_each_names_its_own() {
    let mut sim = Sim::cpu(config());
    let heights: Vec<f32> = (0..33 * 33).map(|index| (index * 7 % 11) as f32 * 0.01).collect();
    sim.add(Body::fixed().collider(Collider::heightfield(33, 33, &heights, Vec2::splat(32.0))));
    for (index, height) in heights
        .iter()
        .enumerate()
        .filter(|(index, _)| (1..32).contains(&(index % 33)) && (1..32).contains(&(index / 33)))
    {
        let vertex = Vec3::new((index % 33) as f32 - 16.0, *height, (index / 33) as f32 - 16.0);
        for from in [Vec3::Y * 5.0, Vec3::new(3.0, 4.0, 0.0), Vec3::NEG_Y * 5.0] {
            assert_near(sim.cast_ray(Ray::new(vertex + from, -from)).unwrap().unwrap().distance, 5.0, 1e-4);
        }
        let above = vertex + Vec3::new(0.2, 1.0, 0.2);
        let triangle = Some(2 * (index / 33 * 32 + index % 33) as u32);
        assert_eq!(sim.cast_ray(Ray::new(above, Vec3::NEG_Y)).unwrap().unwrap().triangle, triangle);
        assert_eq!(
            sim.cast_shape(&Collider::sphere(0.01), Quat::IDENTITY, Ray::new(above, Vec3::NEG_Y))
                .unwrap()
                .unwrap()
                .triangle,
            triangle
        );
    }
}

#[test]
fn filters_choose_what_is_seen_and_bad_queries_are_refused() {
    let mut sim = Sim::cpu(config());
    let shapes = [
        Collider::sphere(0.5).sensor(true),
        Collider::sphere(0.5).groups(0b01, u32::MAX),
        Collider::sphere(0.5).groups(0b10, 0b100),
    ];
    let ids: Vec<BodyId> = (1..)
        .zip(shapes)
        .map(|(x, shape)| sim.add(Body::fixed().position(Vec3::X * x as f32).collider(shape)))
        .collect();
    let all = QueryFilter::default();
    let ray = Ray::new(Vec3::ZERO, Vec3::X);
    for (filter, seen) in [
        (all, Some(1)),
        (all.sensors(true), Some(0)),
        (all.exclude(ids[1]), Some(2)),
        (all.groups(0b100, 0b10), Some(2)),
        (all.groups(1, 0b10), None),
    ] {
        let found = [
            sim.cast_ray(ray.filter(filter)),
            sim.nearest(Vec3::ZERO, 9.0, filter),
            sim.cast_shape(&Collider::sphere(0.1), Quat::IDENTITY, ray.filter(filter)),
        ];
        assert_eq!(found.map(|hit| hit.unwrap().map(|hit| hit.body)), [seen.map(|index: usize| ids[index]); 3]);
        assert_eq!(
            sim.overlaps(&Collider::sphere(9.0), Vec3::ZERO, Quat::IDENTITY, filter)
                .unwrap()
                .first()
                .map(|found| found.body),
            seen.map(|index| ids[index])
        );
    }
    assert_eq!(sim.cast_ray(ray.max_distance(1.49)), Ok(None));
    assert_names(sim.cast_ray(Ray::new(Vec3::NAN, Vec3::X)), "the query's position is NaN");
    assert_names(sim.cast_ray(Ray::new(Vec3::ZERO, Vec3::ZERO)), "the length of the ray's direction is 0");
    assert_names(sim.cast_ray(ray.max_distance(-1.0)), "max distance is -1");
    assert_names(
        sim.cast_shape(&Collider::heightfield(2, 2, &[0.0; 4], Vec2::ONE), Quat::IDENTITY, ray),
        "a query's shape must be convex",
    );
}
