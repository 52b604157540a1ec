//! Queries, against geometry and against `parry3d`.

use parry3d::query::{self, ShapeCastOptions};
use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{Backend, Body, BodyId, Collider, QueryFilter, Ray};

use crate::errors::assert_names;
use crate::harness::*;
use crate::jumble;
use crate::random::Random;
use crate::solids::{SHAPES, Solid, to_parry};

fn scatter(sim: &mut Sim, random: &mut Random) -> Vec<(BodyId, Solid)> {
    let solid = |name: &&'static str| {
        let (size, position, aligned) = (random.between(0.1, 1.0), random.vector(8.0), random.word().is_multiple_of(4));
        let solid = Solid::new(random, name, size, position, aligned);
        (sim.add(solid.body()), solid)
    };
    SHAPES.iter().cycle().take(150).map(solid).collect()
}

fn least(distances: impl Iterator<Item = f32>) -> Option<f32> {
    distances.min_by(f32::total_cmp)
}

#[test]
fn rays_agree_with_parry() {
    on_both(config(), |sim| {
        let random = &mut Random(1);
        let solids = scatter(sim, random);
        let lines: Vec<_> = (0..3000)
            .map(|index| {
                (
                    random.vector(9.0),
                    if index % 4 == 0 { Vec3::AXES[index % 3] } else { random.vector(1.0).normalize() },
                )
            })
            .collect();
        let rays: Vec<Ray> =
            lines.iter().map(|(origin, direction)| Ray::new(*origin, *direction * 3.0).max_distance(12.0)).collect();
        let hits = sim.cast_rays(&rays).unwrap();
        assert_eq!(sim.profile().dispatches > 0, sim.backend() == Backend::Gpu);
        assert!((500..2500).contains(&hits.iter().flatten().count()));
        for ((ray, (origin, direction)), hit) in rays.iter().zip(lines).zip(hits) {
            assert_eq!(sim.cast_ray(*ray).unwrap(), hit);
            let theirs = query::Ray::new(to_parry(Vec3::ZERO), to_parry(direction));
            let found = solids.iter().filter_map(|(id, solid)| {
                Some((*id, solid, solid.theirs.cast_ray_and_get_normal(&solid.pose(origin), &theirs, 12.0, true)?))
            });
            let found = found.min_by(|a, b| a.2.time_of_impact.total_cmp(&b.2.time_of_impact));
            assert_eq!(hit.is_some(), found.is_some(), "{ray:?}");
            let Some((hit, (id, solid, found))) = hit.zip(found) else { continue };
            assert_near(hit.distance, found.time_of_impact, 5e-3);
            assert_close(hit.point, origin + direction * hit.distance, 1e-4);
            if hit.distance > 0.0 {
                // The shape lies behind the plane that the normal gives.
                assert!(
                    hit.body == id
                        && hit.normal.dot(direction) <= 0.0
                        && solid.reach_along(hit.point, hit.normal).abs() < 1e-3,
                    "{hit:?}, {}",
                    solid.name
                );
            }
        }
    });
}

#[test]
fn casts_overlaps_and_nearest_points_agree_with_parry() {
    let (mut sim, random) = (Sim::cpu(config()), &mut Random(2));
    let (solids, mut counts) = (scatter(&mut sim, random), [0; 2]);
    for name in SHAPES[..5].iter().cycle().take(400) {
        let (origin, direction, all) = (random.vector(9.0), random.vector(1.0).normalize(), QueryFilter::default());
        let own = Solid::new(random, name, 0.4, origin, false);
        let gap = |other: &Solid, travel: f32| {
            query::distance(&own.pose(origin - direction * travel), &*own.theirs, &other.pose(origin), &*other.theirs)
                .unwrap()
                .distance
        };

        let overlaps = sim.overlaps(&own.ours, origin, own.rotation, all).unwrap();
        for (id, solid) in &solids {
            let (found, gap) = (overlaps.iter().any(|overlap| overlap.body == *id), gap(solid, 0.0));
            assert!(if found { gap < 1e-3 } else { gap > 0.0 }, "{name} and {}: {gap}", solid.name);
        }

        let hit = sim.cast_shape(&own.ours, own.rotation, Ray::new(origin, direction).max_distance(9.0)).unwrap();
        let cast = |(_, other): &(BodyId, Solid)| {
            let (options, still) = (ShapeCastOptions::with_max_time_of_impact(9.0), to_parry(Vec3::ZERO));
            Some(
                query::cast_shapes(
                    &own.pose(origin),
                    to_parry(direction),
                    &*own.theirs,
                    &other.pose(origin),
                    still,
                    &*other.theirs,
                    options,
                )
                .unwrap()?
                .time_of_impact,
            )
        };
        assert_near(hit.map_or(9.0, |hit| hit.distance), least(solids.iter().filter_map(cast)).unwrap_or(9.0), 0.01);
        if let Some(hit) = hit.filter(|hit| hit.distance > 0.0) {
            let (_, solid) = &solids[hit.body.slot() as usize];
            let off = [
                own.distance_to(hit.point - direction * hit.distance),
                solid.distance_to(hit.point),
                solid.reach_along(hit.point, hit.normal),
            ];
            assert!(off[0] < 1e-3 && off[1] < 2e-3 && off[2] < 0.01, "{hit:?}, {name} at {}: {off:?}", solid.name);
        }

        let nearest = sim.nearest(origin, f32::INFINITY, all).unwrap().unwrap();
        assert_near(nearest.distance, least(solids.iter().map(|(_, solid)| solid.distance_to(origin))).unwrap(), 1e-3);
        assert_close(nearest.point + nearest.normal * nearest.distance, origin, 1e-3);
        assert!(solids[nearest.body.slot() as usize].1.distance_to(nearest.point) < 1e-3);
        counts = [counts[0] + overlaps.len(), counts[1] + usize::from(hit.is_some())];
    }
    assert!(counts[0] > 40 && counts[1] > 100, "{counts:?}");
}

#[test]
fn ray_from_inside_hits_at_once_with_a_finite_normal() {
    let mut sim = Sim::cpu(config());
    for (x, name) in (0..).step_by(9).zip(&SHAPES[..5]) {
        let id = sim.add(Solid::new(&mut Random(3), name, 1.0, Vec3::X * x as f32, false).body());
        for offset in [Vec3::ZERO, Vec3::splat(0.05)] {
            let hit = sim.cast_ray(Ray::new(sim.get(id).center_of_mass() + offset, Vec3::Y)).unwrap().unwrap();
            assert_eq!((hit.body, hit.distance, hit.normal), (id, 0.0, Vec3::NEG_Y));
        }
    }
}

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
        let (mut random, mut fresh) = (Random(4), Sim::cpu(config()));
        jumble::fill(sim, 4, 300, 8.0);
        for round in 0..40 {
            jumble::edit(sim, round, 8.0);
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
    let (all, ray) = (QueryFilter::default(), Ray::new(Vec3::ZERO, Vec3::X));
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
