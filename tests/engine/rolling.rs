//! Bodies that roll, rock and glide, none of which may be driven by its own contacts.

use std::f32::consts::{FRAC_PI_2, PI};

use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, BodyId, Collider, Joint, WorldConfig};

/// The greatest share of its first tilt that any body has after a step.
fn peak_tilt(sim: &mut Sim, steps: u32, tilts: &[(BodyId, f32)]) -> f32 {
    let share =
        |sim: &Sim, (id, first): &(BodyId, f32)| (sim.get(*id).rotation() * Vec3::Y).angle_between(Vec3::Y) / first;
    peak(sim, steps, |sim| tilts.iter().map(|each| share(sim, each)).fold(0.0, f32::max))
}

#[test]
fn limb_that_rolls_about_its_joint_slows() {
    on_both(config(), |sim| {
        let base = sim.add(Body::fixed());
        let mut limbs = Vec::new();
        // Each with the distance from its joint to the far end of its core.
        let shapes =
            [(rod(0.6, 0.09), 0.555), (Collider::capsule(0.3, 0.045), 0.6), (Collider::cylinder(0.3, 0.045), 0.6)];
        // The smaller collider comes first in a pair, so one floor is smaller than the limb.
        for (x, floor) in [(0.0, block(2.0, 0.2, 2.0)), (5.0, block(0.3, 0.2, 0.3))] {
            for (y, (shape, reach)) in [0.0, 5.0, 10.0].into_iter().zip(&shapes) {
                for height in [0.15, 0.3, 0.45f32] {
                    let anchor = Vec3::new(x, y + height, 20.0 * height);
                    let down = (height - 0.045) / reach;
                    let along = Vec3::new((1.0 - down * down).sqrt(), -down, 0.0);
                    sim.add(fixed((anchor + along * reach).with_y(y - 0.1), floor.clone()));
                    let limb = still(anchor + along * 0.3, shape.clone()).angular_velocity(along * 0.05);
                    let limb = sim.add(limb.rotation(Quat::from_rotation_arc(Vec3::Y, along)).angular_damping(0.5));
                    sim.add_joint(Joint::ball(base, limb, anchor)).unwrap();
                    limbs.push(limb);
                }
            }
        }
        sim.run(900);
        limbs.into_iter().for_each(|limb| assert_below(sim.get(limb).angular_velocity().length(), 0.01));
    });
}

#[test]
fn roly_polies_rock_at_their_rate_and_no_higher() {
    for floor in [block(40.0, 1.0, 40.0).offset(Vec3::NEG_Y * 0.5), level_mesh(40.0, 40)] {
        on_both(config(), |sim| {
            sim.add(fixed(Vec3::ZERO, floor.clone()));
            let mut toys = Vec::new();
            for (x, radius, tilt) in [(0.0, 0.4, 0.3), (3.0, 0.4, 1.0), (6.0, 0.05, 0.3)] {
                let shells =
                    [Collider::sphere(radius), Collider::capsule(radius, radius), Collider::cylinder(radius, radius)];
                for (lane, shell) in (0..).zip(shells) {
                    let toy = still(Vec3::new(x, radius, 3.0 * lane as f32), shell.rotation(across()).density(1.0));
                    let weight = Collider::sphere(0.1 * radius).offset(Vec3::NEG_Y * 0.5 * radius).density(1e7);
                    toys.push((sim.add(toy.collider(weight).rotation(Quat::from_rotation_z(tilt))), tilt));
                }
            }
            // A point mass at half the radius r swings as a pendulum of length r / 2.
            let half_period = PI * (0.2 / G).sqrt();
            sim.run((half_period / DT).round() as u32);
            assert_near(sim.get(toys[0].0).rotation().to_scaled_axis().z, -0.28, 0.03);
            assert_below(peak_tilt(sim, 400, &toys), 1.01);
        });
    }
}

#[test]
fn planks_balance_on_balls_and_logs() {
    const RADIUS: f32 = 0.5;
    let half = Vec3::new(0.4, 0.03, 0.12);
    let hull = Collider::convex_hull(&box_surface(half).0);
    let planks = [Collider::cuboid(half), hull, Collider::cylinder(half.y, half.x)];
    let logs = [Collider::capsule(0.5, RADIUS), Collider::cylinder(0.5, RADIUS)].map(|log| log.rotation(across()));
    on_both(config(), |sim| {
        let mut tilts = Vec::new();
        for (x, support) in (0..).zip([Collider::sphere(RADIUS)].iter().chain(&logs)) {
            for (z, plank) in (0..).zip(&planks) {
                for (y, tilt) in [(0.0, 0.04), (3.0, 0.15)] {
                    let (center, turn) = (Vec3::new(3.0 * x as f32, y, 3.0 * z as f32), Quat::from_rotation_z(tilt));
                    sim.add(fixed(center, support.clone()));
                    // It has rolled there from the top.
                    let place = center + turn * Vec3::new(RADIUS * tilt, RADIUS + half.y, 0.0);
                    tilts.push((sim.add(still(place, plank.clone()).rotation(turn)), tilt));
                }
            }
        }
        // Its weight has the lever (R - d) x about the line that it rolls on.
        let gyration_squared = (half.x * half.x + 4.0 * half.y * half.y) / 3.0;
        let half_period = PI * (gyration_squared / (G * (RADIUS - half.y))).sqrt();
        sim.run((half_period / DT).round() as u32);
        assert_near(sim.get(tilts[0].0).rotation().to_scaled_axis().z, -0.039, 0.003);
        assert_below(peak_tilt(sim, 400, &tilts), 1.01);
    });
}

/// The turn from the bottom of a half-pipe to the start of one of its facets, or to a place between.
fn round_the_pipe(facet: f32, facets: u32) -> Quat {
    Quat::from_rotation_z(PI * facet / facets as f32 - FRAC_PI_2)
}

#[test]
fn nothing_climbs_out_of_a_half_pipe() {
    const FACETS: u32 = 100;
    let corner = |at: u32| round_the_pipe((at / 2) as f32, FACETS) * Vec3::new(0.0, -1.0, 8.0 * (at % 2) as f32 - 1.0);
    let corners: Vec<Vec3> = (0..2 * FACETS + 2).map(corner).collect();
    let facet = |at: u32| [[at, at + 1, at + 2], [at + 1, at + 3, at + 2]];
    let triangles: Vec<_> = (0..FACETS).flat_map(|index| facet(2 * index)).collect();
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::ZERO, Collider::mesh(&corners, &triangles)));
        let logs = [Collider::capsule(0.1, 0.05), Collider::cylinder(0.1, 0.05)].map(|log| log.rotation(across()));
        let others = [Collider::sphere(0.05), Collider::sphere(0.05).friction(0.0), block(0.1, 0.1, 0.1).friction(0.0)];
        let up = Quat::from_rotation_z(0.3);
        let let_go =
            |(lane, shape)| (sim.add(still(up * Vec3::new(0.0, -0.947, lane as f32), shape).rotation(up)), -0.95);
        let riders: Vec<_> = (0..).zip(others.into_iter().chain(logs)).map(let_go).collect();
        let ball = |sim: &Sim| energy_per_kilogram(sim, riders[0].0) + G * 0.95;
        let first = ball(sim);
        assert_below(peak_energy(sim, 480, &riders), 1.02);
        assert!(ball(sim) > 0.5 * first);
    });
}

#[test]
fn long_crate_slides_through_a_pipe_of_boxes_without_catching() {
    const FACETS: u32 = 100;
    on_both(config(), |sim| {
        for facet in 35..65 {
            let turn = round_the_pipe(facet as f32 + 0.5, FACETS);
            let width = 16.0 * (0.5 * PI / FACETS as f32).tan();
            sim.add(fixed(turn * Vec3::NEG_Y * 8.1, block(width, 0.2, 4.0).friction(0.0)).rotation(turn));
        }
        let up = Quat::from_rotation_z(0.3);
        let id = sim.add(still(up * Vec3::NEG_Y * 7.68, block(0.9, 0.6, 0.7)).rotation(up));
        sim.run(120);
        // It has lost only what thirty corners of 0.03 rad take.
        assert_near(peak(sim, 70, |sim| -sim.get(id).position().x), 7.68 * 0.3f32.sin(), 0.1);
    });
}

fn add_trough(sim: &mut Sim) {
    sim.add_ground();
    for x in [-1.1, 1.1] {
        sim.add(fixed(Vec3::new(x, 2.0, 0.0), block(1.0, 4.0, 18.0)));
    }
}

/// Of 30 seeded piles, at least two thirds sleep after so many steps. Nothing stops a body that rolls free in the rest.
fn assert_most_fall_asleep(steps: u32, pile: impl Fn(&mut Sim, u64)) {
    let sleeps = |seed: &u64| {
        let mut sim = Sim::cpu(WorldConfig::default());
        pile(&mut sim, *seed);
        sim.run(steps);
        sim.stats().awake_bodies == 0
    };
    let asleep = (0..30).filter(sleeps).count();
    assert!(asleep >= 20, "{asleep} of 30");
    on_both(WorldConfig::default(), |sim| {
        pile(sim, 0);
        sim.step_many(DT, 90).unwrap();
    });
}

#[test]
fn woodpiles_fall_asleep() {
    for log in [Collider::cylinder, Collider::capsule] {
        let pile = |sim: &mut Sim, seed: u64| {
            add_trough(sim);
            let mut random = Random(seed);
            for (row, column) in (0..6).flat_map(|row| (-1..2).map(move |column| (row as f32, column as f32))) {
                let place = Vec3::new(0.38 * column, 0.2 + 0.4 * row, random.between(-0.1, 0.1));
                let body = still(place, log(0.8, random.between(0.1, 0.16))).angular_damping(0.5);
                sim.add(body.rotation(Quat::from_scaled_axis(random.vector(0.03)) * across()));
            }
        };
        assert_most_fall_asleep(360, pile);
    }
}

#[test]
fn heaps_of_discs_fall_asleep() {
    assert_most_fall_asleep(1000, |sim, seed| {
        add_trough(sim);
        let mut random = Random(seed);
        for level in 0..18 {
            let disc = still(random.vector(0.12).with_y(0.2 + 0.25 * level as f32), Collider::cylinder(0.02, 0.18));
            sim.add(disc.rotation(Quat::from_scaled_axis(random.vector(0.4))).angular_damping(0.5));
        }
    });
}
