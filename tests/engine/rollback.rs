//! Snapshots that share what has not changed, and restores that mend only what has.

use scenes::{DT, Random};
use testkit::harness::*;
use testkit::random_world;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, Collider, Joint, QueryFilter, Ray, Snapshot, World, WorldConfig, testing};

const REACH: f32 = 12.0;

/// A level of several runs of slots, at rest: fixed cubes, and sleeping pairs of which some are hinged.
fn level(piles: u16) -> Sim {
    let mut sim = Sim::cpu(WorldConfig::default());
    sim.add_ground();
    for index in 0..piles {
        let place = Vec3::new(2.0 * f32::from(index % 14) - 13.0, 0.5, 2.0 * f32::from(index / 14) - 13.0);
        if index % 3 == 0 {
            sim.add(Body::fixed().position(place).collider(Collider::cuboid(Vec3::splat(0.5))));
            continue;
        }
        let [a, b] = [place, place + Vec3::Y].map(|place| sim.add(cube(place)));
        if index % 6 != 1 {
            sim.add_joint(Joint::hinge(a, b, place + Vec3::Y * 0.5, Vec3::Y).break_force(4e4)).unwrap();
        }
    }
    sim.run(70);
    sim
}

/// All that a game can see of a world.
fn readings(world: &mut World, seed: u64) -> String {
    let mut random = Random(seed);
    let probe = Collider::sphere(3.0);
    let ray = Ray::new(random.vector(REACH).with_y(20.0), Vec3::NEG_Y);
    let answers = seed.is_multiple_of(3).then(|| {
        let overlaps = world.overlaps(&probe, random.vector(REACH), Quat::IDENTITY, QueryFilter::default());
        (world.cast_ray(ray).unwrap(), overlaps.unwrap())
    });
    format!("{:?}", (answers, world.drain_events(), world.stats()))
}

/// Plays at random, and goes back and forth among the last few snapshots. A twin makes each restore from bytes.
fn rollbacks_equal_whole_restores(seed: u64) {
    let (mut world, mut twin) = (level(196), level(196));
    let mut random = Random(seed);
    let mut saved: Vec<(Snapshot, Snapshot)> = Vec::new();
    for turn in 0..200 {
        let (action, draw) = (random.word() % 10, random.word());
        match action {
            0 | 1 => {
                let whole = Snapshot::from_bytes(&twin.snapshot().unwrap().to_bytes()).unwrap();
                saved.insert(0, (world.snapshot().unwrap(), whole));
                saved.truncate(5);
            }
            2 | 3 if !saved.is_empty() => {
                let (shared, whole) = &saved[draw as usize % saved.len()];
                world.restore(shared).unwrap();
                twin.restore(whole).unwrap();
            }
            4..=6 => [&mut world, &mut twin].into_iter().for_each(|each| random_world::edit(each, draw, REACH)),
            _ => {
                let steps = if draw.is_multiple_of(8) { 60 } else { 1 + draw as u32 % 3 };
                [&mut world, &mut twin].into_iter().for_each(|each| each.step_many(DT, steps).unwrap());
            }
        }
        assert_eq!(world.first_difference(&mut twin).unwrap(), None, "seed {seed}, turn {turn}");
        assert_eq!(readings(&mut world, draw), readings(&mut twin, draw), "seed {seed}, turn {turn}");
    }
    for (shared, whole) in saved {
        world.restore(&Snapshot::from_bytes(&shared.to_bytes()).unwrap()).unwrap();
        twin.restore(&whole).unwrap();
        assert_same(&mut world, &mut twin);
    }
}

/// `ROLLBACK_SEEDS` makes it try more.
#[test]
fn rollbacks_in_place_equal_restores_from_bytes() {
    let seeds = std::env::var("ROLLBACK_SEEDS").map_or(6, |count| count.parse().unwrap());
    (0..seeds).for_each(rollbacks_equal_whole_restores);
}

#[test]
fn snapshots_share_all_that_is_fixed_or_asleep() {
    let copied = [200, 700].map(|piles| {
        let mut world = level(piles);
        let roller = world.add_body(ball(Vec3::new(30.0, 0.5, 0.0)).linear_velocity(Vec3::X)).unwrap();
        world.step_many(DT, 3).unwrap();
        let before = world.snapshot().unwrap();
        world.step(DT).unwrap();
        world.restore(&before).unwrap();
        world.step(DT).unwrap();
        world.body_mut(roller).unwrap().apply_impulse(Vec3::Z).unwrap();
        testing::unshared_runs(&before, &world.snapshot().unwrap()).unwrap()
    });
    // The ball's run of bodies, its run of fat AABBs if that has moved, and its page of pairs.
    assert!(copied.iter().all(|runs| (2..=3).contains(runs)), "{copied:?}");
}

#[test]
fn queries_see_the_hull_of_the_timeline_that_was_restored() {
    // Both have the same bounds, and get the same id and the same place among the geometry.
    let spike = |tip: f32| {
        let base = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, z]| Vec3::new(x, -tip, z));
        Body::fixed().collider(Collider::convex_hull(&[&base[..], &[Vec3::Y * tip]].concat()))
    };
    let height =
        |world: &World| world.cast_ray(Ray::new(Vec3::new(0.5, 5.0, 0.0), Vec3::NEG_Y)).unwrap().unwrap().point.y;
    let mut world = World::cpu(WorldConfig::default()).unwrap();
    world.step(DT).unwrap();
    let empty = world.snapshot().unwrap();
    let timelines = [(1.0, 0.0), (-1.0, 1.0)].map(|(tip, expected)| {
        world.restore(&empty).unwrap();
        world.add_body(spike(tip)).unwrap();
        world.step(DT).unwrap();
        assert_near(height(&world), expected, 1e-4);
        (world.snapshot().unwrap(), expected)
    });
    for (snapshot, expected) in timelines {
        world.restore(&snapshot).unwrap();
        assert_near(height(&world), expected, 1e-4);
    }
}
