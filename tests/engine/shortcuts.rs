//! The work that a step, a query or an edit leaves out is never missed.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use scenes::{DT, Random};
use testkit::harness::*;
use testkit::props::{G, block, fixed, level_mesh, moving, rod, still};
use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{Body, BodyId, Collider, Event, Joint, QueryFilter, World, WorldConfig, testing};

fn rock(seed: u64, radius: f32) -> Collider {
    let mut random = Random(seed);
    Collider::convex_hull(&(0..20).map(|_| random.vector(1.0).normalize() * radius).collect::<Vec<_>>())
}

#[test]
fn small_bodies_land_on_a_fine_mesh_as_firmly_as_on_a_coarse_one() {
    // Each is within the contact margin of several hundred triangles.
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::ZERO, level_mesh(0.4, 160)));
        let shapes = [Collider::sphere(0.012), rod(0.06, 0.024), block(0.024, 0.024, 0.024)];
        let drop = |(index, shape): (i16, Collider)| {
            let body = moving(Vec3::new(0.1 * f32::from(index), 0.05, 0.0), Vec3::NEG_Y, shape);
            sim.add(body.rotation(testkit::props::lying()))
        };
        let ids: Vec<BodyId> = (-1..).zip(shapes).map(drop).collect();
        for _ in 0..20 {
            sim.run(1);
            assert!(ids.iter().all(|id| sim.get(*id).position().y > 0.011));
        }
        ids.iter().for_each(|id| assert_near(sim.get(*id).position().y, 0.012, 3e-4));
        assert!(sim.contacts().unwrap().len() < 60);
    });
}

/// Throws a shape into a fine funnel a few times, and checks that its centre stays 4 mm above the sides.
fn throw_into_funnel(slope: f32, shape: &Collider) {
    let height = |at: i16| slope * 0.005 * f32::from((at % 41 - 20).abs() + (at / 41 - 20).abs());
    let heights: Vec<f32> = (0..41 * 41).map(height).collect();
    on_both(WorldConfig::default(), |sim| {
        sim.add(fixed(Vec3::ZERO, Collider::heightfield(41, 41, &heights, Vec2::splat(0.2))));
        let mut random = Random(1);
        for _ in 0..4 {
            let from = random.vector(0.02).with_y(0.06 * slope + 0.02);
            let id = sim.add(moving(from, Vec3::NEG_Y * 2.0, shape.clone()));
            for _ in 0..8 {
                sim.run(1);
                let at = sim.get(id).position();
                assert!(at.y - slope * (at.x.abs() + at.z.abs()) > 0.004 * (1.0 + 2.0 * slope * slope).sqrt(), "{at}");
            }
            sim.remove_body(id).unwrap();
        }
    });
}

#[test]
fn fast_dice_that_one_side_of_a_funnel_turns_aside_are_stopped_by_the_next() {
    throw_into_funnel(2.0, &block(0.012, 0.012, 0.012));
}

#[test]
fn fast_balls_that_strike_the_edge_between_two_triangles_are_stopped() {
    throw_into_funnel(1.0, &Collider::sphere(0.008));
}

#[test]
fn fast_corners_that_get_a_contact_from_no_triangle_are_stopped() {
    let heights: Vec<f32> = (0..41 * 41).map(|at: i16| 0.005 * f32::from(at % 41 + at / 41 - 40)).collect();
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::ZERO, Collider::heightfield(41, 41, &heights, Vec2::splat(0.2))));
        // In these throws, a corner meets the slope just beside an edge.
        let (die, drum) = (block(0.016, 0.016, 0.016), Collider::cylinder(0.008, 0.008));
        for (shape, seed) in [(&die, 132), (&die, 796), (&drum, 19), (&drum, 58), (&drum, 93)] {
            let mut random = Random(seed);
            let at = random.vector(0.02);
            let body = moving(at.with_y(at.x + at.z + 0.05), Vec3::NEG_Y * 8.0, shape.clone());
            let id = sim.add(body.rotation(random.rotation()));
            for _ in 0..2 {
                sim.run(1);
                let at = sim.get(id).position();
                assert!(at.y - at.x - at.z > 0.005, "seed {seed}: {at}");
            }
            sim.remove_body(id).unwrap();
        }
    });
}

#[test]
fn few_supports_slide_a_crate_to_a_halt_and_let_it_sleep() {
    on_both(WorldConfig::default(), |sim| {
        sim.add(fixed(Vec3::ZERO, level_mesh(4.0, 60)));
        let id = sim.add(moving(Vec3::new(-1.0, 0.15, 0.0), Vec3::X * 3.0, block(0.5, 0.3, 0.5)));
        sim.run(100);
        assert_close(sim.get(id).position(), Vec3::new(-1.0 + 9.0 / (2.0 * 0.5 * G), 0.15, 0.0), 0.02);
        assert!(sim.get(id).is_sleeping() && sim.get(id).rotation().angle_between(Quat::IDENTITY) < 0.02);
    });
}

#[test]
fn plate_under_the_middle_of_a_crate_reports_it_once() {
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::ZERO, level_mesh(2.0, 20)));
        sim.add(fixed(Vec3::ZERO, level_mesh(0.2, 1).events(true)));
        sim.add(cube(Vec3::Y * 0.55));
        sim.run(60);
        assert!(matches!(sim.drain_events()[..], [Event::ContactBegan { .. }]));
    });
}

#[test]
fn clearance_ends_however_the_gap_is_closed() {
    type Closing = fn(&mut World, [BodyId; 2]) -> vulkan_physics::Result<()>;
    let closings: [Closing; 3] = [
        |world, [_, plank]| world.body_mut(plank)?.set_position(Vec3::new(0.0, 0.095, 0.0)),
        |world, [_, plank]| world.body_mut(plank)?.set_rotation(Quat::from_rotation_z(0.035)),
        |world, [floor, _]| world.body_mut(floor)?.set_position(Vec3::Y * 0.035),
    ];
    for floor in [level_mesh(8.0, 2), Collider::cylinder(0.5, 4.0).offset(Vec3::NEG_Y * 0.5)] {
        on_both(weightless(), |sim| {
            for close in closings {
                let ids = [fixed(Vec3::ZERO, floor.clone()), still(Vec3::Y * 0.13, block(2.0, 0.2, 0.2))]
                    .map(|body| sim.add(body));
                sim.run(3);
                assert_eq!(sim.stats().contacts, 0);
                close(sim, ids).unwrap();
                sim.run(1);
                assert!(sim.stats().contacts > 0);
                remove_all_bodies(sim);
            }
        });
    }
}

#[test]
fn distant_triangles_of_several_meshes_outlast_a_restore_and_end_with_their_mesh() {
    on_both(WorldConfig::default(), |sim| {
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
        let tiles = corners.map(|corner| sim.add(fixed(corner, level_mesh(2.0, 16))));
        let rocks = [(0.5, Vec3::new(1.0, 0.0, 1.0)), (1.5, Vec3::NEG_Y * 15.0)]
            .map(|(height, velocity)| sim.add(moving(Vec3::new(-0.1, height, -0.1), velocity, rock(7, 0.4))));
        sim.run(10);
        let snapshot = sim.snapshot().unwrap();
        let play = |sim: &mut Sim| {
            sim.run(10);
            // The new mesh has fewer triangles than the pairs of the old one name.
            sim.remove_body(tiles[3]).unwrap();
            sim.add(fixed(corners[3], level_mesh(2.0, 1)));
            sim.run(10);
            assert!(rocks.iter().all(|id| sim.get(*id).position().y > 0.15));
            sim.hash()
        };
        let first = play(sim);
        sim.restore(&snapshot).unwrap();
        assert_eq!(play(sim), first);
    });
}

#[test]
fn hull_pairs_only_with_what_its_vertices_come_near() {
    // Turned so, the box about it reaches 1.41 m down, and its vertices 0.71.
    let diamond = Collider::convex_hull(&[Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z]);
    on_both(weightless(), |sim| {
        sim.add(fixed(Vec3::ZERO, level_mesh(4.0, 8)));
        let id = sim.add(still(Vec3::Y * 0.85, diamond.clone()).rotation(Quat::from_rotation_z(FRAC_PI_4)));
        assert!(testing::step_broad_phase(sim, DT).unwrap().pairs.is_empty());
        sim.body_mut(id).unwrap().set_position(Vec3::Y * 0.7).unwrap();
        sim.run(1);
        assert!(sim.stats().contacts > 0);
    });
}

#[test]
fn log_lies_still_across_two_others_at_any_angle() {
    // From the third angle on, capsules need no clipping.
    on_both(config(), |sim| {
        let mut tops = Vec::new();
        let shapes = [Collider::capsule(1.0, 0.1), Collider::cylinder(1.0, 0.1)];
        let cases = shapes.iter().flat_map(|shape| [0.3, 0.44, 0.46, 1.0, FRAC_PI_2].map(|angle| (shape, angle)));
        for (index, (shape, angle)) in (0_u8..).zip(cases) {
            let (place, log) = (Vec3::Z * 3.0 * f32::from(index), || shape.clone());
            for side in [-0.7, 0.7] {
                let rotation = Quat::from_rotation_y(angle) * Quat::from_rotation_z(FRAC_PI_2);
                sim.add(fixed(place + Vec3::X * side, log()).rotation(rotation));
            }
            let top = still(place + Vec3::Y * 0.2, log()).rotation(Quat::from_rotation_z(FRAC_PI_2));
            tops.push((sim.add(top), place + Vec3::Y * 0.2));
        }
        sim.run(120);
        let strays: Vec<f32> = tops.iter().map(|(id, rest)| sim.get(*id).position().distance(*rest)).collect();
        assert!(strays.iter().all(|stray| *stray < 1e-3), "{strays:?}");
    });
}

#[test]
fn sleepers_far_apart_in_the_tables_wake_each_other() {
    on_both(WorldConfig::default(), |sim| {
        let place = |index: u16| Vec3::new(f32::from(index % 20), 0.0, f32::from(index / 20)) * 2.0;
        let mut layer = |height: f32, shape: Collider| -> Vec<BodyId> {
            (0..140).map(|index| sim.add(still(place(index).with_y(height), shape.clone()))).collect()
        };
        let [low, high, hung] =
            [(0.5, 1.0), (1.25, 0.5), (1.75, 0.4)].map(|(y, side)| layer(y, block(side, side, side)));
        let floor = sim.add(fixed(Vec3::NEG_Y * 0.5, block(100.0, 1.0, 100.0)));
        let welds: Vec<_> = high.iter().zip(&hung).map(|(a, b)| sim.add_joint(Joint::fixed(*a, *b)).unwrap()).collect();
        let awake = |sim: &Sim| {
            let bodies = [&low, &high, &hung].into_iter().flatten().filter_map(|id| sim.body(*id).ok());
            bodies.filter(|body| !body.is_sleeping()).count()
        };
        sim.run(70);
        assert_eq!(awake(sim), 0);

        sim.body_mut(low[3]).unwrap().wake().unwrap();
        sim.body_mut(hung[139]).unwrap().wake().unwrap();
        sim.remove_body(low[135]).unwrap();
        sim.remove_joint(welds[50]).unwrap();
        sim.run(5);
        assert_eq!(awake(sim), 11);
        sim.remove_body(floor).unwrap();
        sim.run(1);
        assert_eq!(awake(sim), 419);
    });
}

#[test]
fn queries_after_many_small_changes_answer_as_in_a_fresh_world() {
    let (mut world, mut fresh) = (Sim::cpu(WorldConfig::default()), Sim::cpu(config()));
    let mut random = Random(1);
    let mut ids = vec![world.add_ground()];
    let probe = Collider::sphere(4.0);
    let mut found = 0;
    for round in 0..1500 {
        let place = random.vector(20.0).abs();
        let id = ids[random.word() as usize % ids.len()];
        match random.word() % 10 {
            0 if id != ids[0] => world.body_mut(id).unwrap().set_position(place).unwrap(),
            1 if id != ids[0] => {
                world.remove_body(id).unwrap();
                ids.retain(|each| *each != id);
            }
            2 => world.step(DT).unwrap(),
            3 => ids.push(world.add(moving(place, random.vector(9.0), rock(round, 0.4)))),
            _ => ids.push(world.add(fixed(place, block(0.5, 0.5, 0.5)))),
        }
        let ask = |world: &World| world.overlaps(&probe, place, Quat::IDENTITY, QueryFilter::default()).unwrap();
        let answer = ask(&world);
        if round % 5 == 0 {
            fresh.restore(&world.snapshot().unwrap()).unwrap();
            assert_eq!(answer, ask(&fresh), "round {round}");
            found += answer.len();
        }
    }
    assert!(found > 2000, "{found}");
}

#[test]
fn body_of_many_colliders_weighs_the_same_however_it_came_by_them() {
    let mut random = Random(2);
    let mut part = |seed| rock(seed, 0.5).offset(random.vector(9.0)).density(random.between(0.0, 900.0));
    let parts: Vec<Collider> = (0..120).map(&mut part).collect();
    let mut sim = Sim::cpu(config());
    let at_once = sim.add(parts[20..].iter().cloned().fold(Body::dynamic(), Body::collider));
    let in_turn = sim.add(Body::dynamic());
    let added: Vec<_> =
        parts.into_iter().map(|part| sim.body_mut(in_turn).unwrap().add_collider(part).unwrap()).collect();
    let mut restored = Sim::cpu(config());
    restored.restore(&sim.snapshot().unwrap()).unwrap();
    for sim in [&mut sim, &mut restored] {
        sim.collider_mut(added[7]).unwrap().set_density(5000.0).unwrap();
        added[..20].iter().for_each(|id| sim.remove_collider(*id).unwrap());
    }
    assert_same(&mut sim, &mut restored);
    assert_near(sim.get(in_turn).mass() / sim.get(at_once).mass(), 1.0, 1e-6);
    assert_close(sim.get(in_turn).center_of_mass(), sim.get(at_once).center_of_mass(), 1e-5);
    assert_close(testing::inertia(&sim, in_turn).0 / testing::inertia(&sim, at_once).0, Vec3::ONE, 1e-5);
}
