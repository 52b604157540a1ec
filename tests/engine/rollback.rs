//! Snapshots that share what has not changed, and restores that mend only what has.

use scenes::{DT, Random};
use testkit::harness::*;
use testkit::random_world;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, BodyKind, Collider, Error, Joint, QueryFilter, Ray, Snapshot, World, WorldConfig, testing};

const REACH: f32 = 12.0;

/// A level of several runs of slots, at rest: fixed cubes, and sleeping pairs, some hinged and some in a sensor.
fn level(piles: u16) -> Sim {
    let mut sim = Sim::cpu(WorldConfig::default());
    sim.add_ground();
    sim.add(Body::fixed().collider(Collider::cuboid(Vec3::new(9.0, 3.0, 90.0)).sensor(true)));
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

/// Has a step refused, once it has sorted a crowd of new bodies into its trees.
fn refuse_a_step(world: &mut World) {
    (0..200).for_each(|_| _ = world.add_body(ball(Vec3::Y * 50.0)).unwrap());
    world.set_max_pairs(1000).unwrap();
    assert!(matches!(world.step(DT), Err(Error::TooManyPairs { .. })));
}

/// Checks that a world which has strayed from a snapshot goes on from it as a new one does.
fn comes_back(sim: &mut Sim, stray: impl FnOnce(&mut Sim), go_on: impl Fn(&mut Sim)) {
    let snapshot = sim.snapshot().unwrap();
    stray(sim);
    let mut fresh = Sim::cpu(WorldConfig::default());
    for each in [&mut *sim, &mut fresh] {
        each.restore(&snapshot).unwrap();
        go_on(each);
    }
    assert_same(sim, &mut fresh);
}

#[test]
fn refused_step_leaves_no_trace_after_a_restore() {
    let drop_a_ball = |sim: &mut Sim| {
        let id = sim.add(ball(Vec3::Y * 2.0));
        sim.run(30);
        assert!(sim.get(id).position().y > 1.4);
    };
    let mut sim = Sim::cpu(WorldConfig::default());
    sim.add_ground();
    let sleeper = sim.add(cube(Vec3::Y * 0.5));
    sim.run(70);
    let asleep = sim.snapshot().unwrap();
    let stray = |sim: &mut Sim| {
        sim.body_mut(sleeper).unwrap().set_kind(BodyKind::Fixed).unwrap();
        refuse_a_step(sim);
    };
    comes_back(&mut sim, stray, drop_a_ball);

    // The first step of a new backend is refused, while it holds the ball's contact.
    let with_ball = Snapshot::from_bytes(&sim.snapshot().unwrap().to_bytes()).unwrap();
    sim.restore(&asleep).unwrap();
    let stray = |sim: &mut Sim| {
        sim.restore(&with_ball).unwrap();
        refuse_a_step(sim);
    };
    comes_back(&mut sim, stray, drop_a_ball);
}

#[test]
fn joint_colour_goes_back_to_the_body_that_was_dynamic() {
    let mut sim = Sim::cpu(weightless());
    let [a, b] = [cube(Vec3::ZERO), Body::kinematic().collider(Collider::sphere(0.1))].map(|body| sim.add(body));
    sim.add_joint(Joint::ball(a, b, Vec3::ZERO)).unwrap();
    sim.run(2);
    let swap_kinds = |sim: &mut Sim| {
        sim.body_mut(b).unwrap().set_kind(BodyKind::Dynamic).unwrap();
        sim.body_mut(a).unwrap().set_kind(BodyKind::Kinematic).unwrap();
        sim.run(2);
    };
    comes_back(&mut sim, swap_kinds, |sim| {
        sim.add(Body::fixed().position(Vec3::Y * 0.99).collider(Collider::sphere(0.5)));
        sim.run(2);
    });
}
