//! Queries, against `parry3d`.

use parry3d::query::{self, ShapeCastOptions};
use scenes::Random;
use testkit::harness::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, BodyId, QueryFilter, Ray};

use crate::solids::{SHAPES, Solid, to_parry};

fn scatter(sim: &mut Sim, random: &mut Random) -> Vec<(BodyId, Solid)> {
    let solid = |name: &&'static str| {
        let size = random.between(0.1, 1.0);
        let position = random.vector(8.0);
        let aligned = random.word().is_multiple_of(4);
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
    let mut sim = Sim::cpu(config());
    let random = &mut Random(2);
    let solids = scatter(&mut sim, random);
    let mut counts = [0; 2];
    for name in SHAPES[..5].iter().cycle().take(400) {
        let origin = random.vector(9.0);
        let direction = random.vector(1.0).normalize();
        let all = QueryFilter::default();
        let own = Solid::new(random, name, 0.4, origin, false);
        let gap = |other: &Solid, travel: f32| {
            query::distance(&own.pose(origin - direction * travel), &*own.theirs, &other.pose(origin), &*other.theirs)
                .unwrap()
                .distance
        };

        let overlaps = sim.overlaps(&own.ours, origin, own.rotation, all).unwrap();
        for (id, solid) in &solids {
            let found = overlaps.iter().any(|overlap| overlap.body == *id);
            let gap = gap(solid, 0.0);
            assert!(if found { gap < 1e-3 } else { gap > 0.0 }, "{name} and {}: {gap}", solid.name);
        }

        let hit = sim.cast_shape(&own.ours, own.rotation, Ray::new(origin, direction).max_distance(9.0)).unwrap();
        let cast = |(_, other): &(BodyId, Solid)| {
            let options = ShapeCastOptions::with_max_time_of_impact(9.0);
            let still = to_parry(Vec3::ZERO);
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
